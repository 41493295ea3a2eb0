"""lakelint says of each sample what Duckle 0.7.4 was seen to do with it."""

import json
from pathlib import Path

import pytest

from lakelint.checks.context import Context
from lakelint.documents import Documents
from tests.breaking.scenario import faults, judge
from tests.formats.duckle.samples import SAMPLES, orders_without, producers
from tests.memory_tree import MemoryTree

OBSERVED = json.loads(Path(__file__).with_name("observed.json").read_text())
NAMED_BY_DATA = ("xf.pivot",)
# They go on without their input, and give nulls or empty text.
FAIL_SILENTLY = ("xf.ai.chunk", "xf.ai.pii", "xf.jq")


@pytest.mark.parametrize("name", SAMPLES)
def test_the_columns_are_those_that_duckle_writes(name):
    files = producers() | {"use.json": SAMPLES[name]}
    graph = Context(Documents(MemoryTree(files))).graph
    (job,) = graph.catalog.in_file("use.json")
    output = graph.output(job.tables[0])
    known, written = set(output.schema.columns), set(OBSERVED[name]["columns"])
    assert known < written if name.startswith(NAMED_BY_DATA) else known == written
    assert faults(files) == []


@pytest.mark.parametrize("name", SAMPLES)
def test_a_removal_is_breaking_if_the_pipeline_then_fails(name):
    files, expected = producers() | {"use.json": SAMPLES[name]}, OBSERVED[name]["runs without"]
    if name.startswith(FAIL_SILENTLY):
        expected = {column: column not in name for column in expected}
    outcomes = {column: judge(files, producers(orders_without(column))) for column in expected}
    assert {c: not any(x.broken for x in o.changes) for c, o in outcomes.items()} == expected
