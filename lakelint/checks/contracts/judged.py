"""The cached record of one contract or registry."""

from collections.abc import Sequence
from typing import NamedTuple

from lakelint.findings import Finding


class Judged(NamedTuple):
    findings: list[Finding]
    # Which of the rules across files are still to be run.
    has_lineage: bool = False  # It reads a table, or has steps.
    depends_afar: bool = False  # Its `depends_on` names something outside its system.
    has_tables: bool = False
    is_registry: bool = False
    describes_tables: bool = False  # It is a contract of tables that other jobs may build.
    # For a registry, the files that it lists, if all of them existed. None for any other case.
    listed: Sequence[str] | None = None
