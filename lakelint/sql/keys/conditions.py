"""Reads a condition for what holds wherever it is true.

In `a = b and c > 0`, `a` determines `b`, `b` determines `a`, and none of the three is null.
"""

from collections.abc import Iterator
from typing import NamedTuple

from sqlglot import exp

from lakelint.sql.keys.facts import (
    AT_MOST_ONE,
    FALSE,
    NO_FACT,
    NOT_NULL,
    NULL,
    ONE,
    TRUE,
    Fact,
    fact_of,
)
from lakelint.sql.keys.values import CONSTANT, KeyValue, ValueReader

_ORDERINGS = (exp.LT, exp.LTE, exp.GT, exp.GTE, exp.NEQ)


class Predicate(NamedTuple):
    value: KeyValue
    fact: Fact
    equal: KeyValue | None = None  # What the value is equal to, and so determined by.


def equality(left: KeyValue, right: KeyValue, fact: Fact = NOT_NULL) -> list[Predicate]:
    """With NO_FACT, two nulls are equal too."""
    pairs = (left, right), (right, left)
    return [Predicate(value, other.literal or fact, other) for value, other in pairs]


def predicates(condition: exp.Expr | None, reader: ValueReader) -> list[Predicate]:
    return [each for term in terms_of(condition) for each in _of_term(term, reader)]


def terms_of(condition: exp.Expr | None) -> Iterator[exp.Expr]:
    """The conditions that AND joins."""
    condition = condition and condition.unnest()
    if isinstance(condition, exp.And):
        for part in condition.flatten():
            yield from terms_of(part)
    elif condition:
        yield condition


def equal_pairs(term: exp.Expr) -> list[tuple[exp.Expr, exp.Expr]]:
    """The expressions that a term sets equal, if it says nothing else."""
    if isinstance(term, exp.In) and len(term.expressions) == 1:
        return [(term.this, term.expressions[0])]
    if isinstance(term, exp.Or):
        return _equal_or_null(term.this.unnest(), term.expression.unnest())
    if not isinstance(term, (exp.EQ, exp.NullSafeEQ)):
        return []
    left, right = term.this, term.expression
    if isinstance(left, exp.Tuple) and isinstance(right, exp.Tuple):
        return list(zip(left.expressions, right.expressions, strict=False))
    return [] if isinstance(right, (exp.Any, exp.All)) else [(left, right)]


def _equal_or_null(equal: exp.Expr, nulls: exp.Expr) -> list[tuple[exp.Expr, exp.Expr]]:
    """Reads `a = b or (a is null and b is null)`."""
    if not isinstance(equal, exp.EQ):
        return []
    tested = {each.this.unnest() if _is_null_test(each) else None for each in terms_of(nulls)}
    sides = equal.this.unnest(), equal.expression.unnest()
    return [sides] if tested == set(sides) else []


def _is_null_test(term: exp.Expr) -> bool:
    is_test = isinstance(term, exp.Is) and not term.args.get("negate")
    return is_test and isinstance(term.expression, exp.Null)


def _of_term(term: exp.Expr, reader: ValueReader) -> Iterator[Predicate]:
    # Some engines compare rows as if nulls were equal.
    takes_nulls = isinstance(term, (exp.NullSafeEQ, exp.Or)) or isinstance(term.this, exp.Tuple)
    for left, right in equal_pairs(term):
        fact = NO_FACT if takes_nulls else NOT_NULL
        yield from equality(reader.value(left), reader.value(right), fact)
    if isinstance(term, exp.Column):
        yield Predicate(reader.value(term), TRUE, CONSTANT)
    elif isinstance(term, exp.Not) and isinstance(term.this, exp.Column):
        yield Predicate(reader.value(term.this), FALSE, CONSTANT)
    elif isinstance(term, exp.Not) and _is_null_test(term.this.unnest()):
        yield Predicate(reader.value(term.this.unnest().this), NOT_NULL)
    elif isinstance(term, exp.Is) and (fact := fact_of(term.expression)):
        if not term.args.get("negate"):
            yield Predicate(reader.value(term.this), fact, CONSTANT)
        elif fact == NULL:
            yield Predicate(reader.value(term.this), NOT_NULL)
    elif isinstance(term, exp.Between):
        yield from (Predicate(reader.value(each), NOT_NULL) for each in term.iter_expressions())
    elif isinstance(term, _ORDERINGS) and not isinstance(term.expression, (exp.Any, exp.All)):
        is_first = (type(term), fact_of(term.expression)) in ((exp.LTE, ONE), (exp.LT, "= 2"))
        yield Predicate(reader.value(term.this), AT_MOST_ONE if is_first else NOT_NULL)
        yield Predicate(reader.value(term.expression), NOT_NULL)
