"""One file of a print: its usable data, and findings on it that leak no protected value."""

from collections.abc import Iterable
from typing import Any

from lakelint.checks.prints.invariants import Block, show
from lakelint.checks.prints.protection import Guard, guard_nothing, holds_one_key
from lakelint.checks.prints.scalars import INTEGERS, PRINT_SCALARS, ImpossibleDate
from lakelint.checks.prints.shapes import codes
from lakelint.checks.prints.shapes.forms import INVALID, Shape, ShapeError
from lakelint.checks.prints.shapes.partial import InvalidBlock
from lakelint.checks.rules import Problem, Rule
from lakelint.documents import Document, Documents, KeyPath, Place, Span
from lakelint.findings import Finding
from lakelint.tree import Tree

MAX_OPEN_DOCUMENTS = 16
# Under a guard, keys are named down to a column's field; deeper ones may spell a cell.
_PUBLIC_DEPTH = 3


class RecentDocuments(Documents):
    """Forgets all but the last few, so that memory does not grow with the print."""

    def __init__(self, tree: Tree, pinned: str) -> None:
        super().__init__(tree)
        self._pinned = pinned

    def __missing__(self, path: str) -> Document:
        if len(self) > MAX_OPEN_DOCUMENTS:
            del self[next(known for known in self if known != self._pinned)]
        document = self[path] = Document(self.tree, path, PRINT_SCALARS, expect_findings=False)
        return document


class Artifact:
    def __init__(self, documents: Documents, path: str, guard: Guard = guard_nothing) -> None:
        self.place = Place(path)
        self.guard = guard
        self.findings: list[Finding] = []
        self._documents = documents

    @property
    def document(self) -> Document:
        return self._documents[self.place.path]

    def read(self, shape: Shape) -> Block:
        """What is usable of the file. The rest is reported."""
        document = self.document
        if document.fault:
            self.report(codes.INVALID_YAML, Problem(*document.fault, hide_source=True))
            return InvalidBlock()
        if not isinstance(document.data, dict):
            found = "empty" if document.data is None else _kind(document.data)
            message = f"the file must be a mapping, but it is {found}"
            self.report(codes.MISTYPED, Problem(self.place, message, hide_source=True))
            return InvalidBlock()
        return self.fit(shape, document.data) if self._accepts_version() else InvalidBlock()

    def fit(self, shape: Shape, value: Any, keys: KeyPath = ()) -> Block:
        errors: list[ShapeError] = []
        usable = shape.usable(value, keys, errors)
        for error in errors:
            self.report(error.code, self._describe(error))
        return InvalidBlock() if usable is INVALID else usable

    def report_all(self, problems: Iterable[tuple[Rule, Problem]]) -> None:
        for rule, problem in problems:
            self.report(rule, problem)

    def report(self, rule: Rule, problem: Problem) -> None:
        finding = rule.finding(problem, self._documents)
        keys = problem.at.keys
        if self.guard(keys):
            finding = finding._replace(source=None, subject=_name(keys[: _PUBLIC_DEPTH - 1]))
        elif self.guard is not guard_nothing and not (
            keys and holds_one_key(finding.source or "", finding.span.column)
        ):
            finding = finding._replace(source=None)
        self.findings.append(finding._replace(message=_cite(rule, problem.message)))

    def _accepts_version(self) -> bool:
        """A version that is absent or mistyped is taken to be 1."""
        data, at = self.document.data, self.place / "format_version"
        version = data.get("format_version")
        if "format_version" not in data:
            self.report(codes.NO_VERSION, Problem(self.place, "the file lacks format_version"))
        elif type(version) not in INTEGERS or version < 1:
            message = f"format_version must be a positive integer, not {_quote(version)}"
            self.report(codes.INVALID_VERSION, Problem(at, message))
        elif version != 1:
            message = f"format_version is {show(version)}, and only 1 can be checked"
            self.report(codes.UNKNOWN_VERSION, Problem(at, message))
            return False
        return True

    def _describe(self, error: ShapeError) -> Problem:
        is_guarded = self.guard(error.keys)
        keys = error.keys[:-1] if error.is_key else error.keys
        name = _name(keys) or "the file"
        if is_guarded and _name(keys[_PUBLIC_DEPTH:]):
            name = f"a member of {_name(keys[:_PUBLIC_DEPTH])}"
        elif keys and isinstance(keys[-1], int):
            name = f"an item of {name}"
        message = f"{name} {error.complaint}"
        if error.found is not INVALID:
            message += f" {_kind(error.found) if is_guarded else _quote(error.found)}"
        return Problem(Place(self.place.path, error.keys), message)


def finding_on_file(rule: Rule, path: str, message: str) -> Finding:
    """A finding on a file as a whole, which is not opened."""
    span = Span(path, 1, 1, 2)
    return Finding(rule.code, rule.severity, _cite(rule, message), rule.help, span, None, "")


def _cite(rule: Rule, message: str) -> str:
    return f"{message} (spec {rule.section})"


def _name(keys: KeyPath) -> str:
    return ".".join([key for key in keys if isinstance(key, str)])


def _quote(value: Any) -> str:
    if value is None or isinstance(value, (dict, list, ImpossibleDate)):
        return _kind(value)
    return f"the text {show(value)}" if isinstance(value, str) else show(value)


def _kind(value: Any) -> str:
    kinds = {
        type(None): "null",
        dict: "a mapping",
        list: "a list",
        str: "some other text",
        bool: "a boolean",
        ImpossibleDate: "a date that is not on the calendar",
    }
    return kinds.get(type(value), "some other number")
