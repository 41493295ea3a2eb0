"""Turns a difference and its consumers into a verdict and a finding."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from lakelint.checks.breaking.catalogue import RULE_FOR_KIND
from lakelint.checks.breaking.consumers import Consumers, sort_consumers
from lakelint.checks.breaking.differences import Difference
from lakelint.checks.breaking.failures import Failure, Failures
from lakelint.checks.breaking.fillers import failures_of, fillers_of
from lakelint.checks.breaking.foreign_files import ForeignFiles, is_in_warehouse
from lakelint.checks.breaking.funnels import Funnels
from lakelint.checks.breaking.stopped import stale_walk
from lakelint.checks.breaking.stored_rows import StoredRows, backfill_advice
from lakelint.checks.breaking.wording import MAX_NAMED, describe, names_of
from lakelint.checks.context import Context
from lakelint.checks.prints import open_evidence
from lakelint.checks.rules import Problem
from lakelint.documents import Span
from lakelint.findings import Finding, Related, Severity
from lakelint.findings.change import Change, Consumer, Hop, Verdict, some_names
from lakelint.graph.comparison import Comparison
from lakelint.graph.walk import Hit, Visit, Walk, Walker
from lakelint.model.change_kinds import REMOVALS, ChangeKind
from lakelint.model.jobs import Job
from lakelint.model.tables import Authority, PrintedTable, Table
from lakelint.tree.external import is_external

if TYPE_CHECKING:
    from lakelint.checks.prints.evidence import PrintEvidence

FROM_A_PACKAGE = "the change also alters the packages, one of which may now have the table"

_BROKEN, _IMPACTED = "broken: {} uses `{}`", "impacted: {} uses `{}`"
_REVALIDATE = "revalidate {}: {}"
_BREAKS_A_USER = (*REMOVALS, ChangeKind.TYPE_NARROWED, ChangeKind.TYPE_CHANGED)
_COMPATIBLE = (ChangeKind.COLUMN_ADDED, ChangeKind.TYPE_WIDENED)
# These are compatible unless something reads the table or column.
_NEEDS_A_USER = (ChangeKind.MASKING_CHANGED, ChangeKind.ASSET_DISABLED)


class _Nulls(NamedTuple):
    """What a print found in a column that is made required."""

    summary: str
    counted_at: Related | None  # None if it found no nulls.


class Judge:
    def __init__(self, context: Context, comparison: Comparison, removed: dict[Table, Job]) -> None:
        """Judges one comparison. `removed` gives the job that each removed table had."""
        self._context = context
        self._documents = context.documents
        self._comparison = comparison
        self._removed = removed
        self.failures = Failures(comparison)
        self.walker = Walker(comparison.head, list(removed), self.failures.lacking)
        self._funnels = Funnels(self.walker)
        # Many changes may reach the same consumers.
        self._locate, self._related = cache(self._documents.locate), cache(_related)
        self._foreign_files = ForeignFiles(context, removed)
        self.unread: dict[str, None] = {}  # The files that may hold a use, and cannot be read.
        self.stored_rows = StoredRows(comparison.head)

    def judge(self, alike: Sequence[Difference], aliases: Sequence[tuple[str, ...]] = ()) -> Change:
        """Judges one edit. `alike` has its difference in each variant of the table."""
        difference, kind = alike[0], alike[0].kind
        change = self._compatible(difference)
        if others := sorted({each.table.label for each in alike} - {change.asset}):
            change = change._replace(
                message=f"{change.message} (also {some_names(others, MAX_NAMED)})"
            )
        if nulls := self._nulls_measured(difference):
            change = change._replace(message=f"{change.message}; {nulls.summary}")
            if nulls.counted_at is None:
                return change
        needs_walk = kind is not ChangeKind.KEY_CHANGED and (
            kind not in _COMPATIBLE or self.failures
        )
        hops: dict[Visit, Hop] = {}
        walk = self._walk(alike, aliases, hops) if needs_walk else Walk([], {})
        failures = [*self.failures.caused_by(kind, walk), *self._failing_fillers(difference)]
        if kind is ChangeKind.MASKING_CHANGED:
            failures += [Failure(hit, True) for hit in walk.hits if hit.fault and not hit.doubt]
        failing = {hit.job: hit for hit, is_error in failures if is_error}
        hits = self._hits(difference, walk, failures)
        if kind in REMOVALS:  # A proven use stays broken or impacted, by its distance.
            listed = {hit.job: hit for hit in hits}
            failing = {job: hit for job, hit in failing.items() if listed[job] == hit}
        consumers = sort_consumers(hits, self._locate, failing, self._is_new, hops)
        named = () if consumers.proven else self._named_elsewhere(difference, walk, consumers, hops)
        consumers = consumers._replace(revalidate=(*consumers.revalidate, *named))
        stored = self.stored_rows.effect(difference)
        breaks_a_user = consumers.proven and kind in _BREAKS_A_USER and _is_promise(difference)
        is_unread = kind in _NEEDS_A_USER and not (hits or named)
        if nulls or failing or breaks_a_user:
            verdict, severity = Verdict.BREAKING, Severity.ERROR
        elif is_unread or (kind in _COMPATIBLE and not (failures or stored)):
            return change
        else:
            is_routine = _is_routine(
                difference, walk, is_used=bool(hits or named), affects_stored_rows=bool(stored)
            )
            verdict = Verdict.POSSIBLY_BREAKING
            severity = Severity.NOTE if is_routine else Severity.WARNING
        usage = self._usage_note(difference, walk, consumers, list(failing.values()))
        message = change.message + usage + (f"; {stored}" if stored and not failing else "")
        change = change._replace(verdict=verdict, message=message, **consumers._asdict())
        finding = self._finding(change, severity, difference, hits)
        counted = [nulls.counted_at] if nulls and nulls.counted_at else []
        related = (*counted, *finding.related, *self._unread_external(walk))
        return change._replace(finding=finding._replace(related=related))

    def judge_inherited(self, difference: Difference) -> Change | None:
        """Judges a change that a star passes on. It is reported here only for its stored rows."""
        if not (stored := self.stored_rows.effect(difference)):
            return None
        change = self._compatible(difference)
        change = change._replace(
            verdict=Verdict.POSSIBLY_BREAKING, message=f"{change.message}; {stored}"
        )
        return change._replace(finding=self._finding(change, Severity.WARNING, difference, []))

    def _walk(
        self,
        alike: Sequence[Difference],
        aliases: Sequence[tuple[str, ...]],
        hops: dict[Visit, Hop],
    ) -> Walk:
        first = alike[0]
        if first.kind is ChangeKind.MASKING_CHANGED:
            from lakelint.checks.breaking.maskings import masked_walk

            return masked_walk(first, self.walker, self._comparison)
        if first.kind is ChangeKind.ASSET_DISABLED:
            return stale_walk(first.table, self.walker, self._comparison.head)
        paths = [first.path, *aliases]
        if first.kind is ChangeKind.COLUMNS_REORDERED:
            paths = [(key,) for key in first.before.split(", ")]
        starts = [Visit(each.table, path) for each in alike for path in paths]
        if first.path:
            starts += [Visit(t, first.path) for t in fillers_of(first.table, self._comparison)]
        by_name = first.kind is ChangeKind.COLUMN_REMOVED
        if first.is_recased:
            from lakelint.checks.breaking.letter_case import misspelt

            return misspelt(self.walker.downstream(starts, by_name=by_name), self._comparison)
        walk = self._funnels.downstream(starts, hops, by_name=by_name)
        if first.kind is ChangeKind.ASSET_REMOVED:
            self.failures.explain_removal(first.table, walk)
        return walk

    def _named_elsewhere(
        self, difference: Difference, walk: Walk, consumers: Consumers, hops: dict[Visit, Hop]
    ) -> tuple[Consumer, ...]:
        """The files in no known format that name what changed."""
        kind = difference.kind
        # Deleting a source's declaration leaves its table where it is.
        only_undeclared = kind is ChangeKind.ASSET_REMOVED and not is_in_warehouse(difference.table)
        if (
            kind in (*_COMPATIBLE, ChangeKind.COLUMNS_REORDERED, ChangeKind.MASKING_CHANGED)
            or only_undeclared
        ):
            return ()
        return self._foreign_files.consumers(walk.visits.values(), consumers.revalidate, hops)

    def _failing_fillers(self, difference: Difference) -> list[Failure]:
        fillers = fillers_of(difference.table, self._comparison)
        hits = failures_of(difference, fillers, self._comparison.head)
        return [Failure(hit._replace(fault=hit.doubt or hit.fault), not hit.doubt) for hit in hits]

    def _hits(self, difference: Difference, walk: Walk, failures: list[Failure]) -> list[Hit]:
        hits = walk.hits
        if difference.kind is ChangeKind.COLUMNS_REORDERED:
            hits = self.walker.by_position(difference.table)
        elif difference.kind in _COMPATIBLE:
            hits = []
        elif difference.kind is ChangeKind.ASSET_REMOVED:
            project = self._removed[difference.table].project
            packages = project.packages if project else ""
            hits = [
                hit._replace(doubt=FROM_A_PACKAGE)
                if hit.job.project and hit.job.project.packages not in ("", packages)
                else hit
                for hit in hits
            ]
        by_job = {hit.job: hit for hit in hits}
        for hit, is_error in failures:
            known = by_job.get(hit.job)
            # A fault that is not proven takes nothing away from a use that is.
            if known is None or known.doubt or (is_error and difference.kind not in REMOVALS):
                by_job[hit.job] = hit if is_error else hit._replace(doubt=hit.fault)
        return list(by_job.values())

    def _is_new(self, job: Job) -> bool:
        return (
            not self._comparison.base.catalog.in_file(job.path)
            and job.path in self._context.changed
        )

    def _nulls_measured(self, difference: Difference) -> _Nulls | None:
        """The nulls that a print found in a column made required; None if it settles nothing."""
        if (
            difference.kind is not ChangeKind.MADE_REQUIRED
            or len(difference.path) != 1
            or not self._evidence
        ):
            return None
        profile = self._evidence.profile(difference.table)
        measured = profile.columns.get(difference.path[0]) if profile else None
        if not (profile and measured):
            return None
        proves_no_nulls = measured.nulls == 0 and profile.is_full
        if not (measured.nulls or proves_no_nulls):
            return None
        counted = Related(self._documents.locate(measured.at / "null_count"), "counted here")
        return _Nulls(profile.nulls_found(measured), counted if measured.nulls else None)

    @cached_property
    def _evidence(self) -> "PrintEvidence | None":
        return open_evidence(self._context)

    def _compatible(self, difference: Difference) -> Change:
        documents, at = self._documents, difference.at
        span = Span(at.path, 1, 1, 2) if documents[at.path].read_fault else documents.locate(at)
        return Change(
            difference.table.label,
            span,
            difference.column,
            difference.kind,
            difference.before,
            difference.after,
            difference.hash,
            Verdict.COMPATIBLE,
            describe(difference),
        )

    def _usage_note(
        self, difference: Difference, walk: Walk, consumers: Consumers, failing: list[Hit]
    ) -> str:
        """The end of the message: who uses what changed."""
        if failing:
            return f"; it breaks {names_of(consumers.broken)} ({failing[0].fault})"
        if difference.kind is ChangeKind.KEY_CHANGED or (
            difference.kind in _COMPATIBLE and not consumers.revalidate
        ):
            return ""
        unread = self._unread(walk)
        self.unread.update(dict.fromkeys(unread))
        if consumers.proven:
            return f"; used by {names_of(consumers.proven)}"
        if consumers.revalidate:
            return f"; no use is proven, but {names_of(consumers.revalidate)} may depend on it"
        if unread or self._foreign_files.has_unreadable:
            return "; no use is proven, but a file that may hold one cannot be read"
        others = " or the other checkouts" if self._documents.external else ""
        return f"; nothing in this repository{others} uses it"

    def _unread(self, walk: Walk) -> list[str]:
        """The files that may hold a use, and cannot be read."""
        catalog = self._comparison.head.catalog
        names = (name for table, _ in walk.visits for name in table.names)
        units = catalog.may_read(names) if catalog.faults else ()
        return [unit[1] for unit in units if catalog.outlines[unit].has_faults]

    def _unread_external(self, walk: Walk) -> list[Related]:
        """The unreadable files of other checkouts. Our own have separate findings."""
        faults = self._comparison.head.catalog.faults
        found = {faults[path][0]: None for path in self._unread(walk) if is_external(path)}
        return [Related(self._documents.locate(at), f"not read: {why}") for at, why in found]

    def _finding(
        self, change: Change, severity: Severity, difference: Difference, hits: Sequence[Hit]
    ) -> Finding:
        at = difference.at
        deleted = self._documents[at.path].read_fault is not None
        hits = [hit for hit in hits if not is_external(hit.at.path)] if deleted else []
        if hits:
            at = min(hits, key=lambda hit: bool(hit.doubt)).at
        # A line of a print may hold protected cells.
        hide_source = (deleted and not hits) or isinstance(difference.table, PrintedTable)
        problem = Problem(at, change.message, severity=severity, hide_source=hide_source)
        related = [
            *(self._related(c.span, _BROKEN, c.name, c.reference) for c in change.broken),
            *(self._related(c.span, _IMPACTED, c.name, c.reference) for c in change.impacted),
            *(self._related(c.span, _REVALIDATE, c.name, c.reason) for c in change.revalidate),
        ]
        finding = RULE_FOR_KIND[change.kind].finding(problem, self._documents)
        if change.broken or change.impacted:
            from lakelint.checks.breaking.rename_advice import rename_advice

            if advice := rename_advice(difference, self._comparison):
                finding = finding._replace(help=f"{advice}; otherwise {finding.help}")
        is_only_stored = change.verdict is not Verdict.BREAKING and not related
        if is_only_stored and change.kind is ChangeKind.COLUMN_ADDED:
            finding = finding._replace(help=backfill_advice(difference.table) or finding.help)
        return finding._replace(related=tuple(related), subject=change.hash)


def _related(span: Span, wording: str, name: str, detail: str) -> Related:
    return Related(span, wording.format(name, detail))


def _is_promise(difference: Difference) -> bool:
    """Whether users could rely on what changed, so that a proven use makes it an error."""
    if difference.table.authority.may_be_stale:
        return False  # The database has changed already: refusing its new print would mend nothing.
    # A private seed's `column_types` only say how it is loaded.
    is_private = difference.table.internal and not difference.table.authority.describes_database
    return difference.kind in REMOVALS or not (difference.is_inferred or is_private)


def _is_routine(
    difference: Difference, walk: Walk, *, is_used: bool, affects_stored_rows: bool
) -> bool:
    """Whether a change that is not proven to break anything deserves only a note."""
    if difference.table.authority.describes_database:
        # Nulls that can no longer occur harm no reader.
        return not is_used or difference.kind is ChangeKind.MADE_REQUIRED
    if difference.kind is ChangeKind.MASKING_CHANGED:
        # The privacy rules ask for masking, so a harm that is not proven is only a note.
        return all(hit.doubt for hit in walk.hits)
    if is_used and difference.table.authority is Authority.LISTING:
        return False
    tables = (difference.table, *(table for table, _ in walk.visits))
    return (
        difference.kind in _BREAKS_A_USER
        and all(table.internal for table in tables)
        and not affects_stored_rows
        and not (is_used and _is_promise(difference))
    )
