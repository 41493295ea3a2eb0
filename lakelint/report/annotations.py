"""Findings and waived changes as notes on lines, for the formats that have nothing richer."""

from typing import NamedTuple

from lakelint.documents import Span
from lakelint.findings import Severity
from lakelint.findings.result import Result
from lakelint.report.evidence import Evidence
from lakelint.report.paths import ShowPath
from lakelint.report.terminal import printable
from lakelint.report.wording import waived, waiver_terms, worst_first

WAIVED = "waived"


class Annotation(NamedTuple):
    span: Span  # Its path is as shown.
    severity: Severity
    rule: str  # Or WAIVED.
    message: str  # One printable line.
    details: str  # Printable lines.
    fingerprint: str

    @property
    def place(self) -> str:
        return printable(f"{self.span.path}:{self.span.line}:{self.span.column}")

    @property
    def text(self) -> str:
        return f"{self.message}\n{self.details}" if self.details else self.message


def annotations_of(result: Result, shown: ShowPath) -> list[Annotation]:
    """One for each finding, the worst first, and then one for each waived change."""
    evidence = Evidence(result, shown)

    def placed(span: Span) -> Span:
        return Span(shown(span.path), *span[1:])

    found = [
        Annotation(
            placed(finding.span),
            finding.severity,
            finding.rule,
            printable(finding.message),
            "\n".join(map(printable, evidence.of_finding(finding))),
            finding.fingerprint,
        )
        for finding in worst_first(result.findings)
    ]
    return found + [
        Annotation(
            placed(change.span),
            Severity.NOTE,
            WAIVED,
            printable(f"{change.message}; {waiver_terms(waiver)}"),
            "\n".join(map(printable, evidence.of_change(change))),
            change.hash,
        )
        for change, waiver in waived(result)
    ]
