"""The report for a terminal: each finding with its line, its evidence and what to do."""

from functools import cached_property
from typing import TYPE_CHECKING

from lakelint.documents import Span
from lakelint.findings import Finding, Severity
from lakelint.findings.result import Result
from lakelint.report import View
from lakelint.report.paths import from_working_directory
from lakelint.report.terminal import printable, width
from lakelint.report.wording import (
    by_rule,
    comparison,
    counted,
    coverage,
    tally,
    waived,
    waiver_terms,
)

if TYPE_CHECKING:
    from lakelint.report.evidence import Evidence

# A longer source line is shown as a window that starts a little before the finding.
WINDOW = 120
LEAD_IN = 40
# Of one logic change.
MOST_EFFECTS = 5
MOST_EDITS = 4

BOLD, GUTTER, GOOD = "1", "1;34", "1;32"
SIGNS = {"-": "31", "+": "32", " ": "0", "#": "0"}
COLOURS = {Severity.ERROR: "1;31", Severity.WARNING: "1;33", Severity.NOTE: "1;36"}


def render(result: Result, view: View) -> str:
    writer = _Writer(result, view.colour)
    if view.brief:
        return _brief(writer, result, view)
    if view.statistics:
        blocks = [writer.statistics()]
    else:
        blocks = [writer.finding(finding) for finding in result.findings]
    blocks += [*writer.waivers(), *(() if view.statistics else writer.logic()), writer.summary()]
    return "\n\n".join([block for block in blocks if block]) + "\n"


def _brief(writer: "_Writer", result: Result, view: View) -> str:
    """A commit that passes gets only its warnings and its logic changes, so often nothing."""
    fails = result.fails(view.fail_on)
    shown = (found for found in result.findings if fails or found.severity is not Severity.NOTE)
    blocks = [*map(writer.finding, shown), *(writer.waivers() if fails else ())]
    blocks += [writer.logic_lines(), writer.summary() if fails else ""]
    text = "\n\n".join(filter(None, blocks))
    return text and f"{text}\n"


class _Writer:
    def __init__(self, result: Result, colour: bool) -> None:
        self._result = result
        self._colour = colour
        self._shown = from_working_directory(result.root)

    @cached_property
    def _evidence(self) -> "Evidence":
        from lakelint.report.evidence import Evidence

        return Evidence(self._result, self._shown)

    def finding(self, finding: Finding) -> str:
        span, colour = finding.span, COLOURS[finding.severity]
        label = f"{finding.severity.value} {finding.rule}{' [*]' if finding.fix else ''}"
        lines = [self._heading(span, self._paint(label, colour), finding.message)]
        line, sign = finding.source, " "
        if finding.marks_gap:  # Its own line is an innocent neighbour's.
            removed = finding.cause and finding.cause.removed
            span, line, sign = (*removed, "-") if removed else (span, None, sign)
        margin = " " * (len(str(span.line)) + 1)
        if line and not line.isspace():
            source, indent, length = _excerpt(line, span)
            bar = self._paint(f"{margin} |", GUTTER)
            lines.append(f"{self._paint(f'{sign}{span.line} |', GUTTER)} {source}")
            lines.append(f"{bar} {' ' * indent}{self._paint('^' * length, colour)}")
        return "\n".join(lines + self._notes(margin, self._evidence.of_finding(finding)))

    def waivers(self) -> list[str]:
        blocks = []
        for change, waiver in waived(self._result):
            heading = self._heading(change.span, self._paint("waived", GOOD), change.message)
            notes = self._notes("  ", [waiver_terms(waiver), *self._evidence.of_change(change)])
            blocks.append("\n".join([heading, *notes]))
        return blocks

    def logic(self) -> list[str]:
        if not self._result.logic:
            return []
        from lakelint.findings.change import some_names
        from lakelint.report.logic import MOST_ENTRIES, MOST_NAMED, entries, seen_by_others

        found, blocks = entries(self._result.logic), []
        for entry in found[:MOST_ENTRIES]:
            first, *others = entry.sentences(MOST_EFFECTS)
            label = self._paint("logic", COLOURS[Severity.NOTE])
            lines = [self._heading(entry.span, label, f"{entry.subject}: {first}")]
            lines += [
                f"   {self._paint(printable(x), SIGNS[x[0]])}" for x in entry.diff(MOST_EDITS)
            ]
            blocks.append("\n".join(lines + self._notes("  ", [*others, entry.reach()])))
        last = [
            f"May differ in {count}: {some_names(names, MOST_NAMED)}."
            for count, names in seen_by_others(found)
        ]
        if len(found) > MOST_ENTRIES:
            rest = counted(len(found) - MOST_ENTRIES, "more logic change")
            last.insert(0, f"And {rest} (--format json lists them all).")
        if any(entry.stale for entry in found):
            from lakelint.report.refresh import refresh_of

            if (refresh := refresh_of(found, (), self._result.base or "")).command:
                tables = some_names(refresh.tables, MOST_NAMED)
                last.append(f"To recompute the stored rows of {tables}: {refresh.command}")
        return [*blocks, "\n".join(map(printable, last))]

    def logic_lines(self) -> str:
        if not self._result.logic:
            return ""
        from lakelint.report.logic import entries

        label = self._paint("logic", COLOURS[Severity.NOTE])
        return "\n".join(
            self._heading(e.span, label, f"{e.subject}: {'; '.join([*e.sentences(1), e.reach()])}")
            for e in entries(self._result.logic)
        )

    def statistics(self) -> str:
        from lakelint.checks.catalogue import load_catalogue

        rules = load_catalogue()
        rows = by_rule(self._result.findings)
        fixable = {finding.rule for finding in self._result.findings if finding.fix}
        digits = len(str(rows[0][2])) if rows else 0
        longest = max([len(code) for code, _, _ in rows], default=0)
        return "\n".join(
            f"{count:>{digits}}  {self._paint(f'{severity.value:7}', COLOURS[severity])}  "
            f"{code:{longest}}  {'[*]' if code in fixable else '   '} {rules[code].title}"
            for code, severity, count in rows
        )

    def summary(self) -> str:
        result = self._result
        lines = [
            comparison(result),
            coverage(result),
            self._paint(tally(result), BOLD if result.findings else GOOD),
        ]
        if fixable := sum(bool(finding.fix) for finding in result.findings):
            lines.append(f"[*] {fixable:,} fixable with --fix.")
        return "\n".join([line for line in lines if line])

    def _heading(self, span: Span, label: str, message: str) -> str:
        place = printable(f"{self._shown(span.path)}:{span.line}:{span.column}:")
        return f"{self._paint(place, BOLD)} {label} {printable(message)}"

    def _notes(self, margin: str, notes: list[str]) -> list[str]:
        bullet = self._paint("=", GUTTER)
        return [f"{margin} {' ' if note[0] == ' ' else bullet} {printable(note)}" for note in notes]

    def _paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self._colour else text


def _excerpt(source: str, span: Span) -> tuple[str, int, int]:
    """The line as it is shown, and the offset and width of the span in it, in terminal cells."""
    start, end = span.column - 1, span.end_column - 1
    if len(source) > WINDOW:
        first = start - LEAD_IN if end > WINDOW and start > LEAD_IN else 0
        before = "..." if first else ""
        after = "..." if first + WINDOW < len(source) else ""
        source = before + source[first : first + WINDOW] + after
        start, end = (at - first + len(before) for at in (start, min(end, first + WINDOW)))
    indent = width(printable(source[:start]))
    return printable(source).rstrip(), indent, max(1, width(printable(source[:end])) - indent)
