"""Evaluates what an annotation claims of a column or an edge."""

from collections.abc import Callable
from typing import Any

from lakelint.checks.prints.column_predicates import keys_of, measured
from lakelint.checks.prints.invariants import WARNING, Block, Subject, define, show
from lakelint.checks.prints.predicates import (
    Unassertable,
    UnknownStat,
    bounds_of,
    equals,
    is_within,
)
from lakelint.checks.rules import RuleProblems, SkipRule
from lakelint.documents import Place

CONTRADICTED = define(
    "annotations.claim-contradicts-statistic",
    "2.7.1",
    "A claim is false",
    "A claim in an annotation file does not hold for the statistic that was measured.",
    WARNING,
    "update the claim, or find out why the data changed",
)
UNASSERTABLE = define(
    "annotations.claim-unassertable",
    "2.7.1",
    "A claim cannot be evaluated",
    """The claim names no statistic that can be asserted, its predicate is malformed, or the
    statistic is absent or redacted. It protects nothing.""",
    WARNING,
    "correct the claim, or move it to a note",
)

_EDGE_FLAGS = ("observed.coherent", "observed.scope_compatible")
_EDGE_NUMBERS = tuple(
    f"observed.{key}"
    for key in ("fanout_avg", "fanout_max", "target_coverage", "containment", "answerable_count")
)

# Gives what was measured instead, if a predicate on a statistic fails.
Evaluate = Callable[[str, Any], str | None]


def judge_claims(note: Subject, measured_at: Place, evaluate: Evaluate) -> RuleProblems:
    for stat, predicate in note.get("claims", {}).items():
        try:
            if actual := evaluate(stat, predicate):
                related = [(Place(measured_at.path, measured_at.keys + keys_of(stat)), "measured")]
                text = f"the claim on {stat} is false: {actual}"
                yield CONTRADICTED, note.problem(text, "claims", stat, related=related)
        except Unassertable as reason:
            text = f"the claim on {stat} cannot be evaluated: {reason}"
            yield UNASSERTABLE, note.problem(text, "claims", stat)
        except SkipRule:
            continue


def evaluate_on_edge(edge: Block, stat: str, predicate: Any) -> str | None:
    if stat not in _EDGE_FLAGS + _EDGE_NUMBERS:
        raise UnknownStat("a claim on an edge names a key of observed, as in observed.containment")
    actual = measured(edge, stat)
    if stat in _EDGE_FLAGS:
        holds = equals(predicate, actual)
    else:
        holds = is_within(bounds_of(predicate), actual)
    return None if holds else f"it is {show(actual)}"
