"""Renames random columns of real dbt projects in memory, and counts those that need no hand edit.

    python -m benchmarks.rename_columns CLONE... [--columns 200] [--seed 1]

The projects take turns, and every other rename has `--through`. After each, `breaking` compares the
result with the commit: it must find no broken consumer and no new fault.
"""

import argparse
import os
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from lakelint.errors import CannotRun
from lakelint.findings.renaming import RenamePlan
from lakelint.selection.rewriting import edited
from lakelint.tree.external import is_external
from lakelint.tree.opening import open_checkout
from lakelint.workspace import Workspace


def outcomes(clone: Path, count: int, seed: str) -> Iterator[str]:
    os.chdir(clone)
    with Workspace(open_checkout([], base="HEAD", head="HEAD")) as workspace:
        graph, rng = workspace.context().graph, random.Random(f"{seed} {clone.name}")
        tables = [
            t for t in graph.catalog.tables() if t.outlives_job and not is_external(t.at.path)
        ]
        labels = Counter(table.label for table in tables)
        columns = [
            f"{table.label}.{column.name}"
            for table in tables
            for column in graph.schema(table).columns.values()
            if column.name.isidentifier() and labels[table.label] == 1
        ]
        for number, target in enumerate(rng.sample(columns, min(count, len(columns)))):
            try:
                plan = workspace.rename(target, "brand_new", through=bool(number % 2))
                problems = [f"{o.span.path}:{o.span.line}: {o.reason}" for o in plan.obstacles]
                outcome = (
                    re.sub(r"`.*`|, at .*|^\S+ (?=takes)", "", plan.obstacles[0].reason)
                    if problems
                    else ""
                )
            except CannotRun as error:
                problems, outcome = [str(error)], "refused"
            if not problems:
                problems = _new_findings(workspace, plan)
                outcome = "WRONG" if problems else "whole"
            if problems:
                print(
                    clone.name,
                    target,
                    "--through" * (number % 2),
                    outcome,
                    *problems[:3],
                    sep="\n  ",
                    flush=True,
                )
            yield outcome


def _new_findings(workspace: Workspace, plan: RenamePlan) -> list[str]:
    documents = workspace.context().documents
    for path, edits in plan.edits.items():
        workspace.edit(path, edited(documents[path], edits))
    result = workspace.check(["breaking"])
    for path in plan.edits:
        workspace.revert(path)
    found = [
        f"{f.span.path}: {f.message}" for f in result.findings if not f.rule.startswith("change.")
    ]
    return [*found, *(change.message for change in result.changes if change.broken)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=lambda path: Path(path).resolve())
    parser.add_argument("--columns", type=int, default=200)
    parser.add_argument("--seed", default="1")
    given = parser.parse_args()
    each = given.columns // len(given.clones)
    counts = Counter(o for clone in given.clones for o in outcomes(clone, each, given.seed))
    for outcome, count in counts.most_common():
        print(f"{count:4} {count / counts.total():4.0%} {outcome}")
    return int("WRONG" in counts)


if __name__ == "__main__":
    sys.exit(main())
