"""Replays CREATE TABLE and CREATE VIEW."""

from lakelint.formats.migrations.columns import (
    apply_constraint,
    is_constraint,
    read_column,
    require,
    selected,
)
from lakelint.formats.migrations.cursor import Cursor, NotUnderstood
from lakelint.formats.migrations.database import (
    TEMPORARY,
    Database,
    RefusedStatement,
    ReplayedColumn,
    ReplayedTable,
)
from lakelint.formats.migrations.refusals import refuse_replacement
from lakelint.formats.migrations.tokens import MYSQL, SQLITE
from lakelint.formats.migrations.views import view_of


def create_table(
    cursor: Cursor, database: Database, *, is_temporary: bool, is_view: bool, replaces: bool
) -> None:
    is_guarded = cursor.take("IF NOT EXISTS") or database.is_conditional
    at, parts = cursor.at, cursor.dotted_name()
    table = ReplayedTable(database.new_key([TEMPORARY, parts[-1]] if is_temporary else parts), at)
    existing = database.tables.get(table.key)
    if existing and is_guarded and not replaces:
        return
    if existing and not replaces:
        database.refuse_repeat(at, parts[-1], parts[-1])
    try:
        query = Cursor(cursor.tokens[cursor.position :], cursor.path, cursor.dialect)
        if is_view and query.skip_to("AS") and query:
            table.view = view_of(query, database)
        _define(cursor, table, database)
    except NotUnderstood:
        table.is_known = False
        raise
    finally:
        if existing and existing.view and table.view and replaces:
            refuse_replacement(database, existing, table)
            database.replace_view(existing, table)
        else:
            database.add(table)


def fill_from(query: Cursor, table: ReplayedTable, database: Database) -> None:
    columns = selected(query, database)
    # SQLite makes up a name for one that is repeated.
    table.is_known = columns is not None and len({c.name.lower() for c in columns}) == len(columns)
    for column in columns or ():
        table.columns.setdefault(database.fold(column.name), column)


def _define(cursor: Cursor, table: ReplayedTable, database: Database) -> None:
    if cursor.take("PARTITION OF"):
        table.is_partition = True
        table.parents.append(_copy(cursor, table, database))
        if cursor.peek() == "(":
            for item in cursor.bracketed().items():
                apply_constraint(item, table, database)
        return
    if cursor.take("LIKE"):
        _copy(cursor, table, database)
        return
    items = list(cursor.bracketed().items()) if cursor.peek() == "(" else None
    options = cursor.until(("AS", "SELECT"))
    if cursor and (items is None or database.dialect == MYSQL) and not (items and table.view):
        _list(items or [], options, table, database)
        cursor.take("AS")
        fill_from(cursor, table, database)
    elif cursor and items:
        for item in items:
            column = ReplayedColumn(at=item.at, name=item.name())
            table.columns[database.fold(column.name)] = column
    elif items is None:
        raise NotUnderstood("it does not list the table's columns")
    else:
        _list(items, options, table, database)


def _list(items: list[Cursor], options: Cursor, table: ReplayedTable, database: Database) -> None:
    words = {token.upper for token in options.tokens}
    if options.take("INHERITS"):
        table.parents += [_copy(each, table, database) for each in options.bracketed().items()]
    if words & {"CREATE", "ALTER"}:
        raise NotUnderstood("no semicolon ends it")
    key = []
    for item in items:
        if item.take("LIKE"):
            _copy(item, table, database)
        elif not is_constraint(item):
            column, is_key = read_column(item, database)
            name = database.fold(column.name)
            if name in table.own:
                database.refuse(
                    RefusedStatement(column.at, f"the column `{column.name}` is listed twice")
                )
            inherited = table.columns.get(name)
            table.columns[name] = column._replace(
                required=column.required or bool(inherited and inherited.required)
            )
            table.own.add(name)
            if is_key:
                key.append(name)
    for item in items:
        item.position = 0
        key += apply_constraint(item, table, database) if is_constraint(item) else []
    if database.dialect == SQLITE and "ROWID" in words:
        require(table, key)
    elif database.dialect == SQLITE and "STRICT" in words:
        is_rowid = len(key) == 1 and key[0] in table.columns
        if not (is_rowid and table.columns[key[0]].type.upper() == "INTEGER"):
            require(table, key)


def _copy(cursor: Cursor, table: ReplayedTable, database: Database) -> ReplayedTable:
    at, parts = cursor.at, cursor.dotted_name()
    source = database.find(parts)
    if source is None or not source.is_known:
        raise NotUnderstood(f"the columns of {parts[-1]} are not known")
    for key, column in source.columns.items():
        table.columns.setdefault(key, column._replace(at=at, generated_from=frozenset()))
    return source
