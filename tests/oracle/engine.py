"""Builds a revision's tables in a real database. Nothing here uses lakelint."""

import csv
import graphlib
import re
from typing import NamedTuple

_CSV_TYPES = {r"-?\d+": "integer", r"-?[\d.]+": "float8", r"\d{4}-\d\d-\d\d": "date", ".*": "text"}


class Refused(Exception):
    """The revision does not build."""


class Build(NamedTuple):
    """The statements that make one table, or run one test."""

    path: str
    statements: tuple[str, ...]
    reads: frozenset[str] = frozenset()
    makes_table: bool = True
    contract: str = ""  # A query with the names and types that the table must have.


class Contents(NamedTuple):
    types: dict[str, str]  # By lower-cased column name.
    rows: list[str]  # Sorted, each with its columns sorted by name.


def load_csv(table, text):
    header, *rows = csv.reader(text.splitlines())
    types = [
        next(type for form, type in _CSV_TYPES.items() if all(re.fullmatch(form, v) for v in cells))
        for cells in zip(*rows, strict=True)
    ]
    columns = ", ".join(f'"{name}" {type}' for name, type in zip(header, types, strict=True))
    values = ", ".join("(" + ", ".join(f"'{cell}'" for cell in row) + ")" for row in rows)
    return f"create table {table} ({columns})", f"insert into {table} values {values}"


class Engine:
    """Holds one base revision. Each head is built over it, and rolled back."""

    def __init__(self, connection, error, base):
        self._connection, self._error, self._base = connection, error, base
        self.contents = self._build(base, set(base))

    def try_out(self, head):
        """The contents of each table at the head. Raises `Refused` if something fails."""
        stale = {name for name in {*head, *self._base} if head.get(name) != self._base.get(name)}
        self._run("begin")
        try:
            for name in self._base.keys() - head.keys():
                self._run(f"drop table if exists {name}")
            built = self._build(head, stale)
        finally:
            self._run("rollback")
        return {name: rows for name, rows in self.contents.items() if name in head} | built

    def _build(self, builds, stale):
        try:
            graph = {name: sorted(build.reads) for name, build in builds.items()}
            order = list(graphlib.TopologicalSorter(graph).static_order())
        except graphlib.CycleError as error:
            raise Refused(f"a cycle: {error.args[1]}") from None
        contents = {}
        for name in order:
            if name not in builds:
                raise Refused(f"nothing writes {name}")
            build = builds[name]
            if name not in stale and stale.isdisjoint(build.reads):
                continue
            stale.add(name)
            for statement in (f"drop table if exists {name}", *build.statements):
                self._run(statement, build.path)
            if build.makes_table:
                contents[name] = self._read(f"select * from {name}")
            if build.contract and self._read(build.contract).types != contents[name].types:
                raise Refused(f"{build.path}: its contract does not hold: {contents[name].types}")
        return contents

    def _run(self, statement, path=""):
        try:
            return self._connection.execute(statement)
        except self._error as error:
            raise Refused(f"{path}: {str(error).splitlines()[0]}") from None

    def _read(self, query):
        cursor = self._run(query)
        types = {column[0].lower(): _plain(column[1]) for column in cursor.description}
        rows = (sorted(zip(types, map(repr, row), strict=False)) for row in cursor.fetchall())
        return Contents(types, sorted(map(str, rows)))


def _plain(type):
    """As dbt compares types: with no precision, and PostgreSQL's varchar (1043) as text (25)."""
    return re.sub(r"\([\d, ]+\)", "", str(25 if type == 1043 else type))
