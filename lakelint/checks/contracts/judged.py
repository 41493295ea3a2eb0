"""The cached record of one contract or registry."""

from typing import NamedTuple

from lakelint.findings import Finding


class Judged(NamedTuple):
    findings: list[Finding]
    # Which of the rules across files are still to be run.
    asks_graph: bool = False
    has_tables: bool = False
    is_registry: bool = False
    describes_tables: bool = False  # It is a contract of tables that other jobs may build.
