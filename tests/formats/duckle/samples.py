"""Pipelines that Duckle can run offline. Each reads orders and has one node of interest."""

from tests.formats.duckle.pipelines import load, node, pairs, pipeline, read, write

# Each column's declared type, and its value in row n.
ORDERS = {
    "id": ("int64", "n"),
    "amt": ("float64", "n * 1.5::double"),
    "note": ("string", "'a,' || n"),
    "seen": ("timestamp", "timestamp '2024-01-01' + to_days(n::int)"),
    "tags": ("json", "['x', 'y']"),
    "doc": ("string", """'{"k": 1}'"""),
    "spare": ("int64", "7::bigint"),
}
RATES = {"code": ("int64", "n"), "rate": ("float64", "n / 2"), "note": ("string", "'a,' || n")}
FILE = "'${workspace}/lake/orders.parquet'"


def each(names, **properties):
    return [node(name, **properties) for name in names.split()]


def totals(function, column):
    return {"groupKeys": ["note"], "aggregations": [{"column": column, "func": function}]}


def python(expr):
    return node("xf.filter", predicate={"mode": "python", "expr": expr})


def sql(text):
    return node("code.sql", sql=text)


ONE_INPUT = [
    *each("xf.trim xf.case xf.length xf.substring xf.hash xf.url.parse xf.norm", column="note"),
    *each("xf.text.base64 xf.text.reverse xf.text.slug xf.text.strip_html", column="note"),
    *each("qa.mask qa.histogram qa.profile.adv xf.json.stringify", column="note"),
    *each("xf.regex xf.regex.extract xf.regex.match xf.split qa.regex", column="note", pattern="a"),
    *each("xf.concat xf.format", column="note", pattern="amt %s", outputColumn="out"),
    *each("xf.num.abs xf.num.log xf.num.sqrt xf.num.round xf.num.power", column="amt"),
    *each("xf.num.sign xf.num.zscore xf.aggwin xf.approx.quantile qa.outlier", column="amt"),
    *each("xf.num.clamp xf.num.bucketize", column="amt", low=0, high=9),
    *each("xf.dt.format xf.dt.extract xf.dt.trunc xf.dt.epoch xf.dt.bin", column="seen"),
    *each("xf.arr.explode xf.arr.distinct xf.arr.length xf.arr.element", column="tags"),
    *each("xf.project xf.dropcol xf.reorder xf.distinct xf.row_hash", columns=["amt", "id"]),
    *each("qa.notnull qa.unique qa.profile qa.classify xf.unpivot xf.log", columns=["amt"]),
    *each("qa.standardize qa.dedupe qa.match", columns=["note"]),
    *each("xf.rownum xf.rank xf.denserank xf.ntile xf.lag xf.lead xf.first xf.last",
          targetColumn="amt", partitionBy=["note"], orderBy=["id"]),
    *each("xf.topn xf.skip xf.sample", count=1, orderBy=["amt"]),
    *each("xf.fill_forward xf.fill_backward xf.cumulative", column="amt", orderBy="id"),
    *each("xf.groupby xf.rollup xf.cube xf.count", **totals("sum", "amt")),
    *each("qa.expect qa.contract", rules=pairs(amt="not_null")),
    *each("xf.uuid xf.dt.now xf.audit qa.describe ctl.replicate ctl.retry"),
    *each("xf.filter xf.assert", predicate="id >= 0 -- amt\nand note <> 'seen'"),
    *each("xf.addcol xf.coalesce", name="tax", expression="amt / 5", type="decimal"),
    *each("xf.compare xf.text.similarity", leftColumn="note", rightColumn="doc"),
    *each("xf.ai.chunk xf.ai.pii", inputColumn="note"),
    python("amt > 1 and note.upper() != 'seen'"),
    python("len(f'{id}-doc') > 0 or spare is None"),
    node("xf.pyexpr", columns=[{"name": "a", "expr": "amt * 2"}, {"name": "b", "expr": "a + id"}]),
    node("xf.sort", orderBy="amt DESC NULLS LAST, id nulls first"),
    node("xf.sort", orderBy=[{"column": "amt", "direction": "desc"}]),
    node("xf.cast", casts=[{"column": "amt", "targetType": "int32"}]),
    node("xf.rename", mapping=pairs(amt="net")),
    node("xf.map", expressions=pairs(a="amt + 1", b="id")),
    node("xf.groupby", **totals("count_distinct", "id"), havingClause="max(amt) > 0"),
    node("xf.aggwin", function="count", partitionBy=["note"]),
    node("xf.rank.filter", partitionBy=["note"], orderBy="amt", n=1),
    node("xf.sessionize", partitionBy=["note"], orderBy="seen", gap=5),
    node("xf.surrogatekey", keyColumns=["id"]),
    node("xf.fill_constant", column="amt", value="0"),
    node("xf.num.mod", column="id", argument=2),
    node("xf.dt.add", column="seen", amount=1, unit="day"),
    node("xf.dt.diff", startColumn="seen", endColumn="seen"),
    node("xf.dt.epoch", column="id", mode="from"),
    node("xf.dt.parse", column="note", format="%Y"),
    node("xf.text.match", column="note", needle="amt"),
    node("xf.text.padding", column="note", length=9),
    node("xf.text.repeat", column="note", count=2),
    node("xf.text.replace", column="note", search="amt"),
    node("xf.text.tocolumns", column="note", delimiter=",", outputColumns="a, b", dropSource=True),
    node("xf.json.parse", column="doc"),
    node("xf.json.path", column="doc", path="$.k", outputColumn="k"),
    node("xf.json.merge", column="doc", secondColumn="doc"),
    node("xf.json.array_agg", column="amt", groupBy=["note"]),
    node("xf.jq", column="doc", filter="."),
    node("xf.arr.contains", column="tags", value="x"),
    node("xf.arr.collect", valueColumn="amt", groupBy=["note"]),
    node("xf.denorm", groupBy=["id"], aggregateColumns=["note"]),
    node("xf.pivot", pivotColumn="note", valueColumn="amt", groupBy=["id"]),
    node("xf.audit", loadedAt=False, loadedDate=True, source="amt", batchId="b"),
    node("xf.tumble", timeColumn="seen", size="1 hour"),
    node("xf.diffsummary", changeColumn="note"),
    node("xf.project", columns=["id"], sqlOverride="select amt from input1"),
    node("qa.range", column="amt", min=0),
    node("qa.schemavalidate", expectedColumns=["amt"]),
    node("qa.freshness", column="seen", maxAge=1, mode="report"),
    node("qa.survivor", groupBy=["note"], rule="most_recent", recencyColumn="seen"),
    node("qa.survivor", groupBy=["note"], rule="max", recencyColumn="seen"),
    node("qa.matchgroup", leftKey="id", rightKey="spare"),
    node("qa.sample.adv", percent=50),
    node("ctl.setvar", name="most", value="max(amt)"),
    node("ctl.log", message="amt"),
    sql("select id, AMT from input"),
    sql(f"select amt from read_parquet({FILE}, hive_types_autocast = (1 = 1))"),
    sql(f"select amt, filename from read_parquet([{FILE}, {FILE}], filename = true)"),
    sql(f"select o.amt from (select 1) t, {FILE} o"),
    sql(f"select orders.amt from {FILE} where true"),
    sql("select amt from read_parquet('${workspace}' || '/lake/ord*.parquet')"),
]  # fmt: skip
# The other input is rates.
TWO_INPUTS = [
    *each("xf.join xf.lookup xf.semi xf.anti xf.join.cross", leftKey="id", rightKey="code"),
    *each("xf.join qa.refintegrity", leftKey="note", rightKey="note"),
    *each("xf.cdc.diff xf.cdc.upsert xf.cdc.scd1", naturalKey=["note"], compareColumns=["note"]),
    node("xf.cdc.scd3", naturalKey=["note"], compareColumns=["rate"], effectiveDateColumn="since"),
    node("qa.link", leftColumns=["doc"], rightColumns=["note"]),
    node("qa.block", leftId="id", rightId="code", rules=pairs(r="note"), carryColumns=["note"]),
    node("qa.reconcile", keyColumns=["note"]),
    *each("xf.union xf.unionall ctl.merge"),
]


def _samples():
    for data in (*ONE_INPUT, *TWO_INPUTS):
        is_union = not data["properties"]
        ports = {"main_2" if is_union else "lookup": read("rates")} if data in TWO_INPUTS else {}
        name = " ".join([data["componentId"], *map(str, data["properties"].values())])
        yield name, pipeline(read("orders"), data, write("result"), **ports)


SAMPLES = dict(_samples())


def producers(orders=ORDERS):
    return {
        f"{name}.json": load(write(name, {column: type for column, (type, _) in columns.items()}))
        for name, columns in (("orders", orders), ("rates", RATES))
    }


def orders_without(column):
    return {name: facts for name, facts in ORDERS.items() if name != column}
