"""Which columns a view depends on, and so which views CASCADE takes away."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from lakelint.documents import Place
from lakelint.formats.migrations.cursor import Cursor
from lakelint.formats.migrations.database import (
    Database,
    ReplayedColumn,
    ReplayedTable,
    ReplayedView,
    SkippedStatement,
    ViewInput,
)
from lakelint.formats.migrations.tokens import QUOTED, SQLITE, WORD, MigrationToken
from lakelint.model.jobs import Basis, Dialect
from lakelint.model.sql_text import Excerpt, Piece, Spot, Sql, place_of
from lakelint.sql.relations import Field, Origin, Relation, Star, doubted, fingerprint_of
from lakelint.sql.schemas import OPEN
from lakelint.sql.usage import Usage

INNER_STAR = "a star in one of its subqueries may take the column"
OPEN_STAR = "it takes every column of a table that the migrations do not describe"

_ENDINGS = ("DATA", "NO DATA", "CHECK OPTION", "LOCAL CHECK OPTION", "CASCADED CHECK OPTION")
_BEFORE_A_STAR = ("SELECT", "DISTINCT", "ALL", ",", ".")

Parts = tuple[str, ...]  # Of a table's name, lower-cased.


class Bound(NamedTuple):
    """A view's query. An origin's source is an index into `tables`; with no path, any column."""

    tables: Sequence[tuple[Parts, Spot]]
    uses: Sequence[tuple[Origin, Spot]]
    columns: Sequence[Field] = ()
    is_closed: bool = False  # It has no other columns.
    fingerprint: str = ""
    unparsed: str = ""  # Why only its words are known.


def view_of(query: Cursor, database: Database) -> ReplayedView:
    """Notes the tables that its names may mean now. The query is bound only if that is needed."""
    tokens = query.tokens[query.position :]
    for ending in (f"WITH {each}".split() for each in _ENDINGS):
        if [token.upper for token in tokens[-len(ending) :]] == ending:
            tokens = tokens[: -len(ending)]
    words = frozenset(token.text.strip('"`[]').lower() for token in tokens)
    inputs = {}
    for parts in _dotted_names(Cursor(tokens, query.path, query.dialect)):
        if table := database.find(parts):
            columns = tuple(table.columns) if table.is_known else None
            found = ViewInput(table, table.key, columns, len(table.renames))
            inputs[tuple(part.lower() for part in parts)] = found
    schema, is_certain = database.search_path[0], not database.is_conditional
    return ReplayedView(tokens, query.at, words, inputs, schema, is_certain=is_certain)


def view_columns(table: ReplayedTable, query: Bound) -> list[ReplayedColumn] | None:
    """None if not all of their names are known."""
    listed, fields = list(table.columns.values()), query.columns
    if table.is_known and not (query.is_closed and len(listed) != len(fields)):
        return listed
    if query.is_closed and all(field.name for field in fields):
        return [ReplayedColumn(field.name, place_of(field.at)) for field in fields]
    return None


def bound(view: ReplayedView, database: Database) -> Bound:
    pieces, start = [], view.at.offset
    for token in view.tokens:  # Without its comments, and with every offset as it was.
        pieces += [" " * (token.start - start), token.text]
        start = token.start + len(token.text)
    columns = tuple((parts, _seen(each, view, database)) for parts, each in view.inputs.items())
    sql = Sql("".join(pieces), view.at, (Piece(0, view.at.offset, True),))
    has_star = database.dialect != SQLITE and _has_inner_star(view.tokens)
    return _bind(sql, database.dialect, columns, has_star)


def cascade(database: Database, at: Place, table: ReplayedTable, column: str = "") -> None:
    """Drops the views that depend on a table, or on one of its columns, and those on them."""
    pending = [(table, column)]
    for gone, key in pending:
        for other in [each for each in database.tables.values() if each.view]:
            doubts = list(_dependencies(other, gone, key, database))
            if "" in doubts:
                database.drop(other, at)
                pending.append((other, ""))
            elif doubts:
                _doubt(database, at, other)


def proven_readers(
    database: Database, table: ReplayedTable, column: str = ""
) -> Iterator[tuple[str, ReplayedView]]:
    """The name and query of each view that certainly depends on a table, or on one column."""
    for other in list(database.tables.values()):
        view = other.view
        if view and not view.doubt and "" in _dependencies(other, table, column, database):
            yield other.key[1], view


def cascade_by_name(database: Database, at: Place, name: str) -> None:
    """For a function or a type, which a view's words only suggest that it depends on."""
    for table in database.tables.values():
        if table.view and name.lower() in table.view.words:
            _doubt(database, at, table)


def _doubt(database: Database, at: Place, view: ReplayedTable) -> None:
    name = view.key[1]
    reason = f"CASCADE may also drop the view {name}"
    database.doubt(SkippedStatement(at, reason, frozenset([name.lower()]), is_about_cascade=True))


def _dependencies(
    other: ReplayedTable, table: ReplayedTable, column: str, database: Database
) -> Iterator[str]:
    """The doubt about each way in which a view depends on it; empty where there is none."""
    view = other.view
    if not view or all(each.table is not table for each in view.inputs.values()):
        return
    query = bound(view, database)
    for number, (parts, _) in enumerate(query.tables):
        if (found := view.inputs.get(parts)) is None or found.table is not table:
            continue
        if not column:
            yield query.unparsed
        for origin, _ in query.uses if column else ():
            path = origin.path
            if origin.source == number and (
                not path or database.name_now(found, path[0]) == column
            ):
                yield origin.doubt


def _dotted_names(cursor: Cursor) -> Iterator[list[str]]:
    parts: list[str] = []
    while cursor:
        if cursor.tokens[cursor.position].kind in (WORD, QUOTED):
            parts = [*(parts if cursor.peek(-1) == "." else ()), cursor.name()]
            if cursor.peek() != ".":
                yield parts
        else:
            cursor.position += 1


def _seen(found: ViewInput, view: ReplayedView, database: Database) -> tuple[str, ...] | None:
    """A star is expanded when the view is made, but in SQLite each time that it is read."""
    table = database.tables.get(database.key_now(found))
    if database.dialect != SQLITE or found.columns is None or table is None:
        return found.columns
    kept = {
        database.name_now(found, key): key
        for key in found.columns
        if key in view.words or database.name_now(found, key) in table.columns
    }
    return (*kept.values(), *(key for key in table.columns if key not in kept))


def _has_inner_star(tokens: list[MigrationToken]) -> bool:
    depth, before = 0, ""
    for token in tokens:
        depth += (token.upper == "(") - (token.upper == ")")
        if depth and token.upper == "*" and before in _BEFORE_A_STAR:
            return True
        before = token.upper
    return False


@lru_cache(maxsize=4096)  # The base and the head have nearly the same views.
def _bind(
    sql: Sql,
    engine: str,
    inputs: tuple[tuple[Parts, tuple[str, ...] | None], ...],
    has_inner_star: bool,
) -> Bound:
    from lakelint.sql.binding import Binding, tables_named
    from lakelint.sql.statement import Unsupported

    dialect, usage, columns = Dialect(engine, Basis.USUAL), Usage(), dict(inputs)
    tables: dict[Parts, Spot] = {}
    given: list[Relation] = []

    def find_table(parts: Parts, at: Spot) -> Relation:
        tables.setdefault(parts, at)
        number, keys = list(tables).index(parts), columns.get(parts)
        fields = [Field(k, at, (Origin(number, (k.lower(),)),), fingerprint=k) for k in keys or ()]
        given.append(Relation([Star(number, OPEN, at)] if keys is None else fields, rows=parts[-1]))
        return given[-1]

    try:
        result = Binding(sql, dialect, usage, find_table).query()
    except Unsupported as error:
        names = [(parts, sql.at) for parts in dict.fromkeys(tables_named(sql, dialect))]
        anything = [(Origin(n, (), False, str(error)), sql.at) for n in range(len(names))]
        return Bound(
            names, anything, fingerprint=fingerprint_of(sql.text.split()), unparsed=str(error)
        )
    fields = result.columns()
    uses = [(use.origin, use.at) for use in usage.uses()]
    if engine != SQLITE:  # What a star brings is as good as named.
        uses += [(origin, field.at) for field in fields for origin in field.origins]
    unlisted = result.unlisted(OPEN_STAR)
    starred = [o for each in given if has_inner_star for o in each.everything(INNER_STAR)]
    whole = Excerpt(sql, 0, 1)
    uses += [(origin, whole) for origin in doubted((*unlisted, *starred), OPEN_STAR)]
    fingerprint = fingerprint_of([result.rows, *result.fingerprints()])
    return Bound(list(tables.items()), uses, fields, result.is_closed, fingerprint)
