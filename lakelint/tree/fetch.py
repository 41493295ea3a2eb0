"""A CI job's clone, which gets what it lacks into a temporary store and leaves .git alone."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property

from dulwich.object_store import DiskObjectStore
from dulwich.objects import ObjectID

from lakelint.errors import CannotRun
from lakelint.tree.base import DATA_SUFFIXES, Kind
from lakelint.tree.checkout import Checkout, on_disk, with_paths_checked
from lakelint.tree.history import History, split_revision
from lakelint.tree.location import holds, locate, real_path
from lakelint.tree.project import ProjectTree
from lakelint.tree.remote import Remote, Server

_FULL_ID = re.compile(r"[0-9a-fA-F]{40}|[0-9a-fA-F]{64}")
# How much history to try for a merge base; None is all of it.
_DEPTHS = (50, 1000, None)
# With what prints and dbt projects hold besides. Other files, however large, stay on the server.
_READ_SUFFIXES = (*DATA_SUFFIXES, ".md", ".txt", ".csv", ".py", ".jinja", ".jinja2", ".j2")


@contextmanager
def open_clone(paths: Sequence[str], server: Server) -> Iterator["Clone"]:
    """The current folder is the workspace. Trees can be read until the block ends."""
    for path in paths:
        if not holds(os.getcwd(), real_path(path)):
            raise CannotRun(f"{path} leads out of the workspace")
    with ExitStack() as cleanup:
        yield Clone(paths, server, cleanup)


class Clone:
    def __init__(self, paths: Sequence[str], server: Server, cleanup: ExitStack) -> None:
        self._paths = paths
        self._server = server
        self._cleanup = cleanup
        self._location, self._scope = locate(paths)
        self._disk = ProjectTree(self._location, self._scope)

    @property
    def head(self) -> str:
        return self._disk.repository.commit("HEAD")

    @property
    def parents(self) -> list[str]:
        """As the commit states them, though a shallow clone lacks them."""
        commit = self._disk.repository.objects.commit(self.head)
        return [parent.decode() for parent in commit.parents]

    def checkout(self, base: str | None = None, *, exact: bool = False) -> Checkout:
        """The working tree, against the merge base with `base` or against `base` itself."""
        checkout = Checkout(self._location.root, self._disk, self._scope)
        if base is not None:
            commit = self._commit(base)
            if not exact and commit not in (self.head, *self.parents):
                commit = self._merge_base(commit, base)
            self._complete(commit)
            checkout = on_disk(self._disk.repository, self._disk, commit)
        return with_paths_checked(checkout._replace(scope=self._scope), self._paths)

    def _commit(self, revision: str) -> str:
        if commit := self._disk.repository.find_commit(revision):
            return commit
        if parts := split_revision(revision):
            name, steps = parts
            start = self._find(name)
            depth = 1 + sum(times for _, times in steps)
            self._remote.fetch([start], depth=depth, without=b"blob:none")
            if commit := self._history.find_commit(start.decode() + revision[len(name) :]):
                return commit
        raise CannotRun(f"unknown revision `{revision}`: give a branch, a tag or a full commit id")

    def _find(self, name: str) -> ObjectID:
        known = (
            name.lower() if _FULL_ID.fullmatch(name) else self._disk.repository.find_commit(name)
        )
        return ObjectID(known.encode()) if known else self._remote.find_ref(name)

    def _merge_base(self, commit: str, revision: str) -> str:
        found = self._history.merge_base(commit, self.head)
        for depth in _DEPTHS:
            if self._is_settled(found):
                break
            # HEAD may have been made in this job, so ask only for where history ends.
            tips = [ObjectID(cut.id) for cut in self._history.cut_off]
            self._remote.fetch(tips, depth=depth, without=b"tree:0")
            found = self._history.merge_base(commit, self.head)
        if found is None:
            raise CannotRun(f"`{revision}` and the checked-out commit have no common ancestor")
        return found

    def _is_settled(self, found: str | None) -> bool:
        """A nearer ancestor could hide behind a commit whose parents are missing."""
        cut_off = [cut for cut in self._history.cut_off if cut.id.decode() != found]
        if found is None:
            return not cut_off
        time = self._disk.repository.objects.commit(found).commit_time
        return all(cut.commit_time < time for cut in cut_off)

    def _complete(self, base: str) -> None:
        """Gets the base's folders, then the files that either side lacks, in one request."""
        repository = self._disk.repository
        store = repository.objects.store
        try:
            files = list(repository.tree(base).files().items())
        except CannotRun:
            self._remote.fetch([ObjectID(base.encode())], depth=1, without=b"blob:none")
            files = list(repository.tree(base).files().items())
        if self._location.may_be_sparse:
            files += repository.left_out().items()
        needed = {
            ObjectID(entry.id.encode())
            for path, entry in files
            if entry.kind is Kind.LINK
            or (entry.kind is Kind.FILE and path.lower().endswith(_READ_SUFFIXES))
        }
        if missing := sorted(blob for blob in needed if blob not in store):
            self._remote.fetch(missing)

    @cached_property
    def _history(self) -> History:
        """Git cannot see the temporary store, so dulwich follows what was fetched."""
        history = History(self._location)
        history.object_store = self._disk.repository.objects.store
        return history

    @cached_property
    def _remote(self) -> Remote:
        store = self._disk.repository.objects.store
        folder = self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="lakelint-"))
        fetched = DiskObjectStore.init(folder, object_format=store.object_format)
        self._cleanup.callback(fetched.close)
        store.alternates.append(fetched)
        return Remote(self._server, self._history.get_config_stack(), fetched)
