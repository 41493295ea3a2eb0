"""Puts the lineage of a checkout together: its cards, their links, and what a change does."""

from lakelint.checks.breaking.impact import unread_files
from lakelint.checks.compile.findings import coverage_of
from lakelint.checks.context import Context
from lakelint.checks.lineage.cards import Cards
from lakelint.checks.lineage.changes import entries_of, removed_tables
from lakelint.checks.lineage.details import add_details, hide_secret_names, spread_personal
from lakelint.checks.lineage.links import Linker
from lakelint.findings.lineage import Lineage
from lakelint.findings.result import Result


def lineage(context: Context, compared: Result | None) -> Lineage:
    """`compared` is the result of `breaking`, if there is a base."""
    catalog = context.graph.catalog
    removed = removed_tables(context, compared) if compared else []
    cards = Cards(context, removed)
    # The entries come first, since they add a row for each removed column.
    entries = entries_of(context, compared, cards) if compared else []
    links = Linker(context.graph, cards, removed).links()
    add_details(context, cards)
    spread_personal(cards, links)

    # A job with no table gets a card only if it reads one.
    wanted = {point.card for link in links for point in (link.source, link.target)}
    wanted.update(cards.of_table.values())
    wanted.update(entry.point.card for entry in entries if entry.point)
    shown = sorted(wanted, key=lambda card: (card.label.lower(), card.whole.span or (), card.kind))
    hide_secret_names(context.graph, shown)
    unread = unread_files(context)
    coverage = coverage_of(catalog.jobs(), context)
    return Lineage(shown, links, coverage, unread, compared.base if compared else None, entries)
