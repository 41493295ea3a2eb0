"""Finds the files that may use a column or a table, and that no job stands for."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import islice, pairwise

from lakelint.checks.breaking.foreign_files import SELECTS_ALL, ForeignFiles
from lakelint.checks.context import Context
from lakelint.graph.walk import Visit
from lakelint.model.jobs import Job
from lakelint.model.tables import Table
from lakelint.renaming.draft import RenameDraft
from lakelint.sql.lexer import TokenKind, blanked

CANNOT_READ = "it has the name, and cannot be read: {}"
NOT_RUN = "it has the name, in a macro or a disabled model that lakelint does not follow"

_BLOCK = re.compile(r"\{%-?\s*macro\s+(\w+)")


def note_foreign(context: Context, draft: RenameDraft, visits: Sequence[Visit]) -> None:
    """Notes the scripts and other files in no known format that name a visited table or column."""
    edited = draft.edits()
    for consumer in ForeignFiles(context).consumers(visits, (), {}):
        path = consumer.span.path
        if path in edited:  # A model is a link to it.
            continue
        # JSON with no query in it is most often a dump of a schema, or a tool's output.
        is_data = path.lower().endswith(".json") and not any(draft.words(path, "select"))
        if is_data or consumer.reason == SELECTS_ALL:
            draft.unchecked.setdefault(consumer.span, consumer.reason)
        else:
            draft.block(consumer.span, consumer.reason)


def note_unreadable(
    context: Context, draft: RenameDraft, word: str, tables: Collection[str]
) -> None:
    for path, faults in context.graph.catalog.faults.items():
        names_table = any(any(draft.words(path, table)) for table in tables)
        for at in draft.words(path, word) if names_table else ():
            if not draft.is_edited(at):
                draft.block(at, CANNOT_READ.format(faults[0].message))
                break


def spelled_out(tables: Iterable[Table]) -> list[str]:
    """Patterns for each table's name after its schema, or after a tag that gives a schema."""
    places = {n.parts[-2:] for t in tables for n in t.names if n.space == "table" and n.parts[1:]}
    return [
        rf"""(?i:(?:\b{re.escape(schema)}|\}}\}})["`]?\.["`]?{re.escape(name)}\b)"""
        for schema, name in sorted(places)
    ]


def refs_to(names: Iterable[str]) -> str:
    return rf"""\bref\s*\(\s*['"](?:{"|".join(map(re.escape, names))})['"]"""


def note_idle_templates(
    context: Context, draft: RenameDraft, word: str, patterns: Sequence[str], jobs: Collection[Job]
) -> None:
    """Notes the disabled models and the macros that have a word, and match a pattern of its table.

    The `jobs` have been dealt with, and so have the macros that they call.
    """
    if not patterns:
        return
    catalog, seen = context.graph.catalog, {job.path for job in jobs}
    called = {m.rpartition(".")[2] for job in jobs if job.definition for m in job.definition.macros}
    calls = re.compile("|".join(patterns)).search
    for path, units in catalog.units_by_path.items():
        is_idle = all(unit[0] == "dbt" and not catalog.outlines[unit].writes for unit in units)
        if not (is_idle and path.endswith(".sql") and path not in seen and calls(draft.text(path))):
            continue
        if any(job.steps and not job.stopped for job in catalog.in_file(path)):
            continue
        code = blanked(draft.text(path), TokenKind.COMMENT)
        blocks = list(_BLOCK.finditer(code))
        starts = [0, *(block.start() for block in blocks), len(code)]
        for name, (start, end) in zip(["", *(b[1] for b in blocks)], pairwise(starts), strict=True):
            if name not in called and calls(code, start, end):
                words = (at for at in draft.words(path, word, start, end) if code[at.start] != " ")
                for at in islice((each for each in words if not draft.is_edited(each)), 1):
                    draft.block(at, NOT_RUN)
