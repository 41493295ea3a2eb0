"""Random DDL leaves the replay with the tables that SQLite itself has."""

import random
import sqlite3

import pytest

from lakelint.formats.migrations.database import Database
from lakelint.formats.migrations.replay import replay
from lakelint.model.types import canonical

TABLES = ["orders", "Order Lines", "user", "t1", "new_t1"]
COLUMNS = ["id", "Name", "key", "unit price", "it's", "a;b", "to", "é", "begin", "column", "type"]
TYPES = ["", "INTEGER", "text", "VARCHAR(20)", "decimal(10, 2)", "DOUBLE PRECISION", "blob"]
CLAUSES = [
    *("", "", "NULL", "NOT NULL DEFAULT 0", "DEFAULT 'not null; --'", "COLLATE NOCASE", "UNIQUE"),
    *("CONSTRAINT c NOT NULL DEFAULT (1 + 2)", "CHECK (1 IS NOT NULL)", "PRIMARY KEY"),
    *("REFERENCES t1 (id) ON DELETE SET NULL NOT DEFERRABLE", "AS (1) NOT NULL"),
]
GAPS = [" ", " ", " ", "\n", "\r\n\t", " /* drop table t1; */ ", " -- it's ; gone\n"]


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def name(self, names):
        name = self.random.choice(names)
        name = self.random.choice([name, name.upper() if name.isascii() else name])
        return self.random.choice(['"{}"', "`{}`", "[{}]", *["{}"] * name.isidentifier()]).format(
            name
        )

    def table(self):
        return self.random.choice(["", "", "main."]) + self.name(TABLES)

    def column(self):
        return [self.name(COLUMNS), self.random.choice(TYPES), self.random.choice(CLAUSES)]

    def maybe(self, words):
        return self.random.choice(["", words, words.lower()])

    def statement(self):
        table, column, maybe = self.table(), self.name(COLUMNS), self.maybe
        columns = [", ".join(" ".join(self.column()) for _ in range(self.random.randint(1, 4)))]
        key = self.random.choice(["", f", PRIMARY KEY ({column})", f", UNIQUE ({column})"])
        options = self.random.choice(["", "", "WITHOUT ROWID", "STRICT"])
        create = ["CREATE TABLE", maybe("IF NOT EXISTS"), table, "(", *columns, key, ")", options]
        alter = ["alter", "TABLE", table]
        body = ["BEGIN", "SELECT CASE WHEN 1 THEN 'end;' END;", "SELECT 1;", "END"]
        words = self.random.choice(
            [
                *[create] * 3,
                *[[*alter, "ADD", maybe("COLUMN"), *self.column()]] * 3,
                *[[*alter, "DROP", maybe("COLUMN"), column]] * 3,
                *[[*alter, "RENAME", maybe("COLUMN"), column, "TO", self.name(COLUMNS)]] * 3,
                [*alter, "RENAME TO", self.name(TABLES)],
                ["DROP TABLE", maybe("IF EXISTS"), table],
                ["CREATE TEMP TABLE", self.name(TABLES), "(", *columns, ")"],
                [
                    "CREATE TABLE",
                    table,
                    f"AS SELECT *, 1 AS n{self.random.getrandbits(32)} FROM",
                    self.table(),
                ],
                ["CREATE TABLE", table, "(", *self.column(), ")"],
                ["CREATE TRIGGER IF NOT EXISTS g AFTER DELETE ON", self.name(TABLES), *body],
                ["DELETE FROM", table, "WHERE 'x; DROP TABLE t1;' = ''''"],
            ]
        )
        return "".join(word + self.random.choice(GAPS) for word in words) + ";"


def catalog(connection):
    names = connection.execute("select name from main.sqlite_master where type = 'table'")
    query = """select name, type, "notnull" from pragma_table_xinfo(?, 'main')"""
    return {name.lower(): connection.execute(query, [name]).fetchall() for (name,) in names}


def history(seed):
    """The statements that SQLite accepts, and the tables that it then has."""
    writer, connection, accepted = Writer(seed), sqlite3.connect(":memory:"), []
    for _ in range(150):
        statement = writer.statement()
        try:
            connection.execute(statement)
        except sqlite3.Error:
            continue
        accepted.append(statement)
    tables = catalog(connection)
    connection.close()
    return accepted, tables


@pytest.mark.parametrize("seed", range(60))
def test_the_replay_has_the_tables_that_sqlite_has(seed):
    accepted, tables = history(seed)
    database = Database("sqlite")
    replay(database, "1.up.sql", "\n".join(accepted))
    assert len(accepted) > 20
    assert database.doubts == []
    assert {name for _, name in database.tables} == tables.keys()
    for (_, name), table in database.tables.items():
        ours = list(table.columns.values())
        assert [column.name for column in ours] == [row[0] for row in tables[name]]
        for column, (_, type, required) in zip(ours, tables[name], strict=True):
            if column.required is not None:  # One that a query made has only a name.
                theirs = canonical(type, "sqlite") if type else None
                assert (column.spelling("sqlite"), column.required) == (theirs, bool(required))
