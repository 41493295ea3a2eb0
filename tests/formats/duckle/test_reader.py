import json

import pytest

from benchmarks.make_pipelines import write_workspace
from tests.breaking.scenario import catalog_of, judge
from tests.formats.duckle.pipelines import COLUMNS, load, node, pipeline, read, without, write
from tests.formats.mistyped import mistyped

ORDERS = load(write("orders", COLUMNS))
READER = pipeline(read("orders"), node("xf.filter", predicate="amt > 1"), write("big"))


def read_all(files):
    reader = catalog_of(files)
    return [job.path for job in reader.jobs()], reader


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("package.json", '{"name": "x"}'),
        ("tsconfig.json", "{ // not JSON\n}"),
        ("pipelines/graph.json", '{"nodes": [{"id": 1, "data": {"componentId": "Button"}}]}'),
        ("pipelines/list.json", f"[{ORDERS}]"),
        ("runs/1/orders.json", ORDERS),
        ("web/node_modules/duckle/orders.json", ORDERS),
    ],
)
def test_other_json_is_passed_over(path, text):
    paths, reader = read_all({path: text})
    assert (paths, reader.faults) == ([], {})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ORDERS[:-40], "cannot parse the JSON"),
        (f"<<<<<<< ours\n{ORDERS}", "merge conflict markers"),
        (ORDERS.replace('"name": "amt"', '"name": 1'), "`name` must be a string"),
        (ORDERS.replace('"source": "n0"', '"source": "n9"'), "`source` must be a node's id"),
        (ORDERS.replace('"source": "n0"', '"source": "n1"'), "`edges` must be free of cycles"),
        (ORDERS.replace('"id": "n0"', '"id": "n1"'), "no other node has"),
    ],
)
def test_a_pipeline_that_cannot_be_read_is_an_error(text, message):
    outcome = judge({"orders.json": ORDERS, "big.json": READER}, {"orders.json": text})
    (finding,) = outcome.findings
    assert (finding.rule, outcome.changes) == ("file.unreadable", [])
    assert message in finding.message


def test_a_wrong_type_at_any_key_gives_a_job_or_a_fault():
    lookups = [{"port": "lookup_1", "leftKey": "id", "rightKey": "id"}]
    mapper = node("xf.map", expressions=[{"key": "a", "value": "amt"}], lookups=lookups)
    query = node("src.postgres", host="db", schemaName="s", sql="select 1")
    good = pipeline(read("orders"), mapper, write("x", COLUMNS, partitionBy=["a"]), lookup_1=query)
    for data in mistyped(json.loads(good)):
        if isinstance(data["nodes"], list) and len(data["nodes"]) > 1:
            files = {"orders.json": ORDERS, "x.json": json.dumps(data)}
            paths, reader = read_all(files)
            assert ("x.json" in paths) != ("x.json" in reader.faults)
            assert judge(files, {"orders.json": load(write("orders", without("amt")))}).changes


def test_a_link_that_only_orders_the_run_carries_no_columns():
    data = json.loads(READER)
    for edge in data["edges"]:
        edge["data"] = {"connectionType": "on-subjob-ok"}
    files = {"orders.json": ORDERS, "big.json": json.dumps(data)}
    (change,) = judge(files, {"orders.json": load(write("orders", without("amt")))}).changes
    assert not change.broken


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(project, encoding):
    def saved(text):
        return text.replace("\n", "\r\n").encode(encoding)

    project.commit({"orders.json": saved(ORDERS), "Big.JSON": saved(READER)})
    project.write({"orders.json": saved(load(write("orders", without("amt"))))})
    (change,) = project.report("breaking", "--base", "HEAD")["changes"]
    (consumer,) = change["broken"]
    assert "amt > 1" in READER.split("\n")[consumer["line"] - 1]


def test_the_benchmark_workspace_places_every_consumer(project):
    write_workspace(project.root, 14)
    (change,) = project.report("breaking", "--base", "HEAD")["changes"]
    assert [len(change[tier]) for tier in ("broken", "impacted", "revalidate")] == [4, 9, 0]
