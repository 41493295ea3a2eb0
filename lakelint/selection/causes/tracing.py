"""Chooses, among the edits that can have caused a finding, the one to show."""

import re
from collections.abc import Collection, Sequence
from functools import cache, partial

from lakelint.blame import contained
from lakelint.checks.catalogue import rule_of
from lakelint.checks.context import Context
from lakelint.checks.rules import UNREADABLE, Problem
from lakelint.documents import Document, Place, Span
from lakelint.findings import Finding, Related
from lakelint.findings.change import Change
from lakelint.findings.finding import CAUSED_HERE, Cause, RemovedLine
from lakelint.model.change_kinds import REMOVALS, ChangeKind
from lakelint.selection import SETTINGS_FILE
from lakelint.selection.causes import suspects
from lakelint.selection.causes.edits import Edits, FileEdit, words_of

_UNKNOWN_BLOCK = "compile.unknown-macro"
_OF_JOBS = ("compile", "change", "dbt")  # The families of rules that come from the graphs.


class _Suspects:
    """Some edits, looked up by their words. One change may bring thousands of findings."""

    def __init__(self, edits: Sequence[FileEdit]) -> None:
        self._edits = edits
        self._by_word: dict[str, list[FileEdit]] = {}
        self._by_heading: dict[str, list[FileEdit]] = {}
        for edit in edits:
            for word in edit.lost | edit.gained:
                self._by_word.setdefault(word, []).append(edit)
            for word in edit.headings:
                self._by_heading.setdefault(word, []).append(edit)

    def chosen(self, finding: Finding, names: Collection[str]) -> FileEdit | None:
        """The nearest edit that has the name at fault, or else the only edit there is."""
        path, line = finding.span[:2]
        named = [edit for name in names for edit in self._by_word.get(name, ())]
        named = named or [edit for name in names for edit in self._by_heading.get(name, ())]
        if not named:
            return self._edits[0] if len(self._edits) == 1 else None
        return min(named, key=lambda edit: (edit.path != path, _distance(edit.hunk.added, line)))


class Tracer:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._edits = Edits(context)
        self._suspects_of_jobs = cache(self._find_suspects)
        self._first_lines = cache(_first_lines)

    def finding(self, finding: Finding) -> Finding:
        """A finding that the change brings, with its cause. An internal error costs only that."""
        return contained(finding.span.path, lambda: self._of_finding(finding), lambda _: finding)

    def _of_finding(self, finding: Finding) -> Finding:
        if self._needs_no_cause(finding):
            return finding
        if finding.rule.partition(".")[0] not in _OF_JOBS:
            return self._of_contract(finding)
        names = words_of(finding.about)[-1:]
        edit = self._of_jobs(finding, names)
        if not edit and finding.rule == _UNKNOWN_BLOCK:  # Such as a docs block that was deleted.
            edit = next(
                (e for name in names for e in self._edits.under(name) if name in e.lost), None
            )
        return self._with_cause(finding, edit, names)

    def _of_contract(self, finding: Finding) -> Finding:
        if SETTINGS_FILE in self._context.changed:  # It may have turned the rule on.
            return finding
        for span, _ in finding.related:
            if self._edits.adds(span.path, span.line):
                return finding._replace(cause=Cause(span))
        names = words_of(finding.subject)[-1:]
        edit = self._among(suspects.of_contract(finding.span.path, self._edits)).chosen(
            finding, names
        )
        return self._with_cause(finding, edit, names)

    def changes(self, changes: Sequence[Change]) -> list[Change]:
        added = {change.span for change in changes if change.kind is ChangeKind.COLUMN_ADDED}

        def traced(change: Change, finding: Finding) -> Change:
            trace = partial(self._of_change, change, finding, is_renamed=change.span in added)
            return change._replace(finding=contained(change.span.path, trace, lambda _: finding))

        return [traced(change, change.finding) if change.finding else change for change in changes]

    def _of_change(self, change: Change, finding: Finding, *, is_renamed: bool) -> Finding:
        path, edits = change.span.path, self._edits
        names = words_of(change.column or change.asset)[-1:]
        if change.kind not in REMOVALS:
            if self._needs_no_cause(finding):
                return finding
            return self._with_cause(finding, self._of_jobs(finding, names), names)
        if edits.head[path].read_fault:
            return self._of_lost_file(finding, path)
        is_named = set(names) <= set(words_of(_underlined(finding)))
        if is_named and self._needs_no_cause(finding):
            return finding  # Such as `drop column`.
        edit = self._of_jobs(finding, names)
        if not (is_named or is_renamed):
            finding = _without_underline(finding, edits.head[path])
        return self._with_cause(finding, edit, names)

    def _of_lost_file(self, finding: Finding, path: str) -> Finding:
        """The finding is on a consumer's use, since the file at `path` is gone."""
        if moved_to := self._edits.moved.get(path):
            span = _blank_in(self._edits.head[moved_to], 1)
            related = (*finding.related, Related(span, CAUSED_HERE))
            return finding._replace(cause=Cause(span), related=related)
        if not self._edits.in_file(path):
            return finding
        return finding._replace(cause=Cause(None, RemovedLine(Span(path, 1, 1, 2), None)))

    def _needs_no_cause(self, finding: Finding) -> bool:
        rule = rule_of(finding.rule)
        is_edited = self._edits.adds(finding.span.path, finding.span.line)
        return is_edited or rule is UNREADABLE or rule.depends_on_clock

    def _of_jobs(self, finding: Finding, names: list[str]) -> FileEdit | None:
        edits, otherwise = self._suspects_of_jobs(finding.job_path or finding.span.path)
        return edits.chosen(finding, names) or otherwise

    def _find_suspects(self, path: str) -> tuple[_Suspects, FileEdit | None]:
        """The edits that can cause a job's findings, and the one to show if none stands out."""
        context, edits = self._context, self._edits
        own, templates = edits.in_file(path), suspects.of_templates(path, context, edits)
        others = suspects.of_settings(path, context, edits)
        if not (own or templates):
            others += suspects.of_inputs(path, context, edits)
        # Any edit of a macro is near enough, where the file that uses it is as it was.
        otherwise = templates[0] if templates and not own else None
        return self._among([*own, *templates, *others]), otherwise

    def _among(self, edits: Sequence[FileEdit]) -> _Suspects:
        everything = self._context.changed
        if not edits and len(everything) == 1:
            edits = self._edits.in_file(everything[0])
        return _Suspects([edit for edit in dict.fromkeys(edits) if self._has_lines(edit)])

    def _has_lines(self, edit: FileEdit) -> bool:
        return bool(self._edits.head[edit.path].text)

    def _with_cause(self, finding: Finding, edit: FileEdit | None, names: list[str]) -> Finding:
        if edit is None:
            return finding
        if self._edits.head[edit.path].read_fault:
            return self._of_lost_file(finding, edit.path)
        span = self._at_head(edit, finding.span, names)
        related = finding.related
        if span[:2] != finding.span[:2]:
            related = (*related, Related(span, CAUSED_HERE))
        cause = Cause(span, self._removed_line(edit, finding, names))
        return finding._replace(cause=cause, related=related)

    def _at_head(self, edit: FileEdit, found_at: Span, names: list[str]) -> Span:
        """A line that the edit wrote, or else one beside those that it deleted."""
        document, added = self._edits.head[edit.path], edit.hunk.added
        if edit.path == found_at.path and _distance(added, found_at.line) == 0:
            return found_at
        if not added:
            return _blank_in(document, max(1, added.start - 1))
        number = self._line_with(document, added, names)
        line = document.line(number)
        start = len(line) - len(line.lstrip()) if line.strip() else 0
        return Span(edit.path, number, start + 1, max(len(line), start + 1) + 1)

    def _removed_line(
        self, edit: FileEdit, finding: Finding, names: list[str]
    ) -> RemovedLine | None:
        """The line that had the name at fault, or the first of an edit that only deletes."""
        is_named = not edit.lost.isdisjoint(names)
        if not is_named and edit.hunk.added:
            return None
        document = self._edits.base[edit.former_path]
        number = self._line_with(document, edit.hunk.removed, names)
        line = document.line(number)
        start = document.line_start(number)
        word = _last_match(line, names) if is_named else None
        place = Place(edit.former_path, offset=start)
        if word:
            place = Place(edit.former_path, word=word[0], offset=start + word.start())
        # As a finding at the base, the line is hidden wherever any other would be.
        old = rule_of(finding.rule).finding(Problem(place, ""), self._edits.base)
        is_shown = word and edit.path == finding.span.path and finding.source is not None
        return RemovedLine(old.span, old.source if is_shown else None)

    def _line_with(self, document: Document, numbers: range, names: list[str]) -> int:
        """The first of some lines that has a name, or else any word."""
        first = self._first_lines(document, numbers)
        named = (first[name] for name in names if name in first)
        return min(named, default=next(iter(first.values()), numbers[0]))


def _distance(added: range, line: int) -> int:
    """Zero for a line of the edit, and for the lines on both sides of a deletion."""
    first, last = (added[0], added[-1]) if added else (added.start - 1, added.start)
    return max(first - line, line - last, 0)


def _first_lines(document: Document, numbers: range) -> dict[str, int]:
    """For each word of some lines, the first line that has it."""
    found: dict[str, int] = {}
    for number in numbers:
        for word in words_of(document.line(number)):
            found.setdefault(word, number)
    return found


def _last_match(line: str, names: list[str]) -> re.Match[str] | None:
    """The last use of a name on a line is its alias, if it has one."""
    return next(reversed([w for w in re.finditer(r"\w+", line) if w[0].lower() in names]), None)


def _underlined(finding: Finding) -> str:
    return (finding.source or "")[finding.span.column - 1 : finding.span.end_column - 1]


def _without_underline(finding: Finding, document: Document) -> Finding:
    """A removal stays on its neighbour's line, where comments suppress it, but off its name."""
    span = _blank_in(document, finding.span.line, finding.span.column)
    return finding._replace(span=span, marks_gap=True)


def _blank_in(document: Document, number: int, column: int = 1) -> Span:
    """One character of a line that is part of no word. SARIF has no region for a whole line."""
    line = document.line(number)
    blanks = [match.end() for match in re.finditer(r"\s", line)] or [len(line) + 1]
    at = min(blanks, key=lambda blank: abs(blank - column))
    return Span(document.path, number, at, at + 1)
