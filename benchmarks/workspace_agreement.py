"""Checks that one long-lived workspace answers as fresh runs do, and that its memory levels off.

    python -m benchmarks.workspace_agreement --edits 1000

The edits are those of `cache_agreement`, in every format. Each is typed without saving, or made on
disk; now and then the texts are saved or dropped, the settings change, or there is a commit. A
fresh run has no cache, and reads a second repository in which every text is saved. As in an editor,
some edits get only a part of a question, which is stopped when the next one comes.
"""

import argparse
import gc
import math
import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from difflib import unified_diff
from pathlib import Path
from typing import Any

from benchmarks.cache_agreement import Trial
from benchmarks.edit_every_format import Files, edited, starting_files
from lakelint.api import render
from lakelint.errors import CannotRun
from lakelint.findings.result import Result
from lakelint.report import impact
from lakelint.selection import SETTINGS_FILE
from lakelint.workspace import Workspace

Question = Callable[[Workspace], Any]

SETTINGS = [
    *("dialect: postgres\n", "dialect: duckdb\nignore: [PII]\n", "exclude: [odcs]\n"),
    *("pii:\n  extra: [city]\n", "dbt:\n  schema: main\n", "select: ["),
]


class _Stopped(BaseException):
    """The answer is no longer wanted."""


class Session:
    """A workspace on one repository, and a second repository with what its editor shows."""

    def __init__(self, folder: Path, draw: random.Random) -> None:
        self.draw, self.start = draw, starting_files()
        for name in ("edited", "saved"):
            (folder / name).mkdir()
        self.disk, self.shown = Trial(folder / "edited"), Trial(folder / "saved")
        self.unsaved: set[str] = set()
        self.raised: set[str] = set()
        for each in (self.disk, self.shown):
            each.stage(self.start)
            each.commit()
        self._steps_left = math.inf
        self.workspace = Workspace.open(
            str(self.disk.root), base="HEAD", use_cache=False, progress=self._progress
        )

    def step(self) -> None:
        while self.draw.random() < 0.3:
            self._edit()
            self._steps_left = self.draw.choice([0, 1, 2, 5, 20, math.inf])
            with suppress(_Stopped, CannotRun):
                self.workspace.check(with_base=self.draw.random() < 0.5)
            self._steps_left = math.inf
        self._edit()

    def _progress(self, done: int, total: int) -> None:
        self._steps_left -= 1
        if self._steps_left < 0:
            raise _Stopped

    def _edit(self) -> None:
        draw, files = self.draw, self.shown.files
        if draw.random() < 0.15:  # Otherwise the faults pile up until little can be read.
            files = self.start
        files = edited(files, draw)
        if draw.random() < 0.1:
            files[SETTINGS_FILE] = draw.choice(SETTINGS)
        (self._type if draw.random() < 0.65 else self._change_disk)(files)
        draw.choices([self._save, self._drop, self._commit, lambda: None], [2, 1, 1, 12])[0]()

    def disagreements(self) -> Iterator[str]:
        fresh = Workspace.open(str(self.shown.root), base="HEAD", use_cache=False)
        path = self.draw.choice(sorted(p for p in self.shown.files if p.endswith(".sql")))
        others: dict[str, Question] = {
            "check with no base": lambda each: self._report(each.check(with_base=False)),
            "check of a file": lambda each: self._report(each.check(paths=[path], new_only=True)),
            "whole record": lambda each: self._report(each.check(whole_record=True)),
            "affected": lambda each: each.affected(),
            "impact": lambda each: impact.render(each.impact(path), "json", str(self.disk.root)),
            "index": lambda each: [
                (index.symbols, index.edges, [r._replace(scope=None) for r in index.references])
                for index in each.index(path).values()
            ],
        }
        # The workspace is asked in any order, so that no answer may lean on an earlier one.
        questions = [("check", lambda each: self._report(each.check()))]
        questions.append(self.draw.choice(list(others.items())))
        expected = {name: _answer(question, fresh) for name, question in questions}
        for name, question in self.draw.sample(questions, len(questions)):
            if (found := _answer(question, self.workspace)) != expected[name]:
                sides = (str(each).split(",") for each in (expected[name], found))
                yield "\n".join([f"`{name}` differs", *unified_diff(*sides, lineterm="")])[:2000]

    def _report(self, result: Result) -> str:
        self.raised.update(finding.rule for finding in result.findings)
        return render(result._replace(root=str(self.disk.root)), "json")

    def _type(self, files: Files) -> None:
        for path in differing(files, self.shown.files):
            self.unsaved.add(path)
            self.workspace.edit(path, files.get(path))
        self.shown.write(files)

    def _change_disk(self, files: Files) -> None:
        paths = differing(files, self.shown.files)
        self.shown.write(files)
        self._save(paths)

    def _save(self, paths: set[str] | None = None) -> None:
        paths = set(self.unsaved) if paths is None else paths
        self.disk.write(_with(self.disk.files, paths, self.shown.files))
        self._revert(paths)
        self.workspace.refresh(paths if self.draw.random() < 0.95 else None)

    def _drop(self) -> None:
        self.shown.write(self.disk.files)
        self._revert(set(self.unsaved))

    def _revert(self, paths: set[str]) -> None:
        for path in paths & self.unsaved:
            self.workspace.revert(path)
        self.unsaved -= paths

    def _commit(self) -> None:
        """What is on disk is committed, and the unsaved texts stay."""
        shown = self.shown.files
        for each in (self.disk, self.shown):
            each.stage(self.disk.files)
            each.commit()
        self.shown.write(shown)
        self.workspace.refresh(())


def differing(one: Files, other: Files) -> set[str]:
    return {path for path, _ in one.items() ^ other.items()}


def _with(files: Files, paths: set[str], source: Files) -> Files:
    kept = {path: text for path, text in files.items() if path not in paths}
    return kept | {path: source[path] for path in paths if path in source}


def _answer(question: Question, workspace: Workspace) -> Any:
    try:
        return question(workspace)
    except CannotRun as error:
        return str(error)


def run_session(folder: Path, edits: int, seed: int) -> tuple[Session, list[str]]:
    """The session, and each disagreement in it."""
    session, problems = Session(folder, random.Random(seed)), []
    for number in range(1, edits + 1):
        session.step()
        for problem in session.disagreements():
            problems.append(f"edit {number}: {problem}")
            print(problems[-1], flush=True)
        if number % 50 == 0:
            gc.collect()
            print(f"{number} edits: {sys.getallocatedblocks():,} blocks of memory", flush=True)
    return session, problems


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        session, problems = run_session(Path(folder), options.edits, options.seed)
    print(f"{options.edits} edits, {len(problems)} disagreements.")
    print(f"{len(session.raised)} rules were raised.")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
