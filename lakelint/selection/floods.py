"""Folds the findings that have one cause into one finding, so that no cause floods a report.

It comes last. Settings, suppression comments, waivers and the comparison with the base have seen
each model's own finding by then, so they work as if nothing were folded.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from lakelint.checks.catalogue import rule_of
from lakelint.checks.context import Context
from lakelint.checks.rules import Problem
from lakelint.documents import Place
from lakelint.findings import Finding, Related
from lakelint.findings.change import Change
from lakelint.findings.finding import CAUSED_HERE, FLOOD, Cause
from lakelint.model.change_kinds import ChangeKind
from lakelint.selection.fingerprints import Fingerprints, in_order
from lakelint.selection.offers import with_offer

_OF_MISSING_NAME = ("compile.unknown-macro", "compile.unknown-table")


class Folder:
    def __init__(self, context: Context) -> None:
        self._documents = context.documents
        self._context = context
        self._fingerprints = Fingerprints()

    def faults(self, findings: Iterable[Finding]) -> list[Finding]:
        """Folds by macro, then by the edit that causes them, and then by what they are about."""
        folded: list[Finding] = []
        rest = self._with_shared_calls_moved(in_order(findings))
        for key, fewest, fold in (
            (self._macro_of, 1, self._on_macro),
            (_edit_of_fault, FLOOD, self._on_edit),
            (_likeness_of, FLOOD, _on_first),
        ):
            groups, rest = _grouped(rest, key, fewest)
            folded += map(fold, groups)
        return [each._replace(shared=None) for each in in_order([*folded, *rest])]

    def changes(self, changes: Sequence[Change]) -> tuple[list[Change], list[Finding]]:
        """The changes, and the findings to report: one for all that an edit does to many tables.

        Each change keeps a finding, since each needs its own waiver.
        """
        by_finding = {change.finding: change for change in changes if change.finding}
        groups, rest = _grouped(
            in_order(by_finding), lambda f: _edit_of_change(by_finding[f]), FLOOD
        )
        folded = {}
        for first, *others in groups:
            related = [Related(f.span, f"{f.message} (hash {by_finding[f].hash})") for f in others]
            folded[first] = self._moved_to_edit(first)._replace(
                message=f"{first.message} (the same edit makes {len(others):,} more such changes)",
                related=(*related, *_without_cause(first)),
            )
        changes = [
            c._replace(finding=folded[c.finding]) if c.finding in folded else c for c in changes
        ]
        return changes, [*folded.values(), *rest]

    def _with_shared_calls_moved(self, findings: list[Finding]) -> list[Finding]:
        """Many macros that call one missing macro or table share that cause.

        Their findings go to the macros' lines, and fold by the cause instead of by the macro.
        """
        places: dict[Hashable, set[Hashable]] = defaultdict(set)
        for each in findings:
            if each.rule in _OF_MISSING_NAME and (likeness := _likeness_of(each)):
                places[each.rule, likeness].add(self._macro_of(each) or each.span)

        def moved(finding: Finding) -> Finding:
            shared = finding.shared
            is_shared = len(places.get((finding.rule, _likeness_of(finding)), ())) >= FLOOD
            if not (is_shared and shared and (found := shared.on_macro)):
                return finding
            finding = finding._replace(shared=shared._replace(on_macro=None))
            if not self._context.wants(found.rule, found.span.path):
                return finding
            offer = with_offer(found, self._documents).offer
            return finding._replace(span=found.span, source=found.source, offer=offer)

        return list(map(moved, findings))

    def _macro_of(self, finding: Finding) -> Hashable:
        on_macro = finding.shared and finding.shared.on_macro
        return on_macro and (on_macro.span, on_macro.about)

    def _on_macro(self, group: list[Finding]) -> Finding:
        first = group[0]
        assert first.shared
        assert first.shared.on_macro
        found, macro = first.shared.on_macro, first.shared.macro
        message = f"{found.message} (the macro `{macro}` brings this into {_jobs_of(group)})"
        if not self._context.wants(found.rule, found.span.path):
            return _on_first(group)
        cause = next((each.cause for each in group if each.cause), None)
        is_elsewhere = cause and cause.span and cause.span[:2] != found.span[:2]
        related = _places(group, first.message)
        if cause and cause.span and is_elsewhere:
            related = (Related(cause.span, CAUSED_HERE), *related)
        # It has no count and no model in it, so it stays the same while callers come and go.
        fingerprint = self._fingerprints.next(found.rule, found.span.path, macro, found.about)
        return with_offer(found, self._documents)._replace(
            severity=first.severity,
            message=message,
            related=related,
            fingerprint=fingerprint if group[1:] else first.fingerprint,
            cause=cause if is_elsewhere else None,
        )

    def _on_edit(self, group: list[Finding]) -> Finding:
        moved = self._moved_to_edit(_on_first(group))
        is_moved = moved.span != group[0].span
        return moved._replace(related=_places(group, group[0].message)) if is_moved else moved

    def _moved_to_edit(self, finding: Finding) -> Finding:
        """A finding on the line of its cause. A deleted file has none, so then it stays."""
        span = finding.cause and finding.cause.span
        if not (finding.cause and span and self._context.wants(finding.rule, span.path)):
            return finding
        document = self._documents[span.path]
        if document.read_fault:
            return finding
        start = document.line_start(span.line)
        problem = Problem(Place(span.path, offset=start + span.column - 1), "")
        return finding._replace(
            span=span,
            source=rule_of(finding.rule).finding(problem, self._documents).source,
            cause=Cause(
                span, finding.cause.removed and finding.cause.removed._replace(source=None)
            ),
            marks_gap=not document.line(span.line)[span.column - 1 : span.end_column - 1].strip(),
            fix=(),
            suggestion=None,
            offer=None,
        )


def _grouped(
    findings: list[Finding], key: Callable[[Finding], Hashable], fewest: int
) -> tuple[list[list[Finding]], list[Finding]]:
    """The groups of one rule, severity and key that are large enough, and the other findings."""
    groups: dict[Hashable, list[Finding]] = defaultdict(list)
    for finding in findings:
        if found := key(finding):
            groups[finding.rule, finding.severity, found].append(finding)
    large = [group for group in groups.values() if len(group) >= fewest]
    taken = {id(finding) for group in large for finding in group}
    return large, [finding for finding in findings if id(finding) not in taken]


def _edit_of(finding: Finding) -> Hashable:
    """The line of the edit that causes a finding, or the file whose deletion does."""
    span, removed = finding.cause or Cause(None)
    return span[:2] if span else removed and removed.span.path


def _edit_of_fault(finding: Finding) -> Hashable:
    """An edit of a model's own file is no cause that other models share."""
    span = finding.cause and finding.cause.span
    is_own = span and span.path == finding.span.path == finding.job_path
    return finding.shared and not is_own and _edit_of(finding)


def _edit_of_change(change: Change) -> Hashable:
    """The columns that an edit takes from its own table are each worth a finding."""
    assert change.finding
    span = change.finding.cause and change.finding.cause.span
    is_own = span and span.path == change.span.path
    return (change.kind is ChangeKind.ASSET_REMOVED or not is_own) and _edit_of(change.finding)


def _likeness_of(finding: Finding) -> Hashable:
    return finding.shared and finding.shared.likeness


def _on_first(group: list[Finding]) -> Finding:
    first, *others = group
    if not others:
        return first
    message = f"{first.message} (and {len(others):,} more with this cause, in {_jobs_of(group)})"
    return first._replace(
        message=message, related=(*first.related, *_places(others, first.message))
    )


def _without_cause(finding: Finding) -> list[Related]:
    return [each for each in finding.related if each.message != CAUSED_HERE]


def _places(group: list[Finding], told: str) -> tuple[Related, ...]:
    """Each finding's place, with its job, and its message unless that is `told` already."""
    places = []
    for each in group:
        job = each.shared.job if each.shared else ""
        is_told = each.message == told or each.message.startswith(f"{job} ")
        places.append(Related(each.span, job if is_told else f"{job}: {each.message}"))
    return tuple(dict.fromkeys(places))


def _jobs_of(group: list[Finding]) -> str:
    """Such as "3 models and 1 test"."""
    jobs = {(f.shared.is_test, f.shared.job, f.job_path) for f in group if f.shared}
    tests = sum(is_test for is_test, _, _ in jobs)
    counts = (("model", len(jobs) - tests), ("test", tests))
    return " and ".join(f"{n:,} {noun}{'s' * (n > 1)}" for noun, n in counts if n)
