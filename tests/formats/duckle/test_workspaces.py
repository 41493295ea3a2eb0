"""Dated names, saved connections, routines, and several workspaces in one repository."""

import json

import pytest

from tests.breaking.scenario import faults, judge, standing
from tests.formats.duckle.pipelines import COLUMNS, load, node, pipeline, read, without, write

USE = node("xf.filter", predicate="amt > 0")
BROKEN, UNSURE = {"use": "broken"}, {"use": "revalidate"}


def removal(sink, files, path="load.json"):
    def writing(columns):
        return {path: load(node(sink["componentId"], columns, **sink["properties"]))}

    (change,) = judge(writing(COLUMNS) | files, writing(without("amt"))).changes
    return change


@pytest.mark.parametrize(
    ("written", "path", "expected"),
    [
        ("a_${date}.csv", "a_2*.csv", BROKEN),
        ("a_${date}.csv", "a_202[4-6]-??-01.csv", BROKEN),
        ("a_${date}.csv", "a_2026-01-31.csv", BROKEN),
        ("a_${date}.csv", "${projectroot}/a_${date-1d}.csv", BROKEN),
        ("${date}/a_${time}.csv", "${date}/a_*.csv", BROKEN),
        ("day=${date}/a.csv", "day=2026-01-31/a.csv", BROKEN),
        ("a_${date}.csv", "a_old*.csv", {}),
        ("a_${date}.csv", "a_2026.csv", {}),
        ("a_2025-01-01.csv", "a_2026-*.csv", {}),
        ("a_2025-01-01.csv", "a_2026-01-01.csv", {}),
        ("lake/a", "lake/a/id=7/data_0.csv", BROKEN),
        ("lake/a", "lake/b/id=7/data_0.csv", {}),
    ],
)
def test_dated_names_and_partitions(written, path, expected):
    sink = node("snk.csv", path=written, partitionBy=[] if "." in written else ["id"])
    reader = pipeline(node("src.csv", path=path), USE)
    assert standing(removal(sink, {"use.json": reader})) == expected


@pytest.mark.parametrize(
    ("folder", "path", "expected"),
    [
        ("north", "${workspace}/lake/orders.parquet", ["broken"]),
        ("south", "${workspace}/lake/orders.parquet", []),
        ("south", "${workspace}/lake/*.parquet", []),
        ("south", "${workspace}/../north/lake/orders.parquet", ["broken"]),
    ],
)
def test_each_workspace_has_its_own_files(folder, path, expected):
    files = {"north/duckle.json": "{}", "south/repository.json": "[]"}
    files[f"{folder}/pipelines/use.json"] = pipeline(node("src.parquet", path=path), USE)
    change = removal(write("orders"), files, "north/pipelines/load.json")
    assert list(standing(change).values()) == expected
    assert change.hash == removal(write("orders"), {}).hash


def test_moving_the_workspace_or_adding_another_changes_nothing():
    def workspace(folder, columns=COLUMNS):
        return {f"{folder}/duckle.json": "{}", f"{folder}/p.json": load(write("orders", columns))}

    base = workspace("b")
    assert judge(base, dict.fromkeys(base) | workspace("c")).changes == []
    assert judge(base, workspace("a", without("amt"))).changes == []


@pytest.mark.parametrize(
    ("properties", "expected"),
    [
        ({"connectionRef": "same"}, BROKEN),
        ({"host": "db", "database": "shop"}, BROKEN),
        ({"connectionRef": "other"}, {}),
        ({"connectionRef": "other", "host": "db", "database": "shop"}, {}),
    ],
)
@pytest.mark.parametrize("table", [{"tableName": "orders"}, {"sql": "select * from orders"}])
def test_saved_connections_meet_by_what_they_hold(properties, table, expected):
    hosts = {"writer": "db", "same": "DB", "other": "elsewhere"}
    files = {
        f"connections/{id}.json": json.dumps({"host": host, "port": 5432, "database": "shop"})
        for id, host in hosts.items()
    }
    files["use.json"] = pipeline(node("src.postgres", **table, **properties), USE)
    sink = node("snk.postgres", connectionRef="writer", tableName="orders")
    change = removal(sink, files)
    assert standing(change) == expected
    assert change.hash == removal(sink, {}).hash


@pytest.mark.parametrize("reference", ["r1", "Net amounts"])
def test_sql_in_a_routine(reference):
    files = {
        "repository.json": json.dumps([{"id": "r1", "name": "Net amounts", "type": "routine"}]),
        "routines/r1.json": json.dumps({"language": "sql", "code": "select amt from input"}),
        "use.json": pipeline(read("orders"), node("code.sql", routineRef=reference)),
    }
    assert standing(removal(write("orders"), files)) == {"routines/r1": "broken"}


@pytest.mark.parametrize(
    ("component", "properties", "expected"),
    [
        ("snk.rest", {"url": "u", "bodyType": "text", "bodyTemplate": "v=${amt}"}, BROKEN),
        ("snk.rest", {"url": "u", "bodyType": "text", "bodyTemplate": "amt=${id}"}, {}),
        ("snk.salesforce", {"object": "o", "operation": "update", "idField": "amt"}, BROKEN),
        ("snk.salesforce", {"object": "o", "operation": "insert", "idField": "amt"}, {}),
        ("snk.duckdb", {"tableName": "t", "mode": "upsert", "conflictColumns": ["amt"]}, BROKEN),
        ("snk.duckdb", {"tableName": "t", "mode": "append", "conflictColumns": ["amt"]}, {}),
        ("src.rest", {"urlTemplate": "https://x.test/{amt}"}, BROKEN),
        ("src.rest", {"urlTemplate": "https://x.test/amt/{id}"}, {}),
        ("xf.ai.llm", {"promptTemplate": "Explain {amt}"}, BROKEN),
        ("xf.ai.llm", {"promptTemplate": "Explain the amt of {note}"}, {}),
        ("xf.geo.create", {"source": "xy", "xColumn": "amt", "yColumn": "id"}, BROKEN),
        ("xf.geo.create", {"source": "wkt", "xColumn": "amt", "wktColumn": "note"}, {}),
        ("qa.baseline", {"rules": '[{"column": "amt", "metric": "max"}]'}, BROKEN),
        ("ctl.foreach", {"itemKey": "amt"}, BROKEN),
        ("ctl.foreach", {"itemKey": "id"}, UNSURE),
        ("ctl.runjob", {"pipelineRef": "amt"}, {}),
        ("code.python", {"code": "return row['amt']"}, BROKEN),
        ("code.python", {"code": "return row  # amt"}, UNSURE),
        ("code.javascript", {"code": "return row.amt"}, BROKEN),
        ("code.javascript", {"code": "return row /* amt */"}, UNSURE),
        ("xf.not.invented", {"keys": [{"field": "amt"}]}, BROKEN),
        ("code.sql", {"sql": "select 'lake/orders.parquet' as amt"}, {}),
        ("code.sql", {"sql": "from other_reader('lake/orders.parquet')"}, UNSURE),
        ("code.sql", {"sql": "from read_csv('lake/orders.parquet', names = ['a'])"}, UNSURE),
    ],
)
def test_properties_that_name_a_column(component, properties, expected):
    reader = pipeline(read("orders"), node(component, **properties))
    assert standing(removal(write("orders"), {"use.json": reader})) == expected


def test_a_pipeline_with_no_schema_has_the_columns_of_its_steps():
    def writing(*kept, type="int64"):
        cast = node("xf.cast", casts=[{"column": "id", "targetType": type}])
        steps = node("src.csv", path="in.csv"), cast, node("xf.project", columns=kept)
        return {"load.json": pipeline(*steps, write("orders"))}

    reader = {"use.json": pipeline(read("orders"), USE)}
    (change,) = judge(writing("id", "amt") | reader, writing("id")).changes
    assert (change.kind, standing(change)) == ("column_removed", BROKEN)
    (change,) = judge(writing("id"), writing("id", type="date")).changes
    assert change.kind == "type_changed"
    assert faults(writing("id") | reader) == [("unknown-column", "use.json")]
