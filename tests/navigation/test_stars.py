"""Expanding a star. DuckDB runs the query before and after, and must give the same result."""
# ruff: noqa: E501

import re

import duckdb
import pytest

from lakelint.navigation.stars import expand_star
from tests.navigation.asking import CURSOR, SHOP, ask, workspace_of

MODEL = "models/new.sql"
TABLES = {
    "a": "select * from (values (1, 10, 'x'), (2, 20, 'y')) t(id, cents, note)",
    "b": "select * from (values (7, 2), (8, 3)) t(fee, id)",
    "odd": 'select 1 as "order", 2 as "Two Words", 3 as "Caps", 4 as "current_user"',
}


def expanded(marked, adapter="duckdb", tables=TABLES):
    """The SQL with its star written out; None if that is refused. The schema must be the same."""
    marked = re.sub(r"\b(A|B|ODD)\b", lambda name: f"{{{{ ref('{name[0].lower()}') }}}}", marked)
    text = marked.replace(CURSOR, "")
    files = SHOP | {f"models/{name}.sql": sql for name, sql in tables.items()} | {MODEL: text}
    files["profiles.yml"] = files["profiles.yml"].replace("duckdb", adapter)
    if (edit := ask(expand_star, MODEL, marked, files)) is None:
        return None
    lines = text.splitlines(keepends=True)
    start = len("".join(lines[: edit.span.line - 1])) + edit.span.column - 1
    end = len("".join(lines[: edit.end_line - 1])) + edit.span.end_column - 1
    after = text[:start] + edit.text + text[end:]
    assert schema_of(files) == schema_of(files | {MODEL: after})
    if adapter == "duckdb" and "{%" not in text:
        assert result_of(text, tables) == result_of(after, tables)
    return re.sub(r"\{\{ ref\('(\w+)'\) \}\}", lambda call: call[1].upper(), after)


def schema_of(files):
    graph = workspace_of(files).context().graph
    job = graph.catalog.in_file(MODEL)[0]
    schema = graph.schema(job.tables[0])
    assert not graph.compiled(job).diagnostics
    return [(key, column.type) for key, column in schema.columns.items()], schema.others


def result_of(sql, tables):
    with duckdb.connect(config={"threads": 1}) as connection:
        for name, query in tables.items():
            connection.execute(f"create table {name} as {query}")
        result = connection.execute(re.sub(r"\{\{ ref\('(\w+)'\) \}\}", r"\1", sql))
        return [each[:2] for each in result.description], sorted(map(str, result.fetchall()))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("select ‸* from A", "select id, cents, note from A"),
        ("select *‸, 1 as n from A", "select id, cents, note, 1 as n from A"),
        ("select‸*from A", "select id, cents, note from A"),
        ("select x.‸* from A x, B y", "select x.id, x.cents, x.note from A x, B y"),
        ("select ‸* exclude (note) from A", "select id, cents from A"),
        ("select ‸* exclude note from A", "select id, cents from A"),
        ("select ‸* exclude (\n  note,\n  id\n) from A", "select cents from A"),
        ("select ‸* replace (round(cents, 1) * 2 as cents) from A", "select id, round(cents, 1) * 2 as cents, note from A"),
        ("select x.‸* exclude (id) rename (note as memo) from A x", "select x.cents, x.note as memo from A x"),
        ("select ‸* from A x join B y using (id)", "select id, x.cents, x.note, y.fee from A x join B y using (id)"),
        ("select ‸* from B full join A using (id)", "select fee, id, cents, note from B full join A using (id)"),
        ("select ‸* from A x natural join B y", "select id, x.cents, x.note, y.fee from A x natural join B y"),
        ("select ‸* from A x semi join B y on x.id = y.id", "select id, cents, note from A x semi join B y on x.id = y.id"),
        ("with c as (select id + 1 as n from A) select ‸* from c", "with c as (select id + 1 as n from A) select n from c"),
        ("select ‸* from A as note", "select id, cents, note.note from A as note"),
        ("select ‸* from ODD", 'select "order", "Two Words", Caps, "current_user" from ODD'),
        ("select\r\n    ‸*\r\nfrom B", "select\r\n    fee,\r\n    id\r\nfrom B"),
        ("select ‸* from B {% if is_incremental() %}where id > 1{% endif %}", "select fee, id from B {% if is_incremental() %}where id > 1{% endif %}"),
    ],
)  # fmt: skip
def test_a_star_is_written_out(before, after):
    assert expanded(before) == after


@pytest.mark.parametrize(
    "marked",
    [
        "select ‸* from {{ source('app', 'raw') }}",
        "select ‸* from A x join {{ source('app', 'raw') }} y using (id)",
        "select count(‸*) as n from A",
        "select id ‸* 2 as n from A",
        "select 1 as n from (select ‸* from A x, B y) t",  # Two columns are called `id`.
        "select ‸* from (select id + 1 from A) t",
        "select ‸* from {% if target.name == env_var('X') %}A{% else %}B{% endif %}",
        "select ‸* from A {{ unknown_package.joins() }}",
        "select ‸* exclude (id /* why */) from A",
        "select ‸* {% if true %}exclude (id){% endif %} from A",
        "select {{ 'x' }}.‸* from A x",
        "select {{ '‸*' }} from A",
        "select ‸* from",
    ],
)
def test_a_star_whose_columns_are_not_proven_stays(marked):
    assert expanded(marked) is None


@pytest.mark.parametrize(
    ("adapter", "table", "columns"),
    [
        ("postgres", 'select 1 as "Caps", 2 as Plain, 3 as "order"', '"Caps", Plain, "order"'),
        ("snowflake", 'select 1 as "low", 2 as plain, 3 as "UP"', '"low", plain, UP'),
        ("bigquery", "select 1 as `order`, 2 as `a b`, 3 as Caps", "`order`, `a b`, Caps"),
    ],
)
def test_names_are_quoted_as_the_engine_needs(adapter, table, columns):
    assert expanded("select ‸* from A", adapter, {"a": table}) == f"select {columns} from A"


def test_the_columns_of_using_come_where_the_engine_puts_them():
    sql = "select ‸* from B join A using (id)"
    assert expanded(sql, "postgres").startswith("select id, fee, cents, note ")
    assert expanded(sql, "duckdb").startswith("select fee, id, cents, note ")
