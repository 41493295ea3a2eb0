"""Repositories whose LookML or JavaScript is extreme. Each has a commit and a staged change."""

from pathlib import Path

from benchmarks.make_extremes import commit_and_stage

_DBT = {
    "dbt_project.yml": "name: shop\nprofile: shop\n",
    "profiles.yml": "shop: {outputs: {prod: {type: postgres, schema: analytics}}}\n",
    "models/orders.sql": "select 1 as id, 2 as amount\n",
}
_WITHOUT_AMOUNT = {"models/orders.sql": "select 1 as id\n"}
_VIEW = """view: orders_N {
  sql_table_name: analytics.orders ;;
  dimension: id { sql: ${TABLE}.id ;; }
  measure: total { type: sum sql: ${TABLE}.amount ;; }
}
"""
_EXPLORE = """explore: orders_N {
  join: first { from: orders_0 sql_on: ${first.id} = ${orders_N.total} ;; }
}
"""
_BUNDLED = "function fN(a,b){var cN={extends:a,name:'part N',size:cube(b)};return[cN,b/2]};"


def write_explores(folder: Path, count: int) -> None:
    """One model that has that many explores, each of a view in a file of its own."""
    files = {f"looker/v{n}.view.lkml": _VIEW.replace("_N", f"_{n}") for n in range(count)}
    explores = "".join(_EXPLORE.replace("_N", f"_{n}") for n in range(count))
    files["looker/shop.model.lkml"] = f'include: "*.view.lkml"\n{explores}'
    commit_and_stage(folder, _DBT | files, _WITHOUT_AMOUNT)


def write_bundle(folder: Path, kilobytes: int, *, ending: str = "") -> None:
    """Minified JavaScript that calls a function named `cube`. Only `ending` may define a cube."""
    count = kilobytes * 1000 // (len(_BUNDLED) + 16)
    bundle = "".join(_BUNDLED.replace("N", f"{n:05}") for n in range(count))
    commit_and_stage(folder, _DBT | {"web/bundle.js": bundle + ending}, _WITHOUT_AMOUNT)


def write_scripts(folder: Path, count: int) -> None:
    """A web application of that many files of 50 kB, none of which defines a cube."""
    code = "export const next = (n) => n + 1;\n" * 1500
    files = {f"web/part_{n}.js": f"// Part {n}\n{code}" for n in range(count)}
    commit_and_stage(folder, _DBT | files, _WITHOUT_AMOUNT)
