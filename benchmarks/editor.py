"""A small editor on pytest-lsp's client, which drives a language server over stdio.

It counts positions as the protocol does, in UTF-16, without any of lakelint's code.
"""

import asyncio
import re
import sys
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.uris import to_fs_path
from pytest_lsp import client_capabilities, make_test_lsp_client

SERVER = (str(Path(sys.executable).with_name("lakelint")), "server")
PATIENCE = 60  # In seconds. Only a broken server makes anyone wait this long.


def position_at(text: str, offset: int) -> types.Position:
    *lines, last = re.split(r"\r\n|\r|\n", text[:offset])
    return types.Position(len(lines), len(last.encode("utf-16-le")) // 2)


def offset_at(text: str, position: types.Position) -> int:
    starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))]
    start = starts[position.line]
    before = text[start:].encode("utf-16-le")[: 2 * position.character]
    return start + len(before.decode("utf-16-le"))


class Editor:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.client = make_test_lsp_client()
        self.texts: dict[str, str] = {}  # Of the open files.
        self.versions: dict[str, int] = {}

    def uri(self, path: str) -> str:
        return (self.root / path).as_uri()

    def path(self, uri: str) -> str:
        return Path(to_fs_path(uri) or "").relative_to(self.root).as_posix()

    def text(self, path: str) -> str:
        if path in self.texts:
            return self.texts[path]
        return (self.root / path).read_bytes().decode("utf-8-sig")

    def open(self, path: str, text: str | None = None) -> None:
        self.texts[path] = self.text(path) if text is None else text
        self.versions[path] = 1
        item = types.TextDocumentItem(self.uri(path), path.rpartition(".")[2], 1, self.texts[path])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, path: str, text: str) -> None:
        """Replace a file's text without saving it. It is opened if need be."""
        if path not in self.texts:
            return self.open(path, text)
        self.texts[path] = text
        self.versions[path] += 1
        document = types.VersionedTextDocumentIdentifier(self.versions[path], self.uri(path))
        changes = [types.TextDocumentContentChangeWholeDocument(text)]
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))
        return None

    def save(self, path: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(self.texts[path].encode())
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.document(path)))

    def close(self, path: str) -> None:
        del self.texts[path]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document(path)))

    def report_changed(self, *paths: str) -> None:
        events = [types.FileEvent(self.uri(path), types.FileChangeType.Changed) for path in paths]
        self.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams(events))

    def document(self, path: str) -> types.TextDocumentIdentifier:
        return types.TextDocumentIdentifier(self.uri(path))

    def at(self, path: str, marked: str) -> dict[str, Any]:
        """The arguments of a request. `marked` is a piece of the file, with `|` at the cursor."""
        if path not in self.texts:
            self.open(path)
        text = self.texts[path]
        offset = text.index(marked.replace("|", "", 1)) + marked.index("|")
        return {"text_document": self.document(path), "position": position_at(text, offset)}

    def within(self, uri: str, where: types.Range) -> str:
        text = self.text(self.path(uri))
        return text[offset_at(text, where.start) : offset_at(text, where.end)]

    async def actions(self, path: str, marked: str = "|") -> Sequence[types.CodeAction]:
        document, position = self.at(path, marked).values()
        where, context = types.Range(position, position), types.CodeActionContext([])
        params = types.CodeActionParams(document, where, context)
        return await self.client.text_document_code_action_async(params) or []

    async def settled(self) -> dict[str, list[tuple[Any, str]]]:
        """`shown`, once it is up to date: the server publishes before it offers actions."""
        for path in self.texts:
            await self.actions(path)
        return self.shown()

    def shown(self) -> dict[str, list[tuple[Any, str]]]:
        """The code and the underlined text of each diagnostic, by path."""
        return {
            self.path(uri): [(each.code, self.within(uri, each.range)) for each in found]
            for uri, found in self.client.diagnostics.items()
            if found and (self.path(uri) in self.texts or (self.root / self.path(uri)).exists())
        }

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait for what the server does of its own accord."""

        async def poll() -> None:
            while not condition():
                await asyncio.sleep(0.01)

        await asyncio.wait_for(poll(), PATIENCE)

    def apply(self, edit: types.WorkspaceEdit) -> None:
        """The edited files are left open and unsaved."""
        for uri, edits in (edit.changes or {}).items():
            self._apply(self.path(uri), edits)
        for change in edit.document_changes or ():
            if isinstance(change, types.RenameFile):
                old, new = self.path(change.old_uri), self.path(change.new_uri)
                text = self.text(old)
                if old in self.texts:
                    self.close(old)
                (self.root / old).rename(self.root / new)
                self.report_changed(old, new)
                self.open(new, text)
            else:
                path = self.path(change.text_document.uri)
                assert change.text_document.version in (None, self.versions.get(path))
                self._apply(path, change.edits)

    def _apply(self, path: str, edits: Sequence[Any]) -> None:
        before = text = self.text(path)
        for each in sorted(edits, key=lambda edit: edit.range.start)[::-1]:
            start, end = offset_at(before, each.range.start), offset_at(before, each.range.end)
            text = text[:start] + each.new_text + text[end:]
        self.type(path, text)


@asynccontextmanager
async def editing(
    root: Path, command: Sequence[str] = SERVER, *, like: str = "visual-studio-code"
) -> AsyncIterator[Editor]:
    """An editor on a folder, with the capabilities of the named one."""
    editor = Editor(root)
    await editor.client.start_io(*command)
    try:
        folders = [types.WorkspaceFolder(root.as_uri(), root.name)]
        params = types.InitializeParams(
            client_capabilities(like), root_uri=root.as_uri(), workspace_folders=folders
        )
        await editor.client.initialize_session(params)
        yield editor
        await asyncio.wait_for(editor.client.shutdown_session(), PATIENCE)
    finally:
        if editor.client._server.returncode is None:
            editor.client._server.kill()
        await editor.client.stop()
