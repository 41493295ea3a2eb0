"""A CI job's clone, which gets what it lacks into a temporary store and leaves .git alone."""

import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property

from dulwich.object_store import DiskObjectStore

from lakelint.errors import CannotRun
from lakelint.registry import READ_SUFFIXES
from lakelint.tree.base import MissingObject, PathKind, Tree, is_within
from lakelint.tree.checkout import Checkout, with_paths_checked
from lakelint.tree.dulwich_repository import DulwichRepository
from lakelint.tree.history import split_revision
from lakelint.tree.location import locate, real_path
from lakelint.tree.objects import GitEntry
from lakelint.tree.pairing import on_disk
from lakelint.tree.project import ProjectTree
from lakelint.tree.push import push_base
from lakelint.tree.remote import Remote, Server

_FULL_ID = re.compile(r"[0-9a-fA-F]{40}|[0-9a-fA-F]{64}")
# How much more history to get, each time a merge base is not yet certain. None is all of it.
_DEPTHS = (50, 1000, None)


def require_in_workspace(paths: Sequence[str]) -> None:
    for path in paths:
        if not is_within(real_path(path), os.getcwd(), os.sep):
            raise CannotRun(f"{path} leads out of the workspace")


@contextmanager
def open_clone(paths: Sequence[str], server: Server) -> Iterator["Clone"]:
    """The current folder is the workspace. Trees can be read until the block ends."""
    require_in_workspace(paths)
    with ExitStack() as cleanup:
        yield Clone(paths, server, cleanup)


class Clone:
    def __init__(self, paths: Sequence[str], server: Server, cleanup: ExitStack) -> None:
        self._paths = paths
        self._server = server
        self._cleanup = cleanup
        self._location, self._scope = locate(paths)
        # Git could not see the temporary store, even where it is installed.
        self._disk = ProjectTree(self._location, self._scope, use_git=False)

    @property
    def head(self) -> str:
        return self._repository.commit("HEAD")

    @property
    def parents(self) -> list[str]:
        """As the commit states them, though a shallow clone lacks them."""
        return [parent.decode() for parent in self._repository.objects.commit(self.head).parents]

    def checkout(self, base: str | None = None, *, exact: bool = False) -> Checkout:
        """The working tree, against the merge base with `base` or against `base` itself."""
        checkout = Checkout(self._location.root, self._disk, self._scope)
        if base is not None:
            commit = self._commit(base)
            if not exact and commit not in (self.head, *self.parents):
                if not (fork := self._merge_base(commit, self.head)):
                    raise CannotRun(f"`{base}` and the checked-out commit have no common ancestor")
                commit = fork
            self._fetch_files(self._not_checked_out(commit))
            checkout = on_disk(self._repository, self._disk, commit)._replace(scope=self._scope)
        return with_paths_checked(checkout, self._paths)

    def push_base(self, before: str, default_branch: str) -> str:
        """For a push that moved another branch from `before` to the checked-out commit."""
        commits = self._commit(before), self.head, self._commit(default_branch)
        return push_base(*commits, self._merge_base)

    def fork_point(self, one: str, other: str) -> str:
        if fork := self._merge_base(self._commit(one), self._commit(other)):
            return fork
        raise CannotRun(f"`{one}` and `{other}` have no common ancestor")

    def tree(self, revision: str) -> Tree:
        commit = self._commit(revision)
        self._fetch_files(self._not_checked_out(commit))
        return self._repository.tree(commit)

    def _commit(self, revision: str) -> str:
        if commit := self._repository.find_commit(revision):
            return commit
        if parts := split_revision(revision):
            name, steps = parts
            known = name.lower() if _FULL_ID.fullmatch(name) else self._repository.find_commit(name)
            start = known or self._remote.find_ref(name)
            depth = 1 + sum(times for _, times in steps)
            self._remote.fetch([start], depth=depth, without="blob:none")
            if commit := self._repository.find_commit(start + revision.removeprefix(name)):
                return commit
        raise CannotRun(f"unknown revision `{revision}`: give a branch, a tag or a full commit id")

    def _merge_base(self, one: str, other: str) -> str | None:
        found = self._repository.merge_base(one, other)
        for depth in _DEPTHS:
            if not (ends := self._open_ends(found)):
                break
            self._remote.fetch(ends, depth=depth, without="tree:0")
            found = self._repository.merge_base(one, other)
        return found

    def _open_ends(self, found: str | None) -> list[str]:
        """The commits with missing parents, behind which a nearer merge base could hide."""
        oldest = self._repository.objects.commit(found).commit_time if found else 0
        ends = self._repository.history.cut_off
        return [end for end, time in ends.items() if end != found and time >= oldest]

    def _not_checked_out(self, commit: str) -> Iterable[tuple[str, GitEntry]]:
        """The files of a commit that the clone may lack."""
        tree, head = map(self._repository.tree, (commit, self._repository.head))
        try:
            files = tree.files_since(head)
        except MissingObject:
            self._remote.fetch([commit], depth=1, without="blob:none")
            files = tree.files_since(head)
        return [*files.items(), *self._repository.left_out().items()]

    def _fetch_files(self, files: Iterable[tuple[str, GitEntry]]) -> None:
        # Other files, however large, stay on the server.
        needed = {
            entry.id
            for path, entry in files
            if entry.kind is PathKind.LINK
            or (entry.kind is PathKind.FILE and path.lower().endswith(READ_SUFFIXES))
        }
        if missing := [blob for blob in sorted(needed) if blob not in self._repository.objects]:
            self._remote.fetch(missing)

    @property
    def _repository(self) -> DulwichRepository:
        assert isinstance(self._disk.repository, DulwichRepository)
        return self._disk.repository

    @cached_property
    def _remote(self) -> Remote:
        store = self._repository.objects.store
        folder = self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="lakelint-"))
        fetched = DiskObjectStore.init(folder, object_format=store.object_format)
        self._cleanup.callback(fetched.close)
        store.alternates.append(fetched)
        return Remote(self._server, self._repository.history.get_config_stack(), fetched)
