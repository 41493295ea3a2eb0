"""Column types, parsed rather than compared as text."""

from lakelint.model.types.compare import TypeDifference, compare_types
from lakelint.model.types.parser import canonical, has_member

__all__ = ["TypeDifference", "canonical", "compare_types", "has_member"]
