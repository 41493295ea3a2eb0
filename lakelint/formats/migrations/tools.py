"""The migration tools that lakelint tells apart, and what each demands of its files."""

import re
from typing import NamedTuple

FLYWAY_NAME = re.compile(r"(?:([VB])(\d{1,50}(?:[._]\d{1,50})*)__.*|R__.*)\.(?i:sql)")
NUMBERED_NAME = re.compile(r"(\d{1,50})(?:[_.-].*)?\.sql", re.I)


class Tool(NamedTuple):
    name: str
    sorts_as_text: bool = False  # So `10_` runs before `2_`.
    has_unique_versions: bool = False  # It cannot run two files of one version.
    has_checksums: bool = False  # It objects to any edit of a file that it has run.


ATLAS = Tool("Atlas", sorts_as_text=True)
DBMATE = Tool("dbmate", sorts_as_text=True, has_unique_versions=True)
DIESEL = Tool("Diesel", sorts_as_text=True)
DRIZZLE = Tool("Drizzle")
DUMP = Tool("a dump")
FLYWAY = Tool("Flyway", has_unique_versions=True, has_checksums=True)
GOLANG_MIGRATE = Tool("golang-migrate", has_unique_versions=True)
GOOSE = Tool("goose", has_unique_versions=True)
LIQUIBASE = Tool("Liquibase", sorts_as_text=True)
MYBATIS = Tool("MyBatis")
NODE_PG_MIGRATE = Tool("node-pg-migrate")
PLAY = Tool("Play")
POSTGRATOR = Tool("Postgrator", has_unique_versions=True, has_checksums=True)
PRISMA = Tool("Prisma", sorts_as_text=True, has_checksums=True)
SQITCH = Tool("Sqitch")
SQL_MIGRATE = Tool("sql-migrate")
SUPABASE = Tool("Supabase", has_unique_versions=True)
TERN = Tool("tern", has_unique_versions=True)
UNKNOWN_TOOL = Tool("the migration tool")


class MigrationHistory(NamedTuple):
    """The files that build one database."""

    tool: Tool
    paths: list[str]  # In run order.
    repeatable: tuple[str, ...] = ()  # Of `paths`, those that run again after each edit.
    left_out: tuple[str, ...] = ()  # Not run on purpose, such as those before a baseline.
    missing: tuple[tuple[str, str], ...] = ()  # A file that lists a script, and its absent script.
    unread: tuple[str, ...] = ()  # Journals and changelogs that were not read in full.


def version_of(path: str) -> tuple[int, ...]:
    """The version in a file's name; empty if it has none. To Flyway, 1.0 is 1."""
    name = path.rpartition("/")[2]
    if numbered := NUMBERED_NAME.fullmatch(name):
        return (int(numbered[1]),)
    flyway = FLYWAY_NAME.fullmatch(name)
    parts = [int(part) for part in re.findall(r"\d+", (flyway and flyway[2]) or "")]
    while len(parts) > 1 and not parts[-1]:
        parts.pop()
    return tuple(parts)
