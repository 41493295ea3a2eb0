"""The parts of the summary about edits that fail nothing: logic, stored rows and additions."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from lakelint.findings.change import Change, some_names
from lakelint.findings.logic import MOST_REMARKED_EDITS, EditKind, Remark, Rewrite, Risk
from lakelint.report.evidence import MOST_LISTED
from lakelint.report.excerpts import diff_lines
from lakelint.report.logic import MOST_NAMED, LogicEntry
from lakelint.report.markdown_text import code, code_block, prose
from lakelint.report.refresh import Refresh
from lakelint.report.wording import counted

MOST_EFFECTS = 8
MOST_EDITS = 8
MOST_UNREAD = 6
MOST_REMOVED = 20


def entry_block(entry: LogicEntry, link: str) -> str:
    mark = "🟠" if entry.risk < Risk.VALUES else "🔵"
    subject = _in_words(entry.cause, [each.name for each in entry.tables])
    first, *others = map(prose, entry.sentences(MOST_EFFECTS))
    parts = [f"{mark} {subject}: **{first}** ({link})", "\n".join(f"- {each}" for each in others)]
    if lines := entry.diff(MOST_EDITS):
        parts.append(code_block(lines))
    reach = entry.reach(names=True)
    parts.append(f"{prose(reach[0].upper() + reach[1:])}.")
    return "\n\n".join(filter(None, parts))


def refresh_section(refresh: Refresh) -> str:
    parts = []
    if refresh.tables:
        count = counted(len(refresh.tables), "incremental table")
        parts.append(f"The stored rows of {count} stay as they are until a full refresh: ")
        parts[-1] += named(refresh.tables)
    if refresh.command:
        parts.append(code_block([refresh.command], "sh", is_whole=True))
    if refresh.pinned:
        parts.append(
            "A table with `full_refresh: false` ignores `--full-refresh`, and keeps its stored "
            f"rows until you backfill it or lift that setting: {named(refresh.pinned)}"
        )
    if refresh.snapshots:
        parts.append(
            "A snapshot keeps its history, and may record the new values as new versions: "
            + named(refresh.snapshots)
        )
    return "\n\n".join(["### Stored rows", *parts]) if parts else ""


def remark_items(remarks: Sequence[Remark]) -> Iterator[str]:
    """An item of a list for each remark, or for all that say the same of several tables."""
    alike: dict[tuple[str, tuple[Rewrite, ...]], list[Remark]] = defaultdict(list)
    for remark in remarks:
        alike[remark.words, remark.edits].append(remark)
    for (words, edits), own in alike.items():
        names = [each.asset for each in own if each.asset]
        subject = f"Each of {named(names)}" if len(set(names)) > 1 else named(names)
        item = f"- {subject} {prose(words)}" if names else f"- {prose(words)}"
        if lines := diff_lines(edits[:MOST_REMARKED_EDITS]):
            if (rest := len(edits) - MOST_REMARKED_EDITS) > 0:
                lines.append(f"# and {counted(rest, 'more edit')}")
            item += "".join(f"\n  {line}" for line in code_block(lines).split("\n"))
        yield item


def removal_items(removals: Sequence[Change], nulls: Collection[tuple[str, str]]) -> Iterator[str]:
    """Items of a list, for the tables and the columns that are removed with no known reader."""
    columns: dict[str, list[str]] = defaultdict(list)
    for change in removals:
        if change.column:
            columns[change.asset].append(change.column)
    if tables := [change.asset for change in removals if not change.column]:
        yield f"- {named(tables, MOST_REMOVED)} {'are' if len(set(tables)) > 1 else 'is'} removed"
    for table, own in columns.items():
        empty = [column for column in own if (table, column.lower()) in nulls]
        note = f" (always null: {named(empty, MOST_REMOVED)})" if empty else ""
        note = ", which held only nulls" if empty == own else note
        yield f"- {code(table)} removes {named(own, MOST_REMOVED)}{note}"


def alike_block(changes: Sequence[Change]) -> str:
    """One paragraph for a column whose type changes in the same way in many tables."""
    first, tables = changes[0], [change.asset for change in changes]
    readers = [c.name for each in changes for c in (*each.broken, *each.impacted, *each.revalidate)]
    edit = f"{code(first.column or '')} changes from {prose(first.before)} to {prose(first.after)}"
    used = f"\n\nRead by {counted(len(set(readers)), 'consumer')}: {named(readers)}"
    return f"{edit} in {counted(len(tables), 'table')}: {named(tables)}{used if readers else ''}"


def file_items(
    files: Mapping[str, set[EditKind]], unread: Sequence[str], deleted: int
) -> Iterator[str]:
    """An item of a list for each kind of edit that changes no data, and for unread files."""
    alike: dict[str, list[str]] = defaultdict(list)
    for path, kinds in files.items():
        harmless = [kind for kind in EditKind if kind in kinds - {EditKind.OTHER, EditKind.TAGS}]
        words = f"{' and '.join(kind.value for kind in harmless)} changed"
        words = f"Only {words}" if len(harmless) == len(kinds) else f"Also, {words}"
        alike[words].append(path.rpartition("/")[2])
    yield from (f"- {words}: {named(names)}" for words, names in alike.items())
    kept = len(unread) - deleted
    fates = (("other changed file", unread[:kept]), ("deleted file", unread[kept:]))
    parts = [f"{counted(len(own), noun)} ({named(own, MOST_UNREAD)})" for noun, own in fates if own]
    if parts:
        yield f"- Not read by lakelint, so not checked: {' and '.join(parts)}"


def named(names: Sequence[str], most: int = MOST_LISTED) -> str:
    return some_names(list(map(code, dict.fromkeys(names))), most)


def _in_words(cause: str, tables: Sequence[str]) -> str:
    names = named(tables, MOST_NAMED)
    return f"{prose(cause)}, in {names}" if cause else names
