"""Links the columns that have their name from one another, within a job and from job to job.

    select cents / 100 as amount from orders    -- payments
    select * from payments                      -- recent
    select amount from recent                   -- report

*Behind* the `amount` that `report` reads is that of `recent`, then that of `payments`, and then the
select item, which is where the name is written. `cents` has another name, so it is not linked.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from lakelint.checks.context import Context
from lakelint.documents import Documents, Span
from lakelint.formats.descriptions import descriptions
from lakelint.graph.edges import origins_of
from lakelint.graph.graph import Graph
from lakelint.graph.walk import Walker
from lakelint.model.descriptions import Description
from lakelint.model.jobs import Job
from lakelint.model.tables import Table
from lakelint.navigation.cursor import name_span
from lakelint.navigation.dbt_names import column_name, entry_for
from lakelint.navigation.subjects import ColumnSubject, JobSymbol, TableColumn
from lakelint.sql.index import Index, Symbol
from lakelint.sql.relations import SymbolKind
from lakelint.sql.schemas import Presence


def _walkers(documents: Documents) -> Callable[[Graph], Walker]:
    """Each edit gives new documents, so the questions between two edits share a walker."""
    return cache(Walker)


class NameLinks:
    """For one question. It keeps every index that the question needs."""

    def __init__(self, context: Context) -> None:
        self.graph = graph = context.graph
        self.documents = context.documents
        self.walker = context.documents.shared(_walkers)(graph)
        # Places in macros are seldom needed, and cost a second expansion of the template.
        self.index = cache(partial(self._index, with_macros=False))
        self.index_with_macros = cache(partial(self._index, with_macros=True))
        self._progress = context.progress

    def _index(self, job: Job, *, with_macros: bool) -> Index:
        self._progress(0, 0)  # The total is not known, but the asker may want to stop here.
        return self.graph.index(job, with_macros=with_macros)

    def symbol(self, named: JobSymbol) -> Symbol:
        return self.index(named.job).symbols[named.id]

    def named_after(self, column: JobSymbol) -> list[int]:
        """As in `Symbol`, less the values that a reader makes up for a dashboard's field."""
        symbols, own = self.index(column.job).symbols, self.symbol(column)
        return [each for each in own.named_after if symbols[each].name.lower() == own.name.lower()]

    def tables_read(self, job: Job, source: int) -> Sequence[Table]:
        read = self.graph.compiled(job).sources[source]
        is_any_table = read.table.pattern and read.doubt
        return () if is_any_table else self.graph.find(read, job).tables

    def descriptions(self, table: Table) -> dict[str, Description]:
        """By the key of each column. The table's own has the empty key."""
        job = self.graph.catalog.writer[table]
        found = descriptions(self.graph.revision, self.graph.catalog.unit_of(job), job, table)
        return {each.column.lower(): each for each in found}

    def may_have(self, column: TableColumn) -> bool:
        schema = self.graph.schema(column.table)
        is_open = schema.others is not Presence.ABSENT and column.key not in schema.excluded
        return column.key in schema.columns or is_open

    def behind(self, column: ColumnSubject) -> list[ColumnSubject]:
        """The columns from which one has its name."""
        if isinstance(column, JobSymbol):
            symbol = self.symbol(column)
            if symbol.source is None:
                return [JobSymbol(column.job, each) for each in self.named_after(column)]
            return self._read(column.job, symbol.source, symbol.name.lower())
        table, key = column
        job = self.graph.catalog.writer[table]
        if key in self.graph.output(table).fields:
            outputs = dict(zip(job.tables, self.index(job).outputs, strict=False))
            return [JobSymbol(job, each) for each in outputs.get(table, {}).get(key, ())]
        origins = origins_of(self.graph, table, (key,))
        sources = (each.source for each in origins if each.copy and each.path == (key,))
        return [each for source in sources for each in self._read(job, source, key)]

    def _read(self, job: Job, source: int, key: str) -> list[ColumnSubject]:
        columns = (TableColumn(table, key) for table in self.tables_read(job, source))
        return [column for column in columns if self.may_have(column)]

    def onward(self, column: JobSymbol) -> Iterator[ColumnSubject]:
        """The columns of the same job, and of its tables, that have their name from one."""
        index = self.index(column.job)
        targets = (edge.target for edge in index.flows_to(column.id) if edge.target is not None)
        made = (JobSymbol(column.job, target) for target in targets)
        yield from (each for each in made if column.id in self.named_after(each))
        key = index.symbols[column.id].name.lower()
        for table, output in zip(column.job.tables, index.outputs, strict=False):
            if column.id in output.get(key, ()):
                yield TableColumn(table, key)

    def in_readers(self, column: TableColumn) -> Iterator[ColumnSubject]:
        """A table's column as the jobs that name it have it, and as their stars pass it on."""
        for job, source, _, _, edges in self.walker.readers.of(column.table):
            if column.key in edges.uses[source] or edges.to_columns(source, [column.key]):
                yield from _of_source(job, self.index(job), source, column.key)
            for table in edges.through_stars(source, column.key):
                if column.key not in self.graph.output(table).fields:
                    yield TableColumn(table, column.key)

    def named_at(self, column: ColumnSubject) -> Span | None:
        """Where a column or a CTE gets its name. None if it only passes on the name of another."""
        if isinstance(column, TableColumn):
            places = self.listed_at(column) if column.table.relation is None else []
            return places[0] if places else None
        symbol = self.symbol(column)
        if symbol.written_at or symbol.defined_at is None:
            return symbol.written_at
        in_macro = self.index_with_macros(column.job).symbols[column.id].written_at
        if in_macro or self.named_after(column):
            return in_macro
        at = symbol.defined_at  # A tag, a pivot or a group of dates: its first word stands for it.
        if not (word := re.search(r"\w+", self.documents.text_at(at))):
            return at
        return at._replace(column=at.column + word.start(), end_column=at.column + word.end())

    def listed_at(self, column: TableColumn) -> list[Span]:
        """The places that describe or declare a column. Its definition, if any, is the first."""
        table, key = column
        entry = entry_for(self.graph, table)
        described = entry.columns() if entry else []
        places = [each["name"].at for each in described if column_name(each).lower() == key]
        declared = [each.at for each in table.columns or () if each.name.lower() == key]
        is_seed = table.outlives_job and table.relation is None
        ordered = [*declared, *places] if is_seed else [*places, *declared]
        return [name_span(self.documents, place, key) for place in ordered]


def _of_source(job: Job, index: Index, source: int, key: str) -> Iterator[JobSymbol]:
    own = (s for s in index.symbols if s.source == source and s.kind is SymbolKind.COLUMN)
    return (JobSymbol(job, symbol.id) for symbol in own if symbol.name.lower() == key)
