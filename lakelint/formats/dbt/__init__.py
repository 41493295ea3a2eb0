"""Reads dbt projects from their files, with no dbt, profile, manifest or warehouse."""
