"""What a run asks of a repository's refs, history and index."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import cache, partial

from lakelint.errors import CannotRun
from lakelint.tree.base import PathKind, Tree
from lakelint.tree.commit import CommitTree
from lakelint.tree.location import Location
from lakelint.tree.objects import EntryEdit, GitEntry, Objects

IgnoreRules = Callable[[str, PathKind], bool]


class Repository(ABC):
    """Commit ids are hexadecimal; "" stands for the state before the first commit."""

    def __init__(self, location: Location, algorithm: str, head: str) -> None:
        self.location = location
        self.head = head  # The commit that is checked out.
        self.objects = Objects(os.path.join(location.common_dir, "objects"), algorithm)
        self.tree = cache(partial(CommitTree, self.objects))  # The files of a commit.

    @abstractmethod
    def find_commit(self, revision: str) -> str | None: ...

    @abstractmethod
    def merge_base(self, one: str, *others: str) -> str | None:
        """The newest common ancestor of `one` and a merge of the others."""

    @abstractmethod
    def tracked(self, folder: str = "") -> Iterable[str]:
        """The paths in the index that lie below a folder."""

    @abstractmethod
    def skipped(self) -> dict[str, GitEntry]:
        """The files of the index that are marked skip-worktree."""

    @abstractmethod
    def staged_since(self, commit: str) -> dict[str, EntryEdit]:
        """How the index differs from a commit."""

    @abstractmethod
    def maybe_changed_since(self, commit: str, disk: Tree) -> dict[str, GitEntry | None]:
        """At least the files on disk that differ from a commit, with what the commit has."""

    @abstractmethod
    def ignore_rules(self, disk: Tree, scope: tuple[str, ...]) -> IgnoreRules:
        """Tells what is ignored and holds nothing tracked; mostly asked about `scope`."""

    @abstractmethod
    def merge_text(self, ours: bytes, ancestor: bytes, theirs: bytes) -> bytes:
        """A three-way merge in which our side wins each conflict; ours if there can be none."""

    def left_out(self) -> dict[str, GitEntry]:
        """The files that a sparse checkout does not put on disk."""
        return self.skipped() if self.location.may_be_sparse else {}

    def commit(self, revision: str) -> str:
        if commit := self.head if revision == "HEAD" else self.find_commit(revision):
            return commit
        advice = "check its spelling, or fetch it"
        if self.location.is_shallow:
            advice = "this clone is shallow, so fetch it or run `git fetch --unshallow`"
        raise CannotRun(f"unknown revision `{revision}`: {advice}")


def unmerged(path: str) -> CannotRun:
    return CannotRun(f"{path} has an unresolved merge conflict; resolve it and `git add` it")
