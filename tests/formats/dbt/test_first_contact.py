"""Forms that gave false errors in public projects, each beside a real fault of its kind."""

import pytest

from tests.breaking.scenario import faults
from tests.formats.dbt.projects import on, project

TESTS = "models/tests.yml"


@pytest.mark.parametrize(("default", "expected"), [("false", []), ("true", ["unknown-column"])])
def test_the_tests_of_a_model_that_is_off_by_default(default, expected):
    sql = f"{{{{ config(enabled=var('wanted', {default})) }}}} select 1 as id"
    tested = "models: [{name: reader, columns: [{name: absent, tests: [unique]}]}]"
    assert [code for code, _ in faults(project(sql) | {TESTS: tested})] == expected


@pytest.mark.parametrize(("own", "default", "expected"), [("id", "absent", 0), ("absent", "id", 1)])
def test_dispatch_follows_the_guessed_dialect(own, default, expected):
    macros = (
        f"{{% macro default__key() %}}{default}{{% endmacro %}}\n"
        f"{{% macro bigquery__key() %}}{own}{{% endmacro %}}"
    )
    sql = "select safe_cast({{ adapter.dispatch('key')() }} as int64) as k from {{ ref('orders') }}"
    assert len(faults(project(sql, macros__m_dot_sql=macros))) == expected


@pytest.mark.parametrize(("reading", "expected"), [("default", 0), ("bigquery", 1)])
def test_the_model_of_a_unit_test_follows_the_guessed_dialect_too(reading, expected):
    bodies = {"default": "t", "bigquery": "t", reading: "{{ ref('orders') }}"}
    macros = "".join(f"{{% macro {a}__rows() %}}{b}{{% endmacro %}}\n" for a, b in bodies.items())
    sql = "select safe_cast(id as int64) as k from {{ adapter.dispatch('rows')() }}"
    tested = "unit_tests: [{name: u, model: reader, given: [], expect: {rows: []}}]"
    assert len(faults(project(sql, macros__m_dot_sql=macros) | {TESTS: tested})) == expected


@pytest.mark.parametrize(
    "sql",
    [
        "select 1 as a, 2 as b, 3 as c union all select NULLS 1",
        "select a from (select NULLS 1) as t (a, b, c)",
        "select * from (values (1, 2, 3), (NULLS 1)) as t",
        "select 1 as x from t where (a, b, c) in (select NULLS 1)",
        "select 1 as a, NULLS count(*) as n from t group by 1, 2, 3",
        "select NULLS 1 as a order by 3",
        "select date_bin(NULLS now()) as a",
    ],
)
def test_a_loop_over_what_the_warehouse_lists_gives_any_number_of_items(sql):
    def over(items):
        loop = f"{{% for each in {items} %}}null, {{% endfor %}}"
        return faults(on("postgres", sql.replace("NULLS", loop)))

    assert over("adapter.get_columns_in_relation(ref('orders'))") == []
    assert over("[1]") != []


@pytest.mark.parametrize(("key", "expected"), [("id", []), ("absent", [("unknown-column", TESTS)])])
@pytest.mark.parametrize(
    "test",
    [
        """dbt_utils.unique_combination_of_columns: {combination_of_columns: ["var('key')"]}""",
        """dbt_utils.expression_is_true: {expression: "var('key')"}""",
    ],
)
def test_an_argument_that_is_a_bare_call_is_rendered(test, key, expected):
    files = project(settings=f"vars: {{key: {key}}}")
    files["packages.yml"] = "packages: [{package: dbt-labs/dbt_utils, version: 1.3.0}]"
    assert faults(files | {TESTS: f"models: [{{name: orders, tests: [{{{test}}}]}}]"}) == expected


@pytest.mark.parametrize(
    ("tables", "count"), [("invoices, debts", 0), ("recnet, oldest", 1), ("recnet, oldets", 2)]
)
def test_several_tables_with_no_schema_are_no_misspelt_ctes(tables, count):
    ctes = "with recent as (select 1 as a), oldest as (select 2 as b)"
    found = faults(on("postgres", f"{ctes} select 1 as c from {tables}"))
    assert found == [("unknown-table", "models/reader.sql")] * count
