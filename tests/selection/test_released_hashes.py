"""A change that release 0.1.0 could waive keeps its hash, though its types are now read better.

released_hashes.json holds what that release printed for these files, but for compatible changes.
"""

import json
from itertools import product
from pathlib import Path

import pytest

from tests.breaking.scenario import judge
from tests.formats.dbt.projects import contracted, project
from tests.formats.odcs.contracts import odcs, prop, table

RELEASED = Path(__file__).with_name("released_hashes.json")
TEXT = {"logicalType": "string"}
MAP = {"logicalType": "map", "map": {"key": TEXT, "value": TEXT}}
VECTOR = {"logicalType": "vector", "logicalTypeOptions": {"dimensions": 3}}
SHAPES = [
    TEXT,
    MAP,
    MAP | {"physicalType": "jsonb"},
    VECTOR,
    {"logicalType": "array", "items": MAP},
    {"logicalType": "object", "properties": [prop("m") | VECTOR]},
]
CLICKHOUSE = ["Int8", "Int32", "Nullable(Int64)", "Array(Nullable(Int8))", "DateTime64(3)"]
POSTGRES = ["float", "real", "numeric", "int"]


def in_odcs(server):
    servers = [{"server": "a", "type": server, "database": "lake"}]

    def written(types):
        facts = (t if isinstance(t, dict) else {"physicalType": t} for t in types.values())
        columns = (prop(name) | each for name, each in zip(types, facts, strict=True))
        return {"c.yaml": odcs(table("t", *columns), apiVersion="v3.2.0", servers=servers)}

    return written


def in_dbt(path, text):
    sql = {"models/orders.sql": "select * from {{ source('raw', 'orders') }}"}
    return lambda types: project(settings="profile: p") | sql | contracted(**types) | {path: text}


PROFILE = "p: {target: a, outputs: {a: {type: %s}}}"
CASES = {
    "shapes": (SHAPES, in_odcs("postgres")),
    "odcs on clickhouse": (CLICKHOUSE, in_odcs("clickhouse")),
    "dbt on clickhouse": (CLICKHOUSE, in_dbt("profiles.yml", PROFILE % "clickhouse")),
    "dbt with its profile elsewhere": (POSTGRES, in_dbt("ci/profiles.yml", PROFILE % "postgres")),
}


def files(case):
    """A column for each pair of types, and one of each type that is removed."""
    types, written = CASES[case]
    pairs = {f"c{n}": pair for n, pair in enumerate(product(types, [*types, None]))}
    return [written({name: pair[n] for name, pair in pairs.items() if pair[n]}) for n in (0, 1)]


@pytest.mark.parametrize("case", CASES)
def test_hashes_are_as_they_were(case):
    released = json.loads(RELEASED.read_text())[case]
    hashes = [change.hash for change in judge(*files(case)).changes]
    assert len(released) > len(CASES[case][0])
    assert {change: hash for change, hash in released.items() if hash not in hashes} == {}
    assert len(set(hashes)) == len(hashes)


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("Int32", "Int8", ["type_narrowed"]),
        ("UInt128", "Int256", ["type_widened"]),
        ("String", "LowCardinality(String)", []),
        ("Int32", "Nullable(Int64)", ["made_nullable", "type_widened"]),
        ("Array(Nullable(String))", "Array(String)", ["made_required"]),
        ("LowCardinality(Nullable(String))", "Nullable(String)", []),
        ("Decimal(9, 2)", "Decimal64(2)", ["type_widened"]),
        ("DateTime64(6)", "DateTime", ["type_narrowed"]),
        ("Date32", "Date", ["type_narrowed"]),
        ("String", "FixedString(2)", ["type_narrowed"]),
    ],
)
@pytest.mark.parametrize("case", ["odcs on clickhouse", "dbt on clickhouse"])
def test_clickhouse_types(case, before, after, expected):
    written = CASES[case][1]
    changes = judge(written({"c": before}), written({"c": after})).changes
    assert [change.kind for change in changes] == expected
