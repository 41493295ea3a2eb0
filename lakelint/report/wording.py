"""Phrases that several formats share. They hold raw text, which each format escapes."""

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from lakelint.findings import Finding, Severity
from lakelint.findings.result import Result

if TYPE_CHECKING:
    from lakelint.findings.change import Change, Impact, Source, Start, Upstream, Waiver

SHORT_COMMIT = 12


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def dotted(subject: "Change | Impact | Source | Start | Upstream") -> str:
    """A table, or one of its columns."""
    return f"{subject.asset}.{subject.column}" if subject.column else subject.asset


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    """By severity, and within one the schema changes, which other people depend on."""
    return sorted(
        findings, key=lambda found: (found.severity.rank, not found.rule.startswith("change."))
    )


def by_rule(findings: Iterable[Finding]) -> list[tuple[str, Severity, int]]:
    """How often each rule fired, the most frequent first."""
    counts = Counter([(finding.rule, finding.severity) for finding in findings])
    rows = [(rule, severity, count) for (rule, severity), count in counts.items()]
    return sorted(rows, key=lambda row: (-row[2], row[1].rank, row[0]))


def waived(result: Result) -> list[tuple["Change", "Waiver"]]:
    return [(change, change.waiver) for change in result.changes if change.waiver]


def waiver_terms(waiver: "Waiver") -> str:
    new = " (new waiver)" if waiver.added else ""
    return f"waived by {waiver.owner} until {waiver.expires}{new}: {waiver.reason}"


def tally(result: Result) -> str:
    """Such as "2 errors, 1 note in 66 files (3 suppressed)."."""
    totals = [(result.total(severity), severity.value) for severity in Severity]
    found = ", ".join([counted(*total) for total in totals if total[0]]) or "No findings"
    compatible = sum(change.is_compatible for change in result.changes)
    set_aside = (
        (result.suppressed, f"{result.suppressed:,} suppressed"),
        (len(waived(result)), f"{len(waived(result)):,} waived"),
        (len(result.existing), f"{len(result.existing):,} already at the base"),
        (compatible, counted(compatible, "compatible change")),
    )
    asides = ", ".join([text for number, text in set_aside if number])
    return f"{found} in {counted(result.files, 'file')}{f' ({asides})' if asides else ''}."


def coverage(result: Result) -> str:
    """How many tables were analysed, how many have known columns, and what could be checked."""
    if not (result.coverage and result.coverage.tables):
        return ""
    tables, analysed, dialects, known, reads, checked, packages = result.coverage
    reached = " that the change could break" if result.base is not None else ""
    read_as = f", as {', '.join(dialects)}" if dialects else ""
    # Rounded down, so that 100% means all.
    share = f", and {100 * checked // reads}% of column reads could be checked" if reads else ""
    installed = f" Read the installed {', '.join(packages)}." if packages else ""
    return (
        f"Analysed {analysed:,} of {counted(tables, 'table')}{reached}{read_as}. "
        f"{known:,} {'has' if known == 1 else 'have'} known columns{share}.{installed}"
    )


def comparison(result: Result) -> str:
    return f"Compared with commit {result.base[:SHORT_COMMIT]}." if result.base else ""
