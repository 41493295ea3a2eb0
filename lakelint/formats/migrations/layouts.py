"""Which files are migrations, and the order in which each tool runs them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from posixpath import basename, dirname

from lakelint.cache.revision import Revision, all_files, stored

DUMPS = ("schema.sql", "structure.sql")

_ONE_PER_FOLDER = ("migration.sql", "up.sql")  # Prisma's, and Diesel's.
_FLYWAY = re.compile(r"(?:([VB])(\d{1,50}(?:[._]\d{1,50})*)|R)__.*\.sql")
_NUMBERED = re.compile(r"(\d{1,50})(?:[_.-].*)?\.sql")
_UP = re.compile(r"^[ \t]*--[ \t]*(\+goose[ \t]+up|migrate:up)\b", re.I | re.M)
_DOWN = re.compile(r"^[ \t]*--[ \t]*(\+goose[ \t]+down|migrate:down)\b", re.I | re.M)
_FLYWAY_FOLDER = re.compile(r"(?:.*/)?(?:migrations?|sql)(?=/)")


@stored
def histories(revision: Revision) -> dict[str, list[str]]:
    return in_order(all_files(revision), lambda path: _marker(revision, path))


def in_order(paths: Iterable[str], text_of: Callable[[str], str]) -> dict[str, list[str]]:
    """The files to replay, by their folder. A dump is a history of its own."""
    found: dict[str, list[tuple[tuple[int, ...], str]]] = defaultdict(list)
    flyway = []
    for path in paths:
        if not path.endswith(".sql"):
            continue
        folder, _, name = path.rpartition("/")
        if name in DUMPS:
            found[path].append(((), path))
        elif name in _ONE_PER_FOLDER and folder:
            found[dirname(folder)].append(((), path))
        elif _FLYWAY.fullmatch(name):
            flyway.append(path)
        elif numbered := _NUMBERED.fullmatch(name):
            # Other SQL files have numbered names too, so a suffix, comment or folder must tell.
            if name.endswith(".up.sql"):
                found[folder].append(((int(numbered[1]),), path))
            elif up := _UP.search(text_of(path)):
                is_goose = up[1].startswith("+")
                found[folder].append(((int(numbered[1]),) if is_goose else (), path))
            elif folder.rpartition("/")[2] == "migrations" and not name.endswith(".down.sql"):
                found[folder].append(((int(numbered[1]),), path))
    ordered = {
        root: [path for _, path in sorted(files, key=lambda f: (f[0], f[1].split("/")))]
        for root, files in found.items()
    }
    for root, files in _flyway_folders(flyway):
        ordered.setdefault(root, []).extend(_in_flyway_order(files))
    return ordered


def up_part(text: str) -> tuple[int, int]:
    """The offsets of what a file runs when migrating forward."""
    up = _UP.search(text)
    if not up:
        return 0, len(text)
    down = _DOWN.search(text, up.end())
    return up.start(), down.start() if down else len(text)


@stored
def _marker(revision: Revision, path: str) -> str:
    up = _UP.search(revision.document(path).text)
    return up[0] if up else ""


def _flyway_folders(paths: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Flyway searches subfolders, but those that repeat a version are for different databases."""
    below = defaultdict(list)
    for path in paths:
        root = _FLYWAY_FOLDER.match(path)
        below[root[0] if root else dirname(path)].append(path)
    for start, files in below.items():
        versions = [_version(path) for path in files if basename(path).startswith("V")]
        apart = defaultdict(list)
        is_one = len(set(versions)) == len(versions)
        for path in files:
            apart[start if is_one else dirname(path)].append(path)
        yield from apart.items()


def _in_flyway_order(paths: list[str]) -> list[str]:
    """The latest baseline, the versions after it, then the repeatable ones."""
    baselines, versioned, repeatable = (
        sorted(
            (p for p in paths if basename(p)[0] == kind), key=lambda p: (_version(p), basename(p))
        )
        for kind in "BVR"
    )
    if baselines:
        versioned = [path for path in versioned if _version(path) > _version(baselines[-1])]
    return [*baselines[-1:], *versioned, *repeatable]


def _version(path: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", basename(path).partition("__")[0])))
