"""A dbt project with one breaking change, which both lakelint and dbt-duckdb read.

python -m benchmarks.make_dbt_project FOLDER MODELS
"""

import sys
from pathlib import Path

from benchmarks.make_extremes import write_files
from benchmarks.make_pipelines import commit_all

MODELS_PER_AREA = 25
FAN_OUT = 3
REMOVED = "fare"
FIRST_DAY = "2026-01-01"
COLUMNS = ("trip_id", "rider_id", "driver_id", "city", "status", REMOVED, "seats", "started_at")

_PROJECT = f"""\
name: trips
profile: trips
vars: {{first_day: "{FIRST_DAY}"}}
models: {{trips: {{+materialized: table}}}}
"""
_PROFILE = 'trips: {target: dev, outputs: {dev: {type: duckdb, path: ":memory:"}}}\n'
_MACRO = "{% macro rounded(column) %}round({{ column }}, 2){% endmacro %}\n"
_SOURCE = """\
sources:
  - name: {area}
    tables: [{{name: trips}}]
"""
_PROPERTIES = """\
  - name: {name}
    description: One row for each trip.
    columns:
      - name: trip_id
        data_tests: [unique, not_null]
      - name: fare
        description: What the rider paid.
"""
_QUERIES = (
    """\
with trips as (
    select * from PARENT
)

select
    trip_id, rider_id, driver_id, city, status,
    {{ rounded('fare') }} as fare,
    seats, started_at
from trips
where started_at >= '{{ var("first_day") }}'
""",
    """\
{{ config(materialized='incremental', unique_key='trip_id') }}

select
    trip_id, rider_id, driver_id, city, status, fare / seats as fare, seats, started_at
from PARENT
{% if is_incremental() %}
where started_at > (select max(started_at) from {{ this }})
{% endif %}
""",
    """\
with by_city as (
    select city, avg(fare) as usual_fare from PARENT group by city
)

select
    {% for column in ['trip_id', 'rider_id', 'driver_id', 'status', 'seats', 'started_at'] %}
    trips.{{ column }},
    {% endfor %}
    by_city.city,
    coalesce(trips.fare, by_city.usual_fare) as fare
from PARENT as trips
left join by_city on trips.city = by_city.city
""",
)


def model_files(models: int) -> dict[str, str]:
    """Each area is a tree of models that grows from one source."""
    files = {}
    for number in range(models):
        area, place = divmod(number, MODELS_PER_AREA)
        parent = f"{{{{ ref('{_name(area, (place - 1) // FAN_OUT)}') }}}}"
        query = _QUERIES[place % len(_QUERIES)].replace("PARENT", parent)
        files[_path(area, place)] = query if place else _staging(area, COLUMNS)
    return files


def project_files(models: int) -> dict[str, str]:
    files = {"dbt_project.yml": _PROJECT, "profiles.yml": _PROFILE, "macros/rounded.sql": _MACRO}
    for number in range(models):
        area, place = divmod(number, MODELS_PER_AREA)
        properties = f"models/area_{area}/properties.yml"
        files.setdefault(properties, _SOURCE.format(area=f"area_{area}") + "models:\n")
        files[properties] += _PROPERTIES.format(name=_name(area, place))
    return files | model_files(models)


def write_project(folder: Path | str, models: int) -> None:
    write_files(Path(folder), project_files(models))
    commit_all(Path(folder))


def change_one_model(folder: Path | str) -> None:
    """Remove a column from the first model, without committing.

    Against HEAD, its `FAN_OUT` readers are broken and the rest of its area is impacted.
    """
    kept = tuple(column for column in COLUMNS if column != REMOVED)
    (Path(folder) / _path(0, 0)).write_text(_staging(0, kept))


def write_changed_project(folder: Path | str, models: int) -> None:
    write_project(folder, models)
    change_one_model(folder)


def _staging(area: int, columns: tuple[str, ...]) -> str:
    return f"select {', '.join(columns)}\nfrom {{{{ source('area_{area}', 'trips') }}}}\n"


def _name(area: int, place: int) -> str:
    return f"trips_{area}_{place}"


def _path(area: int, place: int) -> str:
    return f"models/area_{area}/{_name(area, place)}.sql"


if __name__ == "__main__":
    write_changed_project(sys.argv[1], int(sys.argv[2]))
