# ruff: noqa: E501
import pytest

from lakelint.navigation.references import references
from lakelint.workspace import Workspace
from tests.navigation.asking import OTHERS, SHOP, ask, shown

FILES = SHOP | OTHERS | {"tests/positive.sql": "select 1 from {{ ref('orders') }} where amount < 0"}
AMOUNT = "m.sql:2 amount, models.yml:5 amount, models.yml:7 is_big, models.yml:13 amount, orders.sql:1 amount, report.sql:2 amount, report.sql:5 amount, report.sql:5 tax(), positive.sql:1 amount"


@pytest.mark.parametrize(
    ("path", "marked", "expected"),
    [
        # `later` reads the column that `report` makes of it, so it is not listed.
        ("models/orders.sql", "as ‸amount", AMOUNT),
        ("models/models.yml", "{name: ‸amount", AMOUNT),
        ("models/later.sql", "‸amount", "m.sql:2 amount, later.sql:1 amount, report.sql:2 amount, report.sql:5 amount, report.sql:5 tax()"),
        ("models/report.sql", "as ‸number", "report.sql:2 number, report.sql:5 number"),
        ("models/report.sql", "with ‸paid", "report.sql:1 paid, report.sql:4 paid"),
        ("models/sources.yml", "‸cents", "orders.sql:1 cents, sources.yml:6 cents"),
        ("models/sources.yml", "‸raw", "orders.sql:2 raw, sources.yml:4 raw"),
        ("seeds/fees.csv", "‸order_id", "models.yml:10 order_id, fees.csv:1 order_id"),
        ("models/recent.sql", "‸orders", "models.yml:2 orders, models.yml:7 not_null, models.yml:7 is_big, models.yml:10 relationships, orders.sql:1, recent.sql:1 orders, positive.sql:1 orders"),
        ("macros/m.sql", "macro ‸twice", "m.sql:1 twice, m.sql:2 twice"),
        ("macros/m.sql", "‸is_big", "m.sql:3 is_big, models.yml:7 is_big"),
        ("dbt_project.yml", "‸rate", "dbt_project.yml:4 rate, m.sql:2 rate, report.sql:5 rate"),
        ("models/trips.sql", "‸km", "v.view.lkml:4 km, trips.sql:1 km"),
        ("app/migrations/002_tip.up.sql", "‸tip", "002_tip.up.sql:1 tip, trips.sql:1 tip"),
        ("looker/v.view.lkml", "dimension: ‸far", "v.view.lkml:4 far, v.view.lkml:5 far"),
        ("contracts/ledger.yaml", "‸total", "ledger.yaml:5 total, sums.yaml:8 total"),
        ("contracts/ledger.yaml", "name: ‸ledger", "ledger.yaml:2 ledger, sums.yaml:3 ledger, sums.yaml:8 source"),
    ],
)  # fmt: skip
def test_every_place_is_listed_and_no_other(path, marked, expected):
    assert ", ".join(shown(ask(references, path, marked, FILES), FILES)) == expected


def test_a_column_that_a_macro_names_is_followed_from_every_caller():
    files = dict(SHOP)
    for n in range(5):
        files[f"models/a{n}.sql"] = "select {{ tax() }} from {{ ref('orders') }}"
        files[f"models/b{n}.sql"] = f"select tax + 1 as n from {{{{ ref('a{n}') }}}}"
    found = shown(ask(references, "macros/m.sql", "as ‸tax", files), files)
    assert found == ["m.sql:2 tax", *(f"b{n}.sql:1 tax" for n in range(5))]


def test_a_ref_in_a_macro_or_a_disabled_model_is_listed():
    files = SHOP | {
        "macros/r.sql": "{% macro idle() %}{{ ref('later') }}{% endmacro %}",
        "models/off.sql": "{{ config(enabled=false) }} select 1 from {{ ref(\n'later') }}",
    }
    found = shown(ask(references, "macros/r.sql", "‸later", files), files)
    assert found == ["r.sql:1 later", "later.sql:1", "off.sql:2 later"]


def test_an_anchored_column_is_that_of_every_table_with_its_alias():
    listed = "x: [&v {name: v}]\nsources: [{name: s, tables: [{name: a, columns: [*v]}, {name: b, columns: [*v]}, {name: c}]}]"
    files = SHOP | {"models/s.yml": listed}
    files |= {
        f"models/{t}.sql": f"select v + 1 as n from {{{{ source('s', '{t}') }}}}" for t in "abc"
    }
    found = shown(ask(references, "models/s.yml", "name: ‸v", files), files)
    assert found == ["a.sql:1 v", "b.sql:1 v", "s.yml:1 v"]


def test_a_disabled_source_and_its_calls_find_each_other():
    files = SHOP | {
        "models/s.yml": "sources: [{name: s, config: {enabled: false}, tables: [{name: t}]}]",
        "models/a.sql": "select 1 as n from {{ source('s', 't') }}",
    }
    for path, marked in (("models/s.yml", "name: ‸t}"), ("models/a.sql", "'‸t'")):
        assert shown(ask(references, path, marked, files), files) == ["a.sql:1 t", "s.yml:1 t"]


def test_a_packages_entry_is_followed_into_each_project_that_installs_it():
    files = {
        "kit/dbt_project.yml": "name: kit",
        "kit/models/base.sql": "select 1 as v",
        "kit/models/base.yml": "models: [{name: base, columns: [{name: v}]}]",
    }
    for name in "ab":
        files[f"{name}/dbt_project.yml"] = f"name: {name}\nprofile: {name}"
        files[f"{name}/packages.yml"] = "packages: [{local: ../kit}]"
        files[f"{name}/models/{name}.sql"] = "select v + 1 as n from {{ ref('base') }}"
    found = shown(ask(references, "kit/models/base.yml", "name: ‸v", files), files)
    assert found == ["a.sql:1 v", "b.sql:1 v", "base.sql:1 v", "base.yml:1 v"]


def test_another_project_with_the_same_names_is_left_out():
    files = {f"{folder}/{path}": text for folder in "ab" for path, text in SHOP.items()}
    for marked in ("p.‸amount", "‸recent", "‸tax", "‸rate"):
        found = ask(references, "b/models/report.sql", marked, files)
        assert {span.path[0] for span in found} == {"b"}


def test_the_sources_file_defines_a_column_that_no_entry_describes():
    listing = "version: 1\nsources:\n  app.app:\n    id: text\n  app.raw:\n    id: bigint\n    cents: bigint\n    note: text\n"
    files = SHOP | {".lakelint-sources.yaml": listing}
    found = ask(references, ".lakelint-sources.yaml", "‸id: bigint", files)
    assert shown(found, files) == [".lakelint-sources.yaml:6 id", "orders.sql:1 id"]


def test_a_dashboard_in_another_checkout_is_listed(project):
    looker = {path: text for path, text in FILES.items() if path.startswith("looker/")}
    project.write(looker | {f"shop/{path}": FILES[path] for path in FILES.keys() - looker})
    for folder in ("shop", "looker"):
        project.git("init", "-q", folder)
    others = [str(project.root / "looker")]
    context = Workspace.open(str(project.root / "shop"), others=others).context()
    found = references(context, "models/trips.sql", 1, 25)
    assert [span[:2] for span in found] == [("../looker/v.view.lkml", 4), ("models/trips.sql", 1)]
    assert [context.documents.text_at(span) for span in found] == ["km", "km"]
