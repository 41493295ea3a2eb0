"""A rename in the editor leaves the files as `lakelint rename` does."""

import shutil

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from benchmarks.editor import editing
from tests.conftest import Project

ORDERS, REVENUE = "models/orders.sql", "models/revenue.sql"
PROPERTIES = "\ufeffmodels:\r\n  - {description: 😀, name: orders, columns: [{name: amount}]}\r\n"


async def rename(editor, path, marked, new):
    params = types.RenameParams(**editor.at(path, marked), new_name=new)
    return await editor.client.text_document_rename_async(params)


@pytest.mark.parametrize(
    ("path", "marked", "target"),
    [
        (ORDERS, "as am|ount", "orders.amount"),
        (REVENUE, "sum(amount|)", "orders.amount"),
        (REVENUE, "'ord|ers'", "orders"),
    ],
)
async def test_it_edits_what_the_command_edits(shop, tmp_path, path, marked, target):
    shop.commit({"models/orders.yml": PROPERTIES})
    copy = Project(shutil.copytree(shop.root, tmp_path / "copy"))
    assert copy.run("rename", target, "takings").returncode == 0
    async with editing(shop.root) as editor:
        editor.apply(await rename(editor, path, marked, "takings"))
        files = sorted(each.name for each in (copy.root / "models").iterdir())
        assert files == sorted(each.name for each in (shop.root / "models").iterdir())
        for name in files:
            expected = (copy.root / "models" / name).read_bytes().decode("utf-8-sig")
            assert "takings" in name + expected
            assert editor.text(f"models/{name}") == expected


async def test_it_edits_unsaved_readers(editor):
    editor.type("models/new.sql", "select 1 as a from {{ ref('orders') }} where amount > 1")
    editor.apply(await rename(editor, ORDERS, "as am|ount", "takings"))
    assert editor.text("models/new.sql").endswith("where takings > 1")


async def test_only_a_name_can_be_renamed(editor):
    def prepare(marked):
        params = types.PrepareRenameParams(**editor.at(REVENUE, marked))
        return editor.client.text_document_prepare_rename_async(params)

    assert editor.within(editor.uri(REVENUE), await prepare("sum(am|ount)")) == "amount"
    with pytest.raises(JsonRpcException, match="can be renamed"):
        await prepare("sel|ect")


async def test_a_reader_that_cannot_be_edited_stops_it(editor):
    editor.type("models/new.sql", "select {{ 'amo' ~ 'unt' }} as a from {{ ref('orders') }}")
    with pytest.raises(JsonRpcException, match=r"new\.sql:1:\d+: cannot edit"):
        await rename(editor, ORDERS, "as am|ount", "takings")


async def test_a_table_that_needs_a_full_refresh_is_named(editor):
    editor.type(ORDERS, "{{ config(materialized='incremental') }}\n" + editor.text(ORDERS))
    await rename(editor, ORDERS, "as am|ount", "takings")
    await editor.until(lambda: editor.client.messages)
    assert "refresh" in editor.client.messages[0].message
