"""Replays what PostgreSQL does with enums, domains and composite types."""

from lakelint.documents import Place
from lakelint.formats.migrations.columns import with_type
from lakelint.formats.migrations.cursor import Cursor
from lakelint.formats.migrations.database import (
    Database,
    RefusedStatement,
    ReplayedColumn,
    UserType,
)
from lakelint.formats.migrations.views import cascade


def create_type(cursor: Cursor, database: Database, *, is_domain: bool) -> None:
    at, parts = cursor.at, cursor.dotted_name()
    cursor.take("AS")
    if is_domain:
        base = with_type(ReplayedColumn("", at), cursor, database)
        created = UserType(f"{base.user_type or ''} {base.type}".strip())
    elif cursor.take("ENUM"):
        created = UserType(labels=[_label(item) for item in cursor.bracketed().items()])
    else:
        created = UserType(parts[-1])
    if database.new_key(parts) in database.types:
        database.refuse_repeat(at, f"the type {parts[-1]}", parts[-1])
    database.types.setdefault(database.new_key(parts), created)


def alter_type(cursor: Cursor, database: Database) -> None:
    at, key = cursor.at, database.type_key(cursor.dotted_name())
    if key is None:
        return
    found = database.types[key]
    if cursor.take("RENAME TO"):
        database.types[key[0], cursor.name()] = database.types.pop(key)
    elif cursor.take("SET SCHEMA"):
        database.types[cursor.name(), key[1]] = database.types.pop(key)
    elif cursor.take("ADD VALUE"):
        is_guarded, label = cursor.take("IF NOT EXISTS"), _label(cursor)
        if label in found.labels and not is_guarded:
            database.refuse_repeat(at, f"the value {label} of {key[1]}", key[1])
        if label not in found.labels:
            is_before, is_after = cursor.take("BEFORE"), cursor.take("AFTER")
            near = _label(cursor) if is_before or is_after else ""
            index = (
                found.labels.index(near) + is_after if near in found.labels else len(found.labels)
            )
            found.labels.insert(index, label)
            _touch(found, at, database)
    elif cursor.take("RENAME VALUE"):
        old = _label(cursor)
        cursor.expect("TO")
        new = _label(cursor)
        found.labels = [new if each == old else each for each in found.labels]
        _touch(found, at, database)
    elif cursor.peek(1) == "ATTRIBUTE" and not cursor.take("ADD"):
        raise cursor.unexpected()


def drop_type(item: Cursor, database: Database, *, cascades: bool) -> None:
    """With CASCADE, the columns of the type go too."""
    at, key = item.at, database.type_key(item.dotted_name())
    if key is None:
        return
    if cascades:
        database.require_certainty()
    dropped = database.types.pop(key)
    for table in list(database.tables.values()):
        for name, column in list(table.columns.items()):
            if column.user_type is dropped and not cascades:
                reason = f"PostgreSQL cannot drop a type that {table.key[1]}.{name} still has"
                database.refuse(RefusedStatement(at, reason, is_proven=not database.doubts))
                return
            if column.user_type is dropped:
                del table.columns[name]
                table.dropped[column.name.lower()] = at
                cascade(database, at, table, name)


def _touch(changed: UserType, at: Place, database: Database) -> None:
    for table in database.tables.values():
        for key, column in table.columns.items():
            if column.user_type is changed:
                table.columns[key] = column._replace(at=at)


def _label(cursor: Cursor) -> str:
    return "'" + cursor.name().replace("'", "''") + "'"
