"""Which statements of a DO block run. PostgreSQL 15 does the same with each that is decided."""

import pytest

from tests.formats.migrations.test_replay import AS_IT_WAS, T, replayed

DROP = "alter table t drop a;"
DROPPED = {"public.t": "b string"}


def has(column, more=""):
    where = f"table_name = 't' and column_name = '{column}' {more}"
    return f"exists (select 1 from information_schema.columns where {where})"


def block(body):
    return replayed(f"{T}do $$ {body} $$;")


HOLD = [
    has("a"),
    has("a", "and table_schema = current_schema()"),
    f"{has('a')} and not {has('z')}",
    f"({has('z')} or {has('b')}) and true",
    f"random() > 2 or {has('a')}",
    "exists (select from pg_catalog.pg_tables x where x.tablename = 't' and schemaname = 'public')",
    "exists (select * from pg_attribute where attrelid = 't'::regclass and attname = 'a')",
    "to_regclass('public.T') is not null",
]
FAIL = [has("z"), has("A"), f"not {has('a')}", "to_regclass('t') is null", f"{has('z')} and 1 = 1"]
UNKNOWN = [
    "exists (select 1 from t)",
    has("a", "and data_type = 'text'"),
    has("a", "or 1 = 1"),
    has("a", "limit 0"),
    has("z").replace("select 1", "select count(*)"),
    has("a").replace("'t'", "'of_another_tool'"),
    "to_regclass('of_another_tool') is not null",
    f"{has('a')} = false",
    f"{has('a')} and random() > 2",
]
RUN = [
    f"begin {DROP} end",
    f"<<x>> declare n int := 1; begin update t set a = n; begin {DROP} end; end x;",
    f"begin if {has('z')} then null; elsif {has('a')} then {DROP} else drop table t; end if; end",
    f"begin {DROP} raise notice 'drop column a'; exception when others then null; end",
    f"begin if exists (select from t) then raise exception 'not empty'; end if; {DROP} end",
    f"begin if {has('z')} then return; end if; {DROP} end",
    f"begin for n in 1..2 loop perform n; end loop; execute '{DROP}'; end",
    *(f"begin if {condition} then {DROP} end if; end" for condition in HOLD),
]
SKIPPED = [
    f"begin if {has('a')} then return; end if; {DROP} end",
    "begin if to_regclass('old') is not null then drop table old; end if; end",
    f"begin alter table t add c int; if {has('c')} then alter table t drop c; end if; end",
    *(f"begin if {condition} then {DROP} end if; end" for condition in FAIL),
]
MAY_RUN = [
    f"begin if random() > 0.5 then return; end if; {DROP} end",
    f"begin if random() > 0.5 then null; else {DROP} end if; end",
    f"begin while f() loop {DROP} end loop; end",
    f"begin case f() when 1 then {DROP} else null; end case; end",
    f"begin {DROP} perform f(); exception when others then null; end",
    f"begin perform f(); exception when others then {DROP} end",
    f"begin execute '{DROP}' || f(); end",
    f"plpy.execute('{DROP}')",
    f"begin if true then {DROP} end",
    "begin " * 1000 + DROP,
    *(f"begin if {condition} then {DROP} end if; end" for condition in UNKNOWN),
]


@pytest.mark.parametrize("body", RUN)
def test_a_statement_that_certainly_runs_is_replayed(body):
    assert block(body) == (DROPPED, [])


@pytest.mark.parametrize("body", SKIPPED)
def test_one_that_certainly_does_not_is_passed_over(body):
    assert block(body) == (AS_IT_WAS, [])


@pytest.mark.parametrize("body", MAY_RUN, ids=lambda body: body[:150])
def test_any_other_is_not_analysed(body):
    tables, doubts = block(body)
    assert (tables, len(doubts)) == (AS_IT_WAS, 1)
