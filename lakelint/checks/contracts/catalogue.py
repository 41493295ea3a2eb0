"""Importing this registers every rule of the contracts check, even those that need lineage."""

from lakelint.checks.contracts.mesh import columns, personal

__all__ = ["columns", "personal"]
