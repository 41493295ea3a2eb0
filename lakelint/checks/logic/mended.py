"""The faults of the base that a change mends."""

from collections.abc import Iterator
from posixpath import basename

from lakelint.checks.compile.catalogue import RULES
from lakelint.checks.compile.findings import reached
from lakelint.checks.context import Context
from lakelint.checks.logic.account import Account
from lakelint.checks.logic.parsing import stopping_faults
from lakelint.checks.written import quoting_as_written
from lakelint.findings import Severity
from lakelint.findings.logic import MOST_REMARKED_EDITS, Remark
from lakelint.graph.comparison import Comparison
from lakelint.graph.structure import diagnostics_of
from lakelint.model.diagnostics import Code, Diagnostic
from lakelint.model.jobs import Job

_UNFOLLOWED = (Code.NOT_ANALYSED, Code.SYNTAX)


def tell_mended(account: Account) -> tuple[tuple[Remark, ...], int]:
    """Each error that is gone, and the number of errors that are left in the same files.

    A file's edited lines are shown once, unless they are elsewhere.
    """
    context = account.context
    found = [(path, basename(path), message) for path, message in _mended_files(context)]
    for job, fault in _mended_faults(context.comparison):
        name = job.tables[0].label if job.tables else job.name
        found.append((job.path, name, fault.message))
        if fault.code is Code.UNKNOWN_COLUMN:  # The table never had that column.
            account.not_removed.add((name, fault.subject.lower()))
        is_of_syntax = fault.code is Code.SYNTAX and job.path not in account.with_logic
        if is_of_syntax and 0 < len(account.files.lines(job.path)) <= MOST_REMARKED_EDITS:
            account.only_mended.add(job.path)
    wanted = set(reached(context, {path for path, _, _ in found}))
    shown, remarks = set(account.with_logic), {}
    for path, name, message in dict.fromkeys(found):
        if path in wanted and not context.options.excludes(path):
            lines = [] if path in shown else account.files.lines(path)
            remarks[path, message] = Remark(name, f"no longer has this error: {message}", (*lines,))
            shown.add(path)
            account.told.add(path)
    head = context.graph
    jobs = (job for path in {path for path, _ in remarks} for job in head.catalog.in_file(path))
    left = {
        (job.path, each.code, each.subject)
        for job in jobs
        for each in diagnostics_of(head, job)
        if each.proven and _is_error(each) and not job.why_not_run
    }
    return tuple(remarks.values()), len(left)


def _is_error(fault: Diagnostic) -> bool:
    return (fault.severity or RULES[fault.code].severity) is Severity.ERROR


def _mended_files(context: Context) -> Iterator[tuple[str, str]]:
    """Each edited file that could not be read at the base, with the reason."""
    base, head, changed = context.base_graph.catalog, context.graph.catalog, set(context.changed)
    left = {fault.place.path for faults in head.faults.values() for fault in faults}
    for fault in dict.fromkeys(fault for faults in base.faults.values() for fault in faults):
        path = fault.place.path
        if path in changed and path not in left and context.documents.tree.kind(path):
            yield path, fault.message


def _mended_faults(comparison: Comparison) -> Iterator[tuple[Job, Diagnostic]]:
    """Each error of the base that is gone, with the job as the head has it."""
    base, head = comparison.base, comparison.head
    pairs = [(old, job) for job in comparison.after if (old := comparison.counterpart(job))]
    # Code that can no longer be followed hides its own faults, and those of its readers.
    hiding = {job for old, job in pairs if _unfollowed(comparison, old, job)}
    for old, job in pairs:
        if job in hiding or (hiding and old is job) or job.why_not_run:
            continue
        left = {(each.code, each.subject) for each in diagnostics_of(head, job)}
        facts = head.compiled(job).facts
        stopping = stopping_faults(base, old, head, job)
        for each in diagnostics_of(base, old):
            is_sure = each.proven or (each.proven_by in facts and each.code is not Code.SYNTAX)
            if _is_error(each) and (each.code, each.subject) not in left:
                if is_sure:
                    documents = base.revision.documents
                    said = quoting_as_written(each.message, each.at, documents, old.holds_secret)
                    yield job, each._replace(message=said)
                elif each in stopping:
                    yield job, each._replace(message="its SQL could not be parsed")


def _unfollowed(comparison: Comparison, old: Job, new: Job) -> bool:
    """Whether the head's version of a job has a new reason why some of it is not followed."""
    base, head = comparison.base, comparison.head
    was, now = (
        {(d.code, d.subject) for d in graph.compiled(job).diagnostics if d.code in _UNFOLLOWED}
        for graph, job in ((base, old), (head, new))
    )
    return bool(now - was) or new.path in head.catalog.faults
