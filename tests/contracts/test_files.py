import json

import pytest
import yaml

from benchmarks.make_mesh import write_mesh
from tests.contracts.linting import HEADING, codes, contract, lint
from tests.formats.mistyped import mistyped
from tests.formats.olc.samples import EVERYTHING, SYSTEM

FAULTY = contract("materialization:\n  strategy: merge  # é\n")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "- model: {fields: []}",
        "version: 2\nmodels:\n  - name: a\nsources: []",
        "openapi: 3.1.0\ninfo: {title: a, version: 1.0.0}\npaths: {source: [}",
        "model: {fields: [age, height]}",
        "apiVersion: v1\ndata:\n  model: {{ .Values.model }}\n  fields: {{- toYaml . }}",
        "kind: A\nspec: {model: {fields: []}}\n---\nkind: B",
        "{{- if .Values.on }}\nspec:\n  model:\n    fields: []\n{{- end }}",
    ],
)
def test_foreign_yaml_gives_nothing(text):
    assert lint(text) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FAULTY + "quality: [", "cannot parse"),
        (FAULTY.replace("model:", "model"), "cannot parse"),
        (HEADING[:-4], "cannot parse"),
        (FAULTY.replace("  fields", "\tfields"), "a tab"),
        (f"<<<<<<< ours\n{FAULTY}=======\n{FAULTY}>>>>>>> theirs\n", "merge conflict"),
        (f"{FAULTY}---\n{FAULTY}", "several YAML documents"),
        (json.dumps(yaml.safe_load(FAULTY), indent=2)[:-3], "cannot parse"),
    ],
)
def test_a_contract_that_no_longer_parses_is_an_error(text, cause):
    (found,) = lint(text)
    assert found.rule == "file.unreadable"
    assert cause in found.message


@pytest.mark.parametrize("text", ["", "{ oops", "just words"])
def test_a_file_that_is_named_or_listed_as_a_contract_has_to_be_one(text):
    assert codes({"a.olc.yaml": text}) == ["file.unreadable"]
    assert codes({"a.yaml": text, "_system.yaml": "contracts: [{path: a.yaml}]"}) == [
        "file.unreadable"
    ]


@pytest.mark.parametrize(
    "content",
    [
        FAULTY.encode("utf-8-sig"),
        FAULTY.replace("\n", "\r\n").encode(),
        FAULTY.replace("\n", "\r\n").encode("utf-16"),
        FAULTY.replace("strategy: merge", "\"strategy\" : 'Merge'").encode(),
    ],
)
def test_a_file_saved_another_way_gives_the_same_finding(project, content):
    project.write({"orders.YML": content})
    (found,) = project.report("contracts")["findings"]
    assert (found["rule"], found["line"], found["column"]) == ("PK-002", 9, 3)


def test_a_wrong_type_at_any_key_of_a_contract_is_never_a_crash():
    for block, value in yaml.load(EVERYTHING, yaml.BaseLoader).items():
        for wrong in mistyped({block: value}):
            text = json.dumps({"version": "1.0.0", "info": {"title": "a"}} | wrong)
            found = lint({"a.olc.yaml": text})
            if wrong[block] == [7]:
                assert "contract.schema" in {finding.rule for finding in found}, wrong


def test_a_wrong_type_at_any_key_of_a_registry_is_never_a_crash():
    for wrong in mistyped(yaml.safe_load(SYSTEM)):
        found = codes({"_system.yaml": json.dumps(wrong), "contracts/gold/orders.yaml": contract()})
        if [7] in wrong.values():
            assert "contract.registry-shape" in found, wrong


def test_a_large_mesh_is_reported_whole(project):
    write_mesh(project.root, 200)
    unmade = "transformations: [{sql: 'SELECT 1 AS order_id, 2 AS total'}]"
    project.write({"z.yaml": contract(unmade)})
    report = project.report("check")
    assert report["summary"]["files"] == len(list(project.root.rglob("*.yaml")))
    assert {f["rule"] for f in report["findings"] if f["path"] == "z.yaml"} >= {
        "compile.contract-mismatch"
    }
