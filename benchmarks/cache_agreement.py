"""Checks that cached runs, uncached runs and the hook agree, after random edits in every format.

    python -m benchmarks.cache_agreement --edits 500

Every run is a new process, so none of them profits from what another has imported.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.edit_every_format import Files, edited, starting_files
from benchmarks.timing import LAKELINT

Report = dict[str, Any]

STAGED, WHOLE, HOOK = ("check", "--staged"), ("check",), ("hook", "all")
_OF_A_CHANGE = ("change.", "compile.")


class Trial:
    """A repository, and the one cache that all of its edits share."""

    def __init__(self, folder: Path) -> None:
        self.root = folder / "repository"
        self.root.mkdir()
        self.files: Files = {}
        self.raised: Counter[str] = Counter()
        self.runs = 0
        self._environment = os.environ | {
            "LAKELINT_CACHE_DIR": str(folder / "cache"),
            "LAKELINT_DEBUG": "1",
            "PYTHONDONTWRITEBYTECODE": "",  # Compiling lakelint would take most of each run.
            "GIT_INDEX_FILE": ".git/index",  # As git sets it for a hook.
            # So that the same files give the same commit.
            **dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), "2026-01-01T00:00:00Z"),
        }
        self._git("init", "-q")

    def write(self, files: Files) -> None:
        for path in self.files.keys() - files.keys():
            (self.root / path).unlink()
        for path, text in files.items() - self.files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_text(text)
        self.files = files

    def stage(self, files: Files) -> None:
        self.write(files)
        self._git("add", "-A")

    def commit(self) -> None:
        author = ("-c", "user.name=trial", "-c", "user.email=trial@example.com")
        self._git(*author, "commit", "-qnm", "Edit", "--allow-empty")

    def disagreements(self, draw: random.Random, changed: set[str]) -> Iterator[str]:
        """The first cached run finds the edit new. The later ones reuse what it stored."""
        commands = [STAGED, HOOK, *([WHOLE] if draw.random() < 0.2 else [])]
        expected = {each: self._run(*each, "--no-cache") for each in commands if each != HOOK}
        for report in expected.values():
            self.raised.update({each["rule"] for each in report.get("findings", ())})
            if "internal error" in report.get("failure", ""):
                yield report["failure"]
        draw.shuffle(commands)
        for command in [*commands, commands[0]]:
            found = self._run(*command)
            if command == HOOK and not _hook_agrees(found, expected[STAGED], changed):
                yield f"the hook differs: {_difference(found, expected[STAGED])}"
            if found != expected.setdefault(command, found):
                yield f"`{' '.join(command)}` differs: {_difference(found, expected[command])}"

    def _run(self, *arguments: str) -> Report:
        self.runs += 1
        done = self._call(LAKELINT, *arguments, "--format", "json")
        if done.returncode not in (0, 1):
            return {"failure": done.stderr}
        return json.loads(done.stdout) | {"exit": done.returncode}

    def _git(self, *arguments: str) -> None:
        self._call("git", *arguments).check_returncode()

    def _call(self, *command: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command, cwd=self.root, env=self._environment, capture_output=True, text=True
        )


def _hook_agrees(hook: Report, staged: Report, changed: set[str]) -> bool:
    """The hook leaves out only what `contracts` and `prints` find in files that did not change."""
    if "failure" in staged or "failure" in hook:
        return hook == staged
    found, whole = _findings(hook), _findings(staged)
    due = {each for each in whole if each[0] in changed or each[2].startswith(_OF_A_CHANGE)}
    is_same = all(hook.get(key) == staged.get(key) for key in ("changes", "logic"))
    return due <= found <= whole and (is_same or not changed)


def _findings(report: Report) -> set[tuple[Any, ...]]:
    keys = ("path", "line", "rule", "severity", "message")
    return {tuple(each[key] for key in keys) for each in report.get("findings", ())}


def _difference(found: Report, expected: Report) -> str:
    keys = sorted(k for k in found.keys() | expected.keys() if found.get(k) != expected.get(k))
    more, fewer = _findings(found) - _findings(expected), _findings(expected) - _findings(found)
    return f"in {keys}; it adds {more}, and lacks {fewer} {found.get('failure', '')}"


def run_trial(folder: Path, edits: int, seed: int) -> tuple[Trial, list[str]]:
    """The trial, and each disagreement in it."""
    draw, trial, start = random.Random(seed), Trial(folder), starting_files()
    trial.stage(start)
    trial.commit()
    problems = []
    for number in range(1, edits + 1):
        before = trial.files
        trial.stage(edited(before, draw))
        changed = {path for path, _ in before.items() ^ trial.files.items()}
        for problem in trial.disagreements(draw, changed):
            problems.append(f"edit {number}, of {sorted(changed)}: {problem}")
            print(problems[-1], flush=True)
        if draw.random() < 0.4:  # Otherwise the faults pile up until little can be read.
            trial.stage(start)
        trial.commit()
    return trial, problems


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="an empty folder to work in, which is kept")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        trial, problems = run_trial(options.keep or Path(folder), options.edits, options.seed)
    print(f"{options.edits} edits, {trial.runs} runs, {len(problems)} disagreements.")
    print(f"{len(trial.raised)} rules were raised: {', '.join(sorted(trial.raised))}")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main())
