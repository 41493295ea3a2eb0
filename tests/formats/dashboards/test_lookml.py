"""LookML as a consumer."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.breaking.scenario import compiled, faults, judge
from tests.formats.dashboards.warehouse import removal, underlined, users, warehouse

BROKEN, NONE = {"o.f": "broken"}, {}


def view(body, name="o", table="analytics.orders"):
    source = f"sql_table_name: {table} ;;" if table else ""
    return {f"{name}.view.lkml": f"view: {name} {{\n{source}\n{body}\n}}\n"}


def field(sql, name="f"):
    return f"dimension: {name} {{\n  sql: {sql} ;;\n}}\n"


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("${TABLE}.amount", BROKEN),
        ('${TABLE}."AMOUNT"', BROKEN),
        ("${TABLE}.`amount`.net", BROKEN),
        ("${TABLE}.amount:net::int + 1", BROKEN),
        ("amount * 2", BROKEN),
        ("o.amount", BROKEN),
        ("${TABLE}.amount is what no engine parses", BROKEN),
        ("(select max(x.amount) from analytics.orders as x)", BROKEN),
        ("(select max(amount) from ${o.SQL_TABLE_NAME})", BROKEN),
        ("(select 1 from analytics.stores s where s.id = o.amount)", BROKEN),
        ("{% if a._in_query %} 1 {% elsif b %} amount {% else %} 2 {% endif %}", BROKEN),
        ("{% if a %} {% if b %} 1 {% else %} amount {% endif %} {% else %} 2 {% endif %}", BROKEN),
        ("{% condition p %} ${TABLE}.amount {% endcondition %}", BROKEN),
        ("${TABLE}.{% parameter p %}", {"o.f": "revalidate"}),
        ("${TABLE}.city = '{% parameter p %}'", NONE),
        ("${TABLE}.city:amount", NONE),
        ("${TABLE}.city.amount", NONE),
        ("${TABLE}.city -- ${TABLE}.amount", NONE),
        ("'${TABLE}.amount' || amount(city)", NONE),
        ("(select max(o.amount) from elsewhere.refunds as o)", NONE),
        ("${amount} + ${other.amount}", NONE),
    ],
)
def test_what_reads_a_column(sql, expected):
    assert users(view(field(sql))) == expected


def test_the_dialect_is_that_of_the_table():
    files = view(field('city = "amount"'))
    assert (users(files), users(files, adapter="bigquery")) == (BROKEN, NONE)


@pytest.mark.parametrize(
    ("body", "name"),
    [
        ("dimension: amount {}", "o.amount"),
        ("measure: amount { type: sum }", "o.amount"),
        ("measure: amount { type: count }", None),
        ("filter: amount { type: number }", None),
        ("dimension: amount { case: { when: { sql: ${TABLE}.id > 1 ;; } } }", None),
        ("dimension: f { case: { when: { sql: 1=1 ;; } when: { sql: amount > 1 ;; } } }", "o.f"),
        ("dimension_group: f { type: duration sql_start: 1 ;; sql_end: o.amount ;; }", "o.f"),
        ("measure: f { sql: 1 ;; sql_distinct_key: ${TABLE}.amount ;; }", "o.f"),
        ("dimension: f { sql: 1 ;; html: ${TABLE}.amount ;; }", None),
    ],
)
def test_where_sql_may_be(body, name):
    assert users(view(body)) == ({name: "broken"} if name else {})


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_use_is_placed_on_its_name_and_followed_through_fields(ending):
    body = field("1 +\n ${TABLE}.amount") + field("${f} * 2", "g") + field("${TABLE}.id", "h")
    body += 'measure: m { type: count filters: [g: ">1"] }'
    files = view(body) | view(field("${alias.g}"), "s", "analytics.stores")
    files["m.model.lkml"] = "explore: s { join: alias { from: o sql_on: ${alias.h} = 1 ;; } }"
    files = {path: text.replace("\n", ending) for path, text in files.items()}
    change = removal(files)
    assert [underlined(files, each.span) for each in change.broken] == ["amount"]
    assert {each.name: underlined(files, each.span) for each in change.impacted} == {
        "dimension o.g": "f",
        "measure o.m": "g",
        "dimension s.f": "g",
    }
    assert change.impacted[-1].route[:3] == ["orders.amount", "view o.f", "view o.g"]


@pytest.mark.parametrize(
    ("table", "tier"),
    [
        ('"DW"."ANALYTICS"."ORDERS"', "broken"),
        ("`dw-1.analytics.orders`", "broken"),
        ("@{schema}.orders", "broken"),
        ("-- if dev -- mine.orders\n -- if prod -- analytics.orders", "broken"),
        ("${base.SQL_TABLE_NAME}", "broken"),
        ("(select * from analytics.orders)", "impacted"),
        ("orders", "revalidate"),
        ("legacy.orders", "revalidate"),
        ("@{unknown}.orders", "revalidate"),
        ("{{ _user_attributes['schema'] }}.orders", "revalidate"),
        ("analytics.{% parameter table %}", "revalidate"),
        ("{% if a %} analytics.orders {% else %} analytics.daily {% endif %}", "revalidate"),
        ("analytics.stores", None),
        ("${o.SQL_TABLE_NAME}", None),
    ],
)
def test_which_table_a_view_reads(table, tier):
    files = view(field("${TABLE}.amount"), table=table) | view("", "base")
    files["manifest.lkml"] = 'constant: schema { value: "analytics" }'
    assert users(files).get("o.f") == tier


def test_a_match_by_name_shows_the_setting_and_yields_to_an_exact_one():
    files = view(field("${TABLE}.amount"), table="analytics_legacy.orders")
    assert "`dbt: {target" in removal(files).revalidate[0].reason
    exact = "{{ config(alias='orders', schema='legacy') }} select 1 as amount"
    assert users(files | {"models/old.sql": exact}) == NONE


def test_a_table_that_goes_or_moves_breaks_the_view_once():
    files = view(field("${TABLE}.amount") + field("${TABLE}.id", "g"))
    assert users(files, "orders") == {"o": "broken"}
    base = warehouse() | files
    moved = {"models/orders.sql": "{{ config(schema='new') }}" + base["models/orders.sql"]}
    assert [[c.name for c in each.broken] for each in judge(base, moved).changes] == [["view o"]]


def test_extends_merges_parameter_by_parameter():
    parent = view("extension: required\n" + field("${TABLE}.amount") + field("city", "amount"), "p")
    child = "extends: [p] dimension: amount { hidden: yes }\n"
    assert users(parent) == NONE
    assert users(parent | view(child, table="")) == BROKEN
    assert users(parent | view(child + field("1"), table="")) == NONE
    assert users(parent | view(child + field("${EXTENDED} + 1"), table="")) == BROKEN
    assert users(parent | view(child, table="analytics.stores")) == NONE


def test_a_parent_in_another_project_leaves_doubt():
    files = view("extends: [remote] dimension: amount {}\n" + field("${TABLE}.amount"))
    assert users(files) == {"o.f": "broken", "o.amount": "revalidate", "o": "revalidate"}


def test_refinements_follow_each_models_includes():
    files = view(field("1"))
    files |= {f"{n}.lkml": f"view: +o {{ {field(sql)} }}" for n, sql in ("a2", ("b", "amount"))}

    def model(*names):
        return "".join(f'include: "{name}"\n' for name in ("/**/o.view", *names))

    assert users(files | {"m.model.lkml": model("a.lkml", "b.lkml")}) == BROKEN
    assert users(files | {"m.model.lkml": model("b.lkml", "a.lkml")}) == NONE
    assert users(files | {"m.model.lkml": model()}) == NONE
    assert users(files | {"m.model.lkml": model(), "n.model.lkml": model("b.lkml")}) == BROKEN


def test_two_projects_may_name_a_view_alike():
    def project(folder, table):
        files = view(field("${TABLE}.city"), table=table) | view(field("${o.f}"), folder, "a.b")
        return {f"{folder}/{p}": text for p, text in (files | {"manifest.lkml": ""}).items()}

    files = project("x", "analytics.orders") | project("y", "analytics.stores")
    assert users(files, "stores.city") == {"o.f": "broken", "y.f": "impacted"}


def test_derived_tables():
    sql = "derived_table: { sql: select sum(orders.amount) as f from ${b.SQL_TABLE_NAME}; ;; }"
    native = "derived_table: { explore_source: o { column: x { field: o.f } column: y {} } }"
    files = view("", "b") | view(sql + "dimension: f {}", table="")
    files |= view(native + "dimension: x {} dimension: y {}", "n", "")
    assert users(files) == {"o": "broken", "o.f": "impacted", "n": "impacted", "n.x": "impacted"}
    assert users(files, "orders.city") == NONE


def test_explores():
    files = view(field("${TABLE}.city")) | view("", "s", "analytics.stores")
    files["m.model.lkml"] = """
        explore: sales { from: o sql_always_where: sales.amount > 0 ;;
          join: shop { from: s sql_on: shop.city = ${sales.f} ;; } }
        explore: +sales { join: shop { type: inner } }"""
    assert users(files) == {"sales": "broken"}
    assert users(files, "stores.city") == {"sales.shop": "broken"}
    assert users(files, "orders.city") == {"o.f": "broken", "sales.shop": "impacted"}


@pytest.mark.parametrize(
    ("sql", "table", "is_fault"),
    [
        ("${TABLE}.amout", "analytics.orders", True),
        ("${TABLE}.amount", "analytics.orders", False),
        ("${TABLE}.amout", "legacy.orders", False),
        ("${TABLE}._PARTITIONTIME", "analytics.orders", False),
        ("of_a_joined_view", "analytics.orders", False),
        ("{% if a %} ${TABLE}.amout {% else %} 1 {% endif %}", "analytics.orders", False),
        ("sum(${TABLE}.amount) / ${missing}", "analytics.orders", False),
    ],
)
def test_compile_needs_proof(sql, table, is_fault):
    found = faults(warehouse() | view(field(sql), table=table))
    assert found == [("unknown-column", "o.view.lkml")] * is_fault


def test_an_edit_to_a_view_is_no_schema_change():
    base = warehouse() | view(field("${TABLE}.amount") + field("1", "g"))
    outcome = judge(base, view(field("${TABLE}.city")))
    assert (outcome.findings, outcome.changes, list(outcome.logic)) == ([], [], [])
    (finding,) = judge(base, view(field("${TABLE}.town"))).findings
    assert finding.rule == "compile.unknown-column"


def test_a_logic_change_reaches_only_the_fields_that_read_it():
    base = warehouse() | view(field("${TABLE}.amount") + field("${TABLE}.id", "g"))
    sql = base["models/orders.sql"]

    def reached(edited):
        (change,) = judge(base, {"models/orders.sql": edited}).logic
        return [each[:3] for each in change.reaches]

    assert reached(sql.replace("f() as amount", "1 as amount")) == [("view o", "o.view.lkml", "f")]
    assert reached(sql.replace("f() as city", "1 as city")) == []
    assert reached(sql + " limit 1") == [("view o", "o.view.lkml", None)]


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("view: o {\n hidden: yes ;\n}", 2, "lone `;`"),
        ("view: o {\n sql_table_name: a.b ;\n}", 2, "does not end"),
        ('view: o {\n label: "a\n}', 2, "never closed"),
        ("view: o {\n hidden: yes\n", 2, "never closed"),
        ("view: o {}\n}\nview: p {}", 2, "after the last block"),
        ("view: o {}\n\0view: p {}", 2, "after the last block"),
        ("view: o {\n hidden yes\n}", 2, "not a `key: value`"),
        ("a: {" * 2000, 1, "too deep"),
    ],
    ids=range(8),
)
def test_a_file_that_does_not_parse_is_a_located_error(text, line, reason):
    (finding,) = compiled({"o.view.lkml": text}).findings
    assert (finding.rule, finding.span.line) == ("file.unreadable", line)
    assert reason in finding.message


PIECES = """view: explore: join: dimension: dimension_group: derived_table: extends: from: sql:
    sql_on: sql_table_name: include: o +o { } {} [o] [ ] ;; ; " ${TABLE} ${o.f} ${ ${} . amount
    ${o.SQL_TABLE_NAME} {%if%} {%else%} {%endif%} {{x}} @{c} select ( ) ' --"""


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=8), st.integers(0, 3))
def test_no_text_crashes_it(pieces, where):
    text = " ".join(pieces)
    files = [{"o.view.lkml": text}, view(text), view(field(text)), view("", table=text)][where]
    codes = {code for code, _ in faults(warehouse() | files)}
    assert codes <= {"file.unreadable", "not-analysed", "syntax", "unknown-column", "unknown-table"}


@pytest.mark.parametrize(
    ("tile", "is_used"),
    [
        ("fields: [s.id, o.f]", True),
        ("explore: sales, fields: [sales.f]", True),
        ("explore: shops, fields: [o.f]", False),  # There, `o` stands for another view.
        ("sorts: [o.f desc 0]", True),
        ("filters: {o.f: '>1'}", True),
        ("listen: {Amount: o.f}", True),
        ("dynamic_fields: [{measure: m, based_on: o.f, expression: !!null ''}]", True),
        ("dynamic_fields: [{dimension: d, expression: '${o.f} * 2'}]", True),
        ("merged_queries: [{explore: sales, fields: [sales.f]}]", True),
        ("fields: [o.g], title: o.f, series_colors: {o.f: red}", False),
        ("fields: 1, filters: [x], listen: y, dynamic_fields: z, explore: []", False),
    ],
)
def test_a_dashboard_uses_the_fields_of_its_queries(tile, is_used):
    files = view(field("amount") + field("id", "g")) | view("", "s", "analytics.stores")
    files["m.model.lkml"] = "explore: sales { from: o } explore: shops { join: o { from: s } }"
    files["d.dashboard.lookml"] = f"---\n- dashboard: d\n  elements:\n  - {{{tile}}}\n"
    assert users(files) == BROKEN | ({"d": "impacted"} if is_used else {})
    for each in removal(files).impacted:
        assert underlined(files, each.span) in ("o.f", "sales.f")


def test_a_lone_carriage_return_ends_a_comment():
    ((path, text),) = view(field("1 + -- one\n amount")).items()
    assert users({path: f"# A view.\n{text}".replace("\n", "\r")}) == BROKEN


def test_a_dashboard_that_does_not_parse_is_an_error():
    files = {"d.dashboard.lookml": "- dashboard: [\n"}
    assert faults(files) == [("file.unreadable", "d.dashboard.lookml")]
