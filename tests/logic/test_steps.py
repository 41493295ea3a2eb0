"""Logic changes in contracts, whose steps are not all SQL."""

import pytest

from tests.breaking.scenario import contract
from tests.logic.edits import rebuilt, reviewed


def lake(step):
    return {
        **contract("raw", "id, x"),
        **contract("mid", "id, x", "raw", transformations=[step]),
        **contract("of_x", "x", "mid", sql="SELECT x FROM source"),
        **contract("of_id", "id", "mid", sql="SELECT id FROM source"),
    }


def derive(sql):
    return {"derive": {"field": "x", "sql": sql}}


@pytest.mark.parametrize(
    ("before", "after", "kinds", "tables"),
    [
        (derive("x * 2"), derive("x * 3"), ["values"], "mid of_x"),
        (derive("x * 2"), derive("X*2"), [], ""),
        ({"lower": {"fields": ["x"]}}, {"upper": {"fields": ["x"]}}, ["values"], "mid of_x"),
        ({"filter": {"sql": "x > 1"}}, {"filter": {"sql": "x > 2"}}, ["rows"], "mid of_x of_id"),
        (
            {"deduplicate": {"on": ["x"]}},
            {"deduplicate": {"on": ["id"]}},
            ["rows"],
            "mid of_x of_id",
        ),
    ],
)
def test_an_edited_step(before, after, kinds, tables):
    assert [change.kind for change in reviewed(lake(before), lake(after)).logic] == kinds
    assert rebuilt(lake(before), lake(after)) == {f"shop.{name}" for name in tables.split()}
