"""The server follows the disk, git and the settings, and outlives what goes wrong."""

import asyncio
import subprocess
import sys

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from benchmarks.editor import SERVER, editing
from tests.conftest import Project
from tests.server.conftest import SHOP

ORDERS, REVENUE = "models/orders.sql", "models/revenue.sql"
WITHOUT_AMOUNT = "select id, status from {{ ref('raw_orders') }}\n"
TYPO = "select amout as total from {{ ref('orders') }}\n"
FOUND = [("compile.unknown-column", "amout")]


async def test_a_file_that_changes_on_disk_with_no_word_from_the_editor(editor, shop):
    editor.open(REVENUE)
    assert await editor.settled() == {}
    shop.write({ORDERS: WITHOUT_AMOUNT})
    await editor.until(lambda: {*editor.shown()} == {ORDERS, REVENUE})
    shop.git("checkout", ORDERS)
    await editor.until(lambda: not editor.shown())


async def test_a_folder_that_is_moved_away_and_back(editor, shop):
    editor.open(ORDERS)
    assert await editor.settled() == {}
    (shop.root / "seeds").rename(shop.root.parent / "seeds")
    await editor.until(lambda: ORDERS in editor.shown())
    (shop.root.parent / "seeds").rename(shop.root / "seeds")
    await editor.until(lambda: not any(editor.client.diagnostics.values()))


async def test_a_commit_moves_the_base(editor, shop):
    shop.write({ORDERS: WITHOUT_AMOUNT})
    await editor.until(editor.shown)
    shop.commit()
    await editor.until(lambda: not editor.shown())


@pytest.mark.parametrize("is_linked", [False, True])
async def test_a_branch_switch(shop, tmp_path, is_linked):
    shop.git("switch", "-qc", "lean")
    shop.commit({ORDERS: WITHOUT_AMOUNT})
    shop.git("switch", "-q", "--detach", "main")
    if is_linked:
        shop.git("worktree", "add", "-q", "--detach", str(tmp_path / "linked"))
        shop = Project(tmp_path / "linked")
    async with editing(shop.root) as editor:
        editor.open(REVENUE)
        assert await editor.settled() == {}
        shop.git("switch", "-q", "lean")
        # The column is gone at HEAD too, so its removal is no change.
        await editor.until(lambda: list(editor.shown()) == [REVENUE])
        shop.git("reset", "-q", "--soft", "main")
        await editor.until(lambda: ORDERS in editor.shown())


async def test_changed_settings(editor, shop):
    editor.type(REVENUE, TYPO)
    assert await editor.settled() == {REVENUE: FOUND}
    shop.write({".lakelint.yaml": "exclude: [models]\n"})
    await editor.until(lambda: not editor.shown())
    shop.write({".lakelint.yaml": None})
    await editor.until(editor.shown)


@pytest.mark.parametrize("layout", ["one repository", "two repositories", "no git", "no commit"])
async def test_several_projects_in_one_folder(project, layout):
    other = SHOP | {ORDERS: "select 1 as amount, 2 as amout"}
    for name, files in (("a", SHOP), ("b", other)):
        project.write({f"{name}/{path}": text for path, text in files.items()})
        if layout == "two repositories":
            Project(project.root / name).commit()
    if layout == "one repository":
        project.commit()
    if layout == "no commit":
        project.git("init", "-q")
    async with editing(project.root) as editor:
        editor.type(f"a/{REVENUE}", TYPO)
        editor.type(f"b/{REVENUE}", TYPO)
        assert await editor.settled() == {f"a/{REVENUE}": FOUND}


async def test_a_repository_outside_the_editors_folders_is_followed_while_it_is_open(shop):
    (shop.root.parent / "empty").mkdir()
    shop.write({ORDERS: WITHOUT_AMOUNT})
    async with editing(shop.root.parent / "empty") as editor:
        editor.root = shop.root
        editor.open("script.py", "")
        assert await editor.settled() == {}
        editor.open(ORDERS)
        assert {*await editor.settled()} == {ORDERS, REVENUE}
        editor.close(ORDERS)
        await editor.until(lambda: not editor.shown())

        folder = [types.WorkspaceFolder(shop.root.as_uri(), "shop")]
        for added, removed in ((folder, []), ([], folder)):
            event = types.WorkspaceFoldersChangeEvent(added, removed)
            params = types.DidChangeWorkspaceFoldersParams(event)
            editor.client.workspace_did_change_workspace_folders(params)
            await editor.until(lambda added=added: bool(editor.shown()) == bool(added))


async def test_a_folder_opened_through_a_link_keeps_its_spelling(shop, tmp_path):
    (tmp_path / "my shop é").symlink_to(shop.root)
    async with editing(tmp_path / "my shop é") as editor:
        editor.type(ORDERS, WITHOUT_AMOUNT)
        assert {*await editor.settled()} == {ORDERS, REVENUE}


async def test_readers_in_another_checkout(shop, tmp_path):
    view = "view: v {\n  sql_table_name: main.orders ;;\n  dimension: status {}\n}\n"
    Project(tmp_path / "looker").write({"v.view.lkml": view})
    async with editing(tmp_path, [*SERVER, "--with", str(tmp_path / "looker")]) as editor:
        editor.type(f"project/{ORDERS}", "select id, 1 as amount from {{ ref('raw_orders') }}")
        await editor.settled()
        (found,) = editor.client.diagnostics[editor.uri(f"project/{ORDERS}")]
        (place,) = (each.location for each in found.related_information)
        assert editor.path(place.uri) == "looker/v.view.lkml"
        assert "status" in editor.within(place.uri, place.range)


async def test_a_burst_of_edits_is_not_checked_one_by_one(editor):
    editor.open(REVENUE)
    await editor.settled()
    versions = []
    handlers = editor.client.protocol.fm.features
    store = handlers[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS]
    handlers[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = lambda params: (
        versions.append(params.version),
        store(params),
    )
    for number in range(300):
        editor.type(REVENUE, TYPO.replace("amout", f"wrong_{number}"))
    await editor.until(lambda: 301 in versions)
    assert editor.shown() == {REVENUE: [("compile.unknown-column", "wrong_299")]}
    assert versions == sorted(versions)
    assert len(versions) < 150


async def test_a_long_check_gives_way_to_an_edit_and_to_a_request(shop, tmp_path):
    program = f"""
import pathlib
from lakelint.cli import main
from lakelint.workspace import Workspace

def check(self, *args, check=Workspace.check, **options):
    context = self.context()
    while "endless" in context.documents["models/revenue.sql"].text:
        pathlib.Path({str(tmp_path / "started")!r}).touch()
        context.progress(0, 1)
    return check(self, *args, **options)

Workspace.check = check
main()
"""
    async with editing(shop.root, [sys.executable, "-c", program, "server"]) as editor:
        editor.open(REVENUE)
        await editor.settled()
        editor.type(REVENUE, f"{SHOP[REVENUE]}-- endless")
        await editor.until((tmp_path / "started").exists)
        params = types.DefinitionParams(**editor.at(REVENUE, "am|ount"))
        assert await asyncio.wait_for(editor.client.text_document_definition_async(params), 60)
        editor.type(REVENUE, TYPO)
        await editor.until(lambda: editor.shown() == {REVENUE: FOUND})


@pytest.mark.parametrize("way", ["cancelled", "edited"])
async def test_a_long_request_can_be_stopped(shop, tmp_path, way):
    program = f"""
import pathlib
from lakelint.cli import main
from lakelint.server import navigation

def references(*asked, references=navigation.references):
    while references(*asked):
        pathlib.Path({str(tmp_path / "started")!r}).touch()

navigation.references = references
main()
"""
    async with editing(shop.root, [sys.executable, "-c", program, "server"]) as editor:
        at, context = editor.at(REVENUE, "am|ount"), types.ReferenceContext(True)
        params = types.ReferenceParams(context=context, **at)
        asked = asyncio.wrap_future(
            editor.client.protocol.send_request("textDocument/references", params, msg_id="id")
        )
        await editor.until((tmp_path / "started").exists)
        if way == "cancelled":
            editor.client.cancel_request(types.CancelParams("id"))
        else:
            editor.type(REVENUE, SHOP[REVENUE])
        with pytest.raises(JsonRpcException, match="cancel" if way == "cancelled" else "edited"):
            await asyncio.wait_for(asked, 60)
        assert await asyncio.wait_for(editor.settled(), 60) == {}


async def test_progress_is_shown_while_a_project_loads(editor):
    def kinds():
        return [[step.kind for step in bar] for bar in editor.client.progress_reports.values()]

    await editor.until(lambda: any("end" in bar for bar in kinds()))
    assert kinds()[0][0] == "begin"


async def test_a_fault_in_a_check_or_a_request_does_not_end_the_server(shop):
    program = """
from lakelint.cli import main
from lakelint.server import actions
from lakelint.workspace import Workspace

def check(self, *args, check=Workspace.check, **options):
    if "panic" in self.context().documents["models/revenue.sql"].text:
        raise BaseException("a panic")
    return check(self, *args, **options)

Workspace.check = check
actions.suppression_of = lambda *args: 1 / 0
main()
"""
    async with editing(shop.root, [sys.executable, "-c", program, "server"]) as editor:
        editor.type(REVENUE, "-- panic")
        assert await editor.settled() == {REVENUE: [(None, "")]}
        assert "not checked" in editor.client.diagnostics[editor.uri(REVENUE)][0].message
        editor.type(REVENUE, TYPO)
        with pytest.raises(JsonRpcException, match="ZeroDivisionError"):
            await editor.actions(REVENUE)
        assert editor.shown() == {REVENUE: FOUND}
        editor.type(REVENUE, SHOP[REVENUE])
        assert await editor.settled() == {}


async def test_the_server_ends_when_its_editor_goes_away(shop):
    server = await asyncio.create_subprocess_exec(*SERVER, "--stdio", stdin=subprocess.DEVNULL)
    assert await asyncio.wait_for(server.wait(), 60) == 1


def test_no_other_command_loads_the_server(shop):
    command = [sys.executable, "-X", "importtime", "-m", "lakelint", "check", "--base", "HEAD"]
    imported = subprocess.run(command, cwd=shop.root, capture_output=True, text=True).stderr
    assert "lakelint.workspace" in imported
    assert not any(name in imported for name in ("lakelint.server", "pygls", "watchfiles"))
