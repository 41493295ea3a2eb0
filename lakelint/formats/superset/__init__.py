"""Superset's exported datasets, charts and dashboards, as consumers."""
