"""One checkout, with the files of it that are open in the editor."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from lsprotocol import types
from pygls.uris import from_fs_path
from pygls.workspace import PositionCodec

from lakelint.documents import Document, Span
from lakelint.errors import CannotRun
from lakelint.server.positions import Positions
from lakelint.tree.base import is_within
from lakelint.tree.checkout import Checkout
from lakelint.tree.location import Location
from lakelint.tree.opening import open_checkout
from lakelint.tree.project import ProjectTree
from lakelint.workspace import Workspace


class Buffer(NamedTuple):
    """An open file."""

    uri: str
    version: int
    text: str


class ServerFlags(NamedTuple):
    others: Sequence[str] = ()  # The absolute folders of `--with`.
    use_cache: bool = True


class OpenProject:
    def __init__(
        self,
        location: Location,
        flags: ServerFlags,
        codec: PositionCodec,
        progress: Callable[[int, int], None],
    ) -> None:
        self.location = location
        # The root, unless that is a folder such as /tmp, of which only a part is the project.
        self.start = os.path.normpath(os.path.join(location.root, location.reach[0]))
        self.shown_root = location.root  # As the editor spells it, perhaps through a link.
        self.buffers: dict[str, Buffer] = {}  # By path, the last edited last.
        self._flags = flags
        self._codec = codec
        self._progress = progress
        self._workspace: Workspace | None = None
        self._positions: dict[str, Positions] = {}

    @property
    def workspace(self) -> Workspace:
        """If the checkout cannot be opened, this raises, and the next use tries again."""
        if self._workspace is None:
            self._workspace = Workspace(
                self._open(),
                {path: buffer.text for path, buffer in self.buffers.items()},
                reopen=self._open,
                use_cache=self._flags.use_cache,
                progress=self._progress,
            )
        return self._workspace

    def edit(self, path: str, buffer: Buffer) -> None:
        self.buffers.pop(path, None)
        self.buffers[path] = buffer
        if self._workspace:
            self._workspace.edit(path, buffer.text)

    def close(self, path: str) -> None:
        self.buffers.pop(path, None)
        if self._workspace:
            self._workspace.revert(path)
        self.refresh([path])

    def refresh(self, paths: Iterable[str]) -> None:
        if self._workspace:
            self._workspace.refresh(paths)

    def save_cache(self) -> None:
        if self._workspace:
            self._workspace.save()

    def uri(self, path: str) -> str:
        if buffer := self.buffers.get(path):
            return buffer.uri
        root = self.location.root if path.startswith("../") else self.shown_root
        return from_fs_path(os.path.normpath(os.path.join(root, path))) or path

    def positions(self, path: str) -> Positions:
        document, buffer = self.document(path), self.buffers.get(path)
        if path not in self._positions or self._positions[path].document is not document:
            self._positions[path] = Positions(document, buffer.text if buffer else "", self._codec)
        return self._positions[path]

    def document(self, path: str) -> Document:
        return self.workspace.context().documents.of_span(path)

    def range(self, span: Span) -> types.Range:
        return self.positions(span.path).range(span)

    def place(self, span: Span) -> types.Location:
        return types.Location(self.uri(span.path), self.range(span))

    def _open(self) -> Checkout:
        """Against HEAD, if there is one."""
        root = self.location.root
        others = [each for each in self._flags.others if not is_within(root, each, os.sep)]
        try:
            checkout = open_checkout([self.start], base="HEAD" if self.location.git_dir else None)
        except CannotRun:
            if not _is_before_first_commit(self.location):
                raise
            checkout = open_checkout([self.start])
        return checkout.with_others(others)


def _is_before_first_commit(location: Location) -> bool:
    return bool(location.git_dir) and not ProjectTree(location).repository.head
