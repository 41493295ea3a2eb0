"""Cubes that are written in JavaScript."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lakelint.workspace import Workspace
from tests.breaking.scenario import catalog_of, compiled, faults
from tests.formats.dashboards.test_cube import STORES
from tests.formats.dashboards.warehouse import removal, underlined, users, warehouse
from tests.oracle.trials import checkout_of

BROKEN, NONE = {"o.f": "broken"}, {}
F = "dimensions: { f: { sql: `amount`, type: `number` } }"


def cube(body=F, source="sqlTable: `analytics.orders`", before=""):
    return {"model/o.js": f"{before}\ncube(`o`, {{\n  {source},\n  {body},\n}});\n"}


def field(sql):
    return f"dimensions: {{ f: {{ sql: {sql}, type: 'number' }}, amount: {{ sql: 'id' }} }}"


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("`amount`", BROKEN),
        ("'amount * 2'", BROKEN),
        (r"`${CUBE}.\`amount\``", BROKEN),
        (r'"1 + \"amount\""', BROKEN),
        ("(CUBE) => `\n  1 + ${CUBE}.amount`", BROKEN),
        ("`${FILTER_PARAMS.o.g.filter('amount')}`", BROKEN),
        ("`${amount} + ${CUBE.amount}`", NONE),
        ("`'amount' || city` /* sql: `amount` */", NONE),
        ("`${column}`", {"o.f": "revalidate"}),
        ("`${names.of(`a ${b}`)}`", {"o.f": "revalidate"}),
        ("column", {"o": "revalidate"}),
        ("net('amount')", {"o": "broken"}),
    ],
)
def test_what_reads_a_column(sql, expected):
    files = cube(field(sql))
    assert users(files) == expected
    assert all("amount" in underlined(files, each.span) for each in removal(files).broken)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("sql_table: 'analytics.orders'", BROKEN),
        ("sql: `SELECT * FROM analytics.orders`", {"o.f": "impacted"}),
        ("sql: `select id from analytics.orders where amount > ${least}`", {"o": "broken"}),
        ("sqlTable: `analytics.stores`", NONE),
        ("sql: `select * from ${schema}.stores`", NONE),
        ("sql: `select * from ${schema}.orders`", {"o.f": "revalidate"}),
        ("sqlTable: `${table}`", {"o.f": "revalidate"}),
        ("sql: `select * from analytics.${table}`", {"o.f": "revalidate"}),
        ("sql: `select a from analytics.${table} where b`", {"o": "revalidate"}),
        ("sql: query()", {"o": "revalidate", "o.f": "revalidate"}),
    ],
)
def test_which_table_it_reads(source, expected):
    assert users(cube(source=source)) == expected


def test_joins_parents_and_views_cross_the_two_languages():
    files = STORES | cube("joins: { s: { sql: `${CUBE}.store_id = ${s}.id` } }, " + F)
    files["model/more.js"] = """
        cube('child', { extends: s, measures: { m: { filters: [{ sql: `${town} > ''` }] } } });
        view(`v`, { cubes: [{ joinPath: o.s, includes: [`town`] }] });"""
    assert users(files, "stores.id") == users(files, "orders.store_id") == {"o.s": "broken"}
    assert users(files, "stores.city") == {
        **dict.fromkeys(("s.town", "child.town"), "broken"),
        **dict.fromkeys(("child.m", "v"), "impacted"),
    }


@pytest.mark.parametrize(
    "body",
    ["dimensions: made(names)", "dimensions: { ...shared }", "...more", "measures: { [a]: {} }"],
)
def test_what_code_makes_is_searched_for_the_name(body):
    files = cube(body, before="const names = ['amount']; // 'city'")
    assert (users(files), users(files, "orders.city")) == ({"o": "broken"}, {"o": "revalidate"})
    assert users(files, "stores.city") == NONE
    assert faults(files) == [("not-analysed", "model/o.js")]


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ("const a = `amount`;", BROKEN),
        ("const a = 'id'", NONE),
        ("const a = 'id' + b;", {"o": "revalidate"}),
        ("let a = 'id'; a = b;", {"o": "revalidate"}),
    ],
)
def test_a_constant_stands_for_its_string(before, expected):
    assert users(cube(field("a"), before=before)) == expected


def test_code_that_holds_no_sql_leaves_no_doubt():
    before = "import x from 'y'; const a = /[`'/]/.test(b) ? c / 2 : d / 3;"
    files = cube(f"{F}, title: named(x), public: a, meta: {{ ...x }}", before=before)
    assert (users(files), users(files, "orders.city"), faults(files)) == (BROKEN, NONE, [])


def test_a_cube_that_is_given_no_literal_is_searched():
    text = "const o = { sql: `select amount from analytics.orders` };\ncube('o', o);"
    assert users({"o.js": text}) == {"o.js": "broken"}
    assert users({"o.js": text}, "stores.city") == NONE
    assert users({"o.js": "cube('o', require('./o'));"}) == {"o.js": "revalidate"}


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_any_line_end_ends_a_comment(ending):
    ((path, text),) = cube(field("'1 + \\\n amount'"), before="// A cube.").items()
    assert users({path: text.replace("\n", ending)}) == BROKEN


@pytest.mark.parametrize("path", ["model/o.ts", "model/o.mjs"])
def test_a_changed_cube_that_is_not_read_is_reported(path):
    def reported(before, after):
        checkout = checkout_of(warehouse() | before, warehouse() | after)
        found = Workspace(checkout, use_cache=False).check(["breaking"]).findings
        return [(each.rule, each.span.path) for each in found]

    (text,) = cube(before="const n: number = 1;").values()
    assert reported({}, {path: text}) == [("change.not-compared", path)]
    assert reported({}, {path: "const n: number = cube(2);"}) == []
    assert reported({path: text}, {}) == reported({path: text}, {path: text}) == []


def test_compile_finds_an_unknown_column():
    assert faults(warehouse() | cube(field("`amout`"))) == [("unknown-column", "model/o.js")]


@pytest.mark.parametrize(
    "text",
    [
        "const q = { sql: 'a' }; function cube(x) { return x ** 3 } cube(2); a.cube('b', {})",
        "const q = { sql: `cube('a', { sql: 'b' })` } // cube('a', {})",
        "const q = { sql: cube(1) }; const a = <p>it's</p>",
    ],
)
def test_other_javascript_is_passed_over(text):
    assert catalog_of({"app.js": text}).outlines == {}


@pytest.mark.parametrize("text", ["sql: `a", "sql: 'a", "sql: [", "sql: ]", "sql: " + "[" * 500])
def test_a_cube_that_does_not_parse_is_a_located_error(text):
    (finding,) = compiled({"o.js": f"cube('o', {{\n{text} }})"}).findings
    assert (finding.rule, finding.span.line) == ("file.unreadable", 2)


PIECES = "sql: dimensions: extends: joins: f: {} {f:{}} [] () => , ... o . `a` `${o}` `${` } ` '' /"


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=7), st.integers(0, 2))
def test_no_text_crashes_it(pieces, where):
    text = " ".join(pieces)
    files = [cube(text), cube(field(text)), cube(source=text)][where]
    codes = {code for code, _ in faults(warehouse() | files)}
    assert codes <= {"file.unreadable", "not-analysed", "syntax", "unknown-column", "unknown-table"}
