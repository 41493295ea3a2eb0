"""Runs by hand, and pushes."""

import pytest

from tests.hooks.lakehouse import LAKE, REMOVED, WITHOUT_AMOUNT, contract, faulty

OLD = [("old.yaml", "PK-002")]
# A run by hand checks the consumer's own contract too.
UNFED = [("lake/ledger.yaml", "mesh.column-not-produced")]


@pytest.fixture
def hooked(project, runner):
    """`main` holds an old finding, and `topic` breaks a table. `main` is checked out."""
    project.commit({**LAKE, "old.yaml": faulty("old")})
    runner.install()
    runner.commit_unchecked({})
    project.git("switch", "-qc", "topic")
    runner.commit_unchecked(WITHOUT_AMOUNT)
    project.git("switch", "-q", "main")
    project.git("init", "-q", "--bare", "../remote")
    project.git("remote", "add", "origin", "../remote")
    return runner


def test_all_files_means_the_tracked_files_as_they_are_on_disk(project, hooked):
    project.write({**WITHOUT_AMOUNT, "untracked.yaml": faulty("untracked")})
    assert hooked.run("--all-files") == UNFED + REMOVED + OLD


def test_named_files_are_read_from_the_disk(project, hooked):
    project.write({**WITHOUT_AMOUNT, "old.yaml": contract("old")})
    assert hooked.run("--files", "lake/orders.yaml") == UNFED + REMOVED


def test_a_range_starts_at_its_merge_base(hooked):
    hooked.commit_unchecked({"lake/orders.yaml": contract("orders", ["id", "amount", "tax"])})
    assert hooked.run("--from-ref", "main", "--to-ref", "topic") == REMOVED
    assert hooked.run("--from-ref", "HEAD~1", "--to-ref", "HEAD") == []


def test_the_branch_being_pushed_is_judged_and_not_the_disk(project, hooked):
    project.git("push", "-q", "--no-verify", "origin", "main")
    assert hooked.findings("git", "push", "origin", "topic") == REMOVED
    hooked.commit_unchecked({"new.yaml": contract("new")})
    project.git("switch", "-q", "topic")
    assert hooked.findings("git", "push", "origin", "main") == []


def test_a_first_push_is_judged_as_a_whole(project, hooked):
    project.git("switch", "-qc", "mended")
    hooked.commit_unchecked({"old.yaml": contract("old")})
    assert hooked.findings("git", "push", "origin", "main") == OLD
