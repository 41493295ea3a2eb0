"""Fills in the rows of cards: descriptions, tests, personal-data tags and expressions."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from lakelint.blame import contained
from lakelint.checks.context import Context
from lakelint.checks.contracts.mesh.tags import Tags
from lakelint.checks.lineage.cards import Cards
from lakelint.checks.lineage.code import ByKey, expressions_of
from lakelint.checks.written import masked_file
from lakelint.findings.lineage import WHOLE, Card, CardRow, Link, Point
from lakelint.formats.descriptions import descriptions
from lakelint.graph.edges import key_of
from lakelint.graph.graph import Graph
from lakelint.graph.walk import follow
from lakelint.masking import is_secret_name
from lakelint.model import guarantees
from lakelint.model.diagnostics import Code
from lakelint.model.jobs import Job
from lakelint.model.maskings import DESTROYING
from lakelint.model.tables import Table
from lakelint.parallel import spread
from lakelint.sql.usage import EdgeKind

NOT_ANALYSED = "Its lineage is not fully known, since some of its code could not be analysed."
TAGGED = "Tagged as personal"
_WORDS = re.compile(r"\w+").findall


def add_details(context: Context, cards: Cards) -> None:
    graph, tags = context.graph, Tags(context.graph)
    for unit in graph.catalog.outlines:
        for job in graph.catalog.reading(unit).jobs:
            if job.is_test:
                _add_test(graph, cards, job)
            elif job.tables or job.is_dashboard:
                _add_descriptions(graph, cards, job, unit)
    for table, card in cards.of_table.items():
        if table in graph.catalog.writer:
            _add_promises(card, table, tags)
    jobs = [job for job in cards.jobs if job.tables and job.steps]
    found = spread(partial(_code_of, graph), jobs, least_per_worker=200)
    for number, (job, expressions) in enumerate(zip(jobs, found, strict=True)):
        context.progress(number, len(jobs))
        _add_code(graph, cards, job, expressions)


def _add_descriptions(graph: Graph, cards: Cards, job: Job, unit: tuple[str, ...]) -> None:
    tables: Sequence[Table | None] = job.tables
    for table in tables or [None]:
        card = cards.of_table[table] if table else cards.of_job(job)[0]
        for name, text, type in descriptions(graph.revision, unit, job, table):
            # Documentation may be stale, so it adds a column only to a table that may have more.
            if name.lower() in card.rows or card.whole.remark:
                row = card.rows[cards.point(card, name.lower(), name).key]
                row.description, row.type = row.description or text, row.type or type


def _add_test(graph: Graph, cards: Cards, job: Job) -> None:
    """A test goes on each column that it names, or else on the table."""
    compiled = graph.compiled(job)
    for number, read in enumerate(compiled.sources):
        keys = {key_of(use.origin) for use in compiled.uses if use.origin.source == number}
        for table in graph.find(read, job).tables if not read.table.pattern else ():
            if (card := cards.of_table.get(table)) is None:
                continue
            for key in [key for key in keys if key in card.rows] or [WHOLE]:
                subject = ".".join(filter(None, (read.table.last, key)))
                kind, _, tested = job.name.partition(" test of ")
                _add_once(card.rows[key], kind if tested.lower() == subject else job.name)


def _add_once(row: CardRow, test: str) -> None:
    if test not in row.tests:
        row.tests.append(test)


def _add_promises(card: Card, table: Table, tags: Tags) -> None:
    for key, promise in _promises(table):
        _add_once(card.rows.get(key, card.whole), promise)
    for key, row in card.rows.items():
        column = tags.column(table, (key,)) if key else None
        if column and column.personal:
            masked = f", and masked by {column.masking}" if column.masking else ""
            row.personal = f"{TAGGED}{masked}"


def _promises(table: Table) -> Iterator[tuple[str, str]]:
    """What a contract or a migration demands, with the key of the column that it is about."""
    yield from ((name.text.lower(), "primary key") for name in table.key)
    for column in table.columns or ():
        flags = (("not null", column.required), ("unique", column.unique))
        yield from ((column.name.lower(), word) for word, is_set in flags if is_set)
    for each in table.guarantees:
        key = each.column.lower()
        if guarantees.requires_a_value(each):
            yield key, "not null"
        elif each.kind == guarantees.UNIQUE and len(each.values) == 1:
            yield each.values[0], "unique"
        elif each.kind != guarantees.IN_FORCE and each.subject != guarantees.SENSITIVITY:
            is_text = each.kind in (guarantees.CONDITION, guarantees.STATEMENT)
            subject = "" if each.subject == guarantees.VALUES else each.subject
            terms = "" if is_secret_name(key) else each.text or ", ".join(each.values)
            yield (
                key,
                " ".join(filter(None, (subject, "" if is_text and terms else each.kind, terms))),
            )


def _code_of(graph: Graph, job: Job) -> list[ByKey] | str:
    """The expressions, or the reason why they could not be found."""
    work: Callable[[], list[ByKey] | str] = partial(expressions_of, graph, job)
    return contained(job.path, work, lambda reason: reason)


def _add_code(graph: Graph, cards: Cards, job: Job, expressions: list[ByKey] | str) -> None:
    if isinstance(expressions, str):
        for card in cards.of_job(job):
            card.whole.remark = f"Its expressions were not checked: {expressions}"
        return
    unread = (Code.NOT_ANALYSED, Code.SYNTAX)
    if any(each.code in unread and each.proven for each in graph.compiled(job).diagnostics):
        for card in cards.of_job(job):
            card.whole.remark = NOT_ANALYSED
    for table, by_key in zip(job.tables, expressions, strict=False):
        rows = cards.of_table[table].rows
        for key in by_key.keys() & rows.keys():
            rows[key].sql = rows[key].sql or by_key[key]


def hide_secret_names(graph: Graph, cards: Sequence[Card]) -> None:
    """A secret in double quotes, or one that a template prints in none, looks like a column."""
    hidden, documents = set(), graph.revision.documents
    for job in (job for job in graph.catalog.jobs() if job.holds_secret):
        shown = masked_file(documents[job.path].text, documents).lower()
        compiled = graph.compiled(job)
        for origin in (use.origin for use in compiled.uses):
            key, tables = key_of(origin), graph.find(compiled.sources[origin.source], job).tables
            if key not in shown and not any(key in graph.schema(each).columns for each in tables):
                hidden.add(key)
    hidden -= _written_openly(graph, cards, hidden)
    for card in cards:
        for key in hidden.intersection(card.rows):
            card.rows[key].name = "***"


def _written_openly(graph: Graph, cards: Sequence[Card], keys: set[str]) -> set[str]:
    """Those that are documented, or that some SQL file shows unmasked, as a macro's columns are."""
    left = keys - {key for card in cards for key, row in card.rows.items() if row.description}
    documents = graph.revision.documents
    for path in documents.tree.walk("", (".sql",)) if left else ():
        text = documents.peek(path).text
        if not left.isdisjoint(_WORDS(text.lower())):
            left.difference_update(_WORDS(masked_file(text, documents).lower()))
    return keys - left


def spread_personal(cards: Cards, links: Sequence[Link]) -> None:
    """Marks each proven copy of a personal column, unless a masking left nothing of it."""
    starts = [
        (Point(card, key), f"{card.label}.{row.name}")
        for card in dict.fromkeys(cards.of_table.values())
        for key, row in card.rows.items()
        if row.personal and row.personal.rpartition(" ")[2] not in DESTROYING
    ]
    copies = defaultdict(list)
    for link in links if starts else ():
        if link.kind == EdgeKind.COPY.value and not link.doubt:
            copies[link.source].append(link.target)

    def step(stop: tuple[Point, str]) -> Iterator[tuple[Point, str]]:
        onward = (each for each in copies[stop[0]] if not each.card.rows[each.key].personal)
        return ((each, stop[1]) for each in onward)

    for (card, key), tagged in follow(starts, step, lambda stop: stop[0]):
        card.rows[key].personal = card.rows[key].personal or f"A copy of the personal {tagged}"
