"""Suppression comments: `lakelint: ignore[CODE, CODE] reason` and `lakelint: ignore-file[CODE]`."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from lakelint.checks.catalogue import family, find_rule, unknown_rule
from lakelint.checks.housekeeping import INVALID_SUPPRESSION, UNUSED_SUPPRESSION
from lakelint.checks.rules import Problem, Rule
from lakelint.documents import Documents, Place
from lakelint.findings import Finding
from lakelint.selection.comments import Comment, find_comments
from lakelint.selection.outline import WHOLE_FILE, FileOutline, is_filler

# Wider than the valid form, so that a near miss is reported; prose about lakelint is not.
_ATTEMPT = re.compile(
    r"(?:#|--)[ \t]*lakelint[ \t:]+(?=ignore\b|disable\b|noqa\b|[\w-]+\[)", re.IGNORECASE
)
_DIRECTIVE = re.compile(r"ignore(-file)?[ \t]*\[([\w.,* \t-]+)\]", re.IGNORECASE)
_CODE = re.compile(r"[^,\s]+")
# These also silence the `compile` findings that they once were.
_ALSO_FOR_COMPILE = ("mesh.unknown-column", "mesh.column-not-produced")


class Directive(NamedTuple):
    """One code of one comment."""

    code: str
    at: Place
    whole_file: bool


def parse_comment(comment: Comment, path: str) -> Iterator[Directive | Problem]:
    for attempt in _ATTEMPT.finditer(comment.text):
        directive = _DIRECTIVE.match(comment.text, attempt.end())
        codes = list(_CODE.finditer(comment.text, *directive.span(2))) if directive else []
        if not directive or not codes:
            at = Place(path, word="lakelint", offset=comment.offset + attempt.start())
            yield Problem(at, "the comment is not in the form `lakelint: ignore[CODE]`")
            continue
        for code in codes:
            at = Place(path, offset=comment.offset + code.start())
            yield Directive(code[0], at, whole_file=bool(directive[1]))


class Suppressions:
    """The suppression comments of one file, and which of them have been of use."""

    def __init__(self, documents: Documents, path: str) -> None:
        self._documents = documents
        self._document = documents[path]
        self._malformed: list[Problem] = []
        # Both by lower-cased code and block.
        self._used: set[tuple[str, int]] = set()
        self._covering: dict[tuple[str, int], list[Directive]] = defaultdict(list)
        for comment in find_comments(self._document):
            for parsed in parse_comment(comment, path):
                if isinstance(parsed, Problem):
                    self._malformed.append(parsed)
                else:
                    self._add(parsed)

    def cover(self, finding: Finding) -> bool:
        if not self._covering:
            return False
        blocks = self._outline.blocks_around(finding.span.line)
        codes = (finding.rule.lower(), finding.former_rule)
        found = self._covering.keys() & [(code, block) for block in blocks for code in codes]
        self._used |= found
        return bool(found)

    def invalid(self) -> Iterator[Finding]:
        for problem in self._malformed:
            yield self._finding(INVALID_SUPPRESSION, problem)
        for directive, rule in self._idle():
            if rule is None:
                problem = Problem(directive.at, unknown_rule(directive.code), "correct the code")
                yield self._finding(INVALID_SUPPRESSION, problem)
            elif rule.mandatory and not _needs_base(rule):
                problem = Problem(directive.at, f"{rule.code} cannot be suppressed", rule.help)
                yield self._finding(INVALID_SUPPRESSION, problem)

    def unused(self, is_on: Callable[[str], bool]) -> Iterator[Finding]:
        for directive, rule in self._idle():
            if rule is None or rule.mandatory or _needs_base(rule) or rule is UNUSED_SUPPRESSION:
                continue
            if is_on(rule.code):
                where = "in this file" if directive.whole_file else "here"
                problem = Problem(directive.at, f"{rule.code} has no finding {where} to suppress")
                yield self._finding(UNUSED_SUPPRESSION, problem)

    def _idle(self) -> Iterator[tuple[Directive, Rule | None]]:
        for (code, block), directives in self._covering.items():
            if (code, block) not in self._used:
                rule = find_rule(code)
                yield from ((directive, rule) for directive in directives)

    def _finding(self, rule: Rule, problem: Problem) -> Finding:
        # A comment may share its line with a protected value of a print.
        finding = rule.finding(problem, self._documents)
        alone = is_filler(finding.source or "")
        return finding if alone else finding._replace(source=None)

    def _add(self, directive: Directive) -> None:
        line = self._document.locate(directive.at).line
        block = WHOLE_FILE if directive.whole_file else self._outline.block_at(line)
        self._covering[directive.code.lower(), block].append(directive)

    @cached_property
    def _outline(self) -> FileOutline:
        return FileOutline(self._document.text)


def _needs_base(rule: Rule) -> bool:
    """A change is found against one base and not the next, so its comment is never stale.

    The same holds for a fault of compiling, which a change reports only if it is new, and for
    what is unused, which no check reports.
    """
    return family(rule.code) in ("change", "compile", "unused") or rule.code in _ALSO_FOR_COMPILE
