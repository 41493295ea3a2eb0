import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.hooks.lakehouse import MANIFEST

BIN = Path(sys.executable).parent
RUNNERS_OWN = ("- hook id:", "- duration:")
FINDING = re.compile(
    r"^\W*(\S+\.\w+):\d+:\d+:? .*?\b([A-Z]+-\d{3}|[a-z]+\.[a-z-]+)\b", re.MULTILINE
)


class Runner:
    """pre-commit or prek, with the manifest's hooks run from this environment."""

    def __init__(self, name, project):
        self.name = name
        self.project = project

    def install(self, hook="lakelint", args=()):
        (declared,) = [h for h in yaml.safe_load(MANIFEST.read_text()) if h["id"] == hook]
        local = {**declared, "language": "system", "args": list(args)}
        stages = [stage for stage in declared["stages"] if stage != "manual"]
        config = {
            "default_install_hook_types": stages,
            "repos": [{"repo": "local", "hooks": [local]}],
        }
        self.project.write({".pre-commit-config.yaml": yaml.safe_dump(config)})
        self.project.git("add", "-f", ".pre-commit-config.yaml")
        assert self.call(self.name, "install").returncode == 0

    def call(self, *command):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.run(command, cwd=self.project.root, **options)

    def findings(self, *command):
        """The `(path, rule)` of each finding shown. The command must fail if there is one."""
        done = self.call(*command)
        found = sorted(FINDING.findall(done.stdout))
        assert re.search(r"lakelint.*\.\.\.(Passed|Failed)", done.stdout), done.stdout
        assert bool(found) == bool(done.returncode), done.stdout
        return found

    def said(self, *command):
        """The lines that the hook printed in a command that succeeds, without the runner's own."""
        done = self.call(*command)
        assert done.returncode == 0, done.stdout
        after = re.split(r"lakelint.*\.\.\.Passed\n", done.stdout)[1]
        lines = (line.strip() for line in after.splitlines())
        return [line for line in lines if line and not line.startswith(RUNNERS_OWN)]

    def commit(self, *options):
        return self.findings("git", "commit", "-m", "Change", *options)

    def run(self, *options):
        return self.findings(self.name, "run", *options)

    def stage(self, files):
        self.project.write(files)
        self.project.git("add", "-A")

    def commit_unchecked(self, files):
        self.stage(files)
        self.project.git("commit", "-q", "--no-verify", "--allow-empty", "-m", "Unchecked")


@pytest.fixture(autouse=True)
def tools(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    monkeypatch.setenv("PREK_HOME", str(tmp_path / "prek"))


@pytest.fixture(params=["pre-commit", "prek"])
def runner(request, project):
    return Runner(request.param, project)
