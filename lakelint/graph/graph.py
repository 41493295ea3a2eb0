"""The flows of a tree, each worked out when first needed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from lakelint.graph.catalog import Catalog, fit
from lakelint.graph.flow import Flow
from lakelint.model.jobs import UNRESOLVED, Column, Job, Table
from lakelint.model.names import TableName
from lakelint.sql.relations import ANYTHING, UNNAMED, Presence, Relation, Source, place_of

# How many jobs upstream a star is followed to learn a table's columns. Past it they are unknown.
MAX_UPSTREAM = 30


class Schema(NamedTuple):
    columns: dict[str, Column]  # By lower-cased name.
    # Where further columns come from: tables whose own are not known, or UNRESOLVED.
    gaps: frozenset[str] = frozenset()
    excluded: frozenset[str] = frozenset()  # Named as not being among those.


class Lineage:
    def __init__(
        self,
        catalog: Catalog,
        dialect: str | None = None,
        changed: Mapping[tuple[Table, str], Presence] | None = None,
    ) -> None:
        """`changed` tells which columns are GONE or NEW since the base."""
        self.catalog = catalog
        self._dialect = dialect
        self._presence = dict(changed or {})
        self._gone: dict[Table, dict[str, Column]] = defaultdict(dict)
        for (table, name), presence in self._presence.items():
            if presence is Presence.GONE:
                self._gone[table][name] = Column(name, table.at)
        self._flows: dict[Job, Flow] = {}
        self._declared: dict[Table, dict[str, Column]] = {}
        self._schemas: dict[Table, Schema] = {}
        self._consumers: dict[Table, list[tuple[Flow, Source]]] = {}
        self._open: list[Job] = []

    def flow(self, job: Job) -> Flow:
        if job not in self._flows:
            with self._inside(job):
                dialect = self._dialect or job.dialect
                self._flows[job] = Flow(job, dialect, lambda read: Source(read, job.path, self))
            self.catalog.tables_of([job])
        return self._flows[job]

    def consumers(self, table: Table) -> list[tuple[Flow, Source]]:
        """Each step that reads a table."""
        if table not in self._consumers:
            flows = map(self.flow, self.catalog.readers_of(table))
            self._consumers[table] = [
                (flow, source)
                for flow in flows
                for source in flow.sources
                if fit(source.read.table, table) and table in source.tables
            ]
        return self._consumers[table]

    def find(self, name: TableName, asked_from: str) -> list[Table]:
        return self.catalog.find(name, asked_from)

    def column_names(self, table: Table) -> list[str] | None:
        columns, gaps, _ = self.schema(table)
        return None if gaps else [column.name for column in columns.values()]

    def declared(self, table: Table) -> dict[str, Column]:
        if table not in self._declared:
            self._declared[table] = {column.name.lower(): column for column in table.columns or ()}
        return self._declared[table]

    def presence(self, table: Table, name: str) -> Presence:
        if (table, name) not in self._presence:
            if name in self.declared(table):
                return Presence.PRESENT
            self._presence[table, name] = self.written_presence(table, name)
        return self._presence[table, name]

    def schema(self, table: Table) -> Schema:
        """The declared columns, or else those that the table's steps give; and any now GONE."""
        if table not in self._schemas:
            if table.columns is not None:
                schema = Schema(self.declared(table))
            else:
                with self._output(table) as relation:
                    schema = self._expand(relation or ANYTHING, table)
            self._schemas[table] = schema._replace(columns=schema.columns | self._gone[table])
        return self._schemas[table]

    def _expand(self, relation: Relation, table: Table) -> Schema:
        columns: dict[str, Column] = {}
        gaps = set() if relation.unknown is None else {UNRESOLVED}
        hidden: set[str] = set()
        for passage in relation.passages:
            tables = passage.source.tables
            given = self.schema(tables[0]) if len(tables) == 1 else None
            if given is None or given.gaps:
                gaps.add(str(passage.source.read.table))
                hidden |= passage.hidden
            for key, column in given.columns.items() if given else ():
                if key not in passage.hidden:
                    columns[key] = Column(column.name, table.columns_at or table.at)
        for key, field in relation.fields.items():
            if not key.startswith(UNNAMED):
                columns[key] = Column(field.name, place_of(field.at))
        return Schema(columns, frozenset(gaps), frozenset(hidden - columns.keys()))

    def written_presence(self, table: Table, name: str) -> Presence:
        """Whether the table's steps give a column that it does not declare."""
        if table.columns is not None and not table.keeps_undeclared:
            return Presence.ABSENT
        with self._output(table) as relation:
            found = Presence.UNKNOWN if relation is None else relation.presence(name)
        if table.columns is not None and found is Presence.UNKNOWN:
            return Presence.UNLIKELY
        return found

    @contextmanager
    def _output(self, table: Table) -> Iterator[Relation | None]:
        """What a table is written from, unless asking would go round a cycle or too far."""
        job = self.catalog.writer.get(table)
        if not job or table.relation is None or job in self._open or len(self._open) > MAX_UPSTREAM:
            yield None
            return
        relation = self.flow(job).outputs[table].relation
        with self._inside(job):
            yield relation

    @contextmanager
    def _inside(self, job: Job) -> Iterator[None]:
        self._open.append(job)
        try:
            yield
        finally:
            self._open.pop()
