"""Pairs a head (the disk, the index or a commit) with its base."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from lakelint.errors import CannotRun
from lakelint.tree.base import Tree
from lakelint.tree.changes import DiskChanges, edited, moved_submodules
from lakelint.tree.checkout import Base, Checkout
from lakelint.tree.objects import EntryEdit
from lakelint.tree.patched import PatchedTree
from lakelint.tree.repository import Repository


def from_revisions(
    repository: Repository,
    disk: Tree,
    base: str | None,
    head: str | None,
    staged: bool,
    exact: bool,
) -> Checkout:
    if head is not None:
        tip = repository.commit(head)
        start = None if base is None else _base_commit(repository, base, [tip], exact)
        return in_commit(repository, tip, start)
    if base is None:
        return in_index(repository)
    start = _base_commit(repository, base, [repository.head, *repository.location.merging], exact)
    return in_index(repository, start) if staged else on_disk(repository, disk, start)


def on_disk(repository: Repository, disk: Tree, base: str) -> Checkout:
    """The working tree against a commit. What a sparse checkout leaves out comes from git."""
    absent = {path: entry for path, entry in repository.left_out().items() if not disk.kind(path)}
    head = PatchedTree(disk, repository.objects.read, absent) if absent else disk
    changes = DiskChanges(repository, base, head)
    before = Base(
        repository.tree(base),
        base,
        changes.edited,
        changes.moved_submodules,
        changes.note_rewritten,
    )
    return Checkout(repository.location.root, head, ("",), before)


def in_commit(repository: Repository, head: str, base: str | None) -> Checkout:
    tree = repository.tree(head)
    checkout = Checkout(repository.location.root, tree, ("",))
    if base is None:
        return checkout
    before = repository.tree(base)
    edits = cache(lambda: dict(tree.edits_since(before)))
    return checkout._replace(base=_base(before, base, edits))


def in_index(repository: Repository, base: str | None = None) -> Checkout:
    """What is being committed. With no `base`, a merge's other side is not counted as new."""
    commit = repository.head if base is None else base
    edits = repository.staged_since(commit)
    before: Tree = repository.tree(commit)
    head = PatchedTree(
        before, repository.objects.read, {path: new for path, (_, new) in edits.items()}
    )
    if base is None and (merging := repository.location.merging):
        from lakelint.tree.merge import merged_in

        merged = merged_in(repository, merging, edits)
        before = PatchedTree(before, repository.objects.read, merged)
        edits |= {path: edits[path]._replace(old=entry) for path, entry in merged.items()}
    return Checkout(repository.location.root, head, ("",), _base(before, commit, lambda: edits))


def _base(tree: Tree, commit: str, edits: Callable[[], Mapping[str, EntryEdit]]) -> Base:
    return Base(
        tree, commit, lambda suffixes: edited(edits(), suffixes), lambda: moved_submodules(edits())
    )


def _base_commit(repository: Repository, base: str, tips: Sequence[str], exact: bool) -> str:
    """The merge base of a revision and the head, which has several tips during a merge."""
    commit = repository.commit(base)
    if exact or commit in tips:
        return commit
    if tips[0] and (found := repository.merge_base(commit, *tips)):
        return found
    advice = "pass --exact to compare with it directly"
    if repository.location.is_shallow:
        advice = f"this clone is shallow, so run `git fetch --unshallow`, or {advice}"
    raise CannotRun(f"`{base}` and the head have no common ancestor: {advice}")
