"""Migrations that cannot be deployed, that are edited, or that were not read."""

import pytest

from lakelint.checks.context import Context, Options
from lakelint.documents import Documents
from lakelint.run import compare_with_base
from lakelint.tree.checkout import Base
from tests.memory_tree import MemoryTree

TABLE = "create table rides (id int, dock text, km int);\n"
VIEW = "create view v as select id, dock from rides;\n"
WAREHOUSE = {
    "dbt/dbt_project.yml": "name: w\nprofile: w\n",
    "dbt/profiles.yml": "w: {target: p, outputs: {p: {type: postgres, schema: marts}}}",
    "dbt/models/s.yml": "sources:\n- {name: app, schema: public, tables: [name: rides]}",
    "dbt/models/stg.sql": "select id, km from {{ source('app', 'rides') }}",
}
REFUSED, DOUBTED = ["migration.refused error"], ["migration.refused warning"]
EDITED, UNREAD = ["migration.edited warning"], ["change.not-compared warning"]
REMOVED = ["change.column-removed error"]
RETYPE, DROP = "alter table rides alter dock type text;", "alter table rides drop km;"
TERN = "---- create above / drop below ----"
FORMATTED = "--liquibase formatted sql\n--changeset a:1"


def found(base, edits, warehouse=WAREHOUSE, **options):
    """The rule and severity of each error and warning."""
    base = {**warehouse, **base}
    head = {path: text for path, text in {**base, **edits}.items() if text is not None}
    changed = Base(MemoryTree(base), "base", lambda ends: [p for p in edits if p.endswith(ends)])
    context = Context(Documents(MemoryTree(head)), options=Options(**options), base=changed)
    outcome = compare_with_base(context)
    findings = [*outcome.findings, *filter(None, (each.finding for each in outcome.changes))]
    return [f"{f.rule} {f.severity.value}" for f in findings if f.severity.value != "note"]


# PostgreSQL 15 refuses exactly those with a finding.
@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        (RETYPE, REFUSED),
        (f"{RETYPE} drop view v;", REFUSED),
        (f"drop view v; {RETYPE} {VIEW}", []),
        ("alter table rides alter km type bigint", []),
        ("alter table rides rename dock to d; alter table rides alter d type text", REFUSED),
        ("alter table rides drop dock; drop view v", REFUSED),
        ("create view w as select id from v; drop view v; drop view w", REFUSED),
        ("create view w as select id from v; drop view v, w", []),
        ("create or replace view v as select id from rides", REFUSED),
        ("create or replace view v as select dock, id from rides", REFUSED),
        ("create or replace view v as select id, dock as d from rides", REFUSED),
        ("create or replace view v as select * from rides", []),
        (f"create or replace view v as select id, ''::text as dock from rides; {RETYPE}", []),
        ("alter table rides add a int, add b int generated always as (a) stored;"
         "alter table rides drop a", REFUSED),
        ("alter table rides add a int; alter table rides add b int generated always as (a) stored;"
         "alter table rides alter b drop expression; alter table rides drop a", []),
        ("create type e as enum (); create table u (a e); drop type e", REFUSED),
        ("create table u (a int, a int)", REFUSED),
        ("alter table rides add km int", DOUBTED),
        ("alter table rides add if not exists km int", []),
        ("alter table rides drop km, add km int", []),
        (TABLE, DOUBTED),
        (VIEW, DOUBTED),
        ("do $$ begin alter table rides add km int; exception when others then end $$", []),
    ],
)  # fmt: skip
def test_what_postgres_refuses(sql, expected):
    assert found({"m/V1__a.sql": TABLE + VIEW}, {"m/V2__b.sql": sql}) == expected


def test_a_refusal_needs_proof():
    base, retype = {"m/1_a.up.sql": TABLE + VIEW}, {"m/3_b.up.sql": RETYPE}
    assert found(base, retype, warehouse={}) == REFUSED
    assert found({**base, "m/2_a.up.go": ""}, retype) == DOUBTED
    assert found(base, {"m/3_b.up.sql": f"select save_and_drop_views(); {RETYPE}"}) == DOUBTED
    assert found(base, retype, formats={"migrations": [{"path": "m", "dialect": "mysql"}]}) == []
    assert found(base | retype, {"m/4_c.up.sql": "select 1"}) == []
    moved = {"n/1_a.up.sql": TABLE + VIEW, "n/3_b.up.sql": RETYPE}
    assert found(base | retype, dict.fromkeys(base | retype) | moved) == []


def test_a_deploy_starts_from_the_database_of_the_base():
    view = VIEW.replace("create", "create or replace")
    base = {"m/V1__a.sql": TABLE, "m/R__v.sql": view}
    assert found(base, {"m/V2__b.sql": RETYPE}) == REFUSED
    assert found({**base, "m/beforeMigrate.sql": "drop view v"}, {"m/V2__b.sql": RETYPE}) == DOUBTED
    assert found(base, {"m/R__v.sql": view.replace(", dock", "")}) == REFUSED
    assert found(base, {"m/R__v.sql": view.replace("dock", "dock, km")}) == []
    assert found(base, {"m/V1__a.sql": None, "m/V2__squash.sql": f"-- All.\n{TABLE}"}) == []
    assert found(base, {"m/B1__baseline.sql": TABLE}) == []


@pytest.mark.parametrize(
    ("first", "second", "header", "expected"),
    [
        ("m/V1__a.sql", "m/V1.0__b.sql", "", REFUSED),
        ("m/V1__a.sql", "m/V1.1__b.sql", "", []),
        ("m/1_a.up.sql", "m/001_b.up.sql", "", REFUSED),
        ("m/1_a.sql", "m/1_b.sql", "-- +goose Up\n", REFUSED),
        ("m/1_a.sql", "m/1_b.sql", "-- migrate:up\n", REFUSED),
        ("m/1_a.sql", "m/1_b.sql", "-- +migrate Up\n", []),
        ("migrations/1_a.sql", "migrations/1_b.sql", "", []),
        ("migration/a/V1__a.sql", "migration/b/V1__b.sql", "", []),
    ],
)
def test_a_version_that_is_used_twice(first, second, header, expected):
    assert found({first: header + TABLE}, {second: f"{header}select 1;"}) == expected


def test_a_base_that_repeats_a_version_shows_that_its_tool_allows_it():
    assert found({"m/1_a.up.sql": TABLE, "m/1_b.up.sql": ""}, {"m/1_c.up.sql": ""}) == []
    assert found({"m/1_a.up.sql": TABLE, "m/2_b.up.go": ""}, {"m/1_c.up.sql": ""}) == []


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("m/1_a.up.sql", "", "insert into rides values (1);", EDITED),
        ("m/1_a.up.sql", "select 1;", "-- Why.\nSELECT  1", []),
        ("m/1_a.sql", TERN, f"{TERN}\nselect 1;", []),
        ("m/V1__a.sql", "", "-- Why.", EDITED),
        ("m/V1__a.sql", "select 1;\n", "select 1;\r\n", []),
        ("schema.sql", "", "select 1;", []),
    ],
)  # fmt: skip
def test_an_edit_to_a_migration_of_the_base(path, old, new, expected):
    assert found({path: TABLE + old}, {path: TABLE + new}) == expected
    assert found({path: TABLE + old}, {path: TABLE + new}, warehouse={}) == []


def test_a_migration_that_gets_another_version_runs_again():
    base = {"m/V1__a.sql": TABLE, "m/V2__b.sql": "select 1"}
    assert found(base, {"m/V2__b.sql": None, "m/V3__b.sql": "select 1"}) == EDITED
    assert found(base | {"m/V2__c.sql": ""}, {"m/V2__b.sql": None, "m/V3__b.sql": "select 1"}) == []


def test_a_broken_journal_removes_no_table_and_a_listed_script_is_inside_the_repository():
    journal, text = "d/meta/_journal.json", '{"entries": [{"tag": "0_a"}]}'
    base = {journal: text, "d/0_a.sql": TABLE}
    assert found(base, {journal: text.replace("]", ",]")}) == UNREAD
    assert found(base, {journal: text.replace("]", ', {"tag": "../../x"}]')}) == REFUSED


def test_the_edits_that_liquibase_and_sqitch_expect():
    text, path = f"{FORMATTED}\n{TABLE}", "changelog/a.sql"
    assert found({path: text}, {path: f"{text}--changeset a:2\nselect 1;"}) == []
    assert found({path: text}, {path: f"{text}select 1;"}) == EDITED
    base = {"sqitch.plan": "a\nf\n@v1\n", "deploy/a.sql": TABLE, "deploy/f.sql": "select 1"}
    rework = {"sqitch.plan": "a\nf\n@v1\nf\n", "deploy/f.sql": "select 2"}
    assert found(base, {**rework, "deploy/f@v1.sql": "select 1"}) == []
    assert found(base, {"deploy/f.sql": "select 2"}) == EDITED
    assert found(base, {"sqitch.plan": "a\nf\n@v1\nabsent\n"}) == REFUSED


def test_conflict_markers_are_an_error_unless_they_are_in_a_comment():
    conflict = "<<<<<<< HEAD\nselect 1;\n=======\nselect 2;\n>>>>>>> topic\n"
    base = {"m/1_a.up.sql": TABLE}
    assert found(base, {"m/2_b.up.sql": conflict}) == ["file.unreadable error"]
    assert found(base, {"m/2_b.up.sql": f"/*\n{conflict}*/"}) == []


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("db/m/V2_one_underscore.sql", DROP, UNREAD),
        ("db/m/hotfix.sql", DROP, UNREAD),
        ("upgrades/002_km.sql", DROP, UNREAD),
        ("other/migrations/km.sql", DROP, UNREAD),
        ("other/V1__km.sql", DROP, UNREAD),
        ("db/m/V2__Km.java", "", UNREAD),
        (
            "db/changelog.yaml",
            "databaseChangeLog: [changeSet: {changes: [dropColumn: {}]}]",
            UNREAD,
        ),
        ("db/changelog.xml", "<databaseChangeLog><oops>", UNREAD),
        ("d/meta/_journal.json", "<<<<<<< HEAD", UNREAD),
        ("db/m/U1__a.sql", "drop table rides", []),
        ("db/m/afterMigrate.sql", "grant select on rides to me", []),
        ("reports/01_rides.sql", "create table r as select 1", []),
        ("dbt/models/migrations/m.sql", "-- alter table x\nselect 1 as a", []),
        ("tools/01_load.py", "", []),
    ],
)
def test_what_looks_like_a_migration_and_is_not_read_is_reported(path, text, expected):
    assert found({"db/m/V1__a.sql": TABLE}, {path: text}) == expected


def test_the_settings_can_name_a_folder_of_numbered_files():
    settings = {"migrations": [{"path": "upgrades"}]}
    assert found({"upgrades/1.sql": TABLE}, {"upgrades/2.sql": DROP}, formats=settings) == REMOVED


def test_cascade_takes_the_columns_that_are_generated_from_a_column():
    table = "create table rides (id int, m int, km int generated always as (m / 1000) stored)"
    base = {"m/1.up.sql": f"{table}; alter table rides rename m to metres"}
    assert found(base, {"m/2.up.sql": "alter table rides drop metres cascade"}) == REMOVED
    assert found(base, {"m/2.up.sql": "alter table rides drop id cascade, add id int"}) == []


def test_the_hook_sees_a_new_plan_and_a_refusal_through_a_warm_cache(project):
    project.commit({**WAREHOUSE, "sqitch.plan": "a\n", "deploy/a.sql": TABLE + VIEW})
    project.write({"deploy/b.sql": RETYPE})
    project.git("add", "-A")
    done = project.run("hook", "breaking")
    assert (done.returncode, "only the scripts that it lists" in done.stdout) == (0, True)
    project.write({"sqitch.plan": "a\nb\n"})
    project.git("add", "-A")
    done = project.run("hook", "breaking")
    assert (done.returncode, "the view v uses it" in done.stdout) == (1, True)


def test_an_internal_error_is_put_on_a_migration(monkeypatch):
    monkeypatch.delenv("LAKELINT_DEBUG")
    monkeypatch.setattr("lakelint.checks.migrations.deploys._Deploy", None)
    base, added = {"db/V1__a.sql": TABLE}, {"a.sql": "select 1", "db/V2__b.sql": VIEW}
    changed = Base(MemoryTree(base), "base", lambda ends: [p for p in added if p.endswith(ends)])
    context = Context(Documents(MemoryTree(base | added)), base=changed)
    assert [each.span.path for each in compare_with_base(context).findings] == ["db/V2__b.sql"]
