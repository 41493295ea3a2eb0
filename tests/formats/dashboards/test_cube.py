"""Cube as a consumer."""

import pytest
import yaml

from tests.breaking.scenario import faults, judge
from tests.formats.dashboards.warehouse import removal, underlined, users, warehouse

BROKEN, NONE = {"o.f": "broken"}, {}


def cube(name="o", sql_table="analytics.orders", **more):
    body = {"name": name, **({"sql_table": sql_table} if sql_table else {}), **more}
    return {f"model/{name}.yml": yaml.safe_dump({"cubes": [body]})}


def members(**sql):
    return [{"name": name, "sql": text} for name, text in sql.items()]


STORES = cube("s", "analytics.stores", dimensions=members(town="city"))


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("amount", BROKEN),
        ("amount * 2", BROKEN),
        ("{CUBE}.`amount`", BROKEN),
        ("{o}.amount", BROKEN),
        ("{FILTER_PARAMS.o.g.filter('amount')}", BROKEN),
        ("{{ column }}", {"o.f": "revalidate"}),
        ("{amount} + {CUBE.amount} + {o.amount}", NONE),
        ("'amount' || city", NONE),
        ("*", NONE),
    ],
)
def test_what_reads_a_column(sql, expected):
    assert users(cube(dimensions=members(f=sql, amount="id"))) == expected


@pytest.mark.parametrize(
    "more",
    [
        {"segments": members(f="{CUBE}.amount > 1")},
        {"measures": [{"name": "f", "filters": [{"sql": "amount > 1"}]}]},
        {"dimensions": [{"name": "f", "case": {"when": [{"sql": "amount > 1", "label": "a"}]}}]},
        {"dimensions": [{"name": "f", "latitude": {"sql": "amount"}}]},
    ],
)
def test_where_sql_may_be(more):
    files = cube(**more)
    assert users(files) == BROKEN
    assert underlined(files, removal(files).broken[0].span) == "amount"


def test_other_cubes_joins_and_views():
    joins = members(s="{CUBE}.store_id = {s}.id")
    files = STORES | cube(joins=joins, dimensions=members(f="{s}.city", g="{s.town}", h="city"))
    listed = [{"join_path": "o.s", "includes": "*"}]
    files["model/v.yml"] = yaml.safe_dump({"views": [{"name": "v", "cubes": listed}]})
    assert users(files, "stores.city") == {
        "s.town": "broken",
        "o.f": "broken",
        "o.g": "impacted",
        "v": "impacted",
    }
    assert users(files, "orders.city") == {"o.h": "broken"}
    assert users(files, "stores.id") == users(files, "orders.store_id") == {"o.s": "broken"}
    assert users(files, "orders.id") == NONE


@pytest.mark.parametrize("name", ["stores", "Stores"])
def test_a_plain_alias_finds_a_joined_cube_in_any_case(name):
    joins = members(**{name: "{CUBE}.store_id = stores.id"})
    files = cube(name, "analytics.stores") | cube(joins=joins, dimensions=members(f="stores.city"))
    assert users(files, "stores.city") == BROKEN
    assert users(files, "orders.city") == NONE


def test_extends():
    parent = cube("p", "analytics.stores", dimensions=members(f="city"))
    assert users(parent | cube(extends="p"), "orders.city") == BROKEN
    assert users(parent | cube(extends="p", dimensions=members(f="id")), "orders.city") == NONE
    assert users(parent | cube(sql_table="", extends="p"), "stores.city").keys() == {"o.f", "p.f"}
    for unknown in ("in_javascript", "o"):
        assert users(cube(extends=unknown)) == {"o": "revalidate"}


def test_a_cubes_own_sql():
    sql = "select amount as a, id from {b.sql()} as x where {FILTER_PARAMS.o.f.filter('city')}"
    files = cube("b") | cube(sql_table="", sql=sql, dimensions=members(f="a", g="id"))
    assert users(files) == {"o": "broken", "o.f": "impacted"}
    assert users(files, "orders.city") == {"o": "broken"}
    assert users(files, "orders.placed_at") == NONE


@pytest.mark.parametrize(
    "sql", ["{b.sql()}", "with x as ({b.sql()}) select * from x", "select * from ({b.sql()}) as x"]
)
def test_another_cubes_sql_may_stand_for_a_whole_query(sql):
    files = cube("b") | cube(sql_table="", sql=sql, dimensions=members(f="amount"))
    assert (users(files), users(files, "orders.city")) == ({"o.f": "impacted"}, NONE)


@pytest.mark.parametrize(
    ("sql", "is_fault"),
    [("amout", True), ("amout + 1", True), ("amount + 1", False), ("{s.town} || region", False)],
)
def test_compile_needs_proof(sql, is_fault):
    found = faults(warehouse() | STORES | cube(dimensions=members(f=sql)))
    assert found == [("unknown-column", "model/o.yml")] * is_fault


def test_a_jinja_template_is_searched_and_other_bad_yaml_is_an_error():
    text = "cubes:\n  - name: o\n    sql_table: analytics.orders\n    dimensions:\n"
    template = {"o.yml": text + "    {% for x in ['amount'] %}\n"}
    assert faults(template) == [("not-analysed", "o.yml")]
    edited = judge(warehouse() | {"o.yml": text}, template).findings
    assert [(f.rule, f.severity.value) for f in edited] == [("compile.not-analysed", "note")]
    assert users(template) == {"o.yml": "broken"}
    assert users(template, "orders.city") == {"o.yml": "revalidate"}
    assert faults({"o.yml": text + "  - [\n"}) == [("file.unreadable", "o.yml")]


@pytest.mark.parametrize("value", [None, 1, "x", [], [1], {"a": 1}, [{"name": []}]], ids=repr)
def test_a_value_of_the_wrong_shape_is_passed_over(value):
    keys = ("sql", "extends", "joins", "measures", "refresh_key", "pre_aggregations")
    files = cube(dimensions=members(f="amount"), **dict.fromkeys(keys, value))
    assert users(files)["o.f"] == "broken"


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("{{ schema }}.orders", "revalidate"),
        ("analytics.{{ name }}", "revalidate"),
        ("{{ dbt.model('orders').sql_table }}", "revalidate"),
        ("{{ dbt.model('stores').sql_table }}", None),
        ("{{ schema }}.stores", None),
    ],
)
def test_a_template_may_read_each_table_that_its_names_fit(table, expected):
    text = "cubes:\n{% for x in y %}\n  - sql_table: a.b\n  - sql_table: " + table
    assert users({"o.yml": text}).get("o.yml") == expected
