"""Decides what is reported of each schema change. Only a waiver silences a proven break."""

import os
import shlex
import sys
from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property

from lakelint.documents import Documents
from lakelint.findings import Finding, Severity
from lakelint.findings.change import Change, Verdict, Waiver
from lakelint.selection.filtering import FindingFilter
from lakelint.selection.fingerprints import Fingerprints
from lakelint.selection.waivers import WHO, WHY, read_waivers, readable_waivers, shortfall, today
from lakelint.tree.checkout import Base

SUGGESTED_TERM = timedelta(days=30)
# These say that part of a change was not checked, so it may hide a break.
_UNCHECKED = ("change.not-compared", "compile.not-analysed")


class ChangeGate:
    def __init__(
        self, documents: Documents, base: Base, finding_filter: FindingFilter, *, strict: bool
    ) -> None:
        self._base = base
        self._with = "".join(
            f" --with {shlex.quote(tree.folder)}" for tree in documents.external.values()
        )
        self._finding_filter = finding_filter
        self._strict = strict
        self._fingerprints = Fingerprints()
        self._waivers: dict[str, list[Waiver]] = defaultdict(list)
        for waiver in sorted(read_waivers(documents), key=lambda w: w.expires, reverse=True):
            self._waivers[waiver.hash].append(waiver)

    def settle(self, change: Change) -> Change:
        """The change with its waiver, or else with the finding to report, if any."""
        if change.finding is None:
            return change
        waivers = self._waivers[change.hash]
        if waiver := next((w for w in waivers if not shortfall(w, change)), None):
            added = waiver not in self._base_waivers
            return change._replace(finding=None, waiver=waiver._replace(added=added))
        finding = self._graded(change.finding, change.verdict)
        return change._replace(finding=finding and self._advised(finding, change, waivers))

    def keep(self, findings: Sequence[Finding]) -> list[Finding]:
        """Of the findings that are about no schema change."""
        return [
            found._replace(severity=Severity.ERROR)
            if self._strict and found.severity is Severity.WARNING and found.rule in _UNCHECKED
            else found
            for found in self._finding_filter.keep(findings)
        ]

    def _graded(self, finding: Finding, verdict: Verdict) -> Finding | None:
        if verdict is Verdict.BREAKING:
            return finding._replace(severity=Severity.ERROR)
        admitted = self._finding_filter.admit(finding)
        return admitted._replace(severity=Severity.ERROR) if admitted and self._strict else admitted

    def _advised(self, finding: Finding, change: Change, lapsed: Sequence[Waiver]) -> Finding:
        base = f" --base {self._base.commit[:12]}" if self._base.commit else ""
        command = (
            f"{_program()} waive {change.hash}{base}{self._with} "
            f'--expires {today() + SUGGESTED_TERM} --owner "{WHO}" --reason "{WHY}"'
        )
        lapse = f"; {shortfall(lapsed[0], change)}" if lapsed else ""
        advice = "; ".join(filter(None, (finding.help, f"to accept the change, run `{command}`")))
        is_routine = finding.severity is Severity.NOTE and change.is_unread_removal
        return finding._replace(
            message=finding.message + lapse,
            help="" if is_routine else advice,
            # The message names consumers, which come and go while the change stays the same.
            fingerprint=self._fingerprints.next(finding.rule, change.span.path, change.hash),
        )

    @cached_property
    def _base_waivers(self) -> set[Waiver]:
        return readable_waivers(self._base.tree)


def _program() -> str:
    """How the user starts lakelint. A hook runner installs it where their PATH does not lead."""
    if os.environ.get("PRE_COMMIT") and os.path.basename(sys.argv[0]).startswith("lakelint"):
        return shlex.quote(os.path.abspath(sys.argv[0]).replace(os.sep, "/"))
    return "lakelint"
