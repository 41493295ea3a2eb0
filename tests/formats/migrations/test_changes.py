"""What a migration does to those that read its tables."""

import pytest

from tests.breaking.scenario import compiled, judge, standing

FIRST, NEW = "app/m/1_init.up.sql", "app/m/2_change.up.sql"
STAGING, MART = "dbt/models/stg", "dbt/models/mart"
APP = {FIRST: "create table rides (id int, dock text, km int, note text);\ncreate table spare ();"}
RIDES = "{{ source('app', 'rides') }}"
DROP = {NEW: "select 1;\nalter table rides\n  drop km;"}
COPIED = {"migrations": [{"path": "app", "schemas": {"public": "raw"}}]}


def warehouse(schema="public", staging=f"select id, dock, km from {RIDES}"):
    return {
        **APP,
        "dbt/dbt_project.yml": "name: w\nprofile: w\n",
        "dbt/profiles.yml": "w: {target: p, outputs: {p: {type: postgres, schema: public}}}",
        "dbt/models/s.yml": f"sources:\n- {{name: app, schema: {schema}, tables: [name: rides]}}",
        f"{STAGING}.sql": staging,
        f"{MART}.sql": "select sum(km) as km from {{ ref('stg') }}",
    }


def graded(outcome):
    return [(c.kind, c.finding and c.finding.severity.value) for c in outcome.changes]


def test_a_change_sits_on_its_statement_and_names_its_consumers():
    outcome = judge(warehouse(), DROP)
    (change,) = outcome.changes
    assert (change.span[:3], change.verdict.value) == ((NEW, 3, 8), "breaking")
    assert (standing(change), outcome.findings) == ({STAGING: "broken", MART: "impacted"}, [])


@pytest.mark.parametrize(
    ("sql", "kind", "severity"),
    [
        ("drop table rides", "asset_removed", "error"),
        ("drop table spare", "asset_removed", "note"),
        ("alter table rides drop note", "column_removed", "note"),
        ("alter table rides add x int", "column_added", None),
        ("alter table rides alter km type bigint", "type_widened", None),
        ("alter table rides alter km type smallint", "type_narrowed", "warning"),
        ("alter table rides alter km type text", "type_widened", "error"),  # It is summed.
        ("alter table rides alter dock type date", "type_changed", "error"),
        ("alter table rides alter note type date", "type_changed", "note"),
        ("alter table rides alter km set not null", "made_required", "note"),
    ],
)
def test_each_kind_of_change(sql, kind, severity):
    outcome = judge(warehouse(), {NEW: sql})
    assert (graded(outcome), outcome.changes[0].span.path) == ([(kind, severity)], NEW)


@pytest.mark.parametrize(
    "staging",
    [
        f"select * from {RIDES}",
        f"select rides.km from {RIDES}",
        f"select km from {RIDES} join elsewhere.docks using (dock)",
    ],
)
def test_a_use_is_found_however_it_is_written(staging):
    (change,) = judge(warehouse(staging=staging), DROP).changes
    assert MART in standing(change)


def test_a_column_that_no_migration_had_proves_nothing():
    files = warehouse(staging=f"select km, _loaded_at from {RIDES}")
    assert compiled(files).findings == []


@pytest.mark.parametrize("sql", ["drop table rides", "alter table rides swap", "select '", "\0"])
def test_migrations_that_nothing_reads_are_silent(sql):
    unrelated = {**warehouse(staging="select 1 as km"), NEW: ""}
    for base in (APP, unrelated):
        outcome = judge(base, {NEW: sql})
        assert (outcome.changes, outcome.findings) == ([], [])
        assert compiled({**base, NEW: sql}).findings == []


def test_a_statement_that_is_not_understood_is_a_warning_only_when_it_is_new():
    doubtful = {NEW: "alter table rides swap;"}
    (finding,) = judge(warehouse(), doubtful).findings
    assert (finding.rule, finding.severity.value) == ("compile.not-analysed", "warning")
    assert finding.span[:3] == (NEW, 1, 19)
    later = judge({**warehouse(), **doubtful}, {"app/m/3_next.up.sql": DROP[NEW]})
    assert (graded(later), later.findings) == ([("column_removed", "error")], [])


def test_a_match_by_name_shows_the_setting_that_makes_it_proof():
    (change,) = judge(warehouse("raw"), DROP).changes
    assert set(standing(change).values()) == {"revalidate"}
    assert "`migrations: [{path: app/m, schemas: {public: raw}}]`" in change.revalidate[0].reason
    (change,) = judge(warehouse("raw"), DROP, formats=COPIED).changes
    assert standing(change) == {STAGING: "broken", MART: "impacted"}


@pytest.mark.parametrize("schema", ["other", "public"])
def test_a_table_that_is_placed_matches_no_other_schema(schema):
    assert judge(warehouse(schema), DROP, formats=COPIED).changes == []


@pytest.mark.parametrize("sql", [DROP[NEW], "drop table rides"])
def test_a_namesake_in_another_database_leaves_doubt_until_it_is_ruled_out(sql):
    base = {**warehouse(), "other/1.up.sql": "create table rides (km int, own int)"}
    (change,) = judge(base, {NEW: sql}).changes
    assert standing(change)[STAGING] == "revalidate"
    settings = {"migrations": [{"path": "./other/", "loaded": False}]}
    (change,) = judge(base, {NEW: sql}, formats=settings).changes
    assert standing(change)[STAGING] == "broken"


@pytest.mark.parametrize(("loaded", "expected"), [(False, "broken"), (True, "revalidate")])
def test_the_settings_of_a_one_letter_folder_win_over_those_of_the_root(loaded, expected):
    base = {**warehouse(), "b/1.up.sql": "create table rides (km int, own int)"}
    settings = {"migrations": [{"path": "."}, {"path": "b", "loaded": loaded}]}
    (change,) = judge(base, DROP, formats=settings).changes
    assert standing(change)[STAGING] == expected


def test_a_dump_beside_migrations_adds_only_what_they_never_made():
    stale = {**warehouse(), "app/schema.sql": APP[FIRST]}
    assert graded(judge(stale, DROP)) == [("column_removed", "error")]
    pruned = {**stale, FIRST: "create table later ();"}
    outcome = judge(pruned, {**DROP, "app/schema.sql": APP[FIRST].replace("km int, ", "")})
    assert (graded(outcome), outcome.findings) == ([("column_removed", "error")], [])


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("km int, ", "", [("column_removed", "error")]),
        (", note text", "", [("column_removed", "note")]),
        ("dock text", "dock date", [("type_changed", "error")]),
        ("km int", "km integer, more int", []),
    ],
)
def test_a_change_that_only_the_dump_shows(old, new, expected):
    base = {**warehouse(), "app/schema.sql": APP[FIRST]}
    outcome = judge(base, {"app/schema.sql": APP[FIRST].replace(old, new)})
    assert graded(outcome) == expected
    assert {change.span.path for change in outcome.changes} <= {"app/schema.sql"}


def test_a_table_that_only_the_dump_loses():
    base = {**warehouse(), "app/schema.sql": APP[FIRST]}
    outcome = judge(base, {"app/schema.sql": "create table spare ();"})
    assert ("column_removed", "error") in graded(outcome)
    assert judge(base, {"app/schema.sql": None}).changes == []


@pytest.mark.parametrize(
    ("sql", "old", "new"),
    [(DROP[NEW], "km int, ", ""), ("alter table rides alter dock type date", "k text", "k date")],
)
def test_a_dump_that_follows_a_migration_adds_no_change(sql, old, new):
    base = {**warehouse(), "app/schema.sql": APP[FIRST]}
    fresh = {"app/schema.sql": APP[FIRST].replace(old, new)}
    assert len(judge(base, {NEW: sql, **fresh}).changes) == 1
    assert judge({**base, NEW: sql}, fresh).changes == []


def test_moving_the_folder_changes_nothing():
    outcome = judge(warehouse(), {FIRST: None, "moved/1_init.up.sql": APP[FIRST]})
    assert (outcome.changes, outcome.findings) == ([], [])


def built_too(config, columns="1 as id, 'a' as dock, 2 as km, 'b' as note"):
    model = f"{{{{ config({config}) }}}} select {columns}"
    return {**warehouse(staging="select km from {{ ref('rides') }}"), "dbt/models/rides.sql": model}


INCREMENTAL = "materialized='incremental'"
MODEL = "dbt/models/rides"


# As dbt 1.10 behaves on PostgreSQL 15.
@pytest.mark.parametrize(
    ("config", "by_a_drop", "by_an_addition"),
    [
        ("materialized='table'", None, None),
        (INCREMENTAL, STAGING, MODEL),
        (f"{INCREMENTAL}, on_schema_change='fail'", MODEL, MODEL),
        (f"{INCREMENTAL}, on_schema_change='append_new_columns'", None, None),
        (f"{INCREMENTAL}, on_schema_change='sync_all_columns'", None, None),
    ],
)
def test_a_table_that_a_model_builds_too(config, by_a_drop, by_an_addition):
    for edit, broken in ((DROP, by_a_drop), ({NEW: "alter table rides add x int"}, by_an_addition)):
        changes = judge(built_too(config), edit).changes
        found = [path for c in changes for path, tier in standing(c).items() if tier == "broken"]
        assert (broken in found) if broken else found == []


def test_a_column_added_to_both_the_table_and_its_model_is_safe():
    both = built_too(INCREMENTAL, "1 as id, 'a' as dock, 2 as km, 'b' as note, 3 as x")
    edits = {f"{MODEL}.sql": both[f"{MODEL}.sql"]}
    assert graded(judge(built_too(INCREMENTAL), edits)) == [("column_added", "warning")]
    edits[NEW] = "alter table rides add x int"
    assert graded(judge(built_too(INCREMENTAL), edits)) == [("column_added", None)] * 2


def test_a_model_that_could_never_have_filled_the_table_is_only_a_namesake():
    outcome = judge(built_too(INCREMENTAL, "2 as km"), {NEW: "alter table rides add x int"})
    assert graded(outcome) == [("column_added", None)]


def test_the_setting_and_a_new_migration_are_seen_through_a_warm_cache(project):
    project.commit(warehouse("raw"))
    assert project.run("breaking", "--base", "main").returncode == 0
    project.write(DROP)
    assert project.run("breaking", "--base", "main").returncode == 0
    project.write({".lakelint.yaml": "migrations: [{path: app/m, schemas: {public: raw}}]"})
    assert project.run("breaking", "--base", "main").returncode == 1
    project.write({NEW: "-- +goose Up\n-- +goose Down\nalter table rides drop km"})
    assert project.run("breaking", "--base", "main").returncode == 0


def test_the_hook_stops_a_commit_of_only_the_migration(project):
    project.commit(warehouse())
    project.write(DROP)
    project.git("add", "-A")
    done = project.run("hook", "breaking")
    assert (done.returncode, f"{NEW}:3:8" in done.stdout) == (1, True)
    assert "stg" in project.run("impact", "public.rides.dock").stdout


def test_a_guarded_drop_in_a_block_is_a_removal():
    guard = "select from information_schema.columns where table_name = 'rides'"
    sql = f"do $$ begin if exists ({guard}) then\nalter table rides drop km; end if; end $$"
    outcome = judge(warehouse(), {NEW: sql})
    assert (graded(outcome), outcome.findings) == ([("column_removed", "error")], [])
    assert outcome.changes[0].span[:3] == (NEW, 2, 24)


RECASE = {NEW: 'alter table rides rename km to "Km"'}


@pytest.mark.parametrize(
    ("selected", "expected"),
    [
        ("km", {STAGING: "broken", MART: "impacted"}),
        ("Km", {STAGING: "broken", MART: "impacted"}),
        ('"KM" as km', {STAGING: "broken", MART: "impacted"}),
        ('"Km" as km', {}),
        ('"Km"', {MART: "impacted"}),
        ("nullif(\"Km\", length('km')) as km", {}),
        ("*", {MART: "impacted"}),
        ('"Km" + km as km', {STAGING: "revalidate", MART: "revalidate"}),
    ],
)
def test_a_rename_of_only_the_case_breaks_those_that_do_not_follow_it(selected, expected):
    edits = {**RECASE, f"{STAGING}.sql": f"select {selected} from {RIDES}"}
    base = warehouse(staging=f"select {'*' if selected == '*' else 'km'} from {RIDES}")
    (change,) = judge(base, edits).changes
    assert (change.kind, change.span.path, standing(change)) == ("column_removed", NEW, expected)


@pytest.mark.parametrize(("written", "is_broken"), [('"Km"', True), ("KM", False), ('"km"', False)])
def test_a_name_that_loses_its_capitals(written, is_broken):
    view = "view: r { sql_table_name: public.rides ;; dimension: d { sql: ${TABLE}.%s ;; } }"
    base = {FIRST: 'create table rides ("Km" int)', "r.view.lkml": view % '"Km"'}
    edits = {NEW: 'alter table rides rename "Km" to km', "r.view.lkml": view % written}
    assert graded(judge(base, edits)) == [("column_removed", "error" if is_broken else "note")]


@pytest.mark.parametrize(("written", "is_broken"), [("'\"Km\"'", False), ("km", True)])
def test_a_dbt_test_must_quote_a_name_with_capitals(written, is_broken):
    test = f"models: [{{name: quoted, columns: [{{name: {written}, data_tests: [unique]}}]}}]"
    folder = STAGING.rpartition("/")[0]
    base = warehouse(staging=f"select 1 as km from {RIDES}")
    base[f"{folder}/quoted.sql"] = f"select * from {RIDES}"
    (change,) = judge(base, {**RECASE, f"{folder}/quoted.yml": test}).changes
    assert bool(standing(change)) == is_broken


def test_case_is_no_change_where_the_engine_ignores_it_and_no_proof_in_a_copy():
    assert judge(warehouse(), {NEW: "alter table rides rename km to KM"}).changes == []
    sqlite = {"migrations": [{"path": "app", "dialect": "sqlite"}]}
    assert judge(warehouse("main"), RECASE, formats=sqlite).changes == []
    (change,) = judge(warehouse("raw"), RECASE, formats=COPIED).changes
    assert set(standing(change).values()) == {"revalidate"}


def test_a_table_whose_name_changes_case_is_not_passed_as_the_same():
    (finding,) = judge(warehouse(), {NEW: 'alter table rides rename to "Rides"'}).findings
    assert (finding.severity.value, finding.span.path) == ("warning", NEW)
    assert judge(warehouse(), {NEW: 'alter table spare rename to "Spare"'}).findings == []
