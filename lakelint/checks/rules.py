"""The rule registry, which feeds `explain`, the docs, SARIF help and the example tests."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from lakelint.blame import contained
from lakelint.documents import Correction, Documents, Place, Span
from lakelint.findings import Edit, Finding, Related, Severity

if TYPE_CHECKING:
    from lakelint.documents.schema import Violation

Subject = TypeVar("Subject")


class Problem(NamedTuple):
    """What a rule yields. It knows nothing of lines, settings or output."""

    at: Place
    message: str
    help: str = ""  # Defaults to the rule's.
    severity: Severity | None = None  # Defaults to the rule's.
    related: tuple[tuple[Place, str], ...] = ()
    fix: tuple[Edit, ...] = ()
    hide_source: bool = False  # The line may hold a protected value.
    suggestion: Correction | None = None


def violated(path: str, violation: "Violation") -> Problem:
    """The problem of a file that does not fit its JSON Schema."""
    return Problem(Place(path, violation.keys), violation.message, suggestion=violation.suggestion)


class Rule(NamedTuple):
    code: str
    title: str
    severity: Severity
    # Prose, then optional "Fails:" and "Fixed:" blocks, indented like a docstring.
    explanation: str
    help: str = ""
    # The rule cannot be turned off, as it says that something was not read or is proven to break.
    mandatory: bool = False
    depends_on_clock: bool = False  # No change is to blame for such a finding, so it is never new.
    section: str = ""  # Of the dbprint specification, for a rule that comes from it.

    def finding(self, problem: Problem, documents: Documents) -> Finding:
        """Locates a problem and makes its finding. Secrets are masked, as the cache may keep it."""
        from lakelint.checks.secret_arguments import without_secret_arguments
        from lakelint.masking import masked, shown_line

        document = documents[problem.at.path]
        span = document.locate(problem.at)
        source = None
        # If a file does not parse, there is no telling whether a line holds a secret.
        if not (problem.hide_source or self is UNREADABLE or _is_rows(span.path)):
            is_json = span.path.lower().endswith(".json")
            text = without_secret_arguments(document.text, documents)
            source = shown_line(text, span.line, span.column, is_json=is_json)
        return Finding(
            rule=self.code,
            severity=problem.severity or self.severity,
            message=masked(problem.message),
            help=problem.help or self.help,
            span=span,
            source=source,
            subject=".".join([key for key in problem.at.keys if isinstance(key, str)]),
            related=tuple([Related(documents.locate(at), text) for at, text in problem.related]),
            fix=problem.fix,
            suggestion=problem.suggestion,
        )


def _is_rows(path: str) -> bool:
    return path.lower().endswith((".csv", ".tsv"))


# These run only where `select` or `severity` names them. `ALL` does not.
OFF_BY_DEFAULT = ("dbt.undocumented-column", "dbt.no-description", "dbt.no-key-test")

# The rules of the modules that are imported so far, by code. `catalogue.rule_of` finds any rule.
REGISTRY: dict[str, Rule] = {}


def declare(
    code: str,
    title: str,
    severity: Severity,
    explanation: str,
    help: str = "",
    *,
    mandatory: bool = False,
    depends_on_clock: bool = False,
    section: str = "",
) -> Rule:
    assert code not in REGISTRY, f"{code} is declared twice"
    if section:
        explanation += f"\n\n    See section {section} of the dbprint v1 specification."
    rule = Rule(code, title, severity, explanation, help, mandatory, depends_on_clock, section)
    REGISTRY[code] = rule
    return rule


RuleProblems = Iterator[tuple[Rule, Problem]]


class SkipRule(Exception):
    """A rule needs a value that is absent or mistyped, which another finding reports."""


class RuleSet(Generic[Subject]):
    """Rules that judge one kind of subject. Calling it makes a decorator that adds one.

    A rule that is `on` a key runs only where the subject has that key, and can read it.
    """

    def __init__(self, help: str = "") -> None:
        self._help = help
        self.members: list[tuple[Rule, Callable[[Subject], Iterable[Problem]], str]] = []

    def __call__(
        self,
        code: str,
        title: str,
        severity: Severity = Severity.ERROR,
        help: str = "",
        *,
        section: str = "",
        on: str = "",
        explanation: str = "",
    ) -> Callable[[Callable[[Subject], Iterable[Problem]]], Rule]:
        def add(check: Callable[[Subject], Iterable[Problem]]) -> Rule:
            text = explanation or check.__doc__ or title
            rule = declare(code, title, severity, text, help or self._help, section=section)
            return self.also(rule, on=on)(check)

        return add

    def also(
        self, rule: Rule, *, on: str = ""
    ) -> Callable[[Callable[[Subject], Iterable[Problem]]], Rule]:
        """A decorator for a check that raises a rule which is declared elsewhere."""

        def add(check: Callable[[Subject], Iterable[Problem]]) -> Rule:
            self.members.append((rule, check, on))
            return rule

        return add

    @property
    def codes(self) -> list[str]:
        return [rule.code for rule, *_ in self.members]

    def problems(self, subject: Subject) -> RuleProblems:
        keyed: Any = subject
        for rule, check, key in self.members:
            try:
                if key:
                    if key not in keyed.data:
                        continue
                    keyed[key]  # Skips the rule if the value is mistyped.
                for problem in check(subject):
                    yield rule, problem
            except SkipRule:
                continue

    def judge(self, subject: Subject, documents: Documents) -> list[Finding]:
        return [rule.finding(problem, documents) for rule, problem in self.problems(subject)]


UNREADABLE = declare(
    "file.unreadable",
    "A data file cannot be read",
    Severity.ERROR,
    """The file is a contract, registry, pipeline or model, but it cannot be opened, decoded or
    parsed, or it is past a limit of size or nesting, or lakelint met an internal error in it.
    Nothing in it was checked, so the run cannot be called clean.""",
    "repair the file, or exclude it in .lakelint.yaml if it is not meant to be read",
    mandatory=True,
)


def not_checked(path: str, reason: str) -> list[Finding]:
    """The findings of a file that an internal error kept from being checked."""
    rule = UNREADABLE
    return [Finding(rule.code, rule.severity, reason, rule.help, Span(path, 1, 1, 2), None, "")]


def check_contained(path: str, check: Callable[[], Iterable[Finding]]) -> list[Finding]:
    """The findings of a check of one file. An internal error affects no other file."""
    return contained(path, lambda: list(check()), lambda reason: not_checked(path, reason))
