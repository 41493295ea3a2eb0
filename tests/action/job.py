"""Plays the runner: checks out as actions/checkout does, then starts the Dockerfile's command."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import yaml

from tests.action.github_server import BASIC, REPOSITORY, TOKEN, GitHub
from tests.conftest import Project
from tests.report.runner_log import annotations_in

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
ENTRYPOINT = json.loads(re.search("(?m)^ENTRYPOINT (.*)", (ROOT / "Dockerfile").read_text())[1])
ZEROS = "0" * 40


class Step(NamedTuple):
    code: int
    log: str
    summary: str
    outputs: dict

    @property
    def annotations(self):
        return annotations_in(self.log)


class Job:
    """Its folders are named as the runner mounts them under /github."""

    def __init__(self, folder):
        self.folder = folder
        self.github = GitHub(folder / "server")
        self.origin = Project(folder / "server" / REPOSITORY)
        self.workspace = Project(folder / "workspace")
        self.origin.root.mkdir(parents=True)
        self.origin.git("init", "-q", "-b", "main")
        self.origin.git("config", "uploadpack.allowAnySHA1InWant", "true")
        self.origin.git("config", "uploadpack.allowFilter", "true")

    def pull_request(self, base, edits, meanwhile=None, event="pull_request"):
        """The base branch moves on after the event's base.sha, and the test merge is on top."""
        origin = self.origin
        self.fork = origin.commit(base)
        origin.git("switch", "-qc", "topic")
        self.tip = origin.commit(edits)
        origin.git("switch", "-q", "main")
        self.main = origin.commit(meanwhile or {"README.md": "Moved on.\n"})
        origin.git("switch", "-qd", "main")
        origin.git("merge", "-q", "--no-ff", "--no-edit", "topic")
        origin.git("update-ref", "refs/pull/7/merge", "HEAD")
        self.merge = origin.git("rev-parse", "HEAD")
        origin.git("switch", "-q", "main")
        request = {"number": 7, "head": {"sha": self.tip}, "base": {"sha": self.fork}}
        self.trigger(event, self.merge, pull_request=request)

    def push(self, branch, before, **more):
        tip = self.origin.git("rev-parse", branch)
        self.trigger("push", tip, ref=f"refs/heads/{branch}", before=before, **more)

    def trigger(self, event, commit, **payload):
        self.event, self.sha = event, commit
        self.payload = {"repository": {"default_branch": "main"}, **payload}
        self.check_out(commit)

    def check_out(self, commit, *, path=".", credentials=True, sparse=()):
        shutil.rmtree(self.workspace.root, ignore_errors=True)
        clone = Project(self.workspace.root / path)
        clone.root.mkdir(parents=True)
        header = f"http.{self.github.url}/.extraheader"
        clone.git("init", "-q")
        clone.git("remote", "add", "origin", f"{self.github.url}/{REPOSITORY}")
        clone.git("config", header, f"AUTHORIZATION: basic {BASIC}")
        only = ["--filter=blob:none"] if sparse else []
        clone.git("fetch", "-q", "--no-tags", "--depth=1", *only, "origin", commit)
        if sparse:
            clone.git("sparse-checkout", "set", *sparse)
        clone.git("checkout", "-q", commit)
        if not credentials:
            clone.git("config", "--unset", header)

    def check_out_other(self, path, files):
        other = Project(self.workspace.root / path)
        other.root.mkdir()
        other.commit(files)

    def environment(self, mount, inputs):
        """`inputs` are spelled with underscores. Like the image, the step has no git."""
        given = {name.replace("_", "-"): value for name, value in inputs.items()}
        assert set(given) <= set(ACTION["inputs"])
        defaults = {name: spec["default"] for name, spec in ACTION["inputs"].items()}
        given = defaults | {"token": TOKEN} | given
        (self.folder / "event.json").write_text(json.dumps(self.payload))
        for name in ("summary", "output"):
            (self.folder / name).write_text("")
        return {
            **{f"INPUT_{name.upper()}": value for name, value in given.items()},
            "PATH": "/nonexistent",
            "HOME": f"{mount}/home",
            "GITHUB_EVENT_NAME": self.event,
            "GITHUB_EVENT_PATH": f"{mount}/event.json",
            "GITHUB_STEP_SUMMARY": f"{mount}/summary",
            "GITHUB_OUTPUT": f"{mount}/output",
            "GITHUB_WORKSPACE": f"{mount}/workspace",
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_SHA": self.sha,
            "GITHUB_SERVER_URL": self.github.url,
            "GITHUB_API_URL": f"{self.github.url}/api",
        }

    def run(self, **inputs):
        environment = self.environment(self.folder, inputs)
        return self.step([sys.executable, *ENTRYPOINT[1:]], env=environment)

    def step(self, command, **options):
        done = subprocess.run(
            command, cwd=self.workspace.root, capture_output=True, encoding="utf-8", **options
        )
        summary, outputs = ((self.folder / n).read_text("utf-8") for n in ("summary", "output"))
        assert not done.stderr and "internal error" not in done.stdout, done.stdout + done.stderr
        assert all(secret not in done.stdout + summary + outputs for secret in (TOKEN, BASIC))
        pairs = dict(line.split("=", 1) for line in outputs.splitlines())
        return Step(done.returncode, done.stdout, summary, pairs)

    @property
    def sarif(self):
        return self.workspace.root / "lakelint.sarif"
