"""Files held in memory."""

from collections.abc import Mapping

from lakelint.tree.base import Kind, Tree


class MemoryTree(Tree):
    def __init__(self, files: Mapping[str, str]) -> None:
        self._files = files
        self._folders: dict[str, dict[str, Kind]] = {}
        for path in files:
            kind = Kind.FILE
            while path:
                path, _, name = path.rpartition("/")
                self._folders.setdefault(path, {})[name] = kind
                kind = Kind.FOLDER

    def entries(self, folder: str) -> Mapping[str, Kind]:
        return self._folders.get(folder, {})

    def link_target(self, path: str) -> str:
        raise NotImplementedError

    def content(self, path: str) -> bytes:
        return self._files[path].encode()
