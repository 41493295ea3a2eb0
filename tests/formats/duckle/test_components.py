"""`amt` is removed from orders. A pipeline transforms orders, and a report reads one result."""

import pytest

from tests.breaking.scenario import judge, standing
from tests.formats.duckle.pipelines import (
    COLUMNS,
    load,
    node,
    pairs,
    pipeline,
    read,
    without,
    write,
)

BOTH = {"step": "broken", "report": "impacted"}
STEP = {"step": "broken"}
THROUGH = {"report": "impacted"}
UNSURE = {"step": "revalidate", "report": "revalidate"}


def removal(step, reported):
    files = {
        "orders.json": load(write("orders", COLUMNS)),
        "rates.json": load(write("rates", {"code": "int64", "rate": "float64"})),
        "step.json": step,
        "report.json": pipeline(read("step"), node("xf.project", columns=[reported]), write("x")),
    }
    outcome = judge(files, {"orders.json": load(write("orders", without("amt")))})
    assert outcome.findings == []
    (change,) = outcome.changes
    return change


@pytest.mark.parametrize(
    ("component", "properties", "reported", "expected"),
    [
        ("xf.filter", {"predicate": {"mode": "raw", "rawSql": "amt > 1"}}, "id", STEP),
        ("xf.filter", {"predicate": {"sql": "id > 1", "rawSql": "amt > 1"}}, "id", {}),
        ("xf.filter", {"filterSql": "AMT > 1"}, "amt", BOTH),
        ("xf.filter", {"predicate": "note = '${amt}'"}, "amt", THROUGH),
        ("xf.filter", {"predicate": "amt > ${context.least}"}, "id", STEP),
        ("xf.filter", {"predicate": "${condition}"}, "id", {"step": "revalidate"}),
        ("xf.filter", {"predicate": {"mode": "python", "expr": "id >"}}, "id", UNSURE),
        ("xf.project", {"columns": ["id"]}, "id", {}),
        ("xf.project", {"columns": []}, "amt", THROUGH),
        ("xf.project", {"columns": 7}, "id", UNSURE),
        ("xf.sort", {"orderBy": "id, amt DESC"}, "id", STEP),
        ("xf.sort", {"orderBy": [{"column": "amt", "direction": "asc"}]}, "id", STEP),
        ("xf.rename", {"renames": [{"from": "amt", "to": "net"}]}, "net", BOTH),
        ("xf.rename", {"mapping": pairs(amt="id", id="amt")}, "amt", STEP),
        ("xf.rename", {"mappingFile": "names.csv"}, "id", UNSURE),
        ("xf.cast", {"casts": [{"column": "amt", "targetType": "int32"}]}, "amt", BOTH),
        ("xf.addcol", {"name": "tax", "expression": "amt / 5"}, "tax", BOTH),
        ("xf.addcol", {"name": "tax", "expression": "amt / 5"}, "id", STEP),
        ("xf.map", {"expressions": pairs(a="main.amt + 1", b="main.id")}, "a", BOTH),
        ("xf.map", {"expressions": pairs(amt="null", b="id")}, "amt", {}),
        ("xf.map", {"expressions": {"a": "id"}, "filter": "main.amt > 0"}, "a", STEP),
        ("xf.map", {"mapper": {"outputs": [{"name": "a", "expression": "amt"}]}}, "a", BOTH),
        ("xf.groupby", {"aggregations": [{"column": "amt", "func": "sum"}]}, "sum_amt", BOTH),
        ("xf.groupby", {"aggregations": [{"column": "*", "alias": "amt"}]}, "amt", {}),
        ("xf.cube", {"groupKeys": ["id"], "havingClause": "max(amt) > 0"}, "id", STEP),
        ("xf.lag", {"targetColumn": "amt", "orderBy": ["id"], "outputName": "p"}, "p", BOTH),
        ("xf.rank", {"targetColumn": "amt", "orderBy": ["id"], "outputName": "p"}, "p", {}),
        ("xf.num.round", {"column": "amt"}, "amt", BOTH),
        ("xf.trim", {"column": "note", "outputColumn": "amt"}, "amt", {}),
        ("xf.hash", {"column": "amt"}, "amt_hash", BOTH),
        ("xf.text.replace", {"column": "note", "search": "amt"}, "note", {}),
        ("xf.arr.collect", {"valueColumn": "amt", "groupBy": ["id"]}, "items", BOTH),
        ("xf.denorm", {"groupBy": ["id"], "aggregateColumns": ["amt"]}, "id", STEP),
        ("xf.unpivot", {"columns": ["amt"]}, "value", BOTH),
        ("xf.pivot", {"pivotColumn": "note", "valueColumn": "amt", "groupBy": ["id"]}, "id", STEP),
        ("qa.contract", {"rules": pairs(amt="not_null")}, "id", STEP),
        ("qa.mask", {"masks": [{"column": "amt"}]}, "amt", BOTH),
        ("ctl.switch", {"branches": pairs(big="amt > 9")}, "id", STEP),
        ("ctl.setvar", {"name": "most", "value": "max(amt)"}, "id", STEP),
        ("ctl.log", {"message": "amt"}, "amt", THROUGH),
        ("code.sql", {"sql": "select amt as a from n0", "rawSql": True}, "a", BOTH),
        ("code.sql", {"routineRef": "shared"}, "id", UNSURE),
        ("code.shell", {"code": "true"}, "id", UNSURE),
        ("xf.not.invented", {"column": "id"}, "id", UNSURE),
    ],
)
def test_one_input(component, properties, reported, expected):
    step = pipeline(read("orders"), node(component, **properties), write("step"))
    assert standing(removal(step, reported)) == expected


LOOKUP = [{"port": "lookup_1", "leftKey": "code", "rightKey": "id"}]


@pytest.mark.parametrize(
    ("component", "port", "properties", "reported", "expected"),
    [
        ("xf.join", "lookup", {"leftKey": "code", "rightKey": "id"}, "amt", THROUGH),
        ("xf.join", "lookup", {"leftKey": "code,rate", "rightKey": "id, amt"}, "code", STEP),
        ("xf.lookup", "lookup", {"multipleKeys": pairs(rate="amt")}, "code", STEP),
        ("xf.semi", "lookup", {"leftKey": "rate", "rightKey": "amt"}, "code", STEP),
        ("xf.anti", "lookup", {"leftKey": "code", "rightKey": "id"}, "amt", {}),
        ("xf.join.cross", "lookup", {"leftKey": "rate", "rightKey": "amt"}, "code", {}),
        ("xf.unionall", "main_2", {}, "amt", THROUGH),
        ("xf.union", "main_2", {"matchBy": "position"}, "id", UNSURE),
        ("xf.cdc.scd2", "lookup", {"naturalKey": ["id"], "compareColumns": ["amt"]}, "id", STEP),
        ("xf.map", "lookup_1", {"lookups": LOOKUP, "expressions": {"a": "amt"}}, "a", BOTH),
        ("xf.map", "lookup_1", {"lookups": LOOKUP, "expressions": {"a": "lookup_1.id"}}, "a", {}),
    ],
)
def test_orders_on_a_second_port(component, port, properties, reported, expected):
    chain = read("rates"), node(component, **properties), write("step")
    assert standing(removal(pipeline(*chain, **{port: read("orders")}), reported)) == expected


@pytest.mark.parametrize(
    "table", ["read_parquet('${workspace}/lake/orders.parquet')", "'./lake/ord*.parquet'"]
)
def test_sql_may_read_a_file_itself(table):
    sql = node("code.sql", sql=f"select o.amt from {table} o", pureSql=True)
    assert standing(removal(pipeline(sql, write("step")), "amt")) == BOTH


@pytest.mark.parametrize(
    ("chain", "expected"),
    [
        ([read("orders"), write("step", partitionBy=["amt"])], STEP),
        ([read("orders"), node("snk.email", {"amt": "float64"})], STEP),
        ([node("src.parquet", path="lake/orders.parquet", columns="id,amt"), write("step")], STEP),
        ([node("src.parquet", COLUMNS, path="lake/orders.parquet"), write("step")], {}),
        ([node("src.csv", COLUMNS, path="lake/orders.parquet"), write("step")], STEP),
        ([read("orders"), {**node("xf.sort", orderBy=["amt"]), "disabled": True}], {}),
        ([{**read("orders"), "disabled": True}, node("xf.sort", orderBy=["amt"])], {}),
    ],
)
def test_sources_and_sinks(chain, expected):
    assert standing(removal(pipeline(*chain), "id")) == expected


@pytest.mark.parametrize(
    "transform",
    [
        node("xf.project", columns=["id", "amt"]),
        node("xf.map", expressions=pairs(a="${x} + main.id", b="'amt' ||\nmain.amt")),
        node(
            "xf.map",
            expressions=pairs(a="id"),
            lookups=[{**LOOKUP[0], "leftKey": "id, amt", "rightKey": "code, rate"}],
        ),
        node("code.sqltemplate", sql="select ${one}, -- amt\n amt from input"),
    ],
)
def test_the_use_itself_is_pointed_at(transform):
    step = pipeline(read("orders"), transform, write("step"), lookup_1=read("rates"))
    (consumer,) = removal(step, "id").broken
    number, line = [(n, text) for n, text in enumerate(step.split("\n"), 1) if "amt" in text][-1]
    start = line.rindex("amt") + 1
    assert (consumer.node, consumer.span) == ("n1", ("step.json", number, start, start + 3))
