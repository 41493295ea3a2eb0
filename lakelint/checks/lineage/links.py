"""Turns the edges of every job into links between the rows of cards.

    select o.id, o.cents / 100 as amount from orders o where o.is_paid    -- payments

`orders.id` is linked to `payments.id` as a copy, and `orders.cents` derives `payments.amount`.
`orders.is_paid` filters `payments` as a whole, and the table `orders` feeds that table.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from lakelint.checks.lineage.cards import Cards
from lakelint.findings.lineage import FEEDS, NAMES, WHOLE, Card, Link, Point
from lakelint.graph.edges import key_of, kind_of, origins_of
from lakelint.graph.graph import Graph
from lakelint.graph.readers import Readers
from lakelint.graph.walk import follow
from lakelint.model.jobs import Job
from lakelint.model.tables import IntermediateTable, SourceTable, Table, preferred
from lakelint.sql.relations import UNNAMED, Origin, Origins
from lakelint.sql.usage import EdgeKind

ANY_COLUMN = "it may read any column"

# The cards that each source of a job may be, each with the doubt that it is.
_Inputs = dict[int, dict[Card, str]]


class Linker:
    def __init__(self, graph: Graph, cards: Cards, removed: Sequence[Table]) -> None:
        self._graph, self._cards = graph, cards
        self._doubts: dict[tuple[Point, Point, str], str] = {}
        self._guesses: list[Link] = []  # Each counts only if its source turns out to be a row.
        self._inputs: dict[Job, _Inputs] = {}
        # Two descriptions of one table, such as a migration and the dbt source for it.
        self._twins: dict[tuple[Card, Card], str] = {}
        self._tables: dict[Card, list[Table]] = defaultdict(list)
        for table, card in cards.of_table.items():
            if table in graph.catalog.writer and table.relation is not None:
                self._tables[card].append(table)
        # No name finds a removed table, and a database's table may be meant by its name alone.
        self._unfound: dict[tuple[Job, int], dict[Table, str]] = defaultdict(dict)
        readers = Readers(graph, removed, tests=False)
        for table in (*removed, *(t for t in cards.of_table if t.authority.describes_database)):
            for reader in readers.of(table):
                if not (reader.read.table.pattern and reader.read.doubt):
                    self._unfound[reader.job, reader.source][table] = reader.doubt

    def links(self) -> list[Link]:
        """Links every known column, and each further one that is read through a star."""
        for job in self._cards.jobs:
            self._link_rows(job)
        points = [Point(card, key) for card in self._tables for key in card.rows if key]
        for _ in follow(points, self._link_column):
            pass
        for (first, second), doubt in self._twins.items():
            self._add(Point(first), Point(second), FEEDS, doubt)
            for key, row in first.rows.items():
                if key and (key in second.rows or second.kind == "source"):
                    twin = self._cards.point(second, key)
                    if not (row.remark or second.rows[key].type):
                        second.rows[key].type, second.rows[key].remark = row.type, ""
                    self._add(Point(first, key), twin, EdgeKind.COPY.value, doubt)
        for guess in self._guesses:
            if guess.source.key in guess.source.card.rows:
                self._add(*guess)
        return [Link(*link, doubt) for link, doubt in self._doubts.items()]

    def _add(self, source: Point, target: Point, kind: str, doubt: str) -> None:
        """A proven link replaces the same one with a doubt."""
        is_own = source.card is target.card and (
            source == target or not (source.key and target.key)
        )
        if not is_own and self._doubts.get((source, target, kind)) != "":
            self._doubts[source, target, kind] = str(doubt)

    def _link(self, job: Job, origin: Origin, target: Point, kind: str) -> Iterator[Point]:
        key = key_of(origin)
        key = WHOLE if key.startswith(UNNAMED) else key
        for card, unsure in self._inputs[job][origin.source].items():
            doubt = origin.doubt or unsure or ("" if key else ANY_COLUMN)
            # A word of code that is not understood need not be a column at all.
            if origin.doubt and (kind == NAMES or self._cards.is_closed(card)):
                self._guesses.append(Link(Point(card, key), target, kind, doubt))
            else:
                source = self._cards.point(card, key)
                self._add(source, target, kind, doubt)
                yield source

    def _link_column(self, point: Point) -> Iterator[Point]:
        """Links a column to those that it is made from, and gives them."""
        tables = self._tables.get(point.card, ()) if point.key else ()
        for table in tables:
            is_field = isinstance(table, IntermediateTable)
            if is_field and not self._may_have(table, point.key):
                continue
            job = self._graph.catalog.writer[table]
            for origin in self._likely(job, origins_of(self._graph, table, (point.key,))):
                yield from self._link(job, origin, point, kind_of(origin).value)

    def _likely(self, job: Job, origins: Origins) -> list[Origin]:
        """A removed column's name is traced to every joined table, but only one of them had it."""

        def lacks(origin: Origin) -> bool:
            cards = self._inputs[job][origin.source]
            return not any(key_of(origin) in card.rows or card.whole.remark for card in cards)

        found = {key_of(origin) for origin in origins if not lacks(origin)}
        return [origin for origin in origins if not (lacks(origin) and key_of(origin) in found)]

    def _may_have(self, table: Table, key: str) -> bool:
        schema = self._graph.schema(table)
        return key in schema.columns or bool(schema.others)

    def _link_rows(self, job: Job) -> None:
        """Links what a job reads to its tables as a whole: their inputs, filters and joins."""
        compiled = self._graph.compiled(job)
        inputs = self._inputs[job] = self._inputs_of(job)
        read = {card for cards in inputs.values() for card in cards}
        if not job.tables and all(c.kind == "fields" and _is_in(c, job) for c in read):
            return  # The job is a detail of a view in its own file, or reads nothing.
        cards = self._cards.of_job(job)
        kinds = {origin: kind.value for origin, kind in compiled.filters.items()}
        for output in compiled.outputs:
            for origin in (*output.opaque, *(output.unknown or ())):
                kinds.setdefault(origin, EdgeKind.DERIVE.value)
        fields = (field for output in compiled.outputs for field in output.fields.values())
        linked = {(o.source, key_of(o)) for field in fields for o in field.origins}
        linked.update((origin.source, key_of(origin)) for origin in kinds)
        for use in compiled.uses:
            if (use.origin.source, key_of(use.origin)) not in linked:
                kinds.setdefault(use.origin, NAMES)
        for card in cards:
            feeding = {
                source
                for table, output in zip(job.tables, compiled.outputs, strict=True)
                if self._cards.of_table[table] is card
                for source in output.sources
            }
            for source in feeding if len(cards) > 1 else inputs:
                for other, doubt in inputs[source].items():
                    self._add(Point(other), Point(card), FEEDS, doubt)
            for origin, kind in kinds.items():
                if len(cards) == 1 or origin.source in feeding:
                    list(self._link(job, origin, Point(card), kind))

    def _inputs_of(self, job: Job) -> _Inputs:
        """One reference may be several reads, as a dbt source is by its name and by its place."""
        reads = self._graph.compiled(job).sources
        by_place: dict[object, dict[Table, str]] = defaultdict(dict)
        for number, read in enumerate(reads):
            found = self._graph.find(read, job)
            doubt = read.doubt or found.doubt or job.why_not_run
            tables = () if read.table.pattern and read.doubt else found.tables
            meant = dict.fromkeys(tables, doubt) | self._unfound.get((job, number), {})
            known = by_place[read.at, read.written or number]
            known.update({table: doubt for table, doubt in meant.items() if known.get(table) != ""})
        inputs: _Inputs = {}
        for number, read in enumerate(reads):
            if tables_meant := by_place[read.at, read.written or number]:
                inputs[number] = dict(self._chosen(tables_meant))
            elif read.loads and read.table.space != "field":
                inputs[number] = {self._cards.outside(read): read.doubt}
            else:
                inputs[number] = {}
        return inputs

    def _chosen(self, doubts: dict[Table, str]) -> Iterable[tuple[Card, str]]:
        """Of one table's descriptions, a reader is linked to the job's, and that to the others."""
        of_table = self._cards.of_table
        tables = [table for table in doubts if table in of_table]
        chosen = preferred(tables)
        if built := [table for table in chosen if table.relation is not None]:
            chosen = [t for t in chosen if t in built or not isinstance(t, SourceTable)]
        for other in (table for table in tables if table not in chosen):
            for table in chosen:
                is_loaded = table.relation is None and other.authority.describes_database
                first, second = (other, table) if is_loaded else (table, other)
                self._twins.setdefault((of_table[first], of_table[second]), doubts[other])
        return ((of_table[table], doubts[table]) for table in chosen)


def _is_in(card: Card, job: Job) -> bool:
    return card.whole.span is not None and card.whole.span.path == job.path
