"""A quick run of `benchmarks.typing_models`. The tests raise every internal error."""

import shutil
from pathlib import Path

import pytest

from benchmarks.typing_models import type_file
from lakelint.workspace import Workspace

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize(
    ("example", "path", "step"),
    [
        ("dbt", "models/staging/stg_orders.sql", 1),
        ("dbt", "models/marts/revenue.sql", 2),
        ("dbt", "models/marts/marts.yml", 2),
        ("end-to-end", "looker/docks.view.lkml", 5),
        ("lakehouse", "contracts/customers.yaml", 7),
    ],
)
def test_every_prefix_gets_an_answer(project, example, path, step):
    shutil.copytree(EXAMPLES / example, project.root, dirs_exist_ok=True)
    project.commit()
    workspace = Workspace.open(str(project.root), base="HEAD", use_cache=False)
    counts = type_file(workspace, path, step=step)
    assert counts["with an error"] > 0 < counts["with no error"]
    assert workspace.check(["breaking"]).changes == []
