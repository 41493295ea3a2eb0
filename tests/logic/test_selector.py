"""The manual's recipe, with real dbt."""

import json
import os
import shutil
import subprocess

import pytest

from tests.conftest import LAKELINT
from tests.logic.edits import replaced, shop
from tests.manual import blocks

DBT = os.environ.get("DBT") or shutil.which("dbt")
VERSIONS = "models: [{name: priced, versions: [{v: 1}, {v: 2}]}]"
SNAPSHOT = (
    "{% snapshot kept %}{{ config(unique_key='id', strategy='check', check_cols='all') }}"
    "select * from {{ ref('m') }}{% endsnapshot %}"
)
FILES = shop(
    {
        "m": "select id, x * 2 as v from @s",
        "priced_v1": "select id from @m",
        "priced_v2": "select id, v from @m",
    },
    "duckdb, path: shop.duckdb",
    **{
        "seeds/s.csv": "id,x\n1,2\n",
        "snapshots/all.sql": SNAPSHOT,
        "models/versions.yml": VERSIONS,
        ".gitignore": "target\nlogs\n*.duckdb\n.user.yml\n",
    },
)


@pytest.mark.skipif(not DBT, reason="set DBT to a dbt with the DuckDB adapter")
def test_dbt_builds_what_is_selected_and_nothing_for_an_empty_answer(project):
    folders = [os.path.dirname(LAKELINT), os.path.dirname(DBT), os.environ["PATH"]]
    environment = os.environ | {"PATH": os.pathsep.join(folders), "DO_NOT_TRACK": "1"}

    def built(command):
        subprocess.run(["sh", "-c", command], cwd=project.root, env=environment, check=True)
        results = json.loads((project.root / "target/run_results.json").read_text())["results"]
        return {each["unique_id"].split(".", 2)[2] for each in results}

    (recipe,) = blocks("docs/logic.md", "sh")
    project.commit(FILES)
    assert len(built("dbt build --select 'fqn:*'")) == 5
    assert built(recipe) == set()
    project.write(replaced(FILES, "x * 2", "x * 3"))
    assert built(recipe) == {"m", "priced.v2", "kept"}
