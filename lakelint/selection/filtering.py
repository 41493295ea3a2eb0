"""Passes findings through one tree's settings and suppression comments."""

import posixpath
from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING

from lakelint.checks.catalogue import rule_of
from lakelint.checks.context import Context
from lakelint.checks.rules import Problem
from lakelint.documents import Place
from lakelint.findings import Finding
from lakelint.registry import SOURCES_FILE
from lakelint.selection import SETTINGS_FILE, WAIVERS_FILE
from lakelint.selection.policy import Policy
from lakelint.tree.base import with_folders

if TYPE_CHECKING:
    from lakelint.selection.suppressions import Suppressions

# Each name that a user may give one of lakelint's own files, with the right one.
_LOOKALIKES = {
    name: own
    for own in (SETTINGS_FILE, WAIVERS_FILE, SOURCES_FILE)
    for name in (own, own.replace(".yaml", ".yml"))
}


class FindingFilter:
    def __init__(self, context: Context, policy: Policy) -> None:
        self.policy = policy
        self.suppressed = 0
        self._documents = context.documents
        self._scope = frozenset(context.scope)
        self._by_path: dict[str, Suppressions | None] = {}

    def with_audit(self, findings: Collection[Finding], files: Collection[str]) -> list[Finding]:
        """The findings to report, with those on the comments and settings around these files."""
        unread = {found.span.path for found in findings if _is_mandatory(found)}
        kept = self.keep(findings)
        kept += self.keep(self._misplaced_settings(files))
        for path in files:
            if path not in unread and (suppressions := self._suppressions(path)):
                kept += self.keep(self._audit(path, suppressions))
        return kept

    def keep(self, findings: Iterable[Finding]) -> list[Finding]:
        return [
            kept
            for found in findings
            if (kept := self._unless_excluded(found) if _is_mandatory(found) else self.admit(found))
        ]

    def admit(self, finding: Finding) -> Finding | None:
        """The finding at its set severity, or None if it is turned off or suppressed."""
        if not self.policy.wants(finding.rule, finding.span.path, finding.former_rule):
            return None
        on_macro = finding.shared and finding.shared.on_macro
        if self._is_suppressed(finding) | bool(on_macro and self._is_suppressed(on_macro)):
            self.suppressed += 1
            return None
        return self.policy.graded(finding)

    def _is_suppressed(self, finding: Finding) -> bool:
        """Also marks the comment that suppresses it as used."""
        suppressions = self._suppressions(finding.span.path)
        return bool(suppressions and suppressions.cover(finding))

    def _unless_excluded(self, finding: Finding) -> Finding | None:
        return None if self.policy.excludes(finding.span.path) else finding

    def _audit(self, path: str, suppressions: "Suppressions") -> Iterator[Finding]:
        yield from suppressions.invalid()
        # A file outside the scope, such as a registry, was read but not checked in full.
        if not self._scope.isdisjoint(["", *with_folders([path])]):
            yield from suppressions.unused(lambda code: self.policy.wants(code, path))

    def _suppressions(self, path: str) -> "Suppressions | None":
        if path not in self._by_path:
            self._by_path[path] = None
            if "lakelint" in self._documents.peek(path).text:
                from lakelint.selection.suppressions import Suppressions

                self._by_path[path] = Suppressions(self._documents, path)
        return self._by_path[path]

    def _misplaced_settings(self, files: Iterable[str]) -> Iterator[Finding]:
        for folder in ["", *with_folders(map(posixpath.dirname, files))]:
            entries = self._documents.tree.entries(folder)
            for name, own in _LOOKALIKES.items():
                is_sources = own == SOURCES_FILE
                is_placed = "dbt_project.yml" in entries if is_sources else not folder
                if name in entries and not (is_placed and name == own):
                    from lakelint.checks.housekeeping import SETTINGS_NOT_READ

                    where = "beside dbt_project.yml" if is_sources else "at the root"
                    help = "rename it, or move it into its dbt project" if is_sources else ""
                    at = Place(posixpath.join(folder, name))
                    problem = Problem(at, f"only {own} {where} is read", help)
                    yield SETTINGS_NOT_READ.finding(problem, self._documents)


def _is_mandatory(finding: Finding) -> bool:
    return rule_of(finding.rule).mandatory
