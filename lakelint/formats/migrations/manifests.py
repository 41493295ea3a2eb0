"""Reads the files in which Drizzle and Sqitch list their scripts."""

import re
from posixpath import dirname, join, normpath

from lakelint.cache.revision import Revision, all_files, exists
from lakelint.formats.migrations.tools import DRIZZLE, SQITCH, MigrationHistory

_PLAN_LINE = re.compile(r"^[ \t]*\+?[ \t]*([^\s%#-][^\s\[]*)", re.M)


def drizzle_history(revision: Revision, journal: str) -> MigrationHistory:
    """If the journal cannot be read, the scripts are taken by name, as Drizzle numbers them."""
    folder = dirname(dirname(journal))
    data = revision.document(journal).data
    entries = data.get("entries") if isinstance(data, dict) else None
    if not isinstance(entries, list):
        beside = [p for p in all_files(revision) if dirname(p) == folder and p.endswith(".sql")]
        return MigrationHistory(DRIZZLE, beside, unread=(journal,))
    tags = [entry.get("tag") for entry in entries if isinstance(entry, dict)]
    scripts = [join(folder, f"{tag}.sql") for tag in tags if tag]
    return _of_existing(revision, journal, MigrationHistory(DRIZZLE, scripts))


def sqitch_history(revision: Revision, plan: str) -> MigrationHistory:
    """The deploy scripts. A change that is reworked later keeps its script under a tag's name."""
    folder = join(dirname(plan), "deploy")
    scripts = []
    tags: list[str] = []  # Those after the current line, the last first.
    tags_at_rework: dict[str, int] = {}
    for name in reversed(_PLAN_LINE.findall(revision.document(plan).text.replace("\r", "\n"))):
        if name.startswith("@"):
            tags.append(name)
            continue
        since = tags[tags_at_rework.get(name, len(tags)) :]
        choices = [f"{folder}/{name}{tag}.sql" for tag in reversed(since)] or [
            f"{folder}/{name}.sql"
        ]
        scripts.append(next((path for path in choices if is_present(revision, path)), choices[0]))
        tags_at_rework[name] = len(tags)
    return _of_existing(revision, plan, MigrationHistory(SQITCH, scripts[::-1]))


def is_present(revision: Revision, path: str) -> bool:
    """Whether a path that a file gives is that of a file inside the repository."""
    return not normpath(path).startswith(("../", "/")) and exists(revision, normpath(path))


def _of_existing(revision: Revision, manifest: str, history: MigrationHistory) -> MigrationHistory:
    found = {path: is_present(revision, path) for path in map(normpath, history.paths)}
    return history._replace(
        paths=[path for path in found if found[path]],
        missing=tuple((manifest, path) for path in found if not found[path]),
    )
