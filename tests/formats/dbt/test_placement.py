"""Where a model lands in the warehouse."""

import pytest

from lakelint.checks.context import Context, Options
from lakelint.documents import Documents
from tests.memory_tree import MemoryTree

PROFILE = """shop:
  target: dev
  outputs:
    dev: {type: postgres, schema: mine}
    live: {type: postgres, dbname: dw, schema: core}
"""
PROD = PROFILE.replace("live", "prod")
FOR_ENV = "{{ generate_schema_name_for_env(custom, node) }}"
PREFIXED = "{{ target.name + '_' if target.name != 'prod' else '' }}{{ custom | trim }}"


def macro(body, part="schema"):
    return f"{{% macro generate_{part}_name(custom, node) %}}\n  {body}\n{{% endmacro %}}"


def places(profile="", macros="", config="schema='sales'", **setting):
    files = {
        "dbt_project.yml": "name: shop\nprofile: shop\n",
        "profiles.yml": profile,
        "macros/names.sql": macros,
        "models/marts/orders.sql": f"{{{{ config({config}) }}}} select 1 as id",
    }
    context = Context(Documents(MemoryTree(files)), options=Options(formats={"dbt": setting}))
    (table,) = context.graph.catalog.tables()
    return {str(name) for name in table.names if name.space == "table"}


@pytest.mark.parametrize(
    ("macros", "config", "place"),
    [
        ("", "", "dw.core.orders"),
        ("", "schema='sales', alias='fct', database='x'", "x.core_sales.fct"),
        (macro(FOR_ENV), "schema='sales'", "dw.sales.orders"),
        (macro(FOR_ENV), "", "dw.core.orders"),
        (macro(PREFIXED), "schema='sales'", "dw.sales.orders"),
        (macro("{{ node.fqn[1] }}_{{ node.resource_type }}"), "", "dw.marts_model.orders"),
        (macro("{{ 'a' if node.resource_type == 'seed' else 'b' }}"), "", "dw.b.orders"),
        (macro("{{ return(custom or 'other') }}"), "", "dw.other.orders"),
        (macro("{{ custom or 't_' ~ node.name }}", "alias"), "", "dw.core.t_orders"),
        (macro("{{ target.database }}_2", "database"), "", "dw_2.core.orders"),
    ],
)
def test_in_production(macros, config, place):
    assert places(PROD, macros, config) == {place}


def test_the_setting_picks_the_target_and_fills_in_for_the_profile():
    assert places(PROFILE) == {"mine_sales.orders"}
    assert places(PROFILE, target="live") == {"dw.core_sales.orders"}
    assert places(PROFILE, macro(PREFIXED), target="live") == {"dw.live_sales.orders"}
    assert places(schema="a", database="b") == {"b.a_sales.orders"}
    assert places(schema="a", projects={"./": {"schema": "c"}}) == {"c_sales.orders"}
    assert "mine_sales.orders" not in places(PROFILE, target="other")


def test_each_answer_counts_while_the_target_is_not_known():
    assert places(PROFILE, macro(FOR_ENV)) == {"sales.orders", "mine.orders"}


@pytest.mark.parametrize("body", ["{{ elsewhere.name(custom) }}", "{% if %}", ""])
def test_a_macro_that_gives_no_answer_does_not_give_the_usual_one(body):
    assert "dw.core_sales.orders" not in places(PROD, macro(body))


@pytest.mark.parametrize("config", ["schema='sales'", "alias='sales'"])
def test_a_macro_that_calls_dbts_own_changes_nothing(config):
    calling = macro("{{ default__generate_schema_name(custom, node) }}")
    assert places(PROD, calling, config) == places(PROD, config=config) != places(config=config)


@pytest.mark.parametrize("prefix", ["default__", "postgres__"])
def test_a_projects_dispatched_macro_wins_over_dbts_own(prefix):
    own = macro("{{ custom }}").replace("generate_", f"{prefix}generate_")
    assert places(PROD, own) == places(PROD, macro("{{ custom }}")) != places(PROD)
