"""A function that the engine lacks is reported, unless the project or the base shows it exists."""

import pytest

from tests.breaking.scenario import compiled, judge
from tests.formats.dbt.projects import on
from tests.selection.lakehouse import check

READER = "models/reader.sql"
BEFORE = "select 1 as a"


def found(result):
    return [(each.rule, each.severity.value) for each in result.findings]


def brought(adapter, sql, files=None):
    return judge(on(adapter, BEFORE) | (files or {}), {READER: sql})


@pytest.mark.parametrize(
    ("adapter", "call", "severity"),
    [
        ("bigquery", "coalese(1, 2)", "error"),
        ("bigquery", "date_part('year', current_date)", "error"),
        ("bigquery", "quite_new(1)", "warning"),
        ("postgres", "coalese(1, 2)", "warning"),
        ("duckdb", "zeroifnull(1)", "warning"),
    ],
)
def test_a_change_brings_an_unknown_function(adapter, call, severity):
    sql = f"select {call} as a"
    expected = [("compile.unknown-function", severity)]
    assert found(brought(adapter, sql)) == expected
    assert found(compiled(on(adapter, sql))) == (expected if severity == "error" else [])


@pytest.mark.parametrize("call", ["tools.coalese(1)", "st_area(null)", "coalesce(1, 2)"])
@pytest.mark.parametrize("adapter", ["duckdb", "postgres"])
def test_a_call_that_may_be_valid_is_not_reported(adapter, call):
    assert found(brought(adapter, f"select {call} as a")) == []


@pytest.mark.parametrize("adapter", ["bigquery", "postgres"])
def test_a_function_that_the_base_calls_is_known(adapter):
    other = {"models/other.sql": "select coalese(3, 4) as b"}
    assert found(brought(adapter, "select coalese(1, 2) as a", other)) == []
    assert len(found(brought(adapter, "select colaesce(1, 2) as a", other))) == 1


@pytest.mark.parametrize(
    "files",
    [
        {"macros/m.sql": "{% macro m() %}CREATE FUNCTION {{ target.schema }}.NAME(){% endmacro %}"},
        {"macros/m.sql": "{% macro m(n='NAME') %}create temp function {{ n }}(x){% endmacro %}"},
        {"db/V1__functions.sql": 'create function if not exists public."NAME" (x int)'},
        {"functions/NAME.sql": "select 1"},
    ],
)
@pytest.mark.parametrize(
    ("adapter", "name"),
    [("bigquery", "coalese"), ("postgres", "tidy"), ("postgres", "upper")],
)
def test_a_function_that_the_project_creates_is_not_judged(files, adapter, name):
    def named(name):
        return {path.replace("NAME", name): t.replace("NAME", name) for path, t in files.items()}

    sql = f"select {name}(1) as a"
    assert found(brought(adapter, sql, named(name))) == []
    assert len(found(brought(adapter, sql, named("another")))) == 1


def test_a_near_miss_is_offered_as_a_fix():
    (finding,) = compiled(on("bigquery", "select COALESE(1, 2) as a")).findings
    assert "did you mean `coalesce`?" in finding.message
    assert "COALESCE" in str(finding.suggestion)


def test_an_edited_macro_brings_an_unknown_function():
    macro = "{{% macro m() %}}{}(1, 2){{% endmacro %}}".format
    files = on("duckdb", "select {{ m() }} as a") | {"models/b.sql": "select {{ m() }} as b"}
    files["macros/m.sql"] = macro("coalesce")
    result = check(files, {"macros/m.sql": macro("coalese")})
    assert found(result) == [("compile.unknown-function", "warning")]
    assert result.findings[0].span.path == "macros/m.sql"
    assert found(judge(files, {"macros/m.sql": macro("greatest")})) == []
    files["macros/m.sql"] = macro("coalese")
    assert found(judge(files, {"macros/m.sql": macro("1 + coalese")})) == []


def test_a_row_pattern_has_functions_of_its_own():
    rows = "from {{ ref('orders') }}"
    pattern = "order by id measures first(id) as f pattern (up+) define up as id > prev(id)"
    matched = brought("trino", f"select 1 as a {rows} match_recognize ({pattern})")
    assert found(matched) == []
    plain = brought("trino", f"select prev(id) as a {rows}")
    assert found(plain) == [("compile.unknown-function", "warning")]


@pytest.mark.parametrize(("alias", "expected"), [("m", []), ("x", ["compile.unknown-table"])])
def test_a_join_may_follow_a_row_pattern(alias, expected):
    rows = "{{ ref('orders') }}"
    pattern = "order by id all rows per match pattern (up+) define up as id > prev(id)"
    sql = f"select o.id as a from {rows} match_recognize ({pattern}) m join {rows} o"
    result = brought("trino", f"{sql} on {alias}.id = o.id")
    assert [rule for rule, _ in found(result)] == expected
