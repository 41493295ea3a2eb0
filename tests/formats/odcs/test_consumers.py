"""Who uses a column that a contract loses."""

import pytest

from tests.breaking.scenario import contract, judge, standing
from tests.formats.odcs.contracts import odcs, prop, table

KEY = prop("customer id", physicalName="cid", id="key_prop")
ZIP = prop("zip", id="zip_prop")


def customers(key=(KEY,), members=(ZIP,)):
    address = prop("address", id="address_prop", properties=[prop("city"), *members])
    return table("Customers", prop("kept"), *key, address, physicalName="cust", id="cust_obj")


def pointing(to):
    return table("orders", prop("buyer", relationships=[{"to": to}]))


def removal(consumers, after=None):
    base = {"crm/customers.yaml": odcs(customers()), **consumers}
    (change,) = judge(base, {"crm/customers.yaml": odcs(after or customers(key=()))}).changes
    return change


@pytest.mark.parametrize(
    ("to", "expected"),
    [
        ("../crm/customers.yaml#/schema/cust_obj/properties/key_prop", {"shop/o": "broken"}),
        ("../crm/customers.yaml#Customers.customer id", {"shop/o": "broken"}),
        ("cust.cid", {"shop/o": "broken"}),
        (["cust.kept", "cust.cid"], {"shop/o": "broken"}),
        ("cust.kept", {}),
        ("../crm/customers.yaml#/schema/cust_obj/properties/address_prop", {}),
        ("../crm/customers.yaml#/schema/cust_obj/properties/typo", {}),
        ("../../customers.yaml#/schema/cust_obj/properties/key_prop", {}),
    ],
)
def test_a_relationship_from_another_file(to, expected):
    assert standing(removal({"shop/o.yaml": odcs(pointing(to))})) == expected


@pytest.mark.parametrize(
    ("to", "after", "column"),
    [
        ("Customers.customer id", [customers(key=())], "cid"),
        ("schema/cust_obj/properties/key_prop", [customers(key=())], "cid"),
        ("Customers.address.zip", [customers(members=())], "address.zip"),
        ("schema/cust_obj/properties/key_prop", [], None),
    ],
)
def test_a_relationship_within_a_file(to, after, column):
    base = {"shop.yaml": odcs(customers(), pointing(to)), "other.yaml": odcs(table("customers"))}
    head = odcs(*after, pointing(to))
    (change,) = judge(base, {"shop.yaml": head}).changes
    (consumer,) = change.broken
    assert change.column == column
    assert to in head.split("\n")[consumer.span.line - 1]


def test_a_relationship_that_goes_with_its_target_breaks_nothing():
    base = {"shop.yaml": odcs(customers(), pointing("Customers.customer id"))}
    head = odcs(customers(key=()), table("orders", prop("buyer")))
    (change,) = judge(base, {"shop.yaml": head}).changes
    assert standing(change) == {}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("select count(*) from {object} where cid is null", {"crm/customers": "broken"}),
        ("select count(cid) from ${schema}.${table}", {"crm/customers": "broken"}),
        ("select count(c.cid) from Customers c", {"crm/customers": "broken"}),
        ("select count(*) from {object} where {property} = 'cid'", {}),
    ],
)
def test_the_sql_of_a_quality_rule(query, expected):
    after = {**customers(key=()), "quality": [{"type": "sql", "query": query}]}
    assert standing(removal({}, after)) == expected


def test_a_source_object_is_a_consumer_without_proof():
    derived = table("report", prop("n", transformSourceObjects=["cust"], transformLogic="count"))
    assert standing(removal({"report.yaml": odcs(derived)})) == {"report": "revalidate"}


def test_a_lakehouse_contract_that_names_the_table_consumes_it():
    consumers = contract("ledger", "cid", source="cust") | contract("sums", "cid", source="ledger")
    assert standing(removal(consumers)) == {"ledger": "broken", "sums": "impacted"}


def test_a_dbt_source_that_names_the_table_consumes_it():
    project = {
        "dbt/dbt_project.yml": "name: shop\n",
        "dbt/models/sources.yml": "sources:\n- name: crm\n  tables:\n  - name: cust\n",
        "dbt/models/ids.sql": "select cid from {{ source('crm', 'cust') }}",
        "dbt/models/rest.sql": "select kept from {{ source('crm', 'cust') }}",
    }
    assert standing(removal(project)) == {"dbt/models/ids": "broken"}


def test_a_relationship_may_point_at_another_formats_table():
    base = {**contract("people", "id, name"), "orders.yaml": odcs(pointing("people.id"))}
    (change,) = judge(base, contract("people", "name")).changes
    assert standing(change) == {"orders": "broken"}
