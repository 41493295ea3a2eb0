"""The files of a commit."""

import os
from collections.abc import Iterator, Mapping
from functools import cached_property

from lakelint.tree.base import PathKind, Tree
from lakelint.tree.objects import EntryEdit, GitEntry, Objects


class CommitTree(Tree):
    """Folders are read as they are asked for. The commit "" has no files."""

    def __init__(self, objects: Objects, commit: str) -> None:
        self._objects = objects
        self._commit = commit
        self._stored: dict[str, dict[str, GitEntry]] = {}
        self._kinds: dict[str, dict[str, PathKind]] = {}

    def entries(self, folder: str) -> Mapping[str, PathKind]:
        if folder not in self._kinds:
            self._kinds[folder] = {name: e.kind for name, e in self._children(folder).items()}
        return self._kinds[folder]

    def link_target(self, path: str) -> str:
        return os.fsdecode(self.content(path))

    def content(self, path: str) -> bytes:
        entry = self.entry(path)
        assert entry is not None
        return self._objects.read(entry.id, f"{path} at {self._commit[:12]}")

    def git_id(self, path: str) -> str:
        entry = self.entry(path)
        return entry.id if entry and entry.kind is PathKind.FILE else ""

    def entry(self, path: str) -> GitEntry | None:
        if path:
            folder, _, name = path.rpartition("/")
            return self._children(folder).get(name)
        if not self._commit:
            return None
        return GitEntry(PathKind.FOLDER, self._objects.commit(self._commit).tree.decode())

    @cached_property
    def files(self) -> dict[str, GitEntry]:
        return self.files_since(CommitTree(self._objects, ""))

    def files_since(self, base: "CommitTree") -> dict[str, GitEntry]:
        """The files that are new or different."""
        return {path: new for path, (_, new) in self.edits_since(base) if new}

    def edits_since(self, base: "CommitTree") -> Iterator[tuple[str, EntryEdit]]:
        """The files that differ. A folder with the same id on both sides is not opened."""
        folders = [""]
        for folder in folders:
            before, after = base._children(folder), self._children(folder)
            prefix = f"{folder}/" if folder else ""
            for name in before.keys() | after.keys():
                sides = before.get(name), after.get(name)
                if sides[0] == sides[1]:
                    continue
                edit = EntryEdit(
                    *(e if e and e.kind is not PathKind.FOLDER else None for e in sides)
                )
                if edit != sides:
                    folders.append(prefix + name)
                if any(edit):
                    yield prefix + name, edit

    def _children(self, folder: str) -> dict[str, GitEntry]:
        if folder not in self._stored:
            entry = self.entry(folder)
            if entry is None or entry.kind is not PathKind.FOLDER:
                return {}
            self._stored[folder] = self._objects.folder(entry.id, folder)
        return self._stored[folder]
