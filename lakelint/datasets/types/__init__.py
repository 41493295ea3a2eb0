"""Column types, parsed rather than compared as text."""

from lakelint.datasets.types.compare import TypeDifference, compare_types
from lakelint.datasets.types.parser import canonical, has_member

__all__ = ["TypeDifference", "canonical", "compare_types", "has_member"]
