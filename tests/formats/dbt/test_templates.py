import pytest

from tests.breaking.scenario import judge, standing
from tests.formats.dbt.projects import ORDERS, WITHOUT_AMOUNT, kinds, project, removal

FROM = " from {{ ref('orders') }}"
INCREMENTAL = "{{ config(materialized='incremental') }}"
WHEN_INCREMENTAL = "{% if is_incremental() %} where amount > 0{% endif %}"
MACROS = """
{% macro cents(column) %}{{ column }} * 100{% endmacro %}
{% macro total() %}{{ return(adapter.dispatch('total')()) }}{% endmacro %}
{% macro default__total() %}sum(amount){% endmacro %}
"""


@pytest.mark.parametrize(
    ("sql", "tier"),
    [
        ("select amount" + FROM, "broken"),
        ("select AMOUNT from {{ ref('shop', 'orders') }}", "broken"),
        ("select o.amount" + FROM + " as o", "broken"),
        ("select {{ cents('amount') }} as c" + FROM, "broken"),
        ("select {{ total() }} as t" + FROM, "broken"),
        ("select {{ var('measure') }}" + FROM, "broken"),
        ("select {{ var('unset', 'amount') }}" + FROM, "broken"),
        ("select 1 {% for c in ['id', 'amount'] %}, {{ c }}{% endfor %}" + FROM, "broken"),
        (INCREMENTAL + "select id" + FROM + WHEN_INCREMENTAL, "broken"),
        ("select id" + FROM + WHEN_INCREMENTAL, None),  # A view never takes that branch.
        ("select {% if target.name == 'a' %}id{% else %}amount{% endif %} as x" + FROM, "broken"),
        ("select {{ dbt_utils.generate_surrogate_key(['id', 'amount']) }} as k" + FROM, "broken"),
        ("{% set t = ref('orders') %}select amount from {{ t }}", "broken"),
        ("select amount, {{ elsewhere.mystery() }} as m" + FROM, "broken"),
        ("select id, {{ elsewhere.mystery() }} as m" + FROM, "revalidate"),
        ("{{ elsewhere.whole_query(ref('orders')) }}", "revalidate"),
        ("select id {# , amount #}" + FROM + " -- amount", None),
        ("select 'amount' as label" + FROM, None),
        ("select {{ cents('id') }} as amount" + FROM, None),
        ("select *" + FROM, None),
        ("select {{ dbt_utils.star(ref('orders')) }}" + FROM, None),
        ("select amount from {{ source('raw', 'orders') }}", None),
        ("{{ config(enabled=false) }} select amount" + FROM, None),
    ],
)
def test_who_reads_the_column(sql, tier):
    files = project(sql, "vars: {measure: amount}\n", macros__all_dot_sql=MACROS)
    assert standing(removal(files)).get("models/reader") == tier


@pytest.mark.parametrize(
    "sql",
    [
        "select amount::number(10, 2) as a, iff(id > 1, 1, 0) as b" + FROM + " qualify b = 1",
        "select safe_cast(`amount` as int64) as a, * except (id)," + FROM,
        "select amount, t.x" + FROM + " lateral view explode(array(1)) t as x",
        "select distinct on (id) amount" + FROM,
        FROM + " select amount",
    ],
)
def test_each_warehouse_is_read_without_a_setting(sql):
    assert standing(removal(project(sql))) == {"models/reader": "broken"}


def test_a_use_is_on_the_line_as_written():
    sql = "{{\n config(materialized='table')\n}}\n{# a\nnote #}\nselect\n  id,\n  amount\n" + FROM
    (consumer,) = removal(project(sql)).broken
    assert consumer.span[:3] == ("models/reader.sql", 8, 3)


def test_a_star_carries_the_column_to_those_behind_it():
    files = project(
        "select *" + FROM, models__last_dot_sql="select amount from {{ ref('reader') }}"
    )
    assert standing(removal(files)) == {"models/last": "impacted"}


def test_a_python_model_is_to_be_revalidated():
    code = "def model(dbt, session):\n    return dbt.ref('orders')\n"
    assert standing(removal(project(models__code_dot_py=code))) == {"models/code": "revalidate"}


def test_editing_a_macro_changes_the_models_that_call_it():
    macro = "{% macro listed() %}id, amount{% endmacro %}"
    files = project("select amount" + FROM, macros__listed_dot_sql=macro)
    files[ORDERS] = "select {{ listed() }} from {{ source('raw', 'orders') }}"
    change = removal(files, {"macros/listed.sql": macro.replace(", amount", "")})
    assert (change.asset, standing(change)) == ("orders", {"models/reader": "broken"})


@pytest.mark.parametrize("listed", ["id, {{ elsewhere.columns() }}", "*"])
def test_an_uncertain_column_list_is_neither_a_removal_nor_clean(listed):
    edits = {ORDERS: f"select {listed} from {{{{ source('raw', 'orders') }}}}"}
    packages = {"packages.yml": "packages: [{package: example/elsewhere}]"}
    outcome = judge(project("select amount" + FROM) | packages, edits)
    assert outcome.changes == []
    assert [(f.rule, f.severity.value) for f in outcome.findings] == [
        ("change.not-compared", "warning")
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("select {{ amount" + FROM, "cannot read the template"),
        ("<<<<<<< HEAD\nselect id" + FROM + "\n=======\n>>>>>>> main\n", "merge conflict"),
        ("{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}", "limit"),
    ],
)
def test_a_reader_that_cannot_be_read_is_an_error(text, cause):
    outcome = judge(project(text + "\n" + FROM), WITHOUT_AMOUNT)
    (finding,) = outcome.findings
    assert (finding.rule, finding.span.path) == ("file.unreadable", "models/reader.sql")
    assert cause in finding.message
    assert "nothing in this repository" not in outcome.changes[0].message


def test_a_template_reaches_no_python_object(tmp_path):
    marker = tmp_path / "ran"
    code = f"{{{{ ref.__globals__['__builtins__']['open']('{marker}', 'w') }}}}"
    assert kinds(project(f"select {code} as x" + FROM), WITHOUT_AMOUNT)
    assert not marker.exists()
