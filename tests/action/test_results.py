"""The verdict, SARIF, outputs, summary and comment."""

import os
import random
from urllib.parse import unquote

import pytest

from lakelint.action import main
from lakelint.findings import Severity
from tests.action.github_server import BOT
from tests.action.job import ACTION
from tests.action.lake import BREAK, ELSEWHERE, HARMLESS, LAKE, contract, personal
from tests.report.results import finding, result
from tests.report.runner_log import commands_in
from tests.report.sarif_checks import accepted_by_github, assert_valid

OLD_FINDINGS = LAKE | {"old 100% #1 é.yaml": personal(2)}


def test_the_gate_covers_what_is_new_and_sarif_everything(job):
    job.pull_request(OLD_FINDINGS, BREAK)
    step = job.run()
    assert step.outputs == {
        "sarif-file": "lakelint.sarif", "errors": "1", "warnings": "0", "notes": "0",
        "breaking": "1", "waived": "0", "base": job.main,
        "explore-file": "", "dbt-select": "resource_type:model,resource_type:seed",
    }  # fmt: skip
    assert set(step.outputs) == set(ACTION["outputs"])
    assert len(job.github.annotations) == 1
    log = accepted_by_github(job.sarif.read_text())
    places = [each["locations"][0]["physicalLocation"] for each in log["runs"][0]["results"]]
    paths = [unquote(place["artifactLocation"]["uri"]) for place in places]
    assert paths == ["data/orders.yaml", "old 100% #1 é.yaml", "old 100% #1 é.yaml"]
    assert_valid(log)


def test_inputs_move_the_gate(job):
    unused_column_removed = {"data/orders.yaml": contract("orders", "id", "amt")}
    job.pull_request(OLD_FINDINGS, unused_column_removed)
    assert job.run().code == 0
    assert job.run(strict="true").code == 1
    assert job.run(strict="true", fail_on="never").code == 0
    assert job.run(checks="contracts", fail_on="warning").code == 0
    assert job.run(checks="contracts", fail_on="warning", new_only="false").code == 1
    assert job.run(checks="contracts", fail_on="warning", new_only="false", paths="data").code == 0


def test_a_policy_edit_answers_for_the_findings_it_creates_in_untouched_files(job):
    ignoring = {".lakelint.yaml": "ignore: [PII-001]\n"}
    job.pull_request(OLD_FINDINGS | ignoring, {".lakelint.yaml": None})
    step = job.run(fail_on="warning")
    assert step.code == 1 and len(job.github.annotations) == 2
    assert "edits `.lakelint.yaml`" in step.summary


def test_waivers_that_the_pull_request_adds_are_shown_used_or_not(job, project):
    project.commit(LAKE)
    project.write(BREAK)
    [change] = project.report("breaking", "--base", "HEAD")["changes"]
    waivers = "version: 1\nwaivers:\n" + "".join(
        f"- {{hash: '{key}', reason: {why}, consumers: {who},"
        " owner: '@finance', expires: 2999-01-01}\n"
        for key, why, who in [
            (change["hash"], "agreed", [each["name"] for each in change["broken"]]),
            ("0123456789abcdef", "for later", []),
        ]
    )
    job.pull_request(LAKE, BREAK | {".lakelint-waivers.yaml": waivers})
    step = job.run()
    assert (step.code, step.outputs["waived"], step.outputs["breaking"]) == (0, "1", "0")
    for said in ("Added here", "`@finance`", "2999-01-01", "agreed", "for later"):
        assert said in step.summary
    assert job.github.annotations[0]["annotation_level"] == "notice"


def test_the_summary_links_to_the_consumer_and_to_a_deleted_file_at_the_base(job):
    job.pull_request(LAKE | {"gone.yaml": contract("gone", "id")}, BREAK | {"gone.yaml": None})
    summary = job.run().summary
    assert f"/acme/lake/blob/{job.merge}/data/ledger.yaml#L15" in summary
    assert f"/acme/lake/blob/{job.main}/gone.yaml#L1" in summary


def test_the_comment_is_updated_in_place_and_nobody_elses_is_touched(job):
    job.pull_request(LAKE, BREAK | {"a.yaml": personal(900)})
    forged = {"body": "<!-- lakelint: lakelint -->\nMine.", "user": {"login": "x", "type": "User"}}
    others = [forged, *[{"body": "Hello.", "user": BOT}] * 120]
    job.github.comments += [{"id": number, **each} for number, each in enumerate(others)]
    job.run(comment="true")
    assert "lakelint failed" in job.github.comments[-1]["body"]
    job.run(comment="true", fail_on="never")
    job.run(comment="true", name="finance")
    first, *_, ours, named = job.github.comments
    assert len(job.github.comments) == 123 and first["body"] == forged["body"]
    assert "lakelint passed" in ours["body"] and "lakelint failed" in named["body"]


def test_names_in_the_pull_request_are_never_commands_and_its_code_is_never_run(job):
    name = '"x\\n::stop-commands::x ##[error]y email"'
    trap = "open('ran', 'w')\n"
    files = {"::error::a\n::error::b.yaml": contract("people", name)}
    job.pull_request(LAKE, files | {"yaml.py": trap, "lakelint/__init__.py": trap})
    job.github.can_write = False
    step = job.run()
    assert {(each.name, "file" in each.properties) for each in commands_in(step.log)} == {
        ("warning", True)
    }
    assert not (job.workspace.root / "ran").exists()


def test_a_link_in_the_pull_request_cannot_steer_the_sarif_file(job):
    (job.origin.root / "lakelint.sarif").symlink_to(".git/config")
    (job.origin.root / "out").symlink_to("..")
    job.pull_request(LAKE, HARMLESS)
    config = (job.workspace.root / ".git/config").read_text()
    assert job.run().code == 0 and not job.sarif.is_symlink()
    assert job.run(sarif_file="out/x.sarif").code == 2 and not (job.folder / "x.sarif").exists()
    assert job.run(sarif_file=".git/config").code == 2
    assert (job.workspace.root / ".git/config").read_text() == config


def test_the_lineage_page_is_written_only_if_asked_for_and_never_through_a_link(job):
    (job.origin.root / "lineage.html").symlink_to(".git/config")
    job.pull_request(OLD_FINDINGS, BREAK)
    page = job.workspace.root / "lineage.html"
    assert job.run().code == 1 and page.is_symlink()
    step = job.run(explore_file="lineage.html", checks="contracts")
    assert step.outputs["explore-file"] == "lineage.html" and not page.is_symlink()
    assert '"verdict":"breaking"' in page.read_text()
    step = job.run(explore_file="../lineage.html")
    assert step.code == 2 and "`explore-file` is outside the workspace" in step.log


def test_a_sarif_file_outside_the_workspace_is_refused_as_later_steps_could_not_find_it(job):
    job.pull_request(LAKE, HARMLESS)
    for path in ("../x.sarif", str(job.folder / "x.sarif")):
        step = job.run(sarif_file=path)
        assert (step.code, step.outputs) == (2, {}) and "outside the workspace" in step.log
    assert not (job.folder / "x.sarif").exists()


def test_sarif_that_github_would_refuse_keeps_the_worst_findings_that_fit(job, monkeypatch, capfd):
    noise = random.Random(0)
    notes = [
        finding(line=line, severity=Severity.NOTE, message=noise.randbytes(950).hex())
        for line in range(1, 11_000)
    ]
    found = result(*notes, finding(line=11_000), root=str(job.workspace.root))
    job.trigger("schedule", job.origin.commit(LAKE))
    for name, value in job.environment(job.folder, {"token": ""}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(job.workspace.root)
    monkeypatch.setattr(main.Workspace, "check", lambda *arguments, **options: found)
    assert main.main() == 1
    kept = accepted_by_github(job.sarif.read_text())["runs"][0]["results"]
    assert kept[0]["level"] == "error" and 7000 < len(kept) < 11_000
    assert f"leaves out {11_000 - len(kept):,} of 11,000 findings" in capfd.readouterr().out


def test_an_empty_sarif_input_writes_nothing(job):
    job.pull_request(LAKE, HARMLESS)
    assert job.run(sarif_file="").outputs["sarif-file"] == "" and not job.sarif.exists()


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_what_is_written_belongs_to_the_workspaces_owner(job):
    job.pull_request(LAKE, BREAK)
    for path in (job.workspace.root, *job.workspace.root.rglob("*")):
        os.chown(path, 1001, 1002)
    step = job.run(sarif_file=str(job.workspace.root / "a/b/c.sarif"))
    assert step.code == 1 and step.outputs["sarif-file"] == "a/b/c.sarif"
    assert {(p.stat().st_uid, p.stat().st_gid) for p in job.workspace.root.rglob("*")} == {
        (1001, 1002)
    }


def test_a_crash_is_exit_2_and_leaves_no_sarif(job, monkeypatch, capfd):
    job.trigger("schedule", job.origin.commit(LAKE | {"lakelint.sarif": "{}"}))
    for name, value in job.environment(job.folder, {}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(job.workspace.root)
    monkeypatch.setattr(main.Workspace, "check", lambda *arguments, **options: 1 / 0)
    assert main.main() == 2 and not job.sarif.exists()
    assert "internal error" in capfd.readouterr().out


def test_a_second_checkout_adds_consumers_and_no_place_outside_the_repository(job):
    job.pull_request(LAKE, {"data/orders.yaml": contract("orders", "id", "amt")})
    job.check_out_other("other", ELSEWHERE)
    assert job.run().code == 0
    step = job.run(**{"with": "other"})
    assert (step.code, step.outputs["errors"], step.outputs["warnings"]) == (1, "1", "0")
    assert "`other/audit.yaml:" in step.summary and "/other/audit.yaml#" not in step.summary
    assert {each["path"] for each in job.github.annotations} == {"data/orders.yaml"}
    (found,) = accepted_by_github(job.sarif.read_text())["runs"][0]["results"]
    assert "other/audit.yaml" in found["message"]["text"] and "relatedLocations" not in found
    assert job.run(**{"with": "../server"}).code == 2
