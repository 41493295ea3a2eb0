"""Cube's data model in YAML or JavaScript, as a consumer."""
