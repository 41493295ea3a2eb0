"""Each LookML parameter that holds SQL or names a field, and valid files that must pass."""

import pytest

from lakelint.checks.context import Context
from lakelint.documents import Documents
from tests.breaking.scenario import compiled, faults, judge
from tests.formats.dashboards.test_cube import cube, members
from tests.formats.dashboards.test_lookml import BROKEN, NONE, field, view
from tests.formats.dashboards.warehouse import removal, underlined, users, warehouse
from tests.memory_tree import MemoryTree

F = field("${TABLE}.amount")
STORES = view(field("${TABLE}.id", "id"), "s", "analytics.stores")


@pytest.mark.parametrize(
    "body",
    [
        "measure: m { type: period_over_period based_on: n based_on_time: t_year }",
        'measure: m { type: count filters: [sql_stage: "a", html_page: "b",] filters: [c: "d"] }',
        "dimension: id { hidden: yes hidden: no }",
        "dimension: f { sql: ${TABLE}.gone ;; sql : ${TABLE}.id ;; }",
        "dimension: f { sql: {% comment %} ${TABLE}.gone {% endcomment %} 1 ;; }",
        "dimension: f { sql: {% # ${TABLE}.gone %} 1 ;; }",
        "dimension: f { sql: ${TABLE}.city:sql::text || 'x\n sql: y' -- sql: z\n ;; }",
        "dimension: f { sql: 1\n # sql: 2 ;;\n }",
        "dimension: id { hidden: yes# A comment.\n}",
    ],
)
def test_valid_fields_pass(body):
    assert faults(warehouse() | view(body)) == []


@pytest.mark.parametrize(
    ("sql", "column", "is_fault"),
    [
        ("select id from analytics.orders", "amount", True),
        ("select count(id) from analytics.orders", '"COUNT(ID)"', False),
        ("select sum(id) from analytics.orders", "f0_", False),
        ("select 1 as a where {% incrementcondition %} 1 {% endincrementcondition %}", "b", True),
        ("select {% raw %} '{{ x }}' {% endraw %} as a", "a", False),
    ],
)
def test_the_columns_of_a_derived_table(sql, column, is_fault):
    files = view(f"derived_table: {{ sql: {sql} ;; }}" + field(f"${{TABLE}}.{column}"), table="")
    assert faults(warehouse() | files) == [("unknown-column", "o.view.lkml")] * is_fault


def test_a_derived_table_may_extend_its_parents_query():
    parent = view("derived_table: { sql: select amount from analytics.orders ;; }", "p", "")
    body = "extends: [p] derived_table: { sql: select x from (${EXTENDED}) as t ;; }"
    files = parent | view(body, table="")
    assert faults(warehouse() | files) == []
    assert users(files) == {"o": "broken", "p": "broken"}


@pytest.mark.parametrize(("explore", "is_fault"), [("o", True), ("p", False)])
def test_inherited_fields_must_fit_only_where_an_explore_can_run_them(explore, is_fault):
    files = view(F, "p") | view("extends: [p]", table="analytics.stores")
    files["m.model.lkml"] = f"explore: {explore} {{}}"
    assert [code for code, _ in faults(warehouse() | files)] == ["unknown-column"] * is_fault


@pytest.mark.parametrize(
    "table", ["UNNEST(amount)", "unnest(o.amount)", "flatten(input => amount)"]
)
def test_a_view_of_an_array_reads_the_view_before_it(table):
    files = view("") | view(field("${TABLE}.part", "g"), "parts", table)
    files["m.model.lkml"] = "explore: o { join: parts { type: cross } }"
    assert faults(warehouse("bigquery") | files) == []
    assert users(files, adapter="bigquery") == {"o.parts": "broken"}
    assert users(files, "orders.city", "bigquery") == NONE


@pytest.mark.parametrize(
    ("model", "name"),
    [
        ("datagroup: d { sql_trigger: select max(amount) from analytics.orders ;; }", "d"),
        ("datagroup: d { sql_trigger: select max(amount) from ${o.SQL_TABLE_NAME} ;; }", "d"),
        ("explore: s { sql_preamble: select amount from analytics.orders ;; }", "s"),
        ("explore: o { join: s { sql: left join unnest(amount) as s on true ;; } }", "o.s"),
        ("explore: s { join: o { sql: join analytics.orders x on x.amount = s.id ;; } }", "s.o"),
        ("explore: o { join: s { sql_having: sum(o.amount) > 1 ;; } }", "o.s"),
        (
            "explore: o { join: s { sql_table_name: (select amount from analytics.orders) ;; } }",
            "o.s",
        ),
        (
            """explore: s { aggregate_table: a { materialization: {
               sql_trigger_value: select max(amount) from analytics.orders ;; } } }""",
            "s.a",
        ),
    ],
)
def test_sql_in_a_model(model, name):
    files = view("") | STORES | {"m.model.lkml": model}
    assert users(files) == {name: "broken"}
    assert underlined(files, removal(files).broken[0].span) == "amount"
    assert users(files, "orders.city") == NONE


@pytest.mark.parametrize(
    "more",
    [
        'indexes: ["amount"]',
        'distribution: "amount"',
        "sql_create: create table ${SQL_TABLE_NAME} as select amount from analytics.orders ;;",
        "create_process: { sql_step: select amount from analytics.orders ;; sql_step: end ;; }",
    ],
)
def test_the_other_parameters_of_a_derived_table(more):
    files = view(f"derived_table: {{ sql: select * from analytics.orders ;; {more} }}", table="")
    assert users(files) == {"o": "broken"}
    assert "broken" not in users(files, "orders.city").values()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("view: +o { measure: g { type: period_over_period based_on: f } }", "o.g"),
        ("view: +o { dimension: g { sql: ${f::date} ;; } }", "o.g"),
        ("view: +o { dimension: g { expression: ${f} + 1 ;; } }", "o.g"),
        ("view: +o { dimension: f { alias: [old] } dimension: g { sql: ${old} ;; } }", "o.g"),
        ("view: +o { dimension: id { order_by_field: f } }", "of o.id"),
        ("view: +o { dimension: id { required_fields: [o.f] } }", "of o.id"),
        ("view: +o { dimension: id { html: {{ f._rendered_value }} ;; } }", "of o.id"),
        ('view: +o { dimension: id { link: { url: "/{{ o.f._value }}" } } }', "of o.id"),
        ('explore: o { conditionally_filter: { filters: [o.f: "1"] } }', "o"),
        ("explore: o { aggregate_table: a { query: { measures: [f] } } }", "o.a"),
        ("explore: o { query: a { dimensions: [o.f] } }", "o.a"),
        ("test: t { explore_source: o { column: c { field: o.f } } }", "t"),
        ('view: n { derived_table: { explore_source: o { filters: [o.f: "1"] } } }', "n"),
        ("view: n { derived_table: { explore_source: o { bind_filters: { to_field: f } } } }", "n"),
    ],
)
def test_what_names_a_field(text, name):
    files = view(F) | {"m.model.lkml": f'include: "*.view"\n{text}'}
    assert users(files) == BROKEN | {name: "impacted"}


def test_two_fields_may_show_each_other():
    body = "dimension: id { html: {{ city._value }} ;; } dimension: city { order_by_field: id }"
    assert faults(warehouse() | view(body)) == []


def test_a_derived_column_is_made_from_the_columns_before_it():
    source = "column: a { field: x.f } column: b { field: x.id } derived_column: c { sql: a ;; }"
    body = (
        f"derived_table: {{ explore_source: x {{ {source} }} }} dimension: b {{}} dimension: c {{}}"
    )
    files = view(F + field("1", "id")) | view(body, "n", "") | {"m.lkml": "explore: x { from: o }"}
    assert users(files) == BROKEN | {"n": "impacted", "n.c": "impacted"}


@pytest.mark.parametrize(
    ("parameter", "sql", "tier"),
    [
        (
            'type: unquoted allowed_value: { value: "amount" }',
            "${TABLE}.{% parameter p %}",
            "broken",
        ),
        ('type: unquoted allowed_value: { value: "id" }', "${TABLE}.{% parameter p %}", None),
        ("type: unquoted", "{% parameter p %}", "revalidate"),
        ("type: number", "${TABLE}.id > {{ o.p._parameter_value }}", None),
        ("type: number", "amount_{% parameter p %}", "revalidate"),
    ],
)
def test_what_a_parameter_may_print(parameter, sql, tier):
    assert users(view(f"parameter: p {{ {parameter} }}" + field(sql))).get("o.f") == tier


@pytest.mark.parametrize(
    "body",
    [
        "dimension: id {\n sql: ${TABLE}.id\n}\n" + F,
        "dimension: id {\n html: <b>it's</b>\n sql: ${TABLE}.id ;;\n}",
        "dimension: id {\n sql: 1 } dimension: city { sql: 2 ;; }",
    ],
)
def test_sql_without_its_terminator_is_an_error(body):
    (finding,) = judge(warehouse(), view(body)).findings
    assert (finding.rule, finding.span.line) == ("compile.syntax", 4)
    assert judge(warehouse() | view(body), view(body + " label: x")).findings == []


def test_html_may_speak_of_sql():
    body = "dimension: id {\n html: <p>The sql: {{ value }}, as html: <b>x</b></p> ;;\n}"
    assert judge(warehouse(), view(body)).findings == []


def test_a_constant_moves_no_column():
    files = view(field("@{rate} * ${TABLE}.amount"))
    files |= view("derived_table: { sql: select @{one}, amount from @{table} ;; }", "d", "")
    constants = {"one": "1", "rate": "(@{one} + 1)", "table": "analytics.orders"}
    files["manifest.lkml"] = "".join(
        f'constant: {k} {{ value: "{v}" }}' for k, v in constants.items()
    )
    assert [underlined(files, each.span) for each in removal(files).broken] == ["amount"] * 2


def test_a_refinement_may_be_of_another_projects_view():
    files = view(field("1"), table="analytics.stores") | {"a.model.lkml": 'include: "o.view"'}
    refinement = f"view: +o {{ sql_table_name: analytics.orders ;; {F} }}"
    files["b.model.lkml"] = f'include: "//hub/o.view"\n{refinement}'
    assert users(files)["o.f"] == "broken"


def test_the_old_form_of_lookml_is_reported_and_searched():
    text = "- view: o\n  sql_table_name: analytics.orders\n  fields:\n  - dimension: amount\n"
    files = {"o.view.lookml": text}
    (finding,) = compiled(files).findings
    assert "old YAML form" in finding.message
    (when_edited,) = judge(warehouse(), files).findings
    assert (finding.severity.value, when_edited.severity.value) == ("note", "warning")
    assert (users(files), users(files, "stores.city")) == ({"o.view.lookml": "broken"}, NONE)


def test_the_uses_in_a_model_of_many_explores_are_found():
    explore = "explore: e_N { from: o sql_always_where: ${f} > 0 or e_N.city > '' ;; }"
    files = view(F) | {"m.model.lkml": "".join(explore.replace("N", str(n)) for n in range(200))}
    assert users(files) == BROKEN | {f"e_{n}": "impacted" for n in range(200)}
    assert users(files, "orders.city") == {f"e_{n}": "broken" for n in range(200)}
    assert users(files, "stores.city") == NONE


def test_the_index_has_each_place_that_names_a_column():
    files = view(field('@{c} + ${TABLE}.amount * ${TABLE}."amount" + o.amount + amount'))
    files["manifest.lkml"] = 'constant: c { value: "1" }'
    files |= cube("c", dimensions=members(f="{CUBE}.amount + {SQL_UTILS.convertTz('amount')}"))
    context = Context(Documents(MemoryTree(warehouse() | files)))
    fields = [job for job in context.graph.catalog.jobs() if job.name.startswith("dimension")]
    references = (each for job in fields for each in context.graph.index(job).references)
    spans = {each.at for each in references if each.name == "amount" and each.editable}
    assert [underlined(files, span) for span in spans] == ["amount"] * 6
