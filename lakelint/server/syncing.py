"""The handlers that keep the session in step with the editor."""

from functools import partial

from lsprotocol import types
from pygls.uris import to_fs_path

from lakelint.server.connection import Connection
from lakelint.server.project import Buffer


def register(server: Connection) -> None:
    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        server.begin()

    @server.feature(types.INITIALIZED)
    def initialized(params: types.InitializedParams) -> None:
        for uri in server.folders():
            server.tell(partial(server.session.add_folder, uri))

    @server.feature(types.SHUTDOWN)
    async def shutdown(params: None) -> None:
        await server.finish()

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        edited(params.text_document.uri, params.text_document.version)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        edited(params.text_document.uri, params.text_document.version)

    def edited(uri: str, version: int) -> None:
        buffer = Buffer(uri, version, server.workspace.get_text_document(uri).source)
        server.tell_of_edit(partial(server.session.edit, buffer))

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        server.tell(partial(server.session.save, params.text_document.uri))

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        server.tell_of_edit(partial(server.session.close, params.text_document.uri))

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def files_changed(params: types.DidChangeWatchedFilesParams) -> None:
        server.files_changed([*filter(None, (to_fs_path(each.uri) for each in params.changes))])

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(params: types.DidChangeWorkspaceFoldersParams) -> None:
        for folder in params.event.removed:
            server.tell(partial(server.session.remove_folder, folder.uri))
        for folder in params.event.added:
            server.tell(partial(server.session.add_folder, folder.uri))
