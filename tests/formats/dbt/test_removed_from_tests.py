"""A model that only a test reads is removed. The verdicts are those of dbt-core's next build."""

import pytest

from tests.breaking.scenario import faults, judge
from tests.formats.dbt.projects import ORDERS, on

WITHIN = "{% test within(model, column_name, parent) %}select 1 from {{ parent }}{% endtest %}"


def with_test(test):
    entry = f"models: [{{name: reader, columns: [{{name: id, data_tests: [{test}]}}]}}]"
    return on("duckdb", "select 1 as id") | {"models/r.yml": entry, "macros/t.sql": WITHIN}


@pytest.mark.parametrize(
    "test",
    ["{relationships: {to: ref('orders'), field: id}}", "{within: {parent: ref('orders')}}"],
)
def test_a_generic_test_of_another_model_breaks(test):
    files = with_test(test)
    (change,) = judge(files, {ORDERS: None}).changes
    assert [each.span.path for each in change.broken] == ["models/r.yml"]
    assert change.finding.severity.value == "error"
    del files[ORDERS]
    assert faults(files) == [("unknown-table", "models/r.yml")]


def test_a_singular_test_is_only_skipped():
    files = on("duckdb", "select 1 as id") | {"tests/t.sql": "select id from {{ ref('orders') }}"}
    (change,) = judge(files, {ORDERS: None}).changes
    assert not change.broken and len(change.revalidate) == 1
