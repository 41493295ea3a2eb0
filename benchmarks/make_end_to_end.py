"""Migrations, a dbt project and LookML in a row. A staged migration breaks the first of each."""

from pathlib import Path

from benchmarks.make_extremes import commit_and_stage

COLUMNS = [f"measure_{n}" for n in range(20)]
BESIDE = "looker"

_DROP = {"app/migrations/99999_drop.up.sql": f"alter table rides_0 drop column {COLUMNS[0]};\n"}


def write_together(folder: Path, tables: int) -> None:
    commit_and_stage(folder, _warehouse(tables) | _views(tables), _DROP)


def write_apart(folder: Path, tables: int) -> None:
    """The LookML is a checkout of its own, in the folder `BESIDE`."""
    commit_and_stage(folder, _warehouse(tables), _DROP)
    commit_and_stage(folder / BESIDE, _views(tables), {})


def _warehouse(tables: int) -> dict[str, str]:
    sources = "".join(f"      - name: rides_{n}\n" for n in range(tables))
    files = {
        "dbt/dbt_project.yml": "name: hire\nprofile: hire\n",
        "dbt/profiles.yml": "hire: {target: prod, outputs: {prod: {type: postgres, schema: dw}}}",
        "dbt/models/sources.yml": f"sources:\n  - name: public\n    tables:\n{sources}",
    }
    for n in range(tables):
        added = ", ".join(f"add column {column} integer" for column in COLUMNS)
        files[f"app/migrations/{n + 1}_rides.up.sql"] = (
            f"create table rides_{n} (id bigint primary key);\nalter table rides_{n} {added};\n"
        )
        files[f"dbt/models/usage_{n}.sql"] = (
            f"select id, {', '.join(COLUMNS)}\nfrom {{{{ source('public', 'rides_{n}') }}}}\n"
        )
    return files


def _views(tables: int) -> dict[str, str]:
    fields = "".join(f"  dimension: {c} {{\n    sql: ${{TABLE}}.{c} ;;\n  }}\n" for c in COLUMNS)
    view = "view: usage_{0} {{\n  sql_table_name: dw.usage_{0} ;;\n{1}}}\n".format
    return {f"views/usage_{n}.view.lkml": view(n, fields) for n in range(tables)}
