"""Personal data, followed by lineage through every format."""

from collections.abc import Sequence

from lakelint.graph.catalog import fit
from lakelint.graph.edges import origins_of
from lakelint.graph.graph import Graph
from lakelint.graph.readers import Readers
from lakelint.graph.walk import Ancestor, upstream
from lakelint.model.jobs import Job
from lakelint.model.maskings import DESTROYING
from lakelint.model.steps import Lookup, Read
from lakelint.model.tables import Column, IntermediateTable, Table


class Tags:
    """The tags of a graph's columns, wherever they are written."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self._readers = Readers(graph, tests=False)
        self._columns: dict[Table, dict[str, Column]] = {}

    def column(self, table: Table | None, path: tuple[str, ...]) -> Column | None:
        """What the table, or a contract of it, says of a column or of a struct's member."""
        if table is None:
            return None
        if table not in self._columns:
            said = [
                c
                for t in (table, *self._contracts_of(table))
                for c in (*(t.columns or ()), *t.docs.tagged)
            ]
            said.sort(key=lambda column: column.personal is not None or bool(column.masking))
            self._columns[table] = {column.name.lower(): column for column in said}
        columns = self._columns[table]
        return columns.get(".".join(path)) or columns.get("".join(path[:1]))

    def built_for(self, contract: Table) -> Sequence[Table]:
        """The one table of a job that a contract describes, if there is one."""
        if contract.relation is not None or not contract.docs.tag_advice:
            return ()
        first, *others = contract.names
        read = Read("", contract.at, "", first, otherwise=tuple(others), lookup=Lookup.BUILT)
        return self.graph.catalog.find(read, contract.at.path).tables

    def _contracts_of(self, table: Table) -> list[Table]:
        namesakes = {
            other: None
            for name in table.names
            for other in self.graph.catalog.alike(name)
            if other.relation is None and fit(name, other)
        }
        return [other for other in namesakes if table in self.built_for(other)]

    def copied_from(self, table: Table, key: str) -> tuple[Ancestor, Column, list[str]] | None:
        """The nearest personal column that a column is a copy of, and the maskings before it."""
        graph = self.graph
        job, origins = graph.catalog.writer[table], origins_of(graph, table, (key,))
        for ancestor in upstream(graph, job, origins, self._hides_nothing, copies_only=True):
            column = self.column(ancestor.table, ancestor.path)
            if column and column.personal:
                maskings = self._maskings(ancestor)
                if DESTROYING.isdisjoint(maskings):
                    return ancestor, column, maskings
        return None

    def _hides_nothing(self, ancestor: Ancestor) -> bool:
        """Whether to look past a copy. A tagged or contracted column answers for itself."""
        table, column = ancestor.table, self.column(ancestor.table, ancestor.path)
        is_settled = column and (column.personal is not None or not (table and table.outlives_job))
        return not is_settled

    def _maskings(self, ancestor: Ancestor) -> list[str]:
        assert ancestor.table
        graph, table = self.graph, ancestor.table
        origins = origins_of(graph, table, ancestor.path)
        line = (ancestor, *upstream(graph, graph.catalog.writer[table], origins, copies_only=True))
        columns = (self.column(each.table, each.path) for each in line)
        return [column.masking for column in columns if column and column.masking]

    def is_shown(self, table: Table, key: str) -> bool:
        """Whether a column is exposed: its table is not internal, or a dashboard reads it."""
        if not table.internal:
            return True
        # Finding the readers compiles them all.
        has_view = any(map(_is_view, self.graph.may_read(table, tests=False)))
        readers = self._readers.of(table) if has_view else ()
        return any(_is_view(r.job) and self._reads(r.job, r.source, key) for r in readers)

    def _reads(self, job: Job, source: int, key: str) -> bool:
        origins = (use.origin for use in self.graph.compiled(job).uses)
        return any(o.source == source and o.path[:1] in ((), (key,)) for o in origins)


def _is_view(job: Job) -> bool:
    return job.is_dashboard or any(isinstance(table, IntermediateTable) for table in job.tables)
