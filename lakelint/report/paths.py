"""Paths as a reader sees them. Spans hold them relative to the root."""

import os
from collections.abc import Callable
from functools import cache

from lakelint.tree.base import is_within

ShowPath = Callable[[str], str]


def from_working_directory(root: str) -> ShowPath:
    if os.getcwd() == root:
        return str
    return cache(lambda path: os.path.relpath(os.path.join(root, path)).replace(os.sep, "/"))


def from_repository(root: str) -> ShowPath:
    """With links resolved, since a code host can only show lines of a real file."""
    real_root = os.path.realpath(root)

    @cache
    def resolved(path: str) -> str:
        real = os.path.realpath(os.path.join(real_root, path))
        if not path or not is_within(real, real_root, os.sep):
            return path
        return os.path.relpath(real, real_root).replace(os.sep, "/")

    return resolved


def as_uri(path: str) -> str:
    from urllib.parse import quote

    return quote(path, errors="surrogateescape")
