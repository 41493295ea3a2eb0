"""Decides whether the SQL files of one folder are migrations, which tool's, and in what order."""

import re
from collections import Counter
from posixpath import basename, join

from lakelint.cache.revision import Revision, exists, stored
from lakelint.formats.migrations import tools
from lakelint.formats.migrations.sections import is_checkpoint, marked_tool
from lakelint.formats.migrations.tools import NUMBERED_NAME, MigrationHistory, Tool

_USUAL_FOLDER = re.compile(
    r"(?:^|[/_-])(?:migrations?|migrate)"
    r"(?:/(?:postgres(?:ql)?|pg|mysql|mariadb|sqlite3?|sqls?|up|committed))?$",
    re.I,
)
_UNDO = re.compile(r"\.(?:down|undo|rollback)\.", re.I)
# `2_drop_down.sql` goes back only if the file that it would undo is beside it.
_PAIRED_UNDO = re.compile(r"(.*)([_-])(?:down|undo|rollback)(\.sql)", re.I)
_GOLANG_MIGRATE = re.compile(r"\d+(?:_[^.]*)?\.up\.sql", re.I)
_POSTGRATOR = re.compile(r"\d+\.do\.", re.I)
_OTHER_ENGINE = re.compile(r"\.(?:mysql|mariadb|sqlite3?|cockroach)\.(?:\w+\.)?up\.sql$")
_LEADING_NUMBERS = re.compile(r"\d{1,50}(?:[._-]\d{1,50}(?![^\W_]))*")


def folder_history(
    revision: Revision, folder: str, paths: list[str], *, is_stated: bool
) -> MigrationHistory | None:
    """`is_stated` says that the settings name the folder."""
    left_out = _never_run(paths)
    forward = [path for path in paths if path not in left_out]
    marked = {path: tool for path in forward if (tool := _marked_tool(revision, path))}
    numbered = [path for path in forward if NUMBERED_NAME.fullmatch(basename(path))]
    tool = _tool(revision, folder, numbered, marked)
    if tool is None:
        if not (is_stated or left_out or _USUAL_FOLDER.search(folder)):
            return None
        tool = tools.UNKNOWN_TOOL
    if tool == tools.ATLAS:
        run = forward
    elif tool in (tools.SQL_MIGRATE, tools.LIQUIBASE):  # These take a file of any name.
        run = list({*numbered, *(path for path in marked if marked[path] == tool)})
    elif tool == tools.GOLANG_MIGRATE:
        run = [path for path in numbered if path in marked or ".up." in path.lower()]
    else:
        run = numbered
    run = sorted(run) if tool.sorts_as_text else sorted(run, key=_by_number)
    if tool == tools.ATLAS:
        starts = [n for n, p in enumerate(run) if p in marked and _is_checkpoint(revision, p)]
        left_out.update(run[: max(starts, default=0)])
        run = [path for path in run if path not in left_out]
    return MigrationHistory(tool, run, left_out=tuple(sorted(left_out))) if run else None


def _tool(
    revision: Revision, folder: str, numbered: list[str], marked: dict[str, Tool]
) -> Tool | None:
    """Other SQL files have numbered names too, so a comment, a suffix or another file must tell."""
    names = [basename(path).lower() for path in numbered]
    known = Counter(tool for tool in marked.values() if tool != tools.UNKNOWN_TOOL)
    if known:
        return known.most_common(1)[0][0]
    if ups := [name for name in names if name.endswith(".up.sql")]:
        is_golang = all(map(_GOLANG_MIGRATE.fullmatch, ups))
        return tools.GOLANG_MIGRATE if is_golang else tools.UNKNOWN_TOOL
    if any(map(_POSTGRATOR.match, names)):
        return tools.POSTGRATOR
    if exists(revision, join(folder, "atlas.sum")):
        return tools.ATLAS
    if exists(revision, join(folder, "tern.conf")):
        return tools.TERN
    return tools.SUPABASE if f"/{folder}".endswith("/supabase/migrations") else None


def _never_run(paths: list[str]) -> set[str]:
    """The numbered files that go back, and the copies of a migration for other engines."""
    present = set(paths)
    has_postgres = any(".postgres." in basename(path) for path in paths)
    found = set()
    for path in (path for path in paths if NUMBERED_NAME.fullmatch(basename(path))):
        pair = _PAIRED_UNDO.fullmatch(path)
        undone = [pair.expand(r"\1\2up\3"), pair.expand(r"\1\3")] if pair else []
        is_undo = _UNDO.search(basename(path)) or not present.isdisjoint(undone)
        if is_undo or (has_postgres and _OTHER_ENGINE.search(path)):
            found.add(path)
    return found


def _by_number(path: str) -> tuple[bool, list[int], str]:
    numbers = _LEADING_NUMBERS.match(basename(path))
    return not numbers, [int(n) for n in re.findall(r"\d+", numbers[0] if numbers else "")], path


@stored
def _marked_tool(revision: Revision, path: str) -> Tool | None:
    return marked_tool(path, revision.document(path).text)


@stored
def _is_checkpoint(revision: Revision, path: str) -> bool:
    return is_checkpoint(revision.document(path).text)
