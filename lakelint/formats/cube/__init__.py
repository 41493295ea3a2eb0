"""Cube's data model in YAML, as a consumer."""
