"""Sorts Flyway's files into histories. Flyway searches the subfolders of each location."""

import re
from collections import defaultdict
from collections.abc import Iterator
from posixpath import basename, dirname, join, normpath

from lakelint.cache.revision import Revision, all_files
from lakelint.formats.migrations.tools import FLYWAY, MigrationHistory, version_of

_CONFIGS = ("flyway.conf", "flyway.toml")
_LOCATIONS = re.compile(r"^[ \t]*(?:flyway\.)?locations[ \t]*=[ \t]*(\[[^\[\]]*\]|.*)", re.M)
_LOCATION = re.compile(r"filesystem:([^,\"'\s]+)")
_USUAL_LOCATION = re.compile(r"(?:.*/)?(?:migrations?|sql)(?=/)")
_RELEASE = re.compile(r"(?:v|r|release|version|sprint)?[ _.-]?\d[\dxq._-]*", re.I)


def flyway_histories(
    revision: Revision, paths: list[str]
) -> Iterator[tuple[str, MigrationHistory]]:
    configured = dict(_configured_locations(revision))
    by_root = defaultdict(list)
    for path in paths:
        above = [location for location in configured if path.startswith(f"{location}/")]
        by_root[configured[max(above, key=len)] if above else _guessed_root(path)].append(path)
    for root, files in by_root.items():
        apart = defaultdict(list)
        is_one = _is_one_database(root, files, is_configured=root in configured)
        for path in files:
            apart[root if is_one else dirname(path)].append(path)
        yield from ((folder, _in_order(each)) for folder, each in apart.items())


def _configured_locations(revision: Revision) -> Iterator[tuple[str, str]]:
    """Each location, with the first of those that one setting lists with it."""
    for config in (path for path in all_files(revision) if basename(path) in _CONFIGS):
        for listed in _LOCATIONS.findall(revision.document(config).text):
            folders = [normpath(join(dirname(config), each)) for each in _LOCATION.findall(listed)]
            yield from ((folder, folders[0]) for folder in folders)


def _guessed_root(path: str) -> str:
    if usual := _USUAL_LOCATION.match(path):
        return usual[0]
    folder = dirname(path)
    while _RELEASE.fullmatch(basename(folder)):
        folder = dirname(folder)
    return folder


def _is_one_database(root: str, paths: list[str], *, is_configured: bool) -> bool:
    """Subfolders that repeat a version are for different databases, unless it looks like a slip."""
    folders = defaultdict(set)
    for path in paths:
        if basename(path).startswith("V"):
            folders[version_of(path)].add(dirname(path))
    repeating = {folder for each in folders.values() if len(each) > 1 for folder in each}
    if not repeating:
        return True
    are_releases = all(_RELEASE.fullmatch(basename(folder)) for folder in repeating - {root})
    return (is_configured or are_releases) and len(folders[min(folders)]) == 1


def _in_order(paths: list[str]) -> MigrationHistory:
    """The latest baseline, the versions after it, then the repeatable ones."""
    ordered = sorted(paths, key=lambda path: (version_of(path), basename(path)))
    baselines, versioned, repeatable = (
        [path for path in ordered if basename(path)[0] == kind] for kind in "BVR"
    )
    if baselines:
        versioned = [path for path in versioned if version_of(path) > version_of(baselines[-1])]
    run = [*baselines[-1:], *versioned, *repeatable]
    return MigrationHistory(FLYWAY, run, tuple(repeatable), tuple(sorted({*paths} - {*run})))
