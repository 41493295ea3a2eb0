"""What each event is compared with, in shallow clones fetched over HTTP."""

import shutil

import pytest

from tests.action.job import ZEROS
from tests.action.lake import BREAK, HARMLESS, LAKE, contract, personal, reading

AUDIT = {
    "data/audit.yaml": contract(
        "audit", "total", more=reading("ledger", "SELECT total FROM source")
    )
}
LEDGER_BREAK = {"data/ledger.yaml": LAKE["data/ledger.yaml"].replace("total", "sum_due")}


def verdict(step):
    return step.code, step.outputs.get("base")


def refusal(job, **inputs):
    step = job.run(**inputs)
    [error] = step.annotations
    assert step.code == 2 and "could not run" in step.summary
    assert not job.sarif.exists() and step.outputs == {}
    return error.message


def snapshot(folder):
    return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in folder.rglob("*")}


def test_a_pull_request_is_compared_with_the_first_parent_and_git_is_untouched(job):
    job.pull_request(LAKE, BREAK)
    before = snapshot(job.workspace.root / ".git")
    assert verdict(job.run()) == (1, job.main)
    assert snapshot(job.workspace.root / ".git") == before


def test_a_pull_request_is_not_blamed_for_what_the_base_branch_did_meanwhile(job):
    job.pull_request(LAKE, HARMLESS, meanwhile=BREAK | {"people.yaml": personal(1)})
    assert verdict(job.run(fail_on="note")) == (0, job.main)


@pytest.mark.parametrize("event", ["pull_request", "pull_request_target"])
def test_a_checkout_of_the_head_is_compared_with_the_merge_base(job, event):
    job.pull_request(LAKE, BREAK, event=event)
    job.payload["pull_request"]["base"]["sha"] = job.main
    job.check_out(job.tip)
    assert verdict(job.run()) == (1, job.fork)


def test_an_earlier_step_may_commit_on_top(job):
    job.pull_request(LAKE, BREAK)
    job.check_out(job.tip)
    job.workspace.commit(HARMLESS)
    assert verdict(job.run()) == (1, job.fork)


@pytest.mark.parametrize("base", ["", "main"])
@pytest.mark.parametrize(
    ("event", "advice"), [("pull_request_target", "`pull_request`"), ("pull_request", "`ref`")]
)
def test_a_checkout_without_the_pull_request_is_refused(job, event, advice, base):
    job.pull_request(LAKE, BREAK, event=event)
    job.check_out(job.main)
    assert advice in refusal(job, base=base)


def test_a_merge_group_is_compared_with_its_parent(job):
    job.pull_request(LAKE, BREAK)
    job.trigger("merge_group", job.merge, merge_group={"base_sha": job.main})
    assert verdict(job.run()) == (1, job.main)
    assert job.github.check_runs[0]["head_sha"] == job.merge


def test_a_push_covers_all_its_commits(job):
    before = job.origin.commit(LAKE)
    job.origin.commit(BREAK)
    job.origin.commit(HARMLESS)
    job.push("main", before)
    assert verdict(job.run()) == (1, before)


@pytest.mark.parametrize(("before", "forced"), [(ZEROS, False), ("d" * 40, True)])
def test_a_new_or_rewritten_branch_is_compared_with_where_it_left_the_default(job, before, forced):
    job.pull_request(LAKE, BREAK)
    job.push("topic", before, forced=forced)
    assert verdict(job.run()) == (1, job.fork)


def test_a_push_to_a_branch_is_compared_with_its_last_push(job):
    job.pull_request(LAKE, BREAK)
    job.origin.git("switch", "-q", "topic")
    job.origin.commit(HARMLESS)
    job.push("topic", job.tip)
    assert verdict(job.run()) == (0, job.tip)


@pytest.mark.parametrize(
    ("on_branch", "in_merge", "code"), [({}, {}, 0), (LEDGER_BREAK, {}, 1), ({}, LEDGER_BREAK, 1)]
)
def test_a_push_that_merges_the_default_branch_answers_only_for_its_own_breaks(
    job, on_branch, in_merge, code
):
    job.pull_request(LAKE | AUDIT, HARMLESS, meanwhile=BREAK)
    job.origin.git("switch", "-q", "topic")
    job.origin.commit(on_branch)
    job.origin.git("merge", "-q", "--no-commit", "main")
    job.origin.commit(in_merge)
    job.origin.git("switch", "-q", "main")
    job.origin.commit({"README.md": "Moved on again.\n"})
    job.push("topic", job.tip)
    step = job.run()
    assert verdict(step) == (code, job.main) and step.outputs["breaking"] == str(code)


def test_the_default_branch_answers_for_a_branch_that_is_merged_into_it(job):
    job.pull_request(LAKE, BREAK)
    job.origin.git("merge", "-q", "--no-edit", "topic")
    job.push("main", job.main)
    assert verdict(job.run()) == (1, job.main)


def test_a_branch_with_a_history_of_its_own_is_compared_with_its_last_push(job):
    job.origin.commit(HARMLESS)
    job.origin.git("switch", "-q", "--orphan", "other")
    before = job.origin.commit(LAKE)
    job.origin.commit(BREAK)
    job.push("other", before)
    assert verdict(job.run()) == (1, before)


def test_a_force_push_to_the_default_branch_is_compared_with_what_it_replaced(job):
    job.origin.commit(LAKE | BREAK)
    replaced = job.origin.commit(LAKE)
    job.origin.git("reset", "-q", "--hard", "HEAD~")
    job.push("main", replaced, forced=True)
    assert verdict(job.run()) == (1, replaced)


def test_a_force_push_whose_base_is_gone_says_what_to_change(job):
    job.origin.commit(LAKE)
    job.push("main", "d" * 40, forced=True)
    assert "set the `base` input" in refusal(job)


@pytest.mark.parametrize("event", ["schedule", "workflow_dispatch", "push"])
def test_with_no_base_every_finding_counts_and_the_summary_says_what_was_not_checked(job, event):
    tip = job.origin.commit({"people.yaml": personal(2)})
    job.trigger(event, tip, ref="refs/heads/main", before=ZEROS)
    step = job.run(fail_on="warning")
    assert verdict(step) == (1, "") and step.outputs["warnings"] == "2"
    assert "Schema changes were not checked" in step.summary


@pytest.mark.parametrize("inputs", [{"checks": "contracts, breaking"}, {"new_only": "true"}])
def test_asking_for_a_comparison_with_no_base_fails(job, inputs):
    job.trigger("schedule", job.origin.commit(LAKE))
    assert "set `base`" in refusal(job, **inputs)


def test_a_release_is_compared_with_a_tag_exactly_or_through_the_merge_base(job):
    job.pull_request(LAKE | BREAK, HARMLESS, meanwhile=LAKE)
    job.origin.git("tag", "-am", "Release", "v1", "main")
    job.trigger("workflow_dispatch", job.tip)
    assert verdict(job.run(base="v1")) == (0, job.fork)
    assert verdict(job.run(base="v1", exact="true")) == (1, job.main)
    assert "`v2`" in refusal(job, base="v2")


@pytest.mark.parametrize(
    "failures", [[502], [None, 502], [None, None, 503, 429], [None] * 5 + [502]]
)
def test_a_passing_failure_of_the_git_server_is_retried(job, failures):
    job.pull_request(LAKE, BREAK)
    job.github.git_failures = list(failures)
    assert verdict(job.run()) == (1, job.main) and job.github.git_failures == []


@pytest.mark.parametrize(("status", "requests"), [(502, 3), (403, 1)])
def test_a_lasting_failure_of_the_git_server_ends_the_run(job, status, requests):
    job.pull_request(LAKE, BREAK)
    job.github.git_failures = [status] * 10
    assert f"answered {status}" in refusal(job)
    assert len(job.github.git_failures) == 10 - requests


@pytest.mark.parametrize("event", ["pull_request", "pull_request_target"])
def test_a_pull_request_that_was_squashed_and_closed_is_told_which_event_to_use(job, event):
    job.pull_request(LAKE, BREAK, event=event)
    job.payload["action"] = "closed"
    job.check_out(job.origin.commit(BREAK))
    advice = refusal(job)
    assert "`closed`" in advice and "`push`" in advice and "`ref`" not in advice


def test_a_short_commit_id_that_the_clone_lacks_is_told_to_be_whole(job):
    job.pull_request(LAKE, BREAK)
    assert "full commit id" in refusal(job, base=job.main[:8])
    assert "commit id" not in refusal(job, base="production")
    assert verdict(job.run(base=job.main)) == (1, job.main)


def test_without_stored_credentials_the_token_fetches(job):
    job.pull_request(LAKE, BREAK)
    job.check_out(job.merge, credentials=False)
    assert verdict(job.run()) == (1, job.main)
    assert "contents: read" in refusal(job, token="")


def test_a_sparse_checkout_still_sees_consumers_outside_it(job):
    lake = {"data/orders.yaml": contract("orders", "id", "amt", "kind")}
    job.pull_request(lake | {"finance/ledger.yaml": LAKE["data/ledger.yaml"]}, BREAK)
    job.check_out(job.merge, sparse=["data"])
    step = job.run()
    assert step.code == 1 and "finance/ledger.yaml" in step.log


def test_a_checkout_in_a_subfolder_is_reported_from_its_own_root(job):
    job.pull_request(LAKE, BREAK)
    job.check_out(job.merge, path="lake")
    assert job.run(paths="lake").code == 1
    assert [each["path"] for each in job.github.annotations] == ["data/orders.yaml"]


def test_an_unpacked_archive_cannot_be_compared(job):
    job.pull_request(LAKE, BREAK)
    shutil.rmtree(job.workspace.root / ".git")
    assert "not in a git repository" in refusal(job)


@pytest.mark.parametrize(
    ("inputs", "said"),
    [
        ({"fail_on": "fatal"}, "`fail-on` is `fatal`"),
        ({"strict": "yes"}, "`strict` is `yes`"),
        ({"checks": "contract"}, "no check `contract`"),
        ({"paths": "data\ndta"}, "dta does not exist"),
        ({"token": "two\nlines"}, "`token`"),
    ],
)
def test_a_wrong_input_is_named_and_leaves_no_old_sarif(job, inputs, said):
    job.trigger("schedule", job.origin.commit(LAKE | {"lakelint.sarif": "{}"}))
    assert said in refusal(job, **inputs)
