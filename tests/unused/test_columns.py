"""Which columns a query needs, of its input and of its own result. DuckDB checks each answer."""

import pytest

from tests.oracle.deletions import judge, listed
from tests.unused.projects import FARM, unused

ON_A_SEED = {path: text for path, text in FARM.items() if "sources" not in path} | {
    "seeds/t.csv": "id,a,b\n1,1,5\n1,2,5\n1,2,5\n2,3,7\n",
    "models/shown.sql": "select id from {{ ref('m') }}",
}
del ON_A_SEED["models/picks.sql"]

# The model `m`, of which only `id` is read, and what is unused.
CASES = {
    "select id, a, b from T": "m.a m.b t.a t.b",
    "select id, a from T where b > 0": "m.a t.a",
    "select id, a from T where a > 0": "m.a t.b",
    "select * from T": "m.a m.b t.a t.b",
    "select * exclude (b) from T": "m.a t.a",
    "select * replace (b as a) from T": "m.a m.b t.b",
    "select distinct id, a from T": "t.b",
    "select distinct * from T": "",
    "select distinct id, random() < 2 as c from T": "t.a t.b",
    "with c as (select distinct id, a from T) select id, a from c": "m.a t.b",
    "with c as (select distinct id, a from T) select * from c": "t.b",
    "select id, a, sum(b) as s from T group by 1, 2": "m.s t.b",
    "select sum(b) as s, id from T group by 2": "t.a",
    "select id, a, sum(b) as s from T group by all": "m.s t.b",
    "select id, a, sum(b) as s from T group by rollup (1, 2)": "m.s t.b",
    "select distinct on (2) id, a, b from T": "m.b t.b",
    "select id, a, b from T order by 2": "m.b t.b",
    "select id, a + 1 as c, b from T order by c": "m.b t.b",
    "select id, a from T order by b": "m.a t.a",
    "select id, sum(a) as s, max(b) as x from T group by id having s > 3": "m.x t.b",
    "select id, rank() over (order by a) as n from T qualify n = 1": "t.b",
    "select a + 1 as c, c * 2 as id, b from T": "m.b t.b t.id",
    "select id, a + 1 as c, c * 2 as d from T": "m.c m.d t.a t.b",
    "select 1 as id, count(*) as n from T": "t.a t.b",
    "select id, unnest([a, a]) as u, b from T": "m.b t.b",
    "select id, u from T, unnest([a]) as x(u)": "m.u t.b",
    "with c as (select id, a + 1 as x from T) select * from c where x > 2": "t.b",
    "with c as (select id, a, b from T) select id from c": "",
    "with c as (select id, a, b from T) select id, a from c": "m.a t.a",
    "with c as (select id, a from T) select * from c where 1 in (select a from c)": "t.b",
    "with c(id, x) as (select id, a from T) select * from c": "t.b",
    "with c as (select id, a from T) select * from c where hash(c) > 0": "t.b",
    "select id, a from T union all select id, b from T": "m.a t.a t.b",
    "select id, a from T union select id, b from T": "",
    "select id, a from T except select id, b from T": "",
    "select id, a from T union all select distinct id, b from T": "",
    "select id, a from T union all select id, b as x from T where x > 5": "",
    "select * from T union all select * from T": "",
    "select id, a from T union all by name select id, b from T": "m.a m.b t.a t.b",
    "select * from (select id, a, b from T) pivot (sum(b) for a in (1 as one, 2 as two))": "",
    "select id, x.a from T as x natural join (select id, a from T) as y": "",
    "{{ config(materialized='incremental', unique_key='a') }} select id, a, b from T": "m.b t.b",
    "{{ config(materialized='incremental') }} select id, a, b from T"
    " {% if is_incremental() %} where a > (select max(a) from {{ this }}) {% endif %}": "m.b t.b",
    "select id, a as c, b from T {% if var('audit') %} where c > 1 {% endif %}": "",
}


@pytest.mark.parametrize(("sql", "expected"), CASES.items())
def test_only_the_columns_that_nothing_needs_are_listed(sql, expected):
    files = ON_A_SEED | {"models/m.sql": sql.replace(" T", " {{ ref('t') }}")}
    assert unused({}, files) == set(expected.split())
    judge(files, listed(files))


def test_an_alias_that_hides_a_key_stays_unless_the_engine_is_known():
    sql = "select min(id) as id, lower(a) as a from {{ ref('t') }} group by a"
    files = ON_A_SEED | {"models/m.sql": sql}
    assert unused({}, files) == {"m.a", "t.b"}
    assert unused({"profiles.yml": ""}, files) == {"t.b"}


def test_a_table_whose_rows_alone_count_keeps_one_column():
    assert unused({"models/shown.sql": "select count(*) as n from {{ ref('picks') }}"}) == {
        "picks.grade",
        "picks.kilos",
    }
