"""Which files differ between a base and a head."""

import os
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, partial

from lakelint.errors import CannotRun
from lakelint.tree.base import Kind, Tree, Unreadable
from lakelint.tree.objects import Edit, Entry, blob_id
from lakelint.tree.repository import Repository


def edited(edits: Mapping[str, Edit], suffixes: tuple[str, ...]) -> list[str]:
    """The files whose content differs: not submodules, nor a change of mode alone."""
    return sorted(
        path
        for path, (old, new) in edits.items()
        if old != new
        and path.lower().endswith(suffixes)
        and any(side and side.kind is not Kind.OTHER for side in (old, new))
    )


def moved_submodules(edits: Mapping[str, Edit]) -> list[str]:
    """Those that were there before, and now name another commit or are gone."""
    return sorted(
        path for path, (old, new) in edits.items() if old and old.kind is Kind.OTHER and old != new
    )


class DiskChanges:
    """Compares the disk with a commit, each file once however often it is asked."""

    def __init__(self, repository: Repository, commit: str, disk: Tree) -> None:
        self._repository = repository
        self._commit = commit
        self._disk = disk
        self._differs = cache(self._compare)
        self._is_entered = cache(partial(self._is_walked, kinds=(Kind.FOLDER,)))

    def edited(self, suffixes: tuple[str, ...]) -> list[str]:
        suspects = self._repository.maybe_changed_since(self._commit, self._disk, suffixes)
        return sorted(path for path, old in suspects.items() if self._differs(path, old))

    def moved_submodules(self) -> list[str]:
        """As the index has them, since their own checkouts are never opened."""
        if self._disk.kind(".gitmodules"):
            with suppress(CannotRun):  # During a conflict the index has no one version.
                return moved_submodules(self._repository.staged_since(self._commit))
        return []

    def _compare(self, path: str, old: Entry | None) -> bool:
        disk = self._disk
        existed = old is not None and old.kind is not Kind.OTHER
        exists = self._is_walked(path, (Kind.FILE, Kind.LINK))
        if old is None or not (existed and exists):
            return existed != exists
        if disk.kind(path) is not old.kind:
            return True
        try:
            is_link = old.kind is Kind.LINK
            content = os.fsencode(disk.link_target(path)) if is_link else disk.content(path)
        except Unreadable:
            return True
        # With core.autocrlf or an eol attribute, git stores LF and checks out CRLF.
        spellings = {content, content.replace(b"\r\n", b"\n")}
        algorithm = self._repository.objects.algorithm
        return all(blob_id(spelling, algorithm) != old.id for spelling in spellings)

    def _is_walked(self, path: str, kinds: tuple[Kind, ...]) -> bool:
        """Whether a walk from the root comes to something of these kinds here."""
        folder = path.rpartition("/")[0]
        if folder and not self._is_entered(folder):
            return False
        kind = self._disk.kind(path)
        return kind is not None and kind in kinds and not self._disk.is_ignored(path, kind)
