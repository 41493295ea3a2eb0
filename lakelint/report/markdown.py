"""A summary for a reviewer: the verdict, what breaks, what changes, and whom that reaches."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from lakelint.documents import Span
from lakelint.findings import Finding, Severity
from lakelint.findings.change import Change, Verdict, Waiver
from lakelint.findings.logic import Overview
from lakelint.findings.result import Result
from lakelint.model.change_kinds import ChangeKind
from lakelint.report import View
from lakelint.report.evidence import (
    MOST_LISTED,
    Evidence,
    consumer_groups,
    other_related,
    without_tests,
)
from lakelint.report.logic import MOST_ENTRIES, entries, seen_by_others
from lakelint.report.logic_secrets import shown_overview
from lakelint.report.markdown_logic import (
    alike_block,
    entry_block,
    file_items,
    named,
    refresh_section,
    remark_items,
    removal_items,
)
from lakelint.report.markdown_text import code, prose, row
from lakelint.report.mermaid import blast_radius, has_branches
from lakelint.report.paths import ShowPath, from_working_directory
from lakelint.report.refresh import refresh_of
from lakelint.report.wording import (
    by_rule,
    comparison,
    counted,
    coverage,
    tally,
    waived,
    worst_first,
)

MOST_BYTES = 1_000_000  # GitHub drops a step summary of over 1 MiB.
MOST_UNFOLDED = 10
DUPLICATES = "change.duplicate-rows"  # A warning that comes before the logic changes.
_OF_TYPES = (ChangeKind.TYPE_CHANGED, ChangeKind.TYPE_NARROWED, ChangeKind.TYPE_WIDENED)
MARKS = {Severity.ERROR: "🔴", Severity.WARNING: "🟡", Severity.NOTE: "🔵"}


def render(result: Result, view: View) -> str:
    return Summary(result, view, from_working_directory(result.root)).within(MOST_BYTES)


class Summary:
    def __init__(
        self,
        result: Result,
        view: View,
        shown: ShowPath,
        url: Callable[[Span], str] | None = None,
        caveats: Sequence[str] = (),
    ) -> None:
        self._result = result
        self._view = view
        self._shown = shown
        self._url = url
        self._caveats = caveats
        self._evidence = Evidence(result, shown)
        self._changes: list[tuple[Finding, Change]] = []
        self._others: list[Finding] = []
        self._removals: list[Change] = []  # Those that nothing reads, and that are only notes.
        self._overview = shown_overview(result.overview or Overview())
        self._entries = [
            entry.with_cause(self._overview.causes.get(entry.cause, ()))
            for entry in entries(result.logic or (), self._overview.changes)
        ]
        for change in result.changes:
            is_told = (change.asset, (change.column or "").lower()) in self._overview.not_removed
            if change.finding and self._is_routine(change.finding, change) and not is_told:
                self._removals.append(change)
        for finding in worst_first(result.findings):
            if not (behind := self._evidence.change_behind(finding)):
                self._others.append(finding)
            elif not self._is_routine(finding, behind):
                self._changes.append((finding, behind))
        self._others.sort(key=lambda found: (found.severity.rank, found.rule != DUPLICATES))

    def within(self, most_bytes: int) -> str:
        """The summary. Each list has a share of the size, so that none crowds out the next."""
        findings = [self._counts_by_rule(most_bytes // 16), self._other_findings(most_bytes // 4)]
        changes = [self._schema_changes(most_bytes // 4), self._diagram()]
        refresh = refresh_of(self._entries, self._overview.remarks, self._result.base or "")
        logic = [self._logic(most_bytes // 8), refresh_section(refresh)]
        is_urgent = any(f.severity is Severity.ERROR or f.rule == DUPLICATES for f in self._others)
        is_grave = any(finding.severity is not Severity.NOTE for finding, _ in self._changes)
        sections = [
            self._verdict(),
            *[f"> ⚠️ {prose(caveat)}" for caveat in self._caveats],
            *(changes if is_grave else ()),
            *(findings if is_urgent else ()),
            self._mended(most_bytes // 32),
            self._removed(most_bytes // 32),
            *logic,
            *(() if is_grave else changes),
            self._other_edits(most_bytes // 32),
            self._waivers(most_bytes // 8),
            *(() if is_urgent else findings),
            self._facts(),
        ]
        return "\n\n".join([section for section in sections if section]) + "\n"

    def _fails(self, finding: Finding) -> bool:
        threshold = self._view.fail_on
        return threshold is not None and finding.severity.rank <= threshold.rank

    def _is_routine(self, finding: Finding, change: Change) -> bool:
        is_note = finding.severity is Severity.NOTE and not self._fails(finding)
        return is_note and change.is_unread_removal

    def _verdict(self) -> str:
        result = self._result
        title = "❌ lakelint failed" if result.fails(self._view.fail_on) else "✅ lakelint passed"
        if breaking := sum(change.verdict is Verdict.BREAKING for _, change in self._changes):
            title += f": {counted(breaking, 'breaking change')}"
        elif not result.fails(self._view.fail_on):
            noted = sum(finding.severity is Severity.NOTE for finding, _ in self._changes)
            counts = (
                (result.total(Severity.WARNING), "warning"),
                (noted, "possibly breaking schema change"),
                (len(self._removals) + len(self._overview.withdrawn), "removal"),
                (len(self._entries), "logic change"),
            )
            if points := [counted(*count) for count in counts if count[0]]:
                listed = " and ".join(filter(None, (", ".join(points[:-1]), points[-1])))
                title += f", with {listed} to review"
            if mended := len(self._overview.mended):
                title += f"; the change mends {counted(mended, 'error')}"
                if left := self._overview.unmended:
                    title += f", and leaves {left:,} in the same files"
        return f"## {title}"

    def _facts(self) -> str:
        result = self._result
        edited = self._overview.edited_files
        others = f"Of those files, the change edits {edited:,} and can affect the rest."
        why = others if 0 < edited < result.files else ""
        facts = filter(None, (tally(result), why, comparison(result), coverage(result)))
        return f"<sub>{' '.join(facts)}</sub>"

    def _schema_changes(self, room: int) -> str:
        if not self._changes:
            return ""
        groups = _alike_together(self._changes)
        blocks = (self._group(group) + "\n" for group in groups)
        fitting, rest = _fit(blocks, len(groups), room, "change")
        listed = "\n".join(fitting[:MOST_UNFOLDED])
        if folded := fitting[MOST_UNFOLDED:]:
            listed += "\n" + _folded(counted(len(folded), "more change"), "\n".join(folded))
        return f"### Schema changes\n\n{listed.rstrip()}{rest}"

    def _group(self, group: Sequence[tuple[Finding, Change]]) -> str:
        finding, first = group[0]
        if len(group) == 1:
            return self._change(finding, first)
        return f"{_label(finding, first)} {alike_block([change for _, change in group])}"

    def _change(self, finding: Finding, change: Change) -> str:
        title = f"{_label(finding, change)} {prose(finding.message)}"
        parts = [f"{title} ({self._link(finding.span)})"]
        if rows := list(self._consumer_rows(change)):
            parts.append(_table(("", "Consumer", "Where", "Route"), rows))
        parts += [
            f"See {self._link(span)}: {prose(message)}"
            for span, message in other_related(finding, change)[:MOST_LISTED]
        ]
        is_harmless = change.is_unread_removal and not self._fails(finding)
        if finding.help and finding.severity is not Severity.NOTE and not is_harmless:
            parts.append(f"> What to do: {prose(finding.help)}")
        return "\n\n".join(parts)

    def _consumer_rows(self, change: Change) -> Iterator[str]:
        change, tests = without_tests(change)
        for name, consumers in consumer_groups(change):
            is_unproven = name == "broken" and change.verdict is not Verdict.BREAKING
            group = "may break" if is_unproven else name
            for consumer in consumers[:MOST_LISTED]:
                where = f"{self._link(consumer.span)} {prose(consumer.node)}"
                route = code(self._evidence.route(consumer))
                why = f"{route} ({prose(consumer.reason)})" if consumer.reason else route
                yield row(group, code(consumer.name), where, why)
            if len(consumers) > MOST_LISTED:
                yield row(group, f"and {len(consumers) - MOST_LISTED:,} more", "", "")

        if tests:
            yield row("tests", tests, "", "")

    def _logic(self, room: int) -> str:
        if not self._entries:
            return ""
        blocks = (entry_block(entry, self._link(entry.span)) + "\n" for entry in self._entries)
        fitting, rest = _fit(blocks, len(self._entries), room, "logic change")
        listed = "\n".join(fitting[:MOST_ENTRIES])
        if folded := fitting[MOST_ENTRIES:]:
            listed += "\n" + _folded(counted(len(folded), "more logic change"), "\n".join(folded))
        seen = "".join(
            f"\n\n**May differ in {count}:** {named(names)}"
            for count, names in seen_by_others(self._entries)
        )
        return f"### Logic changes\n\n{listed.rstrip()}{rest}{seen}"

    def _mended(self, room: int) -> str:
        items = list(remark_items(self._overview.mended))
        return f"### Mended\n\n{_listed(items, room, 'error')}" if items else ""

    def _removed(self, room: int) -> str:
        withdrawn = remark_items(self._overview.withdrawn)
        if not (items := [*withdrawn, *removal_items(self._removals, self._overview.always_null)]):
            return ""
        fitting, rest = _fit(items, len(items), room, "removal")
        listed = "\n".join(fitting)
        caveat = "No reader is known. One that lakelint cannot see, such as a BI tool, would break."
        return f"### Removed\n\n{listed}{rest}\n\n{caveat}"

    def _other_edits(self, room: int) -> str:
        result, overview = self._result, self._overview
        remarked = {remark.asset for remark in overview.remarks}
        compatible = (
            change.message
            for change in result.changes
            if change.verdict is Verdict.COMPATIBLE
            if not (change.kind is ChangeKind.COLUMN_ADDED and change.asset in remarked)
        )
        risky = list(remark_items([remark for remark in overview.remarks if remark.is_risky]))
        items = [
            *risky,
            *remark_items([remark for remark in overview.remarks if not remark.is_risky]),
            *(f"- Compatible: {prose(message)}" for message in dict.fromkeys(compatible)),
        ]
        items += file_items(overview.other_files, overview.unread, overview.unread_deleted)
        if not items:
            return ""
        before = (self._entries, self._changes, self._removals, overview.withdrawn, overview.mended)
        listed = _listed(items, room, "edit", max(len(risky), MOST_UNFOLDED))
        return f"### {'Other edits' if any(before) else 'Edits'}\n\n{listed}"

    def _diagram(self) -> str:
        changes = [without_tests(change)[0] for _, change in self._changes]
        if not has_branches(changes):
            return ""
        return f"### Blast radius\n\n```mermaid\n{blast_radius(changes)}\n```"

    def _waivers(self, room: int) -> str:
        waivers = sorted(waived(self._result), key=lambda pair: not pair[1].added)
        if not waivers:
            return ""
        rows, rest = _fit((self._waiver(*pair) for pair in waivers), len(waivers), room, "waiver")
        table = _table(("Change", "Reviewed consumers", "Owner", "Expires", "Reason"), rows)
        return f"### Waivers\n\n{table}{rest}"

    def _waiver(self, change: Change, waiver: Waiver) -> str:
        added = "**Added here:** " if waiver.added else ""
        return row(
            f"{added}{prose(change.message)} ({self._link(change.span)})",
            code(", ".join(waiver.consumers)) or "none",
            code(waiver.owner),
            str(waiver.expires),
            prose(waiver.reason),
        )

    def _counts_by_rule(self, room: int) -> str:
        if not self._view.statistics and len(self._others) <= MOST_UNFOLDED:
            return ""
        counts = by_rule(self._result.findings)
        lines = (row(MARKS[level], code(rule), f"{count:,}") for rule, level, count in counts)
        rows, rest = _fit(lines, len(counts), room, "rule")
        table = _table(("", "Rule", "Findings"), rows)
        return f"### Findings by rule\n\n{table}{rest}" if counts else ""

    def _other_findings(self, room: int) -> str:
        if not self._others:
            return ""
        rows, rest = _fit(map(self._finding, self._others), len(self._others), room, "finding")
        heads = ("", "Rule", "Where", "Finding")
        listed = _table(heads, rows[:MOST_UNFOLDED])
        if folded := rows[MOST_UNFOLDED:]:
            listed += "\n\n" + _folded(counted(len(folded), "more finding"), _table(heads, folded))
        return f"### {'Other findings' if self._changes else 'Findings'}\n\n{listed}{rest}"

    def _finding(self, finding: Finding) -> str:
        lines = [prose(finding.message)]
        for span, message in finding.related[:MOST_LISTED]:
            lines.append(f"See {self._link(span)}: {prose(message)}")
        if finding.help:
            lines.append(f"What to do: {prose(finding.help)}")
        mark = f"{MARKS[finding.severity]}&nbsp;{finding.severity.value}"
        return row(mark, code(finding.rule), self._link(finding.span), "<br>".join(lines))

    def _link(self, span: Span) -> str:
        path = self._shown(span.path)
        if self._url is None or self._result.is_external(span):
            return code(f"{path}:{span.line}")
        # Whole paths would squeeze the other columns; the link has the rest.
        name = path.rpartition("/")[2]
        return f"[{code(f'{name}:{span.line}')}]({self._url(span)})"


def _label(finding: Finding, change: Change) -> str:
    return f"{MARKS[finding.severity]} **{change.verdict.value.replace('-', ' ').capitalize()}:**"


def _alike_together(changes: list[tuple[Finding, Change]]) -> list[list[tuple[Finding, Change]]]:
    """Groups the notes on one change of type. A graver finding keeps its own place and waiver."""
    groups: dict[Hashable, list[tuple[Finding, Change]]] = defaultdict(list)
    for number, (finding, change) in enumerate(changes):
        is_shared = finding.severity is Severity.NOTE and change.kind in _OF_TYPES
        alike = change.column, change.before, change.after, change.verdict
        groups[alike if is_shared else number].append((finding, change))
    return list(groups.values())


def _fit(items: Iterable[str], total: int, room: int, noun: str) -> tuple[list[str], str]:
    """The first items that fit in so many bytes, and a paragraph about the rest."""
    fitting: list[str] = []
    for item in items:
        room -= len(item.encode()) + 1
        if room < 0:
            left_out = counted(total - len(fitting), f"more {noun}")
            return fitting, f"\n\n*{left_out} did not fit here.*"
        fitting.append(item)
    return fitting, ""


def _listed(items: Sequence[str], room: int, noun: str, unfolded: int = MOST_UNFOLDED) -> str:
    """A list whose later items are folded."""
    fitting, rest = _fit(items, len(items), room, noun)
    listed = "\n".join(fitting[:unfolded])
    if folded := fitting[unfolded:]:
        listed += "\n\n" + _folded(counted(len(folded), f"more {noun}"), "\n".join(folded))
    return listed + rest


def _table(heads: tuple[str, ...], rows: list[str]) -> str:
    return "\n".join([row(*heads), row(*["---"] * len(heads)), *rows])


def _folded(title: str, body: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{body}\n\n</details>"
