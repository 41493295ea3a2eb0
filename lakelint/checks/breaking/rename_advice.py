"""Gives the `rename` command that finishes a rename which has left readers behind."""

import shlex

from lakelint.checks.breaking.differences import Difference
from lakelint.graph.comparison import Comparison
from lakelint.graph.graph import Graph
from lakelint.model.change_kinds import ChangeKind
from lakelint.model.tables import SourceTable, Table


def rename_advice(difference: Difference, comparison: Comparison) -> str:
    """Empty unless the difference looks like a rename that the command can finish."""
    table, old, new = difference.table, "", ""
    is_ours = not (isinstance(table, SourceTable) or table.authority.describes_database)
    if difference.kind is ChangeKind.COLUMN_REMOVED and len(difference.path) == 1 and is_ours:
        old, new = f"{table.label}.{difference.column}", difference.renamed_to
    elif difference.kind is ChangeKind.ASSET_REMOVED and table.outlives_job:
        old, new = table.label, _successor(table, comparison)
    if not new.isidentifier():
        return ""
    return f"if it is renamed, `lakelint rename {shlex.quote(old)} {new}` updates its consumers"


def _successor(removed: Table, comparison: Comparison) -> str:
    """The name of the one new model that has the inputs and columns of a removed one, if any."""
    before = {table.label: table for job in comparison.before for table in job.tables}
    after = {table.label: table for job in comparison.after for table in job.tables}
    if removed.label in after or removed.label not in before:
        return ""
    logic = _logic(before[removed.label], comparison.base)
    added = (table for label, table in after.items() if label not in before and table.outlives_job)
    alike = [table.label for table in added if _logic(table, comparison.head) == logic]
    return alike[0] if len(alike) == 1 else ""


def _logic(table: Table, graph: Graph) -> object:
    output = graph.output(table)
    read = {
        str(source.table)
        for source in graph.compiled(graph.catalog.writer[table]).sources
        if source.node not in ("this", "config")
    }
    return read, [(key, output.fingerprint(key)) for key in output.schema.columns]
