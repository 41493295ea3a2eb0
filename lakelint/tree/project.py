"""The files on disk that belong to a project, and the repository behind them."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from lakelint.errors import CannotRun
from lakelint.tree.base import PathKind, with_folders
from lakelint.tree.location import Location
from lakelint.tree.working import WorkingTree

if TYPE_CHECKING:
    from lakelint.tree.repository import IgnoreRules, Repository

# What marks a folder as installed packages, which carry other people's data files.
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})


class ProjectTree(WorkingTree):
    """Walks pass over ignored files, virtual environments and nested repositories."""

    def __init__(
        self, location: Location, scope: tuple[str, ...] = ("",), *, use_git: bool = True
    ) -> None:
        super().__init__(location.root)
        self._location = location
        self._scope = scope
        self._use_git = use_git
        self._walked: dict[tuple[str, ...], list[str]] = {}
        self._index_stamp = _stamp_of_index(location)

    def walk(self, start: str = "", suffixes: tuple[str, ...] = ("",)) -> Iterator[str]:
        """A walk from the root is kept, since an editor asks for the same after each edit."""
        if start:
            return super().walk(start, suffixes)
        if suffixes not in self._walked:
            self._walked[suffixes] = list(super().walk(start, suffixes))
        return iter(self._walked[suffixes])

    def lists_alike(self, later: "ProjectTree", paths: Collection[str]) -> bool:
        """Whether the same files are there and are ignored, given that only `paths` changed."""
        if (self._location, self._index_stamp) != (later._location, later._index_stamp):
            return False
        return all(
            path.rpartition("/")[0] in self._listed
            and "/.git" not in f"/{path}"
            and self.resolve(path) == path
            and {self.kind(path), later.kind(path)} in ({PathKind.FILE}, {None})
            for path in paths
        )

    @cached_property
    def repository(self) -> "Repository":
        """Opened on first use, which checking a named file never comes to."""
        if self._location.git_dir is None:
            raise CannotRun(
                f"{self._location.root} is not in a git repository, so there is no revision to "
                "read; run lakelint inside one, on the paths of that one"
            )
        from lakelint.tree.git_program import open_with_git

        if self._use_git and (repository := open_with_git(self._location)):
            return repository
        from lakelint.tree.dulwich_repository import DulwichRepository

        return DulwichRepository(self._location)

    def is_ignored(self, path: str, kind: PathKind) -> bool:
        if kind is not PathKind.FOLDER:
            return self._ignore_rules(path, kind)
        if path.rpartition("/")[2] == ".git" or self._is_out_of_reach(path):
            return True
        return self._ignore_rules(path, kind) or self._is_foreign(path)

    def _is_out_of_reach(self, folder: str) -> bool:
        reach = self._location.reach
        if "" in reach:
            return False
        return folder not in with_folders(reach) and with_folders([folder]).isdisjoint(reach)

    def _is_foreign(self, folder: str) -> bool:
        names = self.entries(folder).keys()
        is_environment = not names.isdisjoint(_ENVIRONMENT_MARKS)
        if self._location.git_dir is None:
            return is_environment
        if not is_environment and ".git" not in names:
            return False
        return all(path == folder for path in self.repository.tracked(folder))

    @cached_property
    def _ignore_rules(self) -> "IgnoreRules":
        if self._location.git_dir:
            return self.repository.ignore_rules(self, self._scope)
        from lakelint.tree.ignore_files import IgnoreFiles, user_excludes

        return IgnoreFiles(self, [user_excludes()])


def _stamp_of_index(location: Location) -> tuple[int, ...]:
    """Git writes its index as a new file each time."""
    if location.git_dir:
        with suppress(OSError):
            found = os.stat(location.index_file or os.path.join(location.git_dir, "index"))
            return found.st_ino, found.st_size, found.st_mtime_ns
    return ()


class TrackedTree(ProjectTree):
    """Walks pass over whatever is not in the index."""

    def is_ignored(self, path: str, kind: PathKind) -> bool:
        return path not in self._tracked

    @cached_property
    def _tracked(self) -> set[str]:
        return with_folders(self.repository.tracked())
