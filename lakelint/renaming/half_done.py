"""Reads a project whose column has been renamed in its own table, and not yet in its readers.

    select cents / 100 as amount from payments    -- orders, which had `amt`
    select amt from orders                        -- a reader that was left behind

The readers are compiled as if the column still had the old name, so their names mean what they did.
"""

from collections.abc import Collection

from lakelint.graph.graph import Graph
from lakelint.graph.walk import Visit, Walker
from lakelint.model.tables import Table
from lakelint.renaming.spelling import NameChange
from lakelint.sql.schemas import Schema


def already_renamed(graph: Graph, tables: Collection[Table], names: NameChange) -> set[Table]:
    """The tables, and those that copy their column under the new name and lack the old one."""
    path = (names.new_key,)

    def goes_on(visit: Visit) -> bool:
        has_old = names.old_key in graph.schema(visit.table).columns
        return visit.path == path and not visit.doubt and not has_old

    return {v.table for v in Walker(graph).copies([Visit(t, path) for t in tables], goes_on)}


class GraphBeforeRename(Graph):
    """A graph in which some tables have a column under its old name again."""

    def __init__(self, graph: Graph, tables: Collection[Table], names: NameChange) -> None:
        super().__init__(graph.revision, catalog=graph.catalog)
        self._actual, self._tables, self._names = graph, tables, names

    def schema(self, table: Table) -> Schema:
        if table not in self._tables:
            return super().schema(table)
        schema, (old, new) = self._actual.schema(table), map(str.lower, self._names)
        columns = dict(
            (old, column._replace(name=self._names.old)) if key == new else (key, column)
            for key, column in schema.columns.items()
        )
        return schema._replace(columns=columns, pseudo_columns=schema.pseudo_columns | {new})
