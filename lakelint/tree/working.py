"""The files on disk."""

import os
import struct
import time
from collections.abc import Mapping

from lakelint.errors import CannotRun
from lakelint.tree.base import MAX_FILE_BYTES, PathKind, Tree, Unreadable

_TO_READ = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_SECOND = 10**9
_as_stamp = struct.Struct("4Q").pack


class WorkingTree(Tree):
    """Ignores nothing: `ProjectTree` does."""

    def __init__(self, root: str) -> None:
        self._root = os.path.join(root, "")
        self._listed: dict[str, dict[str, PathKind]] = {}
        self._plain: dict[str, Mapping[str, PathKind]] = {}

    def entries(self, folder: str) -> Mapping[str, PathKind]:
        if folder not in self._listed:
            try:
                with os.scandir(self._root + folder) as found:
                    self._listed[folder] = {entry.name: _kind_of(entry) for entry in found}
            except (FileNotFoundError, NotADirectoryError, ValueError):  # The last is for a NUL.
                self._listed[folder] = {}
            except OSError as error:
                raise CannotRun(f"cannot list {folder or '.'}: {error.strerror}") from error
        return self._listed[folder]

    def link_target(self, path: str) -> str:
        return os.readlink(self._root + path)

    def content(self, path: str) -> bytes:
        try:
            return read_file(self._root + path)
        except OSError as error:
            raise Unreadable(str(error.strerror).lower()) from error

    def stamp(self, path: str) -> bytes:
        folder, _, name = path.rpartition("/")
        kind = self._entries_without_links(folder).get(name)
        if kind is not PathKind.FILE or path.startswith("/"):
            return b""
        try:
            found = os.lstat(self._root + path)
            stamp = _as_stamp(found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)
        except (OSError, struct.error):  # The latter is for a time before 1970.
            return b""
        return stamp if _is_settled(max(found.st_mtime_ns, found.st_ctime_ns)) else b""

    def _entries_without_links(self, folder: str) -> Mapping[str, PathKind]:
        """Empty for a folder to which a link leads."""
        if folder not in self._plain:
            above, _, name = folder.rpartition("/")
            is_plain = not folder or self._entries_without_links(above).get(name) is PathKind.FOLDER
            self._plain[folder] = self.entries(folder) if is_plain else {}
        return self._plain[folder]


def _is_settled(changed: int) -> bool:
    """Whether a change from now on gets another time. Some file systems count in two seconds."""
    return time.time_ns() - changed > (_SECOND // 10 if changed % _SECOND else 3 * _SECOND)


def read_file(path: str) -> bytes:
    """A file's bytes, up to one more than `MAX_FILE_BYTES`. This is quicker than `open`."""
    file = os.open(path, _TO_READ)
    try:
        return os.read(file, min(os.fstat(file).st_size, MAX_FILE_BYTES + 1))
    finally:
        os.close(file)


def _kind_of(entry: os.DirEntry[str]) -> PathKind:
    if entry.is_file(follow_symlinks=False):
        return PathKind.FILE
    if entry.is_dir(follow_symlinks=False):
        return PathKind.FOLDER
    return PathKind.LINK if entry.is_symlink() else PathKind.OTHER
