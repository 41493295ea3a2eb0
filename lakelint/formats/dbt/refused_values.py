"""Turns what a schema of `property_rules.py` refuses into diagnostics."""

from collections.abc import Iterator
from functools import lru_cache

from lakelint.documents.node import Node
from lakelint.documents.schema import JsonSchema, Violation
from lakelint.model.diagnostics import Code, Diagnostic
from lakelint.model.holes import has_hole
from lakelint.model.severity import Severity

SEVERITIES = ("warn", "error")

_ONE_SLIP = 0.75  # As alike as `veiw` and `view`.


def invalid(node: Node, message: str, subject: str = "") -> Diagnostic:
    return Diagnostic(Code.INVALID_SETTING, node.at, message, subject or message)


def refused_values(schema: JsonSchema, data: Node) -> Iterator[Diagnostic]:
    violations = schema.violations(data.value)
    mistyped = {(v.keys[:-1], v.suggestion[1]) for v in violations if v.keys and v.suggestion}
    for violation in violations:
        node = data.below(violation.keys)
        if violation.keyword == "required" and (violation.keys, violation.expected[0]) in mistyped:
            continue
        if violation.keyword == "additionalProperties" and not violation.is_near_miss:
            found = invalid(node, f"{violation.message} (unless a newer dbt takes it)")
            yield found._replace(severity=Severity.WARNING)
        elif not _may_be_valid(violation, node):
            yield invalid(node, violation.message)._replace(suggestion=violation.suggestion)


def _may_be_valid(violation: Violation, node: Node) -> bool:
    """A template may give any value, and dbt takes most words in either case."""
    if violation.keyword not in ("type", "enum"):
        return False
    is_allowed = violation.keyword == "enum" and node.word in violation.expected
    return is_allowed or node.value is None or "{" in node.text or has_hole(node.text)


@lru_cache(maxsize=256)
def is_slip_for(word: str, choices: tuple[str, ...]) -> bool:
    """Whether a word is none of the choices, and about one letter away from one of them."""
    from difflib import get_close_matches

    near = get_close_matches(word.lower(), choices, 1, _ONE_SLIP)
    return bool(near) and near[0] != word.lower() and abs(len(near[0]) - len(word)) <= 1
