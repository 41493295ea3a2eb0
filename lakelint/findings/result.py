"""Everything a report needs."""

from typing import TYPE_CHECKING, NamedTuple

from lakelint.documents import Span
from lakelint.findings.finding import Finding
from lakelint.model.severity import Severity
from lakelint.tree.base import is_within

if TYPE_CHECKING:  # A run with no base has none of these.
    from lakelint.findings.change import Change, Coverage
    from lakelint.findings.logic import Affected, LogicChange, Overview


class Result(NamedTuple):
    root: str  # The absolute folder that the paths of spans are relative to.
    findings: list[Finding]  # In a stable order, without the suppressed and waived ones.
    changes: list["Change"]
    files: int
    suppressed: int = 0
    base: str | None = None  # The commit compared with.
    existing: tuple[Finding, ...] = ()  # Left out of `findings` because the base has them too.
    coverage: "Coverage | None" = None  # Of the tables in scope, or those that a change reaches.
    external: tuple[str, ...] = ()  # The folders of the other checkouts, from the root.
    logic: "tuple[LogicChange, ...] | None" = None  # None unless `breaking` ran.
    affected: "Affected | None" = None  # Only if it was asked for, and there is a base.
    overview: "Overview | None" = None  # The same. Only the summary shows it.

    def is_external(self, span: Span) -> bool:
        return any(is_within(span.path, folder) for folder in self.external)

    def total(self, severity: Severity) -> int:
        return sum(finding.severity is severity for finding in self.findings)

    def fails(self, threshold: Severity | None) -> bool:
        return threshold is not None and any(
            finding.severity.rank <= threshold.rank for finding in self.findings
        )
