"""Which files differ between a base and a head."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress

from lakelint.errors import CannotRun
from lakelint.tree.base import PathKind, Tree, Unreadable
from lakelint.tree.objects import EntryEdit, GitEntry, blob_id
from lakelint.tree.repository import Repository


def edited(edits: Mapping[str, EntryEdit], suffixes: tuple[str, ...]) -> list[str]:
    """The files whose content differs: not submodules, nor a change of mode alone."""
    return sorted(
        path
        for path, (old, new) in edits.items()
        if old != new
        and path.lower().endswith(suffixes)
        and any(side and side.kind is not PathKind.OTHER for side in (old, new))
    )


def moved_submodules(edits: Mapping[str, EntryEdit]) -> list[str]:
    """Those that were there before, and now name another commit or are gone."""
    return sorted(
        path
        for path, (old, new) in edits.items()
        if old and old.kind is PathKind.OTHER and old != new
    )


def as_stored(content: bytes) -> set[bytes]:
    """What git may hold for a file: with core.autocrlf or an eol attribute, it stores LF."""
    return {content, content.replace(b"\r\n", b"\n")}


class DiskChanges:
    """Compares the disk with a commit, each file once however often it is asked."""

    def __init__(self, repository: Repository, commit: str, disk: Tree) -> None:
        self._repository = repository
        self._commit = commit
        self._disk = disk
        self._suspects: dict[str, GitEntry | None] | None = None
        self._rewritten: set[str] = set()  # Since git was asked, and not among the suspects.
        self._differs: dict[str, bool] = {}

    def edited(self, suffixes: tuple[str, ...]) -> list[str]:
        if self._suspects is None or any(p.lower().endswith(suffixes) for p in self._rewritten):
            self._suspects = self._repository.maybe_changed_since(self._commit, self._disk)
            self._rewritten = set()
        suspects = {p: old for p, old in self._suspects.items() if p.lower().endswith(suffixes)}
        for path in suspects.keys() - self._differs.keys():
            self._differs[path] = self._compare(path, suspects[path])
        return sorted(filter(self._differs.__getitem__, suspects))

    def note_rewritten(self, paths: Collection[str]) -> None:
        """Git is asked again only about a file that it has not named yet."""
        for path in paths:
            self._differs.pop(path, None)
            if path not in (self._suspects or ()):
                self._rewritten.add(path)

    def moved_submodules(self) -> list[str]:
        """As the index has them, since their own checkouts are never opened."""
        if self._disk.kind(".gitmodules"):
            with suppress(CannotRun):  # During a conflict the index has no one version.
                return moved_submodules(self._repository.staged_since(self._commit))
        return []

    def _compare(self, path: str, old: GitEntry | None) -> bool:
        disk = self._disk
        existed = old is not None and old.kind is not PathKind.OTHER
        exists = disk.is_walked(path) and disk.kind(path) in (PathKind.FILE, PathKind.LINK)
        if old is None or not (existed and exists):
            return existed != exists
        if disk.kind(path) is not old.kind:
            return True
        try:
            is_link = old.kind is PathKind.LINK
            content = os.fsencode(disk.link_target(path)) if is_link else disk.content(path)
        except Unreadable:
            return True
        algorithm = self._repository.objects.algorithm
        return all(blob_id(spelling, algorithm) != old.id for spelling in as_stored(content))
