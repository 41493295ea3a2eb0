import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lakelint.model.types import canonical, compare_types, has_member
from lakelint.model.types.parser import MAX_DEPTH

# Waiver hashes cover these spellings. Changing one would void waivers that users have stored.
SPELLINGS = {
    "boolean": ["bool", "BOOLEAN"],
    "tinyint": ["byte", "tinyint(1)"],
    "smallint": ["short", "int2"],
    "int": ["integer", "int32", "INT4", "int(11)", "serial", "int not null"],
    "bigint": ["long", "INT64", "int8"],
    "hugeint": ["int128"],
    "uint": ["uinteger", "int unsigned"],
    "float": ["real", "float32", "float(24)"],
    "double": ["float64", "double  precision", "float(53)"],
    "decimal": ["numeric", "number"],
    "decimal(12,2)": ["DECIMAL(12, 2)", "numeric (12,2)", "number(12,2)", "bignumeric(12,2)"],
    "decimal(9,0)": ["decimal(9)"],
    "string": ["text", "varchar", "char", "character varying", "varchar(max)", "string collate x"],
    "varchar(10)": ["character varying(10)", "STRING(10)", "nvarchar(10)"],
    "char(2)": ["character(2)"],
    "binary": ["bytes", "bytea", "blob", "varbinary(max)"],
    "date": ["DATE"],
    "time": ["time without time zone"],
    "timestamp": ["datetime", "timestamp(6)", "timestamp without time zone"],
    "timestamp_ntz": ["TIMESTAMP_NTZ"],
    "timestamp_tz(3)": ["timestamp(3) with time zone", "timestamptz(3)"],
    "json": ["jsonb"],
    "array<int>": ["integer[]", "int[3]", "ARRAY(INT)", "list<int32>", "int array"],
    "map<string,bigint>": ["MAP(VARCHAR, BIGINT)", "map< text , long >"],
    "struct<a:int,b:array<string>>": [
        "STRUCT<b ARRAY<STRING>, a INT OPTIONS(description='x, y>')>",
        'struct("A" integer, b varchar[])',
        "struct<`a`: int COMMENT 'it''s a', b: array<text>>",
        "object(a int, b array(varchar))",
    ],
    "struct<`first name`:string not null>": ["struct<first name: text NOT NULL>"],
    "struct<_field_1:bigint,_field_2:string>": ["struct<int64, string>"],
    "geography(point,4326)": ["GEOGRAPHY(Point, 4326)"],
    "`struct < a : b < 2 ) > >`": ["struct<a:b<2)>>"],
    "`struct < a`": ["STRUCT<a"],
}


@pytest.mark.parametrize(("expected", "spellings"), SPELLINGS.items())
def test_synonyms_have_one_spelling(expected, spellings):
    for spelling in (expected, *spellings):
        assert canonical(spelling) == expected
        assert compare_types(spelling, expected) == []


@pytest.mark.parametrize(
    ("dialect", "written", "expected"),
    [
        ("olc", "number", "double"),
        ("olc", "struct<a:decimal,b:decimal(4,2)>", "struct<a:double,b:decimal(4,2)>"),
        ("duckle", "decimal", "decimal(18,4)"),
        ("duckdb", "varchar(3)", "string"),
        ("duckdb", "numeric", "decimal(18,3)"),
        ("snowflake", "int", "decimal(38,0)"),
        ("snowflake", "number", "decimal(38,0)"),
        ("snowflake", "float", "double"),
        ("snowflake", "varchar(16777216)", "string"),
        ("snowflake", "datetime", "timestamp(9)"),
        ("snowflake", "timestamp_ntz(9)", "timestamp(9)"),
        ("bigquery", "integer", "bigint"),
        ("bigquery", "numeric", "decimal(38,9)"),
        ("bigquery", "timestamp", "timestamp_tz"),
        ("bigquery", "datetime", "timestamp"),
        ("postgres", "float", "double"),
        ("postgres", "numeric", "decimal(max)"),
        ("databricks", "decimal", "decimal(10,0)"),
        ("no such dialect", "float", "float"),
    ],
)
def test_a_dialect_settles_its_own_words(dialect, written, expected):
    assert canonical(written, dialect) == expected == canonical(expected)


KINDS = {
    "type_widened": """
        int > bigint; int > double; smallint > float; int > decimal(12,2); float > double;
        uint > bigint; decimal(9,0) > int; decimal(12,2) > decimal(14,4); int > decimal;
        decimal(38,9) > decimal(max); varchar(5) > varchar(6); varchar(5) > text;
        char(2) > varchar(2); bigint > string; bool > string; json > string; int > varchar(11);
        date > timestamp; timestamp(3) > timestamp; bytes(4) > bytes; int[] > long[];
        map<int,int> > map<long,long>; enum('a') > enum('a','b')""",
    "type_narrowed": """
        bigint > int; int > uint; uint > int; double > float; double > int; decimal(10,0) > int;
        decimal(12,2) > decimal(14,1); decimal(10,2) > decimal(10,4); int > decimal(11,2);
        bigint > decimal(18,4); bigint > decimal; decimal > decimal(38,9); text > varchar(9);
        varchar(6) > varchar(5); varchar(2) > char(2); timestamp > date;
        timestamp > timestamp(3); map<long,int> > map<int,long>""",
    "type_changed": """
        varchar > int; bigint > double; int > float; decimal(4,2) > double; double > decimal(38,9);
        binary > string; int > varchar(10); string > json; int > bool; timestamp > timestamp_tz;
        date > time; int > int[]; int[] > string; struct<a:int> > string; struct<a:int> > json;
        geography > string; geography > geometry; array<int> > array; struct<a:int> > struct<a""",
}


@pytest.mark.parametrize(
    ("kind", "pair"),
    [(kind, pair.strip()) for kind, pairs in KINDS.items() for pair in pairs.split(";")],
)
def test_only_what_holds_every_value_is_a_widening(kind, pair):
    before, after = pair.split(" > ")
    assert compare_types(before, after) == [((), kind, canonical(before), canonical(after))]


EXTREMES = {
    **{
        name: [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1]
        for name, bits in {"tinyint": 8, "smallint": 16, "int": 32, "bigint": 64}.items()
    },
    **{name: [0, 2**bits - 1] for name, bits in {"utinyint": 8, "uinteger": 32}.items()},
    **{
        f"decimal({whole + scale},{scale})": [f"{s}{'9' * whole}.{'9' * scale}0" for s in "+-"]
        for whole in (2, 3, 7, 8, 9, 10, 15, 16, 18, 19)
        for scale in (0, 2)
    },
}


def test_numeric_widenings_agree_with_duckdb():
    database = duckdb.connect()
    for before, values in EXTREMES.items():
        for after in [*EXTREMES, "float", "double"]:
            if before == after:
                continue
            trips = [
                f"try_cast(try_cast('{value}'::{before} as {after}) as {before})"
                f" is not distinct from '{value}'::{before}"
                for value in values
            ]
            survives = database.execute(f"select {' and '.join(trips)}").fetchone()[0]
            widened = compare_types(before, after)[0].kind == "type_widened"
            # A fraction may come back from a float only because it is rounded twice.
            if widened or not (after in ("float", "double") and before.endswith(",2)")):
                assert widened == survives, (before, after)


def test_members_are_compared_at_any_depth():
    before = "struct<a:wat(1),gone:struct<x:int>,l:array<struct<n:int,m:map<int,struct<v:text>>>>>"
    after = "struct<l:array<struct<N:long,m:map<int,struct<v:int>>>>,new:bool,a:wat(1)>"
    assert compare_types(before, after) == [
        (("gone",), "column_removed", "struct<x:int>", ""),
        (("l", "m", "v"), "type_changed", "string", "int"),
        (("l", "n"), "type_widened", "int", "bigint"),
        (("new",), "column_added", "", "boolean"),
    ]


def test_members_may_be_required():
    assert compare_types("struct<a:int not null,b:int>", "struct<a:int,b:int not null>") == [
        (("a",), "made_nullable", "required", "nullable"),
        (("b",), "made_required", "nullable", "required"),
    ]


@pytest.mark.parametrize("shape", ["struct<a:{}>", "array<{}>", "{}[]"])
@pytest.mark.parametrize(
    ("depth", "kind"), [(MAX_DEPTH, "type_widened"), (MAX_DEPTH * 30, "type_changed")]
)
def test_past_the_depth_limit_no_change_is_compatible(shape, depth, kind):
    start, end = shape.split("{}")
    before, after = (start * depth + leaf + end * depth for leaf in ("int", "long"))
    assert [difference.kind for difference in compare_types(before, after)] == [kind]


@pytest.mark.parametrize(
    ("type", "member", "expected"),
    [
        ("struct<a:struct<b:int>>", ("A", "b"), True),
        ("struct<a:struct<b:int>>", ("a", "c"), False),
        ("array<struct<a:int>>", ("a",), True),
        ("struct<a:json>", ("a", "b"), None),
        ("map<string,int>", ("a",), None),
        ("struct", ("a",), None),
        ("int", (), True),
    ],
)
def test_has_member(type, member, expected):
    assert has_member(type, member) is expected


WORDS = "struct array map int decimal varchar a not null 1 -1 < > ( ) [ ] , : ' ` \""
TEXTS = st.lists(st.sampled_from(WORDS.split(" ")), max_size=12).map(" ".join)


@given(TEXTS, TEXTS)
def test_any_text_compares(before, after):
    assert canonical(canonical(before)) == canonical(before)
    assert bool(compare_types(before, after)) == (canonical(before) != canonical(after))
