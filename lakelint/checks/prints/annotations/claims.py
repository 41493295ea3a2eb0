"""Evaluates what an annotation claims of a column or an edge."""

from collections.abc import Callable
from typing import Any

from lakelint.checks.prints.annotations.predicates import (
    Unassertable,
    equals,
    is_within,
    outside_set,
)
from lakelint.checks.prints.invariants import (
    WARNING,
    Block,
    CodedProblems,
    SkipRule,
    Subject,
    define,
    show,
)
from lakelint.checks.prints.stats.matrix import SAMPLED_CLASSIFICATIONS
from lakelint.checks.prints.stats.subjects import Column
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

_EXACT = ("sql_type", "nullable", "classification", "distribution", "freshness.classification")
_ORDERED = ("null_count", "null_rate", "cardinality", "cardinality_ratio")
_CELLS = ("range.min", "range.max", "freshness.max_age_days")
_EDGE_FLAGS = ("observed.coherent", "observed.scope_compatible")
_EDGE_NUMBERS = tuple(
    f"observed.{key}"
    for key in ("fanout_avg", "fanout_max", "target_coverage", "containment", "answerable_count")
)

# Gives what was measured instead, if a predicate on a statistic fails.
Evaluate = Callable[[str, Any], str | None]


def judge_claims(note: Subject, measured_at: Place, evaluate: Evaluate) -> CodedProblems:
    for stat, predicate in note.get("claims", {}).items():
        try:
            if actual := evaluate(stat, predicate):
                related = [(Place(measured_at.path, measured_at.keys + _keys(stat)), "measured")]
                text = f"the claim on {stat} is false: {actual}"
                yield CONTRADICTED, note.problem(text, "claims", stat, related=related)
        except Unassertable as reason:
            text = f"the claim on {stat} cannot be evaluated: {reason}"
            yield UNASSERTABLE, note.problem(text, "claims", stat)
        except SkipRule:
            continue


def _keys(stat: str) -> tuple[str, ...]:
    if stat in ("looks_like", "candidate_key"):
        return "inferred", stat
    return ("values",) if stat == "accepted_values" else tuple(stat.split("."))


def evaluate_on_column(column: Column, stat: str, predicate: Any) -> str | None:
    is_cell = stat in _CELLS or stat.startswith("percentiles.")
    if "redacted" in column and (is_cell or stat == "accepted_values"):
        raise Unassertable("the column is redacted")
    if stat == "accepted_values":
        strays = outside_set(predicate, _domain(column))
        return f"the column also holds {column.cell(strays)}" if strays else None
    if stat == "looks_like":
        pattern = _pattern(column)
        return (
            None if equals(predicate, pattern) and pattern else f"it is {pattern or 'no pattern'}"
        )
    if stat == "candidate_key":
        _lookup(column.data, "cardinality_ratio")
        is_key = column.inferred.get("candidate_key", False)
        return None if equals(predicate, is_key) else f"it is {show(is_key)}"
    if not (is_cell or stat in _EXACT or stat in _ORDERED):
        raise Unassertable("it is not a statistic that a claim can name")
    actual = _lookup(column.data, stat)
    if (equals if stat in _EXACT else is_within)(predicate, actual):
        return None
    return f"it is {column.cell(actual) if is_cell else show(actual)}"


def evaluate_on_edge(edge: Block, stat: str, predicate: Any) -> str | None:
    if stat not in _EDGE_FLAGS + _EDGE_NUMBERS:
        raise Unassertable("a claim on an edge names a key of observed, as in observed.containment")
    actual = _lookup(edge, stat)
    holds = (equals if stat in _EDGE_FLAGS else is_within)(predicate, actual)
    return None if holds else f"it is {show(actual)}"


def _lookup(block: Block, stat: str) -> Any:
    value: Any = block
    for key in stat.split(".", 1):
        value = value.get(key)
        if value is None:
            raise Unassertable("it was not measured")
    return value


def _domain(column: Column) -> list[Any]:
    if column.table.is_scoped:
        raise Unassertable("only part of the table was read")
    if column.get("values_coverage") != 1 or "values" not in column:
        raise Unassertable("the column has no complete list of values")
    return [entry["value"] for entry in column["values"] if "value" in entry]


def _pattern(column: Column) -> str:
    """The column's looks_like, or "" if a sample was drawn and nothing matched."""
    if "looks_like" in column.inferred:
        return str(column.inferred["looks_like"])
    if "looks_like" in column.table.get("disabled", ()):
        raise Unassertable("looks_like is disabled for the table")
    is_sampled = column["classification"] in SAMPLED_CLASSIFICATIONS and column.get("cardinality")
    if not is_sampled or "inferred.looks_like" in column.get("unmeasured", ()):
        raise Unassertable("no sample of the column was matched against patterns")
    return ""
