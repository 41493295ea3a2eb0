"""Replays ALTER TABLE, one action at a time."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from lakelint.documents import Place
from lakelint.formats.migrations.columns import (
    apply_constraint,
    is_constraint,
    read_column,
    with_type,
)
from lakelint.formats.migrations.cursor import Cursor, NotUnderstood
from lakelint.formats.migrations.database import Database, ReplayedColumn, ReplayedTable
from lakelint.formats.migrations.refusals import generated_from, refuse_if_used
from lakelint.formats.migrations.tokens import MYSQL, POSTGRES
from lakelint.formats.migrations.views import cascade

# Actions that change no column's name, type or nullability.
_HARMLESS = (
    *("OWNER TO", "ENABLE", "DISABLE", "FORCE", "NO FORCE", "VALIDATE", "CLUSTER ON", "REPLICA"),
    *("SET (", "RESET (", "SET TABLESPACE", "SET LOGGED", "SET UNLOGGED", "SET WITHOUT"),
    *("SET ACCESS METHOD", "OPTIONS", "ALTER CONSTRAINT", "RENAME CONSTRAINT", "DROP CONSTRAINT"),
)
_HARMLESS_IN_MYSQL = (
    *(f"{verb} {what}" for verb in ("DROP", "RENAME", "ALTER") for what in ("INDEX", "KEY")),
    *("DROP PRIMARY KEY", "DROP FOREIGN KEY", "DROP CHECK", "DROP PARTITION", "ALTER CHECK"),
    *("ALGORITHM", "LOCK", "ENGINE", "AUTO_INCREMENT", "COMMENT", "ROW_FORMAT", "CONVERT TO"),
    *("DEFAULT", "CHARACTER SET", "CHARSET", "COLLATE", "PARTITION BY", "REORGANIZE PARTITION"),
)
_HARMLESS_TO_A_COLUMN = (
    *("SET DEFAULT", "DROP DEFAULT", "SET STATISTICS", "SET STORAGE", "SET COMPRESSION", "SET ("),
    *("RESET (", "ADD GENERATED", "SET GENERATED", "DROP IDENTITY", "RESTART", "SET INCREMENT"),
    *("SET START", "OPTIONS", "SET VISIBLE", "SET INVISIBLE"),
)
_DROPS, _RETYPES, _NEW_COLUMNS, _THE_REST = range(4)
_SET_ASIDE = "\0"  # Starts the key of a column that is about to be renamed.


def is_harmless(action: Cursor) -> bool:
    return action.take(*_HARMLESS, *_HARMLESS_IN_MYSQL * (action.dialect == MYSQL))


def run_order(action: Cursor) -> int:
    """Engines run the actions of one statement by kind: drops, retypes, new columns, the rest."""
    verb, last = action.peek(), [token.upper for token in action.tokens[-3:]]
    if verb == "DROP" or last == ["DROP", "NOT", "NULL"]:
        return _DROPS
    if verb in ("CHANGE", "MODIFY", "RENAME", "ALTER"):
        is_rename_of_table = verb == "RENAME" and action.peek(1) != "COLUMN"
        return _THE_REST if is_rename_of_table or last == ["SET", "NOT", "NULL"] else _RETYPES
    if action.peek(1) in ("PRIMARY", "CONSTRAINT"):
        return _THE_REST
    return _RETYPES if action.dialect == MYSQL else _NEW_COLUMNS


@contextmanager
def renaming_at_once(table: ReplayedTable | None, actions: list[Cursor]) -> Iterator[None]:
    """MySQL finds each renamed column in the table as it was, so two can swap their names."""
    renamed = {key for action in actions if (key := _renamed_in_mysql(action))}
    if table is None or not renamed:
        yield
        return
    _rekey(table, {key: _SET_ASIDE + key for key in renamed})
    try:
        yield
    finally:
        _rekey(table, {_SET_ASIDE + key: key for key in renamed if key not in table.columns})
        table.dropped = {key: at for key, at in table.dropped.items() if key not in table.columns}


def _renamed_in_mysql(action: Cursor) -> str:
    ahead = Cursor(action.tokens, action.path, action.dialect)
    if action.dialect != MYSQL or not ahead.take("CHANGE COLUMN", "CHANGE", "RENAME COLUMN"):
        return ""
    ahead.take("IF EXISTS")
    return ahead.tokens[ahead.position].text.strip('`"').lower() if ahead else ""


def _rekey(table: ReplayedTable, keys: Mapping[str, str]) -> None:
    table.columns = {keys.get(key, key): column for key, column in table.columns.items()}
    table.own = {keys.get(key, key) for key in table.own}


class Alteration:
    def __init__(self, table: ReplayedTable, database: Database, *, only: bool) -> None:
        self._table = table
        self._database = database
        self._tables = [table] if only else list(database.family(table))

    def apply(self, action: Cursor) -> None:
        table, database, at = self._table, self._database, action.at
        if action.take("ADD"):
            self._add(action)
        elif action.take("DROP"):
            self._drop(action)
        elif action.take("RENAME"):
            self._rename(action)
        elif action.take("ALTER"):
            self._alter_column(action)
        elif action.take("CHANGE COLUMN", "CHANGE"):
            action.take("IF EXISTS")
            self._redefine(self._renamed_key(action), action)
        elif action.take("MODIFY COLUMN", "MODIFY"):
            action.take("IF EXISTS")
            key = database.fold(action.name())
            action.position -= 1
            self._redefine(key, action)
        elif action.take("SET SCHEMA"):
            database.move(table, (database.fold(action.name()), table.key[1]), at)
        elif action.peek() in ("ATTACH", "DETACH", "INHERIT", "NO"):
            self._reparent(action)
        else:
            raise action.unexpected()

    def _add(self, action: Cursor) -> None:
        database = self._database
        if not action.take("COLUMN") and is_constraint(action):
            for table in self._tables:
                action.position = 1
                apply_constraint(action, table, database)
            return
        is_guarded = action.take("IF NOT EXISTS") or database.is_conditional
        for item in action.bracketed().items() if action.peek() == "(" else [action]:
            column = read_column(item, database)[0]
            key = database.fold(column.name)
            if is_guarded and key in self._table.columns:
                continue
            if key in self._table.columns:
                name = self._table.key[1]
                database.refuse_repeat(column.at, f"{name}.{column.name}", name)
            self._table.own.add(key)
            self._table.columns[key] = column
            for table in self._tables:
                table.columns.setdefault(key, column)
                table.dropped.pop(column.name.lower(), None)
            self._position(key, item)

    def _drop(self, action: Cursor) -> None:
        action.take("COLUMN")
        is_guarded = action.take("IF EXISTS")
        at, name = action.at, action.name()
        key = self._database.fold(name)
        cascades = action.take("CASCADE")
        action.take("RESTRICT")
        if action:
            raise action.unexpected()
        if key not in self._table.columns and is_guarded:
            return
        self._existing(key)
        self._database.require_certainty()
        cascades = cascades and self._database.dialect == POSTGRES
        for each in (*(generated_from(self._table, key) if cascades else ()), key):
            self._remove(each, at, cascades=cascades)

    def _remove(self, key: str, at: Place, *, cascades: bool) -> None:
        for table in self._tables:
            if table is self._table or table.is_partition or key not in table.own:
                if cascades:
                    cascade(self._database, at, table, key)
                else:
                    refuse_if_used(self._database, at, "drop", table, key)
                table.columns.pop(key, None)
                table.dropped[key.lower()] = at

    def _rename(self, action: Cursor) -> None:
        database, table = self._database, self._table
        # MySQL may leave out TO for a table, and the others COLUMN for a column.
        is_bare = database.dialect == MYSQL and action.peek() != "COLUMN"
        if action.take("TO", "AS") or is_bare:
            at, parts = action.at, action.dotted_name()
            database.move(table, database.new_key([table.key[0], *parts]), at)
            return
        action.take("COLUMN")
        key = self._renamed_key(action)
        action.expect("TO")
        at, name = action.at, action.name()
        self._replace(key, self._existing(key)._replace(name=name, at=at))

    def _renamed_key(self, action: Cursor) -> str:
        key = self._database.fold(action.name())
        return _SET_ASIDE + key if _SET_ASIDE + key in self._table.columns else key

    def _alter_column(self, action: Cursor) -> None:
        action.take("COLUMN")
        at, key = action.at, self._database.fold(action.name())
        if action.take(*_HARMLESS_TO_A_COLUMN):
            return
        if action.take("SET EXPRESSION", "DROP EXPRESSION"):
            if old := self._table.columns.get(key):
                self._table.columns[key] = old._replace(generated_from=frozenset())
            return
        column = self._existing(key)._replace(at=at)
        if action.take("TYPE", "SET DATA TYPE"):
            self._replace(key, with_type(column, action, self._database))
            for table in self._tables:
                refuse_if_used(self._database, at, "change the type of", table, key)
            return
        required = action.peek() == "SET"
        action.expect("SET NOT NULL", "DROP NOT NULL")
        for table in self._tables:
            if key in table.columns:
                table.columns[key] = table.columns[key]._replace(at=at, required=required)

    def _redefine(self, key: str, action: Cursor) -> None:
        self._existing(key)
        column = read_column(action, self._database)[0]
        self._replace(key, column)
        self._position(self._database.fold(column.name), action)

    def _replace(self, key: str, new: ReplayedColumn) -> None:
        self._database.require_certainty()
        new_key = self._database.fold(new.name)
        if new_key != key and new_key in self._table.columns:
            raise NotUnderstood(f"{self._table.key[1]} already has a column `{new.name}`")
        for table in self._tables:
            old = table.columns.get(key)
            if old is None:
                continue
            column = new if table is self._table else new._replace(required=old.required)
            table.columns[key] = column
            _rekey(table, {key: new_key})
            for each in generated_from(table, key):
                sources = table.columns[each].generated_from - {key} | {new_key}
                table.columns[each] = table.columns[each]._replace(generated_from=sources)
            table.renames.append((key, new_key))
            table.dropped[old.name.lower()] = new.at
            table.dropped.pop(new.name.lower(), None)

    def _position(self, key: str, item: Cursor) -> None:
        """MySQL's FIRST and AFTER."""
        if self._database.dialect != MYSQL or not item.skip_to("FIRST", "AFTER"):
            return
        columns = self._table.columns
        keys = [each for each in columns if each != key]
        after = self._database.fold(item.name()) if item else ""
        otherwise = len(keys) if after else 0
        keys.insert(keys.index(after) + 1 if after in keys else otherwise, key)
        self._table.columns = {each: columns[each] for each in keys}

    def _reparent(self, action: Cursor) -> None:
        joins = action.peek() in ("ATTACH", "INHERIT")
        is_partition = action.take("ATTACH PARTITION", "DETACH PARTITION")
        if not is_partition:
            action.expect("INHERIT", "NO INHERIT")
        other = self._database.find(action.dotted_name())
        if other is None or self._database.dialect != POSTGRES:
            return
        parent, child = (self._table, other) if is_partition else (other, self._table)
        child.parents = [each for each in child.parents if each is not parent]
        if joins:
            child.parents.append(parent)
        child.is_partition = is_partition and joins
        if joins:
            self._database.children[parent].append(child)
        elif not child.parents:
            child.own.update(child.columns)

    def _existing(self, key: str) -> ReplayedColumn:
        if key not in self._table.columns:
            raise NotUnderstood(f"no earlier statement gives {self._table.key[1]} a column `{key}`")
        return self._table.columns[key]
