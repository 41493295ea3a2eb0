"""Gives each table a card, with a row for each of its known columns.

Tables with one label in one file share a card. So do the fields of a dashboard's view, each of
which is a table in the graph, and the variants of a model that several projects build.
"""

from collections.abc import Sequence

from lakelint.checks.breaking.columns import columns_of
from lakelint.checks.context import Context
from lakelint.documents import Place, Span
from lakelint.findings.lineage import WHOLE, Card, CardRow, Point
from lakelint.model.jobs import Job
from lakelint.model.steps import Read
from lakelint.model.tables import (
    Authority,
    IntermediateTable,
    ModelTable,
    SourceTable,
    Table,
)
from lakelint.sql.schemas import Presence
from lakelint.tree.external import on_disk

OPEN = "It may have more columns than are listed."
OUTSIDE = "No file here defines this table, so only the columns that are read are listed."
UNLISTED = "Nothing proves that the table has this column. It is listed because a file names it."
MISSING = "The table does not have this column."

_KINDS = {
    Authority.MIGRATIONS: "migration",
    Authority.PRINT: "print",
    Authority.CONTRACT: "contract",
}


class Cards:
    def __init__(self, context: Context, removed: Sequence[Table]) -> None:
        """The cards of the head's tables, and of the `removed` ones that only the base has."""
        self._context, graph = context, context.graph
        self._by_place: dict[tuple[str, str], Card] = {}
        self._closed: set[Card] = set()
        self.of_table: dict[Table, Card] = {}
        self.jobs = [job for job in graph.catalog.jobs() if not job.is_test]
        for number, job in enumerate(self.jobs):
            context.progress(number, len(self.jobs))
            for table in job.tables:
                self._add(table)
        for table in removed:
            span = Span(on_disk(table.at.path), 1, 1, 1)
            card = self.of_table[table] = self._card(table.label, _kind(table), span)
            for key, column in context.base_graph.schema(table).columns.items():
                card.rows.setdefault(key, CardRow(column.name, type=str(column.type)))

    def _add(self, table: Table) -> None:
        graph = self._context.graph
        card = self.of_table[table] = self._card(table.label, _kind(table), self.locate(table.at))
        for key, listed in columns_of(graph, table).by_key.items():
            if key not in card.rows:
                card.rows[key] = CardRow(listed.name, self.locate(listed.at), str(listed.type))
        if graph.schema(table).others is Presence.ABSENT:
            self._closed.add(card)
        elif graph.schema(table).others is Presence.UNKNOWN:
            card.whole.remark = OPEN

    def _card(self, label: str, kind: str, span: Span | None) -> Card:
        place = (span.path if span else "", label)
        if place not in self._by_place:
            self._by_place[place] = Card(label, kind, {WHOLE: CardRow(label, span)})
        return self._by_place[place]

    def locate(self, place: Place) -> Span:
        """Only the line is shown, so a word is not searched for where its offset is known."""
        return self._context.documents.locate(
            place._replace(word="") if place.offset >= 0 else place
        )

    def is_closed(self, card: Card) -> bool:
        """Whether all of the card's columns are known."""
        return card in self._closed

    def of_job(self, job: Job) -> list[Card]:
        """The cards of a job's tables. A job with no table has a card of its own."""
        if job.tables:
            return list(dict.fromkeys(self.of_table[table] for table in job.tables))
        span = self.locate(job.steps[0].at if job.steps else Place(job.path))
        kind = "dashboard" if job.is_dashboard else "job"
        return [self._card(job.name, kind, span)]

    def outside(self, read: Read) -> Card:
        """The card of a table that is read, but that the checkout does not define."""
        card = self._card(read.written or str(read.table), "outside", None)
        card.whole.remark = OUTSIDE
        return card

    def point(self, card: Card, key: str, name: str = "") -> Point:
        """A column of a card. One that is not known yet gets a row that says so."""
        if key not in card.rows:
            remark = MISSING if self.is_closed(card) else UNLISTED
            card.rows[key] = CardRow(name or key, remark=remark)
        return Point(card, key)


def _kind(table: Table) -> str:
    if isinstance(table, IntermediateTable):
        return "fields"
    if isinstance(table, SourceTable):
        return "source"
    if isinstance(table, ModelTable):
        if table.relation is None:
            return "seed"
        return "snapshot" if table.keeps_history else "model"
    return _KINDS.get(table.authority, "table")
