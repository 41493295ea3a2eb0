"""The settings `lookml` and `cube`, which say where a table that is named alone is."""

import pytest

from tests.breaking.scenario import faults, judge
from tests.formats.dashboards.test_cube import cube, members
from tests.formats.dashboards.test_lookml import field, view
from tests.formats.dashboards.warehouse import model, warehouse

F = field("${TABLE}.amount")
ANALYTICS = {"schema": "analytics"}


def tiers(files, **formats):
    """The lists that the consumers of `orders.amount` are in."""
    outcome = judge(warehouse() | files, {"models/orders.sql": model(["id"])}, formats=formats)
    (change,) = (each for each in outcome.changes if each.column == "amount")
    return [tier for tier in ("broken", "revalidate") if getattr(change, tier)]


@pytest.mark.parametrize(
    ("format", "files"),
    [
        ("lookml", view(F, table="orders")),
        ("lookml", view(F, "orders", "") | {"m.model.lkml": "explore: orders {}"}),
        ("lookml", view("derived_table: { sql: select amount from orders ;; }", table="")),
        ("lookml", {"m.lkml": "datagroup: d { sql_trigger: select max(amount) from orders ;; }"}),
        ("cube", cube(sql_table="orders", dimensions=members(f="amount"))),
        ("cube", cube(sql_table="", sql="select amount from orders")),
        ("cube", {"o.yml": "cubes:\n{% if a %}\n  - {sql_table: orders, sql: amount}"}),
    ],
)
def test_the_setting_turns_doubt_into_proof(format, files):
    other = "cube" if format == "lookml" else "lookml"
    assert tiers(files) == tiers(files, **{other: ANALYTICS}) == ["revalidate"]
    assert tiers(files, **{format: {"schema": '"ANALYTICS"'}}) == ["broken"]
    assert tiers(files, **{format: {"schema": "legacy"}}) == ["revalidate"]


def test_a_written_schema_wins():
    assert tiers(view(F), lookml={"schema": "legacy"}) == ["broken"]
    assert tiers(view(F, table="legacy.orders"), lookml=ANALYTICS) == ["revalidate"]


@pytest.mark.parametrize(
    ("folder", "tier"), [("a/b", "broken"), ("a", "revalidate"), ("ab", "broken")]
)
def test_the_nearest_folder_applies(folder, tier):
    files = {f"{folder}/{path}": text for path, text in view(F, table="orders").items()}
    projects = {"./a/b/": ANALYTICS, "a": {"schema": "legacy"}}
    assert tiers(files, lookml={**ANALYTICS, "projects": projects}) == [tier]


def test_a_view_of_an_array_is_not_the_table_of_its_name():
    files = view(field("${TABLE}.part"), "stores", "") | view("")
    files["m.model.lkml"] = "explore: o { join: stores { sql: , unnest(city) as stores ;; } }"
    assert faults(warehouse() | files, formats={"lookml": ANALYTICS}) == []
