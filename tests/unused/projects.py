"""A small dbt project, and what `unused` lists of it."""

from tests.oracle.deletions import listed

SETTINGS = "name: farm\nprofile: farm\nvars: {audit: false}\n"
FARM = {
    "dbt_project.yml": SETTINGS,
    "profiles.yml": "farm: {target: prod, outputs: {prod: {type: duckdb, schema: marts}}}\n",
    "models/sources.yml": "sources: [{name: raw, tables: [{name: crates}]}]\n",
    "models/picks.sql": "select id, grade, kilos from {{ source('raw', 'crates') }}\n",
    "models/shown.sql": "select id from {{ ref('picks') }}\n",
    "models/board.yml": "exposures: [{name: board, type: dashboard, owner: {name: Data}, "
    "depends_on: [\"ref('shown')\"]}]\n",
}


def unused(files, base=FARM):
    """Such as `picks.grade`, `cte spare` and `macro idle`. A table or a source is just its name."""
    forms = {"column": "{0.asset}.{0.part}", "cte": "cte {0.part}", "macro": "macro {0.asset}"}
    return {forms.get(each.kind.value, "{0.asset}").format(each) for each in listed(base | files)}
