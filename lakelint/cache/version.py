"""The version of cached values: a digest of all the code that can shape one."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from zlib import crc32

from lakelint.blame import is_debugging
from lakelint.cache.encoding import digest
from lakelint.tree.working import read_file

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
# Every other folder counts, so that a new one cannot be forgotten.
_SHAPES_NOTHING = ("__pycache__", "action", "cli", "report")
# A copy of a parser may come with no record of its version, so its own text counts too.
_PARSERS = ("jinja2", "sqlglot", "sqlparse", "yaml")


def cache_version() -> str:
    """Debugging has a version of its own, or it would not meet an internal error again."""
    specs = filter(None, map(PathFinder.find_spec, _PARSERS))
    paths = [*sorted(_own_files()), *(spec.origin for spec in specs if spec.origin)]
    code = list(map(_checksum, paths))
    return digest([sys.version, is_debugging(), code, sorted(set(_installed()))])[:12]


def _own_files() -> Iterator[str]:
    """lakelint's code and data, since an install from git may keep the version number."""
    for folder, below, files in os.walk(_PACKAGE):
        below[:] = [name for name in below if name not in _SHAPES_NOTHING]
        yield from (f"{folder}/{name}" for name in files)


def _installed() -> Iterator[str]:
    """Each library's name and version. `importlib.metadata` takes ten times as long."""
    for folder in sys.path:
        with suppress(OSError):
            yield from (name for name in os.listdir(folder) if name.endswith("-info"))


def _checksum(path: str) -> int:
    try:
        return crc32(read_file(path))
    except OSError:
        return 0
