"""The editor's progress bar, which the worker drives from its own thread."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

_Steps = asyncio.Queue[tuple[int, int] | None]  # None ends the bar.


class ProgressBar:
    def __init__(self, server: LanguageServer, loop: asyncio.AbstractEventLoop) -> None:
        self._server = server
        self._loop = loop
        self._steps: _Steps | None = None
        self._percent = 0

    @contextmanager
    def shown(self, title: str) -> Iterator[None]:
        window = self._server.client_capabilities.window
        steps: _Steps = asyncio.Queue()
        if window and window.work_done_progress:
            self._steps, self._percent = steps, 0
            asyncio.run_coroutine_threadsafe(self._show(title, steps), self._loop)
        try:
            yield
        finally:
            self._steps = None
            self._loop.call_soon_threadsafe(steps.put_nowait, None)

    def report(self, done: int, total: int) -> None:
        """The protocol's percentage must not fall, so a second pass leaves the bar where it is."""
        if self._steps and total and 100 * done // total > self._percent:
            self._percent = 100 * done // total
            self._loop.call_soon_threadsafe(self._steps.put_nowait, (done, total))

    async def _show(self, title: str, steps: _Steps) -> None:
        bar, token = self._server.work_done_progress, str(uuid4())
        with suppress(JsonRpcException):  # The editor may refuse it.
            await bar.create_async(token)
            bar.begin(token, types.WorkDoneProgressBegin(title=title, percentage=0))
            while step := await steps.get():
                done, total = step
                message, percentage = f"{done:,} of {total:,}", 100 * done // total
                bar.report(
                    token, types.WorkDoneProgressReport(message=message, percentage=percentage)
                )
            bar.end(token, types.WorkDoneProgressEnd())
