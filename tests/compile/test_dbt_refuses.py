"""What dbt-core 1.11 refuses, each beside the nearest project that it builds."""

import pytest

from tests.breaking.scenario import compiled, judge
from tests.formats.dbt.projects import named, on

BLOCK = "{% docs id %}The key.{% enddocs %}"
MACRO = "{% macro m(x, y=1) %}{{ x }}{% endmacro %}"
SOME_PACKAGE = "packages: [{package: example/feeds, version: 1}]"
UTILS = "packages: [{package: dbt-labs/dbt_utils, version: 1}]"


def column(text, **files):
    head = "models:\n  - name: orders\n    columns:\n      - name: id\n        "
    return {"models/orders.yml": head + text, "models/docs.md": BLOCK, **named(files)}


def described(text, **files):
    return column(f'description: "{text}"', **files)


def calling(call, macro=MACRO):
    return {"macros/m.sql": macro, "models/b.sql": f"select {{{{ {call} }}}} as a"}


def reading(call):
    return {"models/b.sql": f"select id from {{{{ {call} }}}}"}


MISSING = "{{ doc('key') }}"
KEY = BLOCK.replace("id", "key")
PAIRS = [
    ("unknown-macro", described(MISSING), described("{{ doc('id') }}")),
    ("unknown-macro", described("{{ doc('shop', 'key') }}"), described("{{ doc('shop', 'id') }}")),
    (
        "unknown-macro",
        described(MISSING, packages_dot_yml=UTILS),
        described(MISSING, packages_dot_yml=SOME_PACKAGE),
    ),
    (
        "unknown-macro",
        described(MISSING, docs__a_dot_md=KEY),
        described(MISSING, docs__a_dot_md=KEY, dbt_project_dot_yml="name: s\ndocs-paths: [docs]"),
    ),
    (
        "unknown-macro",
        described(MISSING, models__a_dot_md="{# " + KEY + " #}"),
        described("{% raw %}" + MISSING + "{% endraw %}"),
    ),
    ("syntax", described("{{ doc('id' }}"), described("like {{ anything }}")),
    ("defined-twice", column("", models__a_dot_md=BLOCK), column("", models__a_dot_md=KEY)),
    ("file.unreadable", {"models/a.md": "{% docs a %} text"}, {"README.md": "{% docs a %} text"}),
    ("unknown-macro", column("tests: [not_nul]"), column("tests: [not_null]")),
    (
        "unknown-macro",
        column("tests: [unqiue]", packages_dot_yml=UTILS),
        column("tests: [not_constant]", packages_dot_yml=UTILS),
    ),
    (
        "unknown-macro",
        column("tests: [{accepted_values: {value: [1]}}]"),
        column("tests: [{accepted_values: {arguments: {values: [1]}, config: {where: id > 0}}}]"),
    ),
    (
        "unknown-macro",
        column("""tests: [{relationships: {to: "ref('orders')"}}]"""),
        column("""tests: [{relationships: {to: "ref('orders')", field: id, severity: warn}}]"""),
    ),
    (
        "syntax",
        column("tests: [{accepted_values: null, values: [1]}]"),
        column("tests: [{test_name: accepted_values, name: one, values: [1]}]"),
    ),
    ("defined-twice", column("tests: [unique, unique]"), column("tests: [unique, not_null]")),
    ("unknown-macro", calling("m(1, z=2)"), calling("m(1, y=2)")),
    (
        "unknown-macro",
        calling("m(1, x=2)"),
        calling("m(1, z=2)", MACRO.replace("x }", "kwargs.z }")),
    ),
    ("unknown-macro", calling("m(1, 2, 3)"), calling("m(1, 2, 3) if target.name == 'a' else 1")),
    ("unknown-macro", calling("'1' | lowr"), calling("'1' | lower")),
    ("unknown-macro", reading("source('orders')"), reading("source('raw', 'orders')")),
    ("unknown-macro", reading("ref(orders)"), reading("ref(var('name'))")),
    ("syntax", {"models/b.sql": "select id from { ref('orders') }"}, reading("ref('orders')")),
    ("file.unreadable", {"seeds/s.csv": "a,b\n1,2,3\n"}, {"seeds/s.csv": 'a,b\n1,"2,3"\n'}),
]


def errors(findings):
    return [f.rule.removeprefix("compile.") for f in findings if f.severity.value == "error"]


@pytest.mark.parametrize(("code", "fails", "builds"), PAIRS)
def test_each_is_an_error_and_its_neighbour_is_not(code, fails, builds):
    start = on("duckdb", None)
    assert errors(compiled(start | fails).findings) == [code]
    assert errors(compiled(start | builds).findings) == []


def test_deleting_a_docs_block_that_is_used_blocks_the_change():
    files = on("duckdb", None) | described("{{ doc('id') }}")
    assert errors(judge(files, {"models/docs.md": KEY}).findings) == ["unknown-macro"]
    assert judge(files, {"models/docs.md": BLOCK + KEY}).findings == []
