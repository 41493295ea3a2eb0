"""Importing this registers every rule of the contracts check."""

from lakelint.checks.contracts import keys, loads, old_options, privacy, shape, steps, stewardship

__all__ = ["keys", "loads", "old_options", "privacy", "shape", "steps", "stewardship"]
