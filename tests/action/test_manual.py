"""Each workflow of the manual, run with its own inputs."""

import re
import shutil
import subprocess

import pytest
import yaml

from tests.action.job import ACTION, ROOT
from tests.action.lake import BREAK, ELSEWHERE, LAKE

PAGE = (ROOT / "docs/action.md").read_text()
BLOCKS = re.findall(r"```yaml\n(.*?)```", (ROOT / "README.md").read_text() + PAGE, re.DOTALL)
WORKFLOWS = [block for block in BLOCKS if "\njobs:\n" in block]


@pytest.mark.parametrize("text", WORKFLOWS, ids=range(len(WORKFLOWS)))
def test_a_workflow_stops_a_break(job, text):
    ((name, declared),) = yaml.safe_load(text.replace("${{ matrix.folder }}", "data"))[
        "jobs"
    ].items()
    (step,) = [step for step in declared["steps"] if "/lakelint@" in step.get("uses", "")]
    inputs = {name: str(value).lower() for name, value in step.get("with", {}).items()}
    job.pull_request(LAKE, BREAK)
    if "base" in inputs:
        job.origin.git("branch", inputs["base"], job.main)
        job.origin.git("tag", "v2", job.merge)
        job.trigger("push", job.merge, ref="refs/tags/v2", before="0" * 40)
    checkouts = [step for step in declared["steps"] if "/checkout@" in step.get("uses", "")]
    others = [step["with"]["path"] for step in checkouts if "path" in step.get("with", {})]
    for folder in others:
        job.check_out_other(folder, ELSEWHERE)
    done = job.run(**inputs)
    assert (done.code, done.outputs["breaking"]) == (1, "1")
    assert all(f"{folder}/audit.yaml" in done.summary for folder in others)
    # A required check is known by its name alone, and the job is a check too.
    assert job.github.check_runs[0]["name"] != name


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on the PATH")
def test_actionlint_passes_every_workflow(tmp_path):
    for number, text in enumerate(WORKFLOWS):
        (tmp_path / f"{number}.yml").write_text(text)
    files = [*tmp_path.glob("*.yml"), *ROOT.glob(".github/workflows/*.yml")]
    subprocess.run(["actionlint", *files], check=True)


def test_the_manual_says_which_runner_a_container_action_needs():
    assert ACTION["runs"]["using"] == "docker" and "Linux runner" in PAGE


def test_the_inputs_and_outputs_are_those_of_the_action():
    inputs, outputs = PAGE.split("| Input |")[1].split("## The base")[0].split("| Output |")
    listed = dict(re.findall(r"^\| `(\S+)` \| (?:`(.*?)` )?\|", inputs, re.MULTILINE))
    assert listed == {name: spec["default"] for name, spec in ACTION["inputs"].items()}
    assert re.findall(r"`(\S+)`", outputs) == list(ACTION["outputs"])
