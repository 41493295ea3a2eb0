"""A Duckle workspace with one breaking change, which both lakelint and Duckle read.

python benchmarks/make_pipelines.py FOLDER PIPELINES
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

FAN_OUT = 4
REMOVED = "fare"
COLUMNS = {
    "trip_id": "int64",
    "rider_id": "int64",
    "driver_id": "int64",
    "city": "string",
    "status": "string",
    "vehicle": "string",
    "currency": "string",
    REMOVED: "float64",
    "distance_km": "float64",
    "seats": "int32",
    "shared": "bool",
    "started_at": "timestamp",
}

Json = dict[str, Any]


def write_workspace(folder: Path | str, pipelines: int) -> None:
    """Commit a tree of pipelines, then remove a column from the first without committing.

    Against HEAD, the first one's `FAN_OUT` readers are broken and all the others impacted.
    """
    root = Path(folder)
    (root / "pipelines").mkdir(parents=True)
    for number in range(pipelines):
        _write_pipeline(root, number, COLUMNS)
    commit_all(root)
    _write_pipeline(root, 0, {name: type for name, type in COLUMNS.items() if name != REMOVED})


def _write_pipeline(root: Path, number: int, columns: dict[str, str]) -> None:
    if number:
        chain = [_data("src.parquet", path=_path((number - 1) // FAN_OUT)), _transform(number)]
    else:
        chain = [_data("src.csv", path="${workspace}/landing/trips.csv")]
    schema = [{"name": name, "type": type, "nullable": True} for name, type in columns.items()]
    chain.append({**_data("snk.parquet", path=_path(number)), "schema": schema})
    nodes = [
        {"id": f"step{n}", "position": {"x": 200 * n, "y": 80}, "data": data}
        for n, data in enumerate(chain)
    ]
    edges = [
        {"id": f"link{n}", "source": f"step{n}", "target": f"step{n + 1}", "targetHandle": "main"}
        for n in range(len(chain) - 1)
    ]
    text = json.dumps({"name": f"trips_{number}", "nodes": nodes, "edges": edges}, indent=2)
    (root / "pipelines" / f"trips_{number}.json").write_text(f"{text}\n", encoding="utf-8")


def _transform(number: int) -> Json:
    """Every pipeline's SQL is different, so that nothing is gained by remembering a parse."""
    adjusted = f"round({REMOVED} * 1.{number}, 2)"
    values = {name: adjusted if name == REMOVED else name for name in COLUMNS}
    selected = ", ".join(
        name if sql == name else f"{sql} AS {name}" for name, sql in values.items()
    )
    query = f"WITH done AS (FROM input WHERE status = 'done') SELECT {selected} FROM done"
    choices = [
        _data("code.sql", sql=query),
        _data("xf.filter", predicate=f"{REMOVED} BETWEEN 0 AND {number}"),
        _data("xf.map", expressions=[{"key": key, "value": sql} for key, sql in values.items()]),
        _data("xf.num.clamp", column=REMOVED, low=0, high=number),
    ]
    return choices[number % len(choices)]


def _data(component: str, **properties: Any) -> Json:
    return {"label": component, "componentId": component, "properties": properties}


def _path(number: int) -> str:
    return f"${{workspace}}/lake/trips_{number}.parquet"


def commit_all(root: Path) -> None:
    for command in ("init -q -b main", "add -A", "commit -q -m Generated"):
        git(root, *command.split())


def git(root: Path, *arguments: str, input: str = "") -> None:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    author = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com")
    # Packing in the background would disturb the timing.
    command = ["git", *author, "-c", "gc.autoDetach=false", *arguments]
    subprocess.run(command, cwd=root, env=environment, input=input, text=True, check=True)


if __name__ == "__main__":
    write_workspace(sys.argv[1], int(sys.argv[2]))
