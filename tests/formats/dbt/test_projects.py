from pathlib import Path

import pytest
import yaml

from tests.breaking.scenario import contract, judge, standing
from tests.formats.dbt.projects import (
    ORDERS,
    WITHOUT_AMOUNT,
    contracted,
    kinds,
    project,
    removal,
)
from tests.formats.mistyped import mistyped
from tests.formats.odcs.contracts import odcs, prop, table

EXAMPLE = Path(__file__).parents[3] / "examples" / "dbt"
READER = "select amount from {{ ref('orders') }}"
DOCUMENTED = "models:\n  - name: orders\n    columns:\n      - name: amount\n"
EXPOSURE = "exposures:\n  - {name: board, depends_on: [\"ref('orders')\"]}\n"


@pytest.mark.parametrize(
    ("properties", "settings", "severity"),
    [
        (DOCUMENTED, "", "note"),
        ("models:\n  - {name: orders, access: public}\n", "", "warning"),
        (DOCUMENTED, "models: {shop: {+access: public}}\n", "warning"),
        (EXPOSURE, "", "warning"),
        (DOCUMENTED + "        data_tests: [not_null]\n", "", "error"),
        (DOCUMENTED.replace("amount", "id") + "        tests: [unique]\n", "", "note"),
    ],
)
def test_how_much_an_unread_column_matters(properties, settings, severity):
    change = removal(project(None, settings, models__more_dot_yml=properties))
    assert change.finding.severity.value == severity


def test_deleting_documentation_removes_nothing():
    files = project(READER, models__more_dot_yml=DOCUMENTED)
    assert kinds(files, {"models/more.yml": "models:\n  - name: orders\n"}) == []


@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ({"id": "integer", "amount": "decimal(10, 2)"}, []),
        ({"id": "bigint", "amount": "numeric(10,2)"}, [("type_widened", "id")]),
        ({"id": "int", "amount": "numeric(8,2)"}, [("type_narrowed", "amount")]),
        ({"id": "int"}, [("column_removed", "amount")]),
    ],
)
def test_an_enforced_contract_is_the_schema(after, expected):
    files = project(READER) | contracted(id="int", amount="numeric(10,2)")
    assert kinds(files, contracted(**after)) == expected


def test_enforcing_a_contract_changes_no_type():
    assert kinds(project(READER), contracted(id="int", amount="text", city="text")) == []


def test_a_contract_is_inherited_from_the_project_file():
    listed = DOCUMENTED.replace("amount", "amount\n        data_type: int")
    settings = "models: {shop: {+contract: {enforced: true}}}\n"
    files = project(READER, settings, models__more_dot_yml=listed)
    edits = {"models/more.yml": listed.replace("int", "date")}
    assert kinds(files, edits) == [("type_changed", "amount")]


def test_a_seeds_header_is_its_schema():
    files = project("select rate from {{ ref('rates') }}", seeds__rates_dot_csv="day,rate\n1,2\n")
    assert standing(removal(files, {"seeds/rates.csv": "day\n1\n"})) == {"models/reader": "broken"}
    assert kinds(files, {"seeds/rates.csv": '"day","rate"\r\n3,4\r\n'}) == []


@pytest.mark.parametrize(
    "edits",
    [
        {ORDERS: None},
        {"dbt_project.yml": "name: shop\nmodels: {shop: {orders: {+enabled: false}}}"},
    ],
)
def test_deleting_or_disabling_a_model_breaks_its_readers(edits):
    change = removal(project(READER), edits)
    assert (change.kind, standing(change)) == ("asset_removed", {"models/reader": "broken"})


def test_moving_a_model_is_no_change():
    files = project(READER)
    assert kinds(files, {ORDERS: None, "models/sales/orders.sql": files[ORDERS]}) == []


def test_a_ref_finds_its_version():
    files = project(
        models__orders_v2_dot_sql="select id, amount from t",
        models__old_dot_sql="select amount from {{ ref('orders', v=1) }}",
        models__pinned_dot_sql="select amount from {{ ref('orders', v=2) }}",
        models__latest_dot_sql=READER,
        models__more_dot_yml="models:\n  - name: orders\n    latest_version: 2\n"
        "    versions: [{v: 1, defined_in: orders}, {v: 2}]\n",
    )
    changes = judge(files, {"models/orders_v2.sql": "select id from t"}).changes
    readers = {path for change in changes for path in standing(change)}
    assert readers == {"models/pinned", "models/latest"}


def test_projects_meet_through_packages_and_two_argument_refs():
    files = {f"shop/{path}": text for path, text in project().items()}
    for name, sql in {
        "installer": READER,
        "peer": "select amount from {{ ref('shop', 'orders') }}",
        "stranger": READER,
    }.items():
        files |= {f"{name}/dbt_project.yml": f"name: {name}", f"{name}/models/r.sql": sql}
    files["installer/packages.yml"] = "packages: [{local: ../shop}]"
    files["stranger/models/orders.sql"] = "select 1 as amount"
    change = removal(files, {f"shop/{ORDERS}": WITHOUT_AMOUNT[ORDERS]})
    assert standing(change) == {"installer/models/r": "broken", "peer/models/r": "broken"}


def test_a_source_consumes_a_contract_of_either_standard():
    def landing(*columns):
        servers = [{"server": "prod", "type": "postgres", "schema": "landing"}]
        return {"raw.yaml": odcs(table("orders", *map(prop, columns)), servers=servers)}

    change = removal(project() | landing("id", "amount", "city"), landing("id", "city"))
    assert standing(change)["models/orders"] == "broken"

    files = project() | contract("orders", "id, amount, city")
    files["models/sources.yml"] = files["models/sources.yml"].replace("landing", "shop")
    assert standing(removal(files, contract("orders", "id, city")))["models/orders"] == "broken"


@pytest.mark.parametrize("text", ["models: [", "models: {orders: 1}", "models:\n  - columns: []"])
def test_damaged_properties_are_an_error(text):
    outcome = judge(project(READER, models__more_dot_yml=DOCUMENTED), {"models/more.yml": text})
    assert [(f.rule, f.span.path) for f in outcome.findings] == [
        ("file.unreadable", "models/more.yml")
    ]


def test_one_edit_to_the_variants_of_a_model_is_one_change():
    files = project(READER) | contracted(id="int", amount="int")
    files[ORDERS] = "select 1 as id, 2 as amount"
    for name in ("east", "west"):
        files[f"{name}/dbt_project.yml"] = f"name: {name}"
        files[f"{name}/packages.yml"] = "packages: [{local: ..}]"
    change = removal(files, contracted(id="int") | {ORDERS: "select 1 as id"})
    assert [consumer.name for consumer in change.broken] == ["reader"]


@pytest.mark.parametrize("path", ["dbt_project.yml", "models/marts/marts.yml"])
def test_a_wrong_type_at_any_key_never_hides_a_break(path):
    files = {
        file.relative_to(EXAMPLE).as_posix(): file.read_text() for file in EXAMPLE.rglob("*.*")
    }
    staging = "models/staging/stg_orders.sql"
    edit = {staging: files[staging].replace("as amount,", "as paid,")}
    for data in mistyped(yaml.safe_load(files[path])):
        outcome = judge(files, edit | {path: yaml.safe_dump(data)})
        assert outcome.findings or any(change.finding for change in outcome.changes), data
