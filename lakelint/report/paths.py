"""Paths as a reader sees them. Spans hold them relative to the root."""

import os
from collections.abc import Callable
from functools import cache


def from_working_directory(root: str) -> Callable[[str], str]:
    if os.getcwd() == root:
        return str
    return cache(lambda path: os.path.relpath(os.path.join(root, path)).replace(os.sep, "/"))
