"""The invariants of relationships.yaml: of each edge, its mirror and its measured cost."""

from lakelint.checks.prints.relationships import entries, mirrors, observed  # noqa: F401
