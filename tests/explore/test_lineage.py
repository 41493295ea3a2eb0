"""The lineage that the page is made from."""

import shutil

from lakelint.checks.lineage.cards import MISSING
from lakelint.tree.checkout import Checkout
from lakelint.workspace import Workspace
from tests.explore.pages import SHOP
from tests.logic.edits import checkout, replaced, shop
from tests.manual import ROOT
from tests.memory_tree import MemoryTree


def lineage_of(head, base=None):
    trees = checkout(base, head) if base else Checkout("/project", MemoryTree(head), ("",), None)
    return Workspace(trees, use_cache=False).lineage()


def example(name):
    folder = ROOT / "examples" / name
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


def dotted(point):
    return point and ".".join(filter(None, (point.card.label, point.key)))


def links(lineage):
    return {
        f"{dotted(source)} {kind}{'?' if doubt else ''} {dotted(target)}"
        for source, target, kind, doubt in lineage.links
    }


def rows(lineage, label):
    (card,) = (card for card in lineage.cards if card.label == label)
    return card.rows


def entries(lineage):
    return {
        (each.verdict, each.mark, dotted(each.point)): {
            (effect.mark, dotted(effect.point) or effect.name) for effect in each.effects
        }
        for each in lineage.entries
    }


def test_each_kind_of_link():
    found = links(lineage_of(SHOP))
    assert found >= {
        "source raw.a.id copy stg_orders.id",
        "source raw.a.cents derive stg_orders.amount",
        "stg_orders.amount copy paid.amount",
        "stg_orders.status filter paid",
        "stg_orders rows paid",
        "paid.amount derive revenue.total",
        "revenue filter? exposure board",
    }
    assert not any(link.startswith("paid.id ") for link in found)


def test_a_column_is_followed_through_stars_over_an_open_source():
    models = {"s": "select * from $a", "t": "select * from @s", "u": "select x from @t"}
    lineage = lineage_of(shop(models))
    assert {"source raw.a.x copy s.x", "s.x copy t.x", "t.x copy u.x"} <= links(lineage)
    assert rows(lineage, "s")["x"].remark and not rows(lineage, "u")["x"].remark


def test_a_word_of_unparsed_sql_is_linked_only_if_it_is_a_column():
    lineage = lineage_of(
        shop({"t": "select 1 as id, 2 as x", "u": "select id as as nonsense from @t"})
    )
    assert list(rows(lineage, "t")) == ["", "id", "x"]
    assert any(link.startswith("t.id ") and "?" in link for link in links(lineage))
    assert "not fully known" in rows(lineage, "u")[""].remark


def test_a_column_has_its_details():
    lineage = lineage_of(SHOP)
    orders = rows(lineage, "stg_orders")
    amount = orders["amount"]
    assert (amount.description, amount.tests) == ("In euros.", ["not_null"])
    assert amount.type and amount.span[:2] == ("models/stg_orders.sql", 1)
    assert [each.text for each in amount.sql] == ["cast(cents / 100 as int) as amount"]
    assert (orders[""].description, orders["id"].sql) == ("One row for each order.", ())
    total = rows(lineage, "revenue")["total"]
    assert [each.text for each in total.sql] == ["sum(twice) as total", "amount * 2 as twice"]
    assert rows(lineage, "exposure board")[""].description == "For the board."


def test_a_copy_of_a_personal_column_is_marked_and_a_derived_one_is_not():
    more = {"models/h.sql": "select md5(email) as hashed from {{ ref('paid') }}"}
    lineage = lineage_of(SHOP | more)
    assert rows(lineage, "stg_orders")["email"].personal == "Tagged as personal"
    assert rows(lineage, "paid")["email"].personal.endswith("stg_orders.email")
    assert not rows(lineage, "h")["hashed"].personal and not rows(lineage, "paid")["id"].personal


def test_contracts_cubes_and_views_have_descriptions():
    contract = (
        "apiVersion: v3.0.2\nkind: DataContract\nid: a\nversion: 1.0.0\nstatus: active\nschema:\n"
        "  - name: o\n    description: Orders.\n"
        "    properties: [{name: id, required: true, description: Its id.}]\n"
    )
    cube = "cubes:\n  - name: c\n    sql_table: o\n"
    cube += "    dimensions: [{name: a, type: string, sql: id, description: Of a cube.}]\n"
    view = 'view: v {\n  sql_table_name: o ;;\n  dimension: id { description: "Of a view." }\n}'
    lineage = lineage_of({"a.odcs.yaml": contract, "model/cubes/c.yml": cube, "v.view.lkml": view})
    assert [row.description for row in rows(lineage, "o").values()] == ["Orders.", "Its id."]
    assert rows(lineage, "o")["id"].tests == ["not null"]
    assert rows(lineage, "cube c")["a"].description == "Of a cube."
    assert rows(lineage, "view v")["id"].description == "Of a view."


def test_a_dropped_column_is_followed_from_migration_to_dashboard():
    base = example("end-to-end")
    drop = {"app/migrations/002_drop.up.sql": "alter table rides drop column metres;\n"}
    lineage = lineage_of(base | drop, base)
    assert links(lineage) >= {
        "public.rides.metres copy source app.rides.metres",
        "source app.rides.metres derive stg_rides.kilometres",
        "stg_rides.kilometres derive dock_usage.kilometres",
        "dock_usage.kilometres derive view docks.distance",
    }
    assert entries(lineage) == {
        ("breaking", "removed", "public.rides.metres"): {
            ("broken", "stg_rides.kilometres"),
            ("impacted", "dock_usage.kilometres"),
            ("impacted", "view docks.distance"),
        }
    }


def test_a_removed_column_is_not_traced_to_another_joined_table():
    models = {"o": "select 1 as id, 2 as amt", "c": "select 1 as id"}
    base = shop(models | {"t": "select amt from @o as o join @c as c on o.id = c.id"})
    lineage = lineage_of(replaced(base, ", 2 as amt", ""), base)
    assert [link[0] for link in links(lineage) if link.endswith(" t.amt")] == ["o"]
    assert "amt" not in rows(lineage, "c")


def test_a_removed_table_keeps_its_card_and_its_readers():
    head = {path: text for path, text in SHOP.items() if path != "models/paid.sql"}
    lineage = lineage_of(head, SHOP)
    assert ("broken", "revenue") in entries(lineage)["breaking", "removed", "paid"]
    assert "paid.amount derive revenue.total" in links(lineage)
    assert not any(card.kind == "outside" for card in lineage.cards)


def test_logic_errors_and_new_tables_are_entries():
    head = replaced(SHOP, "/ 100", "/ 1000") | {
        "models/new.sql": "select amout from {{ ref('paid') }}"
    }
    lineage = lineage_of(head, SHOP)
    found = entries(lineage)
    assert list(found) == [
        ("error", "broken", "new"),
        ("logic", "changed", "stg_orders.amount"),
        ("added", "added", "new"),
    ]
    assert ("differs", "revenue.total") in found["logic", "changed", "stg_orders.amount"]
    assert rows(lineage, "paid")["amout"].remark == MISSING
    assert lineage_of(SHOP, SHOP).entries == []


def test_an_edit_of_a_setting_is_an_entry():
    config = "{{ config(materialized='incremental', unique_key='%s') }}select 1 as a, 2 as b"
    (entry,) = lineage_of(shop({"t": config % "b"}), shop({"t": config % "a"})).entries
    assert dotted(entry.point) == "t" and "unique_key" in entry.message


def test_the_command_writes_the_same_page_with_and_without_the_cache(project):
    shutil.copytree(ROOT / "examples", project.root, dirs_exist_ok=True)
    project.commit()
    done = project.run("explore", "--output", "../out/lineage.html")
    assert (done.returncode, done.stdout) == (0, "") and "wrote ../out/lineage.html" in done.stderr
    page = (project.root.parent / "out/lineage.html").read_text("utf-8")
    assert str(project.root) not in page
    assert project.run("explore", "--output", "-").stdout == page
    assert project.run("explore", "--output", "-", "--no-cache", "--head", "HEAD").stdout == page


def test_the_command_says_what_it_cannot_do(project):
    project.commit(SHOP | {"models/bad.yml": "models: ["})
    assert project.run("explore").returncode == 2
    assert project.run("explore", "--output", "x.html", "--base", "nowhere").returncode == 2
    assert "cannot write" in project.run("explore", "--output", "models").stderr
    done = project.run("explore", "--output", "x.html")
    assert done.returncode == 0 and "could not be read" in done.stderr


def test_an_internal_error_in_finding_expressions_is_shown(monkeypatch):
    files = shop({"m": "select x * 2 as v from $a"})
    assert not rows(lineage_of(files), "m")[""].remark
    monkeypatch.delenv("LAKELINT_DEBUG")
    monkeypatch.setattr("lakelint.checks.lineage.code.parts_of", None)
    assert "not checked: internal error" in rows(lineage_of(files), "m")[""].remark


def test_a_model_with_a_secret_hides_that_name_and_not_those_of_its_macros():
    files = shop(
        {"m": "select {{ listed() }} from $a where password = \"hunter2\" or token = 'x9s3cret'"},
        **{"macros/m.sql": "{% macro listed() %}colour{% endmacro %}"},
    )
    names = {row.name for card in lineage_of(files).cards for row in card.rows.values()}
    assert {"colour", "***"} <= names and "hunter2" not in names
