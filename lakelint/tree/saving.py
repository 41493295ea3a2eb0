"""Keeps a checkout's trees when files were only saved, so that nothing is listed again."""

from collections.abc import Collection

from lakelint.tree.checkout import Checkout
from lakelint.tree.project import ProjectTree


def after_saving(earlier: Checkout, now: Checkout, paths: Collection[str]) -> Checkout:
    """`now` was just opened, and of the files in `earlier` only `paths` have changed on disk.

    If more than their contents changed, or git's index or the base did, the answer is `now`.
    """
    old, new, base = earlier.head, now.head, earlier.base
    is_same_base = base.is_like(now.base) if base else now.base is None
    if not (isinstance(old, ProjectTree) and isinstance(new, ProjectTree) and is_same_base):
        return now
    if not old.lists_alike(new, paths):
        return now
    if base and base.note_rewritten:
        base.note_rewritten(paths)
    return now._replace(head=old, base=base)
