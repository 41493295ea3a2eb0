"""A print tells the columns of a source, and proves no absence."""

import pytest

from tests.breaking.scenario import compiled, judge, standing

STATISTICS = "prints/w/lake/raw/rides/statistics.yaml"
MANIFEST = "prints/w/manifest.yaml"
RIDES = "{{ source('app', 'rides') }}"


def statistics(**types):
    columns = (
        f"  {name}: {{sql_type: {type}, nullable: true, values: [secret]}}\n"
        for name, type in types.items()
    )
    return {STATISTICS: "columns:\n" + "".join(columns)}


def project(mart="select sum(km) as km from {{ ref('stg') }}", schema="raw"):
    return {
        MANIFEST: "dbprint_version: 0.15.0\nadapter: duckdb\n"
        "tables: {lake.raw.rides: {path: lake/raw/rides}}\n",
        **statistics(km="BIGINT", dock="VARCHAR"),
        "dbt_project.yml": "name: w\nprofile: w\n",
        "profiles.yml": "w: {target: p, outputs: {p: {type: duckdb, schema: marts}}}",
        "models/s.yml": f"sources: [{{name: app, schema: {schema}, tables: [{{name: rides}}]}}]",
        "models/stg.sql": f"select * from {RIDES}",
        "models/mart.sql": mart,
    }


@pytest.mark.parametrize(
    ("sql", "found"),
    [
        ("select km, rowid from {{ ref('stg') }}", []),
        (f"select kms from {RIDES}", [("compile.unknown-column", "warning")]),
        ("select kms from {{ ref('stg') }}", [("compile.unknown-column", "warning")]),
        ("select sum(dock) as x from {{ ref('stg') }}", [("compile.type-mismatch", "error")]),
        ("select *, 1 as km from {{ ref('stg') }}", [("compile.duplicate-column", "warning")]),
    ],
)
def test_columns_and_types_flow_from_a_print_that_matches(sql, found):
    assert [(f.rule, f.severity.value) for f in compiled(project(sql)).findings] == found
    assert compiled(project(sql, schema="other")).findings == []


def test_a_refreshed_print_that_loses_a_used_column_names_its_consumers():
    outcome = judge(project(), statistics(dock="VARCHAR"))
    (change,) = outcome.changes
    assert (change.kind, change.verdict.value) == ("column_removed", "possibly-breaking")
    assert (change.finding.severity.value, change.finding.source) == ("warning", None)
    assert (list(standing(change)), outcome.findings) == (["models/mart"], [])


def test_what_a_refresh_changes_in_unused_columns_is_not_listed():
    outcome = judge(project(), statistics(km="BIGINT", more="DATE"))
    assert (outcome.changes, outcome.findings) == ([], [])


@pytest.mark.parametrize("edit", [{STATISTICS: "columns: ["}, {MANIFEST: "["}, {MANIFEST: None}])
def test_a_damaged_print_breaks_no_consumer_and_is_not_passed_over(edit):
    outcome = judge(project(), edit)
    findings = [*outcome.findings, *(change.finding for change in outcome.changes)]
    assert findings
    assert [
        f for f in findings if f.severity.value == "error" and f.rule != "file.unreadable"
    ] == []
    assert not any("secret" in (f.source or "") for f in findings)


def test_migrations_outrank_a_print_that_is_older():
    base = {**project(), "m/1.up.sql": "create table raw.rides (km int, dock text, fresh int)"}
    assert compiled({**base, "models/mart.sql": f"select fresh from {RIDES}"}).findings == []
    (change,) = judge(base, {"m/2.up.sql": "alter table raw.rides drop km"}).changes
    assert change.verdict.value == "breaking"


def test_a_print_does_not_come_between_a_model_and_its_readers():
    upstream = {
        "up/dbt_project.yml": "name: up\nprofile: up\n",
        "up/profiles.yml": "up: {target: p, outputs: {p: {type: duckdb, schema: raw}}}",
        "up/models/rides.sql": "select 1 as km",
    }
    base = {**project(f"select km from {RIDES}"), **upstream}
    changes = judge(base, {"up/models/rides.sql": "select 1 as m"}).changes
    assert [standing(c)["models/mart"] for c in changes if c.column == "km"] == ["broken"]
