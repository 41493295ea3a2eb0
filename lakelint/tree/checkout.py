"""The head and base trees of a run."""

import os
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from lakelint.errors import CannotRun
from lakelint.tree.base import Tree
from lakelint.tree.external import ExternalTree, open_external


class Base(NamedTuple):
    tree: Tree
    commit: str  # Empty before the first commit.
    # The paths with one of these suffixes that were added, removed or edited since the base.
    changed: Callable[[tuple[str, ...]], list[str]]
    moved_submodules: Callable[[], list[str]] = list
    # Says that these files on disk have other contents now, so that `changed` follows.
    note_rewritten: Callable[[Collection[str]], None] | None = None

    def is_like(self, other: "Base | None") -> bool:
        """Whether two bases have the same files. One that is compared with the disk is a commit."""
        if other is None:
            return False
        are_commits = self.note_rewritten and other.note_rewritten
        return self.tree is other.tree or bool(are_commits and self.commit == other.commit)


class Parent(NamedTuple):
    """One side of a merge that is being committed."""

    base: Base
    # Each other side, against the commit at which it forked from this one.
    incoming: Callable[[], list["Checkout"]]


class Checkout(NamedTuple):
    root: str  # Absolute.
    head: Tree
    scope: tuple[str, ...]  # The files and folders to check, relative to the root.
    base: Base | None = None
    named: tuple[str, ...] = ()  # The part of the scope that the user gave.
    external: tuple[ExternalTree, ...] = ()
    parents: tuple[Parent, ...] = ()  # Only in a hook, and only for a merge.

    def with_others(self, folders: Sequence[str]) -> "Checkout":
        return self._replace(external=open_external(folders, self.root, self.head))


def with_paths_checked(checkout: Checkout, typed: Sequence[str]) -> Checkout:
    """Refuses a mistyped path. One that only the base has was deleted, and may be named."""
    for path, name in zip(checkout.scope, typed, strict=False):
        if not (checkout.head.kind(path) or (checkout.base and checkout.base.tree.kind(path))):
            where = " in what is being checked" if os.path.lexists(name) else ""
            raise CannotRun(f"{name} does not exist{where}")
    return checkout._replace(named=checkout.scope if typed else ())
