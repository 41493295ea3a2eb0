"""The `dbt.*` rules: what a dbt project builds without, though a team may want it. They run with
`compile`, and a rule that is off loads nothing.
"""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from lakelint.checks.context import Context
from lakelint.findings import Finding

if TYPE_CHECKING:
    from lakelint.graph.graph import Graph

HARD_CODED = "dbt.hard-coded-table"


def dbt_findings(context: Context, graph: "Graph", paths: Iterable[str]) -> list[Finding]:
    """The findings on the models and sources that some files define or describe."""
    by_path = graph.catalog.units_by_path
    units = [unit for path in paths for unit in by_path.get(path, ()) if unit[0] == "dbt"]
    findings = []
    if wanted := [unit for unit in units if context.wants(HARD_CODED, unit[1])]:
        from lakelint.checks.dbt.hard_coded import hard_coded_tables

        findings += hard_coded_tables(graph, wanted)
    if units and (codes := context.options.turned_on):
        from lakelint.checks.dbt.properties import gaps_in_properties

        findings += gaps_in_properties(graph, units, codes)
    return findings
