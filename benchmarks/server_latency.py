"""Times the language server from a client, over stdio. Linux only.

    python -m benchmarks.server_latency                # Beside dbt 2's, on generated models.
    python -m benchmarks.server_latency CLONE...       # On real dbt projects. Nothing is written.

An edit is timed from the client's message until it has the diagnostics of that text.
"""

import argparse
import asyncio
import logging
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lsprotocol import types

from benchmarks import peers
from benchmarks.editor import PATIENCE, Editor, editing, position_at
from benchmarks.make_dbt_project import REMOVED, project_files
from benchmarks.make_extremes import write_files
from benchmarks.make_pipelines import commit_all

MODEL = "models/area_0/trips_0_1.sql"  # Twelve models are downstream.
EDITS = 100
SAVES_OF_DBT = 10

_INCREMENTAL = re.compile(r"\{% if is_incremental\(\) %\}.*?\{% endif %\}", re.DOTALL)
_SELECTED = re.compile(r"^\s*(?:,\s*)?(?:\w+\.)?([a-z_]{5,}),?\r?$", re.MULTILINE)


class Stopwatch:
    """Wall time, and the CPU time of the server and of the git that it runs."""

    def __init__(self, editor: Editor) -> None:
        self._process = Path(f"/proc/{editor.client._server.pid}")
        self.walls: dict[str, list[float]] = defaultdict(list)
        self.cpu: dict[str, float] = defaultdict(float)

    @contextmanager
    def timing(self, name: str) -> Iterator[None]:
        cpu, start = self._cpu(), time.perf_counter()
        yield
        self.walls[name].append(time.perf_counter() - start)
        self.cpu[name] += self._cpu() - cpu

    def report(self, title: str) -> None:
        peak = re.search(r"VmHWM:\s*(\d+)", (self._process / "status").read_text())
        print(f"\n{title}, {int(peak[1]) // 1024:,} MB at most\n")
        print("| | Median | Slowest in 100 | Mean CPU |\n|---|--:|--:|--:|")
        for name, walls in self.walls.items():
            slowest = sorted(walls)[-1 - (len(walls) - 1) // 100]
            figures = statistics.median(walls), slowest, self.cpu[name] / len(walls)
            print(f"| {name} |", *(f"{each * 1000:,.1f} ms |" for each in figures), flush=True)

    def _cpu(self) -> float:
        ticks = (self._process / "stat").read_text().rpartition(")")[2].split()[11:15]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def published(editor: Editor, test: Callable[[types.PublishDiagnosticsParams], bool]) -> Awaitable:
    """The next diagnostics that pass a test. Ask before sending what causes them."""
    future = asyncio.get_running_loop().create_future()

    def on_diagnostics(params: types.PublishDiagnosticsParams) -> None:
        if not future.done() and test(params):
            future.set_result(params)

    editor.client.protocol.fm.features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = on_diagnostics
    return asyncio.wait_for(future, PATIENCE * 30)


async def typed(editor: Editor, path: str, text: str, *, save: bool = False) -> None:
    due = editor.uri(path), editor.versions[path] + 1 if path in editor.texts else 1
    done = published(editor, lambda params: (params.uri, params.version) == due)
    editor.type(path, text)
    if save:
        editor.save(path)
    await done


async def ask_at(editor: Editor, watch: Stopwatch, path: str, offset: int) -> None:
    at = editor.document(path), position_at(editor.texts[path], offset)
    with watch.timing("Hover"):
        await editor.client.text_document_hover_async(types.HoverParams(*at))
    with watch.timing("Completion"):
        await editor.client.text_document_completion_async(types.CompletionParams(*at))


async def time_generated(root: Path, models: int) -> None:
    start, text = time.perf_counter(), (root / MODEL).read_text()
    async with editing(root) as editor:
        watch = Stopwatch(editor)
        await typed(editor, MODEL, text)
        title = f"lakelint on {models:,} models: started in {time.perf_counter() - start:.1f} s"
        edits = {
            "A comment": lambda n: f"{text}-- {n}\n",
            "A mistyped column": lambda n: text.replace("city", f"city_{n}"),
            "A used column renamed": lambda n: text.replace(f"as {REMOVED}", f"as other_{n}"),
            "A comment, saved": lambda n: f"{text}-- saved {n}\n",
            "A mistyped `ref`, saved": lambda n: _with_bad_ref(text, n),
        }
        for name, edit in edits.items():
            await typed(editor, MODEL, edit(-1))
            for number in range(EDITS):
                with watch.timing(name):
                    await typed(editor, MODEL, edit(number), save="saved" in name)
                if name == "A comment":
                    await ask_at(editor, watch, MODEL, text.index("city") + 2)
                await editor.actions(MODEL)  # So that nothing is left over for the next.
        watch.report(title)
    (root / MODEL).write_text(text)


async def time_dbt(root: Path) -> None:
    folders = ["--project-dir", str(root), "--profiles-dir", str(root)]
    command = ["env", "DO_NOT_TRACK=1", *peers.OFFLINE, peers.command("dbt"), "lsp", *folders]
    text = (root / MODEL).read_text()
    async with editing(root, command) as editor:
        watch = Stopwatch(editor)
        compiled, all_compiled = asyncio.Event(), asyncio.Event()
        editor.client.feature("dbt/lspCompileComplete")(lambda params: compiled.set())
        editor.client.feature("dbt/lspBackgroundCompileComplete")(lambda _: all_compiled.set())
        editor.open(MODEL)
        await all_compiled.wait()

        def save(changed: str) -> None:
            compiled.clear()
            all_compiled.clear()
            editor.type(MODEL, changed)
            editor.save(MODEL)

        for number in range(SAVES_OF_DBT):
            await asyncio.sleep(1)
            with watch.timing("A comment, saved, until its background compile ends"):
                with watch.timing("A comment, saved, until that model is compiled"):
                    save(f"{text}-- {number}\n")
                    await compiled.wait()
                await all_compiled.wait()
        for number in range(SAVES_OF_DBT):
            await asyncio.sleep(1)
            done = published(editor, lambda params, n=number: f"missing_{n}" in str(params))
            with watch.timing("A mistyped `ref`, saved"):
                save(_with_bad_ref(text, number))
                await done
            await all_compiled.wait()
        watch.report("dbt 2 on 1,000 models")
    (root / MODEL).write_text(text)


async def time_real(root: Path, seed: int) -> None:
    """In each of 20 models drawn at random, five letters of a selected column are typed again."""
    listed = subprocess.check_output(["git", "ls-files", "*models/*.sql"], cwd=root, text=True)
    paths = [p for p in listed.splitlines() if _SELECTED.search((root / p).read_text())]
    draw, start = random.Random(seed), time.perf_counter()
    async with editing(root) as editor:
        watch, title = Stopwatch(editor), ""
        for path in draw.sample(paths, 20):
            text = editor.text(path)
            with watch.timing("Opening a model" if title else "Opening the first"):
                await typed(editor, path, text)
            title = title or f"{root.name}: started in {time.perf_counter() - start:.1f} s"
            end = draw.choice(list(_SELECTED.finditer(text))).end(1)
            for cut in range(end - 4, end + 1):
                with watch.timing("An edit"):
                    await typed(editor, path, text[:cut] + text[end:])
                await ask_at(editor, watch, path, cut)
            editor.close(path)
        watch.report(title)


def _with_bad_ref(text: str, number: int) -> str:
    return text.replace("ref('", f"ref('missing_{number}_")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="*", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--models", type=int, action="append", help="Default: 1,000 and 10,000")
    options = parser.parse_args()
    logging.disable()  # The client would log each of dbt's own messages.
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LAKELINT_CACHE_DIR"] = f"{folder}/cache"
        for clone in options.clones:
            asyncio.run(time_real(clone.resolve(), options.seed))
        for models in [] if options.clones else options.models or (1000, 10_000):
            root = Path(folder, str(models))
            # With `is_incremental()`, dbt would download a driver.
            write_files(
                root, {p: _INCREMENTAL.sub("", t) for p, t in project_files(models).items()}
            )
            commit_all(root)
            asyncio.run(time_generated(root, models))
            if models == 1000:
                asyncio.run(time_dbt(root))


if __name__ == "__main__":
    main()
