"""Importing this declares all 165 codes."""

from lakelint.checks.prints import connection  # noqa: F401
