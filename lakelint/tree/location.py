"""Finds the root that a run's paths are relative to. Nothing here runs git or dulwich."""

import os
import stat
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lakelint.errors import CannotRun
from lakelint.registry import PROJECT_FILES
from lakelint.tree.base import is_within

_SETTINGS = ".lakelint.yaml"
_MERGED = "GITHEAD_"
# Files that govern what lies below them.
_GOVERNING = ("_domain.yaml", "_domain.yml", "_system.yaml", "_system.yml", *PROJECT_FILES)


class Location(NamedTuple):
    root: str  # Absolute, with links resolved.
    git_dir: str | None = None
    is_named: bool = False  # By GIT_DIR, so that looking in the root does not find it.
    index_file: str | None = None  # The index that is being committed, if not the usual one.
    # The part of a root that can be walked, where it is no project's own: a home folder, say.
    reach: tuple[str, ...] = ("",)

    @property
    def common_dir(self) -> str:
        """Where the objects and the settings are, which linked worktrees share."""
        assert self.git_dir is not None
        return os.path.realpath(_pointed_to(self.git_dir, "commondir") or self.git_dir)

    @property
    def is_shallow(self) -> bool:
        return os.path.exists(os.path.join(self.common_dir, "shallow"))

    @property
    def may_be_sparse(self) -> bool:
        assert self.git_dir is not None
        return os.path.exists(os.path.join(self.git_dir, "info", "sparse-checkout"))

    @property
    def merging(self) -> list[str]:
        """The commits that are being merged into HEAD."""
        assert self.git_dir is not None
        try:
            with open(os.path.join(self.git_dir, "MERGE_HEAD"), encoding="ascii") as file:
                return file.read().split()
        except FileNotFoundError:
            # For `pre-merge-commit`, git has not written that file yet, and sets GITHEAD_<id>.
            names = os.environ if self.index_file else ()
            return [n.removeprefix(_MERGED).lower() for n in sorted(names) if n.startswith(_MERGED)]

    def relative(self, path: str) -> str:
        """An absolute path as the trees spell it."""
        inside = os.path.relpath(path, self.root).replace(os.sep, "/")
        return "" if inside == "." else inside


def locate(paths: Sequence[str]) -> tuple[Location, tuple[str, ...]]:
    """The root for paths as the user typed them, and each of them relative to it."""
    real = [real_path(path) for path in paths or ["."]]
    folders = {path if os.path.isdir(path) else os.path.dirname(path) for path in real}
    common = os.path.commonpath(list(folders))
    location = find_repository(common) or _plain_folder(common, real)
    return location, tuple(location.relative(path) for path in real)


def real_path(path: str) -> str:
    """Resolves linked folders. A link to a file stays, for a tree to follow or refuse."""
    if os.path.isdir(path):
        return os.path.realpath(path)
    folder, name = os.path.split(path)
    return os.path.normpath(os.path.join(os.path.realpath(folder), name))


def find_repository(folder: str) -> Location | None:
    """The repository that holds a folder. Git's variables describe only the current one."""
    found = _discover(folder)
    if not ("GIT_DIR" in os.environ or "GIT_INDEX_FILE" in os.environ):
        return found
    current = _current_repository()
    if current is None or not is_within(folder, current.root, os.sep):
        return found
    if found and found.root != current.root and is_within(found.root, current.root, os.sep):
        return found
    return current


def _discover(folder: str) -> Location | None:
    for root in _upwards(folder):
        git_dir = _pointed_to(root, ".git", prefix="gitdir: ") or os.path.join(root, ".git")
        if os.path.lexists(os.path.join(git_dir, "HEAD")):
            return Location(root, os.path.realpath(git_dir))
    return None


def _current_repository() -> Location | None:
    location = _discover(os.getcwd())
    if named := os.environ.get("GIT_DIR"):
        git_dir = os.path.realpath(named)
        if not os.path.lexists(os.path.join(git_dir, "HEAD")):
            raise CannotRun(f"GIT_DIR names {named}, which is not a git repository")
        if location is None or location.git_dir != git_dir:
            root = os.path.realpath(os.environ.get("GIT_WORK_TREE", "."))
            location = Location(root, git_dir, is_named=True)
    if location and (index_file := os.environ.get("GIT_INDEX_FILE")):
        return location._replace(index_file=os.path.join(location.root, index_file))
    return location


def _pointed_to(folder: str, name: str, prefix: str = "") -> str | None:
    """The path that one of git's one-line pointer files holds."""
    path = os.path.join(folder, name)
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return os.path.join(folder, os.fsdecode(file.readline()).strip().removeprefix(prefix))


def _plain_folder(common: str, paths: Sequence[str]) -> Location:
    """Outside git: the current folder or the paths' own, widened to what governs them."""
    start = os.getcwd()
    if not is_within(common, start, os.sep) or _is_shared(start):
        start = common
    root = own = common
    for folder in _upwards(common):
        if folder != common and _is_public(folder):
            break
        has_settings = os.path.isfile(os.path.join(folder, _SETTINGS))
        governs = any(os.path.isfile(os.path.join(folder, name)) for name in _GOVERNING)
        if has_settings or governs or folder == start:
            root = folder
            own = own if _is_shared(folder) else folder
        if has_settings:
            break
    location = Location(root)
    reach = paths if _is_shared(own) else [own]
    return location._replace(reach=tuple(location.relative(path) for path in reach))


def _is_shared(folder: str) -> bool:
    home = os.path.realpath(os.path.expanduser("~"))
    return _is_public(folder) or is_within(home, folder, os.sep)


def _is_public(folder: str) -> bool:
    """Whether this is the top of the file system, or a folder like /tmp."""
    if folder == os.path.dirname(folder):
        return True
    return os.path.isdir(folder) and bool(os.stat(folder).st_mode & stat.S_ISVTX)


def _upwards(folder: str) -> Iterator[str]:
    yield folder
    while folder != (folder := os.path.dirname(folder)):
        yield folder
