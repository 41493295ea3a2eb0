"""A seeded sample of `python -m benchmarks.judge_renames`."""

import random

import pytest

from tests.oracle.chains import random_chain
from tests.oracle.project import read_project
from tests.oracle.renames import Judge


@pytest.mark.parametrize("project", ["shop", "events", "rides", "stock", "chain"])
def test_the_engine_finds_the_same_data_after_a_rename(project):
    judge = Judge(random_chain("renames") if project == "chain" else read_project(project))
    sample = random.Random(project).sample(list(judge.commands()), 8)
    outcomes = [judge.outcome(*command) for command in sample]
    assert [str(each) for each in outcomes if each.fault or each.unrestored] == []
    assert sum(bool(each.left) for each in outcomes) <= 1
