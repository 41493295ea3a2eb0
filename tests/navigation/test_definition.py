# ruff: noqa: E501
import pytest

from lakelint.navigation.definition import definition
from lakelint.navigation.references import references
from tests.navigation.asking import OTHERS, SHOP, ask, position, shown, workspace_of

CASES = [
    ("models/report.sql", "select am‸ount", ["orders.sql:1 amount"]),  # Through a model's star.
    ("models/report.sql", "p.amount‸", ["report.sql:2 amount"]),  # Through a CTE's star.
    ("models/report.sql", "where ‸number", ["report.sql:2 number"]),
    ("models/report.sql", "as ‸number", ["report.sql:2 number"]),
    ("models/report.sql", "from ‸paid", ["report.sql:1 paid"]),
    ("models/report.sql", "‸p.amount", ["report.sql:5 p"]),
    ("models/report.sql", "'re‸cent'", ["recent.sql:1"]),
    ("models/report.sql", "‸tax", ["m.sql:2 tax"]),
    ("models/report.sql", "'‸rate'", ["dbt_project.yml:4 rate"]),
    ("models/report.sql", "‸with", []),
    ("models/later.sql", "‸amount", ["report.sql:5 amount"]),
    ("models/orders.sql", "‸cents", ["sources.yml:6 cents"]),
    ("models/orders.sql", "‸note", ["sources.yml:7 note"]),
    ("models/orders.sql", "‸id", ["orders.sql:1 id"]),  # Nothing lists the source's.
    ("models/orders.sql", "'‸app'", ["sources.yml:4 raw"]),
    ("models/models.yml", "- name: ‸amount", ["orders.sql:1 amount"]),
    ("models/models.yml", "{name: ‸amount", ["orders.sql:1 amount"]),
    ("models/models.yml", "name: ‸recent", ["recent.sql:1"]),
    ("models/models.yml", "‸fees", ["fees.csv:1"]),
    ("models/models.yml", "‸order_id", ["fees.csv:1 order_id"]),
    ("models/models.yml", "‸is_big", ["m.sql:3 is_big"]),
    ("models/models.yml", "‸dollars", []),
    ("macros/m.sql", "{{ ‸twice", ["m.sql:1 twice"]),
    ("macros/m.sql", "‸var(", ["dbt_project.yml:4 rate"]),
    ("macros/m.sql", "'‸amount'", ["report.sql:2 amount"]),  # In the model that calls it.
    ("macros/m.sql", "as ‸tax", ["m.sql:2 tax"]),
    ("app/migrations/002_tip.up.sql", "‸tip", ["002_tip.up.sql:1 tip"]),
    ("models/trips.sql", "‸metres", ["001_rides.up.sql:1 metres"]),
    ("models/trips.sql", "‸tip", ["002_tip.up.sql:1 tip"]),
    ("looker/v.view.lkml", "{TABLE}.‸km", ["trips.sql:1 km"]),
    ("looker/v.view.lkml", "dimension: ‸tip", ["trips.sql:1 tip"]),
    ("looker/v.view.lkml", "${‸far}", ["v.view.lkml:4 far"]),
    ("looker/v.view.lkml", "${‸begun_date}", ["v.view.lkml:6 begun"]),
    ("looker/v.view.lkml", "main.‸trips", ["trips.sql:1"]),
    ("contracts/sums.yaml", "sum(‸total)", ["ledger.yaml:5 total"]),
    ("contracts/sums.yaml", "name: ‸revenue", ["sums.yaml:8 revenue"]),
    ("contracts/sums.yaml", "table:‸ledger", ["ledger.yaml:2 ledger"]),
]
FILES = SHOP | OTHERS


@pytest.mark.parametrize(("path", "marked", "expected"), CASES)
def test_a_name_leads_to_its_definition(path, marked, expected):
    assert shown(ask(definition, path, marked, FILES), FILES) == expected


@pytest.mark.parametrize(("path", "marked", "expected"), [each for each in CASES if each[2]])
def test_the_references_of_a_definition_lead_back(path, marked, expected):
    context = workspace_of(FILES).context()
    start = (path, *position(FILES[path], marked))
    (defined,) = definition(context, *start)
    is_file = defined.column == defined.end_column
    found = references(context, *(start if is_file else defined[:3]))
    assert start[:2] in [span[:2] for span in found]
    assert defined in references(context, *start)


def test_crlf_a_byte_order_mark_and_capitals_change_nothing():
    files = {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in FILES.items()}
    context, plain = workspace_of(files).context(), workspace_of(FILES).context()
    for path, marked, _ in CASES:
        start = (path, *position(FILES[path], marked))
        assert definition(context, *start) == definition(plain, *start), marked
    files = SHOP | {"models/a.sql": """SELECT '😀', "AMOUNT" + 1 AS X FROM {{ ref("recent") }}"""}
    assert shown(ask(definition, "models/a.sql", "‸AMOUNT", files)) == ["orders.sql:1 amount"]


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("select ‸amount, o. from {{ ref('orders') }} o where (", ["orders.sql:1 amount"]),
        ("select {{ ‸tax( from", ["m.sql:2 tax"]),
        ("select from {{ ref('‸orders') }} {% if", ["orders.sql:1"]),
        ("{{ config(post_hook=\"{{ shop.‸tax() }}\") }} select 1", ["m.sql:2 tax"]),
        ("select ‸tax + 1 from {{ ref('report') }}", ["m.sql:2 tax"]),
        ("select {{ twice('‸fee') }} from {{ ref('fees') }}", ["fees.csv:1 fee"]),
        ("select ‸id + 1 from (select * from {{ ref('orders') }} union all by name select 1 as id)", ["a.sql:1 id", "orders.sql:1 id"]),
        ("select 1 from {{ ref('orders') }} join {{ ref('recent') }} using (‸id)", ["orders.sql:1 id"]),
        ("select ‸low + 1 from {{ ref('fees') }}\npivot (sum(fee) for order_id in ('low', 'top'))", ["a.sql:2 sum"]),  # The pivot makes it.
        ("select 1 from {{ source('app', '‸app') }}", ["sources.yml:8 app"]),
        ("select 1 from {{ ref('shop', '‸orders') }}", ["orders.sql:1"]),
        ("select 1 from {{ ref('‸orders' ~ '_old') }}", []),
        ("select 1 {# {{ ref('‸orders') }} #}", []),
        ("select ‸tax(1), {{ twice('tax(2)') }}", []),
        ("select {{ twice('‸tax(2)') }}", []),
        ("select ‸nope from {{ ref('orders') }} where true", ["a.sql:1 nope"]),
        ("select 1 from {{ ref('orders') }} where ‸nope", []),
    ],
)  # fmt: skip
def test_templates_and_half_typed_text(sql, expected):
    files = SHOP | {"models/a.sql": sql.replace("‸", "")}
    assert shown(ask(definition, "models/a.sql", sql, files), files) == expected


def test_a_ref_to_a_disabled_model_leads_to_its_file():
    files = SHOP | {"models/recent.sql": "{{ config(enabled=false) }} select 1 as recent"}
    assert shown(ask(definition, "models/report.sql", "‸recent", files), files) == ["recent.sql:1"]
    found = ask(references, "models/report.sql", "‸recent", files)
    assert shown(found, files) == ["recent.sql:1", "report.sql:2 recent"]


def test_a_dispatch_and_the_macros_that_it_may_call_find_each_other():
    files = SHOP | {
        "macros/d.sql": "{% macro cut() %}{{ adapter.dispatch('cut')() }}{% endmacro %}\n"
        "{% macro default__cut() %}1{% endmacro %}\n{% macro duckdb__cut() %}2{% endmacro %}\n"
    }
    found = ask(definition, "macros/d.sql", "'‸cut'", files)
    assert shown(found, files) == ["d.sql:2 default__cut", "d.sql:3 duckdb__cut"]
    found = ask(references, "macros/d.sql", "‸duckdb__cut", files)
    assert shown(found, files) == ["d.sql:1 cut", "d.sql:3 duckdb__cut"]


@pytest.mark.parametrize(("line", "column"), [(0, 0), (1, 999), (999, 1), (-1, -1)])
@pytest.mark.parametrize("path", ["models/orders.sql", "models/models.yml", "absent.sql"])
def test_a_place_outside_the_text_has_no_answer(path, line, column):
    context = workspace_of(SHOP).context()
    assert definition(context, path, line, column) == references(context, path, line, column) == []


def test_an_unsaved_edit_moves_a_definition():
    workspace, start = workspace_of(SHOP), ("models/report.sql", 2, 12)
    assert definition(workspace.context(), *start)[0].line == 1
    workspace.edit("models/orders.sql", "\n\n" + SHOP["models/orders.sql"])
    assert definition(workspace.context(), *start)[0].line == 3
    workspace.edit("models/a.sql", "select tax + 1 as n from {{ ref('report') }}")
    assert definition(workspace.context(), "models/a.sql", 1, 8)[0].line == 2
    workspace.edit("macros/m.sql", "\n" + SHOP["macros/m.sql"])
    assert definition(workspace.context(), "models/a.sql", 1, 8)[0].line == 3
