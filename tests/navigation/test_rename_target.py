import pytest

from lakelint.errors import CannotRun
from lakelint.navigation.rename_target import rename_target
from tests.navigation.asking import SHOP, ask, shown, workspace_of


@pytest.mark.parametrize(
    ("path", "marked", "name", "target"),
    [
        ("models/orders.sql", "as ‸amount", "amount", "orders.amount"),
        ("models/orders.sql", "as amount‸", "amount", "orders.amount"),
        ("models/orders.sql", "‸note", "note", "orders.note"),  # The source's is not ours.
        ("models/report.sql", "select am‸ount", "amount", "orders.amount"),
        ("models/report.sql", "p.‸amount", "amount", "orders.amount"),
        ("models/later.sql", "‸amount", "amount", "report.amount"),
        ("models/report.sql", "'rec‸ent'", "recent", "recent"),
        ("models/report.sql", "‸ref(", "recent", "recent"),
        ("models/models.yml", "- name: ‸amount", "amount", "orders.amount"),
        ("models/models.yml", "name: ‸orders", "orders", "orders"),
        ("models/models.yml", "field: ‸order_id", "order_id", "fees.order_id"),
        ("seeds/fees.csv", ",‸fee", "fee", "fees.fee"),
    ],
)
def test_the_target_is_one_that_rename_takes(path, marked, name, target):
    found = ask(rename_target, path, marked)
    assert found.target == target
    assert shown([found.span])[0].endswith(f" {name}")
    plan = workspace_of(SHOP).rename(found.target, "other")
    assert path in plan.edits


@pytest.mark.parametrize(
    ("path", "marked", "reason"),
    [
        ("models/orders.sql", "‸cents", "source app.raw is loaded by something else"),
        ("models/orders.sql", "'‸raw'", "source app.raw is loaded by something else"),
        ("models/orders.sql", "‸select", "only a table or a table's column"),
        ("models/report.sql", "with ‸paid", "only a table or a table's column"),
        ("models/report.sql", "‸tax()", "only a table or a table's column"),
        ("macros/m.sql", "as ‸tax", "only a table or a table's column"),
        ("models/report.sql", "as ‸number", "`number` is no column of a table"),
    ],
)
def test_a_refusal_says_why(path, marked, reason):
    with pytest.raises(CannotRun, match=reason):
        ask(rename_target, path, marked)


def test_a_name_with_no_sure_meaning_is_refused():
    files = SHOP | {
        "models/a.sql": "select nope + 1 as x from {{ ref('fees') }}, {{ ref('gone') }}",
        "models/b.sql": "select * from {{ source('app', 'raw') }}",
        "models/c.sql": "select v + 1 as x from {{ ref('b') }}, {{ source('app', 'app') }}",
    }
    with pytest.raises(CannotRun, match="no file here defines this table"):
        ask(rename_target, "models/a.sql", "‸gone", files)
    with pytest.raises(CannotRun, match="not certain which table's column"):
        ask(rename_target, "models/c.sql", "‸v +", files)


def test_a_model_that_two_projects_have_goes_by_its_file():
    files = {f"{folder}/{path}": text for folder in "ab" for path, text in SHOP.items()}
    target = ask(rename_target, "b/models/later.sql", "‸amount", files).target
    assert target == "b/models/report.sql.amount"
    assert all(path.startswith("b/") for path in workspace_of(files).rename(target, "x").edits)
