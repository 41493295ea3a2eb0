"""Facts: what a condition says of one value in every row that it keeps.

`where kind = 'paid' and position <= 1` gives `kind` the fact "= paid", and `position` AT_MOST_ONE.
"""

from decimal import Decimal

from sqlglot import exp

Fact = str
Facts = frozenset[tuple[str, Fact]]  # Each with the name of its column.

NO_FACT = ""
NULL = "is null"
NOT_NULL = "is not null"
AT_MOST_ONE = "<= 1"
ONE = TRUE = "= 1"
FALSE = "= 0"


def rules_out_null(fact: Fact) -> bool:
    return fact not in (NO_FACT, NULL)


def fact_of(node: exp.Expr | None) -> Fact:
    """The fact of being this literal. `1`, `1.0`, `'1'` and `true` give one, as engines cast."""
    if isinstance(node, exp.Null):
        return NULL
    if isinstance(node, exp.Boolean):
        return TRUE if node.this else FALSE
    if not isinstance(node, exp.Literal):
        return NO_FACT
    try:
        return f"= {Decimal(node.name).normalize()}"
    except ArithmeticError:
        return f"= {node.name}"
