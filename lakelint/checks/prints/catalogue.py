"""Importing this declares every code of the check."""

from lakelint.checks.prints import connection  # noqa: F401
