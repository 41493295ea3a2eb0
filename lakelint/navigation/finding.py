"""Finds what the name under a cursor means."""

from collections.abc import Iterator
from itertools import islice

from lakelint.documents import Place, Span
from lakelint.model.jobs import Job
from lakelint.model.tables import IntermediateTable, Table
from lakelint.navigation.cursor import TextCursor, holds, name_span
from lakelint.navigation.dbt_names import NO_TABLE, DbtFile
from lakelint.navigation.links import NameLinks
from lakelint.navigation.subjects import JobSymbol, NameAtCursor, Subject, TableColumn, Unresolved
from lakelint.sql.index import Index, Reference, Resolution
from lakelint.sql.relations import SymbolKind

NO_MEANING = "nothing in scope has this name, or several things do"
_FEW_CALLERS = 3

# A span under the cursor, with a subject, and whether the span declares that subject.
_Meaning = tuple[Span, Subject, bool]


def name_at(
    links: NameLinks, cursor: TextCursor, callers: int | None = _FEW_CALLERS
) -> NameAtCursor | None:
    """A name in a macro has a meaning in each model that calls it. `callers` limits how many."""
    if not cursor.word:
        return None
    runs = DbtFile.runs(links.graph, cursor.path)
    meanings = [each for run in runs for each in _in_dbt_file(cursor, run)]
    meanings = meanings or _in_jobs(links, cursor, runs, callers)
    # A name may be understood in only some runs, or on some branches of a template.
    meanings = [each for each in meanings if not isinstance(each[1], Unresolved)] or meanings
    if not meanings:
        return None
    reads = {subject: None for _, subject, is_declared in meanings if not is_declared}
    declares = {subject: None for _, subject, is_declared in meanings if is_declared}
    return NameAtCursor(meanings[0][0], list(reads), list(declares))


def _in_dbt_file(cursor: TextCursor, file: DbtFile) -> Iterator[_Meaning]:
    if found := file.call_at(cursor) or file.entry_at(cursor):
        yield from ((found.span, each, each in found.declares) for each in found.subjects)


def _in_jobs(
    links: NameLinks, cursor: TextCursor, runs: list[DbtFile], callers: int | None
) -> list[_Meaning]:
    jobs = jobs_at(links, cursor, runs)
    if len(jobs) > 1:  # A view may have thousands of fields.
        jobs = [job for job in jobs if cursor.key in repr((job.steps, job.tables)).lower()]
    tables = [table for job in jobs for table in job.tables]
    tables += (table for run in runs for table in run.listed_tables(cursor))
    meanings = [each for job in jobs for each in _in_index(links, cursor, job)]
    meanings += (each for table in tables for each in _declared_by(links, cursor, table))
    meanings = meanings or [each for job in jobs for each in _tables_read(links, cursor, job)]
    if runs and not meanings and (macro := runs[0].macro_around(cursor)):
        for number, job in enumerate(islice(_callers(links, macro), callers)):
            if number == _FEW_CALLERS and not meanings:  # It is likely a keyword.
                break
            meanings += _in_macro(links, cursor, job)
    return meanings


def jobs_at(links: NameLinks, cursor: TextCursor, runs: list[DbtFile]) -> list[Job]:
    """The jobs that may have a name or a star in the cursor's file."""
    catalog = links.graph.catalog
    if not runs:
        return catalog.written_in([cursor.path])
    # The tests in a properties file are read with their model. It may describe thousands.
    tables = (
        t for run in runs for entry in run.entries_around(cursor) for t in run.tables_of(entry)
    )
    units = [
        *catalog.units_by_path[cursor.path],
        *(catalog.unit_of(catalog.writer[t]) for t in tables),
    ]
    return [job for job in catalog.jobs(units) if job.path == cursor.path]


def _in_index(links: NameLinks, cursor: TextCursor, job: Job) -> Iterator[_Meaning]:
    index = links.index(job)
    for each in index.references:
        if cursor.is_on(each.at) and _is_spelled(cursor, each):
            yield from ((each.at, subject, False) for subject in _meant_by(links, job, each))
    yield from _declared_in(index, cursor, job)


def _callers(links: NameLinks, macro: str) -> Iterator[Job]:
    catalog = links.graph.catalog
    jobs = (job for unit in catalog.outlines for job in catalog.reading(unit).jobs)
    return (job for job in jobs if job.tables and job.definition and macro in job.definition.macros)


def _in_macro(links: NameLinks, cursor: TextCursor, job: Job) -> Iterator[_Meaning]:
    index = links.index_with_macros(job)
    for each in index.references:
        if cursor.is_on(each.written_at) and each.scope and cursor.key == each.name.lower():
            yield from ((each.written_at, meant, False) for meant in _meant_by(links, job, each))
    yield from _declared_in(index, cursor, job)


def _declared_in(index: Index, cursor: TextCursor, job: Job) -> Iterator[_Meaning]:
    for symbol in index.symbols:
        if symbol.written_at and cursor.is_on(symbol.written_at):
            yield symbol.written_at, JobSymbol(job, symbol.id), True


def _is_spelled(cursor: TextCursor, reference: Reference) -> bool:
    """False for the names that a macro wrote, which are all placed at its call."""
    return reference.editable or cursor.key == reference.name.lower()


def _meant_by(links: NameLinks, job: Job, reference: Reference) -> list[Subject]:
    if reference.symbol is None or reference.resolution is Resolution.MISSING:
        return [Unresolved(reference.name, reference.doubt or NO_MEANING)]
    symbol = links.index(job).symbols[reference.symbol]
    if symbol.kind is SymbolKind.TABLE and symbol.source is not None:
        return [*links.tables_read(job, symbol.source)] or [Unresolved(reference.name, NO_TABLE)]
    return [JobSymbol(job, symbol.id)]


def _declared_by(links: NameLinks, cursor: TextCursor, table: Table) -> Iterator[_Meaning]:
    for column in table.columns or ():
        if cursor.key in (key := column.name.lower()):
            at = _under(links, cursor, column.at, key)
            yield from [(at, TableColumn(table, key), True)] if at else ()
    if not isinstance(table, IntermediateTable):
        if at := _under(links, cursor, table.at, table.names[0].last):
            yield at, table, True
    elif at := _under(links, cursor, table.at, cursor.word):
        # A group of dates gives several fields, whose names are written nowhere.
        keys = (key for key in links.graph.schema(table).columns if cursor.key in key)
        if len(table.names) > 1 and at.column == links.documents.locate(table.at).column:
            yield from ((at, TableColumn(table, key), True) for key in keys)


def _tables_read(links: NameLinks, cursor: TextCursor, job: Job) -> Iterator[_Meaning]:
    """The tables that a job names outside SQL, as a contract names its source."""
    for number, read in enumerate(links.graph.compiled(job).sources):
        if read.table.parts and (at := _under(links, cursor, read.at, read.table.last)):
            tables = links.tables_read(job, number)
            yield from ((at, table, False) for table in tables)


def _under(links: NameLinks, cursor: TextCursor, place: Place, name: str) -> Span | None:
    """The span of a name at a place, if it is written there and the cursor is on it."""
    if place.path != cursor.path or cursor.key not in name.lower():
        return None
    span = name_span(links.documents, place, name)
    return span if cursor.is_on(span) and holds(links.documents, span, name) else None
