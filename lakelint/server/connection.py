"""The connection to the editor. It hands each message to the worker, and sends what comes back."""

import asyncio
import os
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from threading import Event
from traceback import format_exception
from typing import Any, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInternalError
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from lakelint import __version__
from lakelint.blame import describe_crash, is_debugging
from lakelint.errors import CannotRun
from lakelint.report.secrets import shown_text
from lakelint.server.progress import ProgressBar
from lakelint.server.project import ServerFlags
from lakelint.server.session import Caret, GivesWay, Session
from lakelint.server.worker import Worker

Answer = TypeVar("Answer")
Handler = TypeVar("Handler", bound=Callable[[Caret, Any], object])

_REQUEST_FAILED = types.LSPErrorCodes.RequestFailed.value
_CONTENT_MODIFIED = types.LSPErrorCodes.ContentModified.value
_SECONDS_BEFORE_AN_EDIT = 2  # How long a request may keep an edit waiting.


class Connection(LanguageServer):
    session: Session  # These three exist once the editor has sent `initialize`.
    _worker: Worker
    _loop: asyncio.AbstractEventLoop

    def __init__(self, flags: ServerFlags) -> None:
        # Whole texts, since pygls would apply a partial edit after a form feed to the wrong line.
        full = types.TextDocumentSyncKind.Full
        super().__init__("lakelint", __version__, text_document_sync_kind=full)
        self._flags = flags
        self._edits_sent = self._edits_taken = 0
        self._requests: set[Future[Any]] = set()  # Not answered yet.
        self._asked_to_watch = False
        self.was_shut_down = False

    def begin(self) -> None:
        self._loop = asyncio.get_running_loop()
        bar = ProgressBar(self, self._loop)
        self.session = Session(self, self._flags, self.workspace.position_codec, bar)
        self._worker = Worker(self.session.catch_up)
        with suppress(OSError):  # Outside git, the current folder decides what a project is.
            os.chdir(next(filter(None, map(to_fs_path, self.folders())), "."))

    async def finish(self) -> None:
        """Write the caches, unless a long question keeps the worker busy."""
        self.was_shut_down = True
        await asyncio.wait([asyncio.ensure_future(self.ask(self.session.save_caches))], timeout=1)

    def folders(self) -> list[str]:
        return [*self.workspace.folders] or [*filter(None, [self.workspace.root_uri])]

    def tell(self, task: Callable[[], None]) -> None:
        """Have the worker do something that needs no answer."""
        self._worker.submit(task).add_done_callback(self._log_if_failed)

    def tell_of_edit(self, task: Callable[[], None]) -> None:
        """The same, for a task that outdates the diagnostics which are being worked out."""

        def take() -> None:
            self._edits_taken += 1
            task()

        self._edits_sent += 1
        self.tell(take)

    def at_caret(self, method: str, options: object = None) -> Callable[[Handler], Handler]:
        """Registers `handler(caret, params)` for a request about a place. It runs in the worker.

        To refuse a request with a reason, the handler raises `CannotRun`.
        """

        def register(handler: Handler) -> Handler:
            def answer(params: Any) -> object:
                is_range = isinstance(params, types.CodeActionParams)
                position = params.range.start if is_range else params.position
                try:
                    caret = self.session.caret(params.text_document.uri, position)
                except CannotRun:  # The diagnostics say why.
                    return None
                return caret and handler(caret, params)

            async def respond(params: Any) -> object:
                return await self.ask(partial(answer, params))

            self.feature(method, options)(respond)
            return handler

        return register

    async def ask(self, question: Callable[[], Answer]) -> Answer:
        """The worker's answer. A failure becomes the request's error, and the server goes on."""

        cancelled = Event()

        def answer() -> Answer:
            due = time.monotonic() + _SECONDS_BEFORE_AN_EDIT
            try:
                with self.session.stopping(
                    cancelled.is_set, lambda: self.has_newer_edit() and time.monotonic() > due
                ):
                    return question()
            except GivesWay:
                raise JsonRpcException("a file was edited meanwhile", _CONTENT_MODIFIED) from None
            except CannotRun as error:
                raise JsonRpcException(shown_text(str(error)), _REQUEST_FAILED) from None
            except BaseException as error:
                self.log_failure(error)
                raise JsonRpcInternalError(shown_text(describe_crash(error))) from None

        future = self._worker.submit(answer)
        self._requests.add(future)
        future.add_done_callback(self._requests.discard)
        try:
            return await asyncio.wrap_future(future)
        finally:
            cancelled.set()

    # What follows may be called from any thread.

    def show(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        params = types.ShowMessageParams(kind, shown_text(message))
        self._loop.call_soon_threadsafe(self.window_show_message, params)

    def publish(self, uri: str, version: int | None, found: list[types.Diagnostic]) -> None:
        params = types.PublishDiagnosticsParams(uri, found, version)
        self._loop.call_soon_threadsafe(self.text_document_publish_diagnostics, params)

    def files_changed(self, paths: list[str]) -> None:
        self.tell(partial(self.session.files_changed, paths))

    def cannot_watch(self, reason: str) -> None:
        self._loop.call_soon_threadsafe(self._ask_editor_to_watch, reason)

    def log_failure(self, error: BaseException) -> None:
        details = "".join(format_exception(error)) if is_debugging() else describe_crash(error)
        params = types.LogMessageParams(types.MessageType.Error, shown_text(details))
        self._loop.call_soon_threadsafe(self.window_log_message, params)

    def has_newer_edit(self) -> bool:
        return self._edits_sent > self._edits_taken

    def has_request(self) -> bool:
        return bool(self._requests)

    def _log_if_failed(self, future: Future[Any]) -> None:
        if error := future.exception():
            self.log_failure(error)

    def _ask_editor_to_watch(self, reason: str) -> None:
        workspace = self.client_capabilities.workspace
        offer = workspace and workspace.did_change_watched_files
        if not (offer and offer.dynamic_registration):
            message = f"lakelint cannot see files change on disk: {reason}"
            self.show(message, types.MessageType.Warning)
        elif not self._asked_to_watch:
            self._asked_to_watch = True
            everything = [types.FileSystemWatcher("**/*")]
            options = types.DidChangeWatchedFilesRegistrationOptions(everything)
            method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
            registration = types.Registration(method, method, options)
            self.client_register_capability(types.RegistrationParams([registration]))
