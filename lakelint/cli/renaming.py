"""`lakelint rename`."""

import os
from collections.abc import Iterator, Sequence

from lakelint.cli.console import show, tell
from lakelint.documents import Documents
from lakelint.errors import CannotRun
from lakelint.findings.renaming import RenamePlan
from lakelint.report.renaming import render
from lakelint.report.terminal import printable
from lakelint.selection.rewriting import FileRewrite, rewrite
from lakelint.tree.opening import open_checkout
from lakelint.workspace import Workspace
from lakelint.writing import write_together


def rename(
    target: str,
    new: str,
    others: Sequence[str],
    format: str,
    *,
    through: bool,
    diff: bool,
    partial: bool,
    use_cache: bool,
) -> int:
    checkout = open_checkout([]).with_others(others)
    with Workspace(checkout, use_cache=use_cache) as workspace:
        plan = workspace.rename(target, new, through=through)
        documents = workspace.context().documents
        rewrites = _rewrites(documents, plan)
    is_written = not diff and (partial or not plan.obstacles)
    if is_written:
        _write(checkout.root, rewrites, plan)
    report = render(plan, format, checkout.root, is_written=is_written, is_asked=not diff)
    if diff and format == "text":
        from lakelint.cli.fixing import show_patch

        show_patch(b"".join(_patch(rewrites, plan, documents)), None)
        tell(report.rstrip("\n"))
    else:
        show(report, for_people=format == "text")
    return int(bool(plan.obstacles))


def _rewrites(documents: Documents, plan: RenamePlan) -> list[FileRewrite]:
    for path in plan.edits:
        if fault := documents[path].read_fault:
            raise CannotRun(f"cannot edit {path}: {fault.message}")
    return [rewrite(documents, path, edits) for path, edits in plan.edits.items()]


def _write(root: str, rewrites: Sequence[FileRewrite], plan: RenamePlan) -> None:
    moves = {os.path.join(root, old): os.path.join(root, new) for old, new in plan.moves.items()}
    for each in rewrites:
        if not each.is_current(root):
            raise CannotRun(f"{each.path} has changed since it was read; no file was changed")
    for old, new in moves.items():
        if os.path.lexists(new) and not os.path.samefile(old, new):
            raise CannotRun(f"{new} exists already; no file was changed")
    write_together({os.path.join(root, each.path): each.after for each in rewrites}, moves)


def _patch(
    rewrites: Sequence[FileRewrite], plan: RenamePlan, documents: Documents
) -> Iterator[bytes]:
    """A patch for `git apply`, with git's headers for the files that move."""
    from lakelint.cli.fixing import patch_without_secrets

    by_path = {each.path: each for each in rewrites}
    for path in sorted({*by_path, *plan.moves}):
        old, new = (os.fsencode(printable(each)) for each in (path, plan.moves.get(path, path)))
        yield b"diff --git a/%s b/%s\n" % (old, new)
        if old != new:
            yield b"rename from %s\nrename to %s\n" % (old, new)
        if path in by_path:
            before, _, *hunks = patch_without_secrets(by_path[path], documents, "no --diff")
            yield from (before, b"+++ b/%s\n" % new, *hunks)
