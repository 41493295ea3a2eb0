"""`impact`, both ways, in a dbt project."""

import pytest

from tests.logic.edits import shop

TESTS = "models:\n  - name: m\n    columns:\n      - {name: v, data_tests: [not_null]}\n"
FILES = shop(
    {
        "m": "select id,\n  x * 2 as v\nfrom $a where y > 0",
        "other": "select id as key, z from $b",
        "wide": "select * from @other o join @m m on o.key = m.id",
        "total": "select sum(v) as total from @wide",
        "outside": "select q from lake.things",
    },
    **{"models/tests.yml": TESTS},
)


@pytest.fixture
def shop_project(project):
    project.write(FILES)
    return project


def test_upstream_follows_values_and_not_filters_or_joins(shop_project):
    assert shop_project.run("impact", "total.total", "--upstream").stdout == (
        "total.total  models/total.sql:1\n"
        "  <- wide.v  models/wide.sql:1\n"
        "    <- m.v  models/m.sql:2\n"
        "      <- source raw.a.x  models/sources.yml:4\n"
        "1 direct, 2 further upstream\n"
    )
    diagram = shop_project.run("impact", "total.total", "--upstream", "--format", "mermaid")
    assert 'n2["m.v"] --> n1' in diagram.stdout


def test_upstream_of_a_table(shop_project):
    found = shop_project.report("impact", "total", "--upstream")["upstream"]
    assert [each["asset"] for each in found] == [
        "wide",
        "other",
        "m",
        "source raw.b",
        "source raw.a",
    ]


def test_a_table_outside_the_repository_is_placed_where_it_is_read(shop_project):
    (found,) = shop_project.report("impact", "outside.q", "--upstream")["upstream"]
    assert (found["asset"], found["column"], found["path"]) == (
        "lake.things",
        "q",
        "models/outside.sql",
    )


@pytest.mark.parametrize("name", ["raw.a.x", "source:raw.a.x", "a.x"])
def test_a_source_goes_by_dbts_names(shop_project, name):
    assert [each["name"] for each in shop_project.report("impact", name)["broken"]] == ["m"]


def test_a_star_carries_the_column_and_tests_can_be_left_out(shop_project):
    assert shop_project.run("impact", "m.v", "--no-tests").stdout == (
        "m.v  models/m.sql:2\n"
        "  -> wide.v  models/wide.sql:1 (star)\n"
        "    -> total.total  models/total.sql:1 (sql)\n"
        "0 direct, 1 further downstream, 0 to revalidate, 1 only passing it on\n"
    )
    answer = shop_project.report("impact", "m.v")
    assert [each["test"] for each in answer["broken"]] == [True]
    assert [each["name"] for each in answer["carried"]] == ["wide"]
