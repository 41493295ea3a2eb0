"""Reports each changed file that looks like a migration, and that no history runs."""

import re
from collections.abc import Iterator
from posixpath import basename, dirname

from lakelint.checks.breaking.catalogue import NOT_COMPARED
from lakelint.checks.context import Context
from lakelint.checks.rules import Problem
from lakelint.documents import Place
from lakelint.findings import Finding
from lakelint.formats.migrations import tools
from lakelint.formats.migrations.layouts import (
    JOURNAL,
    histories,
    is_beside,
    options_of,
)
from lakelint.formats.migrations.tools import MigrationHistory

_BY_HAND = "review this change by hand"
_MIGRATION_WORD = r"(?i)migrat|change[_-]?(log|set)|liquibase|flyway|evolutions|(^|/)drizzle/"
_VERSIONED_NAME = r"(?i)(\d+|[vbr]\d[\d.]*)([_.-]|$)"
_NEVER_RUN = (
    r"(?i)(^|/)(revert|verify|rollbacks?|down|undo)(/|\.sql$)"
    r"|\.(down|undo|rollback)\.|(^|/)U\d[\d._]*__"
)
_DDL = r"(?i)\b(alter|drop|rename|create(\s+\w+){0,3}?)\s+(materialized\s+)?(table|view|schema)\b"
_ALTERATION = r"(?i)\b(alter|drop|rename)\s+table\b"


def unread_migrations(context: Context, in_code: list[str]) -> list[Finding]:
    """`in_code` are the changed files that are named like migrations in other languages."""
    revision, documents = context.graph.revision, context.documents
    problems = [
        Problem(Place(path), f"this file changed, and was not compared: {reason}", help)
        for path, reason, help in (
            *_scripts(context),
            *_changelogs(context),
            *_code(context, in_code),
        )
        if options_of(revision, path).get("loaded") is not False
    ]
    return [NOT_COMPARED.finding(each._replace(hide_source=True), documents) for each in problems]


def _unread(context: Context, paths: list[str]) -> list[str]:
    read, tree = context.graph.catalog.units_by_path, context.documents.tree
    return [path for path in context.in_scope(paths) if path not in read and tree.kind(path)]


def _scripts(context: Context) -> Iterator[tuple[str, str, str]]:
    found = histories(context.graph.revision)
    known = {path for each in found.values() for path in (*each.paths, *each.left_out)}
    by_folder = {dirname(path): each for each in found.values() for path in each.paths}
    for path in _unread(context, [p for p in context.changed if p.lower().endswith(".sql")]):
        if path in known or re.search(_NEVER_RUN, path):
            continue
        beside = by_folder.get(dirname(path))
        beside = beside if beside and beside.tool != tools.DUMP else None
        if _looks_like_one(path, context.documents[path].text, beside):
            yield path, *_why_not_run(path, beside)


def _looks_like_one(path: str, text: str, beside: MigrationHistory | None) -> bool:
    from lakelint.formats.migrations.sections import marked_tool
    from lakelint.sql.lexer import TokenKind, blanked

    code = blanked(text, TokenKind.COMMENT)
    if beside or re.search(_MIGRATION_WORD, path) or marked_tool(path, text):
        return bool(re.search(_DDL, code))
    return bool(re.match(_VERSIONED_NAME, basename(path)) and re.search(_ALTERATION, code))


def _why_not_run(path: str, beside: MigrationHistory | None) -> tuple[str, str]:
    if beside is None:
        setting = f"migrations: [{{path: {dirname(path) or '.'}}}]"
        help = f"if the folder's numbered files run in order, set `{setting}`; or {_BY_HAND}"
        return "it looks like a migration, but is in no layout that lakelint reads", help
    tool = beside.tool
    if tool in (tools.DRIZZLE, tools.SQITCH, tools.LIQUIBASE):
        return f"{tool.name} runs only the scripts that it lists", f"list it, or {_BY_HAND}"
    reason = "its name is not like those of the migrations beside it, so it may never run"
    return reason, f"name it like the others, or {_BY_HAND}"


def _changelogs(context: Context) -> Iterator[tuple[str, str, str]]:
    """Liquibase's changes that are not SQL, and a journal of Drizzle's that cannot be read."""
    found = histories(context.graph.revision)
    unread = {path for each in found.values() for path in each.unread}
    for path in _unread(context, context.changed):
        if path in unread and path.endswith(JOURNAL):
            yield path, "it is not a journal that Drizzle can read", "repair the file"
        elif path in unread:
            yield path, "lakelint reads only the SQL files of a Liquibase changelog", _BY_HAND


def _code(context: Context, paths: list[str]) -> Iterator[tuple[str, str, str]]:
    """Migrations in another language, in a history that is read and whose dump did not change."""
    graph = context.graph
    found = histories(graph.revision)
    dumps = [root for root in found if found[root].tool == tools.DUMP]
    for path in _unread(context, paths):
        roots = [
            root for root in found if _is_part_of(path, root) or is_beside(root, dirname(path))
        ]
        is_dumped = any(root in dumps and root in context.changed for root in roots)
        if not is_dumped and any(graph.is_database_read(root or ".") for root in roots):
            help = f"commit a dump of the schema beside the migrations, or {_BY_HAND}"
            yield path, "it is a migration that is not written in SQL", help


def _is_part_of(path: str, root: str) -> bool:
    """Flyway keeps the Java that belongs with `main/resources/db` in `main/java/db`."""
    as_resource = re.sub(r"(^|/)main/(java|kotlin)/", r"\1main/resources/", path)
    return as_resource.startswith(f"{root}/")
