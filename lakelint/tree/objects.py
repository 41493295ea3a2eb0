"""Git's commits, trees and blobs, read with dulwich, which is imported on first use."""

import os
import stat
import weakref
import zlib
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from lakelint.errors import CannotRun
from lakelint.tree.base import MissingObject, PathKind

if TYPE_CHECKING:
    from dulwich.object_store import DiskObjectStore
    from dulwich.objects import Commit

_KINDS = {stat.S_IFREG: PathKind.FILE, stat.S_IFDIR: PathKind.FOLDER, stat.S_IFLNK: PathKind.LINK}

PARTIAL_CLONE_HELP = (
    "lakelint downloads nothing, so complete a partial clone with "
    "`git fetch --refetch --no-filter`, or clone without --filter"
)


class GitEntry(NamedTuple):
    """What git stores for a path, less the executable bit."""

    kind: PathKind
    id: str


class EntryEdit(NamedTuple):
    old: GitEntry | None
    new: GitEntry | None


def entry_of(mode: int, object_id: str) -> GitEntry:
    return GitEntry(_KINDS.get(stat.S_IFMT(mode), PathKind.OTHER), object_id)


def blob_id(content: bytes, algorithm: str) -> str:
    import hashlib

    stored = b"blob %d\0%b" % (len(content), content)
    return hashlib.new(algorithm, stored, usedforsecurity=False).hexdigest()


class Objects:
    def __init__(self, folder: str, algorithm: str) -> None:
        self.algorithm = algorithm
        self._folder = folder
        self._made: dict[str, bytes] = {}

    @cached_property
    def store(self) -> "DiskObjectStore":
        """Its packs are memory-mapped, so forked workers can share it."""
        from dulwich.object_format import get_object_format
        from dulwich.object_store import DiskObjectStore

        store = DiskObjectStore(self._folder, object_format=get_object_format(self.algorithm))
        stores = [store]
        for opened in stores:
            weakref.finalize(self, opened.close)
            opened.object_format = store.object_format  # dulwich takes alternates for SHA-1.
            stores += [other for other in opened.alternates if isinstance(other, DiskObjectStore)]
        return store

    def __contains__(self, object_id: str) -> bool:
        from dulwich.objects import ObjectID

        return ObjectID(object_id.encode()) in self.store

    def make(self, content: bytes) -> GitEntry:
        """A file that exists only in memory."""
        entry = GitEntry(PathKind.FILE, blob_id(content, self.algorithm))
        self._made[entry.id] = content
        return entry

    def read(self, object_id: str, name: str) -> bytes:
        """The bytes of an object; `name` says what it is, should it be absent."""
        from dulwich.errors import ApplyDeltaError, FileFormatException
        from dulwich.objects import ObjectID

        if object_id in self._made:
            return self._made[object_id]
        try:
            return self.store.get_raw(ObjectID(object_id.encode()))[1]
        except KeyError:
            raise MissingObject(
                f"this clone lacks {name} (object {object_id[:12]}); {PARTIAL_CLONE_HELP}"
            ) from None
        except (OSError, zlib.error, ApplyDeltaError, FileFormatException) as error:
            raise CannotRun(
                f"cannot read {name} from git (object {object_id[:12]}): {error}; try `git fsck`"
            ) from error

    def commit(self, commit_id: str) -> "Commit":
        from dulwich.objects import Commit

        commit = Commit()
        commit.set_raw_string(self.read(commit_id, "a commit"))
        return commit

    def folder(self, tree_id: str, path: str) -> dict[str, GitEntry]:
        from dulwich.objects import parse_tree

        listing = parse_tree(self.read(tree_id, f"the folder {path or '.'}"), len(tree_id) // 2)
        return {os.fsdecode(name): entry_of(mode, id.decode()) for name, mode, id in listing}
