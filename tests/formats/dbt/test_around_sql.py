"""What dbt puts before and inside a model's SQL changes what its names mean."""

import pytest

from tests.breaking.scenario import compiled, judge, standing
from tests.formats.dbt.projects import ORDERS, WITHOUT_AMOUNT, on, project, removal

UNKNOWN_COLUMN = ["compile.unknown-column"]


def header(sql):
    return f"{{% call set_sql_header(config) %}}{sql}{{% endcall %}}\n"


def rules(files):
    return [finding.rule for finding in compiled(files).findings]


@pytest.mark.parametrize(
    "start",
    [
        header("declare least int64 default 3;"),
        header("-- A comment; with a semicolon\nDECLARE most, Least INT64 DEFAULT {{ var('n') }};"),
        header("declare a string default ';'; declare least struct<low int64>;"),
        "{{ config(sql_header='declare least int64 default 3;') }}",
    ],
)
def test_a_variable_of_the_header_is_no_column(start):
    reads = "select id from {{ ref('orders') }} where amount > "
    assert rules(on("bigquery", f"{start}{reads}least and id > least.low")) == []
    assert rules(on("bigquery", f"{start}{reads}lest")) == UNKNOWN_COLUMN
    assert rules(on("bigquery", f"{start}{reads}1 and orders.least")) == UNKNOWN_COLUMN


def test_a_header_in_the_project_file_counts():
    files = on("bigquery", "select id, least from {{ ref('orders') }}")
    assert rules(files) == UNKNOWN_COLUMN
    files["dbt_project.yml"] += "models:\n  +sql_header: declare least int64;\n"
    assert rules(files) == []


def test_a_header_that_is_not_known_may_declare_anything():
    sql = header("{{ run_query('select 1')[0][0] }}") + "select least from {{ ref('orders') }}"
    assert rules(on("bigquery", sql)) == []


def test_a_temporary_table_of_the_header_needs_no_dataset():
    start = header("create temp table picked as select 1 as id;")
    assert rules(on("bigquery", f"{start}select id from picked")) == []
    assert rules(on("bigquery", f"{start}select id from pickd")) == ["compile.unknown-table"]


def test_a_header_may_use_a_column():
    start = header("declare most int64 default (select max(amount) from {{ ref('orders') }});")
    change = removal(on("bigquery", f"{start}select most as a"), WITHOUT_AMOUNT)
    assert list(standing(change)) == ["models/reader"]


@pytest.mark.parametrize(("kind", "expected"), [("incremental", []), ("table", UNKNOWN_COLUMN)])
def test_only_an_incremental_model_has_the_last_partition(kind, expected):
    sql = "select id from {{ ref('orders') }} where id >= _dbt_max_partition"
    assert rules(on("bigquery", f"{{{{ config(materialized='{kind}') }}}}{sql}")) == expected


@pytest.mark.parametrize(
    ("adapter", "quoting", "is_alias"),
    [
        ("postgres", "", True),
        ("bigquery", "", True),
        ("snowflake", "", False),
        ("snowflake", "quoting: {identifier: true}\n", True),
        ("postgres", "quoting: {identifier: false}\n", False),
    ],
)
def test_a_word_that_touches_a_quoted_table_is_its_alias(adapter, quoting, is_alias):
    files = on(adapter, "select o.id from {{ ref('orders') }}o where o.amout > 0")
    files["dbt_project.yml"] += quoting
    found = [(finding.rule, finding.span.column) for finding in compiled(files).findings]
    assert (found == [("compile.unknown-column", 47)]) is is_alias


def test_a_macro_on_the_line_of_a_comment_may_print_a_query():
    packages = "packages:\n  - git: https://example.com/vault.git\n"
    sql = "-- One row for each order.\n{{- vault.stage('orders') }}"
    assert rules(on("snowflake", sql, packages_dot_yml=packages)) == ["compile.not-analysed"]
    assert rules(on("snowflake", "-- {{ ref('orders') }}")) == ["compile.syntax"]


@pytest.mark.parametrize(
    ("expression", "is_refused"),
    [
        *((whole, True) for whole in ("amount > 0", "id is not null", '"amount">=id')),
        *((end, False) for end in ("> 0", "is not null", "not in (1)", "between 1 and id")),
    ],
)
def test_an_expression_on_a_column_continues_its_name(expression, is_refused):
    test = f"{{dbt_utils.expression_is_true: {{expression: '{expression}'}}}}"
    listed = f"models:\n- name: orders\n  columns:\n  - name: amount\n    tests: [{test}]\n"
    packages = "packages:\n  - {package: dbt-labs/dbt_utils, version: 1.3.0}\n"
    files = on("postgres", None, models__orders_dot_yml=listed, packages_dot_yml=packages)
    assert ("compile.syntax" in rules(files)) is is_refused


def test_docs_may_name_an_expression_or_a_name_that_the_engine_cuts():
    long = "a" * 63
    columns = f"[{{name: {long}, tests: [unique]}}, {{name: id || city}}, {{name: town}}]"
    listed = f"models:\n- name: reader\n  columns: {columns}\n"
    sql = f"select id as {long}_more, city from {{{{ ref('orders') }}}}"
    (finding,) = compiled(on("postgres", sql, models__reader_dot_yml=listed)).findings
    assert (finding.rule, "`town`" in finding.message) == ("compile.stale-docs", True)
    assert "nor" not in finding.message


@pytest.mark.parametrize(("adapter", "breaks"), [("postgres", True), ("duckdb", False)])
def test_changing_only_the_case_of_a_quoted_column(adapter, breaks):
    files = on(adapter, "select \"Total\" from {{ ref('orders') }}")
    files[ORDERS] = 'select 1 as "Total"'
    for name in ('"total"', "Total", '"TOTAL"'):
        outcome = judge(files, {ORDERS: f"select 1 as {name}"})
        assert [finding.rule for finding in outcome.findings] == (UNKNOWN_COLUMN if breaks else [])


@pytest.mark.parametrize(("name", "fails"), [("be_of_type", False), ("be_unique", True)])
def test_a_test_of_a_type_passes_without_its_column(name, fails):
    test = f"dbt_expectations.expect_column_values_to_{name}: {{column_name: amount}}"
    listed = f"models:\n- name: orders\n  tests:\n  - {test}\n"
    packages = "packages:\n  - {package: metaplane/dbt_expectations, version: 0.10.9}\n"
    files = on("postgres", None, models__orders_dot_yml=listed, packages_dot_yml=packages)
    assert rules(files | WITHOUT_AMOUNT) == (UNKNOWN_COLUMN if fails else [])
    assert ("broken" in standing(removal(files)).values()) is fails


def test_the_sql_of_an_adapter_with_no_facts_is_parsed_in_its_own_dialect():
    sql = "select max({}) keep (dense_rank first order by id) as a from {{{{ ref('orders') }}}}"
    assert rules(on("oracle", sql.format("amount"))) == []
    assert rules(on("oracle", sql.format("amout"))) == UNKNOWN_COLUMN


@pytest.mark.parametrize(
    ("profile", "linted_as", "is_stated"),
    [
        ("shop", "ansi", True),
        ("shop", "tsql", True),
        ("shop", "databricks", False),
        ("shop_synapse", "ansi", True),
        ("shop_databricks", "ansi", False),
    ],
)
def test_requirements_name_the_adapter_unless_the_project_names_another(
    profile, linted_as, is_stated
):
    files = project("select datediff(id, amount) as a from {{ ref('orders') }}")
    files["dbt_project.yml"] += f"profile: {profile}\n"
    files |= {"requirements.txt": "dbt-sqlserver\n", ".sqlfluff": f"dialect = {linted_as}\n"}
    assert rules(files) == (["compile.argument-count"] if is_stated else [])
