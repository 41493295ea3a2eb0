"""What the editor shows while someone types."""

import shutil
from pathlib import Path

import pytest
from lsprotocol import types

from benchmarks.editor import editing

ORDERS, REVENUE = "models/orders.sql", "models/revenue.sql"
EXAMPLES = Path(__file__).parents[2] / "examples"


async def test_a_typo_in_unsaved_text_shows_once_and_clears(editor, shop):
    saved = editor.text(REVENUE)
    editor.type(REVENUE, saved.replace("sum(amount)", "sum(amout)"))
    await editor.until(editor.shown)
    assert editor.shown() == {REVENUE: [("compile.unknown-column", "amout")]}
    assert shop.git("status", "--short") == ""
    editor.type(REVENUE, saved)
    await editor.until(lambda: not editor.shown())


async def test_closing_without_saving_clears(editor):
    editor.type(REVENUE, "select amout as total from {{ ref('orders') }}")
    assert await editor.settled()
    editor.close(REVENUE)
    await editor.until(lambda: not editor.shown())


async def test_a_fault_that_head_has_shows_while_its_file_is_open(shop):
    shop.commit({"models/old.sql": "select amout from {{ ref('orders') }}"})
    async with editing(shop.root) as editor:
        editor.open(ORDERS)
        assert await editor.settled() == {}
        editor.open("models/old.sql")
        assert await editor.settled() == {"models/old.sql": [("compile.unknown-column", "amout")]}


async def test_an_edit_marks_the_file_that_it_breaks(editor):
    saved = editor.text(ORDERS)
    editor.type(ORDERS, saved.replace("    cents / 100 as amount,\n", ""))
    shown = await editor.settled()
    assert [code for code, _ in shown[ORDERS]] == ["change.column-removed"]
    assert shown[REVENUE] == [("change.column-removed", "amount")]
    (at_reader,) = editor.client.diagnostics[editor.uri(REVENUE)]
    assert at_reader.severity == types.DiagnosticSeverity.Error
    assert at_reader.related_information[0].location.uri == editor.uri(ORDERS)

    editor.open(REVENUE)
    assert {code for code, _ in (await editor.settled())[REVENUE]} == {"compile.unknown-column"}
    editor.type(ORDERS, saved)
    assert await editor.settled() == {}


@pytest.mark.parametrize(
    "half",
    ["", "sel", "select id,", "select o. from", "select id, ce from {{ ref('raw_orders') }}"],
)
async def test_a_half_typed_model_marks_no_reader(editor, half):
    editor.type(ORDERS, half)
    assert list(await editor.settled()) == [ORDERS]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
async def test_positions(editor, line_end, mark):
    lines = ["select '😀é' as a, one, -- \x0c \u2028", "'😀😀' as b, two from {{ ref('orders') }}"]
    editor.type("models/new.sql", mark + line_end.join(lines))
    shown = await editor.settled()
    assert [text for _, text in shown["models/new.sql"]] == ["one", "two"]


async def test_positions_in_a_file_that_is_not_open(shop):
    shop.commit({REVENUE: "\ufeff-- a\r\nselect '😀' as a, amount from {{ ref('orders') }}\r\n"})
    async with editing(shop.root) as editor:
        editor.type(ORDERS, "select id, status from {{ ref('raw_orders') }}")
        assert (await editor.settled())[REVENUE] == [("change.column-removed", "amount")]


async def test_a_suppression_comment_applies_before_it_is_saved(editor):
    sql = "select amout from {{ ref('orders') }}"
    editor.type("models/new.sql", sql)
    assert await editor.settled()
    editor.type("models/new.sql", f"{sql} -- lakelint: ignore[compile.unknown-column]")
    assert await editor.settled() == {}


async def test_a_waiver_applies(editor, shop):
    editor.type(ORDERS, "select id, status from {{ ref('raw_orders') }}")
    editor.save(ORDERS)
    assert await editor.settled()
    (change,) = shop.report("breaking", "--base", "HEAD")["changes"]
    help = editor.client.diagnostics[editor.uri(ORDERS)][0].message
    expires = help.split("--expires ")[1].split()[0]
    terms = ["--expires", expires, "--owner", "data", "--reason", "agreed"]
    assert shop.run("waive", change["hash"], "--base", "HEAD", *terms).returncode == 0
    await editor.until(lambda: not editor.shown())


async def test_broken_settings_leave_no_file_looking_clean(editor):
    editor.open(ORDERS)
    editor.type(".lakelint.yaml", "version: 1\nignore: [no-such-rule]\n")
    await editor.until(lambda: len(editor.shown()) == 2)
    assert editor.shown() == {".lakelint.yaml": [(None, "no-such-rule")], ORDERS: [(None, "")]}
    assert "not checked" in editor.client.diagnostics[editor.uri(ORDERS)][0].message
    assert await editor.actions(ORDERS) == []
    editor.type(".lakelint.yaml", "version: 1\n")
    assert await editor.settled() == {}


async def test_files_of_no_format_are_left_alone(editor):
    for path, text in [("notes.yaml", "a: 1"), ("main.rs", "fn"), ("target/a.sql", "select (")]:
        editor.open(path, text)
    item = types.TextDocumentItem("untitled:Untitled-1", "sql", 1, "select")
    editor.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    assert await editor.settled() == {}


async def test_a_secret_is_masked(editor):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "a1B2c3"
    editor.type("models/new.sql", f"select 1 as a from {{{{ ref('{token}') }}}}")
    assert await editor.settled()
    assert token not in str(editor.client.diagnostics)


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("lakehouse/contracts/customers.yaml", "pii: true", "pii: false"),
        (
            "lakehouse/prints/warehouse/lakehouse/sales/orders/statistics.yaml",
            "row_count: ",
            "row_count: -",
        ),
        ("end-to-end/looker/docks.view.lkml", "${TABLE}.", "${TABLE}.no_"),
        ("end-to-end/app/migrations/001_rides.up.sql", "(", "(("),
    ],
)
async def test_each_format_gives_what_the_command_gives(project, path, old, new):
    example, _, path = path.partition("/")
    shutil.copytree(EXAMPLES / example, project.root, dirs_exist_ok=True)
    project.commit()
    async with editing(project.root) as editor:
        editor.open(path)
        before = (await editor.settled()).get(path, [])
        editor.type(path, editor.text(path).replace(old, new, 1))
        after = (await editor.settled())[path]
        assert after != before
        editor.save(path)
    runs = [("check", path), ("breaking", "--base", "HEAD")]
    found = [each for run in runs for each in project.report(*run)["findings"]]
    assert {code for code, _ in after} == {f["rule"] for f in found if f["path"] == path}
