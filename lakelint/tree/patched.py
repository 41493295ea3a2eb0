"""A tree with some files replaced: the index over HEAD, or a sparse checkout filled in."""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property

from lakelint.tree.base import PathKind, Tree
from lakelint.tree.objects import GitEntry


class PatchedTree(Tree):
    def __init__(
        self, under: Tree, read: Callable[[str, str], bytes], patch: Mapping[str, GitEntry | None]
    ) -> None:
        """In `patch`, None deletes a file. `read` gives the bytes for an entry's id and path."""
        self._under = under
        self._read = read
        self._patch = patch
        self._listed: dict[str, dict[str, PathKind]] = {}

    def entries(self, folder: str) -> Mapping[str, PathKind]:
        if folder not in self._patched_names:
            return self._under.entries(folder)
        if folder not in self._listed:
            listing = dict(self._under.entries(folder))
            for name in self._patched_names[folder]:
                listing.pop(name, None)
                if kind := self._patched_kind(f"{folder}/{name}" if folder else name):
                    listing[name] = kind
            self._listed[folder] = listing
        return self._listed[folder]

    def link_target(self, path: str) -> str:
        if path in self._patch:
            return os.fsdecode(self.content(path))
        return self._under.link_target(path)

    def content(self, path: str) -> bytes:
        entry = self._patch.get(path)
        return self._read(entry.id, path) if entry else self._under.content(path)

    def git_id(self, path: str) -> str:
        if self.kind(path) is not PathKind.FILE:
            return ""
        entry = self._patch.get(path)
        return entry.id if entry else self._under.git_id(path)

    def is_ignored(self, path: str, kind: PathKind) -> bool:
        is_patched = path in self._patch or path in self._patched_names
        return not is_patched and self._under.is_ignored(path, kind)

    def _patched_kind(self, path: str) -> PathKind | None:
        if entry := self._patch.get(path):
            return entry.kind
        return PathKind.FOLDER if path in self._patched_names and self.entries(path) else None

    @cached_property
    def _patched_names(self) -> dict[str, set[str]]:
        """By folder, the children that are patched or hold something that is."""
        names: dict[str, set[str]] = defaultdict(set)
        for path in self._patch:
            while path:
                path, _, name = path.rpartition("/")
                if name in names[path]:
                    break
                names[path].add(name)
        return dict(names)
