"""Uses that are written in an unusual way, and a base that could not be read."""

import pytest

from tests.logic.edits import PROJECT, reviewed, shop

ORDERS = {"orders": "select 1 as id, 2 as amount"}


def severity_of_removal(files):
    base = shop(ORDERS, **files)
    result = reviewed(base, base | {"models/orders.sql": "select 1 as id"})
    return max(finding.severity for finding in result.findings).name.lower()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("select * from orders", "warning"),
        ("select *\nfrom other\njoin orders using (id)", "warning"),
        ('select o.* from a, "main"."orders" o', "warning"),
        ("select o.* as whole from orders o", "warning"),
        ("select\n * -- from all\nfrom orders", "warning"),
        ("psql --quiet -c 'select * from orders' -- x", "warning"),
        ("SELECT TOP 10 * FROM orders", "warning"),
        ("select distinct on (id) * into copy from orders", "warning"),
        ("select*from orders", "warning"),
        ("select * from {{ ref('orders') }}", "warning"),
        ("select *, (select max(x) from y) from orders", "warning"),
        ("select * from (select 1 as id) a join orders using (id)", "warning"),
        ("select count(*) from orders", "note"),
        ("select id * 2, 1 from orders", "note"),
        ("select * from (select id from orders) a", "note"),
        ("select * from other where id in (select id from orders)", "note"),
        ("select * from other; select id from orders", "note"),
        ("run('select * from other')\nrun('select id from orders')", "note"),
    ],
)
def test_a_star_in_loose_sql(text, expected):
    assert severity_of_removal({"scripts/export.sql": text}) == expected


@pytest.mark.parametrize(("model", "expected"), [("orders", "error"), ("other", "note")])
def test_the_tests_of_an_entry_whose_name_is_a_template(model, expected):
    entry = """models: [{name: "{{ var('m') }}", columns: [{name: amount, tests: [unique]}]}]"""
    files = {"dbt_project.yml": f"{PROJECT}vars: {{m: {model}}}", "models/p.yml": entry}
    assert severity_of_removal(files | {"models/other.sql": "select 1 as amount"}) == expected


def test_a_mended_file_has_one_finding_with_advice_that_fits():
    (finding,) = reviewed(shop({"m": "select {{ 1 as a"}), shop({"m": "select 1 as a"})).findings
    assert finding.rule == "change.not-compared"
    assert finding.help.startswith("if this change only mends the file")
