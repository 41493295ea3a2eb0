"""Renaming a column in SQL. DuckDB builds each result, and must give the same data."""
# ruff: noqa: E501

import pytest

from lakelint.errors import CannotRun
from tests.oracle.renames import Judge, difference, renamed

PROJECT = {
    "dbt_project.yml": "name: shop\nprofile: shop\nvars: {audit: false}\n",
    "profiles.yml": "shop: {target: dev, outputs: {dev: {type: duckdb}}}\n",
    "landing/raw.csv": "id,cents,amt,note\n1,100,7,a\n2,250,-1,b\n",
    "landing/wide.csv": "id,amount\n1,5\n",
    "models/sources.yml": "sources: [{name: s, tables: [{name: raw}, {name: wide}]}]\n",
    "seeds/fees.csv": "id,amt\n1,1\n3,2\n",
    "seeds/more.csv": "amt,id\n5,4\n",
    "seeds/limits.csv": "id,amount\n1,9\n2,1\n",
    "macros/m.sql": "{% macro twice(c) %}{{ c }} * 2{% endmacro %}\n"
    "{% macro is_big() %}amt > 1{% endmacro %}\n",
    "models/orders.sql": "select id, cents // 100 as amt from {{ source('s', 'raw') }}\n",
}
TABLES = {
    **{name.upper(): f"{{{{ ref('{name}') }}}}" for name in ("orders", "fees", "limits")},
    **{name.upper(): f"{{{{ source('s', '{name}') }}}}" for name in ("raw", "wide")},
}


def with_tables(sql):
    for short, call in TABLES.items():
        sql = sql.replace(short, call)
    return sql + "\n"


def check(path, before, after, *, new="amount", through=False, restores=True):
    files = PROJECT | {path: with_tables(before)}
    head, plan = renamed(files, "orders.amt", new, through=through)
    assert plan.obstacles == []
    assert head[path] == with_tables(after)
    assert Judge(files).fault(head, "orders", "amt", new) == ""
    if restores:
        assert difference(files, renamed(head, f"orders.{new}", "amt", through=True)[0]) == ""


def cases(text):
    return [tuple(case.split("\n")) for case in text.strip().split("\n\n")]


@pytest.mark.parametrize(
    ("before", "after"),
    cases("""
select amt, 'amt' as label from ORDERS where amt > 0 order by amt -- amt
select amount as amt, 'amt' as label from ORDERS where amount > 0 order by amount -- amt

SELECT o.AMT, "amt" AS copy FROM ORDERS o
SELECT o.AMOUNT AS AMT, "amount" AS copy FROM ORDERS o

select distinct(amt) from ORDERS
select distinct(amount) as amt from ORDERS

select amt * -2 as amt from ORDERS where amt > 1 order by amt
select amount * -2 as amt from ORDERS where amount > 1 order by amt

with a as (select amt from ORDERS) select sum(amt) as total from a
with a as (select amount as amt from ORDERS) select sum(amt) as total from a

with a as (select * from ORDERS) select a.amt from a
with a as (select * from ORDERS) select a.amount as amt from a

select * exclude (amt) from ORDERS
select * exclude (amount) from ORDERS

select * replace (amt + 1 as amt) from ORDERS
select * replace (amount + 1 as amount) from ORDERS

select amt from FEES union all select amt from ORDERS
select amt from FEES union all select amount from ORDERS

select amt from ORDERS union all select amt from FEES order by amt
select amount as amt from ORDERS union all select amt from FEES order by amt

select amt from FEES union all by name select amt from ORDERS
select amt from FEES union all by name select amount as amt from ORDERS

select * from FEES union all by name select * from ORDERS
select * from FEES union all by name select * from (select * rename (amount as amt) from ORDERS) as orders

select amt, f.id from ORDERS o join FEES f using (amt)
select amount as amt, f.id from ORDERS o join FEES f on (o.amount = f.amt)

select amt from FEES f left join ORDERS o using (id, amt)
select amt from FEES f left join ORDERS o on (f.id = o.id and f.amt = o.amount)

select amt from FEES f full join ORDERS o using (amt)
select amt from FEES f full join (select * rename (amount as amt) from ORDERS) o using (amt)

select * from ORDERS o join FEES f using (id, amt)
select * from (select * rename (amount as amt) from ORDERS) o join FEES f using (id, amt)

select amt from ORDERS a join ORDERS b using (amt)
select amount as amt from ORDERS a join ORDERS b using (amount)

select {{ twice('amt') }} as d from ORDERS
select {{ twice('amount') }} as d from ORDERS

select {% for c in ['id', 'amt'] %}{{ c }}, {% endfor %}1 as one from ORDERS
select {% for c in ['id', 'amount as amt'] %}{{ c }}, {% endfor %}1 as one from ORDERS

{% set c = 'amt' %}select {{ c }} from ORDERS o where {{ c }} > 0
{% set c = 'amt' %}select {{ c }} from (select * rename (amount as amt) from ORDERS) o where {{ c }} > 0

select id from ORDERS {% if var('audit') %}where amt > 0{% endif %}
select id from ORDERS {% if var('audit') %}where amount > 0{% endif %}

select id from FEES f where exists (select 1 from ORDERS where amt = f.amt)
select id from FEES f where exists (select 1 from ORDERS where amount = f.amt)

select amt as amount from ORDERS
select amount from ORDERS
"""),
)
def test_a_reader_keeps_its_names(before, after):
    check("models/reader.sql", before, after, restores="as amount from" not in before)


@pytest.mark.parametrize(
    ("before", "after"),
    cases("""
select amt, amount from ORDERS o join LIMITS l on l.id = o.id
select o.amount as amt, l.amount from ORDERS o join LIMITS l on l.id = o.id

select amt from ORDERS o join WIDE w on w.id = o.id
select o.amount as amt from ORDERS o join WIDE w on w.id = o.id

select id from ORDERS o where exists (select 1 from LIMITS l where l.amount > amt)
select id from ORDERS o where exists (select 1 from LIMITS l where l.amount > o.amount)

select id from LIMITS l where exists (select 1 from ORDERS o where o.amt > amount)
select id from LIMITS l where exists (select 1 from ORDERS o where o.amount > l.amount)

select list_transform([1], lambda amount: amount + amt) as l from ORDERS o
select list_transform([1], lambda amount: amount + o.amount) as l from ORDERS o

select -amt as amount from ORDERS o order by amt limit 1
select -amount as amount from ORDERS o order by o.amount limit 1
"""),
)
def test_a_name_that_would_be_captured_is_qualified(before, after):
    check("models/reader.sql", before, after, restores=False)


@pytest.mark.parametrize(
    ("before", "after"),
    cases("""
with a as (select amt from ORDERS) select amt, amt + 1 as next from a where amt > 0
with a as (select amount from ORDERS) select amount, amount + 1 as next from a where amount > 0

select sum(amt) as amt from ORDERS
select sum(amount) as amt from ORDERS

select cast(amt as int) as amt from ORDERS
select cast(amount as int) as amount from ORDERS

with a as (select amt as x from ORDERS) select x as amt from a
with a as (select amount as x from ORDERS) select x as amount from a

select amt from FEES union all select amt from ORDERS
select amt from FEES union all select amount from ORDERS

select amt from ORDERS union all by name select amt from FEES
select amount from ORDERS union all by name select amt as amount from FEES
"""),
)
def test_through_renames_copies(before, after):
    check("models/reader.sql", before, after, through=True)


@pytest.mark.parametrize(
    ("before", "after"),
    cases("""
select id, amt from RAW where amt > 0 order by amt
select id, amt as amount from RAW where amt > 0 order by amt

select cast(amt as int) * -1 as amt from RAW where amt > 0 order by amt
select cast(amt as int) * -1 as amount from RAW where amt > 0 order by amount

select cents + 1 as amt from RAW group by amt, cents
select cents + 1 as amount from RAW group by amount, cents

with a as (select cents as amt from RAW) select * from a where amt > 0
with a as (select cents as amount from RAW) select * from a where amount > 0

with a as (select cents as amt from RAW), b as (select * from a where {{ is_big() }}) select * from b
with a as (select cents as amt from RAW), b as (select * from a where {{ is_big() }}) select * rename (amt as amount) from b

select * from FEES union all by name select * from {{ ref('more') }}
select * rename (amt as amount) from FEES union all by name select * rename (amt as amount) from {{ ref('more') }}

select * from FEES
select * rename (amt as amount) from FEES

select f.* exclude (id) from FEES f
select f.* exclude (id) rename (amt as amount) from FEES f

select cents amt from RAW union all select amt from FEES
select cents amount from RAW union all select amt from FEES

{{ config(materialized='incremental', unique_key='amt') }}{% if is_incremental() %}select cents as amt from RAW where cents > (select max(amt) from {{ this }}){% else %}select amt from FEES{% endif %}
{{ config(materialized='incremental', unique_key='amount') }}{% if is_incremental() %}select cents as amount from RAW where cents > (select max(amount) from {{ this }}){% else %}select amt as amount from FEES{% endif %}
"""),
)
def test_the_model_itself(before, after):
    check("models/orders.sql", before, after)


@pytest.mark.parametrize(
    "sql",
    [
        "select to_json(o) as j from ORDERS o",
        "select * from ORDERS o natural join FEES",
        "select * from ORDERS o natural join LIMITS",
        "select * from ORDERS o unpivot (v for k in (amt))",
        "select columns('am.*') from ORDERS o",
        "select struct_pack(amt) as s from ORDERS o",
        "select sum(amt) from ORDERS o",
        "pivot ORDERS o on id using sum(amt), max(amt)",
    ],
)
def test_sql_that_reads_names_as_values_goes_on_seeing_the_old_one(sql):
    pinned = sql.replace("ORDERS", "(select * rename (amount as amt) from ORDERS)")
    check("models/reader.sql", sql, pinned, through=True)
    unknown = {"profiles.yml": "", "models/orders.sql": with_tables("select *, 1 as amt from RAW")}
    files = PROJECT | unknown | {"models/reader.sql": with_tables(sql)}
    assert renamed(files, "orders.amt", "amount")[1].obstacles


def test_a_reserved_word_is_quoted():
    before = "select amt, {{ twice('amt') }} as d from ORDERS o where o.amt > 0"
    after = (
        """select "order" as amt, {{ twice('"order"') }} as d from ORDERS o where o."order" > 0"""
    )
    check("models/reader.sql", before, after, new="order")


@pytest.mark.parametrize(
    ("sql", "reason"),
    cases("""
select id from ORDERS where {{ is_big() }}
a macro writes the name, at macros/m.sql:2

select {{ 'a' ~ 'mt' }} as x from ORDERS
builds the name

select {{ env_var('COLUMN') }} + 1 as x from ORDERS
a template works out a name

select {% for c in ['amt'] %}sum({{ c }}) as {{ c }}{% endfor %} from ORDERS
names both

select {% for c in ['amt'] %}{{ c }} as v, '{{ c }}' as k{% endfor %} from ORDERS
part of a value

select *, 1 as amount from ORDERS
two columns

select amt from ORDERS where where
parsed

select id from ORDERS {% if false %}where amt > 0{% endif %}
branch

{{ config(enabled=false) }}select amt from ORDERS
disabled
"""),
)
def test_what_cannot_be_edited_is_listed(sql, reason):
    _, plan = renamed(PROJECT | {"models/reader.sql": with_tables(sql)}, "orders.amt", "amount")
    assert [o for o in plan.obstacles if o.span.path == "models/reader.sql" and reason in o.reason]


def test_an_alias_that_a_sources_column_may_hide_is_listed():
    files = PROJECT | {
        "models/orders.sql": with_tables("select cents as amt from RAW where amt > 0")
    }
    (obstacle,) = renamed(files, "orders.amt", "amount")[1].obstacles
    assert "not known whether" in obstacle.reason


@pytest.mark.parametrize(
    ("target", "new", "message"),
    [
        ("orders.amt", "id", "has a column `id` already"),
        ("orders.amnt", "x", "has no column `amnt`; did you mean `amt`"),
        ("orders.typo", "amt", "has no column `typo`"),
        ("orders.amt", "AMT", "same name"),
        ("orders.amt", "a b", "letters, digits"),
        ("s.raw.cents", "x", "not ours"),
        ("orders", "fees", "exists already"),
        ("nothing", "x", "no table is called"),
    ],
)
def test_a_bad_request_is_refused(target, new, message):
    with pytest.raises(CannotRun, match=message):
        renamed(PROJECT, target, new)


def test_the_name_of_a_model_of_a_package_that_is_not_installed_is_taken():
    files = PROJECT | {"models/people.sql": "select * from {{ ref('contacts') }}"}
    package = {"packages.yml": "packages: [{package: acme/crm, version: 1.0.0}]"}
    with pytest.raises(CannotRun, match=r"people\.sql refers to a model called contacts"):
        renamed(files | package, "orders", "contacts")
    assert renamed(files | package, "orders", "sales")
    assert renamed(files, "orders", "contacts")


@pytest.mark.parametrize("through", [False, True])
def test_a_half_done_rename_is_finished(through):
    whole = PROJECT | {
        "models/star.sql": with_tables("select * from ORDERS"),
        "models/a.sql": "select amt from {{ ref('star') }}\n",
        "models/b.sql": with_tables("select amt from ORDERS where amt > 0"),
        "models/c.sql": with_tables("select amt from ORDERS o join WIDE w using (id)"),
        "models/p.yml": "models:\n- name: orders\n  columns: [{name: amt, data_tests: [unique]}]\n",
    }
    head, _ = renamed(whole, "orders.amt", "amount", through=through)
    for done in ([], ["models/a.sql"], ["models/p.yml", "models/b.sql"]):
        half = whole | {path: head[path] for path in ("models/orders.sql", *done)}
        finished, plan = renamed(half, "orders.amt", "amount", through=through)
        assert (difference(head, finished), plan.obstacles) == ("", [])
