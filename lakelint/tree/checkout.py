"""Chooses the head and base trees of a run."""

import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

from lakelint.errors import CannotRun
from lakelint.tree.base import Tree
from lakelint.tree.working import WorkingTree


class Base(NamedTuple):
    tree: Tree
    commit: str  # Empty before the first commit.
    # The paths with one of these suffixes that were added, removed or edited since the base.
    changed: Callable[[tuple[str, ...]], list[str]]


class Checkout(NamedTuple):
    root: str  # Absolute.
    head: Tree
    scope: tuple[str, ...]  # The files and folders to check, relative to the root.
    base: Base | None = None


def open_checkout(
    paths: Sequence[str],
    *,
    base: str | None = None,
    head: str | None = None,
    staged: bool = False,
    exact: bool = False,
) -> Checkout:
    root = os.getcwd()
    for path in paths:
        if not os.path.lexists(path):
            raise CannotRun(f"{path} does not exist")
    scope = [os.path.relpath(path, root) for path in paths or ["."]]
    return Checkout(root, WorkingTree(root), tuple("" if p == "." else p for p in scope))
