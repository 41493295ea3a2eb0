"""Which files differ between a base and a head."""

import os
from collections.abc import Mapping

from lakelint.tree.base import Kind, Tree, Unreadable, with_folders
from lakelint.tree.objects import Edit, Entry, blob_id
from lakelint.tree.repository import Repository


def edited(edits: Mapping[str, Edit], suffixes: tuple[str, ...]) -> list[str]:
    """The files whose content differs: not submodules, nor a change of mode alone."""
    return sorted(
        path
        for path, (old, new) in edits.items()
        if old != new
        and path.lower().endswith(suffixes)
        and any(side and side.kind is not Kind.OTHER for side in (old, new))
    )


def edited_on_disk(
    repository: Repository, commit: str, disk: Tree, suffixes: tuple[str, ...]
) -> list[str]:
    suspects = repository.maybe_changed_since(commit, disk, suffixes)
    algorithm = repository.objects.algorithm
    return sorted(path for path, old in suspects.items() if _differs(disk, path, old, algorithm))


def _differs(disk: Tree, path: str, old: Entry | None, algorithm: str) -> bool:
    existed = old is not None and old.kind is not Kind.OTHER
    exists = _is_walked(disk, path)
    if old is None or not (existed and exists):
        return existed != exists
    if disk.kind(path) is not old.kind:
        return True
    try:
        is_link = old.kind is Kind.LINK
        content = os.fsencode(disk.link_target(path)) if is_link else disk.content(path)
    except Unreadable:
        return True
    # With core.autocrlf or an eol attribute, git stores LF and checks out CRLF.
    spellings = {content, content.replace(b"\r\n", b"\n")}
    return all(blob_id(spelling, algorithm) != old.id for spelling in spellings)


def _is_walked(tree: Tree, path: str) -> bool:
    """Whether a walk from the root comes to this file."""
    for step in sorted(with_folders([path])):
        kind = tree.kind(step)
        expected = (Kind.FILE, Kind.LINK) if step == path else (Kind.FOLDER,)
        if kind is None or kind not in expected or tree.is_ignored(step, kind):
            return False
    return True
