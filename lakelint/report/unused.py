"""The answer of `lakelint unused`. Text and JSON are its own; other formats show it as notes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from lakelint import report
from lakelint.findings.change import some_names
from lakelint.findings.unused import Undecided, UnusedAnswer, UnusedEntry, UnusedKind
from lakelint.report.json_text import json_text
from lakelint.report.paths import ShowPath, from_working_directory
from lakelint.report.secrets import shown_text
from lakelint.report.terminal import printable
from lakelint.report.unread import unread_json, unread_lines
from lakelint.report.wording import counted

NOT_SEEN = (
    "BI tools, notebooks and people that query the warehouse directly",
    "other repositories, unless --with names them",
    "dbt packages that are not installed, and jobs that are set up in a scheduler",
)

_HEADINGS = {
    UnusedKind.TABLE: "Tables that nothing reads",
    UnusedKind.SOURCE: "Sources that nothing reads",
    UnusedKind.COLUMN: "Columns that nothing reads",
    UnusedKind.CTE: "CTEs that nothing reads",
    UnusedKind.MACRO: "Macros that nothing calls",
}
_GENERATED = "written by a macro or a loop, which may serve others"
_WIDEST = 48  # A longer name does not push the places of the others to the right.


def render(answer: UnusedAnswer, format: str) -> str:
    shown = from_working_directory(answer.as_findings.root)
    if format == "text":
        return "".join(f"{printable(shown_text(line))}\n" for line in _text(answer, shown))
    if format != "json":
        return report.render(format, answer.as_findings, report.View(fail_on=None))
    return json_text(
        {
            "version": 1,
            "unused": [_entry_json(entry, shown) for entry in answer.entries],
            "not_known": [
                {"asset": shown_text(asset), "reason": shown_text(reason), "path": shown(path)}
                for asset, _, reason, path in answer.undecided
            ],
            "not_seen": NOT_SEEN,
            "unread": unread_json(answer.unread, shown),
        }
    )


def _entry_json(entry: UnusedEntry, shown: ShowPath) -> dict[str, object]:
    return {
        "kind": entry.kind.value,
        "asset": shown_text(entry.asset),
        "column": shown_text(entry.part) if entry.kind is UnusedKind.COLUMN else None,
        "name": shown_text(entry.part or entry.asset),
        "path": shown(entry.span.path),
        "line": entry.span.line,
        "goes_with": [shown_text(name) for name in entry.goes_with],
        "from_star": entry.is_starred,
        "generated": entry.is_generated and not entry.is_starred,
        "note": shown_text(entry.note) or None,
    }


def _text(answer: UnusedAnswer, shown: ShowPath) -> Iterator[str]:
    counts = Counter(entry.kind for entry in answer.entries)
    for kind in filter(counts.get, UnusedKind):
        entries = [entry for entry in answer.entries if entry.kind is kind]
        yield f"{_HEADINGS[kind]} ({len(entries):,})"
        if kind is UnusedKind.TABLE:
            yield "  (a table that only a dashboard outside the repository reads is listed too)"
        yield from (_columns if kind is UnusedKind.COLUMN else _rows)(entries, shown)
        yield ""
    yield from _undecided(answer.undecided, shown)
    yield from unread_lines(answer.unread, shown)
    nouns = {kind: "CTE" if kind is UnusedKind.CTE else kind.value for kind in UnusedKind}
    totals = [counted(counts[kind], nouns[kind]) for kind in UnusedKind if counts[kind]]
    if not totals:
        yield "Nothing is proven to be unused."
        return
    yield f"Unused: {', '.join(totals)}. Their tests and docs go with them."
    yield "Before deleting, think of the readers that lakelint cannot see:"
    yield from (f"  - {each}" for each in NOT_SEEN)
    yield "To keep a table off this list, give it an exposure, a contract or `access: public`."


def _rows(entries: Sequence[UnusedEntry], shown: ShowPath) -> Iterator[str]:
    names = [(entry.part or entry.asset).removeprefix("source ") for entry in entries]
    width = min(max(map(len, names)), _WIDEST)
    for name, entry in zip(names, entries, strict=True):
        callers = f"only {some_names(entry.goes_with, 3)} calls it" if entry.goes_with else ""
        place = f"{shown(entry.span.path)}:{entry.span.line}"
        yield f"  {name:{width}}  {place}  {entry.note or callers}".rstrip()


def _columns(entries: Sequence[UnusedEntry], shown: ShowPath) -> Iterator[str]:
    """A block for each table. The columns that a star brings have no line to delete."""
    tables: dict[tuple[str, str], list[UnusedEntry]] = defaultdict(list)
    for entry in entries:
        tables[entry.asset, entry.span.path].append(entry)
    for (asset, path), columns in tables.items():
        yield f"  {asset}  {shown(path)}"
        yield from [f"    ({columns[0].note})"] if columns[0].note else ()
        written = [entry for entry in columns if not entry.is_starred]
        width = min(max((len(entry.part) for entry in written), default=0), _WIDEST)
        for entry in written:
            feeds = f"only feeds {some_names(entry.goes_with, 2)}" if entry.goes_with else ""
            remarks = "; ".join(filter(None, (_GENERATED if entry.is_generated else "", feeds)))
            yield f"    {entry.part:{width}}  line {entry.span.line:<4} {remarks}".rstrip()
        if starred := [entry.part for entry in columns if entry.is_starred]:
            yield f"    passed on by a star: {some_names(starred, 6)}"


def _undecided(undecided: Sequence[Undecided], shown: ShowPath) -> Iterator[str]:
    by_reason: dict[str, list[Undecided]] = defaultdict(list)
    for each in undecided:
        by_reason[each.reason].append(each)
    if undecided:
        yield f"No known reader, but not proven unused ({len(undecided):,})"
    for reason, same in by_reason.items():
        yield f"  {some_names([each.asset for each in same], 3)}"
        yield f"    {reason} ({some_names(list(dict.fromkeys(shown(e.path) for e in same)), 1)})"
    yield from [""] if undecided else ()
