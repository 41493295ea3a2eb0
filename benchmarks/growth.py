"""Each interface on a large input, and on one a tenth of its size, with an empty cache."""

import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks import make_dashboard_extremes, make_dbt_extremes, make_end_to_end, make_extremes
from benchmarks.make_dbt_project import write_changed_project
from benchmarks.make_mesh import write_mesh
from benchmarks.make_pipelines import write_workspace
from benchmarks.make_print import write_print
from benchmarks.timing import LAKELINT, Command, apart, side_by_side
from lakelint.report import FORMATS

HEADING = ["Input", "Run", "A tenth of the size", "Full size", "CPU growth", "Memory growth"]


def _grown(
    write: Callable[[Path, int], object], size: int, runs: list[str], scratch: Path
) -> Iterator[list[str]]:
    folders = {scratch / "tenth": size // 10, scratch / "full": size}
    for folder, count in folders.items():
        apart(write, folder, count)
    for run in runs:
        small, large = side_by_side([_command(run, folder) for folder in folders])
        name = run if run.startswith("Action") else f"`{run}`"
        growth = (large.cpu / small.cpu, large.megabytes / small.megabytes)
        yield [name, str(small), str(large), *(f"{ratio:.1f}x" for ratio in growth)]


def _command(run: str, folder: Path) -> Command:
    if run.startswith("Action"):
        event = folder.with_name("event.json")
        event.write_text(json.dumps({}))
        environment = {
            "GITHUB_EVENT_NAME": "workflow_dispatch",
            "GITHUB_EVENT_PATH": str(event),
            "GITHUB_STEP_SUMMARY": str(folder.with_name("summary.md")),
            "INPUT_BASE": "main",
            "INPUT_WITH": run.partition(" with ")[2],
            "INPUT_FAIL-ON": "never",
            "INPUT_SARIF-FILE": "lakelint.sarif",
        }
        return Command([sys.executable, "-I", "-m", "lakelint.action"], folder, [0], environment)
    if run == "--version":
        return Command([LAKELINT, run], folder)
    words = run.split()
    gate = [] if words[0] in ("impact", "affected") else ["--fail-on", "never"]
    # This is how git tells a hook that it runs for a commit.
    index = {"GIT_INDEX_FILE": ".git/index"} if words[0] == "hook" else {}
    return Command([LAKELINT, *words, *gate], folder, [0], index)


_BREAKING = "breaking --base HEAD"
_EVERY_WAY = ["check --base HEAD", "hook all", "Action"]
_WITH = f"--with {make_end_to_end.BESIDE}"
_IMPACT = f"impact public.rides_0.{make_end_to_end.COLUMNS[0]}"
_ONE_TABLE = "prints prints/warehouse/lake/site_0/batches"

CASES = {
    name: partial(_grown, write, size, runs)
    for name, write, size, runs in [
        ("10,000 contracts", write_mesh, 10_000, ["contracts"]),
        ("A print of 5,000 tables", write_print, 5000, ["prints", _ONE_TABLE]),
        ("10,000 pipelines", write_workspace, 10_000, [_BREAKING, "impact trips_0.parquet"]),
        ("10,000 dbt models, one changed", write_changed_project, 10_000, [_BREAKING, "compile"]),
        (
            "1,000 tables in migrations, dbt and LookML",
            make_end_to_end.write_together,
            1000,
            [*_EVERY_WAY, "compile", "affected --base HEAD", _IMPACT],
        ),
        (
            "The same, with the LookML in another checkout",
            make_end_to_end.write_apart,
            1000,
            [f"{_BREAKING} {_WITH}", f"hook all {_WITH}", f"Action with {make_end_to_end.BESIDE}"],
        ),
        (
            "2,000 LookML explores in one model",
            make_dashboard_extremes.write_explores,
            2000,
            [_BREAKING, "compile"],
        ),
        ("A 9 MB JavaScript bundle", make_dashboard_extremes.write_bundle, 9000, [_BREAKING]),
        (
            "A 9 MB JavaScript bundle that defines a cube",
            partial(make_dashboard_extremes.write_bundle, ending="cube(a,{sql_table:'orders'});"),
            9000,
            [_BREAKING],
        ),
        ("4,000 JavaScript files", make_dashboard_extremes.write_scripts, 4000, [_BREAKING]),
        ("200 dbt projects", make_dbt_extremes.write_projects, 200, [_BREAKING]),
        (
            "500 models unioned into one with 500 readers",
            make_dbt_extremes.write_union,
            500,
            [_BREAKING, f"{_BREAKING} --format json"],
        ),
        (
            "500 models unioned, when a macro renames a column in all",
            make_dbt_extremes.write_union_by_macro,
            500,
            [_BREAKING],
        ),
        (
            "500 models unioned by name, when a macro renames a column in all",
            partial(make_dbt_extremes.write_union_by_macro, by_name=True),
            500,
            [_BREAKING],
        ),
        ("1,500 used columns renamed", make_dbt_extremes.write_renames, 1500, [_BREAKING]),
        (
            "100 self-joins that double the columns",
            make_dbt_extremes.write_self_joins,
            100,
            [_BREAKING],
        ),
        (
            "100 self-joins that keep the columns",
            partial(make_dbt_extremes.write_self_joins, join="natural join"),
            100,
            [_BREAKING],
        ),
        ("Twenty 11 MB seeds", make_dbt_extremes.write_seeds, 20, [_BREAKING]),
        ("A chain of 2,000 contracts", make_extremes.write_chain, 2000, _EVERY_WAY),
        ("A contract of 5,000 fields", make_extremes.write_wide_contract, 5000, _EVERY_WAY),
        ("A SQL step of 5,000 lines", make_extremes.write_long_sql, 5000, _EVERY_WAY),
        (
            "30,000 findings",
            make_extremes.write_findings,
            30_000,
            [*(f"contracts --format {name}" for name in FORMATS), "hook all --new-only", "Action"],
        ),
        (
            "50,000 files, no data changed",
            make_extremes.write_many_files,
            50_000,
            ["--version", "hook all", _BREAKING, "Action"],
        ),
        (
            "50,000 files, a column removed",
            partial(make_extremes.write_many_files, breaking=True),
            50_000,
            _EVERY_WAY,
        ),
        ("20,000 commits", make_extremes.write_history, 20_000, ["check --base old", "hook all"]),
    ]
}
