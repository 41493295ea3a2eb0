"""DuckDB judges `lakelint unused`: without all that it lists, the rest holds the same data."""

import os
import random
from collections import Counter
from pathlib import PurePath

import duckdb
import pytest

from lakelint.findings.unused import UnusedKind
from tests.oracle.chains import random_chain
from tests.oracle.deletions import judge, listed, without_definitions
from tests.oracle.engine import Engine, Refused
from tests.oracle.project import builds, read_project

CHAINS = int(os.environ.get("LAKELINT_UNUSED_CHAINS", "12"))


def with_dashboard(files, model, columns):
    exposure = "exposures: [{name: board, type: dashboard, depends_on: [\"ref('shown')\"]}]"
    query = f"select {', '.join(columns)} from {{{{ ref('{model}') }}}}"
    return files | {"models/shown.sql": query, "models/shown.yml": exposure}


def peeled(files):
    """Judges what is listed, deletes its tables, and starts again. Counts what was listed."""
    counts = Counter()
    while True:
        entries = listed(files)
        judge(files, entries)
        counts.update(entry.kind.value for entry in entries)
        if all(entry.kind is not UnusedKind.TABLE for entry in entries):
            return counts
        files = without_definitions(files, entries)


def columns_by_model(files):
    with duckdb.connect(config={"threads": 1}) as database:
        contents = Engine(database, duckdb.Error, builds(files)).contents
    models = (PurePath(path).stem for path in files if path.startswith("models/"))
    return {name: list(contents[name].types) for name in models if name in contents}


@pytest.mark.parametrize(
    ("project", "model", "column"),
    [
        ("shop", "big_spenders", "full_name"),
        ("shop", "order_log", "total"),
        ("events", "plans", "fees"),
        ("events", "browsers", "browser"),
    ],
)
def test_what_is_listed_in_a_written_project_can_be_deleted(project, model, column):
    counts = peeled(with_dashboard(read_project(project), model, [column]))
    assert counts["table"] > 1
    assert counts["column"] > 1


@pytest.mark.parametrize("seed", range(CHAINS))
def test_what_is_listed_in_a_random_chain_can_be_deleted(seed):
    files, rng = random_chain(seed), random.Random(seed)
    try:
        model, columns = list(columns_by_model(files).items())[-1]
    except Refused:
        pytest.skip("the data does not fit the chain")
    peeled(with_dashboard(files, model, [rng.choice(columns)]))


def test_the_judge_notices_a_wrong_entry():
    files = with_dashboard(read_project("shop"), "monthly_sales", ["buyers"])
    column = next(entry for entry in listed(files) if entry.kind is UnusedKind.COLUMN)
    with pytest.raises(Refused):
        judge(files, [column._replace(asset="stg_orders", part="status")])
    distinct = files | {
        "models/marts/monthly_sales.sql": "select distinct status, 1 as buyers from {{ "
        "ref('orders') }}"
    }
    with pytest.raises(AssertionError):
        judge(distinct, [column._replace(asset="monthly_sales", part="status")])
