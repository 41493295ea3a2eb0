"""SQL that names tables by a wildcard is parsed only for a question about a table that may fit."""

import pytest

from lakelint.workspace import Workspace

PROFILE = "own: {target: a, outputs: {a: {type: bigquery, project: p, dataset: d}}}\n"


@pytest.mark.parametrize(
    ("written", "is_candidate", "is_reader"),
    [
        ("`p.d.events_*`", True, True),
        ("`p`.`d`.`EVENTS_2*`", True, True),
        ("`p.d.even*`", True, True),
        ("`p.d.ev*`", True, True),
        ("`p.d.e*ents_*`", True, True),
        ("`p.d.eventual_*`", True, False),
        ("`p.d.orders_*`", False, False),
    ],
)
def test_a_wildcard_is_a_candidate_for_the_tables_it_may_fit(
    project, written, is_candidate, is_reader
):
    project.write(
        {
            "dbt_project.yml": "name: own\nprofile: own\n",
            "profiles.yml": PROFILE,
            "models/events_2024.sql": "select 1 as id",
            "models/report.sql": f"select id from {written}",
        }
    )
    with Workspace.open(project.root, use_cache=False) as workspace:
        graph = workspace.context().graph
        (table,) = graph.catalog.in_file("models/events_2024.sql")[0].tables
        candidates = [unit[1] for unit in graph.catalog.may_read(table.names)]
        assert ("models/report.sql" in candidates) == is_candidate
        assert [job.name for job in graph.may_read(table)] == ["report"] * is_reader
