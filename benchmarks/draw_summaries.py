"""Draws real commits, and writes the Markdown summary and the diff of each, for a reader to judge.

CLONES is a folder of clones, as for replay_history.py. OUT gets summaries/NN.md, diffs/NN.diff and
commits.txt. A later draw leaves out the commits of an earlier one with `--skip OUT/commits.txt`.
A commit is passed over, and named, if a partial clone lacks a file that git or lakelint needs.
"""

import argparse
import random
import subprocess
import sys
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.draw_history import TIPS, changes_a_project
from benchmarks.replay_history import git
from lakelint.tree.objects import PARTIAL_CLONE_HELP

REPOSITORIES = ("teamster", "data-infra", "tuva", "mattermost-data-warehouse")


class Sample(NamedTuple):
    name: str  # The repository and the commit.
    summary: str
    diff: bytes


def samples(clone: Path, seed: int, skipped: set[str]) -> Iterator[Sample]:
    listed = git(clone, "rev-list", "--no-merges", "--min-parents=1", TIPS[clone.name])
    commits = sorted(listed.split())
    random.Random(seed).shuffle(commits)
    for commit in (c for c in commits if c not in skipped and changes_a_project(clone, c)):
        name = f"{clone.name} {commit}"
        show = ["git", "show", "--stat=200", "--patch", commit]
        diff = subprocess.run(show, cwd=clone, capture_output=True)
        if diff.returncode or PARTIAL_CLONE_HELP in (summary := summary_of(clone, commit)):
            print(f"passed over {name}: the clone lacks a file")
        else:
            yield Sample(name, summary, f"{name}\n".encode() + diff.stdout)


def summary_of(clone: Path, commit: str) -> str:
    revisions = ["--base", f"{commit}^", "--head", commit, "--exact"]
    command = [sys.executable, "-m", "lakelint", "breaking", *revisions, "--format", "markdown"]
    run = subprocess.run(command, cwd=clone, capture_output=True, text=True)
    return run.stdout or run.stderr


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--skip", type=Path, action="append", default=[])
    args = parser.parse_args()
    skipped = {word for path in args.skip for word in path.read_text().split()}
    draws = [samples(args.clones / name, args.seed, skipped) for name in REPOSITORIES]
    for folder in ("summaries", "diffs"):
        (args.out / folder).mkdir(parents=True, exist_ok=True)
    with (args.out / "commits.txt").open("w") as names:
        for number, draw in enumerate(islice(cycle(draws), args.count), 1):
            sample = next(draw)
            print(sample.name, file=names, flush=True)
            (args.out / "diffs" / f"{number:02}.diff").write_bytes(sample.diff)
            (args.out / "summaries" / f"{number:02}.md").write_text(sample.summary)


if __name__ == "__main__":
    main()
