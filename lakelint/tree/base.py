"""What every source of files offers. Paths are POSIX and relative to the root, which is ""."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from functools import cached_property

from lakelint.errors import CannotRun

MAX_FILE_BYTES = 64 * 2**20
MAX_LINK_HOPS = 40


class PathKind(Enum):
    FILE = "file"
    FOLDER = "folder"
    LINK = "link"
    OTHER = "other"  # A pipe, a device or a submodule: never opened.


class Unreadable(Exception):
    """A file or folder cannot be read. The message gives the reason, without the path."""


class MissingObject(CannotRun):
    """A partial or shallow clone lacks an object, which never means that a file is new."""


class Tree(ABC):
    """A read-only set of files. It stays usable in a forked worker."""

    @cached_property
    def lacking(self) -> dict[str, CannotRun]:
        """The files of a partial clone that were asked for in vain. Their readers note them."""
        return {}

    @abstractmethod
    def entries(self, folder: str) -> Mapping[str, PathKind]:
        """The children of a folder, ignored ones too; empty if there is no such folder."""

    @abstractmethod
    def link_target(self, path: str) -> str:
        """The text of a symbolic link."""

    @abstractmethod
    def content(self, path: str) -> bytes:
        """The bytes of a regular file; more than `MAX_FILE_BYTES` of them may be cut off."""

    def git_id(self, path: str) -> str:
        """The id of a regular file's content, if the bytes come from git. Otherwise empty."""
        return ""

    def stamp(self, path: str) -> bytes:
        """For a regular file on disk, a value that any later change alters. Otherwise empty."""
        return b""

    def is_ignored(self, path: str, kind: PathKind) -> bool:
        """Whether a walk passes over this entry."""
        return False

    def kind(self, path: str) -> PathKind | None:
        """What is at a path, without following a link there."""
        if not path:
            return PathKind.FOLDER
        folder, _, name = path.rpartition("/")
        return self.entries(folder).get(name)

    def is_walked(self, path: str) -> bool:
        """Whether a walk from the root comes to this file or folder."""
        steps = ((each, self.kind(each)) for each in sorted(with_folders([path])))
        return all(
            kind and (kind is PathKind.FOLDER or each == path) and not self.is_ignored(each, kind)
            for each, kind in steps
        )

    def resolve(self, path: str) -> str | None:
        """The path with links and `..` resolved, or None if it loops or leaves the tree."""
        if path.startswith("/"):
            return None
        pending = path.split("/")[::-1]
        resolved = ""
        hops = 0
        while pending:
            name = pending.pop()
            if name == "..":
                if not resolved:
                    return None
                resolved = posixpath.dirname(resolved)
            elif name not in ("", "."):
                child = f"{resolved}/{name}" if resolved else name
                if self.entries(resolved).get(name) is not PathKind.LINK:
                    resolved = child
                    continue
                target = self.link_target(child)
                hops += 1
                if hops > MAX_LINK_HOPS or target.startswith("/"):
                    return None
                pending += target.split("/")[::-1]
        return resolved

    def read(self, path: str, most: int | None = None) -> bytes:
        """The bytes of a file, or only its first. Links are followed while they stay inside."""
        real = self.resolve(path)
        if real is None:
            raise Unreadable("it is a link that loops or leaves the repository")
        kind = self.kind(real)
        if kind is not PathKind.FILE:
            raise Unreadable("it does not exist" if kind is None else "it is not a regular file")
        content = self.content(real)[:most]
        if len(content) > MAX_FILE_BYTES:
            raise Unreadable(f"it is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
        return content

    def walk(self, start: str = "", suffixes: tuple[str, ...] = ("",)) -> Iterator[str]:
        """The files and links at or below a path whose lower-cased names end in a suffix.

        Links to folders are not entered, and `start` itself is never ignored.
        """
        if self.kind(start) is not PathKind.FOLDER:
            if self.kind(start) is not None and start.lower().endswith(suffixes):
                yield start
            return
        folders = [start]
        while folders:
            folder = folders.pop()
            prefix = f"{folder}/" if folder else ""
            for name, kind in self.entries(folder).items():
                if kind is PathKind.FOLDER:
                    if not self.is_ignored(prefix + name, kind):
                        folders.append(prefix + name)
                elif (
                    kind is not PathKind.OTHER
                    and name.lower().endswith(suffixes)
                    and not self.is_ignored(prefix + name, kind)
                ):
                    yield prefix + name


def is_within(path: str, folder: str, separator: str = "/") -> bool:
    """Whether a path is a folder or lies below it. For paths on disk, pass `os.sep`."""
    return not folder or path == folder or path.startswith(folder.rstrip(separator) + separator)


def with_folders(paths: Iterable[str]) -> set[str]:
    """The paths, and every folder below the root that leads to one."""
    found: set[str] = set()
    for path in paths:
        while path and path not in found:
            found.add(path)
            path = path.rpartition("/")[0]
    return found
