"""Nothing is called unused while a file in an unknown format names it."""

import json

import pytest

from tests.breaking.scenario import contract, judge, standing
from tests.formats.dbt import projects
from tests.formats.dbt.projects import WITHOUT_AMOUNT, on, removal

QUERY = "select amount from marts.orders"


def notebook(kind, source):
    cell = {"cell_type": kind, "source": [source], "outputs": [{"text": QUERY}]}
    return json.dumps({"cells": [cell]})


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("jobs/export.py", f'QUERY = "{QUERY}"'),
        ("jobs/report.R", 'tbl(con, "orders") |> select(amount)'),
        ("adhoc/check.sql", QUERY.upper()),
        ("bin/export", f"#!/bin/sh\npsql -c '{QUERY}'"),
        ("metabase/card.json", json.dumps({"query": "select\namount\nfrom\norders"})),
        ("study.ipynb", notebook("code", QUERY)),
    ],
)
def test_code_that_names_the_table_and_the_column(path, text):
    change = removal(projects.project() | {path: text})
    assert change.finding.severity.value == "warning"
    assert [(c.name, c.reference) for c in change.revalidate] == [(path, "amount")]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("README.md", QUERY),
        ("export.csv", QUERY),
        ("target/run/x.sql", QUERY),
        ("dbt_packages/a/x.py", QUERY),
        ("state/prod.json", json.dumps({"metadata": {"dbt_schema_version": QUERY}})),
        ("package-lock.json", json.dumps(QUERY)),
        (".lakelint-waivers.yaml", f"# {QUERY}"),
        ("app.js", f"{QUERY};" * 100),
        ("blob", f"\0\1\2\3\4 {QUERY}"),
        ("study.ipynb", notebook("markdown", QUERY)),
        ("a.py", "amount = 1"),
        ("a.py", "select amount from old_orders"),
        ("a.py", "select amount_due from orders"),
        ("a.sql", "select count(*), id * 2 from orders"),
        ("a.sql", "select * from (select id from orders) o"),
        ("a.sql", "select * from old_orders; select id from orders"),
    ],
)
def test_what_is_no_sign_of_a_use(path, text):
    change = removal(projects.project() | {path: text})
    assert change.finding.severity.value == "note"
    assert change.message.endswith("nothing in this repository uses it")


@pytest.mark.parametrize(
    "query",
    [
        "SELECT *\nFROM marts.orders",
        'select o.*, 1 as one from "marts"."orders" o',
        "select distinct * except (id) from `shop.marts.orders`",
    ],
)
@pytest.mark.parametrize("saved", [str, json.dumps])
def test_a_star_names_every_column(query, saved):
    change = removal(projects.project() | {"adhoc/export": saved(query)})
    assert change.finding.severity.value == "warning"
    assert [(c.name, c.reference) for c in change.revalidate] == [("adhoc/export", "orders")]


def test_a_column_that_a_star_passes_on():
    files = projects.project("select * from {{ ref('orders') }}")
    assert set(standing(removal(files | {"a.py": "select amount from reader"}))) == {"a"}


@pytest.mark.parametrize(("schema", "expected"), [("old", [{"a"}]), ("new", [])])
def test_a_table_that_only_moved(schema, expected):
    model = "{{{{ config(database='d', schema='{}') }}}} select 1 as id".format
    macro = "{% macro generate_schema_name(a, b) %}{{ a }}{% endmacro %}"
    files = on("duckdb", model("old"), macros__m_dot_sql=macro) | {"a.py": f"{schema}.reader"}
    changes = judge(files, {"models/reader.sql": model("new")}).changes
    assert [set(standing(change)) for change in changes] == expected


def test_a_contract_is_a_producer_too():
    files = contract("orders", "id, amount") | {"a.py": QUERY}
    (change,) = judge(files, contract("orders", "id")).changes
    assert standing(change) == {"a": "revalidate"}


def test_each_tree_has_its_own_files(project):
    def listed(*args):
        (change,) = project.report("breaking", *args)["changes"]
        return [(each["path"], each["line"]) for each in change["revalidate"]]

    project.commit(projects.project() | {"a.R": f"\n{QUERY}"})
    project.write(WITHOUT_AMOUNT)
    project.git("add", "-A")
    project.write({"a.R": "", "b.R": QUERY, "../other/c.R": QUERY})
    assert listed("--staged") == [("a.R", 2)]
    assert listed("--base", "HEAD", "--with", "../other") == [("b.R", 1), ("../other/c.R", 1)]
    project.git("commit", "-qm", "Remove")
    assert listed("--base", "HEAD^", "--head", "HEAD") == [("a.R", 2)]
    assert [each["path"] for each in project.report("impact", "orders")["revalidate"]] == ["b.R"]
