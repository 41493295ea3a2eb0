"""What `lakelint rename` says it did, or would do."""

from collections.abc import Iterator

from lakelint.findings.renaming import Obstacle, RenamePlan
from lakelint.masking import masked
from lakelint.report.json_text import json_text
from lakelint.report.paths import ShowPath, from_working_directory
from lakelint.report.terminal import printable
from lakelint.report.wording import counted


def render(plan: RenamePlan, format: str, root: str, *, is_written: bool, is_asked: bool) -> str:
    """`is_asked` says whether the files were to be written, and `is_written` whether they were."""
    shown = from_working_directory(root)
    if format == "json":
        return _json(plan, shown, is_written)
    return "".join(
        f"{printable(masked(line))}\n" for line in _text(plan, shown, is_written, is_asked)
    )


def obstacles(plan: RenamePlan, shown: ShowPath) -> Iterator[str]:
    return (_at(each, "cannot edit", shown) for each in plan.obstacles)


def cautions(plan: RenamePlan, shown: ShowPath) -> Iterator[str]:
    """What is left to see to after the rename."""
    yield from (_at(each, "check", shown) for each in plan.unchecked)
    for table in plan.tables:
        if table.refresh:
            yield f"{table.asset}: {table.refresh}"
        if table.is_public:
            yield f"{table.asset}: it is public, so readers outside this repository may break"


def _at(place: Obstacle, kind: str, shown: ShowPath) -> str:
    path, line, column, _ = place.span
    return f"{shown(path)}:{line}:{column}: {kind}: {place.reason}"


def _text(plan: RenamePlan, shown: ShowPath, is_written: bool, is_asked: bool) -> Iterator[str]:
    paths = sorted({*plan.edits, *plan.moves})
    for path in paths if is_written else ():
        yield (
            f"moved {shown(path)} to {shown(plan.moves[path])}"
            if path in plan.moves
            else f"edited {shown(path)}"
        )
    yield from obstacles(plan, shown)
    yield from cautions(plan, shown)
    change = f"{plan.old} to {plan.new} in {counted(len(paths), 'file')}"
    left = f"{counted(len(plan.obstacles), 'place')} to edit by hand"
    if is_asked and not is_written:
        yield f"wrote nothing: {left}; --partial writes the rest"
    else:
        verb = "renamed" if is_written else "would rename"
        yield f"{verb} {change}, with {left}" if plan.obstacles else f"{verb} {change}"


def _json(plan: RenamePlan, shown: ShowPath, is_written: bool) -> str:
    def place(each: Obstacle) -> dict[str, object]:
        path, line, column, _ = each.span
        return {"path": shown(path), "line": line, "column": column, "reason": masked(each.reason)}

    files = [
        {
            "path": shown(path),
            "edits": len(plan.edits.get(path, ())),
            "moved_to": shown(plan.moves[path]) if path in plan.moves else None,
        }
        for path in sorted({*plan.edits, *plan.moves})
    ]
    tables = [
        {
            "asset": t.asset,
            "path": shown(t.path),
            "public": t.is_public,
            "refresh": t.refresh or None,
        }
        for t in plan.tables
    ]
    answer = {"version": 1, "old": plan.old, "new": plan.new, "written": is_written, "files": files}
    places = {
        "not_edited": [*map(place, plan.obstacles)],
        "to_check": [*map(place, plan.unchecked)],
    }
    return json_text(answer | places | {"tables": tables})
