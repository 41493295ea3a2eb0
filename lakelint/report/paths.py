"""Paths as a reader sees them. Spans hold them relative to the root."""

import os
from collections.abc import Callable
from functools import cache

ShowPath = Callable[[str], str]


def from_working_directory(root: str) -> ShowPath:
    if os.getcwd() == root:
        return str
    return cache(lambda path: os.path.relpath(os.path.join(root, path)).replace(os.sep, "/"))


def from_repository(root: str) -> ShowPath:
    """With links resolved, since a code host can only show lines of a real file."""
    inside = os.path.join(os.path.realpath(root), "")

    @cache
    def resolved(path: str) -> str:
        real = os.path.realpath(inside + path)
        return real.removeprefix(inside).replace(os.sep, "/") if real.startswith(inside) else path

    return resolved


def as_uri(path: str) -> str:
    from urllib.parse import quote

    return quote(path, errors="surrogateescape")
