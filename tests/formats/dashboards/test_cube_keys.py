"""Each key of a cube that holds SQL or names a member, and valid files that must pass."""

import pytest

from tests.breaking.scenario import catalog_of, faults, judge
from tests.formats.dashboards.test_cube import BROKEN, NONE, STORES, cube, members
from tests.formats.dashboards.test_cube_scripts import F
from tests.formats.dashboards.test_cube_scripts import cube as script
from tests.formats.dashboards.warehouse import removal, underlined, users, warehouse

SQL = {"sql": "{CUBE}.amount"}


def assert_reads_only_amount(files, name="o.f"):
    assert users(files) == {name: "broken"}
    assert underlined(files, removal(files).broken[0].span) == "amount"
    assert (users(files, "orders.placed_at"), faults(warehouse() | files)) == (NONE, [])


@pytest.mark.parametrize(
    "more",
    [
        {"mask": SQL},
        {"drill_filters": [SQL]},
        {"orderBy": [SQL]},
        {"granularities": [{"name": "g", **SQL}]},
        {"time_shift": [{"name": "g", **SQL}]},
        {"case": {"when": [{"value": "a", "sql": "id"}], "else": SQL}},
        {"links": [{"name": "a", "url": "'/' || {CUBE}.amount"}]},
        {"links": [{"name": "a", "params": [{"key": "k", "value": "{CUBE}.amount"}]}]},
    ],
)
def test_sql_in_a_member(more):
    member = {"name": "f", "sql": "id", "meta": {"sql": "placed_at"}, **more}
    assert_reads_only_amount(cube(dimensions=[member]))


@pytest.mark.parametrize(
    "more",
    [
        {"refreshKey": {"sql": "select max(amount) from analytics.orders"}},
        {"preAggregations": [{"refresh_range_end": {"sql": "select amount from {CUBE.sql()} x"}}]},
    ],
)
def test_the_queries_of_a_cube(more):
    assert_reads_only_amount(cube(**more), "o")


def test_an_index_on_a_copy_of_the_rows_names_columns():
    copy = {"name": "f", "type": "original_sql", "indexes": [{"name": "i", "columns": ["amount"]}]}
    assert_reads_only_amount(cube(pre_aggregations=[copy]))


@pytest.mark.parametrize(
    "call",
    [
        "FILTER_PARAMS.o.g.filter(lambda a, b: f'amount >= {a} and id < {b}')",
        'FILTER_PARAMS.o.g.filter(f"{CUBE}.amount")',
        "FILTER_GROUP(FILTER_PARAMS.o.g.filter('id'), FILTER_PARAMS.o.h.filter('amount'))",
        "SQL_UTILS.convertTz('amount')",
        "SECURITY_CONTEXT.tenant.requiredFilter('amount')",
    ],
)
def test_sql_that_is_passed_to_a_context_variable(call):
    assert_reads_only_amount(cube(dimensions=members(f=f"{{{call}}}")))
    query = f"select id from analytics.orders as o where {{{call.replace('{CUBE}', 'o')}}}"
    assert_reads_only_amount(cube(sql_table="", sql=query), "o")


@pytest.mark.parametrize(
    "sql",
    [
        "`${FILTER_PARAMS.o.g.filter((from, to) => `${CUBE}.amount between ${from} and ${to}`)}`",
        "`${FILTER_PARAMS.o.g.filter(v => { return `amount = ${v}`; })}`",
        "CUBE => `${CUBE}.amount`",
        "`id`, mask: { sql: `amount` }",
        "`amount`, mask: -1",
    ],
)
def test_sql_in_a_script(sql):
    assert_reads_only_amount(script(f"dimensions: {{ f: {{ sql: {sql} }} }}"))


@pytest.mark.parametrize(
    ("more", "name"),
    [
        ({"pre_aggregations": [{"name": "p", "dimensions": ["CUBE.f"]}]}, "o.p"),
        ({"pre_aggregations": [{"name": "p", "timeDimension": "f"}]}, "o.p"),
        ({"access_policy": [{"row_level": {"filters": [{"or": [{"member": "f"}]}]}}]}, "o"),
        ({"measures": [{"name": "m", "reduce_by": ["o.f"]}]}, "of o.m"),
    ],
)
def test_what_names_a_member(more, name):
    assert users(cube(dimensions=members(f="amount"), **more)) == BROKEN | {name: "impacted"}


def test_a_pre_aggregation_in_a_script_is_no_code():
    files = script(F + ", preAggregations: { p: { dimensions: [CUBE.f], timeDimension: f } }")
    assert users(files) == BROKEN | {"o.p": "impacted"}
    assert (users(files, "orders.city"), faults(files)) == (NONE, [])


def test_a_script_may_extend_a_variable():
    files = script("extends: Base", before=f"const Base = cube({{ {F} }});")
    assert (users(files), users(files, "orders.city")) == (BROKEN, NONE)


def test_a_view_may_have_members_of_its_own():
    view = "views: [{name: v, includes: [o.f], measures: [{name: m, sql: '{o.f} * 2'}]}]"
    files = cube(dimensions=members(f="amount"))
    files["model/o.yml"] += view
    assert users(files) == BROKEN | {"v": "impacted", "v.m": "impacted"}


@pytest.mark.parametrize("sql", ["order_lines.amount", "(select order_lines.amount)"])
def test_plain_sql_calls_a_cube_by_its_snake_case_name(sql):
    assert_reads_only_amount(cube("OrderLines", dimensions=members(f=sql)), "OrderLines.f")


def test_plain_sql_may_name_a_cube_that_only_the_query_joins():
    assert faults(warehouse() | STORES | cube(dimensions=members(f="s.city"))) == []


@pytest.mark.parametrize("suffix", [".yml.jinja", ".jinja"])
def test_a_file_may_end_in_jinja(suffix):
    (text,) = cube(dimensions=members(f="amount")).values()
    assert_reads_only_amount({f"model/o{suffix}": text})


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("o.yml", "cubes:\n{% for m in dbt.models %}\n  - {{ m.as_cube() }}\n{% endfor %}"),
        ("o.yml", "cubes:\n  o:\n    sql_table: analytics.orders"),
        ("o.yml", "cubes:\n  - nmae: o\n    sql_table: analytics.orders"),
        ("o.yml", "cubes:\n  - name: o.yml\n    sql: {table: analytics.orders}"),
        ("o.js", "if (a) /'/.test(b);\ncube(name, { sql: `select 1` });"),
        ("o.js", "const body = { sql: `select 1` };\ncube(name, body);"),
    ],
)
def test_a_cube_that_is_not_read_is_reported(path, text):
    findings = judge(warehouse(), {path: text}).findings
    assert [(each.rule, each.span.path) for each in findings] == [("compile.not-analysed", path)]
    assert users({path: text}) == {path: "revalidate"}


def test_conflict_markers_in_a_template_are_an_error():
    text = "cubes:\n<<<<<<< HEAD\n  - sql: {{ a }}\n=======\n>>>>>>> other\n"
    assert faults({"o.yml": text}) == [("file.unreadable", "o.yml")]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("bundle.js", "function cube(x){return x*x*x}var a={extends:1,sql:cube(2)};view(a,{b:1})"),
        ("game.yml", "cubes: [red, green]"),
        ("page.jinja", "<p>{{ cubes }}</p>"),
    ],
)
def test_other_files_that_mention_cubes_are_passed_over(path, text):
    assert catalog_of({path: text}).outlines == {}
