import json
from pathlib import Path

import pytest
import yaml

from lakelint.checks.context import Context
from lakelint.checks.contracts import run
from lakelint.documents import Documents
from tests.formats.odcs.contracts import odcs, prop, table
from tests.memory_tree import MemoryTree
from tests.prints.mutations import Mutator

SAMPLES = {p.name: p.read_text("utf-8") for p in Path(__file__).with_name("samples").iterdir()}
POSTGRES = {
    "server": "a",
    "type": "postgres",
    "host": "h",
    "port": 1,
    "database": "d",
    "schema": "s",
}


def lint(text, name="shop.yaml"):
    return run(Context(Documents(MemoryTree({name: text})))).findings


def faults(text):
    """The line of each."""
    return [found.source.strip(" -") for found in lint(text) if found.rule == "contract.schema"]


def with_column(version, column):
    return odcs(table("orders", column), apiVersion=version, version="1")


@pytest.mark.parametrize("name", SAMPLES)
def test_a_valid_contract_of_each_version_is_clean(name):
    assert lint(SAMPLES[name]) == []


@pytest.mark.parametrize(
    ("column", "valid_in", "line"),
    [
        (prop("a"), "012", ""),
        (prop("a", "decimal"), "", "logicalType: decimal"),
        (prop("a", "timestamp"), "12", "logicalType: timestamp"),
        (prop("a", "${TYPE}"), "2", "logicalType: ${TYPE}"),
        (prop("a", requried=True), "", "requried: true"),
        (prop("a", required="yes"), "012", ""),
        (prop("a", deprecated=True), "2", "deprecated: true"),
        (prop("a", quality=[{"type": "text", "mustBeLessThan": "x"}]), "", "mustBeLessThan: x"),
        (prop("a", id="a:b"), "2", "id: a:b"),
        (prop("a", "string", items={}), "", "items: {}"),
        (prop("a", "array", items={"logicalType": "text"}), "", "logicalType: text"),
        (prop("a", "object", properties=[prop("b", tags="x")]), "", "tags: x"),
        (prop("a", "number", logicalTypeOptions={"maxLength": 3}), "", "maxLength: 3"),
        (prop("a", logicalTypeOptions={"maxLength": 3, "format": 1}), "", "logicalTypeOptions:"),
        (
            prop("a", "number", logicalTypeOptions={"exclusiveMinimum": 1}),
            "12",
            "exclusiveMinimum: 1",
        ),
        (prop("a", quality=[{"metric": "nullValues", "mustBe": 0}]), "12", "metric: nullValues"),
        (prop("a", quality=[{"type": "sql", "query": "select 1"}]), "0", "type: sql"),
        (prop("a", customProperties=[{"property": "p", "value": 1, "x": 1}]), "0", "x: 1"),
    ],
)
def test_a_property_is_held_to_its_own_version(column, valid_in, line):
    for minor in "012":
        assert faults(with_column(f"v3.{minor}.0", column)) == ([] if minor in valid_in else [line])


@pytest.mark.parametrize(
    ("values", "required", "lines"),
    [
        ([1, "1", True, None], False, []),
        (["a", "b", "a"], False, ["value: a"]),
        (["a", None], True, ["value: null"]),
    ],
)
def test_the_values_of_an_enum(values, required, lines):
    entries = [{"value": value, "label": f"L{n}"} for n, value in enumerate(values)]
    items = {"required": required, "enum": entries}
    assert faults(with_column("v3.2.0", prop("a", "array", items=items))) == lines


@pytest.mark.parametrize(
    ("more", "lines"),
    [
        ({"servers": [POSTGRES]}, []),
        ({"servers": [POSTGRES | {"type": "postgress"}]}, ["type: postgress"]),
        ({"servers": [POSTGRES | {"dataset": "d"}]}, ["dataset: d"]),
        ({"servers": [POSTGRES | {"port": "${PORT}"}]}, ["port: ${PORT}"]),
        ({"servers": [POSTGRES | {"port": "${PORT}"}], "apiVersion": "v3.2.0"}, []),
        ({"apiVersion": "v3.3.0", "novelty": 1}, ["apiVersion: v3.3.0"]),
    ],
)
def test_one_fault_is_one_finding(more, lines):
    assert faults(odcs(table("orders"), version="1", **more)) == lines


@pytest.mark.parametrize(
    ("column", "ending"),
    [
        (prop("a", requried=True), "did you mean `required`?"),
        (prop("a", deprecated=True), "(v3.2.0 allows it)"),
    ],
)
def test_the_message_says_what_would_be_valid(column, ending):
    (found,) = [f for f in lint(with_column("v3.1.0", column)) if f.rule == "contract.schema"]
    assert found.message.endswith(ending)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_random_change_gives_only_located_findings(name):
    mutator = Mutator({name: SAMPLES[name]})
    results = [(text, lint(text)) for text in (mutator.mutate(seed).text for seed in range(60))]
    assert all(f.span.line <= len(text.splitlines()) for text, found in results for f in found)
    assert 15 < sum(bool(found) for _, found in results) < 60


def test_a_contract_in_json_is_checked_as_in_yaml():
    text = with_column("v3.1.0", prop("email", "text"))
    as_json = json.dumps(yaml.safe_load(text), indent=1)
    messages = [found.message for found in lint(as_json, "shop.json")]
    assert messages == [found.message for found in lint(text)] != []
    assert [found.rule for found in lint(as_json[:-1], "shop.json")] == ["file.unreadable"]
    assert lint('{"apiVersion": "apps/v1", "kind": "Deployment"}', "other.json") == []
