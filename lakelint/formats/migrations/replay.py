"""Runs a file's statements on a database of names and types. Nothing is executed."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from lakelint.documents import Document, Place
from lakelint.formats.migrations.alter import Alteration, is_harmless, renaming_at_once, run_order
from lakelint.formats.migrations.blocks import statements_run
from lakelint.formats.migrations.create import create_table, fill_from
from lakelint.formats.migrations.cursor import Cursor, NotUnderstood
from lakelint.formats.migrations.database import (
    DEFAULT_SCHEMAS,
    TEMPORARY,
    Database,
    ReplayedTable,
    SkippedStatement,
)
from lakelint.formats.migrations.refusals import refuse_if_used
from lakelint.formats.migrations.sections import up_sections
from lakelint.formats.migrations.tokens import (
    DOLLAR_QUOTE,
    POSTGRES,
    STRING,
    UNCLOSED,
    MigrationToken,
    statements,
)
from lakelint.formats.migrations.user_types import alter_type, create_type, drop_type
from lakelint.formats.migrations.views import cascade, cascade_by_name

# Statements and objects that change no table's columns. Any other that names a table is in doubt.
_HARMLESS = (
    *("BEGIN", "START", "COMMIT", "END", "SAVEPOINT", "RELEASE", "PRAGMA", "COMMENT", "GRANT"),
    *("REVOKE", "ANALYZE", "VACUUM", "REINDEX", "CLUSTER", "REFRESH", "TRUNCATE", "MERGE", "COPY"),
    *("LOCK", "UNLOCK", "OPTIMIZE", "DEALLOCATE", "NOTIFY", "SECURITY LABEL"),
)
_HARMLESS_OBJECTS = (
    *("INDEX", "SEQUENCE", "TRIGGER", "POLICY", "RULE", "STATISTICS", "PUBLICATION", "EXTENSION"),
    *("ROLE", "USER", "PRIVILEGES", "DATABASE", "EVENT", "AGGREGATE", "COLLATION", "OPERATOR"),
)
_OBJECTS = ("TABLE", "VIEW", "TYPE", "DOMAIN", "SCHEMA", "FUNCTION", "PROCEDURE")
_RUN_CODE = ("SELECT", "WITH", "CALL", "SET", "PREPARE", "EXECUTE", "PERFORM")
# SQL in a string or a routine's body that can take a column or a table away.
_DESTRUCTIVE = re.compile(
    r"\b(?:(?:drop|rename)\s+(?:table|view|schema|column)|alter\s+table\b[^;]{0,500}?"
    r"\b(?:rename|modify|change|type|set\s+schema|"
    r"drop(?!\s+(?:constraint|index|key|foreign|primary|default|not)\b)))\b",
    re.I,
)


def replay_files(documents: Iterable[Document], database: Database) -> Database:
    for document in documents:
        # A stray byte in a comment or a value does not keep the rest from being read.
        if document.read_fault and not document.text:
            database.doubt(SkippedStatement(Place(document.path), document.read_fault.message))
        elif not conflict_in(document):
            replay(database, document.path, document.text)
    return database


def replay(database: Database, path: str, text: str) -> None:
    text = text.replace("\r", "\n")  # It ends a comment too. Every offset stays as it is.
    for section in up_sections(path, text, database.dialect):
        for tokens in statements(text, database.dialect, section.start, section.end):
            database.is_guarded = section.may_be_skipped
            _Statement(database, Cursor(tokens, path, database.dialect), text).run()
    database.end_session()


def conflict_in(document: Document) -> Place | None:
    """Where a file has a merge's conflict marker, outside its comments and quoted strings."""
    if document.conflict_marker is None:
        return None
    from lakelint.sql.lexer import TokenKind, blanked

    code = blanked(document.text, TokenKind.COMMENT, TokenKind.STRING, placeholder=DOLLAR_QUOTE)
    at = document.conflict_marker
    return at if code[at.offset] == "<" else None


class _Statement:
    def __init__(
        self, database: Database, cursor: Cursor, text: str, *, is_nested: bool = False
    ) -> None:
        self._is_nested = is_nested
        self._database = database
        self._cursor = cursor
        self._text = text
        self._tokens = cursor.tokens
        self._at = cursor.at

    def run(self) -> None:
        cursor, last = self._cursor, self._tokens[-1]
        with self._doubting(cursor):
            if last.kind == UNCLOSED:
                cursor.position = len(self._tokens)
                reason = f"this {last.text} is never closed, so the rest of the file was not read"
                self._database.doubt(SkippedStatement(cursor.at, reason))
            elif cursor.peek() in ("CREATE", "ALTER", "DROP"):
                self._definition()
            elif cursor.take("RENAME TABLE"):
                self._rename_tables()
            elif cursor.take("SET SEARCH_PATH", "SET LOCAL SEARCH_PATH", "SET SCHEMA", "USE"):
                cursor.take("TO", "=", "SCHEMA", "DATABASE")
                self._set_path([i.name() for i in cursor.items() if i.peek() != "DEFAULT"])
            elif cursor.take("RESET SEARCH_PATH", "RESET ALL"):
                self._set_path([])
            elif cursor.take("DO"):
                self._block()
            elif cursor.peek() in _RUN_CODE:
                self._query()
            elif cursor.take("ROLLBACK", "ABORT"):
                self._database.doubt(SkippedStatement(self._at, "a rollback is not replayed"))
            elif not cursor.take(*_HARMLESS) or (
                cursor.peek(-1) != "COMMENT" and self._is_destructive()
            ):
                cursor.position = 0
                self._unknown()

    @contextmanager
    def _doubting(self, cursor: Cursor, *tables: str) -> Iterator[None]:
        at = cursor.at
        try:
            yield
        except NotUnderstood as error:
            self._database.doubt(SkippedStatement(at, str(error), frozenset(tables)))

    def _unknown(self, reason: str = "") -> None:
        words = set(re.findall(r"\w+", self._written().lower()))
        if self._is_destructive() or any(key[1].lower() in words for key in self._database.tables):
            raise NotUnderstood(reason) if reason else self._cursor.unexpected()

    def _written(self) -> str:
        return " ".join(token.text for token in self._tokens)

    def _is_destructive(self) -> bool:
        return bool(_DESTRUCTIVE.search(self._written()))

    def _definition(self) -> None:
        cursor, database = self._cursor, self._database
        verb = cursor.peek()
        modifiers = {token.upper for token in cursor.until((*_OBJECTS, *_HARMLESS_OBJECTS)).tokens}
        kind = cursor.peek()
        cursor.position += 1
        cascades = verb == "DROP" and self._tokens[-1].upper == "CASCADE"
        cascades = cascades and database.dialect == POSTGRES  # MySQL ignores the word.
        if kind in _HARMLESS_OBJECTS and not (cascades and kind == "EXTENSION"):
            if kind not in ("TRIGGER", "EVENT") and self._is_destructive():
                raise NotUnderstood("no semicolon ends it")
        elif kind == "EXTENSION":
            raise NotUnderstood("CASCADE also drops the columns that have the extension's types")
        elif not kind:
            cursor.position = 1
            self._unknown()
        elif verb == "DROP":
            cursor.take("IF EXISTS")
            before = list(database.tables.values()) if kind in ("TABLE", "VIEW") else []
            for item in cursor.items():
                self._drop(kind, item, cascades=cascades)
            for table in (each for each in before if each.key not in database.tables):
                refuse_if_used(database, self._at, "drop", table)
        elif kind in ("FUNCTION", "PROCEDURE"):
            if verb == "CREATE":
                self._note_routine()
        elif kind == "SCHEMA":
            self._schema(verb)
        elif kind in ("TYPE", "DOMAIN") and verb == "CREATE":
            create_type(cursor, database, is_domain=kind == "DOMAIN")
        elif kind in ("TYPE", "DOMAIN"):
            alter_type(cursor, database)
        elif "VIRTUAL" in modifiers:  # Its module decides its columns.
            cursor.take("IF NOT EXISTS")
            at, key = cursor.at, database.new_key(cursor.dotted_name())
            database.add(ReplayedTable(key, at, is_known=False))
        elif verb == "CREATE" or (kind == "VIEW" and cursor.peek(1) == "AS"):
            is_temporary = not modifiers.isdisjoint(("TEMP", "TEMPORARY"))
            create_table(
                cursor,
                database,
                is_temporary=is_temporary,
                is_view=kind == "VIEW",
                replaces=verb == "ALTER" or "REPLACE" in modifiers,
            )
        else:
            self._alter_table()

    def _note_routine(self) -> None:
        if self._is_destructive():
            self._database.routines_with_ddl.add(self._cursor.dotted_name()[-1].lower())
        elif self._may_drop():
            self._database.routines_that_drop.add(self._cursor.dotted_name()[-1].lower())

    def _may_drop(self) -> bool:
        """Whether code may drop a view by SQL that it puts together, or by a routine that does."""
        written = self._written().lower()
        words = re.findall(r"\w+", written)
        return "drop" in written or not self._database.routines_that_drop.isdisjoint(words)

    def _alter_table(self) -> None:
        cursor, database = self._cursor, self._database
        is_guarded, only = cursor.take("IF EXISTS"), cursor.take("ONLY")
        parts = cursor.dotted_name()
        cursor.take("*")
        table = database.find(parts)
        actions = sorted(cursor.items(), key=run_order)
        with renaming_at_once(table, actions):
            for action in (each for each in actions if not is_harmless(each)):
                with self._doubting(action, parts[-1].lower()):
                    if table and (table.is_known or not _is_about_a_column(action)):
                        Alteration(table, database, only=only).apply(action)
                    elif _DESTRUCTIVE.search(" ".join(["alter table", *_words(action.tokens)])):
                        if table:
                            raise NotUnderstood(f"the columns of {parts[-1]} are not known")
                        if not is_guarded:
                            raise NotUnderstood(f"no earlier statement creates {parts[-1]}")

    def _rename_tables(self) -> None:
        database = self._database
        for item in self._cursor.items():
            parts = item.dotted_name()
            item.expect("TO")
            with self._doubting(item, parts[-1].lower()):
                database.move(self._table(parts), database.new_key(item.dotted_name()), self._at)

    def _table(self, parts: list[str]) -> ReplayedTable:
        if table := self._database.find(parts):
            return table
        raise NotUnderstood(f"no earlier statement creates {parts[-1]}")

    def _drop(self, kind: str, item: Cursor, *, cascades: bool) -> None:
        database, at = self._database, item.at
        if cascades and kind in ("TYPE", "DOMAIN", "FUNCTION"):
            name = Cursor(item.tokens[item.position :], item.path, item.dialect).dotted_name()[-1]
            cascade_by_name(database, at, name)
        if kind in ("TYPE", "DOMAIN"):
            drop_type(item, database, cascades=cascades)
        elif kind == "SCHEMA":
            schema = database.fold(item.name())
            for table in [table for key, table in database.tables.items() if key[0] == schema]:
                self._drop_table(table, at, cascades=cascades)
        elif kind in ("TABLE", "VIEW"):
            parts = item.dotted_name()
            if database.find(parts) or "EXISTS" not in _words(self._tokens):
                with self._doubting(
                    Cursor(item.tokens, item.path, item.dialect), parts[-1].lower()
                ):
                    self._drop_table(self._table(parts), at, cascades=cascades)

    def _drop_table(self, table: ReplayedTable, at: Place, *, cascades: bool) -> None:
        family = list(self._database.family(table))
        self._database.drop(table, at)
        for each in family if cascades else ():
            cascade(self._database, at, each)

    def _schema(self, verb: str) -> None:
        cursor, database = self._cursor, self._database
        if verb == "CREATE":
            if cursor.skip_to("TABLE", "VIEW"):
                raise NotUnderstood("the tables inside CREATE SCHEMA are not replayed")
            return
        old = database.fold(cursor.name())
        if cursor.take("RENAME TO"):
            new = database.fold(cursor.name())
            for table in [table for key, table in database.tables.items() if key[0] == old]:
                database.move(table, (new, table.key[1]), self._at)
            database.types = {
                (new if schema == old else schema, name): each
                for (schema, name), each in database.types.items()
            }

    def _set_path(self, schemas: list[str]) -> None:
        named = [each.strip() for text in schemas for each in text.split(",")]
        named = [each for each in named if each not in ("", "$user", '"$user"', "pg_catalog")]
        self._database.search_path = named or [DEFAULT_SCHEMAS[self._database.dialect]]

    def _query(self) -> None:
        cursor, database = self._cursor, self._database
        called = {token.text.strip('"`').lower() for token in self._tokens}
        if routines := called & database.routines_with_ddl:
            raise NotUnderstood(f"it calls {min(routines)}, which alters tables")
        if self._is_destructive():
            raise NotUnderstood("it runs SQL from a string")
        if self._may_drop():
            for view in filter(None, (table.view for table in database.tables.values())):
                view.is_certain = False
        if "set_config" in called:
            strings = [token.text[1:-1] for token in self._tokens if token.kind == STRING]
            if strings[:1] == ["search_path"]:
                self._set_path(strings[1:2])
        elif cursor.take("SELECT") and cursor.skip_to("INTO") and cursor.peek() != "@":
            schema = [TEMPORARY] if cursor.take("TEMP", "TEMPORARY") else []
            cursor.take("UNLOGGED")
            cursor.take("TABLE")
            at, parts = cursor.at, cursor.dotted_name()
            table = ReplayedTable(database.new_key([*schema, *parts]), at)
            cursor.position = 0
            fill_from(cursor, table, database)
            database.add(table)

    def _block(self) -> None:
        database, cursor = self._database, self._cursor
        found = None if self._is_nested else statements_run(cursor, self._text, database)
        if found is None:
            return self._unknown("its block of code cannot be followed")
        for tokens, is_certain in found:
            database.is_conditional, database.is_guarded = not is_certain, True
            nested = Cursor(tokens, cursor.path, cursor.dialect)
            _Statement(database, nested, self._text, is_nested=True).run()
        database.is_conditional = False
        return None


def _words(tokens: list[MigrationToken]) -> list[str]:
    return [token.upper for token in tokens]


def _is_about_a_column(action: Cursor) -> bool:
    return (action.peek(), action.peek(1)) not in (("RENAME", "TO"), ("SET", "SCHEMA"))
