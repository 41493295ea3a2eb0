import pytest

from tests.dbt_rules.shop import ORDERS, SHOP, SOURCES, findings, fix, profile, read

RULE, MODEL = "dbt.hard-coded-table", "models/revenue.sql"
REF, SOURCE = "{{ ref('orders') }}", "{{ source('raw', 'orders') }}"
NO_PROFILE = {"profiles.yml": "other: {}\n"}


def on(adapter):
    return {"profiles.yml": profile(adapter)}


def source_with(line):
    return {"models/sources.yml": SOURCES.replace("    tables", f"    {line}\n    tables")}


def orders_with(config):
    return {"models/orders.sql": f"{{{{ config({config}) }}}}\n{ORDERS}"}


@pytest.mark.parametrize(
    ("name", "call", "files"),
    [
        ("marts.orders", REF, {}),
        ("lake.marts.orders", REF, {}),
        ('"lake"."MARTS" . Orders', REF, {}),
        ("main.orders", REF, {"profiles.yml": profile(outputs="dev: {type: duckdb}")}),
        ("raw.orders", SOURCE, {}),
        ("raw.orders", SOURCE, NO_PROFILE),
        ("lake.raw.orders", SOURCE, {}),
        ("land.raw.orders", SOURCE, source_with("database: land")),
        ("landing.orders", SOURCE, source_with("schema: landing")),
        ("`my-land.raw.orders`", SOURCE, on("bigquery") | source_with("database: my-land")),
        ("my-land.raw.orders", SOURCE, on("bigquery") | source_with("database: my-land")),
        ("`lake`.marts.`orders`", REF, on("bigquery")),
        ('"MARTS".orders', REF, on("snowflake")),
        ("MARTS.ORDERS", REF, on("postgres")),
        ("[marts].[orders]", REF, on("sqlserver")),
        ("marts_sales.sold", REF, orders_with("schema='sales', alias='sold'")),
        ("marts.rates", "{{ ref('rates') }}", {"seeds/rates.csv": "id\n1\n"}),
        (
            "marts.fees_v1",
            "{{ ref('fees', v=1) }}",
            {
                "models/fees_v1.sql": "select 1 as id",
                "models/fees.yml": "models: [{name: fees, versions: [{v: 1}]}]",
            },
        ),
    ],
)
def test_the_fix_writes_the_call(project, name, call, files):
    sql = "select o.id -- marts.orders\r\nfrom NAME o join NAME p using (id)\r\n"
    project.write(SHOP | files | {MODEL: sql.replace("NAME", name)})
    spans = [(each.span.line, each.span.column) for each in findings(project, RULE)]
    assert spans == [(2, 6), (2, 14 + len(name))]
    fix(project, RULE)
    assert read(project, MODEL) == sql.replace("NAME", call)
    assert findings(project, RULE) == []


@pytest.mark.parametrize(
    ("sql", "files"),
    [
        ("select 1 from information_schema.tables", {}),
        ("select 1 from information_schema.orders", source_with("schema: information_schema")),
        ("select 1 from {{ var('schema', 'marts') }}.orders", {}),
        ("select 1 from other.orders", {}),
        ("select 1 from other.orders", NO_PROFILE),
        ("select 1 from a_b.orders", orders_with("schema='b'")),
        ("select 1 from other.marts.orders", {}),
        ("select 1 from other.raw.orders", {}),
        ("select 1 from raw.orders", source_with("database: land")),
        ("select 1 from marts.orders", orders_with("materialized='ephemeral'")),
        ("select 1 from marts.orders", orders_with("enabled=false")),
        ("select 1 from marts.orders", orders_with("alias='sold'")),
        ("select 1 as id from marts.revenue", {}),
        ("select 'from marts.orders' as a /* from marts.orders */ {# from marts.orders #}", {}),
        ("with orders as (select 1 as id) select id from orders", {}),
        (f"select marts.orders from (select id as orders from {REF}) marts", {}),
        (f"select 1 from {REF} raw, raw.orders", on("bigquery")),
        (f"-- depends_on: {REF}\nselect id from marts.orders", {}),
        ("select id from marts.orders -- lakelint: ignore[dbt.hard-coded-table]", {}),
        (
            "select 1 from marts.fees",
            {
                "other/dbt_project.yml": "name: other\nprofile: shop\n",
                "other/models/fees.sql": "select 1 as id",
            },
        ),
    ],
)
def test_other_names_pass(project, sql, files):
    project.write(SHOP | files | {MODEL: sql})
    assert findings(project, RULE) == []


TWO_TARGETS = "a: {type: TYPE, schema: marts}\n    b: {type: TYPE, schema: live}"
PLAIN = "select id from marts.orders"


@pytest.mark.parametrize(
    ("sql", "files", "reason"),
    [
        (PLAIN, {"models/orders.sql": "select id from {{ ref('revenue') }}"}, "cycle"),
        (PLAIN, {"models/orders.sql": "select id from marts.revenue"}, "cycle"),
        (PLAIN, orders_with("post_hook=\"select 1 from {{ ref('revenue') }}\""), "cycle"),
        (PLAIN, orders_with("access='private', group='sales'"), "access"),
        (PLAIN, orders_with("alias=var('name', 'orders')"), "depends on the run"),
        (PLAIN, {"profiles.yml": profile(outputs=TWO_TARGETS)}, "no production target"),
        (PLAIN, {"macros/ref.sql": "{% macro ref(n) %}x.{{ n }}{% endmacro %}"}, "another table"),
        (
            PLAIN,
            {"models/u.yml": "unit_tests: [{name: u, model: revenue, expect: {rows: []}}]"},
            "unit tests",
        ),
        ("{{ config(incremental_strategy='microbatch') }}" + PLAIN, {}, "microbatch"),
        ("select marts.orders.id from marts.orders", {}, "alias"),
        (f"select 1 {{% if execute %}} union {PLAIN} {{% endif %}}", {}, "depends_on"),
        ("select id from {{ 'lake' }}.marts.orders", {}, "template"),
        ("{% set t = 'marts.orders' %}select id from {{ t }}", {}, "template"),
        (f"{{% raw %}}{PLAIN}{{% endraw %}}", {}, "template"),
        ("select id from a_b.orders", NO_PROFILE | orders_with("schema='b'"), "no production"),
        ("select id from lake.raw.orders", NO_PROFILE, "database"),
        ("select id from raw.orders", source_with("schema: \"{{ var('s', 'raw') }}\""), "the run"),
        ("select id from raw.orders", source_with("meta: {external_location: a.csv}"), "file"),
        ("select id from Marts.orders", on("bigquery"), "letter case"),
        ('select id from "marts".orders', on("snowflake"), "letter case"),
        ('select id from marts."Orders"', on("postgres"), "letter case"),
    ],
)
def test_no_fix_is_offered_without_proof(project, sql, files, reason):
    project.write(SHOP | files | {MODEL: sql})
    found = findings(project, RULE)
    assert [each.fix for each in found if each.fix] == []
    assert [reason in each.help for each in found if each.span.path == MODEL] == [True]


def test_a_source_on_a_models_table_avoids_the_cycle(project):
    looped = {"models/orders.sql": "select id from {{ ref('revenue') }}", MODEL: PLAIN}
    project.write(SHOP | source_with("schema: marts") | looped)
    fix(project, RULE)
    assert read(project, MODEL) == f"select id from {SOURCE}"


def test_snapshots_and_singular_tests_are_judged_and_analyses_are_not(project):
    snapshot = "{% snapshot kept %}{{ config(strategy='check') }}SQL{% endsnapshot %}"
    files = {"tests/t.sql": "SQL", "snapshots/s.sql": snapshot, "analyses/a.sql": "SQL"}
    project.write(SHOP | {path: text.replace("SQL", PLAIN) for path, text in files.items()})
    fix(project, RULE)
    assert [REF in read(project, path) for path in files] == [True, True, False]


@pytest.mark.parametrize("prefix", ["", "default__", "duckdb__"])
def test_no_fix_where_a_macro_may_move_the_model_to_another_database(project, prefix):
    macro = f"{{% macro {prefix}generate_database_name(a, b) %}}{{{{ x.y() }}}}{{% endmacro %}}"
    sql = "select id from marts.orders\n"
    project.write(SHOP | {"macros/names.sql": macro, MODEL: sql})
    fix(project, RULE)
    assert read(project, MODEL) == sql
