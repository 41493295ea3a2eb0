"""Views that migrations create are consumers. PostgreSQL 15 and SQLite confirm what each needs."""

import pytest

from tests.breaking.scenario import compiled, judge
from tests.formats.migrations.test_changes import FIRST, NEW, graded, warehouse
from tests.formats.migrations.test_replay import replayed

TABLES = "create table rides (id int, dock text, km int, note text); create table docks (id int);\n"
MYSQL = {"migrations": [{"path": "app", "dialect": "mysql"}]}
SQLITE = {"migrations": [{"path": "app", "dialect": "sqlite"}]}


def users(view, edit="alter table rides drop note", files=None, **options):
    base = {**(warehouse() if files is None else files), FIRST: TABLES + view}
    outcome = judge(base, {NEW: edit}, **options)
    assert outcome.findings == []
    return {
        consumer.name: tier
        for change in outcome.changes
        for tier in ("broken", "impacted", "revalidate")
        for consumer in getattr(change, tier)
    }


@pytest.mark.parametrize(
    ("view", "tier"),
    [
        ("create view v as select note from rides", "broken"),
        ("create materialized view v as select upper(note) from rides with no data", "broken"),
        ("create view v (a) as select id from rides where note > '' with check option", "broken"),
        ("create view v as select dock from rides join docks using (id) order by note", "broken"),
        ("create view v as select * from rides", "broken"),
        ("create view v as select r.*, d.id as d from public.rides r, docks d", "broken"),
        ("create view v as select id from (select * from rides) r", "revalidate"),
        ("create view v as select id from rides where note @@ to to to", "broken"),
        ("create view v as select id from rides where id @@ to to to", "revalidate"),
        ("create view v as select id as note, 'note' as n from rides -- note", None),
        ("create view v as select d.* from rides r, docks d", None),
        ("create view v as with rides as (select 1 as note) select note from rides", None),
        ("create view v as select note from other.rides", "revalidate"),
        ("create view v as select note from rides; drop view v", None),
        (
            "create view v as select note from rides; create or replace view v as select f() note",
            None,
        ),
    ],
)
def test_what_a_view_uses(view, tier):
    assert users(view) == ({"view public.v": tier} if tier else {})


def test_a_use_is_followed_through_views_to_models():
    views = (
        "create view v as select note as n, id from rides; create view w (km) as select n from v"
    )
    files = warehouse()
    files["dbt/models/s.yml"] = files["dbt/models/s.yml"].replace("rides", "w")
    files["dbt/models/stg.sql"] = "select km, _loaded_at from {{ source('app', 'w') }}"
    behind = dict.fromkeys(("view public.w", "stg", "mart"), "impacted")
    assert users(views, files=files) == {"view public.v": "broken", **behind}
    assert users(views, "alter table rides drop note cascade", files) == {
        "stg": "broken",
        "mart": "impacted",
    }
    assert users(views, "alter table rides drop km cascade", files) == {}
    assert compiled({**files, FIRST: TABLES + views}).findings == []


def test_a_star_has_only_the_columns_that_were_there():
    view = "create view v as select * from rides; alter table rides add late int"
    assert users(view, "alter table rides drop late") == {}
    assert users(view, files={}, formats=SQLITE) == {}


@pytest.mark.parametrize(
    "rename", ["alter table docks rename column id to no", "alter table docks rename to stations"]
)
def test_a_view_follows_a_rename_except_in_mysql(rename):
    view = "create view v as select id from docks"
    assert users(view, rename) == users(view, rename, {}, formats=SQLITE) == {}
    assert users(view, rename, {}, formats=MYSQL) == {"view v": "broken"}


def test_a_view_uses_a_column_under_its_new_name():
    view = "create view v as select note from rides; alter table rides rename note to n;"
    view += "alter table rides add note text"
    assert users(view) == {}
    assert users(view, "alter table rides drop n") == {"view public.v": "broken"}


def test_a_view_that_may_be_gone_proves_nothing():
    view = "create view v as select f(note) as n from rides; drop function f cascade"
    assert users(view) == {"view public.v": "revalidate"}


def test_a_database_that_only_its_views_read_is_silent_unless_one_breaks():
    base = {FIRST: TABLES + "create view v as select note from rides"}
    for sql, expected in (
        ("alter table rides drop note", [("column_removed", "error")]),
        ("drop table rides", [("asset_removed", "error")]),
        ("alter table rides drop km, alter note set not null, swap", []),
        ("drop table rides cascade", []),
        ("create or replace view v as select x.* from x where note > ''", []),
    ):
        outcome = judge(base, {NEW: sql})
        assert (graded(outcome), outcome.findings, list(outcome.logic)) == (expected, [], [])


def test_a_view_reads_a_model():
    base = {**warehouse(), "app/m/2_v.up.sql": "create view v as select dock from stg"}
    edit = {"dbt/models/stg.sql": base["dbt/models/stg.sql"].replace("dock, ", "")}
    assert [[c.name for c in each.broken] for each in judge(base, edit).changes] == [
        ["view public.v"]
    ]


@pytest.mark.parametrize(
    ("sql", "left", "doubts"),
    [
        ("alter table rides drop note cascade", "docks rides u", 0),
        ("alter table rides drop km cascade", "docks rides u v w", 0),
        ("alter table docks drop id cascade", "docks rides u v w", 1),
        ("drop table rides cascade", "docks u", 0),
        ("drop view v cascade", "docks rides u", 0),
    ],
)
def test_cascade_drops_the_views_that_depend(sql, left, doubts):
    views = """create view v as select note from rides; create view w as select 1 as a from v;
        create view u as select 1 as rides from (select * from docks) d;"""
    tables, found = replayed(TABLES + views + sql)
    assert (sorted(name[7:] for name in tables), len(found)) == (left.split(), doubts)


def test_an_edit_to_a_view_affects_its_readers_and_not_itself(project):
    view = "create or replace view rides as select id, dock, km from public.all_rides"
    project.commit({**warehouse(), FIRST: TABLES.replace("rides", "all_rides") + view})
    project.write({NEW: view.replace(" from", "\n-- The same.\nfrom")})
    assert project.report("affected", "--base", "main")["tables"] == []
    project.write({NEW: f"{view} where km > 0"})
    rebuilt = project.report("affected", "--base", "main")["tables"]
    assert [table["asset"] for table in rebuilt] == ["stg", "mart"]
    assert project.report("check", "--base", "main")["findings"] == []
