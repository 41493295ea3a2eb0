"""Code that runs only on another target, or with another variable, is still a consumer."""

import pytest

from tests.breaking.scenario import faults, standing
from tests.formats.dbt.projects import ORDERS, kinds, project, removal

PROFILE = """
shop:
  target: prod
  outputs:
    prod: {type: postgres, schema: lake, threads: 4}
    serving: {type: duckdb, schema: main}
"""
READER = "select amount from {{ ref('orders') }}"


def shop(reader=READER, enabled="true", **files):
    settings = (
        "profile: shop\nvars: {audit: false, mode: plain}\n"
        f'models: {{shop: {{reader: {{+enabled: "{{{{ {enabled} }}}}"}}}}}}\n'
    )
    return project(reader, settings, profiles_dot_yml=PROFILE, **files)


def verdict(files):
    change = removal(files)
    return change.finding.severity.value, list(standing(change).values())


BROKEN, REVALIDATE, UNUSED = ("error", ["broken"]), ("warning", ["revalidate"]), ("note", [])


@pytest.mark.parametrize("in_template", [False, True])
@pytest.mark.parametrize(
    ("enabled", "expected"),
    [
        ("target.type == 'duckdb'", BROKEN),
        ("target['type'] != 'postgres'", BROKEN),
        ("target.schema == 'main'", BROKEN),
        ("target.threads == 4", BROKEN),
        ("target.type == 'snowflake'", UNUSED),
        ("var('audit')", REVALIDATE),
        ("var('mode') == 'full'", REVALIDATE),
        ("false", UNUSED),
    ],
)
def test_a_reader_that_is_not_always_enabled(enabled, expected, in_template):
    own = shop(f"{{{{ config(enabled={enabled}) }}}} {READER}")
    assert verdict(own if in_template else shop(enabled=enabled)) == expected


@pytest.mark.parametrize(
    ("branch", "expected"),
    [
        ("{% if var('audit') %}, amount{% endif %}", REVALIDATE),
        ("{% if not var('audit') %}, city{% else %}, amount{% endif %}", REVALIDATE),
        ("{% set m = var('mode') %}{{ ', amount' if m in ['full'] }}", REVALIDATE),
        ("{{ audited() }}", REVALIDATE),
        (", '{{ var('mode') }}' as mode {% if var('audit') %}, amount{% endif %}", REVALIDATE),
        (", '{{ var('mode') }}' as mode {% if false %}, amount{% endif %}", UNUSED),
        ("{% if target.type == 'duckdb' %}, amount{% endif %}", REVALIDATE),
        ("{% if var('audit') %}, city{% else %}, amount{% endif %}", BROKEN),
        ("{% if var('audit') %}, city{% endif %}", UNUSED),
        ("{% if target.type == 'snowflake' %}, amount{% endif %}", REVALIDATE),
        ("{% if adapter.type() != 'postgres' %}, amount{% endif %}", REVALIDATE),
        ("{% if target.type == 'postgres' %}, amount{% endif %}", BROKEN),
        ("{% if target.type == 'snowflake' %}, city{% endif %}", UNUSED),
        ("{% if false %}, amount{% endif %}", UNUSED),
    ],
)
def test_a_branch_that_is_ruled_out(branch, expected):
    macro = "{% macro audited() %}{% if var('audit') %}, amount{% endif %}{% endmacro %}"
    files = shop(f"select id {branch} from {{{{ ref('orders') }}}}", macros__a_dot_sql=macro)
    assert verdict(files) == expected


@pytest.mark.parametrize(("columns", "expected"), [("*", REVALIDATE), ("id", UNUSED)])
def test_a_disabled_model_that_passes_the_column_on(columns, expected):
    reader = READER.replace("amount", columns)
    assert verdict(shop(reader, "var('audit')")) == expected
    assert verdict(shop("{{ config(enabled=var('audit')) }}" + reader)) == expected


def test_a_table_that_only_a_ruled_out_branch_reads():
    reader = "select 1 as n {% if var('audit') %}from {{ ref('orders') }}{% endif %}"
    assert standing(removal(shop(reader), {ORDERS: None})) == {"models/reader": "revalidate"}


def test_a_test_that_a_variable_disables():
    test = "{not_null: {config: {enabled: \"{{ var('audit') }}\"}}}"
    tested = f"models: [{{name: orders, columns: [{{name: amount, tests: [{test}]}}]}}]"
    assert verdict(shop(None, models__t_dot_yml=tested)) == REVALIDATE


def test_only_code_that_some_target_runs_has_faults():
    wrong = "select id,, from {{ ref('nothing') }} where"
    assert ("syntax", "models/reader.sql") in faults(shop(wrong, "target.type == 'duckdb'"))
    assert not faults(shop(wrong, "var('audit')"))
    assert not faults(shop(f"select 1 as n {{% if var('audit') %}}{wrong}{{% endif %}}"))


def test_a_model_is_read_in_the_dialect_of_its_target():
    reader = "select * exclude (city) from {{ ref('orders') }} order by all"
    assert not faults(shop(reader, "target.type == 'duckdb'"))


def test_each_target_may_have_its_own_file_for_a_model():
    def variant(adapter):
        return f"{{{{ config(enabled=target.type == '{adapter}') }}}} select 1 as n"

    files = {"models/a/v.sql": variant("postgres"), "models/b/v.sql": variant("duckdb")}
    assert not faults(shop("select n from {{ ref('v') }}") | files)
    assert faults(shop() | files | {"models/b/v.sql": variant("postgres")})


def test_disabling_a_model_by_a_variable_removes_it():
    files = shop(enabled="not var('audit')")
    edit = {"dbt_project.yml": files["dbt_project.yml"].replace("audit: false", "audit: true")}
    assert kinds(files, edit) == [("asset_removed", None)]


@pytest.mark.parametrize(("column", "expected"), [("amount", REVALIDATE), ("city", UNUSED)])
@pytest.mark.parametrize(
    "body",
    [
        "{% do run_query('select COLUMN from ' ~ ref('orders')) %}",
        "{% set q %}select COLUMN from {{ ref('orders') }}{% endset %}{{ return(run_query(q)) }}",
        "{% call statement('q') %}select id from {{ ref('orders') }} where COLUMN > 0{% endcall %}",
    ],
)
def test_a_macro_that_is_run_by_itself(body, column, expected):
    macro = f"{{%- macro export(days=1) -%}}{body.replace('COLUMN', column)}{{%- endmacro -%}}"
    files = shop("select 1 as one", macros__export_dot_sql=macro)
    assert verdict(files) == expected
    assert not faults(files)
