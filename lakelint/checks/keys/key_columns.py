"""The columns of a table whose change matters most: those that identify or match its rows."""

from collections.abc import Sequence
from functools import cached_property

from lakelint.checks.context import Context
from lakelint.checks.keys.declared import declared_keys
from lakelint.checks.logic.differences import edited_differences
from lakelint.checks.logic.reached import described
from lakelint.findings.logic import LogicChange, LogicKind, Risk
from lakelint.graph.graph import Graph
from lakelint.graph.readers import Readers
from lakelint.model.sql_text import Name
from lakelint.model.steps import Transform
from lakelint.model.tables import Table
from lakelint.sql.usage import EdgeKind


def with_keys_marked(context: Context, logic: Sequence[LogicChange]) -> list[LogicChange]:
    """The logic changes, with the highest risk on those that compute a key differently."""
    graph, readers = context.graph, Readers(context.graph)
    keys: set[tuple[str, str, str | None]] = set()
    for each in edited_differences(context.comparison):
        own = _KeyColumns(graph, each.after, readers)
        columns = (described(graph, each.after, key) for key in each.values if key in own)
        keys.update((column.name, column.path, column.column) for column in columns)

    def marked(change: LogicChange) -> LogicChange:
        table, effect = change.tables[0], change.effects[0]
        is_key = change.kind is LogicKind.VALUES and (table.name, table.path, change.column) in keys
        if is_key and effect.risk is Risk.VALUES:
            return change._replace(effects=(effect._replace(risk=Risk.KEY),))
        return change

    return list(map(marked, logic))


class _KeyColumns:
    def __init__(self, graph: Graph, table: Table, readers: Readers) -> None:
        self._graph, self._table, self._readers = graph, table, readers

    def __contains__(self, key: str) -> bool:
        """Whether a column is part of a declared key, or another table joins on it."""
        return key in self._declared or any(
            edge.kind is EdgeKind.JOIN
            for reader in self._readers.of(self._table)
            if not reader.job.is_test
            for edge in reader.edges.to_rows(reader.source, [key])
        )

    @cached_property
    def _declared(self) -> set[str]:
        """The keys that stored rows are matched by count too, though they need not be unique."""
        names = [name.text for name in self._table.key]
        for step in self._graph.catalog.writer[self._table].steps:
            if isinstance(step, Transform) and step.logic.startswith("unique_key:"):
                names += [use.text for use in step.uses if isinstance(use, Name)]
        return set(map(str.lower, names)).union(*declared_keys(self._graph, self._table))
