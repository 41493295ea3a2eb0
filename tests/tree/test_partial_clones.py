"""A partial clone that lacks a few files, through the installed command."""

import pytest

from tests.hooks.lakehouse import LAKE, WITHOUT_AMOUNT, reader_of
from tests.tree.helpers import clone

PADDING = " " * 2000
CHECK = ("check", "--base", "HEAD~", "--head", "HEAD", "--select", "change")


def without_large_files(project, files):
    project.commit(LAKE | files)
    project.commit(WITHOUT_AMOUNT)
    return clone(project, "--filter=blob:limit=1500", "--no-checkout")


def found(work):
    return {(each["rule"], each["path"]) for each in work.report(*CHECK)["findings"]}


@pytest.mark.parametrize("path", ["site/map.json", "tests/cassette.yaml"])
def test_an_unrelated_file_costs_a_warning(project, path):
    work = without_large_files(project, {path: "{}" + PADDING})
    expected = {("change.column-removed", "lake/orders.yaml"), ("change.not-compared", path)}
    assert found(work) == expected
    assert found(work) == expected  # From the cache.
    assert work.run("unused", "--head", "HEAD").returncode == 2


def test_a_consumer_counts_once_it_is_downloaded(project):
    large = {"lake/ledger.yaml": reader_of("orders") + f"#{PADDING}\n"}
    work = without_large_files(project, large)
    assert ("change.not-compared", "lake/ledger.yaml") in found(work)
    assert work.report(*CHECK)["changes"][0]["verdict"] != "breaking"
    work.git("fetch", "-q", "--refetch", "--no-filter")
    assert found(work) == {("change.column-removed", "lake/orders.yaml")}
    assert work.report(*CHECK)["changes"][0]["verdict"] == "breaking"


@pytest.mark.parametrize(
    "files",
    [
        {"lake/orders.yaml": LAKE["lake/orders.yaml"] + f"#{PADDING}\n"},
        {"dbt_project.yml": "name: a", "models/a.yml": f"#{PADDING}"},
        {f"{n}.json": f"[{n}]{PADDING}" for n in range(11)},
    ],
    ids=["changed", "known by its path", "many"],
)
def test_a_file_that_is_needed_stops_the_run(project, files):
    done = without_large_files(project, files).run(*CHECK)
    assert done.returncode == 2 and "git fetch --refetch --no-filter" in done.stderr
