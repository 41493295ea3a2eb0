"""OLC contracts and Duckle pipelines as DuckDB statements, one for each step.

A step that names a missing column fails here, and so does a declared column that no step gives.
LakeLogic fills some of those with nulls, which loses the data without a word.
"""

import json
import re
from pathlib import PurePath

import yaml

from tests.oracle.dbt_builds import read_yaml
from tests.oracle.engine import Build, Refused, load_csv

_TYPES = {"float64": "double"}
_PARQUET = re.compile(r"read_parquet\('lake/(\w+)\.parquet'\)")


def builds(files):
    found = {}
    for path in files:
        if path.startswith(("contracts/", "pipelines/")):
            try:
                name, build = (_pipeline if path.endswith(".json") else _contract)(path, files)
            except yaml.YAMLError as error:
                raise Refused(f"{path}: {error}") from None
            found[name] = build
    return found


def _temporary(name, sql):
    return f'create or replace temp table "{name}" as {sql}'


def _declared(fields):
    casts = (f"{f['name']}::{_TYPES.get(f['type'], f['type'])} as {f['name']}" for f in fields)
    return ", ".join(casts)


def _landed(name, path, text, fields):
    """The declaration is all that a repository says of outside data, so the data follows it."""
    header = text.partition("\n")[0].split(",")
    absent = "".join(f", null as {f['name']}" for f in fields if f["name"].lower() not in header)
    select = f"select {_declared(fields)} from (select *{absent} from landed)"
    statements = (
        *load_csv("landed", text),
        f"create table {name} as {select}",
        "drop table landed",
    )
    return name, Build(path, statements)


def _with_header(text, names):
    header, rows = text.split("\n", 1)
    return ",".join(names.get(each, each) for each in header.split(",")) + f"\n{rows}"


def _contract(path, files):
    contract = read_yaml(files[path])
    name, fields = contract["info"]["table_name"], contract.get("model", {}).get("fields")
    if contract["source"]["type"] == "landing":
        steps = contract.get("transformations") or ()
        names = {k: v for s in steps for k, v in s.get("rename", {}).get("mappings", {}).items()}
        return _landed(name, path, _with_header(files[contract["source"]["path"]], names), fields)
    inputs = [{**contract["source"], "name": "source"}, *contract.get("links", ())]
    tables = {each["name"]: each["path"].rpartition(".")[2] for each in inputs}
    statements = [_temporary(alias, f"from {table}") for alias, table in tables.items()]
    for step in contract.get("transformations") or ():
        ((kind, options),) = (item for item in step.items() if item[0] != "phase")
        statements.append(_temporary("source", _OLC_STEPS[kind](options)))
    statements.append(f"create table {name} as select {_declared(fields or ()) or '*'} from source")
    rules = contract.get("quality", {}).get("row_rules", ())
    statements += [f"delete from {name} where not ({rule['sql']})" for rule in rules]
    statements += [f'drop table "{alias}"' for alias in tables]
    return name, Build(path, tuple(statements), frozenset(tables.values()))


def _with_column(name, sql, source):
    return f"select columns(lambda c: lower(c) != lower('{name}')), {sql} as {name} from {source}"


def _renamed(pairs, source):
    olds, news = [old for old, _ in pairs], [f"{old} as {new}" for old, new in pairs]
    return f"select * rename ({', '.join(news)}) from {source} where row({', '.join(olds)}) notnull"


_OLC_STEPS = {
    "sql": lambda sql: sql,
    "filter": lambda o: f"from source where {o['sql']}",
    "derive": lambda o: _with_column(o["field"], o["sql"], "source"),
    "rename": lambda o: _renamed(o["mappings"].items(), "source"),
    "select": lambda o: f"select {', '.join(o['columns'])} from source",
    "drop": lambda o: f"select * exclude ({', '.join(o['columns'])}) from source",
    "upper": lambda o: "select * replace (upper({0}) as {0}) from source".format(*o["fields"]),
    "lookup": lambda o: (
        "select s.*, r.{value} as {field} from source s"
        " left join {reference} r on s.{on} = r.{key}".format(**o)
    ),
}


def _pipeline(path, files):
    pipeline = json.loads(files[path])
    *nodes, sink = pipeline["nodes"]
    name, fields = PurePath(sink["data"]["properties"]["path"]).stem, sink["data"].get("schema")
    if nodes[0]["data"]["componentId"] == "src.csv":
        source, *kept = (node["data"]["properties"] for node in nodes)
        names = {p["key"]: p["value"] for each in kept for p in each.get("mapping", ())}
        _, build = _landed(name, path, _with_header(files[source["path"]], names), fields)
        given = [{names.get(c, c) for c in each["columns"]} for each in kept if "columns" in each]
        if given and {field["name"] for field in fields} - given[0]:
            raise Refused(f"{path}: no node gives a declared column")
        return name, build
    statements, reads = [], set()
    for node in nodes:
        component, options = node["data"]["componentId"], node["data"]["properties"]
        inputs = [edge["source"] for edge in pipeline["edges"] if edge["target"] == node["id"]]
        for alias, source in zip(("input", "lookup"), inputs, strict=False):
            statements.append(_temporary(alias, f'from "{source}"'))
        sql = _DUCKLE_NODES[component](options)
        reads.update(_PARQUET.findall(sql))
        statements.append(_temporary(node["id"], _PARQUET.sub(r"\1", sql)))
    statements.append(f'create table {name} as from "{nodes[-1]["id"]}"')
    statements += [f"select {field['name']} from {name}" for field in fields or ()]
    temporary = ["input", "lookup", *(node["id"] for node in nodes)]
    statements += [f'drop table if exists "{each}"' for each in temporary]
    return name, Build(path, tuple(statements), frozenset(reads))


def _grouped(options):
    keys = ", ".join(options["groupKeys"])
    totals = ("{func}({column}) as {output}".format(**each) for each in options["aggregations"])
    return f"select {keys}, {', '.join(totals)} from input group by {keys}"


_DUCKLE_NODES = {
    "src.parquet": lambda o: f"from read_parquet('{o['path']}')",
    "code.sql": lambda o: o["sql"],
    "xf.filter": lambda o: f"from input where {o['predicate']}",
    "xf.addcol": lambda o: f"select *, {o['expression']} as {o['name']} from input",
    "xf.project": lambda o: f"select {', '.join(o['columns'])} from input",
    "xf.dropcol": lambda o: f"select * exclude ({', '.join(o['columns'])}) from input",
    "xf.rename": lambda o: "select * exclude ({key}), {key} as {value} from input".format(
        **o["mapping"][0]
    ),
    "xf.groupby": _grouped,
    "xf.join": lambda o: (
        "select m.*, r.* exclude ({rightKey}) from input m"
        " join lookup r on m.{leftKey} = r.{rightKey}".format(**o)
    ),
    "xf.map": lambda o: "select {} from input".format(
        ", ".join("{value} as {key}".format(**each) for each in o["expressions"])
    ),
}
