"""Real `git commit`, under pre-commit and under prek."""

import pytest

from tests.conftest import Project
from tests.hooks.lakehouse import LAKE, PRINT, REMOVED, WITHOUT_AMOUNT, contract, faulty, reader_of
from tests.tree.helpers import clone, conflict, needs_reftable

BAD = {"bad.yaml": faulty("bad")}
NO_KEY = [("bad.yaml", "PK-002")]
DDL = "prints/seeds/seeds/main/growers/ddl.sql"


@pytest.fixture
def hooked(project, runner):
    project.commit(LAKE)
    runner.install()
    runner.commit_unchecked({})
    return runner


def test_the_staged_part_of_a_file_is_judged(project, hooked):
    hooked.stage(WITHOUT_AMOUNT)
    project.write(LAKE)
    assert hooked.commit() == REMOVED
    hooked.stage({"lake/orders.yaml": contract("orders", ["id", "amount", "tax"])})
    project.write(WITHOUT_AMOUNT)
    assert hooked.commit() == []


def test_commit_all_is_judged(project, hooked):
    project.write(WITHOUT_AMOUNT)
    assert hooked.commit("-a") == REMOVED


def test_committing_a_path_leaves_out_what_else_is_staged(project, hooked):
    hooked.stage({**BAD, "notes.txt": ""})
    project.write(WITHOUT_AMOUNT)
    assert hooked.commit("lake/orders.yaml") == REMOVED
    assert hooked.commit("notes.txt") == []


def test_deleting_a_contract_is_judged(hooked):
    hooked.stage({"lake/orders.yaml": None})
    assert "change.asset-removed" in dict(hooked.commit()).values()


def test_deleting_a_file_of_a_print_is_judged(hooked):
    hooked.commit_unchecked(PRINT)
    hooked.stage({DDL: None})
    assert [rule for _, rule in hooked.commit()] == ["manifest.missing-artifact"]


def test_any_file_inside_a_print_is_judged(hooked):
    hooked.commit_unchecked(PRINT)
    hooked.stage({"prints/seeds/reading.md": None})
    assert [rule.split(".")[0] for _, rule in hooked.commit()] == ["layout"]


def test_a_rename_is_no_removal_and_hides_none(project, hooked):
    project.git("mv", "lake/orders.yaml", "lake/moved.yaml")
    assert hooked.commit() == []
    hooked.stage({"lake/moved.yaml": None, **WITHOUT_AMOUNT})
    assert hooked.commit() == REMOVED


def test_the_first_commit_is_judged(project, runner):
    project.git("init", "-q")
    runner.install()
    runner.stage(LAKE | BAD)
    assert runner.commit() == NO_KEY
    runner.stage({"bad.yaml": None})
    assert runner.commit() == []


def test_files_that_are_not_being_committed_are_left_alone(project, hooked):
    hooked.commit_unchecked({"old.yaml": faulty("old")})
    hooked.stage({"lake/new.yaml": contract("new")})
    project.write({"lake/draft.yaml": faulty("draft"), "lake/_system.yaml": "{unparsable"})
    assert hooked.commit() == []


def test_a_policy_edit_reaches_the_contracts_below_it(hooked):
    policy = "system: shop\nmaterialization: {_all: {strategy: merge}}\n"
    hooked.stage({"lake/_system.yaml": policy})
    assert ("lake/orders.yaml", "PK-002") in hooked.commit()


@pytest.fixture
def merging(project, hooked):
    """The other side broke a table and brought a faulty contract. Both edited `wide.yaml`."""
    wide = ["id", "amount", "a", "b", "c", "d", "e"]
    readers = {"lake/report.yaml": reader_of("wide", "report")}
    hooked.commit_unchecked({"notes.txt": "", "wide.yaml": contract("wide", wide), **readers})
    project.git("switch", "-qc", "other")
    theirs = {"wide.yaml": contract("wide", [name for name in wide if name != "amount"])}
    hooked.commit_unchecked({"notes.txt": "theirs", **WITHOUT_AMOUNT, **BAD, **theirs})
    project.git("switch", "-q", "main")
    hooked.commit_unchecked({"notes.txt": "ours", "wide.yaml": contract("wide", [*wide, "f"])})
    conflict(project, "other")
    return hooked


def test_finishing_a_merge_is_not_blamed_for_the_other_side(merging):
    merging.stage({"notes.txt": "both"})
    assert merging.commit() == []


def test_finishing_a_merge_answers_for_its_own_edits(merging):
    merging.stage({"notes.txt": "both", "wide.yaml": contract("wide", "abcdef")})
    assert merging.commit() == [("wide.yaml", "change.column-removed")]


def test_a_linked_worktree_is_judged_by_its_own_head(project, hooked):
    project.git("worktree", "add", "-q", "../linked")
    hooked.commit_unchecked(WITHOUT_AMOUNT)
    hooked.project = Project(project.root.with_name("linked"))
    hooked.project.write(WITHOUT_AMOUNT)
    assert hooked.commit("-a") == REMOVED


def test_a_submodule_is_judged_in_itself_and_not_from_outside(project, hooked):
    library = clone(project, name="library")
    library.commit(BAD)
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "../library", "module")
    hooked.stage({"new.yaml": contract("new")})
    assert hooked.commit() == []
    hooked.project = Project(project.root / "module")
    hooked.install()
    hooked.stage(WITHOUT_AMOUNT)
    assert hooked.commit() == REMOVED


@pytest.mark.parametrize(
    "command",
    [
        "update-index --split-index",
        "update-index --index-version 4",
        "sparse-checkout set --sparse-index lake",
    ],
)
def test_every_kind_of_index_is_read(project, hooked, command):
    far = {"lake/ledger.yaml": None, "far/ledger.yaml": reader_of("orders")}
    hooked.commit_unchecked({"far/" + "long" * 40: "", **far})
    project.git(*command.split())
    hooked.stage(WITHOUT_AMOUNT)
    assert hooked.commit() == REMOVED


@needs_reftable
def test_reftable_with_many_branches_is_read(project, runner):
    project.git("init", "-qb", "main", "--ref-format=reftable")
    project.commit(LAKE)
    for number in range(250):
        project.git("branch", f"branch-{number}")
    runner.install()
    runner.stage(WITHOUT_AMOUNT)
    assert runner.commit() == REMOVED


@pytest.mark.parametrize("omitted", ["blob:none", "tree:0"])
def test_a_partial_clone_is_read(project, hooked, omitted):
    hooked.project = clone(project, f"--filter={omitted}")
    hooked.install()
    hooked.stage(WITHOUT_AMOUNT)
    assert hooked.commit() == REMOVED


def test_thousands_of_staged_files_repeat_no_finding(hooked):
    many = {f"{'folder' * 8}/{number}.yaml": "a: 1\n" for number in range(3000)}
    hooked.stage(many | BAD | WITHOUT_AMOUNT)
    assert hooked.commit() == NO_KEY + REMOVED


@pytest.mark.parametrize(
    "hook, rule",
    [
        ("lakelint-contracts", "PK-002"),
        ("lakelint-prints", "manifest.missing-artifact"),
        ("lakelint-breaking", "change.column-removed"),
    ],
)
def test_each_hook_runs_its_own_check(project, runner, hook, rule):
    project.commit(LAKE | PRINT)
    runner.install(hook)
    runner.stage(BAD | WITHOUT_AMOUNT | {DDL: None})
    assert [found for _, found in runner.commit()] == [rule]


def test_new_only_lets_old_findings_be_edited_and_moved(project, runner):
    project.commit({"old.yaml": faulty("old")})
    runner.install(args=["--new-only"])
    runner.stage({"old.yaml": None, "moved.yaml": "# Moved.\n" + faulty("old"), **BAD})
    assert runner.commit() == NO_KEY


@pytest.mark.parametrize("args", [["--strict"], ["--fail-on", "warning"]])
def test_args_can_stop_a_possibly_breaking_change(project, runner, args):
    project.commit({"lake/orders.yaml": contract("orders")})
    runner.install(args=args)
    runner.stage(WITHOUT_AMOUNT)
    assert runner.commit() == REMOVED
