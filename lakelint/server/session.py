"""All that the server knows: the projects, and what it has published. Only the worker uses it."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import NamedTuple, Protocol

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from lakelint.blame import describe_crash
from lakelint.errors import CannotRun
from lakelint.registry import DATA_SUFFIXES, READ_SUFFIXES
from lakelint.server.diagnostics import (
    Diagnosis,
    Diagnostics,
    diagnose,
    diagnostics_of,
    diagnostics_of_failure,
)
from lakelint.server.progress import ProgressBar
from lakelint.server.project import Buffer, OpenProject, ServerFlags
from lakelint.server.watching import Watcher, is_in_git
from lakelint.tree.base import is_within
from lakelint.tree.location import Location, find_repository, locate, real_path
from lakelint.workspace import shorten_pauses


class Editor(Protocol):
    """What the session needs of the connection. Any thread may call these."""

    def publish(self, uri: str, version: int | None, found: list[types.Diagnostic]) -> None: ...

    def files_changed(self, paths: list[str]) -> None: ...

    def cannot_watch(self, reason: str) -> None: ...

    def log_failure(self, error: BaseException) -> None: ...

    def has_newer_edit(self) -> bool: ...

    def has_request(self) -> bool: ...


class Caret(NamedTuple):
    """A place in an open file. The line and the column are as in a `Span`."""

    project: OpenProject
    path: str
    line: int
    column: int


class GivesWay(BaseException):
    """Stops a workspace. No handler of errors catches it, and what was compiled so far is kept."""


class _Followed:
    """A project, and the state of its diagnostics."""

    def __init__(self, project: OpenProject, watcher: Watcher) -> None:
        self.project = project
        self.watcher = watcher
        self.diagnosis: Diagnosis | None = None  # None while it is out of date.
        self.is_loaded = False  # True once it has been checked with a file open.
        self.published: Diagnostics = {}
        self.awaited: set[str] = set()  # The URIs to publish for, even if nothing has changed.


class Session:
    def __init__(
        self, editor: Editor, flags: ServerFlags, codec: PositionCodec, bar: ProgressBar
    ) -> None:
        self._editor = editor
        self._flags = flags
        self._codec = codec
        self._bar = bar
        self._folders: dict[str, str] = {}  # The editor's, with links resolved, by URI.
        self._followed: dict[Location, _Followed] = {}
        self._open: dict[str, tuple[_Followed, str]] = {}  # The project and the path, by URI.
        self._chores: list[Callable[[], None]] = []
        self._stops_if: Sequence[Callable[[], bool]] = ()  # For the question that is running.

    def add_folder(self, uri: str) -> None:
        """Start loading a folder's repository. Any other folder waits for a file to be opened."""
        if folder := to_fs_path(uri):
            self._folders[uri] = os.path.realpath(folder)
            if found := find_repository(self._folders[uri]):
                self._follow(found, folder)

    def remove_folder(self, uri: str) -> None:
        self._folders.pop(uri, None)
        self._drop_unwanted()

    def edit(self, buffer: Buffer) -> None:
        """A file was opened, or its text changed."""
        if buffer.uri not in self._open:
            file = to_fs_path(buffer.uri)
            if not file or not file.lower().endswith(READ_SUFFIXES):
                return
            location, (path,) = locate([file])
            if location not in self._followed and not file.lower().endswith(DATA_SUFFIXES):
                return  # Such as a library's Python file, which is no reason to load its folder.
            self._open[buffer.uri] = self._follow(location, file), path
        followed, path = self._open[buffer.uri]
        followed.project.edit(path, buffer)
        followed.diagnosis = None
        followed.awaited.add(buffer.uri)

    def save(self, uri: str) -> None:
        """The editor's text counts already, but some editors wait for an answer to a save."""
        if uri in self._open:
            followed, _ = self._open[uri]
            followed.diagnosis = None
            followed.awaited.add(uri)

    def close(self, uri: str) -> None:
        if uri in self._open:
            followed, path = self._open.pop(uri)
            followed.project.close(path)
            followed.diagnosis = None
            self._drop_unwanted()

    def files_changed(self, files: Iterable[str]) -> None:
        """Files or folders came, went or changed on disk. An open file keeps the editor's text."""
        real = set(map(real_path, files))
        for location, each in self._followed.items():
            in_git = {file for file in real if is_in_git(location, file)}
            paths = {location.relative(f) for f in real - in_git if _holds(location, f)}
            paths.difference_update(each.project.buffers)
            if paths or in_git:
                each.project.refresh(paths)
                each.diagnosis = None

    def caret(self, uri: str, position: types.Position) -> Caret | None:
        if uri not in self._open:
            return None
        followed, path = self._open[uri]
        if not followed.is_loaded:
            self._diagnose(followed)
        project = followed.project
        return Caret(project, path, *project.positions(path).line_and_column(position))

    def diagnosis(self, project: OpenProject) -> Diagnosis:
        """The findings for the present texts, which are published by the time this returns.

        It is empty if those texts were edited in the meantime.
        """
        followed = self._followed[project.location]
        if followed.diagnosis is None:
            self._diagnose(followed)
        return followed.diagnosis or Diagnosis()

    @contextmanager
    def stopping(self, *tests: Callable[[], bool]) -> Iterator[None]:
        """Inside this block, a call to a workspace raises `GivesWay` once a test is true."""
        outer, self._stops_if = self._stops_if, tests
        try:
            yield
        finally:
            self._stops_if = outer

    def catch_up(self) -> bool:
        """Do one piece of waiting work. False if there was none."""
        try:
            if outdated := next((f for f in self._followed.values() if f.diagnosis is None), None):
                self._diagnose(outdated, self._editor.has_request)
            elif self._chores:
                self._chores.pop()()
            else:
                return False
        except BaseException as error:
            self._editor.log_failure(error)
        return True

    def save_caches(self) -> None:
        for each in self._followed.values():
            each.project.save_cache()

    def _follow(self, location: Location, as_shown: str) -> _Followed:
        """`as_shown` is a file or a folder of the project, as the editor spells it."""
        if location not in self._followed:
            project = OpenProject(location, self._flags, self._codec, self._progress)
            project.shown_root = _spelled_like(as_shown, location.root)
            editor = self._editor
            watcher = Watcher(location, project.start, editor.files_changed, editor.cannot_watch)
            self._followed[location] = _Followed(project, watcher)
        return self._followed[location]

    def _drop_unwanted(self) -> None:
        """The projects that have no open file, and no part in the editor's folders."""
        for location, each in list(self._followed.items()):
            start, folders = each.project.start, self._folders.values()
            is_near = any(
                is_within(start, f, os.sep) or is_within(f, start, os.sep) for f in folders
            )
            if not (is_near or each.project.buffers):
                each.watcher.stop()
                self._publish(self._followed.pop(location), {})

    def _progress(self, done: int, total: int) -> None:
        self._bar.report(done, total)
        if any(test() for test in self._stops_if):
            raise GivesWay

    def _diagnose(self, followed: _Followed, *stops_if: Callable[[], bool]) -> None:
        """A newer edit stops it too, unless the project is still loading."""
        project, title = followed.project, f"Loading {os.path.basename(followed.project.start)}"
        followed.diagnosis = Diagnosis()
        # A folder is loaded before any file is open, and an open file needs more of it.
        is_loading, followed.is_loaded = not followed.is_loaded, bool(project.buffers)
        if is_loading:
            self._chores += [project.save_cache, shorten_pauses]
        tests = () if is_loading else (self._editor.has_newer_edit, *stops_if)
        try:
            with self._bar.shown(title) if is_loading else nullcontext(), self.stopping(*tests):
                followed.diagnosis = diagnose(project)
            if self._editor.has_newer_edit():
                raise GivesWay
            found = diagnostics_of(project, followed.diagnosis)
        except GivesWay:
            followed.diagnosis = None
            return
        except CannotRun as error:
            found = diagnostics_of_failure(project, error, str(error))
        except BaseException as error:  # A panic in a compiled dependency is no `Exception`.
            self._editor.log_failure(error)
            found = diagnostics_of_failure(project, error, describe_crash(error))
        self._publish(followed, found)

    def _publish(self, followed: _Followed, found: Diagnostics) -> None:
        """Only what has changed. Open files come last, and the one just edited last of all."""
        before, followed.published = followed.published, found
        versions = {each.uri: each.version for each in followed.project.buffers.values()}
        awaited, followed.awaited = followed.awaited, set()
        for uri in (*sorted({*before, *found}.difference(versions)), *versions):
            if uri in awaited or before.get(uri) != found.get(uri):
                self._editor.publish(uri, versions.get(uri), found.get(uri, []))


def _holds(location: Location, file: str) -> bool:
    return is_within(file, location.root, os.sep)


def _spelled_like(path: str, root: str) -> str:
    """The root as `path` spells it, which may be through a link."""
    while os.path.realpath(path) != root:
        if path == (path := os.path.dirname(path)):
            return root
    return path
