"""Builds the real image with buildah. `make image-test` runs this; `make test` does not."""

import json
import os
import subprocess

import pytest

from tests.action.job import ROOT
from tests.action.lake import BREAK, LAKE
from tests.report.sarif_checks import accepted_by_github

# These work without an engine or kernel namespaces.
BUILDAH = ["buildah", "--storage-driver", "vfs"]
ISOLATION = ["--isolation", "chroot"]
IMAGE = "localhost/lakelint-test"


def buildah(*arguments):
    return subprocess.check_output([*BUILDAH, *arguments], text=True).strip()


@pytest.fixture
def container():
    base = [f"--build-arg=BASE_IMAGE={name}"] if (name := os.environ.get("BASE_IMAGE")) else []
    buildah("build", *ISOLATION, *base, "--tag", IMAGE, ROOT)
    name = buildah("from", "--pull-never", IMAGE)
    yield name
    buildah("rm", name)
    buildah("rmi", IMAGE)


def test_the_images_own_entry_point_checks_a_pull_request(job, container):
    entry_point = json.loads(buildah("inspect", container))["OCIv1"]["config"]["Entrypoint"]
    job.pull_request(LAKE, BREAK)
    variables = [f"--env={name}={value}" for name, value in job.environment("/github", {}).items()]
    mounts = ["--volume", f"{job.folder}:/github", "--workingdir", "/github/workspace"]
    run = [*BUILDAH, "run", *ISOLATION, *mounts, *variables, container, "--", *entry_point]
    step = job.step(["sh", "-c", '"$@" 2>&1', "-", *run])  # buildah remarks on a status of 1.
    assert (step.code, step.outputs["breaking"], step.outputs["base"]) == (1, "1", job.main)
    assert len(job.github.annotations) == 1
    assert len(accepted_by_github(job.sarif.read_text())["runs"][0]["results"]) == 1
