"""Makes many renames in two oracle projects, and has real dbt build each before and after.

    python -m benchmarks.rename_with_dbt [--dbt PROGRAM] [--renames 20] [--seed 1]

The tables must hold the same rows, and as many models and tests must pass.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import duckdb

from benchmarks import peers
from benchmarks.make_extremes import write_files
from lakelint.tree.checkout import Checkout
from lakelint.workspace import Workspace
from tests.memory_tree import MemoryTree
from tests.oracle.project import read_project
from tests.oracle.renames import renamed

_SOURCE = """create schema raw; create table raw.deliveries as
select 1 as sack_id, 1 as farm_id, 25 as kilos, 'rye' as grain, timestamp '2024-01-02' as milled_at
"""
_STORED = "select table_schema, table_name from information_schema.tables"


def built(files: dict[str, str], name: str, dbt: str) -> tuple[Counter[str], list[str]]:
    """How many of dbt's nodes end in each way, and the rows of each table."""
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), files)
        with duckdb.connect(path := f"{folder}/{name}.duckdb") as database:
            database.execute(_SOURCE)
        for command in ("deps", "build") if "packages.yml" in files else ("build",):
            arguments = [dbt, command, "--quiet", "--no-send-anonymous-usage-stats"]
            subprocess.run(arguments, cwd=folder, env=os.environ | {"DO_NOT_TRACK": "1"})
        results = json.loads(Path(folder, "target/run_results.json").read_text())["results"]
        with duckdb.connect(path) as database:
            # A snapshot's own columns hold the time of the run.
            query = """select columns(lambda c: c not like 'dbt_%') from "{}"."{}" order by all"""
            tables = database.execute(_STORED).fetchall()
            rows = sorted(repr(database.execute(query.format(*t)).fetchall()) for t in tables)
    return Counter(f"{r['unique_id'].partition('.')[0]} {r['status']}" for r in results), rows


def after_renames(files: dict[str, str], count: int, rng: random.Random) -> dict[str, str]:
    for number in range(count):
        checkout = Checkout("/project", MemoryTree(files), ("",))
        graph = Workspace(checkout, use_cache=False).context().graph
        table = rng.choice([each for each in graph.catalog.tables() if each.outlives_job])
        columns = [key for key in graph.schema(table).columns if not key.startswith("dbt_")]
        target = f"{table.label}.{rng.choice(columns)}" if number % 4 else table.names[0].last
        head, plan = renamed(files, target, f"new_{number}", through=rng.random() < 0.5)
        print(target, *(each.reason for each in plan.obstacles[:1]), sep=": ")
        files = files if plan.obstacles else head
    return files


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dbt", help="by default, dbt-duckdb is installed as a peer")
    parser.add_argument("--renames", type=int, default=20, help="in each project")
    parser.add_argument("--seed", default="1")
    given = parser.parse_args()
    dbt, is_wrong = given.dbt or peers.command("dbt-duckdb"), False
    for name in ("mill", "shop"):
        files = read_project(name)
        head = after_renames(files, given.renames, random.Random(given.seed))
        before, after = built(files, name, dbt), built(head, name, dbt)
        print(name, "the same" if before == after else f"DIFFERS: {before}", dict(after[0]))
        is_wrong |= before != after
    return int(is_wrong)


if __name__ == "__main__":
    sys.exit(main())
