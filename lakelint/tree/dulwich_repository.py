"""A repository read with dulwich alone, for where git is absent or refuses its owner."""

import os
import struct
from collections.abc import Iterable
from functools import cached_property

from dulwich.index import (
    EXTENDED_FLAG_INTEND_TO_ADD,
    IndexEntry,
    UnsupportedIndexFormat,
    read_index_dict_with_version,
)

from lakelint.errors import CannotRun
from lakelint.tree.base import PathKind, Tree, is_within
from lakelint.tree.history import History, needs_git
from lakelint.tree.ignore_files import IgnoreFiles, user_excludes
from lakelint.tree.location import Location
from lakelint.tree.objects import EntryEdit, GitEntry, entry_of
from lakelint.tree.repository import IgnoreRules, Repository, unmerged


class DulwichRepository(Repository):
    def __init__(self, location: Location) -> None:
        self.history = History(location)
        super().__init__(location, self.history.object_format.name, self.history.checked_out())
        self.history.object_store = self.objects.store

    def find_commit(self, revision: str) -> str | None:
        return self.history.find_commit(revision)

    def merge_base(self, one: str, *others: str) -> str | None:
        return self.history.merge_base(one, *others)

    def merge_text(self, ours: bytes, ancestor: bytes, theirs: bytes) -> bytes:
        return ours

    def tracked(self, folder: str = "") -> Iterable[str]:
        try:
            paths: Iterable[str] = self._index
        except CannotRun:  # HEAD lacks only what was staged since.
            paths = self.tree(self.head).files
        return [path for path in paths if is_within(path, folder)]

    def skipped(self) -> dict[str, GitEntry]:
        return self._files({p: e for p, e in self._index.items() if e and e.skip_worktree})

    def staged_since(self, commit: str) -> dict[str, EntryEdit]:
        staged = {}
        for path, entry in self._index.items():
            if entry is None:
                raise unmerged(path)
            if not entry.extended_flags & EXTENDED_FLAG_INTEND_TO_ADD:
                staged[path] = entry
        before, after = self.tree(commit).files, self._files(staged)
        edits = {path: EntryEdit(before.get(path), after.get(path)) for path in before | after}
        return {path: edit for path, edit in edits.items() if edit.old != edit.new}

    def maybe_changed_since(self, commit: str, disk: Tree) -> dict[str, GitEntry | None]:
        return dict.fromkeys(disk.walk()) | self.tree(commit).files

    def ignore_rules(self, disk: Tree, scope: tuple[str, ...]) -> IgnoreRules:
        config = self.history.get_config_stack()
        excludes = [user_excludes(config), os.path.join(self.location.common_dir, "info/exclude")]
        ignore_case = bool(config.get_boolean("core", "ignorecase"))
        return IgnoreFiles(disk, excludes, self.tracked, ignore_case)

    def _files(self, entries: dict[str, IndexEntry]) -> dict[str, GitEntry]:
        """A sparse index has one entry for a whole folder."""
        files = {}
        pending = [(path, entry_of(e.mode, e.sha.decode())) for path, e in entries.items()]
        for path, entry in pending:
            if entry.kind is PathKind.FOLDER:
                children = self.objects.folder(entry.id, path).items()
                pending += [(f"{path.rstrip('/')}/{name}", child) for name, child in children]
            else:
                files[path] = entry
        return files

    @cached_property
    def _index(self) -> dict[str, IndexEntry | None]:
        """None stands for a file with a conflict."""
        assert self.location.git_dir is not None
        if any(name.startswith("sharedindex.") for name in os.listdir(self.location.git_dir)):
            raise needs_git("a split index")
        path = self.location.index_file or os.path.join(self.location.git_dir, "index")
        if not os.path.exists(path):
            return {}
        try:
            with open(path, "rb") as file:
                entries, _, _ = read_index_dict_with_version(file, self.history.object_format)
        except (ValueError, AssertionError, struct.error, UnsupportedIndexFormat) as error:
            raise needs_git("this index") from error
        return {
            os.fsdecode(p): e if isinstance(e, IndexEntry) else None for p, e in entries.items()
        }
