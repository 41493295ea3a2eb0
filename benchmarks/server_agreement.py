"""Checks that the language server shows what the commands report, after random edits and events.

    python -m benchmarks.server_agreement --edits 500

The edits are those of `cache_agreement`, in every format. Each is typed without saving, or made on
disk. Now and then files are opened, saved or closed, the settings change, or there is a commit or
a switch to an earlier one. The commands run in new processes with no cache, in a second repository
in which every text is saved.
"""

import argparse
import asyncio
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from lsprotocol import types

from benchmarks.cache_agreement import Trial
from benchmarks.edit_every_format import Files, edited, starting_files
from benchmarks.editor import Editor, editing, offset_at
from benchmarks.timing import LAKELINT
from benchmarks.workspace_agreement import SETTINGS, differing
from lakelint.selection import SETTINGS_FILE

_ANCHOR = "open.yaml"  # Always open, so that there is a file to ask about.
_SEVERITIES = {1: "error", 2: "warning", 3: "note"}
_SECONDS_FOR_WATCHER = 10


class Mark(NamedTuple):
    path: str
    line: int
    column: int
    rule: str
    severity: str
    message: str


class Expected(NamedTuple):
    of_open: set[Mark]  # From `check` of the open files.
    of_change: set[Mark]  # From `breaking`.
    broken: set[tuple[str, int]]  # The lines of the consumers that it lists.
    failure: str


class Typist:
    def __init__(self, editor: Editor, disk: Trial, shown: Trial, draw: random.Random) -> None:
        self.editor, self.disk, self.shown, self.draw = editor, disk, shown, draw
        self.start = dict(disk.files)
        self.commits = [self.start]
        self.done: Counter[str] = Counter()
        self.raised: set[str] = set()
        editor.open(_ANCHOR)

    def step(self) -> None:
        draw, before = self.draw, self.shown.files
        # Without a return to the start, the faults pile up until little can be read.
        files = edited(self.start if draw.random() < 0.25 else before, draw) | {_ANCHOR: ""}
        if draw.random() < 0.1:
            files[SETTINGS_FILE] = draw.choice(SETTINGS)
        paths = differing(files, before)
        typed = paths & files.keys() if draw.random() < 0.6 else set()
        for path in sorted(typed):
            self.editor.type(path, files[path])
        for path in (paths - typed) & self.editor.texts.keys():
            self.editor.close(path)
        self._write({path: files.get(path) for path in paths - typed})
        self.done["typed" if typed else "changed on disk"] += 1
        events = [self._open, self._save, self._close, self._commit, self._switch]
        for event in draw.choices(events, [6, 4, 4, 2, 1], k=draw.randint(0, 1)):
            self.done[event.__name__.lstrip("_")] += 1
            event()
        self.shown.write(self.disk.files | self.editor.texts)

    async def disagreements(self) -> list[str]:
        """The server has a while to notice what nobody told it."""
        expected = await asyncio.to_thread(self._expected)
        self.raised.update(each.rule for each in expected.of_open | expected.of_change)
        for _ in range(_SECONDS_FOR_WATCHER * 5):
            await self.editor.actions(_ANCHOR)
            if not (problems := self._compare(expected)):
                break
            await asyncio.sleep(0.2)
        return problems + [each.message for each in self.editor.client.log_messages]

    def _compare(self, expected: Expected) -> list[str]:
        published = self.editor.client.diagnostics.items()
        found = [(uri, each) for uri, listed in published for each in listed]
        if expected.failure:
            is_said = any(uri == self.editor.uri(_ANCHOR) for uri, _ in found)
            is_all = is_said and all(each.code is None for _, each in found)
            return [] if is_all else [f"not said: {expected.failure}"]
        marks = {self._mark(uri, each) for uri, each in found}
        # A new fault of an open file is in both reports, and is shown as `breaking` words it.
        new = {each[:4] for each in expected.of_change}
        due = expected.of_change | {each for each in expected.of_open if each[:4] not in new}
        at_readers = {m for m in marks if m[:2] in expected.broken and m.rule.startswith("change.")}
        extra = marks - due - expected.of_open - at_readers
        return [*(f"missing: {m}" for m in due - marks), *(f"extra: {m}" for m in extra)]

    def _mark(self, uri: str, found: types.Diagnostic) -> Mark:
        path, start = self.editor.path(uri), found.range.start
        text = self.shown.files.get(path, "")
        offset = offset_at(text, start) if start.line <= text.count("\n") else 0
        column = offset - text.rfind("\n", 0, offset)
        message = found.message.partition("\nhelp: ")[0]
        severity = _SEVERITIES[found.severity]
        return Mark(path, start.line + 1, column, str(found.code), severity, message)

    def _expected(self) -> Expected:
        reports: list[dict[str, Any]] = []
        named = ["check", "--ignore", "file.not-recognised", *sorted(self.editor.texts)]
        for arguments in (named, ["breaking", "--base", "HEAD"]):
            command = [LAKELINT, *arguments, "--no-cache", "--format", "json"]
            done = subprocess.run(command, cwd=self.shown.root, capture_output=True, text=True)
            if done.returncode not in (0, 1):
                return Expected(set(), set(), set(), done.stderr)
            reports.append(json.loads(done.stdout))
        of_open, of_change = (
            {Mark(*map(each.get, Mark._fields)) for each in report["findings"]}
            for report in reports
        )
        broken = {(c["path"], c["line"]) for each in reports[1]["changes"] for c in each["broken"]}
        return Expected(of_open, of_change, broken, "")

    def _write(self, changes: dict[str, str | None]) -> None:
        """Half of the time, the editor does not tell the server."""
        files = self.disk.files | changes
        self.disk.write({path: text for path, text in files.items() if text is not None})
        if changes and self.draw.random() < 0.5:
            self.editor.report_changed(*changes)

    def _open(self) -> None:
        for path in self.draw.sample(sorted(self.disk.files.keys() - self.editor.texts.keys()), 3):
            self.editor.open(path)

    def _save(self) -> None:
        for path in self.editor.texts:
            self.editor.save(path)
        self.disk.files = self.disk.files | self.editor.texts

    def _close(self) -> None:
        for path in sorted(self.editor.texts):
            if path != _ANCHOR and self.draw.random() < 0.8:
                self.editor.close(path)

    def _commit(self) -> None:
        self.commits.append(self.disk.files)
        self._commit_in_both(self.disk.files)

    def _switch(self) -> None:
        """To the files of an earlier commit, which become HEAD's."""
        self._commit_in_both(self.draw.choice(self.commits))

    def _commit_in_both(self, files: Files) -> None:
        for each in (self.disk, self.shown):
            each.stage(files)
            each.commit()


async def run_typist(folder: Path, edits: int, seed: int) -> tuple[Typist, list[str]]:
    """The typist, and each disagreement."""
    trials = []
    for name in ("edited", "saved"):
        (folder / name).mkdir()
        trials.append(trial := Trial(folder / name))
        trial.stage(starting_files() | {_ANCHOR: ""})
        trial.commit()
    problems = []
    async with editing(trials[0].root) as editor:
        typist = Typist(editor, *trials, random.Random(seed))
        for number in range(1, edits + 1):
            typist.step()
            for problem in await typist.disagreements():
                problems.append(f"edit {number}: {problem}")
                print(problems[-1], flush=True)
    return typist, problems


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        typist, problems = asyncio.run(run_typist(Path(folder), options.edits, options.seed))
    print(f"{options.edits} edits, {len(problems)} disagreements: {dict(typist.done)}")
    print(f"{len(typist.raised)} rules were raised.")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
