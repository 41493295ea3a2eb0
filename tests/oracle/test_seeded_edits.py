"""A slice of `python -m benchmarks.seeded_edits`."""

import re
from itertools import islice

import pytest

from tests.oracle.project import CHAINS, WRITTEN
from tests.oracle.trials import in_duckdb

EDITS = 30  # Enough for one of each family.


@pytest.mark.parametrize("project", [*WRITTEN, CHAINS])
def test_lakelint_fails_where_duckdb_does_and_nowhere_else(project):
    found = list(islice(in_duckdb(project, seed=0), EDITS))
    assert EDITS / 5 < sum(bool(trial.refusal) for trial in found) < EDITS * 4 / 5
    wrong = [str(trial) for trial in found if trial.fault and not _lacks_proof(trial)]
    assert not wrong, "\n".join(wrong)


def _lacks_proof(trial):
    """The data decides, or a table may have more columns than it declares."""
    is_data = re.search("Could not convert|invalid date|More than one row", trial.refusal)
    return is_data or (trial.refusal and any("(unless " in each for each in trial.findings))
