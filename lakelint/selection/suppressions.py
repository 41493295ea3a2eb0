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

# Wider than the valid form, so that a near miss is reported; prose about lakelint is not.
_ATTEMPT = re.compile(
    r"(?:#|--)[ \t]*lakelint[ \t:]+(?=ignore\b|disable\b|noqa\b|[\w-]+\[)", re.IGNORECASE
)
_DIRECTIVE = re.compile(r"ignore(-file)?[ \t]*\[([\w.,* \t-]+)\]", re.IGNORECASE)
_CODE = re.compile(r"[^,\s]+")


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
        self._directives: list[Directive] = []
        self._used: set[Directive] = set()
        # By lower-cased code and line; line 0 stands for the whole file.
        self._covering: dict[tuple[str, int], list[Directive]] = defaultdict(list)
        for comment in find_comments(self._document):
            for parsed in parse_comment(comment, path):
                if isinstance(parsed, Problem):
                    self._malformed.append(parsed)
                else:
                    self._add(parsed)

    def cover(self, finding: Finding) -> bool:
        code = finding.rule.lower()
        directives = self._covering[code, finding.span.line] + self._covering[code, 0]
        self._used.update(directives)
        return bool(directives)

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
        for directive in self._directives:
            if directive not in self._used:
                yield directive, find_rule(directive.code)

    def _finding(self, rule: Rule, problem: Problem) -> Finding:
        # A comment may share its line with a protected value of a print.
        finding = rule.finding(problem, self._documents)
        alone = _is_filler(finding.source or "")
        return finding if alone else finding._replace(source=None)

    def _add(self, directive: Directive) -> None:
        self._directives.append(directive)
        line = self._document.locate(directive.at).line
        for covered in [0] if directive.whole_file else self._block_from(line):
            self._covering[directive.code.lower(), covered].append(directive)

    def _block_from(self, line: int) -> range:
        """The comment's line, the first line of content from there, and all nested under that."""
        content = self._next_content(line)
        if content <= len(self._lines):
            depth = _depth(self._lines[content - 1])
            end = self._next_content(content + 1)
            while end <= len(self._lines) and _depth(self._lines[end - 1]) > depth:
                content, end = end, self._next_content(end + 1)
        return range(line, content + 1)

    def _next_content(self, line: int) -> int:
        while line <= len(self._lines) and _is_filler(self._lines[line - 1]):
            line += 1
        return line

    @cached_property
    def _lines(self) -> list[str]:
        return self._document.text.split("\n")


def _needs_base(rule: Rule) -> bool:
    """A change is found against one base and not the next, so its comment is never stale."""
    return family(rule.code) == "change"


def _is_filler(line: str) -> bool:
    return not line.strip() or line.lstrip().startswith(("#", "--"))


def _depth(line: str) -> tuple[int, bool]:
    """A list may stand at the indentation of its key, and is still nested under it."""
    content = line.lstrip()
    return len(line) - len(content), content[:2].rstrip() == "-"
