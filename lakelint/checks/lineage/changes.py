"""Places what `breaking` found on the cards: what changed, what breaks and what may differ."""

from collections import defaultdict
from collections.abc import Iterator

from lakelint.checks.context import Context
from lakelint.checks.lineage.cards import Cards
from lakelint.checks.logic.overview import with_overview
from lakelint.findings import Finding, Severity
from lakelint.findings.change import Change, Consumer
from lakelint.findings.lineage import WHOLE, Card, ChangeEntry, Consequence, Point
from lakelint.findings.logic import LogicChange, Overview
from lakelint.findings.result import Result
from lakelint.model.change_kinds import REMOVALS, ChangeKind
from lakelint.model.tables import IntermediateTable, Table
from lakelint.tree.external import on_disk

_ORDER = (
    "breaking",
    "error",
    "possibly-breaking",
    "warning",
    "logic",
    "waived",
    "compatible",
    "added",
)


def removed_tables(context: Context, compared: Result) -> list[Table]:
    catalog = context.base_graph.catalog
    removals = [change for change in compared.changes if change.kind is ChangeKind.ASSET_REMOVED]
    labels = {change.asset for change in removals}
    paths = dict.fromkeys((*(change.span.path for change in removals), *context.changed))
    tables = [t for path in paths for job in catalog.in_file(path) for t in job.tables]
    if labels - {
        table.label for table in tables
    }:  # A later migration drops an earlier one's table.
        tables = catalog.tables()
    kept = {table.names[0] for table in context.graph.catalog.tables()}
    return [table for table in tables if table.label in labels and table.names[0] not in kept]


def entries_of(context: Context, compared: Result, cards: Cards) -> list[ChangeEntry]:
    """The riskiest first."""
    placer = _Placer(cards)
    faults = (each for each in compared.findings if not each.rule.startswith("change."))
    overview = with_overview(compared, context).overview or Overview()
    logic = (*(compared.logic or ()), *overview.changes)
    entries = [
        *map(placer.of_change, compared.changes),
        *(placer.of_finding(each) for each in faults if each.severity is not Severity.NOTE),
        *map(placer.of_logic, logic),
        *_added(context, cards),
    ]
    return sorted(entries, key=lambda entry: (_ORDER.index(entry.verdict), -len(entry.effects)))


def _added(context: Context, cards: Cards) -> Iterator[ChangeEntry]:
    head, base = context.graph.catalog, context.base_graph.catalog
    for table in (t for path in context.changed for j in head.in_file(path) for t in j.tables):
        own = table.names[0]
        is_new = not any(own in other.names for other in base.alike(own))
        card = cards.of_table.get(table)
        if is_new and card and card.whole.span and not isinstance(table, IntermediateTable):
            message = f"a new {card.kind}"
            yield ChangeEntry("added", "added", card.label, Point(card), message, card.whole.span)


class _Placer:
    """Finds the card and the row for a name in a report."""

    def __init__(self, cards: Cards) -> None:
        self._cards = cards
        self._named: dict[str, list[Card]] = defaultdict(list)
        self._in_file: dict[str, set[Card]] = defaultdict(set)
        for table, card in cards.of_table.items():
            self._named[table.label].append(card)
        for job in cards.jobs:
            for card in cards.of_job(job) if job.tables or job.steps else ():
                self._named[job.name].append(card)
                self._in_file[on_disk(job.path)].add(card)

    def _card(self, name: str, path: str) -> Card | None:
        named = self._named.get(name, ())
        near = (card for card in named if card in self._in_file[path])
        return next(near, named[0] if named else None)

    def _point(self, name: str, path: str, column: str | None) -> Point | None:
        card = self._card(name, path)
        written = (column or "").partition(".")[0]
        return self._cards.point(card, written.lower(), written) if card else None

    def _effect(self, mark: str, consumer: Consumer) -> Consequence:
        card = None if consumer.is_test else self._card(consumer.name, consumer.span.path)
        if card is None:
            return Consequence(mark, consumer.name, None, consumer.reason)
        route, own = consumer.via.label, f"{card.label}."
        key = route.removeprefix(own).partition(".")[0] if route.startswith(own) else WHOLE
        point = self._cards.point(card, key)
        return Consequence(mark, consumer.name, point, consumer.reason)

    def of_change(self, change: Change) -> ChangeEntry:
        point = self._point(change.asset, change.span.path, change.column)
        mark = "added" if change.kind is ChangeKind.COLUMN_ADDED else "changed"
        tiers = {
            "broken": change.broken,
            "impacted": change.impacted,
            "revalidate": change.revalidate,
        }
        return ChangeEntry(
            "waived" if change.waiver and not change.finding else change.verdict.value,
            "removed" if change.kind in REMOVALS else mark,
            ".".join(filter(None, (change.asset, change.column))),
            point,
            change.message,
            change.span,
            effects=[self._effect(tier, each) for tier, found in tiers.items() for each in found],
        )

    def of_finding(self, finding: Finding) -> ChangeEntry:
        cards = list(self._in_file[finding.span.path])
        point = Point(cards[0]) if len(cards) == 1 else None
        name = point.card.label if point else finding.span.path
        mark = "broken" if finding.severity is Severity.ERROR else "changed"
        return ChangeEntry(finding.severity.value, mark, name, point, finding.message, finding.span)

    def of_logic(self, change: LogicChange) -> ChangeEntry:
        """A setting or a package may edit several tables. The entry is placed on the first."""
        others = (table for table in change.tables if table.name != change.asset)
        effects = [
            Consequence("differs", each.name, self._point(each.name, each.path, each.column))
            for each in (*others, *change.reaches)
        ]
        said = (effect.words or "its values may differ" for effect in change.effects)
        what = "; ".join(dict.fromkeys(said))
        return ChangeEntry(
            "logic",
            "changed",
            ".".join(filter(None, (change.asset, change.column))),
            self._point(change.asset, change.span.path, change.column),
            f"{change.cause}: {what}" if change.cause else what,
            change.span,
            change.edits,
            effects,
        )
