"""Which files are migrations, and the history that each belongs to.

Every run asks this, so a tool's module is loaded only if some file's name suggests the tool.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from posixpath import basename, dirname, join, normpath
from typing import Any

from lakelint.cache.revision import Revision, all_files, setting, stored
from lakelint.formats.migrations import tools
from lakelint.formats.migrations.tools import FLYWAY_NAME, NUMBERED_NAME, MigrationHistory

DUMPS = ("schema.sql", "structure.sql")
JOURNAL = "meta/_journal.json"
# A path with one of these words may be a migration's, whatever the file is called.
SUGGESTIVE_PATH = re.compile(r"migrat|change[_-]?(?:log|set)|liquibase|flyway|(?:^|/)db/", re.I)

_ONE_PER_FOLDER = {"migration.sql": tools.PRISMA, "up.sql": tools.DIESEL}
_SQITCH_FOLDERS = ("deploy", "revert", "verify")
_CHANGELOG_SUFFIXES = (".xml", ".yaml", ".yml", ".json")


@stored
def histories(revision: Revision) -> dict[str, MigrationHistory]:
    """Each history, by its folder. A dump is a history of its own, under its own path."""
    found = dict(_listed(revision))
    listed = {path for history in found.values() for path in history.paths}
    # Beside a listed script, and in Sqitch's folders, a script runs only if it is listed too.
    folders = set(map(dirname, listed))
    plans = [root for root in found if found[root].tool == tools.SQITCH]
    of_sqitch = tuple(join(root, name, "") for root in plans for name in _SQITCH_FOLDERS)
    scripts = [
        path
        for path in all_files(revision)
        if path.lower().endswith(".sql") and path not in listed and not path.startswith(of_sqitch)
        if dirname(path) not in folders or is_dump(path)
    ]
    for root, history in _named(revision, scripts):
        if earlier := found.get(root):
            history = history._replace(
                tool=tools.UNKNOWN_TOOL, paths=[*earlier.paths, *history.paths]
            )
        found[root] = history
    return found


def options_of(revision: Revision, path: str) -> Mapping[str, Any]:
    """The entry of the settings whose path is the nearest at or above a history or a file."""
    entries = _entries(revision)
    above = [each for each in entries if f"{path}/".startswith(f"{each}/")]
    return entries.get(max(above, key=len, default="."), {})


def is_dump(root: str) -> bool:
    return basename(root).lower() in DUMPS


def is_beside(dump: str, folder: str) -> bool:
    return is_dump(dump) and not is_dump(folder) and dirname(dump) in (folder, dirname(folder))


def _entries(revision: Revision) -> dict[str, Mapping[str, Any]]:
    listed = setting(revision, "migrations") or ()
    return {normpath(each["path"]).strip("/"): each for each in listed}


def _listed(revision: Revision) -> Iterator[tuple[str, MigrationHistory]]:
    """The histories whose scripts a journal, a plan or a changelog lists."""
    changelogs = []
    for path in all_files(revision):
        if path.endswith(JOURNAL):
            from lakelint.formats.migrations.manifests import drizzle_history

            yield dirname(dirname(path)), drizzle_history(revision, path)
        elif path.endswith("sqitch.plan"):
            from lakelint.formats.migrations.manifests import sqitch_history

            yield dirname(path), sqitch_history(revision, path)
        elif path.lower().endswith(_CHANGELOG_SUFFIXES) and _is_changelog_candidate(revision, path):
            changelogs.append(path)
    if changelogs:
        from lakelint.formats.migrations.liquibase import liquibase_histories

        yield from liquibase_histories(revision, changelogs).items()


def _is_changelog_candidate(revision: Revision, path: str) -> bool:
    is_suggestive = SUGGESTIVE_PATH.search(path) or basename(path).startswith("master.")
    return bool(is_suggestive) and "snapshot" not in path and _has_changelog_key(revision, path)


@stored
def _has_changelog_key(revision: Revision, path: str) -> bool:
    return "databaseChangeLog" in revision.document(path).text


def _named(revision: Revision, scripts: list[str]) -> Iterator[tuple[str, MigrationHistory]]:
    """The histories that the names of files, and their comments, show."""
    one_per_folder, by_folder, of_flyway = defaultdict(list), defaultdict(list), []
    for path in scripts:
        folder, _, name = path.rpartition("/")
        if name.lower() in DUMPS:
            yield path, MigrationHistory(tools.DUMP, [path], repeatable=(path,))
        elif name.lower() in _ONE_PER_FOLDER and folder:
            one_per_folder[dirname(folder)].append(path)
        elif FLYWAY_NAME.fullmatch(name):
            of_flyway.append(path)
        elif NUMBERED_NAME.fullmatch(name) or SUGGESTIVE_PATH.search(path):
            by_folder[folder].append(path)
    for root, paths in one_per_folder.items():
        tool = _ONE_PER_FOLDER[basename(paths[0]).lower()]
        yield root, MigrationHistory(tool, sorted(paths, key=lambda path: path.split("/")))
    for folder, paths in by_folder.items():
        from lakelint.formats.migrations.numbered import folder_history

        is_stated = folder in _entries(revision)
        if history := folder_history(revision, folder, paths, is_stated=is_stated):
            yield folder, history
    if of_flyway:
        from lakelint.formats.migrations.flyway import flyway_histories

        yield from flyway_histories(revision, of_flyway)
