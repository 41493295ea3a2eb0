"""Quick fixes, applied as an editor applies them."""

import pytest

from benchmarks.editor import editing

NEW = "models/new.sql"
SUPPRESS = "Suppress compile.unknown-column here"
COMMENT = "-- lakelint: ignore[compile.unknown-column]"
CONTRACT = """\
version: 1.0.0
info: {title: Customers, table_name: customers, target_layer: silver}
model:
  fields:
    - name: email
      type: string
"""


async def accept(editor, path, marked, title):
    (action,) = [each for each in await editor.actions(path, marked) if title in each.title]
    editor.apply(action.edit)
    return action


@pytest.mark.parametrize("like", ["visual-studio-code", "neovim@v0.7.0"])
async def test_a_mistyped_name_is_corrected(shop, like):
    async with editing(shop.root, like=like) as editor:
        editor.type(NEW, "select\r\n'😀' as a, amout\r\nfrom {{ ref('orders') }}")
        action = await accept(editor, NEW, "am|out", "Replace `amout` with `amount`")
        assert action.diagnostics[0].code == "compile.unknown-column"
        assert editor.text(NEW) == "select\r\n'😀' as a, amount\r\nfrom {{ ref('orders') }}"
        assert await editor.settled() == {}


async def test_a_fix_does_what_the_command_does(editor, shop):
    editor.type(".lakelint.yaml", "select: [dbt.undocumented-column]\n")
    editor.save(".lakelint.yaml")
    path, listed = "models/orders.yml", "models:\r\n- name: orders\r\n  columns:\r\n  - name: id"
    editor.type(path, listed)
    editor.save(path)
    while fixes := [a for a in await editor.actions(path, "name: or|ders") if a.is_preferred]:
        editor.apply(fixes[0].edit)
    shop.run("compile", "--fix")
    assert editor.text(path) == (shop.root / path).read_bytes().decode()
    assert "- name: amount\r\n" in editor.text(path)


async def test_a_line_with_no_finding_has_no_action(editor):
    editor.type(NEW, "select\n  amout\nfrom {{ ref('orders') }}")
    assert await editor.actions(NEW, "sel|ect") == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("select\n  nope\n", f"select\n  {COMMENT}\n  nope\n"),
        ("select\r\n  nope\r\n", f"select\r\n  {COMMENT}\r\n  nope\r\n"),
        # Not inside a string or a tag, nor where Jinja would join the next line to the comment.
        ("select 'a\n  b' as c, nope\n", f"{COMMENT}\nselect 'a\n  b' as c, nope\n"),
        ("select {{\n  1 }} as c, nope\n", f"{COMMENT}\nselect {{{{\n  1 }}}} as c, nope\n"),
        (
            "select 1 as c\n  {{- ',' }} nope\n",
            f"{COMMENT}\nselect 1 as c\n  {{{{- ',' }}}} nope\n",
        ),
    ],
)
async def test_a_suppression_in_sql(editor, before, after):
    rest = "from {{ ref('orders') }}"
    editor.type(NEW, before + rest)
    await accept(editor, NEW, "no|pe", SUPPRESS)
    assert editor.text(NEW) == after + rest
    assert await editor.settled() == {}


async def test_a_suppression_in_a_contract(editor):
    editor.type("customers.yaml", CONTRACT)
    before = (await editor.settled())["customers.yaml"]
    await accept(editor, "customers.yaml", "em|ail", "Suppress PII-001")
    after = (await editor.settled())["customers.yaml"]
    assert [code for code, _ in after] == [code for code, _ in before if code != "PII-001"]


async def test_a_proven_break_has_no_suppression(editor):
    editor.type("models/orders.sql", "select id, status from {{ ref('raw_orders') }}")
    assert (await editor.settled())["models/orders.sql"]
    assert await editor.actions("models/orders.sql") == []


async def test_a_star_is_written_out_only_where_its_columns_are_known(editor):
    editor.type(NEW, "select '😀' as a, *\r\nfrom {{ ref('orders') }}")
    await accept(editor, NEW, "|*", "Write out")
    words = editor.text(NEW).replace(",", "").split()
    assert words[4:8] == ["id", "amount", "status", "from"]
    editor.type(NEW, "select * exclude (\n  id,\n  status\n) from {{ ref('orders') }}")
    await accept(editor, NEW, "|*", "Write out")
    assert editor.text(NEW).split()[:3] == ["select", "amount", "from"]
    editor.type(NEW, "select * from elsewhere.orders_of_others")
    assert await editor.actions(NEW, "|*") == []
