"""Sources that the sources file, or `schema_origin: local`, closes."""

import pytest

from lakelint.workspace import Workspace
from tests.breaking.scenario import compiled, faults, judge, standing
from tests.formats.dbt.projects import ORDERS, SOURCES, WHOLE, on
from tests.formats.odcs.contracts import odcs, prop, table

FILE = ".lakelint-sources.yaml"
RAW = "{{ source('raw', 'orders') }}"
READER = "models/reader.sql"
COLUMNS = "id: bigint, amount: double, city: varchar"
MISTYPED = {ORDERS: WHOLE.replace("amount", "amout as amount")}
LOCAL = SOURCES + "        columns: [{name: id}, {name: amount, data_type: int}, {name: city}]\n"


def listing(columns=COLUMNS):
    return {FILE: f"version: 1\nsources:\n  raw.orders: {{{columns}}}\n"}


def listed(sql=None, adapter="duckdb", columns=COLUMNS, **files):
    return on(adapter, sql, **files) | listing(columns)


def said(base, edits):
    outcome = judge(base, edits)
    found = [*outcome.findings, *filter(None, (change.finding for change in outcome.changes))]
    return [(finding.rule, finding.severity.value, finding.span.path) for finding in found]


def test_a_column_that_is_not_listed_is_an_error_whose_help_says_how_to_refresh():
    assert faults(listed()) == []
    behind_a_star = {
        ORDERS: f"select * from {RAW}",
        READER: "select amout from {{ ref('orders') }}",
    }
    for edits in (MISTYPED, behind_a_star):
        (finding,) = compiled(listed() | edits).findings
        assert (finding.rule, finding.severity.value) == ("compile.unknown-column", "error")
        assert f"refresh {FILE} with `lakelint sources import`" in finding.help
    (finding,) = compiled(listed("select amout from {{ ref('orders') }}")).findings
    assert "sources import" not in finding.help


def test_the_listed_types_and_order_are_certain():
    assert faults(listed(f"select sum(city) as c from {RAW}")) == [("type-mismatch", READER)]
    union = f"select * from {RAW} union all select 1, 2"
    assert faults(listed(union)) == [("union-mismatch", READER)]
    assert faults(listed(union + ", 'a'")) == []


@pytest.mark.parametrize(
    ("adapter", "columns", "sql"),
    [
        ("snowflake", "ID: NUMBER, AMOUNT: FLOAT, CITY: TEXT", 'city, "ID", metadata$filename'),
        ("snowflake", f"{COLUMNS}, note: TEXT", '*, "note" as note'),
        ("postgres", f"{COLUMNS}, ID: text", 'sum(id) as s, max("ID") as m, max(ctid) as c'),
        ("redshift", COLUMNS, "insertxid"),
        ("bigquery", COLUMNS, "_PARTITIONTIME as p, _table_suffix as s, _FILE_NAME as f"),
        ("bigquery", f"{COLUMNS}, at: 'STRUCT<zip STRING>', at.zip: STRING", "`at`.zip"),
        ("clickhouse", f"{COLUMNS}, goals.n: Array(UInt8)", "goals.n, _path, _part"),
        ("databricks", COLUMNS, "_metadata.file_path, _commit_version"),
        ("athena", COLUMNS, '"$path" as p'),
        ("duckdb", COLUMNS, "filename, rowid"),
        ("duckdb", f"{COLUMNS}, on: , true: ~, null: int, 010: int", '"on", "true", "null", "010"'),
    ],
)
def test_what_an_engine_lets_a_query_read(adapter, columns, sql):
    assert faults(listed(f"select {sql} from {RAW}", adapter, columns)) == []
    assert faults(listed(f"select ciy from {RAW}", adapter, columns)) == [
        ("unknown-column", READER)
    ]


def test_a_pseudo_column_is_of_one_engine_and_no_model_passes_it_on():
    assert faults(listed(f"select filename from {RAW}", "postgres")) == [("unknown-column", READER)]
    files = listed("select filename from {{ ref('orders') }}") | {ORDERS: f"select * from {RAW}"}
    assert faults(files) == [("unknown-column", READER)]


@pytest.mark.parametrize("name", ["current_onwer", "_partnr"])
def test_a_name_that_only_starts_like_a_keyword_is_checked(name):
    assert faults(listed(f"select current_date as d, current_schema as s from {RAW}")) == []
    assert faults(listed(f"select {name} from {RAW}")) == [("unknown-column", READER)]


def test_a_wildcard_table_is_closed_too():
    sources = SOURCES + "        identifier: orders_*\n"
    files = listed(adapter="bigquery", models__sources_dot_yml=sources)
    assert (faults(files), faults(files | MISTYPED)) == ([], [("unknown-column", ORDERS)])


def test_each_project_has_its_own_file():
    other = on("duckdb", None) | MISTYPED | {"dbt_project.yml": "name: other\n"}
    files = {f"a/{path}": text for path, text in (listed() | MISTYPED).items()}
    files |= {f"b/{path}": text for path, text in other.items()}
    assert faults(files) == [("unknown-column", f"a/{ORDERS}")]


def test_a_refresh_is_a_change_like_any_other():
    base = listed("select amount from {{ ref('orders') }}")
    (change,) = judge(base, listing("id: bigint, city: varchar")).changes
    assert standing(change) == {"models/orders": "broken", "models/reader": "impacted"}
    assert (change.span.path, change.finding.severity.value) == (FILE, "error")
    assert said(base, listing(f"{COLUMNS}, more: date")) == []
    assert said(base, listing(COLUMNS.upper())) == []
    assert [s for _, s, _ in said(base | listing(f"{COLUMNS}, more: date"), listing())] == ["note"]
    retyped = listing(COLUMNS.replace("double", "date"))
    assert said(base, retyped) == [("change.type-changed", "warning", FILE)]
    summed = listed(f"select sum(amount) as total from {RAW}")
    assert said(summed, retyped) == [("change.type-changed", "error", FILE)]


def test_in_postgres_a_change_of_case_is_a_rename():
    recased = listing(COLUMNS.replace("city", "City"))
    assert said(listed(adapter="postgres"), recased) == [("change.column-removed", "error", FILE)]
    assert said(listed(adapter="duckdb"), recased) == []


@pytest.mark.parametrize(
    "closing",
    [listing(), {"models/sources.yml": LOCAL + "        config: {schema_origin: local}\n"}],
)
def test_what_a_first_list_reveals_is_the_bases_but_a_new_fault_is_not(closing):
    old = {"models/all.sql": f"select * from {RAW}", READER: "select cty from {{ ref('all') }}"}
    base = on("duckdb", None) | MISTYPED | old
    outcome = judge(base, closing)
    assert (outcome.findings, outcome.changes, outcome.logic) == ([], [], [])
    assert len(faults(base | closing)) == 2
    assert said(base, closing | {READER: "select cty, zip from {{ ref('all') }}"}) == [
        ("compile.unknown-column", "error", READER)
    ]


def test_taking_a_table_off_the_list_is_reported():
    base = listed()
    assert said(base, {FILE: None}) == [("change.not-compared", "warning", "models/sources.yml")]


def test_schema_origin_closes_a_source_only_if_it_is_local_and_has_columns():
    def with_origin(origin, sources=LOCAL):
        settings = f"name: shop\nsources:\n  +schema_origin: {origin}\n"
        return on("duckdb", None) | {"dbt_project.yml": settings, "models/sources.yml": sources}

    assert faults(with_origin("local")) == []
    (finding,) = compiled(with_origin("local") | MISTYPED).findings
    assert "list the column in models/sources.yml" in finding.help
    assert faults(with_origin("remote") | MISTYPED) == []
    assert faults(with_origin("local", SOURCES) | MISTYPED) == []
    lost = {"models/sources.yml": LOCAL.replace(", {name: city}", "")}
    assert [each[:2] for each in said(with_origin("local"), lost)] == [
        ("change.column-removed", "error")
    ]


MIGRATION = {
    "db/migrations/V1__a.sql": "create table landing.orders (id int, amount int, city text);"
}
CONTRACT = {
    "orders.odcs.yaml": odcs(
        table("orders", prop("id"), prop("amount"), prop("city"), physicalName="landing.orders")
    )
}


@pytest.mark.parametrize("other", [MIGRATION, CONTRACT])
def test_the_list_goes_before_other_descriptions_of_the_table(other):
    synced = f"{COLUMNS}, _synced: date"
    base = listed(f"select _synced from {RAW}", columns=synced) | other
    assert judge(base, {READER: f"select _synced, city from {RAW}"}).findings == []
    assert faults(base | MISTYPED) == [("unknown-column", ORDERS)]
    assert said(base, listing()) == [("change.column-removed", "error", FILE)]


def test_a_migration_that_drops_a_listed_column_still_breaks_its_readers():
    drop = {"db/migrations/V2__b.sql": "alter table landing.orders drop column city;"}
    (change,) = judge(listed() | MIGRATION, drop).changes
    assert standing(change) == {"models/orders": "broken"}


def test_a_seed_that_loads_the_source_goes_before_the_list():
    files = listed(f"select extra from {RAW}", seeds__raw_dot_csv="id,amount,city,extra\n")
    files["profiles.yml"] = files["profiles.yml"].replace("}", ", schema: landing}")
    files["models/sources.yml"] += "        identifier: raw\n"
    assert faults(files) == []


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("version: 2\ntables: []\n", 1, "version 2 of the format; upgrade lakelint"),
        ("version: one\n", 1, "`version` must be 1"),
        ("", 1, "must have `version: 1`"),
        ("sources: {}\n", 1, "must have `version: 1`"),
        ("version: 1\nsource:\n  raw.orders: {id: int}\n", 2, "unknown key `source`"),
        ("version: 1\nsources: [raw.orders]\n", 2, "must map each"),
        ("version: 1\nsources:\n  raw:\n    orders: {id: int}\n", 3, "must be SOURCE.TABLE"),
        ("version: 1\nsources:\n  raw.orders: [id]\n", 3, "must list its columns"),
        ("version: 1\nsources:\n  raw.orders:\n", 3, "must list its columns"),
        ("version: 1\nsources:\n  raw.orders:\n    id: {type: int}\n", 4, "`NAME: TYPE`"),
        ("version: 1\nsources:\n  raw.orders:\n    id: int\n    id: int\n", 5, "repeated"),
        ("version: 1\n<<<<<<< HEAD\nsources:\n", 2, "merge conflict"),
    ],
)
def test_a_broken_file_is_a_located_error_and_no_run_is_clean(text, line, message):
    base = listed(f"select * from {RAW}")
    broken = {FILE: text}
    for outcome in (judge(base, broken), judge(base | broken, {ORDERS: WHOLE + "where id > 0"})):
        (finding,) = outcome.findings
        assert (finding.rule, *finding.span[:2]) == ("file.unreadable", FILE, line)
        assert (message in finding.message, outcome.changes) == (True, [])


@pytest.mark.parametrize("path", [FILE, "dbt/models/" + FILE, "dbt/.lakelint-sources.yml"])
def test_a_file_in_the_wrong_place_is_reported(project, path):
    project.commit({f"dbt/{name}": text for name, text in listed().items()})
    project.write({path: listing()[FILE]})
    findings = project.report("compile")["findings"]
    assert [(each["rule"], each["path"]) for each in findings] == [("settings.not-read", path)]


def test_a_workspace_and_its_cache_follow_edits_of_the_file(project):
    project.commit(on("duckdb", None) | MISTYPED)
    project.write({READER: f"select zip from {RAW}"})
    steps = [(f"{COLUMNS}, amout: int", 1), (f"{COLUMNS}, zip: int", 0), ("id: int", 1)]
    for _ in range(2):
        with Workspace.open(str(project.root), base="HEAD") as workspace:
            for columns, count in steps:
                workspace.edit(FILE, listing(columns)[FILE])
                assert [f.span.path for f in workspace.check().findings] == [READER] * count
            workspace.revert(FILE)
            assert not workspace.check().findings
