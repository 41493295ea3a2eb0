"""Reads the definition of a column, and the columns that a query gives."""

from collections.abc import Iterator

from lakelint.formats.migrations.cursor import Cursor
from lakelint.formats.migrations.database import Database, ReplayedColumn, ReplayedTable
from lakelint.formats.migrations.tokens import MYSQL, POSTGRES, QUOTED, SQLITE, STRING, WORD

_CONSTRAINTS = ("CONSTRAINT", "PRIMARY", "UNIQUE", "CHECK", "FOREIGN")
_MYSQL_INDEXES = ("KEY", "INDEX", "FULLTEXT", "SPATIAL", "PARTITION")
_AFTER_TYPE = frozenset(
    (
        *_CONSTRAINTS,
        *("NOT", "NULL", "DEFAULT", "REFERENCES", "COLLATE", "GENERATED", "AS", "USING"),
        *("COMPRESSION", "STORAGE", "OPTIONS", "AUTO_INCREMENT", "AUTOINCREMENT", "IDENTITY"),
        *("COMMENT", "CHARSET", "ON", "FIRST", "AFTER", "KEY", "VISIBLE", "INVISIBLE", "SRID"),
    )
)
_SERIALS = ("SERIAL", "BIGSERIAL", "SMALLSERIAL", "SERIAL2", "SERIAL4", "SERIAL8")
_AFTER_SELECT_LIST = ("FROM", "INTO", "UNION", "EXCEPT", "INTERSECT", "WHERE", "LIMIT", "WITH")
_ENDS_EXPRESSION = ("END", "NULL", "TRUE", "FALSE", "ZONE", "PRECISION", "VARYING")


def is_constraint(item: Cursor) -> bool:
    """`key` and `exclude` can also be the names of columns."""
    if item.peek() == "EXCLUDE":
        return item.peek(1) in ("USING", "(")
    return item.peek() in (*_CONSTRAINTS, *_MYSQL_INDEXES * (item.dialect == MYSQL))


def apply_constraint(item: Cursor, table: ReplayedTable, database: Database) -> list[str]:
    """A primary key makes its columns required, except in SQLite. Gives those columns."""
    if not (item.skip_to("PRIMARY") and item.take("KEY") and item.skip_to("(")):
        return []
    item.position -= 1
    keys = [database.fold(part.name()) for part in item.bracketed().items()]
    if database.dialect != SQLITE:
        require(table, keys)
    return keys


def require(table: ReplayedTable, keys: list[str]) -> None:
    for key in keys:
        if key in table.columns:
            table.columns[key] = table.columns[key]._replace(required=True)


def read_column(item: Cursor, database: Database) -> tuple[ReplayedColumn, bool]:
    """Also whether it is the primary key."""
    at, name = item.at, item.name()
    is_serial = item.peek() in _SERIALS and database.dialect != SQLITE
    column = with_type(ReplayedColumn(name, at), item, database)
    rest, words = item.position, []
    while item:
        words += [token.upper for token in item.until(("(",)).tokens]
        if item:
            inner = item.bracketed()
            if words[-2:] == ["ALWAYS", "AS"] and database.dialect == POSTGRES:
                column = column._replace(generated_from=frozenset(_column_names(inner)))
            words.append("(")
    item.position = rest
    text = f" {' '.join(words)} ".replace(" IS NOT NULL ", " ")
    is_key = " PRIMARY KEY " in text
    is_implied = is_key or is_serial or " AS IDENTITY " in text or " AUTO_INCREMENT " in text
    required = " NOT NULL " in text or (is_implied and database.dialect != SQLITE)
    return column._replace(required=required), is_key


def _column_names(expression: Cursor) -> Iterator[str]:
    """The names in an expression, but for those of functions, types and parts of dates."""
    tokens = expression.tokens
    words = ["", "", *(token.upper for token in tokens)]
    for index, token in enumerate(tokens):
        expression.position = index
        before = words[index : index + 2]
        is_keyword = before[1] in (":", "AS", "AT", "COLLATE") or before == ["EXTRACT", "("]
        is_prefix = expression.peek(1) == "(" or any(
            following.kind == STRING for following in tokens[index + 1 : index + 2]
        )
        if token.kind in (WORD, QUOTED) and not (is_keyword or is_prefix):
            yield expression.name()


def with_type(column: ReplayedColumn, item: Cursor, database: Database) -> ReplayedColumn:
    written = item.until(_AFTER_TYPE)
    words = [token.upper for token in written.tokens]
    if "SET" in words[1:]:  # CHARACTER SET, after the type.
        del written.tokens[words.index("SET", 1) - 1 :]
    if not written:
        if database.dialect != SQLITE and item.peek() not in ("AS", "GENERATED"):
            raise item.unexpected()
        return column._replace(type="", user_type=None)
    parts = written.dotted_name()
    rest = " ".join(token.text for token in written.tokens[written.position :])
    if key := database.type_key(parts):
        return column._replace(type=rest, user_type=database.types[key])
    return column._replace(type=f"{parts[-1]} {rest}".strip(), user_type=None)


def selected(query: Cursor, database: Database) -> list[ReplayedColumn] | None:
    """The names that a query gives; None unless all of them are plain to see."""
    while query.peek() == "(":
        query = query.bracketed()
    has_ctes = query.peek() == "WITH"
    if not query.skip_to("SELECT"):
        return None
    if query.take("DISTINCT ON"):
        query.bracketed()
    query.take("DISTINCT", "ALL")
    select_list = query.until(_AFTER_SELECT_LIST)
    if not select_list or select_list.tokens[-1].upper == "DISTINCT":  # IS DISTINCT FROM
        return None
    source = None if has_ctes else _only_table(query, database)
    found: list[ReplayedColumn] = []
    for item in select_list.items():
        item.position = len(item.tokens) - 1
        if item.peek() == "*" and source:
            found += [ReplayedColumn(each.name, item.at) for each in source.columns.values()]
        elif _ends_in_its_name(item):
            found.append(ReplayedColumn(at=item.at, name=item.name()))
        else:
            return None
    return found


def _only_table(query: Cursor, database: Database) -> ReplayedTable | None:
    if query.take("INTO"):
        query.until(("FROM",))
    if not query.take("FROM") or query.peek() == "(":
        return None
    table = database.find(query.dotted_name())
    is_joined = query.skip_to("JOIN", ",")
    return table if table and table.is_known and not is_joined else None


def _ends_in_its_name(item: Cursor) -> bool:
    *before, last = item.tokens
    if last.kind not in (WORD, QUOTED) or (last.kind == WORD and last.text[0].isdigit()):
        return False
    if before and before[-1].upper == "AS":
        return True
    if last.upper in _ENDS_EXPRESSION:
        return False
    if all(token.upper == "." for token in before[1::2]) and len(before) % 2 == 0:
        return True
    return before[-1].upper == ")"  # An alias without AS.
