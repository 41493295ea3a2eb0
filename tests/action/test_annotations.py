"""One annotation for each finding, whatever the API does."""

import pytest

from lakelint.action import api, check_run
from lakelint.report.annotations import annotations_of
from tests.action.github_server import REPOSITORY, TOKEN, Fault, GitHub
from tests.action.lake import BREAK, HARMLESS, LAKE, contract, personal
from tests.report.results import finding, result
from tests.report.runner_log import commands_in

AT_ONCE = (("Retry-After", "0"),)


def crowd(job):
    """A pull request with 120 new findings: one error, and 119 warnings on lines 8 to 126."""
    job.pull_request(LAKE, BREAK | {"a.yaml": personal(119)})


def made(job, step):
    """Where the annotations are, in the check run and in the log."""
    logged = [each.properties for each in commands_in(step.log) if "file" in each.properties]
    return (
        [(each["path"], each["start_line"]) for each in job.github.annotations],
        [(each["file"], int(each["line"])) for each in logged],
    )


def test_120_findings_get_120_annotations(job):
    crowd(job)
    step = job.run()
    checked, _ = made(job, step)
    assert len(set(checked)) == len(checked) == 120 and commands_in(step.log) == []
    [run] = job.github.check_runs
    assert (run["head_sha"], run["status"], run["conclusion"]) == (job.tip, "completed", "failure")


@pytest.mark.parametrize("token", [TOKEN, ""])
def test_a_fork_gets_the_worst_in_the_log_and_a_count_of_the_rest(job, token):
    crowd(job)
    job.github.can_write = False
    step = job.run(token=token, comment="true")
    assert [each.name for each in step.annotations] == ["error", *["warning"] * 10, "notice"]
    assert "109 more findings" in step.annotations[-1].message
    assert step.code == 1 and step.summary.count("looks like an email") == 119


@pytest.mark.parametrize(
    ("method", "numbers", "fault", "delivered"),
    [
        ("POST", [1, 2], Fault(429, AT_ONCE), 120),
        ("POST", [1], Fault(500), 120),
        ("PATCH", [2], Fault(403, AT_ONCE), 120),
        ("PATCH", [2], Fault(500), 120),
        ("PATCH", [2], Fault(500, applied=True), 120),
        ("PATCH", [2], Fault(422), 70),
        ("PATCH", [2], Fault(403), 50),
        ("PATCH", range(2, 99), Fault(429, AT_ONCE), 50),
        ("PATCH", range(2, 99), Fault(500), 50),
        ("POST", [1], Fault(429, (("Retry-After", "3600"),)), 0),
    ],
)
def test_api_trouble_repeats_no_annotation_and_keeps_the_verdict(
    job, method, numbers, fault, delivered
):
    crowd(job)
    job.github.faults = lambda verb, number: fault if verb == method and number in numbers else None
    step = job.run()
    checked, logged = made(job, step)
    assert step.code == 1 and len(checked) == delivered and len(job.github.calls) <= 9
    assert len({*checked, *logged}) == len(checked) + len(logged)
    if left_out := 120 - delivered - len(logged):
        assert len(logged) >= 10 and f" {left_out} more findings" in step.annotations[-1].message


@pytest.mark.parametrize("status", [200, 404])
def test_a_failing_api_does_not_fail_a_passing_change(job, status):
    job.pull_request(LAKE, {"a.yaml": personal(1)})
    job.github.faults = lambda method, number: Fault(status)
    step = job.run(comment="true")
    assert step.code == 0 and len(step.annotations) == 1


def test_a_redirect_does_not_carry_the_token(job, tmp_path):
    elsewhere = GitHub(tmp_path)
    job.pull_request(LAKE, BREAK)
    job.github.faults = lambda *_: Fault(302, (("Location", f"{elsewhere.url}/api/user"),))
    assert job.run(comment="true").code == 1
    elsewhere.close()
    assert elsewhere.calls and elsewhere.authorizations == []


@pytest.mark.parametrize(
    ("fault", "waits"),
    [
        (Fault(429), [60]),
        (Fault(429, (("Retry-After", "7"),)), [7, 7]),
        (Fault(403, (("X-RateLimit-Remaining", "0"), ("X-RateLimit-Reset", "1"))), [1, 1]),
        (Fault(403), []),
    ],
)
def test_waits_follow_the_server_and_are_bounded(job, monkeypatch, fault, waits):
    slept = []
    monkeypatch.setattr(api.time, "sleep", slept.append)
    job.github.faults = lambda *_: fault
    with pytest.raises(api.ApiError):
        api.Api(f"{job.github.url}/api", TOKEN).call("GET", "/user")
    assert slept == waits


def test_a_flood_of_findings_does_not_use_up_the_repositorys_requests(job):
    findings = [finding(message="顧" * 30_000), *[finding()] * 5009]
    client = api.Api(f"{job.github.url}/api", TOKEN)
    run = check_run.CheckRun(client, REPOSITORY, name="n", commit="c", failed=True, verdict="v")
    assert len(run.annotate(annotations_of(result(*findings), str))) == 10
    assert len(job.github.annotations) == 5000


def test_a_removed_column_is_annotated_beside_its_gap_with_its_consumers(job):
    job.pull_request(LAKE, BREAK)
    job.run()
    [annotation] = job.github.annotations
    assert annotation["path"] == "data/orders.yaml" and annotation["start_line"] in (8, 9)
    assert "data/ledger.yaml:15" in annotation["message"]


def test_a_deleted_producer_is_annotated_on_its_consumer(job):
    job.pull_request(LAKE, {"data/orders.yaml": None})
    assert job.run().code == 1
    errors = [each for each in job.github.annotations if each["annotation_level"] == "failure"]
    assert [each["path"] for each in errors] == ["data/ledger.yaml"]


def test_lines_are_those_of_the_head_when_the_base_branch_edited_the_same_file(job):
    old = contract("people", "id")
    job.pull_request(
        {"a.yaml": old},
        {"a.yaml": contract("people", "id", "email")},
        meanwhile={"a.yaml": "# One.\n# Two.\n" + old},
    )
    step = job.run()
    assert made(job, step) == ([("a.yaml", 9)], [])
    assert f"/blob/{job.merge}/a.yaml#L11" in step.summary


def test_a_clean_pull_request_makes_one_request(job):
    job.pull_request(LAKE, HARMLESS)
    assert job.run().code == 0 and job.github.calls == ["POST"]


def test_a_clean_second_run_supersedes_a_failed_check_run(job):
    job.pull_request(LAKE, BREAK)
    job.run()
    job.run(checks="contracts")
    failed, passed = job.github.check_runs
    assert (failed["conclusion"], passed["conclusion"]) == ("failure", "success")
    assert (failed["name"], failed["head_sha"]) == (passed["name"], passed["head_sha"])
