"""Maps, vectors and variables."""

import pytest

from tests.breaking.scenario import judge, standing
from tests.formats.odcs.contracts import odcs, prop, table

TEXT, NUMBER = {"logicalType": "string"}, {"logicalType": "integer"}


def mapping(value, key=TEXT):
    return prop("c", "map", map={"key": key, "value": value})


def record(*names):
    return {"logicalType": "object", "properties": [prop(name, "integer") for name in names]}


def vector(**options):
    return prop("c", "vector", logicalTypeOptions={"dimensions": 3} | options)


def contract(*columns, **more):
    return odcs(table("parcels", prop("id"), *columns), apiVersion="v3.2.0", **more)


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (mapping(NUMBER), mapping({"logicalType": "boolean"}), [("c", "type_changed")]),
        (mapping(NUMBER), mapping({"logicalType": "number"}), [("c", "type_widened")]),
        (mapping(NUMBER), mapping(NUMBER, key=NUMBER), [("c", "type_changed")]),
        (mapping(NUMBER), mapping(NUMBER, key=TEXT | {"physicalType": "text"}), []),
        (mapping(record("a", "b")), mapping(record("a")), [("c.b", "column_removed")]),
        (mapping(NUMBER), mapping(NUMBER | {"description": "Grams"}), []),
        (prop("c", "map"), mapping(NUMBER), []),
        (vector(), vector(dimensions=4), [("c", "type_changed")]),
        (vector(), vector(elementType="int8"), [("c", "type_changed")]),
        (vector(), vector(elementType="float32", normalized=True), []),
        (prop("c", "vector"), vector(), []),
    ],
)
def test_the_shape_of_a_map_or_vector_is_compared(before, after, expected):
    changes = judge({"c.yaml": contract(before)}, {"c.yaml": contract(after)}).changes
    assert [(change.column, change.kind) for change in changes] == expected


def removal(column, schema, consumers=None):
    servers = [{"server": "a", "type": "postgres", "database": "lake", "schema": schema}]
    base = {"c.yaml": contract(column, servers=servers), **(consumers or {})}
    (change,) = judge(base, {"c.yaml": contract(servers=servers)}).changes
    return change


@pytest.mark.parametrize(
    ("schema", "database", "is_broken"),
    [
        ("${SCHEMA}", "lake", True),
        ("${SCHEMA:-public}", "lake", True),
        ("depot_${ENV}", "lake", True),
        ("${SCHEMA}", "other", False),
        ("public", "lake", False),
    ],
)
def test_a_variable_may_be_any_schema(schema, database, is_broken):
    rule = {"type": "sql", "query": f"select max(c) from {database}.depot_prod.parcels"}
    user = odcs(table("totals", quality=[rule]))
    change = removal(prop("c"), schema, {"user.yaml": user})
    assert standing(change) == ({"user": "broken"} if is_broken else {})


@pytest.mark.parametrize(
    ("column", "schema", "released"),
    [
        (mapping(record("a")), "public", "1c9821c7ad6fd228"),
        (vector(), "public", "6d5b3356da21f0d5"),
        (prop("c", "array", items=mapping(NUMBER)), "${SCHEMA}", "b1cde3c13b843ff5"),
    ],
)
def test_a_removal_has_the_hash_that_the_first_release_gave_it(column, schema, released):
    assert removal(column, schema).hash == released
