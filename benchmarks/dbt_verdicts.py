"""Builds each project that it is sent with dbt, in one process. Run it with dbt's own Python.

A line of input is a JSON object of paths and texts. Its line of output is what dbt refused, as a
JSON string, which is empty if dbt built the project. A test that only finds rows is no refusal.
"""

import contextlib
import gc
import json
import sys
import tempfile
from pathlib import Path

import duckdb
from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.cli.main import dbtRunner
from dbt_common.tests import enable_test_caching

SOURCE = """create schema raw; create table raw.deliveries as
select 1 as sack_id, 1 as farm_id, 25 as kilos, 'rye' as grain, timestamp '2024-01-02' as milled_at
"""
QUIET = ["--log-level=none", "--log-level-file=none", "--no-send-anonymous-usage-stats"]


def refusal(files: dict[str, str]) -> str:
    for path, text in files.items():
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(text)
    with duckdb.connect("mill.duckdb") as database:
        database.execute(SOURCE)
    for command in (["deps"], ["build", "--no-partial-parse", "--no-write-json"]):
        outcome = dbtRunner().invoke([*command, *QUIET])
        if outcome.exception:
            return f"{type(outcome.exception).__name__}: {outcome.exception}"
    return next((str(each.message) for each in outcome.result if each.status == "error"), "")


def main() -> None:
    enable_test_caching()  # dbt then parses its own macros once.
    gc.set_threshold(100_000)
    answers, sys.stdout = sys.stdout, sys.stderr
    for line in sys.stdin:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            answer = refusal(json.loads(line)).replace(folder, "")
            DuckDBConnectionManager.close_all_connections()
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    main()
