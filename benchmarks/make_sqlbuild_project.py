"""The generated dbt project as SQLBuild reads it: the same SQL, with its Jinja expanded."""

from pathlib import Path

from jinja2 import Template

from benchmarks.make_dbt_project import COLUMNS, FIRST_DAY, MODELS_PER_AREA, model_files
from benchmarks.make_extremes import write_files

_PROJECT = """\
name = "trips"
adapter = "duckdb"
default_target = "dev"

[connections.local]
database = ":memory:"

[targets.dev]
connection = "local"
schema = "main"
"""
_SOURCE = """\
sources:
  - name: {area}_trips
    description: Trips as they are loaded.
    schema: {area}
    table: trips
    contract: enforced
    columns:
"""
_HEADER = 'MODEL (materialized table, description "One row for each trip.");\n\n'
_TYPES = {"city": "VARCHAR", "status": "VARCHAR", "fare": "DOUBLE", "started_at": "TIMESTAMP"}
_JINJA = {
    "ref": lambda name: f'__ref("{name}")',
    "source": lambda area, table: f'__source("{area}_{table}")',
    "rounded": lambda column: f"round({column}, 2)",
    "var": lambda name: FIRST_DAY,
    "config": lambda **options: "",
    "is_incremental": lambda: False,
}


def write_project(folder: Path, models: int) -> None:
    files = {"sqlbuild_project.toml": _PROJECT}
    columns = "".join(f"      - {{name: {c}, type: {_TYPES.get(c, 'BIGINT')}}}\n" for c in COLUMNS)
    for area in range(-(-models // MODELS_PER_AREA)):
        files[f"sources/area_{area}.yml"] = _SOURCE.format(area=f"area_{area}") + columns
    for path, text in model_files(models).items():
        files[path] = f"{_HEADER}{Template(text).render(_JINJA).strip()}\n"
    write_files(folder, files)


def change_one_model(folder: Path) -> None:
    """Give the first model one more filter, so that no run has seen it before."""
    path = folder / next(iter(model_files(1)))
    text = path.read_text()
    path.write_text(f"{text}{'and' if 'where' in text else 'where'} seats < {len(text)}\n")
