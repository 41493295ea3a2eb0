"""Faults on which engines differ, or that take more than one clause to see."""

import duckdb
import pytest

from tests.breaking.scenario import contract, faults, judge
from tests.formats.dbt.projects import on
from tests.formats.duckle.pipelines import load, node, pipeline, read, write

ROWS = "(select 1 as n, cast('a' as varchar) as word, cast('2024-01-01' as date) as day_of)"
BY_NAME = "union all by name"


def codes(adapter, sql, **files):
    return [code for code, _ in faults(on(adapter, sql, **files))]


@pytest.mark.parametrize(
    ("code", "fails", "builds"),
    [
        ("type-mismatch", "select n from $ where n = 'card'", "select n from $ where n = '1'"),
        (
            "type-mismatch",
            "select n from $ where day_of > (select max(n) from $)",
            "select n from $ where day_of > (select max(day_of) from $)",
        ),
        ("type-mismatch", "select cast(n as date) d from $", "select try_cast(n as date) d from $"),
        (
            "type-mismatch",
            f"select sum(n) s from (select n from $ {BY_NAME} select word as n from $)",
            f"select sum(n) s from (select n from $ {BY_NAME} select word from $)",
        ),
        (
            "union-mismatch",
            f"select n from $ {BY_NAME} select day_of as n from $",
            f"select n from $ {BY_NAME} select day_of from $",
        ),
        ("unknown-column", "select n.a from $", "select s.a from (select {'a': 1} as s)"),
        (
            "ambiguous-column",
            "select 1 x from $ a join $ b on true join $ c using (n)",
            "select 1 x from $ a join $ b using (n) join $ c using (n) join $ d on n = d.n",
        ),
        (
            "ambiguous-column",
            "select a.n from $ a, $ b group by n",
            "select a.n from $ a, $ b order by n",
        ),
        (
            "ungrouped-column",
            "select word from $ group by 1 having n > 0",
            "select word, sum(n) as s from $ group by 1 having s > 0 and word > ''",
        ),
        (
            "ungrouped-column",
            "select length(word) l, median(n) m from $",
            "select length(word) l, median(n) over () m from $",
        ),
        (
            "ungrouped-column",
            "select n from $ where max(n) > 0",
            "select n from $ where n = (select max(n) from $)",
        ),
        ("type-mismatch", "select 1 in (select n, n from $) a", "select 1 in (select n from $) a"),
        ("unknown-column", "select * from $ order by 4", "select * from $ order by 3"),
        (
            "ungrouped-column",
            "select day_of from $ group by year(day_of)",
            "select year(day_of) + 1 as later from $ group by year(day_of)",
        ),
        ("unknown-column", "select columns('^ord') from $", "select columns('ord') from $"),
        (
            "unknown-column",
            "select n from (select columns('d.*') from $)",
            "select word, day_of from (select columns('d.*') from $)",
        ),
        (
            "unknown-column",
            "select n from $ where n > (select max(n) from (select 1 as m))",
            "select n from $ where n > (select max(n + m) from (select 1 as m))",
        ),
        (
            "unknown-column",
            "select n_1 from (select n from $)",
            "select n_1 from (select n, n from $)",
        ),
        (
            "unknown-column",
            "select m from (select * rename (x as m) from $)",
            "select * rename (x as m) from $",
        ),
        ("syntax", "select n from $ /* a /* b */", "select n from $ /* a /* b */ */"),
        (
            "syntax",
            "select n from $ group by n where n > 0",
            "select n from $ where n > 0 group by n",
        ),
        (
            "syntax",
            "select n from $ limit 1 order by n",
            "select t.limit from (select 1 as limit) t order by 1",
        ),
        (
            "syntax",
            "select n from $ limit 1 union select 2",
            "(select n from $ limit 1) union select 2",
        ),
        (
            "syntax",
            "select 1 n union all with a as (select 2) from a",
            "select 1 n union all (with a as (select 2) from a)",
        ),
        (
            "syntax",
            "select case when n = 1 2 end x from $",
            "select case when n = 1 then 2 end x from $",
        ),
        (
            "syntax",
            "with a as $, a as $ select n from a",
            "with a as $ select n from (with a as $ from a)",
        ),
        (
            "syntax",
            "with a as $ with b as $ select n from b",
            "with a as $, b as $ select n from b",
        ),
        (
            "syntax",
            "with a as $ select 1 x from a join a b",
            "with a as $ select 1 x from a cross join a b",
        ),
        (
            "syntax",
            "with a as $ select 1 x from a left join a b",
            "with a as $ select 1 x from a, a b",
        ),
        ("syntax", "select 1 x from $ a, join $ b on true", "select 1 x from $ a join $ b on true"),
        ("syntax", "select n as 30_days from $", 'select n as "30_days" from $'),
        (
            "ungrouped-column",
            "select n from $ where rank() over () = 1",
            "select n from $ qualify rank() over () = 1",
        ),
        (
            "ungrouped-column",
            "select sum(count(n)) x from $",
            "select sum(count(n)) over () x from $",
        ),
        (
            "union-mismatch",
            "select a from (values (1, 2), (3, 4, 5)) t(a)",
            "select a from (values (1, 2), (3, 4)) t(a)",
        ),
        ("duplicate-column", "select * exclude (n, n) from $", "select * exclude (n, word) from $"),
        (
            "syntax",
            "with a as (select 1 n),, select n from a",
            "with a as (select 1 n), select 1 n",
        ),
    ],
)
def test_duckdb_agrees(code, fails, builds):
    fails, builds = (sql.replace("$", ROWS) for sql in (fails, builds))
    with duckdb.connect(config={"threads": 1}) as database:
        database.execute(builds)
        with pytest.raises(duckdb.Error):
            database.execute(fails).fetchall()
    assert (codes("duckdb", fails), codes("duckdb", builds)) == ([code], [])


def test_duckdb_numbers_a_repeated_column_of_a_table():
    sql, files = "select n_1 from {{ ref('twice') }}", {"models__twice_dot_sql": "select 1 n, 2 n"}
    assert codes("duckdb", sql, **files) == ["duplicate-column"]
    assert "unknown-column" in codes("postgres", sql, **files)


@pytest.mark.parametrize(
    ("sql", "refuses", "takes"),
    [
        ("select 1 as n union select 2", "bigquery", "postgres"),
        ("select 1 as 30_days", "snowflake", "databricks"),
        ("with a as (select 1 n), a as (select 2 n) select n from a", "trino", "snowflake"),
        ("with a as (select 1 n) select a.n from a join a b", "bigquery", "snowflake"),
    ],
)
def test_a_rule_of_one_engine_is_not_held_against_another(sql, refuses, takes):
    assert (codes(refuses, sql), codes(takes, sql)) == (["syntax"], [])


def test_postgres_refuses_what_duckdb_takes():
    joined = f"select n from {ROWS} a join {ROWS} b using (n) join {ROWS} c on true"
    assert codes("postgres", joined) == ["ambiguous-column"]
    assert codes("postgres", "with a as (select 1 n), select n from a") == ["syntax"]


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        ("materialized='table'", ["ungrouped-column"]),
        ("materialized='incremental'", []),
        ("materialized='table', post_hook='alter table {{ this }} add primary key (n)'", []),
    ],
)
def test_in_postgres_only_a_primary_key_stands_for_its_row(config, expected):
    files = {"models__keyed_dot_sql": f"{{{{ config({config}) }}}} select * from {ROWS} t"}
    sql = "select n, word from {{ ref('keyed') }} group by n"
    assert codes("postgres", sql, **files) == expected


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("SELECT sum(amt) AS total FROM source", []),
        ("SELECT sum(note) AS total FROM source", ["warning compile.type-mismatch"]),
        ("SELECT sum(o.amt) AS total FROM source s", ["warning compile.unknown-table"]),
        ("SELECT amt + sum(id) AS total FROM source", ["error compile.ungrouped-column"]),
        ("WITH a AS (FROM source) SELECT 1 AS total FROM b", ["error compile.unknown-table"]),
        ("WITH a AS (FROM source) SELECT 1 AS total FROM orders", []),
    ],
)
def test_an_edit_to_a_contract_of_no_stated_engine(sql, expected):
    base = contract("orders", "id, amt, note:string")
    base |= contract("totals", source="orders", sql="SELECT count(*) AS total FROM source")
    found = judge(base, contract("totals", source="orders", sql=sql)).findings
    assert [f"{each.severity.value} {each.rule}" for each in found] == expected


@pytest.mark.parametrize("adapter", ["bigquery", "duckdb"])
def test_union_relations_casts_what_it_stacks(adapter):
    files = {
        "packages_dot_yml": "packages:\n  - {package: dbt-labs/dbt_utils, version: 1}\n",
        "models__a_dot_sql": "select 1 as n, 1 as m",
        "models__b_dot_sql": "select cast(1 as string) as n, current_date as m",
    }
    sql = "select sum(n) as s from ({{ dbt_utils.union_relations([ref('a'), ref('b')]) }})"
    assert codes(adapter, sql, **files) == []


@pytest.mark.parametrize("others", [f"{ROWS} a", f"{ROWS} a, {ROWS} b"])
def test_an_alias_wins_over_a_column_that_is_no_struct(others):
    sql = f"select n.anything from {others}, {{{{ source('raw', 'orders') }}}} as n"
    assert codes("duckdb", sql) == []


@pytest.mark.parametrize(
    ("declared", "expected"), [("float64", []), ("date", ["contract-mismatch", "type-mismatch"])]
)
def test_a_sink_writes_the_type_that_reaches_it(declared, expected):
    totals = node("xf.groupby", aggregations=[{"column": "amt", "func": "max", "output": "top"}])
    reading = "year(top)" if declared == "date" else "top * 2"
    files = {
        "a.json": load(write("orders", {"amt": "float64"})),
        "b.json": pipeline(read("orders"), totals, write("totals", {"top": declared})),
        "c.json": pipeline(read("totals"), node("xf.filter", predicate=f"{reading} > 1")),
    }
    assert [code for code, _ in faults(files)] == expected
