"""A quick run of `benchmarks.typing_models`. The tests raise every internal error."""

import random
import shutil
from pathlib import Path

import pytest

from benchmarks.typing_models import open_project, type_file

EXAMPLES = Path(__file__).parents[2] / "examples"
JUMBLED = """with a as ( select id , {{ dollars( 'cents' ) }} as d from O o ) , b as ( from C )
select * exclude ( id ) , ( select max ( d ) from a ) {% if is_incremental() %} , 1 {% endif %}
from a join b using ( id ) left join ( select 1 ) x on true , O where d in ( 1 , 2 )
union all select 1 from {{ this }} group by 1 order by 1"""
SLIPS = [*JUMBLED.split(), *"[ ] { ; ' \" . :: {# {% for set else window values lateral".split()]  # noqa: SIM905


@pytest.mark.parametrize(
    ("example", "path", "step"),
    [
        ("dbt", "models/staging/stg_orders.sql", 2),
        ("dbt", "models/marts/revenue.sql", 4),
        ("dbt", "models/marts/marts.yml", 2),
        ("end-to-end", "looker/docks.view.lkml", 5),
        ("lakehouse", "contracts/customers.yaml", 7),
    ],
)
def test_every_prefix_gets_an_answer(project, example, path, step):
    shutil.copytree(EXAMPLES / example, project.root, dirs_exist_ok=True)
    project.commit()
    opened = open_project(project.root)
    counts = type_file(opened, path, step=step)
    assert counts["an error"] > 0 < counts["no error"]
    assert counts["an error, other files marked"] == 0
    assert opened.workspace.check(["breaking"]).changes == []


def test_any_cursor_in_any_jumble_gets_an_answer(editor):
    chance = random.Random(1)
    for _ in range(200):
        words = JUMBLED.split()
        for _ in range(chance.randrange(6)):
            start = chance.randrange(len(words) + 1)
            words[start : start + chance.randrange(4)] = chance.sample(SLIPS, chance.randrange(3))
        words.insert(chance.randrange(len(words) + 1), chance.choice(["|", "o.|", "c|", '"|']))
        found = editor.complete(" ".join(words))
        assert not any("lakelint" in item.text + item.owner for item in found.items), words
