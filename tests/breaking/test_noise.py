"""A warning is for what may break something, and one edit gives one."""

import pytest

from tests.breaking.scenario import judge, standing
from tests.formats.dbt.projects import ORDERS, WHOLE, WITHOUT_AMOUNT, on, project

DOCS = "models:\n  - name: orders\n    columns:\n      - name: {}\n"
OTHER = {"models/other.sql": "select 1 as id, 2 as amount"}
PICKED = "select amount from {{ ref(run_query('select 1')[0][0]) }}"


def graded(files, edits):
    outcome = judge(files, edits)
    found = [*outcome.findings, *(change.finding for change in outcome.changes)]
    return [(each.rule, each.severity.value) for each in found if each]


def test_documenting_a_column_that_never_was_is_a_note():
    edits = {"models/docs.yml": DOCS.format("amout")}
    assert graded(project(), edits) == [("compile.stale-docs", "note")]


def test_leaving_the_documentation_of_a_removed_column_is_a_warning():
    files = project(models__docs_dot_yml=DOCS.format("amout") + "      - name: amount\n")
    assert ("compile.stale-docs", "warning") in graded(files, WITHOUT_AMOUNT)


@pytest.mark.parametrize(
    ("name", "rules"),
    [("amount_eur", ["column-removed"]), ("weight", ["column-added", "column-removed"])],
)
def test_a_rename_in_an_incremental_model_is_one_warning(name, rules):
    files = project(None, "models: {shop: {+materialized: incremental}}\n")
    found = graded(files, {ORDERS: WHOLE.replace("amount", name)})
    assert sorted(found) == [(f"change.{rule}", "warning") for rule in rules]


def test_committing_a_profile_takes_no_table_away():
    files = {
        "shop/dbt_project.yml": "name: shop\nprofile: shop\n",
        "shop/models/orders.sql": "select 1 as id",
        "bi/dbt_project.yml": "name: bi\n",
        "bi/models/sources.yml": "sources: [{name: other, tables: [{name: orders}]}]",
    }
    profile = "shop: {target: prod, outputs: {prod: {type: duckdb, schema: core}}}"
    assert graded(files, {"shop/profiles.yml": profile}) == []
    renamed = {"shop/models/orders.sql": "{{ config(alias='sales') }} select 1 as id"}
    assert graded(files, renamed) == [("change.asset-removed", "warning")]


@pytest.mark.parametrize(
    ("reader", "may_read_orders"),
    [
        (PICKED, True),
        ("{% if execute %}" + PICKED + "{% endif %}", False),
        ("-- {{ ref('other') }}\n{% if execute %}" + PICKED + "{% endif %}", False),
        ("-- {{ ref('orders') }}\n{% if execute %}" + PICKED + "{% endif %}", True),
        ("{% if execute %}select amount from {{ ref(var('name')) }}{% endif %}", False),
        ("select amount from {{ ref(var('name')) }}", True),
    ],
)
def test_a_ref_worked_out_while_running_is_one_of_those_that_dbt_parsed(reader, may_read_orders):
    (change,) = judge(project(reader) | OTHER, WITHOUT_AMOUNT).changes
    assert standing(change) == ({"models/reader": "revalidate"} if may_read_orders else {})


BROKEN = "with a as (select 1 as x), b as (select 2 as y) c as (select 3 as z) select * from c"


@pytest.mark.parametrize(
    ("after", "is_new"),
    [
        (BROKEN.replace("), b", ") b").replace(") c", "), c"), True),
        (BROKEN.replace(" c", " d"), False),
        (BROKEN.replace("as y", "as w"), False),
        (BROKEN.upper().replace(" ", "\n"), False),
    ],
)
def test_a_syntax_error_of_the_base_excuses_only_itself(after, is_new):
    found = graded(project(BROKEN), {"models/reader.sql": after})
    assert (("compile.syntax", "error") in found) == is_new


@pytest.mark.parametrize(("use", "severity"), [("n", "note"), ("sum(n) as n", "error")])
def test_retyping_a_private_seed_blocks_only_if_a_reader_fails(use, severity):
    settings = "name: shop\nprofile: shop\nseeds: {shop: {+column_types: {n: int}}}\n"
    files = on("duckdb", f"select {use} from {{{{ ref('raw') }}}}", seeds__raw_dot_csv="n\n1\n")
    edits = {"dbt_project.yml": settings.replace("int", "date")}
    found = graded(files | {"dbt_project.yml": settings}, edits)
    assert found == [("change.type-changed", severity)]


def test_one_edit_to_many_incremental_models_is_one_warning_that_names_them():
    macro = "{{% macro rows() %}} select 1 as id{} {{% endmacro %}}".format
    files = {f"models/{name}.sql": "{{ rows() }}" for name in "abc"} | {"macros/m.sql": macro("")}
    files |= {"dbt_project.yml": "name: shop\nmodels: {shop: {+materialized: incremental}}\n"}
    edits = {"macros/m.sql": macro(", 2 as fee"), "models/c.sql": "select 1 as id, 3 as tax"}
    found = [change.finding for change in judge(files, edits).changes]
    assert [each.severity.value for each in found] == ["warning", "note", "warning"]
    assert found[0].message.endswith("; the same goes for b")


@pytest.mark.parametrize("moved", [("b/x", "c/y"), ("c/x", "b/y")])
def test_moving_the_models_of_several_adapters_pairs_each_with_its_own(moved):
    def twin(adapter, column):
        return f"{{{{ config(enabled=target.type == '{adapter}') }}}} select 1 as {column}"

    old = {"models/a/x/m.sql": twin("postgres", "p"), "models/a/y/m.sql": twin("trino", "t")}
    new = {f"models/{to}/m.sql": text for to, text in zip(moved, old.values(), strict=True)}
    assert judge(project() | old, dict.fromkeys(old) | new).changes == []


@pytest.mark.parametrize(("count", "warnings"), [(4, 4), (5, 1)])
def test_many_columns_with_one_file_to_revalidate_are_one_warning(count, warnings):
    columns = ", ".join(f"1 as c{number}" for number in range(count))
    files = {ORDERS: f"select 1 as id, {columns}", "adhoc/all.sql": "select * from orders"}
    found = graded(project("select 1 as a") | files, {ORDERS: "select 1 as id"})
    severities = ["note"] * (count - warnings) + ["warning"] * warnings
    assert sorted(severity for _, severity in found) == severities
