"""Works out what a pre-commit or prek hook is being asked to judge."""

import os
from collections.abc import Sequence
from functools import partial

from lakelint.errors import CannotRun
from lakelint.registry import DATA_SUFFIXES, PROJECT_FILES, is_code_migration
from lakelint.tree.base import Tree, is_within, with_folders
from lakelint.tree.checkout import Checkout, Parent
from lakelint.tree.location import locate
from lakelint.tree.pairing import in_commit, in_index, on_disk
from lakelint.tree.project import ProjectTree, TrackedTree
from lakelint.tree.push import push_base
from lakelint.tree.repository import Repository


def open_hook_checkout() -> Checkout:
    """The scope is the paths that a commit or push changes, or everything in a run by hand.

    It is empty if none of them can concern data.
    """
    location, here = locate([])
    disk = ProjectTree(location)
    repository = disk.repository
    # Pushing a whole history, pre-commit names only the branch.
    tip = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
    if tip:
        checkout = _pushed(repository, os.environ.get("PRE_COMMIT_FROM_REF"), tip)
        return _narrowed(checkout, here[0], checkout.head)
    if location.index_file and location.merging:
        return _merged(repository, here[0], disk)
    if location.index_file:
        # The disk shows the same folders as the index, and is far quicker to ask.
        return _narrowed(in_index(repository), here[0], disk)
    return on_disk(repository, TrackedTree(location), repository.head)._replace(scope=here)


def _merged(repository: Repository, folder: str, disk: Tree) -> Checkout:
    """The index against each parent. If it has the same data as one, the merge brings nothing."""
    commits = [repository.head, *repository.location.merging]
    sides = [_narrowed(in_index(repository, commit), folder, disk) for commit in commits]
    scope = sorted({path for side in sides for path in side.scope})
    if not all(side.scope for side in sides):
        return sides[0]._replace(scope=())

    def incoming(own: str) -> list[Checkout]:
        others = (commit for commit in commits if commit != own)
        return [in_commit(repository, c, repository.merge_base(own, c) or "") for c in others]

    bases = filter(None, (side.base for side in sides))
    parents = tuple(Parent(base, partial(incoming, base.commit)) for base in bases)
    return sides[0]._replace(scope=tuple(scope), parents=parents)


def _pushed(repository: Repository, start: str | None, tip: str) -> Checkout:
    """Both sides come from git, as the branch being pushed need not be the one on disk."""
    head = repository.commit(tip)
    if not start:
        return in_commit(repository, head, "")
    base = repository.commit(start)
    fork = repository.merge_base(base, head)
    if fork is None and repository.location.is_shallow:
        raise CannotRun(
            f"`{start}` and `{tip}` have no common ancestor in this shallow clone; "
            "run `git fetch --unshallow`"
        )
    base = push_base(fork or base, head, _default_branch(repository), repository.merge_base)
    return in_commit(repository, head, base)


def _default_branch(repository: Repository) -> str | None:
    """Its last fetched commit, on the remote being pushed to. A range given by hand has none."""
    remote = os.environ.get("PRE_COMMIT_REMOTE_NAME")
    refs = [f"refs/remotes/{remote}/{name}" for name in ("HEAD", "main", "master") if remote]
    return next(filter(None, map(repository.find_commit, refs)), None)


def _narrowed(checkout: Checkout, folder: str, tree: Tree) -> Checkout:
    """`folder` is below the root where prek runs the hooks of a nested project."""
    assert checkout.base is not None
    paths = [path for path in checkout.base.changed(("",)) if is_within(path, folder)]
    submodules = [path for path in checkout.base.moved_submodules() if is_within(path, folder)]
    return checkout._replace(scope=(*(paths if _concern_data(paths, tree) else ()), *submodules))


def _concern_data(paths: Sequence[str], tree: Tree) -> bool:
    if any(path.lower().endswith(DATA_SUFFIXES) or is_code_migration(path) for path in paths):
        return True
    if any(path.endswith(".xml") and "changelog" in path.lower() for path in paths):
        return True
    # Any file counts inside a print or a dbt project.
    folders = {path.rpartition("/")[0] for path in with_folders(paths)}
    return any(name in tree.entries(folder) for folder in folders for name in PROJECT_FILES)
