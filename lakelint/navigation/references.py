"""Finds the places that name the same thing as a cursor, its definition included.

A column is followed through CTEs and stars. A model that selects it by name makes a column of its
own, with its own tests and readers, so the search lists that select item and stops.
"""

from collections.abc import Iterator

from lakelint.checks.context import Context
from lakelint.documents import Span
from lakelint.graph.walk import follow
from lakelint.model.jobs import Job
from lakelint.model.tables import Table
from lakelint.navigation.cursor import TextCursor, holds, name_span
from lakelint.navigation.dbt_names import DbtFile, entry_for, table_name
from lakelint.navigation.definition import place_span, table_span
from lakelint.navigation.finding import name_at
from lakelint.navigation.links import NameLinks
from lakelint.navigation.subjects import (
    ColumnSubject,
    JobSymbol,
    MacroName,
    Subject,
    TableColumn,
    Unresolved,
    VariableName,
)
from lakelint.sql.relations import SymbolKind
from lakelint.tree.external import is_external

# A column, and whether a reader has made it its own by selecting it by name.
_Stop = tuple[ColumnSubject, bool]


def references(context: Context, path: str, line: int, column: int) -> list[Span]:
    links, cursor = NameLinks(context), TextCursor(context.documents[path], line, column)
    if (named := name_at(links, cursor, callers=None)) is None:
        return []
    found = set(_of_columns(links, [s for s in named.subjects if isinstance(s, ColumnSubject)]))
    for subject in named.subjects:
        if isinstance(subject, Table):
            found.update(_of_table(links, subject))
        elif not isinstance(subject, ColumnSubject):
            found.update(_of_template_name(links, subject))
    return sorted(found)


def _of_columns(links: NameLinks, starts: list[ColumnSubject]) -> Iterator[Span]:
    own_jobs = {each.job for each in starts if isinstance(each, JobSymbol)}

    def back(column: ColumnSubject) -> list[ColumnSubject]:
        behind = links.behind(column)
        if isinstance(column, JobSymbol) and column.job not in own_jobs and links.named_at(column):
            return [s for s in behind if isinstance(s, JobSymbol) and links.symbol(s).defined_at]
        return behind

    firsts = list(follow(starts, back))
    home = {each.job for each in firsts if isinstance(each, JobSymbol)}

    def onward(stop: _Stop) -> Iterator[_Stop]:
        column, is_taken = stop
        if isinstance(column, TableColumn):
            yield from ((each, False) for each in links.in_readers(column))
            return
        is_taken |= column.job not in home and bool(links.named_at(column))
        columns = links.onward(column)
        yield from ((c, is_taken) for c in columns if isinstance(c, JobSymbol) or not is_taken)

    for column, _ in follow(((each, False) for each in firsts), onward):
        if isinstance(column, TableColumn):
            yield from links.listed_at(column)
        else:
            yield from _of_symbol(links, column)


def _of_symbol(links: NameLinks, symbol: JobSymbol) -> Iterator[Span]:
    yield from filter(None, [links.named_at(symbol)])
    places = links.index(symbol.job).references_to(symbol.id)
    if not all(each.editable for each in places):
        places = links.index_with_macros(symbol.job).references_to(symbol.id)
    yield from (each.at for each in places)
    in_macros = (each for each in places if each.written_at != each.at)
    yield from (r.written_at for r in in_macros if holds(links.documents, r.written_at, r.name))


def _of_table(links: NameLinks, table: Table) -> Iterator[Span]:
    name = table.names[0].last
    yield table_span(links, table)
    if entry := entry_for(links.graph, table):
        yield name_span(links.documents, table_name(entry).at, name)
    yield from (calls := list(_in_templates(links, table, name)))
    calling = {span.path for span in calls}
    for job, source, read, _, _ in links.walker.readers.of(table):
        if read.table.pattern or (job.project and read.written and read.at.path in calling):
            continue
        yield from (in_sql := list(_in_sql(links, job, source)) if read.node != "this" else [])
        at = name_span(links.documents, read.at, read.table.last)
        is_spelled = holds(links.documents, at, read.table.last)
        if table not in job.tables and (is_spelled or not in_sql):
            yield at


def _in_sql(links: NameLinks, job: Job, source: int) -> Iterator[Span]:
    """The places where a job's SQL has a table's own name."""
    if job.queries:
        index = links.index(job)
        symbols = (s for s in index.symbols if s.kind is SymbolKind.TABLE and s.source == source)
        yield from (each.at for s in symbols for each in index.references_to(s.id))


def _of_template_name(
    links: NameLinks, subject: MacroName | VariableName | Unresolved
) -> Iterator[Span]:
    word = subject.name
    if isinstance(subject, MacroName):  # `duckdb__cents` is called as `cents`.
        word = subject.at.word.rpartition("__")[2].removeprefix("test_")
    if subject.at:
        yield place_span(links, subject.at, word if isinstance(subject, Unresolved) else "")
    if subject.at or isinstance(subject, VariableName):
        yield from _in_templates(links, subject, word)


def _in_templates(links: NameLinks, subject: Subject, word: str) -> Iterator[Span]:
    """The calls that mean a subject, also in macros and disabled files, which have no job."""
    for unit in links.graph.catalog.outlines:
        is_template = unit[0] == "dbt" and not unit[1].lower().endswith(".csv")
        if is_template and not is_external(unit[1]) and word in links.documents.peek(unit[1]).text:
            yield from DbtFile(links.graph, unit).places_of(subject, word)
