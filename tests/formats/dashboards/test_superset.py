"""Superset's exported datasets, charts and dashboards."""

import json

import pytest
import yaml

from tests.breaking.scenario import faults, judge
from tests.formats.dashboards.warehouse import model, removal, underlined, users, warehouse

DATASET, CHART = "bi/datasets/main/orders.yaml", "bi/charts/sales.yaml"
FIELDS = {"orders.amount": "broken", "orders.doubled": "broken", "orders.total": "broken"}


def dataset(**more):
    columns = [{"column_name": name} for name in ("amount", "city", "placed_at")]
    data = {
        "table_name": "orders",
        "schema": "analytics",
        "sql": None,
        "uuid": "d1",
        "database_uuid": "b1",
        "columns": [*columns, {"column_name": "doubled", "expression": "amount * 2"}],
        "metrics": [
            {"metric_name": "total", "expression": "SUM(amount)"},
            {"metric_name": "count", "expression": "COUNT(*)"},
        ],
    }
    return {DATASET: yaml.safe_dump(data | more)}


def chart(params, **more):
    data = {"slice_name": "Sales", "uuid": "c1", "dataset_uuid": "d1", "params": params}
    return {CHART: yaml.safe_dump(data | more)}


def where(**condition):
    return {"adhoc_filters": [{"clause": "WHERE", "expressionType": "SIMPLE", **condition}]}


def test_the_fields_of_a_physical_dataset():
    assert users(dataset()) == FIELDS
    assert users(dataset(), "orders.store_id") == users(dataset(), "stores.city") == {}
    assert {underlined(dataset(), each.span) for each in removal(dataset()).broken} == {"amount"}
    assert users(dataset(schema="other")) == dict.fromkeys(FIELDS, "revalidate")
    assert faults(warehouse() | dataset()) == []


@pytest.mark.parametrize(
    ("params", "tier"),
    [
        ({"groupby": ["amount"]}, "impacted"),
        ({"x_axis": "doubled"}, "impacted"),
        ({"metrics_b": ["total"]}, "impacted"),
        (json.dumps({"metric": "total"}), "impacted"),
        ({"order_by_cols": ['["amount", false]']}, "impacted"),
        ({"size": {"expressionType": "SIMPLE", "column": {"column_name": "amount"}}}, "impacted"),
        ({"spatial": {"type": "latlong", "latCol": "amount", "lonCol": "city"}}, "impacted"),
        (where(subject="amount"), "impacted"),
        (where(expressionType="SQL", sqlExpression="amount > 0"), "broken"),
        ({"metrics": [{"expressionType": "SQL", "sqlExpression": "max(amount)"}]}, "broken"),
        ({"a_plugins_control": [{"of": "amount"}]}, "revalidate"),
        ({"handlebarsTemplate": "{{#each data}}{{total}}{{/each}}"}, "revalidate"),
        ({"query_mode": "aggregate", "all_columns": ["amount"]}, "revalidate"),
        ({"groupby": ["city"], "metrics": ["count"], "y_axis_title": "amount"}, None),
        (where(subject="city", comparator="amount"), None),
        (where(expressionType="SQL", sqlExpression="city = 'amount'"), None),
    ],
)
def test_what_a_chart_names(params, tier):
    assert users(dataset() | chart(params)).get("Sales") == tier


def test_a_virtual_dataset_with_jinja():
    sql = """select city, placed_at, amount as amount from orders
{% if filter_values('city') %}where store_id > 0{% endif %}"""
    files = dataset(sql=sql) | chart({"metrics": ["total"]})
    built_on_it = dict.fromkeys([*FIELDS, "Sales"], "impacted")
    assert users(files) == {"orders": "broken"} | built_on_it
    assert users(files, "orders.store_id")["orders"] == "broken"
    assert users(files, "orders.id") == {}
    assert users(dataset(sql="select * from analytics.orders")).keys() >= FIELDS.keys()
    assert users(dataset(sql="select amount from {{ schema }}.orders"))["orders"] == "revalidate"


def test_a_dashboard_and_its_filters():
    target = {"column": {"name": "city"}, "datasetUuid": "d1"}
    data = {
        "dashboard_title": "Shop",
        "uuid": "s1",
        "position": {"VERSION": "v2", "CHART-1": {"type": "CHART", "meta": {"uuid": "c1"}}},
        "metadata": {"native_filter_configuration": [{"name": "Town", "targets": [target]}]},
    }
    files = dataset() | chart({"metric": "total"}) | {"bi/shop.yaml": yaml.safe_dump(data)}
    assert users(files) == FIELDS | {"Sales": "impacted", "Shop": "impacted"}
    assert users(files, "orders.city") == {"orders.city": "broken", "Shop.Town": "impacted"}
    assert users(files, "orders")["orders"] == "broken"


def test_the_default_schema():
    files, edit = warehouse() | dataset(schema=None), {"models/orders.sql": model(["id"])}
    assert not any(change.broken for change in judge(files, edit).changes)
    settings = {"superset": {"schema": "analytics"}}
    assert any(change.broken for change in judge(files, edit, formats=settings).changes)


def test_a_chart_whose_dataset_is_not_exported():
    assert users(chart({"groupby": ["amount"]})) == {"Sales": "revalidate"}
    assert users(chart({"groupby": ["city"]})) == {}


def test_a_file_that_is_not_valid_yaml():
    (text,) = dataset().values()
    templated = {DATASET: text + "{% if env %}\ncache_timeout: 1\n{% endif %}\n"}
    assert set(users(templated).values()) == {"revalidate"}
    assert faults(warehouse() | {DATASET: text + "a: [\n"}) == [("file.unreadable", DATASET)]


@pytest.mark.parametrize("value", [None, 1, "x", "[", [], [None, 1, [[]]], {"a": None}])
def test_values_of_the_wrong_type(value):
    controls = ("groupby", "metrics", "adhoc_filters", "spatial", "where", "order_by_cols")
    for files in (
        dataset(columns=value, metrics=value, sql=value, catalog=value) | chart(value),
        dataset() | chart(dict.fromkeys(controls, value), query_context=value),
    ):
        assert not any(rule == "file.unreadable" for rule, _ in faults(warehouse() | files))
