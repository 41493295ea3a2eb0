"""What differs between two versions of one contract."""

import pytest

from tests.breaking.scenario import judge
from tests.formats.odcs.contracts import odcs, prop, table

WIDENED, NARROWED, CHANGED = (
    [("c", f"type_{kind}")] for kind in ("widened", "narrowed", "changed")
)


def changes(before, after):
    outcome = judge({"shop.yaml": before}, {"shop.yaml": after})
    assert outcome.findings == []
    return [(change.column, change.kind) for change in outcome.changes]


def column(types):
    logical, _, physical = types.partition("/")
    return prop("c", logical, physical)


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("integer/int", "integer/bigint", WIDENED),
        ("integer/bigint", "integer/INT4", NARROWED),
        ("number/decimal(10,2)", "number/NUMERIC(12, 2)", WIDENED),
        ("string/string", "string/VARCHAR", []),
        ("string/varchar[50]", "string/varchar(60)", WIDENED),
        ("/int", "/text", WIDENED),
        ("integer/int", "integer/text", WIDENED),
        ("integer/int", "string/text", CHANGED),
        ("string/text", "integer/int", CHANGED),
        ("integer", "number", WIDENED),
        ("number", "integer", NARROWED),
        ("string", "date", CHANGED),
        ("date", "timestamp", WIDENED),
        ("string/text", "date/text", CHANGED),
        ("string/varchar(9)", "date/varchar(10)", CHANGED),
        ("integer/Flag", "boolean/Flag", CHANGED),
        ("number/int", "integer/int", []),
        ("date/timestamp", "timestamp/timestamp", []),
        # Saying more, or less, about a column does not change it.
        ("integer", "integer/smallint", []),
        ("string/varchar(9)", "string", []),
        ("/text", "date/text", []),
        ("date", "/text", []),
        ("number", "/int", []),
        ("", "integer/int", []),
        ("string", "/int", CHANGED),
        ("integer", "date/date", CHANGED),
        ("array/int[]", "array/array<bigint>", WIDENED),
        ("object/json", "object/bytea", CHANGED),
        ("object", "string", CHANGED),
        ("array", "object", CHANGED),
    ],
)
def test_like_is_compared_with_like(before, after, expected):
    assert changes(*(odcs(table("t", column(types))) for types in (before, after))) == expected


@pytest.mark.parametrize(
    ("logical", "before", "after", "expected"),
    [
        ("string", {"maxLength": 50}, {"maxLength": 10}, NARROWED),
        ("integer", {"format": "i32"}, {"format": "i64"}, WIDENED),
        ("integer", {}, {"format": "i8"}, []),
    ],
)
def test_logical_sizes(logical, before, after, expected):
    versions = (prop("c", logical, logicalTypeOptions=each) for each in (before, after))
    assert changes(*(odcs(table("t", each)) for each in versions)) == expected


def test_nested_properties():
    def lines(*members, **more):
        items = {"logicalType": "object", "properties": list(members), **more}
        return odcs(table("t", prop("lines", "array", "array", items=items)))

    odd = prop("odd", "string", "what <is this")
    before = lines(
        odd,
        prop("sku", "string", required=True),
        prop("qty", "integer", "int"),
        prop("box", "object", properties=[prop("w"), prop("h")]),
    )
    after = lines(
        odd,
        prop("sku", "string", "varchar(9)"),
        prop("qty", "integer", "bigint"),
        prop("box", "object", properties=[prop("w", "number"), prop("d")]),
        logicalTypeOptions={"required": ["qty"]},
    )
    assert sorted(changes(before, after)) == [
        ("lines.box.d", "column_added"),
        ("lines.box.h", "column_removed"),
        ("lines.qty", "made_required"),
        ("lines.qty", "type_widened"),
        ("lines.sku", "made_nullable"),
    ]


MEMBERS = [prop("a", "integer"), prop("b", "string")]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (prop("c", physical="struct<a:int,b:text>"), prop("c", "object", properties=MEMBERS[:1])),
        (prop("c", "object", "struct<a:int,b:text>"), prop("c", "object", "struct<a:int>")),
        (prop("c", properties=MEMBERS[1:]), prop("c", "object")),
        (prop("c", items={"properties": MEMBERS[1:]}), prop("c", "array")),
        (
            prop("c", "object", "struct<a:int,b:text>", properties=MEMBERS),
            prop("c", "object", "struct<a:int>", properties=MEMBERS[:1]),
        ),
    ],
)
def test_a_member_is_removed_once_however_it_is_written(before, after):
    assert changes(odcs(table("t", before)), odcs(table("t", after))) == [("c.b", "column_removed")]


def test_members_may_move_from_the_physical_type_to_properties():
    before = prop("c", "object", "struct<a:int,b:text>")
    after = prop("c", "object", properties=MEMBERS)
    assert changes(odcs(table("t", before)), odcs(table("t", after))) == []


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        (table("t", prop("c", primaryKey=True)), [("c", "made_nullable")]),
        (table("t", prop("c", required=True)), [(None, "key_changed")]),
        (table("t", prop("nicer", physicalName="C", required=True, primaryKey=True)), []),
        (table("nicer", prop("c", required=True, primaryKey=True), physicalName="t"), []),
        (
            table("t", prop("c", required=True, primaryKey=True), physicalName="t_v2"),
            [(None, "asset_removed")],
        ),
    ],
)
def test_names_keys_and_required(after, expected):
    before = table("t", prop("c", required=True, primaryKey=True))
    assert changes(odcs(before), odcs(after)) == expected


def server(type="snowflake", **more):
    return {"server": "s", "type": type, "database": "prod", "schema": "sales", **more}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ([], [server()], []),
        ([server()], [], []),
        ([server()], [server(), server("bigquery", database="dev")], []),
        ([server()], [server(schema="old")], [(None, "asset_removed")]),
    ],
)
def test_servers(before, after, expected):
    orders = table("t", prop("a", physical="int"), prop("b", physical="timestamp"))
    assert changes(odcs(orders, servers=before), odcs(orders, servers=after)) == expected


def test_the_server_settles_what_a_type_means():
    versions = (table("t", prop("c", physical=type)) for type in ("NUMBER(38,0)", "INT"))
    assert changes(*(odcs(each, servers=[server()]) for each in versions)) == []


def test_the_spelling_that_waivers_hash_is_fixed():
    address = prop("c", "object", "jsonb", properties=[prop("Zip", "string", required=True)])
    before = odcs(table("t", address, prop("n", "integer", "int8"), prop("kept")))
    outcome = judge({"shop.yaml": before}, {"shop.yaml": odcs(table("t", prop("kept")))})
    assert [change.before for change in outcome.changes] == [
        "json as struct<zip:any as string not null>",
        "bigint as integer",
    ]


@pytest.mark.parametrize(("is_key", "expected"), [(False, [("c", "key_changed")]), (True, [])])
def test_losing_unique_matters_unless_the_key_says_the_same(is_key, expected):
    unique, plain = (odcs(table("t", prop("c", primaryKey=is_key, unique=u))) for u in (True, None))
    assert changes(unique, plain) == expected
    assert changes(plain, unique) == []


@pytest.mark.parametrize("odd", [{"logical": "int as text"}, {"physical": "map2<int,2)>"}])
def test_a_strange_type_hides_no_other_member(odd):
    versions = ([prop("a", **odd), *more] for more in ([prop("b")], []))
    before, after = (odcs(table("t", prop("c", properties=each))) for each in versions)
    assert changes(before, after) == [("c.b", "column_removed")]
