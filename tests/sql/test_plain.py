import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sqlglot import exp

from lakelint.sql.parse import parse
from lakelint.sql.plain import plain_columns

NAMES = ["amt", "Rate_2", "year", "date", "type", "user", "comment", "key", "values", "index"]
OPERANDS = st.sampled_from([*NAMES, "1", "-2.5", "'amt )'", "NULL", "true", "end", "current_date"])
OPERATORS = [">=", "<>", "=", "+", "-", "--", "*", "/", "AND", "or", "NOT LIKE", "", ",", "."]
SUFFIXES = ["IS NOT NULL", "in ('a', 'b')", "NOT BETWEEN 1 AND 2", "in ()", "is", ")"]
EXPRESSIONS = st.recursive(
    OPERANDS,
    lambda inner: st.one_of(
        st.tuples(inner, st.sampled_from(OPERATORS), inner).map(" ".join),
        st.tuples(inner, st.sampled_from(SUFFIXES)).map(" ".join),
        inner.map("({})".format),
        inner.map("NOT {}".format),
    ),
    max_leaves=5,
)


def names(text):
    columns = plain_columns(text)
    return columns and [column["name"] for column in columns]


@settings(max_examples=400)
@given(EXPRESSIONS)
def test_a_plain_expression_has_the_columns_that_the_parser_finds(text):
    if (found := names(text)) is not None:
        assert sorted(found) == sorted(
            c.name for c in parse(f"SELECT ({text})", None).find_all(exp.Column)
        )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("rate IS NULL OR (rate >= 0 AND amt <= 1.5)", ["rate", "rate", "amt"]),
        ("status NOT IN ('open', 'amt') -- why", None),
        ("status NOT IN ('open', 'amt')\n", ["status"]),
        ("(amt)", None),
        ("amt >", None),
        ("(amt > 1", None),
        ("lower(amt) = 'a'", None),
        ("o.amt > 1", None),
        ("amt > 1e3", None),
        ("day < DATE '2030-01-01'", None),
    ],
)
def test_anything_else_is_left_to_the_parser(text, expected):
    assert names(text) == expected
