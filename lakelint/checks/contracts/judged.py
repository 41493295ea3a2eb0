"""The cached record of one contract or registry."""

from typing import NamedTuple

from lakelint.findings import Finding


class Judged(NamedTuple):
    findings: list[Finding]
    # Which of the rules across files are still to be run.
    asks_graph: bool = False
    has_tables: bool = False
    is_registry: bool = False
