"""The grain of each table of a graph: from its declared keys, or else from what builds it."""

import csv
import io
import re
from collections.abc import Collection
from functools import cached_property, partial

from lakelint.checks.keys.declared import declared_keys
from lakelint.graph.graph import Graph
from lakelint.model.jobs import Job
from lakelint.model.steps import Query, Read, Step
from lakelint.model.tables import Table, schema_givers
from lakelint.sql.keys.facts import NOT_NULL, NULL, TRUE, Facts
from lakelint.sql.keys.grains import ONE_ROW, Closure, Grain, LiteralRows, Tags
from lakelint.sql.keys.query_reader import QueryReader
from lakelint.sql.schemas import Presence
from lakelint.sql.statement import TableParts

# The columns that pick one version in a table that keeps history, by what a condition says of them.
_PICKS_A_VERSION = {
    NOT_NULL: re.compile(r"(valid|effective)_(from|start|date_start)"),
    NULL: re.compile(r"(valid|effective)_(to|end|date_end|until)"),
    TRUE: re.compile(r"is_(current|latest)"),
}


class Grains:
    def __init__(self, graph: Graph, blamable: Collection[Table] = ()) -> None:
        """A reader is told what repeats the rows only of the `blamable` tables."""
        self.graph, self.blamable = graph, blamable
        self._stored: dict[tuple[Table, ...], Grain] = {}

    def query_of(self, table: Table) -> QueryReader | None:
        """The query that gives a table its rows. None if its last step is something else."""
        job = self.graph.catalog.writer[table]
        step = _step_into(job, table.relation)
        return self._reader(job, step) if isinstance(step, Query) else None

    def _reader(self, job: Job, step: Query) -> QueryReader:
        return QueryReader(step.sql, self.graph.dialect(job), partial(self._named, job, step))

    def _named(self, job: Job, query: Query, parts: TableParts) -> Grain:
        read = _step_into(job, query.relations.get(".".join(parts)), before=query)
        if isinstance(read, Query):
            return self._reader(job, read).grain
        if read is None:
            named = (each for each in self.graph.reads(job) if not each.into)
            read = next((each for each in named if each.table.parts[-len(parts) :] == parts), None)
        if not isinstance(read, Read):
            return Grain()
        found = self.graph.find(read, job)
        if not found.tables or found.doubt or read.doubt or set(found.tables) & set(job.tables):
            return Grain()
        tables = tuple(found.tables)
        if tables not in self._stored:
            self._stored[tables] = _Stored(self, tables)
        return self._stored[tables]


def _step_into(job: Job, relation: str | None, before: Step | None = None) -> Step | None:
    """The last step that makes a relation."""
    steps = job.steps[: job.steps.index(before)] if before else job.steps
    return next((step for step in reversed(steps) if relation and step.into == relation), None)


class _Stored(Grain):
    """A table that a query reads, of which there may be several descriptions."""

    def __init__(self, grains: Grains, tables: tuple[Table, ...]) -> None:
        self._grains, self._table = grains, schema_givers(tables)[0]
        self._keys = [key for table in tables for key in declared_keys(grains.graph, table)]
        schema = grains.graph.schema(self._table)
        is_open = schema.others is not Presence.ABSENT
        of_keys = sorted(set[str]().union(*self._keys)) if is_open else ()
        names = list(dict.fromkeys([*schema.columns, *of_keys]))
        super().__init__(names, is_open=is_open, label=self._table.label)

    def tags(self, name: str) -> Tags:
        return self._built.tags(name) if self._built else {}

    def is_filled(self, name: str) -> bool:
        return frozenset([name]) in self._keys or bool(self._built and self._built.is_filled(name))

    def _closure(self, names: frozenset[str], facts: Facts) -> Closure:
        if any(key <= names for key in self._keys):
            return ONE_ROW
        is_plain = not _picks_a_version(names, facts)
        if (self._keys and not names) or self._built is None:
            return Closure(False, names.__contains__, is_understood=is_plain)
        closure = self._built.given(names, facts)
        if any(all(map(closure.fixes, key)) for key in self._keys):
            return ONE_ROW
        is_understood = is_plain and (closure.is_understood or bool(self._keys))
        repeaters = closure.repeaters if self._table in self._grains.blamable else ()
        return closure._replace(repeaters=repeaters, is_understood=is_understood)

    @cached_property
    def _built(self) -> Grain | None:
        """None for a table that is loaded from outside."""
        table, graph = self._table, self._grains.graph
        definition = graph.catalog.writer[table].definition
        if definition and definition.rows_in_file:
            return _rows_in(graph.revision.documents[table.at.path].text, table)
        if table.relation is None:
            return None
        query = self._grains.query_of(table)
        return query.grain if query else Grain()


def _picks_a_version(names: frozenset[str], facts: Facts) -> bool:
    """Whether rows are matched by some column and by their time, which is meant to leave one."""
    picking = {
        name
        for name, fact in facts
        if fact in _PICKS_A_VERSION and _PICKS_A_VERSION[fact].search(name)
    }
    return bool(picking and names - picking - {name for name, fact in facts if fact != NOT_NULL})


def _rows_in(text: str, table: Table) -> Grain:
    """A seed's rows. One with another delimiter than a comma is not understood."""
    names = [column.name.lower() for column in table.columns or ()]
    try:
        header, *rows = filter(None, csv.reader(io.StringIO(text, newline="")))
    except (csv.Error, ValueError):
        return Grain()
    return LiteralRows(names, rows) if len(header) == len(names) else Grain()
