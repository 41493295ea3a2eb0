"""Stand-ins for packages' macros, and the arguments of their tests. Real dbt gave the outcomes."""

import pytest

from tests.breaking.scenario import compiled, faults, judge
from tests.formats.dbt.projects import on

FILES = {
    "packages.yml": "packages: [{package: acme/all, version: 1.0.0}]",
    "models/a.sql": "select 1 as id, 2 as qty, cast('3' as text) as kind",
    "models/b.sql": "select 1 as id, 'n' as note",
    "models/brief.sql": "{{ config(materialized='ephemeral') }} select 1 as id",
}
A, B, RAW = "ref('a')", "ref('b')", "source('raw', 'orders')"
STAGE = """{% set given %}
source_model: a
derived_columns: {origin: '!shop', twice: qty * 2}
hashed_columns: {hk: [id, twice]}
{% endset %}{{ automate_dv.stage(**fromyaml(given)) }}"""


def codes(sql, adapter="duckdb", **files):
    return [code for code, _ in faults(FILES | on(adapter, sql, **files))]


def union(arguments):
    return f"{{{{ dbt_utils.union_relations({arguments}) }}}}"


def star(table, arguments=""):
    return f"select {{{{ dbt_utils.star({table}, {arguments}) }}}} from {{{{ {table} }}}}"


@pytest.mark.parametrize(
    ("sql", "given", "lacking"),
    [
        (union(f"[{A}, {B}], include=['ID', 'note', 'absent']"), "id, note", "absent"),
        (union(f"[{RAW}], include=['id']"), "id", "qty"),
        (star(A, "rename={'QTY': 'n', 'absent': 'm'}"), "id, n", "m"),
        (star(A, "prefix='p_', rename={'qty': 'n'}"), "p_id, n", "p_qty"),
        (
            "select {{ dbt_utils.pivot('kind', ['A & B'], quote_identifiers=false) }} from {{ ref('a') }}",  # noqa: E501
            "a__b",
            "a_b",
        ),
        ("{{ dbt_date.get_date_dimension('2024-01-01', '2025-01-01') }}", "month_name", "month"),
        (STAGE, "kind, origin, hk", "note"),
        ("{{ automate_dv.hub(src_pk='id', src_nk=['qty'], source_model='a') }}", "qty", "kind"),
    ],
)
def test_the_columns_that_a_macro_gives(sql, given, lacking):
    reader = "select %s from {{ ref('reader') }}"
    assert codes(sql, models__c_dot_sql=reader % given) == []
    assert codes(sql, models__c_dot_sql=reader % lacking) == ["unknown-column"]


def test_an_override_casts_the_column():
    total = {"models__c_dot_sql": "select sum(kind) as n from {{ ref('reader') }}"}
    assert codes(union(f"[{A}], column_override={{'kind': 'int'}}"), "postgres", **total) == []
    assert codes(union(f"[{A}]"), "postgres", **total)


def test_a_unions_filter_may_read_a_filled_column_where_the_engine_allows_it():
    sql = union(f"[{A}, {B}], where='qty > 0'")
    assert codes(sql) == []
    assert codes(sql, "postgres") == ["unknown-column"]


def test_a_star_names_each_column_of_its_table():
    sql = "with c as (select %s from {{ ref('a') }}) select {{ dbt_utils.star(ref('a')) }} from c"
    assert codes(sql % "id, qty, kind") == []
    assert codes(sql % "id, qty") == ["unknown-column"]


def test_an_ephemeral_model_is_not_in_the_warehouse():
    assert codes(star("ref('brief')")) == ["unknown-table"]
    assert codes(union(f"[{A}, ref('brief')]")) == ["unknown-table"]
    assert codes("{{ dbt_utils.deduplicate(ref('brief'), 'id', 'id') }}") == []
    branch = "{%% if target.name == 'ci' %%}%s{%% else %%}select 1 as id{%% endif %%}"
    assert codes(branch % star("ref('brief')")) == []


@pytest.mark.parametrize(
    ("test", "valid", "wrong"),
    [
        ("dbt_utils.accepted_range: {column_name: id, max_value: %s}", "qty", "note"),
        ("dbt_utils.accepted_range: {column_name: id, min_value: %s}", "current_date", "note + 1"),
        (
            "dbt_utils.equal_rowcount: {compare_model: ref('b'), group_by_columns: [%s]}",
            "id",
            "qty",
        ),
        (
            "dbt_expectations.equal_expression: {compare_model: ref('b'), expression: sum(%s)}",
            "id",
            "qty",
        ),
        (
            "dbt_constraints.foreign_key: {fk_column_name: id, pk_table_name: ref('b'), pk_column_name: %s}",  # noqa: E501
            "note",
            "qty",
        ),
        ("elementary.dimension_anomalies: {dimensions: [%s]}", "kind", "note"),
    ],
)
def test_the_columns_that_a_packages_test_reads(test, valid, wrong):
    properties = f"models:\n- name: a\n  data_tests:\n  - {test}"
    assert codes(None, models__a_dot_yml=properties % valid) == []
    assert codes(None, models__a_dot_yml=properties % wrong) == ["unknown-column"]


def utils(version):
    return {"packages_dot_yml": f"packages: [{{package: dbt-labs/dbt_utils, version: {version}}}]"}


@pytest.mark.parametrize("call", ["surrogate_key(['1'])", "dateadd('day', 1, 'current_date')"])
def test_macros_that_dbt_utils_1_took_away(call):
    sql = f"select {{{{ dbt_utils.{call} }}}} as a"
    assert codes(sql, **utils("['>=1.0.0', '<2.0.0']")) == ["unknown-macro"]
    assert codes(sql, **utils("['>=0.9.0', '<2.0.0']")) == []


def test_a_project_may_keep_its_own_surrogate_key():
    own = "{% macro default__surrogate_key(fields) %}1{% endmacro %}"
    sql = "select {{ dbt_utils.surrogate_key(['1']) }} as a"
    assert codes(sql, macros__a_dot_sql=own, **utils("1.3.0")) == []


@pytest.mark.parametrize(
    ("left_out", "version", "count"),
    [
        ("qty, kind, note", "1.3.0", 0),
        ("qty, kind", "1.1.0", 0),
        ("qty, kind", "1.3.0", 1),
        ("qty, note", "1.1.0", 1),
    ],
)
def test_equality_needs_the_same_columns(left_out, version, count):
    test = f"dbt_utils.equality: {{compare_model: ref('b'), exclude_columns: [{left_out}]}}"
    properties = f"models:\n- name: a\n  data_tests:\n  - {test}"
    assert codes(None, models__a_dot_yml=properties, **utils(version)) == ["unknown-column"] * count


UNION_DATA = "{{{{ fivetran_utils.union_data('{}', 'db', 'schema', 'db', 'raw', 'table') }}}}"
UNION_CONNECTIONS = "{{{{ fivetran_utils.union_connections('union_schemas', 'raw', '{}') }}}}"
LOOKED_UP = """{{% set at = source('raw', '{0}') %}}
{{% set found = adapter.get_relation(at.database, at.schema, var('name', '{0}')) %}}
{{% if found is not none %}}select * from {{{{ found }}}}{{% else %}}select 1 as n{{% endif %}}"""


@pytest.mark.parametrize("sql", [UNION_DATA, UNION_CONNECTIONS, LOOKED_UP])
def test_a_source_that_the_warehouse_may_lack_is_followed(sql):
    listed = {".lakelint-sources.yaml": "version: 1\nsources: {raw.orders: {id: int, qty: int}}"}
    less = {".lakelint-sources.yaml": "version: 1\nsources: {raw.orders: {id: int}}"}
    files = FILES | on("duckdb", sql.format("orders")) | listed
    files |= {"models/orders.sql": "select qty from {{ ref('reader') }}"}
    assert faults(files) == []
    finding = next(each.finding for each in judge(files, less).changes if each.finding)
    assert finding.message.endswith("removes `qty`; used by orders")
    unread = {".lakelint-sources.yaml": "version: 1\nsources: {raw.orders: {qty: int}}"}
    findings = [each.finding for each in judge(files, unread).changes if each.finding]
    assert not any("used by" in each.message for each in findings)


@pytest.mark.parametrize("sql", [UNION_DATA, UNION_CONNECTIONS])
def test_a_union_of_other_schemas_may_have_any_column(sql):
    files = FILES | on("duckdb", sql.format("absent"))
    files["dbt_project.yml"] += "vars: {union_schemas: [eu, us]}"
    files["models/last.sql"] = "select anything from {{ ref('reader') }}"
    assert not compiled(files).findings


def test_an_older_union_reads_the_table_that_its_variable_names():
    files = FILES | on("duckdb", UNION_DATA.format("absent"))
    files["dbt_project.yml"] += """vars: {table: "{{ ref('a') }}"}"""
    for column, expected in (("qty", []), ("note", [("unknown-column", "models/last.sql")])):
        last = {"models/last.sql": f"select {column} from {{{{ ref('reader') }}}}"}
        assert faults(files | last) == expected
