import json

import pytest
import yaml

from lakelint.checks.context import Context
from lakelint.checks.contracts import run
from lakelint.documents import Documents
from lakelint.formats.odcs.contract import MAX_NESTING
from tests.breaking.scenario import judge
from tests.formats.mistyped import mistyped
from tests.formats.odcs.contracts import odcs, prop, table
from tests.memory_tree import MemoryTree

BEFORE = odcs(table("orders", prop("id", "integer"), prop("größe", "number")))
AFTER = odcs(table("orders", prop("id", "integer")))


def lint(text):
    return run(Context(Documents(MemoryTree({"shop.yaml": text}))))


@pytest.mark.parametrize(
    "text",
    [
        "apiVersion: example.com/v1\nkind: DataContract\nschema: 7\n",
        "apiVersion: example.com/v1\nkind: DataContract\nspec: {{ .Values }}: [\n",
        "apiVersion: v2.2.0\nkind: DataContract\ndataset: []\n",
        "watch:\n  kind: DataContract\n",
        "# kind: DataContract\n[",
    ],
)
def test_other_files_are_passed_over(text):
    assert lint(text).files == []
    assert not any(judge({"shop.yaml": f"{text}\n"}, {"shop.yaml": text})[:3])


@pytest.mark.parametrize(
    ("text", "message", "line"),
    [
        (BEFORE.replace("  properties:", "\tproperties:"), "tab", 7),
        (f"<<<<<<< ours\n{BEFORE}=======\n", "merge conflict", 1),
        (f"{BEFORE}---\n{BEFORE}", "several YAML documents", 12),
        (BEFORE.replace("- name: id", "- nom: id"), "`name` is missing", 8),
        (BEFORE.replace("logicalType: integer", "required: maybe"), "true or false", 9),
        (odcs({"name": "orders", "properties": {"id": "int"}}), "must be a list", 7),
    ],
)
def test_a_contract_that_cannot_be_read_is_an_error(text, message, line):
    for outcome in (lint(text), judge({"shop.yaml": BEFORE}, {"shop.yaml": text})):
        (finding,) = outcome.findings
        assert (finding.rule, finding.span.line) == ("file.unreadable", line)
        assert message in finding.message
        assert not outcome.changes


def test_a_wrong_type_at_any_key_hides_no_removal():
    field = prop(
        "lines",
        "array",
        "int[]",
        items={"logicalType": "string", "logicalTypeOptions": {"maxLength": 3}},
        tags=["pii"],
        customProperties=[{"property": "masking", "value": "hash"}],
        relationships=[{"to": "orders.lines"}],
        transformSourceObjects=["orders"],
        quality=[{"query": "select 1 from {object}"}],
    )
    more = {"servers": [{"type": "s3", "location": "s3://a"}], "team": [{"role": "owner"}]}
    good = odcs(table("orders", field), **more)
    base = {"shop.yaml": odcs(table("orders", field, prop("gone")), **more)}
    for data in mistyped(yaml.safe_load(good)):
        text = json.dumps(data)
        assert lint(text).files == ["shop.yaml"]
        outcome = judge(base, {"shop.yaml": text})
        assert outcome.findings or any(change.finding for change in outcome.changes)


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.odcs.yaml", lambda text: text.replace("\n", "\r\n").encode("utf-16")),
        ("a.yaml", lambda text: text.replace("\n", "\r")),
        ("a.yaml", lambda text: text.replace("DataContract", "datacontract")),
        ("a.YML", lambda text: text.encode("utf-8-sig")),
        ("a.yaml", lambda text: yaml.safe_dump(yaml.safe_load(text), default_flow_style=True)),
        ("a.json", lambda text: json.dumps(yaml.safe_load(text))),
    ],
)
def test_however_it_is_saved(project, name, save):
    project.commit({name: save(BEFORE)})
    project.write({name: save(AFTER)})
    (change,) = project.report("breaking", "--base", "HEAD")["changes"]
    assert (change["asset"], change["column"]) == ("orders", "größe")


@pytest.mark.parametrize("depth", [MAX_NESTING, MAX_NESTING + 1, 300])
def test_the_limit_of_nesting(depth):
    def nested(type):
        element = prop("c", physical=type)
        for _ in range(depth):
            element = prop("c", properties=[element])
        return json.dumps({"kind": "DataContract", "schema": [element]})

    outcome = judge({"shop.json": nested("int")}, {"shop.json": nested("bigint")})
    if depth > MAX_NESTING:
        assert ["limit of 40 levels" in finding.message for finding in outcome.findings] == [True]
    else:
        assert [change.kind for change in outcome.changes] == ["type_widened"]
