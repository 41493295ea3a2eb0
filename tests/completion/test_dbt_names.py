import pytest

MODELS = "customers days fees orders past_orders rates"
PROPERTIES = "models/properties.yml"


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("select 1 from {{ ref('|", "model", MODELS),
        ('select 1 from {{ ref("|") }} where', "model", MODELS),
        ("select 1 from {{ ref('ord|\nwhere a = 'b'", "model", "orders past_orders"),
        ("-- depends_on: {{ ref('cu|') }}", "model", "customers"),
        ("{% set t = [ref('orders'), ref('kit', '|", "model", "days"),
        ("select 'ref(''|'", "model", ""),
        ("{# {{ ref('| #}", "model", ""),
        ("{{ source('|", "source", "ads app"),
        ("{{ source('app', '|') }}", "source", "users visits"),
        ("{{ source(\n  'ads',\n  '|", "source", "clicks"),
        ("select '{{ var(\"|", "variable", "first_day has_fees region"),
        ("{{ var('first_day', '|", "variable", ""),
        ("{{ env_var('|", "variable", ""),
        ("select {{ dol|", "macro", "dollars"),
        ("{% if is_inc| %}", "macro", "is_incremental"),
        ("{{ dollars(dol|", "macro", "dollars"),
        ("{{ x | dol|", "macro", ""),
        ("{{ x }} dol|", "macro", ""),
        ("{{ kit.|", "macro", "trimmed"),
        ("{{ dbt_utils.generate_surr|", "macro", "generate_surrogate_key"),
        ("{{ adapter.|", "macro", ""),
        ("{{ |", "package", "dbt dbt_utils kit shop"),
    ],
)
def test_in_jinja(editor, text, kind, expected):
    assert editor.texts(text, kind) == expected


def test_a_macro_has_its_parameters_and_package(editor):
    assert editor.complete("{{ dol|").items[0][3:] == ("(cents, places)", "shop")
    assert editor.complete("{{ kit.|").items[0][3:] == ("(text, side)", "kit")


def test_in_a_macro_file(editor):
    assert editor.texts("{% macro m() %}{{ ref('cu|", "model", "macros/money.sql") == "customers"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("models:\n- name: orders\n  columns:\n  - name: |", "id customer_id cents"),
        ("models:\n- name: orders\n  columns:\n  - name: c|\n  - name: cents", "customer_id"),
        ("models:\n- columns:\n  - name: 'ci|\n  name: customers", "city"),
        ("models:\n- name: customers\n  columns:\n  - name: |\n  - [: oops", "id city"),
        ("seeds:\r\n- name: rates\r\n  columns:\r\n  - name: |\r\n", "code rate"),
        ("models:\n- name: orders\n  columns:\n  # - name: |", ""),
        ("models:\n- name: orders\n- name: |", ""),
        ("models:\n- name: absent\n  columns:\n  - name: |", ""),
    ],
)
def test_columns_in_properties(editor, text, expected):
    assert editor.texts(text, path=PROPERTIES) == expected


def test_refs_in_properties(editor):
    assert (
        editor.texts("exposures:\n- depends_on:\n  - ref('cu|", "model", PROPERTIES) == "customers"
    )
