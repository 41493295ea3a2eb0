"""The manifest, and the manual's set-up run as it is written."""

import re
import subprocess
import sys

import pytest
import yaml

from tests.hooks.conftest import Runner
from tests.hooks.lakehouse import LAKE, MANIFEST, PRINT, PROJECT, REMOVED, WITHOUT_AMOUNT, faulty
from tests.installing import published

MANUAL = (PROJECT / "docs/hooks.md").read_text()


def snippet(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


def test_the_manifest_is_valid():
    subprocess.run(["pre-commit", "validate-manifest", MANIFEST], check=True)


def test_the_manual_lists_every_hook():
    declared = re.findall(r"^- id: (.*)", MANIFEST.read_text(), re.MULTILINE)
    assert re.findall(r"^\| `(lakelint[a-z-]*)` \|", MANUAL, re.MULTILINE) == declared


def test_pre_commit_installs_from_git_and_runs_every_hook(project, tmp_path):
    """This installs lakelint's dependencies, so it needs the package index."""
    copy = published(tmp_path / "lakelint")
    config = snippet("yaml").replace("LAKELINT_REPOSITORY", str(copy.root))

    project.commit({**LAKE, "old.yaml": faulty("old"), ".pre-commit-config.yaml": config})
    runner = Runner("pre-commit", project)
    assert runner.findings("sh", "-ec", snippet("sh")) == []
    assert list((tmp_path / "pre-commit").glob("repo*/py_env*/bin/lakelint"))
    runner.stage(WITHOUT_AMOUNT)
    assert runner.commit() == REMOVED
    assert project.git("rev-list", "--count", "HEAD") == "1"

    # The other hooks share that environment. Each gives its own finding, and `lakelint` them all.
    every = yaml.safe_load(config)
    every["repos"][0]["hooks"] = [
        {"id": hook["id"]} for hook in yaml.safe_load(MANIFEST.read_text())
    ]
    runner.commit_unchecked(LAKE | PRINT | {".pre-commit-config.yaml": yaml.safe_dump(every)})
    artifact = next(path for path in PRINT if path.endswith("statistics.yaml"))
    runner.stage({**WITHOUT_AMOUNT, "new.yaml": faulty("new"), artifact: None})
    found = {
        hook["id"]: {rule for _, rule in runner.run(hook["id"])}
        for hook in every["repos"][0]["hooks"]
    }
    own = {
        "lakelint-contracts": {"PK-002", "mesh.column-not-produced"},
        "lakelint-prints": {"manifest.missing-artifact"},
        "lakelint-breaking": {"change.column-removed"},
    }
    assert found == own | {"lakelint": set().union(*own.values())}


@pytest.mark.parametrize("args", [[], ["--new-only", "--strict"]])
def test_a_commit_with_no_data_file_loads_no_check(project, monkeypatch, args):
    project.commit(LAKE)
    project.write({"lake/tool.py": ""})
    project.git("add", "-A")
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")
    command = [sys.executable, "-X", "importtime", "-m", "lakelint", "hook", "all", *args]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "lakelint.tree.hook" in imported
    assert imported.isdisjoint({"typer", "yaml", "dulwich", "lakelint.run"})
