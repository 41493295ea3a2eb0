"""The macros that a change adds, edits, moves or removes, each with the jobs that call it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from posixpath import basename
from typing import NamedTuple

from lakelint.checks.logic.clause_names import listed
from lakelint.checks.logic.edit_kinds import code_of
from lakelint.checks.logic.edited_text import edited_lines
from lakelint.checks.written import masked_file
from lakelint.findings.logic import Remark, Rewrite
from lakelint.graph.comparison import Comparison
from lakelint.graph.graph import Graph
from lakelint.masking import holds_secret, is_secret_name
from lakelint.model.jinja_blocks import blocks, materializations
from lakelint.model.jobs import Job


class _Block(NamedTuple):
    path: str
    text: str  # With its secrets masked.
    code: list[str]  # Without comments and layout.
    is_secret: bool


class MacroEdit(NamedTuple):
    name: str
    fate: str  # "added", "edited", "moved" or "removed".
    paths: tuple[str, ...]  # Its file at the base, then at the head.
    edits: tuple[Rewrite, ...]  # Empty if they may hold a secret.
    callers: Sequence[Job]  # At the head, directly or through other macros.


def macro_edits(comparison: Comparison, paths: Sequence[str]) -> Iterator[MacroEdit]:
    before, after = _blocks_in(comparison.base, paths), _blocks_in(comparison.head, paths)
    callers: dict[str, list[Job]] = defaultdict(list)
    for job in comparison.after if before or after else ():
        for name in job.definition.macros if job.definition else ():
            callers[name.rpartition(".")[2]].append(job)
    for name in {**before, **after}:
        old, new = before.get(name, {}), after.get(name, {})
        pairs = [(old.get(path), new.get(path)) for path in {**old, **new}]
        if len(old) == len(new) == 1:  # It may have moved.
            pairs = list(zip(old.values(), new.values(), strict=True))
        for was, now in pairs:
            sides = [block for block in (was, now) if block]
            if fate := _fate(was, now):
                is_shown = now and fate != "moved" and not any(each.is_secret for each in sides)
                lines = edited_lines(was.text if was else "", now.text) if now and is_shown else []
                edits = tuple(line for line in lines if _is_code(line))
                yield MacroEdit(name, fate, tuple(b.path for b in sides), edits, callers[name])


def remark_on(macro: MacroEdit, differing: Collection[str]) -> Remark:
    """`differing` has the tables whose data may differ."""
    place = f"{'to' if macro.fate == 'moved' else 'in'} `{basename(macro.paths[-1])}`"
    words = f"is {macro.fate} {place}"
    names = [job.tables[0].label if job.tables else job.name for job in macro.callers]
    if names:
        words += f"; it is called by {listed(names)}"
        if macro.fate == "edited" and not any(name in differing for name in names):
            words += ", where no logic change was found"
    elif macro.fate == "edited":
        words += "; no model's SQL was found to call it, though a hook, a test or dbt itself may"
    return Remark(f"macro {macro.name}", words, macro.edits)


def _blocks_in(graph: Graph, paths: Sequence[str]) -> dict[str, dict[str, _Block]]:
    """The macros of some files, by name and then by file."""
    found: dict[str, dict[str, _Block]] = defaultdict(dict)
    for path in paths:
        text = graph.revision.documents[path].text if path.endswith(".sql") else ""
        # A snapshot is a block too, and has a job of its own.
        own = [b for b in blocks(text) if not b.text.lstrip("{%-+ \t\r\n").startswith("snapshot")]
        own += materializations(text)
        is_secret = bool(own) and (holds_secret(text) or any(is_secret_name(b.name) for b in own))
        for name, start, code in own:
            masked = masked_file(text, graph.revision.documents)[start : start + len(code)]
            found[name][path] = _Block(path, masked, code_of(code), is_secret)
    return found


def _fate(old: _Block | None, new: _Block | None) -> str:
    if not (old and new):
        return "added" if new else "removed"
    return "edited" if old.code != new.code else "moved" if old.path != new.path else ""


def _is_code(line: Rewrite) -> bool:
    return any(code_of(side) and "endmacro" not in side[:16] for side in line)
