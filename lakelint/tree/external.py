"""External checkouts: those that `--with` names, which are read for their consumers.

Each is a tree of its own that has all its files in one top folder. No repository can have a folder
of that name, so a path tells whose file it is. Installed packages are external in the same way.
"""

import os
from collections.abc import Callable, Mapping, Sequence

from lakelint.errors import CannotRun
from lakelint.tree.base import PathKind, Tree, is_within
from lakelint.tree.location import Location, find_repository
from lakelint.tree.project import ProjectTree
from lakelint.tree.working import WorkingTree

_MARK = "\0"
INSTALLED = f"{_MARK}./"  # Starts the path of each installed file.


def is_external(path: str) -> bool:
    return path.startswith(_MARK)


def is_installed(path: str) -> bool:
    return path.startswith(INSTALLED)


def installed_path(path: str) -> str:
    """The name under which `InstalledTree` has a path of this checkout."""
    return INSTALLED + path


def on_disk(path: str) -> str:
    """The path from this checkout's root to a file of any checkout."""
    if not is_external(path) or is_installed(path):
        return path.removeprefix(INSTALLED)
    top, slash, rest = path[1:].partition("/")
    return top.replace(_MARK, "/") + slash + rest


class ExternalTree(Tree):
    def __init__(self, tree: Tree, folder: str) -> None:
        """`folder` is where it lies, from this checkout's root."""
        self.folder = folder
        self.top = _MARK + folder.replace("/", _MARK)
        self._tree = tree

    def entries(self, folder: str) -> Mapping[str, PathKind]:
        if not folder:
            return {self.top: PathKind.FOLDER}
        return self._tree.entries(self._own(folder)) if is_within(folder, self.top) else {}

    def link_target(self, path: str) -> str:
        return self._tree.link_target(self._own(path))

    def content(self, path: str) -> bytes:
        return self._tree.content(self._own(path))

    def is_ignored(self, path: str, kind: PathKind) -> bool:
        return path != self.top and self._tree.is_ignored(self._own(path), kind)

    def walks(self, folder: str) -> bool:
        """Whether it reads a folder that is named from this checkout's root."""
        inside = folder[len(self.folder) + 1 :]
        return is_within(folder, self.folder) and _is_entered(self._tree, inside)

    def _own(self, path: str) -> str:
        return path[len(self.top) + 1 :]


class InstalledTree(ExternalTree):
    """This checkout's own disk, where packages are installed that git does not hold."""

    def __init__(self, root: str, changed: Callable[[tuple[str, ...]], list[str]] | None) -> None:
        """`changed` is that of the run's base, which may ask for other packages than the head."""
        super().__init__(WorkingTree(root), ".")
        self.changed = changed


def open_external(folders: Sequence[str], root: str, head: Tree) -> tuple[ExternalTree, ...]:
    """For folders as the user typed them. One that is read anyway is left out."""
    real = {os.path.realpath(folder): folder for folder in folders}
    found: list[ExternalTree] = []
    for path, typed in sorted(real.items()):
        if not os.path.isdir(path):
            raise CannotRun(f"the other checkout {typed} is not a folder")
        if is_within(root, path, os.sep):
            raise CannotRun(f"the other checkout {typed} holds the one being checked")
        if not os.listdir(path):
            raise CannotRun(f"the other checkout {typed} is empty")
        relative = Location(root).relative(path)
        if not _is_entered(head, relative) and not any(each.walks(relative) for each in found):
            location = find_repository(path)
            location = location if location and location.root == path else Location(path)
            found.append(ExternalTree(ProjectTree(location), relative))
    return tuple(found)


def _is_entered(tree: Tree, folder: str) -> bool:
    return tree.is_walked(folder) and tree.kind(folder) is PathKind.FOLDER
