"""Finds where a name is defined.

A column's definition is the nearest place that writes its name, however many stars lie between. If
that is a select item with no alias, asking there again goes one step further.
"""

from collections.abc import Iterable, Iterator

from lakelint.checks.context import Context
from lakelint.documents import Place, Span
from lakelint.graph.walk import follow
from lakelint.model.tables import Table
from lakelint.navigation.cursor import TextCursor, name_span
from lakelint.navigation.finding import name_at
from lakelint.navigation.links import NameLinks
from lakelint.navigation.subjects import ColumnSubject, Subject, TableColumn, Unresolved


def definition(context: Context, path: str, line: int, column: int) -> list[Span]:
    """Empty if it is not known. A name that is defined under the cursor gives its own place."""
    links, cursor = NameLinks(context), TextCursor(context.documents[path], line, column)
    if (named := name_at(links, cursor)) is None:
        return []
    found = list(_definitions(links, cursor, named.reads))
    others = [span for span in found if not cursor.is_on(span)]
    return list(dict.fromkeys(others or found or [named.span][: len(named.declares)]))


def _definitions(links: NameLinks, cursor: TextCursor, subjects: list[Subject]) -> Iterator[Span]:
    columns = [each for each in subjects if isinstance(each, ColumnSubject)]
    yield from _of_columns(links, cursor, columns)
    for each in subjects:
        if isinstance(each, Table):
            yield table_span(links, each)
        elif not isinstance(each, ColumnSubject) and each.at:
            yield place_span(links, each.at, each.name if isinstance(each, Unresolved) else "")


def _of_columns(
    links: NameLinks, cursor: TextCursor, columns: Iterable[ColumnSubject]
) -> list[Span]:
    found = []

    def step(column: ColumnSubject) -> list[ColumnSubject]:
        if at := links.named_at(column):
            found.append(at)
        return links.behind(column) if not at or cursor.is_on(at) else []

    passed = list(follow(columns, step))
    # Behind a star over an open table, only the documentation may have the name.
    listed = (at for c in passed if isinstance(c, TableColumn) for at in links.listed_at(c))
    return found or list(listed)[-1:]


def table_span(links: NameLinks, table: Table) -> Span:
    return place_span(links, table.at, table.names[0].last)


def place_span(links: NameLinks, place: Place, name: str = "") -> Span:
    """Where a name is at a place. If a file's own name defines it, the empty start of that file."""
    span = name_span(links.documents, place, name)
    return span._replace(column=1, end_column=1) if place == Place(place.path) else span
