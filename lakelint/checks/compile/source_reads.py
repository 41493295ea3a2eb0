"""Follows a name that a job reads back to a source, through any stars on the way."""

from collections.abc import Iterator

from lakelint.graph.graph import Graph
from lakelint.graph.walk import Ancestor, upstream
from lakelint.model.diagnostics import Diagnostic
from lakelint.model.jobs import Job
from lakelint.model.tables import listing_of
from lakelint.sql.relations import Origin, Origins


def through_stars(graph: Graph, job: Job, origins: Origins) -> Iterator[Ancestor]:
    """The tables that are asked for these columns: those that a job reads, and those behind them.

    The search stops at a table whose own code names the column.
    """

    def passes_on(ancestor: Ancestor) -> bool:
        table = ancestor.table
        if table is None or table.relation is None or not ancestor.path:
            return False
        return ancestor.path[0] not in graph.output(table).fields

    return upstream(graph, job, origins, passes_on)


def help_with_listing(graph: Graph, job: Job, fault: Diagnostic) -> str:
    """The help for an unknown column that a listed source may have gained; otherwise empty."""
    origins = tuple(Origin(source, path) for source, path in fault.causes)
    tables = (each.table for each in through_stars(graph, job, origins) if each.table)
    advice = next(filter(None, (listing_of(table).advice for table in tables)), "")
    return advice and f"correct the name; if the warehouse has it, {advice}"
