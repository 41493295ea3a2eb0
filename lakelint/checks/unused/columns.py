"""Walks from every use back to the columns that it needs.

    select id, grade, flag from picks        -- staged
    select id, grade from staged where flag  -- middle
    select count(id) from middle             -- a dashboard

The dashboard needs `middle.id`, which needs `staged.id`, and the filter needs `staged.flag`.
Nothing needs either `grade`. A job whose columns are all needed is followed by its compiled
origins. Any other job is followed through its index too, since a query may need a column of its
own result: for DISTINCT, for `group by 2`, or under its alias.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from lakelint.checks.unused.plain_text import has_star
from lakelint.checks.unused.reads import TableReads
from lakelint.checks.unused.spared import Spared
from lakelint.checks.unused.within_job import JobNeeds
from lakelint.graph.edges import ANY_KEY, key_of
from lakelint.graph.graph import Graph
from lakelint.graph.walk import follow
from lakelint.model.jobs import Job
from lakelint.model.steps import Query
from lakelint.model.tables import IntermediateTable, Table
from lakelint.sql.relations import UNNAMED, Origin

_DOTTED_WORDS = re.compile(r"\w+(?:\.\w+)?").findall


class _Column(NamedTuple):
    table: Table
    key: str  # ANY_KEY for all of its columns, and UNNAMED for those whose names are not known.


class _Symbol(NamedTuple):
    job: Job
    id: int


_Stop = _Column | _Symbol


class NeededColumns:
    def __init__(self, graph: Graph, reads: TableReads, judged: Mapping[Table, Spared]) -> None:
        """Every column is needed, except those of the `judged` tables that nothing leads to."""
        self._graph, self._reads = graph, reads
        self._judged = {twin: each for table, each in judged.items() for twin in reads.twins(table)}
        self._needed: set[_Stop] = set()
        self._within: dict[Job, JobNeeds] = {}
        self._walk(stop for job in reads.jobs for stop in self._always_needed(job))
        self._walk(stop for job in reads.jobs for stop in self._needed_by_names(job))
        for table in judged:  # A table cannot do without columns, even if only its rows count.
            keys = list(graph.schema(table).columns)
            if keys and not any(_Column(table, key) in self._needed for key in keys):
                self.keep(table, keys[0])

    def unneeded(self, table: Table) -> list[str]:
        """The keys of the columns that a table is certain to have, and that nothing needs."""
        return [
            key
            for key, column in self._graph.schema(table).columns.items()
            if column.certain and _Column(table, key) not in self._needed
        ]

    def keep(self, table: Table, key: str) -> None:
        """Counts a column as needed, and so what it is made from."""
        self._walk([_Column(table, key)])

    def inputs(self, table: Table, key: str) -> Iterator[tuple[Table, str]]:
        """The columns of other tables that a column is made from."""
        return self._columns_of(
            self._graph.catalog.writer[table], self._graph.output(table).origins(key)
        )

    def _walk(self, starts: Iterable[_Stop]) -> None:
        def unseen(stops: Iterable[_Stop]) -> Iterator[_Stop]:
            return (stop for stop in stops if stop not in self._needed)

        self._needed.update([*follow(unseen(starts), lambda stop: unseen(self._step(stop)))])

    def _step(self, stop: _Stop) -> Iterator[_Stop]:
        if isinstance(stop, _Symbol):
            job, within = stop.job, self._within[stop.job]
            yield from (_Symbol(job, each) for each in within.needs.get(stop.id, ()))
            yield from (_Column(job.tables[n], key) for n, key in within.results.get(stop.id, ()))
            if origin := within.origins.get(stop.id):
                yield from self._columns_of(job, [origin])
            return
        table, key = stop
        yield from (_Column(twin, key) for twin in self._reads.twins(table))
        if key == ANY_KEY:
            yield from (_Column(table, k) for k in (*self._graph.schema(table).columns, UNNAMED))
        elif table.relation is not None:
            job = self._graph.catalog.writer[table]
            yield from self._columns_of(job, self._graph.output(table).origins(key))
            if job in self._within:
                yield from self._symbols_of(job, table, key)

    def _symbols_of(self, job: Job, table: Table, key: str) -> list[_Symbol]:
        return [_Symbol(job, each) for each in self._within[job].of_result(table, key)]

    def _columns_of(self, job: Job, origins: Iterable[Origin]) -> Iterator[_Column]:
        for origin in origins:
            for table in self._reads.tables(job, origin.source):
                if origin.path or not origin.hidden:
                    yield _Column(table, key_of(origin))
                else:
                    keys = (*self._graph.schema(table).columns, UNNAMED)
                    yield from (_Column(table, key) for key in keys if key not in origin.hidden)

    def _always_needed(self, job: Job) -> Iterator[_Column]:
        """What a job needs whichever of its own columns are read, and those that are not judged."""
        compiled = self._graph.compiled(job)
        yield from self._columns_of(job, compiled.filters)
        unsure = (use.origin for use in compiled.uses if use.origin.doubt or not use.origin.path)
        yield from self._columns_of(job, unsure)
        yield from self._columns_of(job, (Origin(n, ()) for n in self._read_whole(job)))
        for table, output in zip(job.tables, compiled.outputs, strict=True):
            spared = self._judged.get(table)
            if isinstance(table, IntermediateTable):
                yield from (_Column(table, key) for key in output.fields)
            elif spared is None or spared.is_whole:
                yield _Column(table, ANY_KEY)
            else:
                yield from (_Column(table, key) for key in spared.columns)

    def _read_whole(self, job: Job) -> Iterator[int]:
        """The sources of which a job may read any column, though it writes none to a table."""
        compiled = self._graph.compiled(job)
        yield from compiled.by_position
        loaded = frozenset[int]().union(*(output.sources for output in compiled.outputs))
        named = {use.origin.source for use in compiled.uses}
        written = {table.relation for table in job.tables}
        aside = [
            step
            for step in job.steps
            if isinstance(step, Query) and step.into not in written
            if any(has_star(sql.text) for sql in (step.sql, *step.variants))
        ]
        starring = defaultdict(list)
        for step in aside:
            for relation in _relations_in(step):
                starring[relation].append(step)
        for number, read in enumerate(compiled.sources):
            if set(job.tables).intersection(self._reads.tables(job, number)):
                continue
            steps = starring[read.into] if read.into else aside
            if number in loaded:
                # The query of an incremental run passes its stars on as the main one does.
                is_whole = bool(job.project) and any(not step.proves_faults for step in steps)
            else:  # With no use either, it is only declared, as by `-- depends_on`.
                is_whole = bool(steps) or (number not in named and bool(job.project))
            if is_whole or read.table.pattern:
                yield number

    def _needed_by_names(self, job: Job) -> Iterator[_Stop]:
        """What a job needs for the names in its code that stay, once unneeded columns are gone."""
        if job.steps and any(map(self.unneeded, filter(self._judged.__contains__, job.tables))):
            if within := JobNeeds.of(self._graph, job):
                self._within[job] = within
                yield from (_Symbol(job, each) for each in within.staying)
                for table in job.tables:
                    for key in self._graph.schema(table).columns:
                        if _Column(table, key) in self._needed:
                            yield from self._symbols_of(job, table, key)
                yield from self._columns_of(job, within.unindexed)
                return
            yield from (_Column(table, ANY_KEY) for table in job.tables)
        yield from self._columns_of(job, (use.origin for use in self._graph.compiled(job).uses))


def _relations_in(step: Query) -> set[str]:
    words = {word for sql in (step.sql, *step.variants) for word in _DOTTED_WORDS(sql.text.lower())}
    return {step.relations[word] for word in words if word in step.relations}
