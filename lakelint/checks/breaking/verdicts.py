"""Turns a difference and its consumers into a verdict and a finding."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lakelint.checks.breaking.catalogue import RULE_FOR_KIND
from lakelint.checks.breaking.consumers import Consumers, sort_consumers
from lakelint.checks.breaking.differences import Difference
from lakelint.checks.rules import Problem
from lakelint.documents import Documents, Span
from lakelint.findings import Finding, Related, Severity
from lakelint.findings.change import Change, Consumer, Verdict, some_names
from lakelint.graph.trace import Trace, Tracer

if TYPE_CHECKING:
    from lakelint.checks.prints.profile import Profile

MAX_NAMED = 3

_BREAKS_A_USER = ("column_removed", "type_narrowed", "type_changed", "asset_removed")
_WORDING = {
    "column_added": "{table} adds `{column}`",
    "column_removed": "{table} removes `{column}`",
    "type_widened": "{table} widens `{column}` from {before} to {after}",
    "type_narrowed": "{table} narrows `{column}` from {before} to {after}",
    "type_changed": "{table} changes `{column}` from {before} to {after}",
    "made_nullable": "{table} makes `{column}` nullable",
    "made_required": "{table} makes `{column}` required",
    "key_changed": "{table} changes its key from ({before}) to ({after})",
    "asset_removed": "{before} is no longer written",
}
_NOT_UNIQUE = "{table} no longer promises that `{column}` is unique"


def judge(
    alike: Sequence[Difference], tracer: Tracer, documents: Documents, profile: "Profile | None"
) -> Change:
    """Judge one edit, which is `alike` in each variant of its table.

    `profile` is what a print measured, where the stored rows can settle the verdict.
    """
    difference, tables = alike[0], [each.table for each in alike]
    kind = difference.kind
    change = _compatible(difference, documents)
    if kind not in RULE_FOR_KIND:
        return change
    evidence: list[Related] = []
    measured = profile.columns.get(difference.path[0]) if profile else None
    if profile and measured and (measured.nulls or (measured.nulls == 0 and profile.is_full)):
        change = change._replace(message=f"{change.message}; {profile.nulls_found(measured)}")
        if not measured.nulls:
            return change
        evidence = [Related(documents.locate(measured.at / "null_count"), "counted here")]

    trace = Trace([], {*tables}) if kind == "key_changed" else tracer.trace(tables, difference.path)
    consumers = sort_consumers(trace.reaches, documents)
    users = [*consumers.broken, *consumers.impacted]
    if evidence or (users and kind in _BREAKS_A_USER):
        verdict, severity = Verdict.BREAKING, Severity.ERROR
    else:
        routine = kind in _BREAKS_A_USER and not trace.reaches
        routine = routine and all(table.internal for table in trace.tables)
        verdict, severity = (
            Verdict.POSSIBLY_BREAKING,
            Severity.NOTE if routine else Severity.WARNING,
        )
    reach = "" if kind == "key_changed" else _reach(users, consumers, tracer)
    message = change.message + reach
    change = change._replace(verdict=verdict, message=message, **consumers._asdict())
    finding = _finding(change, severity, difference, trace, documents)
    return change._replace(finding=finding._replace(related=(*evidence, *finding.related)))


def _compatible(difference: Difference, documents: Documents) -> Change:
    table, kind, column, _, before, after, at, renamed_to = difference
    wording = _NOT_UNIQUE if kind == "key_changed" and column else _WORDING[kind]
    message = wording.format(table=table.label, column=column, before=before, after=after)
    if renamed_to:
        message += f" (renamed to `{renamed_to}`?)"
    span = Span(at.path, 1, 1, 2) if documents[at.path].read_fault else documents.locate(at)
    verdict = Verdict.COMPATIBLE
    return Change(table.label, span, column, kind, before, after, difference.hash, verdict, message)


def _reach(users: Sequence[Consumer], consumers: Consumers, tracer: Tracer) -> str:
    if users:
        return f"; used by {_names(users)}"
    if consumers.revalidate:
        return f"; no use is proven, but {_names(consumers.revalidate)} may depend on it"
    if tracer.met_unreadable_file:
        return "; no use is proven, but a file that may hold one cannot be read"
    return "; nothing in this repository uses it"


def _names(consumers: Sequence[Consumer]) -> str:
    return some_names(list(dict.fromkeys(consumer.name for consumer in consumers)), MAX_NAMED)


def _finding(
    change: Change, severity: Severity, difference: Difference, trace: Trace, documents: Documents
) -> Finding:
    at = difference.at
    deleted = documents[at.path].read_fault is not None
    if deleted and trace.reaches:
        at = min(trace.reaches, key=lambda reach: bool(reach.doubt)).at
    problem = Problem(
        at, change.message, severity=severity, hide_source=deleted and not trace.reaches
    )
    related = [
        *(Related(c.span, f"broken: {c.name} uses `{c.reference}`") for c in change.broken),
        *(Related(c.span, f"impacted: {c.name} uses `{c.reference}`") for c in change.impacted),
        *(Related(c.span, f"revalidate {c.name}: {c.reason}") for c in change.revalidate),
    ]
    finding = RULE_FOR_KIND[change.kind].finding(problem, documents)
    return finding._replace(related=tuple(related), subject=change.hash)
