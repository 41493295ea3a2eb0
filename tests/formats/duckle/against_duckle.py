"""Holds lakelint against the real Duckle, which is installed apart.

    python -m tests.formats.duckle.against_duckle PATH/TO/duckle record
    python -m tests.formats.duckle.against_duckle PATH/TO/duckle edits 400

`record` runs each sample, and writes observed.json: the columns that it gives, and whether it
still runs without a column. `edits` gives seeded edits to `duckle contracts check` and to lakelint.
"""

import json
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from tests.breaking.scenario import judge
from tests.formats.duckle.samples import ORDERS, RATES, SAMPLES, orders_without, producers

OBSERVED = Path(__file__).with_name("observed.json")
TYPES = ("string", "int32", "int64", "float64", "bool", "date", "decimal", "json")


def suspects(name):
    """The columns that a sample mentions, and one that it does not."""
    named = [column for column in ORDERS if re.search(rf"(?i)\b{column}\b", name)]
    return [*named, next(column for column in reversed(ORDERS) if column not in named)]


def result_of(duckle, text, orders):
    """The columns that a pipeline writes; None if it fails."""
    with TemporaryDirectory() as folder:
        lake = Path(folder, "lake")
        lake.mkdir()
        for name, columns in (("orders", orders), ("rates", RATES)):
            values = ", ".join(f"{sql} as {column}" for column, (_, sql) in columns.items())
            duckdb.sql(f"copy (select {values} from range(1, 4) t(n)) to '{lake}/{name}.parquet'")
        Path(folder, "p.json").write_text(text)
        command = [duckle, "--pipeline", "p.json", "--workspace", folder]
        if subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode:
            return None
        return duckdb.read_parquet(f"{lake}/result.parquet").columns


def record(duckle):
    lines = []
    for name, text in SAMPLES.items():
        runs = {c: bool(result_of(duckle, text, orders_without(c))) for c in suspects(name)}
        facts = {"columns": result_of(duckle, text, ORDERS), "runs without": runs}
        lines.append(f"{json.dumps(name)}: {json.dumps(facts)}")
    OBSERVED.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def edited(kind, column, pick):
    if kind == "retype":
        type = pick([each for each in TYPES if each != ORDERS[column][0]])
        return ORDERS | {column: (type, "")}
    return orders_without(column) | ({"other": ORDERS[column]} if kind == "rename" else {})


def duckle_fails(duckle, base, head):
    with TemporaryDirectory() as folder:
        for path, text in base.items():
            Path(folder, path).write_text(text)
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"]
        for step in (["init", "-qb", "main"], ["add", "."], ["commit", "-qm", "base"]):
            subprocess.run([*git, *step], cwd=folder, check=True)
        for path, text in head.items():
            Path(folder, path).write_text(text)
        command = [duckle, "contracts", "check", "--base", "main"]
        status = subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode
        assert status in (0, 1)
        return bool(status)


def edits(duckle, count):
    pick, tally = random.Random(1).choice, Counter()
    observed = json.loads(OBSERVED.read_text())
    for _ in range(int(count)):
        name, kind = pick(list(SAMPLES)), pick(["remove", "rename", "retype"])
        column = pick(suspects(name))
        base = producers() | {"use.json": SAMPLES[name]}
        head = producers(edited(kind, column, pick))
        verdicts = {change.verdict.value for change in judge(base, head).changes}
        ours = min(verdicts, key=["breaking", "possibly-breaking", "compatible"].index)
        theirs = "fails" if duckle_fails(duckle, base, head) else "passes"
        runs = observed[name]["runs without"][column]
        engine = "is retyped" if kind == "retype" else "runs" if runs else "fails"
        tally[f"pipeline {engine}, duckle {theirs}, lakelint {ours}"] += 1
        if (theirs == "fails") != (ours == "breaking"):
            change = judge(base, head).changes[0]
            print(f"duckle {theirs}, lakelint {ours}: {change.message}: {name!r}")
    print(*(f"{n:4} {outcome}" for outcome, n in sorted(tally.items())), sep="\n")


if __name__ == "__main__":
    {"record": record, "edits": edits}[sys.argv[2]](sys.argv[1], *sys.argv[3:])
