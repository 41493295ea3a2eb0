"""What an editor shows: the open files' findings, and what the change since HEAD breaks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lsprotocol import types

from lakelint.checks.catalogue import family
from lakelint.checks.unclaimed import NOT_RECOGNISED
from lakelint.documents import Span
from lakelint.findings import Finding, Related, Severity
from lakelint.findings.change import Change
from lakelint.report.secrets import shown_text, without_secrets
from lakelint.selection.stored import Unusable
from lakelint.server.project import OpenProject

SOURCE = "lakelint"
MOST_RELATED = 50

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.NOTE: types.DiagnosticSeverity.Information,
}

Diagnostics = dict[str, list[types.Diagnostic]]  # By URI.


class Diagnosis(NamedTuple):
    findings: Sequence[Finding] = ()
    changes: Sequence[Change] = ()


def diagnose(project: OpenProject) -> Diagnosis:
    """`lakelint check` of the open files, and `lakelint breaking --base HEAD` of all."""
    workspace, paths = project.workspace, sorted(project.buffers)
    of_open: Sequence[Finding] = ()
    if paths:
        ignore = [NOT_RECOGNISED.code]  # Opening a file is not asking for it to be checked.
        result = workspace.check(paths=paths, with_base=False, ignore=ignore)
        of_open = without_secrets(result).findings
    if workspace.context().base is None:
        return Diagnosis(of_open)
    compared = without_secrets(workspace.check(["breaking"]))
    # A new fault is in both. The comparison knows its cause, and may grade it higher.
    new = {(each.rule, each.span, each.about) for each in compared.findings}
    others = [each for each in of_open if (each.rule, each.span, each.about) not in new]
    return Diagnosis([*compared.findings, *others], compared.changes)


def diagnostics_of(project: OpenProject, diagnosis: Diagnosis) -> Diagnostics:
    found: Diagnostics = defaultdict(list)
    for finding in (*diagnosis.findings, *_broken_readers(project, diagnosis)):
        found[project.uri(finding.span.path)].append(diagnostic_of(project, finding))
    return found


def diagnostic_of(project: OpenProject, finding: Finding) -> types.Diagnostic:
    related = [
        types.DiagnosticRelatedInformation(project.place(span), message)
        for span, message in finding.related[:MOST_RELATED]
    ]
    return types.Diagnostic(
        range=project.range(finding.span),
        message=f"{finding.message}\nhelp: {finding.help}" if finding.help else finding.message,
        severity=_SEVERITIES[finding.severity],
        code=finding.rule,
        source=SOURCE,
        related_information=related or None,
    )


def diagnostics_of_failure(project: OpenProject, error: BaseException, reason: str) -> Diagnostics:
    """No open file may look clean when nothing was checked."""
    found: Diagnostics = defaultdict(list)

    def add(uri: str, where: types.Range, message: str) -> None:
        severity = types.DiagnosticSeverity.Error
        found[uri].append(types.Diagnostic(where, shown_text(message), severity, source=SOURCE))

    # The settings are read before anything else, so their text cannot be asked for.
    for span, message in error.faults if isinstance(error, Unusable) else ():
        start, end = (types.Position(span.line - 1, column - 1) for column in span[2:])
        add(project.uri(span.path), types.Range(start, end), message)
    top = types.Position(0, 0)
    for buffer in project.buffers.values():
        if buffer.uri not in found:
            add(buffer.uri, types.Range(top, top), f"the file was not checked: {reason}")
    return found


def _broken_readers(project: OpenProject, diagnosis: Diagnosis) -> Iterator[Finding]:
    """A change's finding, repeated in the files that it breaks.

    A file with no finding of its own gets just its first such place. Opening it shows the rest.
    """
    unfinished = _unfinished(project, diagnosis.findings)
    marked = {each.span.path for each in diagnosis.findings if each.severity is Severity.ERROR}
    marked.difference_update(project.buffers)
    taken = {each.span for each in diagnosis.findings}
    for change in diagnosis.changes:
        if change.finding is None or change.span.path in unfinished:
            continue
        for consumer in change.broken:
            if consumer.span not in taken and consumer.span.path not in marked:
                taken.add(consumer.span)
                if consumer.span.path not in project.buffers:
                    marked.add(consumer.span.path)
                yield _at_reader(change, change.finding, consumer.span)


def _at_reader(change: Change, finding: Finding, span: Span) -> Finding:
    related = (Related(change.span, "the change"),)
    return finding._replace(span=span, message=change.message, help="", related=related)


def _unfinished(project: OpenProject, findings: Iterable[Finding]) -> set[str]:
    """The open files that are blank or do not compile. Their columns say little as yet."""
    failing = {
        each.span.path
        for each in findings
        if each.severity is Severity.ERROR and family(each.rule) == "compile"
    }
    return {
        path
        for path, buffer in project.buffers.items()
        if path in failing or not buffer.text.strip()
    }
