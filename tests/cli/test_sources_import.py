"""`lakelint sources import`, through the installed command."""

import json
import shutil
import subprocess

import duckdb
import pytest
import yaml

from lakelint.errors import CannotRun
from lakelint.formats.dbt.importing.columns_export import ColumnsExport
from lakelint.formats.dbt.importing.declared import DeclaredSource
from tests.formats.dbt.projects import ORDERS, SOURCES, WHOLE, on
from tests.manual import blocks

FILE = ".lakelint-sources.yaml"
COLUMNS = {"id": "bigint", "amount": "numeric(10,2)", "city": "text"}
HEADER = "table_catalog,table_schema,table_name,column_name,ordinal_position,data_type\n"
ROWS = (
    "lake,landing,orders,city,10,text\n"
    "lake,landing,orders,id,1,bigint\n"
    'lake,landing,orders,amount,2,"numeric(10,2)"\n'
)
SOURCE = DeclaredSource("shop", "raw.orders", "", "landing", "orders")


def catalog(tables, package="shop"):
    def columns(types):
        listed = [{"name": n, "type": t, "index": i} for i, (n, t) in enumerate(types.items(), 1)]
        return {column["name"]: column for column in reversed(listed)}

    sources = {f"source.{package}.{key}": {"columns": columns(t)} for key, t in tables.items()}
    metadata = {"dbt_schema_version": "https://schemas.getdbt.com/dbt/catalog/v1.json"}
    return json.dumps({"metadata": metadata, "nodes": {}, "sources": sources, "errors": None})


def listed(project, folder="."):
    data = yaml.safe_load((project.root / folder / FILE).read_text("utf-8"))
    assert list(data) == ["version", "sources"]
    return [(key, list(columns.items())) for key, columns in data["sources"].items()]


def exported(text, *sources, target=""):
    return ColumnsExport("c.csv", text).columns_for(sources or [SOURCE], target)


def test_an_import_closes_the_source_and_the_hook_sees_a_refresh(project, monkeypatch):
    project.commit(on("duckdb", None) | {".gitignore": "target\n"})
    project.write({"target/catalog.json": catalog({"raw.orders": COLUMNS})})
    done = project.run("sources", "import", cwd="models")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == f"../{FILE}: tables: 1 added, 0 changed, 0 unchanged\n"
    assert listed(project) == [("raw.orders", list(COLUMNS.items()))]
    assert project.report("check", FILE, "--base", "main")["findings"] == []
    project.commit()
    project.write({ORDERS: WHOLE.replace("city", "town as city")})
    assert project.run("breaking", "--base", "main").returncode == 1

    project.write({ORDERS: WHOLE, "c.csv": HEADER + ROWS.partition("\n")[2]})
    assert "Changed: raw.orders" in project.run("sources", "import", "c.csv").stdout
    project.git("add", FILE)
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    done = project.run("hook")
    assert (done.returncode, "source raw.orders removes `city`" in done.stdout) == (1, True)


def test_tables_are_sorted_others_are_kept_and_any_name_survives(project):
    names = ["on", "No", "tRue", "null", "~", "010", "1.10", "a: b", "#x", "<<", "größe", "x" * 200]
    types = dict.fromkeys(names, "STRUCT<a INT64, b STRING>") | {"on.a": "INT64"}
    project.write(on("bigquery", None) | {"models/sources.yml": SOURCES + "      - name: a\n"})
    project.write(
        {FILE: "version: 1\nsources:\n  raw.orders: {id: int, amount: int, city: text}\n"}
    )
    project.write({"c.json": catalog({"raw.a": types, "raw.orders": {}, "raw.gone": COLUMNS})})
    assert "kept as listed: raw.orders" in project.run("sources", "import", "c.json").stdout
    assert [(key, [name for name, _ in columns]) for key, columns in listed(project)] == [
        ("raw.a", names),
        ("raw.orders", list(COLUMNS)),
    ]
    commented = "# Ours.\n" + (project.root / FILE).read_text("utf-8")
    project.write({FILE: commented})
    assert "0 changed, 1 unchanged" in project.run("sources", "import", "c.json").stdout
    assert (project.root / FILE).read_text("utf-8") == commented


def test_each_project_gets_its_own_file(project):
    for name in ("a", "b"):
        files = on("duckdb", None) | {"dbt_project.yml": f"name: {name}\ntarget-path: out\n"}
        files["out/catalog.json"] = catalog({"raw.orders": {name: "int"}}, name)
        project.commit({f"{name}/{path}": text for path, text in files.items()})
    project.run("sources", "import", "b/out/catalog.json")
    assert not (project.root / "a" / FILE).exists()
    assert project.run("sources", "import", "../b/out/catalog.json", cwd="a").returncode == 2
    project.run("sources", "import")
    assert [listed(project, name) for name in "ab"] == [
        [("raw.orders", [(n, "int")])] for n in "ab"
    ]
    project.run("sources", "import", "-", input=HEADER + ROWS)
    assert listed(project, "a") == listed(project, "b") == [("raw.orders", list(COLUMNS.items()))]


def test_duckdbs_own_export_finds_a_source_by_its_identifier(project):
    sources = SOURCES + "        identifier: '\"Order Lines\"'\n"
    project.write(on("duckdb", None, models__sources_dot_yml=sources))
    duckdb.connect().execute(
        "create schema landing;"
        'create table landing."Order Lines" (id int, at_ struct(a int, b text));'
        'create table main."Order Lines" (x int); create table landing.orders (y int);'
        f"copy (from information_schema.columns) to '{project.root}/c.csv'"
    )
    assert project.run("sources", "import", "c.csv").returncode == 0
    columns = [("id", "INTEGER"), ("at_", "STRUCT(a INTEGER, b VARCHAR)")]
    assert listed(project) == [("raw.orders", columns)]


GOOD = catalog({"raw.orders": COLUMNS})


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "cannot read in: no such file"),
        ({"in": GOOD[:-30]}, "in:1:"),
        ({"in": GOOD.replace("catalog/v1", "manifest/v12")}, "not a dbt catalog"),
        ({"in": GOOD.replace('"bigint"', "null")}, "the column `id` of"),
        ({"in": catalog({"raw.orders": COLUMNS}, "other")}, "none of the sources (raw.orders)"),
        ({"in": b"PK\x03\x04\x14"}, "save the sheet as CSV"),
        (
            {"in": (HEADER + "lake,landing,orders,größe,1,int").encode("cp1252")},
            "in:2: the file is",
        ),
        ({"in": GOOD, FILE: "version: 2\n"}, f"{FILE}:1:1: this is version 2"),
        ({"in": GOOD, "models/more.yml": "sources: [\n"}, "models/more.yml:1:"),
    ],
)
def test_bad_input_leaves_the_file_as_it_was(project, files, message):
    files = on("duckdb", None) | {FILE: "version: 1\nsources:\n  raw.orders: {id: int}\n"} | files
    project.write(files)
    done = project.run("sources", "import", "in")
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert (project.root / FILE).read_text() == files[FILE]


@pytest.mark.parametrize(
    "text",
    [
        (HEADER + ROWS).replace("\n", "\r\n"),
        "sep=;\n" + (HEADER + ROWS).replace(",", ";").replace("10;2", "10,2"),
        "Query results,,\n\n" + HEADER.replace("_", " ").title() + ROWS + ",,,,,\n(3 rows)\n",
        HEADER.upper() + ROWS.replace("lake,landing,orders", "LAKE,LANDING,ORDERS"),
        HEADER + ROWS.replace(",1,", ",1.0,") + HEADER + ROWS,
        HEADER + ROWS + "lake,landing,orders,_PARTITIONTIME,,TIMESTAMP\n",
        HEADER + ROWS.replace(",10,", ",1.00E+01,"),
        HEADER + ROWS + "lake,other,orders,x,1,int\n",
        " table_name | column_name | data_type\n---+---+---\n"
        + "".join(f" orders | {name} | {type}\n" for name, type in COLUMNS.items()),
    ],
)
def test_an_export_as_a_console_or_a_spreadsheet_saves_it(text):
    assert list(exported(text).tables["raw.orders"].items()) == list(COLUMNS.items())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ROWS, "c.csv:1: no header names table_name, column_name, data_type"),
        (HEADER.replace("data_", "") + ROWS, "no header names data_type;"),
        (HEADER + ROWS.replace('"', ""), "c.csv:4: the row has 7 values"),
        (HEADER + ROWS + "lake,landing,ord", "c.csv:5: the row has 3 values"),
        (HEADER + ROWS.replace("text", '"text'), "c.csv:2: the row is badly quoted"),
        (HEADER + ROWS + ",,,zip,4,text\n", "c.csv:5: the row has no table_name"),
        (HEADER + ROWS.replace(",1,", ",one,"), "c.csv:3: ordinal_position must be"),
        (HEADER + ROWS + "lake,landing,orders,zip,1,text\n", "c.csv:5: .* contradicts line 3"),
    ],
)
def test_a_damaged_export_is_a_located_error(text, message):
    with pytest.raises(CannotRun, match=message):
        exported(text)


def test_a_table_of_the_same_name_elsewhere_is_never_taken_for_the_source():
    text, ours = HEADER + ROWS + "dev,landing,orders,x,1,int\n", {"raw.orders": COLUMNS}
    assert "dev.landing.orders or lake.landing.orders" in exported(text).unclear["raw.orders"]
    assert exported(text, target="LAKE") == exported(text, SOURCE._replace(database="lake"))
    assert exported(text, target="lake") == exported(HEADER + ROWS, target="ci") == (ours, {})
    assert exported(text, SOURCE._replace(database="eu")) == ({}, {})
    assert exported(text, SOURCE._replace(database="?"), target="dev").tables == {}
    claiming = SOURCE._replace(key="dev.orders", database="dev")
    assert exported(text, SOURCE, claiming).tables == ours | {"dev.orders": {"x": "int"}}
    bare = "table_name,column_name,data_type\norders,id,int\n"
    found = exported(bare, SOURCE, SOURCE._replace(key="eu.orders", schema="eu"))
    assert (found.tables, "export table_schema" in found.unclear["eu.orders"]) == ({}, True)


def test_a_wildcard_has_the_columns_of_all_its_tables():
    text = "table_name,column_name,data_type\ne_1,old,INT64\ne_1,a,INT64\ne_2,a,STRING\nf,b,DATE\n"
    found = exported(text, SOURCE._replace(identifier="e_*"))
    assert found.tables == {"raw.orders": {"a": "STRING", "old": "INT64"}}


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on the PATH")
def test_actionlint_passes_the_scheduled_workflow():
    (workflow,) = (each for each in blocks("docs/dbt.md", "yaml") if "\njobs:" in each)
    subprocess.run(["actionlint", "-"], input=workflow, text=True, check=True)


def test_postgres_types_are_spelled_as_in_dbts_catalog():
    text = (
        "table_name,column_name,data_type,udt_name,character_maximum_length,numeric_precision,"
        "numeric_scale\norders,a,character,bpchar,3,,\norders,b,numeric,numeric,,10,2\n"
        "orders,c,integer,int4,,32,0\norders,d,ARRAY,_text,,,\norders,e,USER-DEFINED,mood,,,\n"
    )
    types = exported(text).tables["raw.orders"].values()
    assert list(types) == ["character(3)", "numeric(10,2)", "integer", "text[]", "mood"]
