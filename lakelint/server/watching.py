"""Follows a checkout on disk. Many editors report no change that they did not make themselves."""

import os
from collections.abc import Callable, Iterable
from threading import Event, Thread

from watchfiles import Change, watch

from lakelint.registry import READ_SUFFIXES
from lakelint.tree.base import is_within
from lakelint.tree.location import Location

# What decides HEAD, or which files are tracked and ignored.
_GIT_STATE = ("HEAD", "MERGE_HEAD", "index", "packed-refs", "tables.list", "exclude")
_STEP_MS = 50  # Changes are passed on once there has been none for this long.


class Watcher:
    def __init__(
        self,
        location: Location,
        start: str,
        on_change: Callable[[list[str]], None],
        on_failure: Callable[[str], None],
    ) -> None:
        """Returns once it is watching. It calls back from a thread of its own."""
        self._location = location
        self._ready, self._stop = Event(), Event()
        folders = [start]
        if location.git_dir and not is_within(location.common_dir, start, os.sep):
            folders.append(location.common_dir)  # A linked worktree's state is in there.
        Thread(target=self._run, args=(folders, on_change, on_failure), daemon=True).start()
        self._ready.wait()

    def stop(self) -> None:
        self._stop.set()

    def _run(
        self,
        folders: Iterable[str],
        on_change: Callable[[list[str]], None],
        on_failure: Callable[[str], None],
    ) -> None:
        try:
            for changes in watch(
                *folders,
                watch_filter=self._matters,
                step=_STEP_MS,
                stop_event=self._stop,
                rust_timeout=_STEP_MS,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            ):
                self._ready.set()
                if changes:
                    on_change([path for _, path in changes])
        except (OSError, RuntimeError) as error:
            on_failure(str(error))
        finally:
            self._ready.set()

    def _matters(self, change: Change, path: str) -> bool:
        if is_in_git(self._location, path):
            is_branch = f"{os.sep}heads{os.sep}" in path and not path.endswith(".lock")
            return is_branch or os.path.basename(path) in _GIT_STATE
        # What is not a file may be a folder, or have been one.
        return path.lower().endswith((*READ_SUFFIXES, ".gitignore")) or not os.path.isfile(path)


def is_in_git(location: Location, path: str) -> bool:
    return bool(location.git_dir) and is_within(path, location.common_dir, os.sep)
