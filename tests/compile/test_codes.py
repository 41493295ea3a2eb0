"""Each code is reported for its fault, and not for the nearest thing that builds."""

import pytest

from lakelint.report.wording import coverage
from tests.breaking.scenario import compiled, faults, judge
from tests.formats.dbt.projects import contracted, on, project
from tests.selection.lakehouse import check

READER = "models/reader.sql"
ORDERS = "{{ ref('orders') }}"
PACKAGES = "packages:\n  - {package: fivetran/fivetran_utils, version: 1}\n"


def test_a_mistake_far_from_an_unknown_macro_is_found():
    def faults_of(commas):
        sql = f"select\n{{{{ fivetran_utils.a() }}}},\n1 as b,\n2 as c,\n3 as d{commas}\n4 as e"
        return faults(project(sql, packages_dot_yml=PACKAGES))

    assert (faults_of(","), faults_of(",,")) == ([], [("syntax", READER)])


@pytest.mark.parametrize(
    ("arguments", "files", "expected"),
    [
        ("partition_by: 'id, city'", {}, []),
        ("partition_by: 'id, town'", {}, [("unknown-column", "models/t.yml")]),
        ("where: sampled", {}, [("unknown-column", "models/t.yml")]),
        ("where: sampled", {"macros/m.sql": "{% macro get_where_subquery(r) %}{% endmacro %}"}, []),
    ],
)
def test_the_arguments_of_a_test(arguments, files, expected):
    tested = f"models:\n  - name: orders\n    tests:\n      - dbt_utils.recency: {{{arguments}}}\n"
    assert faults(project(models__t_dot_yml=tested, packages_dot_yml=PACKAGES) | files) == expected


@pytest.mark.parametrize(("column", "count"), [("'text'", 0), ("id || city", 0), ("id || town", 1)])
def test_a_tested_column_may_be_an_expression(column, count):
    tested = f'models: [{{name: orders, columns: [{{name: "{column}", tests: [unique]}}]}}]'
    assert len(faults(project(models__t_dot_yml=tested))) == count


@pytest.mark.parametrize(("column", "count"), [("city", 0), ("town", 1)])
def test_an_expression_may_continue_a_column_that_an_argument_names(column, count):
    test = f"dbt_utils.expression_is_true: {{expression: is null, column_name: {column}}}"
    tested = f"models: [{{name: orders, tests: [{{{test}}}]}}]"
    files = on("postgres", "select 1 as a", models__t_dot_yml=tested, packages_dot_yml=PACKAGES)
    assert len(faults(files)) == count


def test_a_seed_with_another_delimiter_says_so():
    seed = {"seeds/rates.csv": "code;rate\n1;2\n"}
    (finding,) = compiled(project() | seed).findings
    assert "split by ';'" in finding.message
    assert faults(project(settings="seeds: {+delimiter: ';'}") | seed) == []


@pytest.mark.parametrize(("settings", "count"), [("raw", 0), ("other", 1), ("", 0)])
def test_a_source_may_be_named_by_a_variable(settings, count):
    sources = "sources: [{name: \"{{ var('name') }}\", tables: [{name: orders}]}]"
    variables = f"vars: {{name: {settings}}}" if settings else ""
    assert len(faults(project(settings=variables, models__sources_dot_yml=sources))) == count


def test_a_hook_is_a_template_too():
    hooked = "{{{{ config(post_hook='{{{{ log(1) {}') }}}} select 1 as a".format
    assert faults(project(hooked("}}"))) == []
    assert faults(project(hooked(""))) == [("file.unreadable", READER)]


@pytest.mark.parametrize(("inner", "expected"), [("s", [("unknown-table", READER)]), ("t", [])])
def test_a_qualifier_is_no_struct_if_it_is_an_alias_elsewhere(inner, expected):
    sql = f"with c as (select * from lake.rows as {inner}) select s.id from c"
    assert faults(on("bigquery", sql)) == expected


@pytest.mark.parametrize(
    ("files", "unknown_qualifier"),
    [
        ({}, [("unknown-table", READER)]),
        (
            {"macros/m.sql": "{% macro generate_alias_name(a, b) %}{{ b.name }}{% endmacro %}"},
            [],
        ),
    ],
)
def test_a_model_with_no_alias_in_the_sql_goes_by_its_name_in_the_warehouse(
    files, unknown_qualifier
):
    def faults_of(column):
        aliased = {"models/orders.sql": "{{ config(alias='sales') }} select 1 as id"}
        return faults(on("postgres", f"select {column} from {ORDERS}") | aliased | files)

    assert faults_of("sales.id") == []
    assert faults_of("other.id") == unknown_qualifier


def test_a_contract_is_held_against_the_sql():
    promised = {"id": "int", "amount": "int", "city": "text"}
    assert faults(project() | contracted(**promised)) == []
    assert faults(project() | contracted(**promised, tax="int")) == [
        ("contract-mismatch", "models/orders.yml")
    ]


def test_a_model_in_two_files_and_a_stale_description():
    twice = project(models__old__orders_dot_sql="select 1 as id")
    assert [code for code, _ in faults(twice)] == ["defined-twice"]
    described = "models:\n  - name: orders\n    columns:\n      - name: fee\n      - name: tax\n"
    assert faults(project(models__m_dot_yml=described)) == [("stale-docs", "models/m.yml")]


def test_what_cannot_be_followed_is_counted_and_is_no_error():
    outcome = compiled(project("{{ fivetran_utils.anything() }}", packages_dot_yml=PACKAGES))
    assert [(f.rule, f.severity.value) for f in outcome.findings] == [
        ("compile.not-analysed", "note")
    ]
    assert outcome.coverage[:2] == (2, 1)


@pytest.mark.parametrize(
    ("overrides", "expected"),
    [("", 1), ("macros: {is_incremental: true}", 1), ("vars: {wide: true}", 0)],
)
def test_a_unit_test_with_overrides_may_expect_other_columns(overrides, expected):
    test = (
        f"unit_tests:\n  - name: t\n    model: orders\n    overrides: {{{overrides}}}\n"
        "    given: [{input: \"source('raw', 'orders')\", rows: []}]\n"
        "    expect: {rows: [{tax: 1}]}\n"
    )
    assert len(faults(project(models__t_dot_yml=test))) == expected


@pytest.mark.parametrize(("root", "expected"), [("shop", 0), ("other", 1)])
def test_project_name_in_a_package_is_the_project_that_runs(root, expected):
    files = {
        "root/dbt_project.yml": f"name: {root}\n",
        "root/packages.yml": "packages:\n  - local: ../kit\n",
        "kit/dbt_project.yml": "name: kit\n",
        "kit/models/m.sql": "select 1 as a {% if project_name == 'other' %} where {% endif %}",
    }
    assert len(faults(files)) == expected


INCREMENTAL = "{{ config(materialized='incremental') }}"
NEW_ROWS = f"select 1 as id {{% if is_incremental() %}} from {ORDERS} {{% endif %}}"
WHEN_RUN = f"{{% if execute %}} select id from {ORDERS} {{% endif %}}"


@pytest.mark.parametrize(
    ("sql", "is_refused"),
    [
        (INCREMENTAL + NEW_ROWS, True),
        (WHEN_RUN, True),
        (NEW_ROWS, False),
        (f"-- depends_on: {ORDERS}\n{INCREMENTAL}{NEW_ROWS}", False),
        (f"{{% if not execute %}} {ORDERS} {{% endif %}}{WHEN_RUN}", False),
        (f'{{{{ config(post_hook="analyze {ORDERS}") }}}}{WHEN_RUN}', False),
        (INCREMENTAL + NEW_ROWS.replace("ref('orders')", "source('raw', 'orders')"), False),
        (INCREMENTAL + NEW_ROWS.replace("is_incremental()", "target.name == 'prod'"), False),
    ],
)
def test_dbt_refuses_a_ref_that_its_parser_does_not_meet(sql, is_refused):
    assert faults(on("duckdb", sql)) == [("unknown-table", READER)] * is_refused


@pytest.mark.parametrize(
    ("files", "is_refused"),
    [
        ({"Pipfile": '[packages]\ndbt-snowflake = "*"\n'}, True),
        ({"Pipfile": '[packages]\ndbt-databricks = "*"\n'}, False),
        ({"models/a.sql": "select x from t lateral view explode(y) z as x where `a b` > 1"}, False),
    ],
)
def test_a_closing_semicolon_is_refused_only_where_dbt_adds_brackets(files, is_refused):
    assert faults(project("select 1 as a;") | files) == [("syntax", READER)] * is_refused


@pytest.mark.parametrize(
    ("start", "name", "is_empty"),
    [
        ("{% set rows = 'a.b' %}", "rwos", True),
        ("{% set rows = 'a.b' %}", "rows", False),
        ("{% if run_query('select 1') %}{% set rows = 'a.b' %}{% endif %}", "rows", False),
        ("", "schema", False),
        ("", "thread_id", False),
    ],
)
def test_a_name_that_nothing_defines_prints_nothing(start, name, is_empty):
    sql = f"{start} select 1 as a from {{{{ {name} }}}} where true"
    assert (("syntax", READER) in faults(on("duckdb", sql))) == is_empty


def brought(before, after, adapter="bigquery"):
    found = judge(on(adapter, before), {READER: after}).findings
    return [(each.rule.removeprefix("compile."), each.severity.value) for each in found]


def test_a_new_fault_on_one_branch_is_a_warning():
    sound = f"select {{% if flags.FAST %}} id {{% else %}} city {{% endif %}} x from {ORDERS}"
    faulty = sound.replace("city", "ctiy")
    assert brought(sound, faulty) == [("unknown-column", "warning")]
    assert brought(faulty, faulty + " limit 1") == faults(on("bigquery", faulty)) == []


@pytest.mark.parametrize(
    ("name", "is_likely"),
    [("s.price", True), ("ordr.city", True), ("address.zip", False), ("address.place.zip", False)],
)
def test_a_qualifier_that_looks_like_no_struct_is_a_warning(name, is_likely):
    sql = f"select {name} from {{{{ source('raw', 'orders') }}}} r, {ORDERS} o"
    assert brought("select 1 as a", sql) == [("unknown-table", "warning")] * is_likely


def test_several_commas_are_missing():
    items = [f"  safe_cast(id as string) {name}" for name in ("value", "data", "release", "key")]
    sql = f"select\n{{}}\nfrom {ORDERS}".replace
    assert faults(on("bigquery", sql("{}", "\n".join(items), 1))) == [("syntax", READER)]
    assert faults(on("bigquery", sql("{}", ",\n".join(items), 1))) == []


@pytest.mark.parametrize(
    ("refresh", "full", "increment", "severity"),
    [
        ("none", "ctiy", "city", "error"),
        ("false", "ctiy", "city", "warning"),
        ("false", "city", "ctiy", "error"),
    ],
)
def test_a_full_build_that_is_switched_off_proves_no_fault(refresh, full, increment, severity):
    config = f"{{{{ config(materialized='incremental', full_refresh={refresh}) }}}}"
    branches = f"{{% if is_incremental() %}} {increment} {{% else %}} {full} {{% endif %}}"
    sql = f"{config} select {branches} as x, id from {ORDERS}"
    assert brought("select 1 as x, 2 as id", sql) == [("unknown-column", severity)]
    shared = sql.replace("ctiy", "id + 1").replace(", id from", ", nope as id from")
    assert brought("select 1 as x, 2 as id", shared) == [("unknown-column", "error")]


OFF = "{{ config(enabled=false) }}"


@pytest.mark.parametrize(
    ("start", "is_off"),
    [
        (OFF, True),
        (f"{{% if target.name == 'ci' %}}{OFF}{{% else %}}{OFF}{{% endif %}}", True),
        (f"{{% if target.name == 'ci' %}}{OFF}{{% endif %}}", False),
        (f"{{% if not var('wanted') %}}{OFF}{{% endif %}}", False),
    ],
)
def test_a_model_is_disabled_only_if_every_branch_disables_it(start, is_off):
    files = on("duckdb", "select a from {{ ref('maybe') }}")
    files["models/maybe.sql"] = f"{start} select 1 as a"
    assert faults(files) == [("unknown-table", READER)] * is_off


def test_coverage_says_how_much_is_really_checked():
    files = on("duckdb", "select id, amount, amout from {{ ref('orders') }}")
    files["models/open.sql"] = "select * from {{ source('raw', 'orders') }}"
    files["models/blind.sql"] = "select o.anything from {{ ref('open') }} o"
    result = check(files, checks=["compile"])
    assert result.coverage == (4, 4, ("duckdb",), 3, 7, 3, ())
    assert coverage(result).endswith(
        "3 have known columns, and 42% of column reads could be checked."
    )
