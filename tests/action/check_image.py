"""Builds the real image with buildah. `make image-test` runs this; `make test` does not."""

import json
import os
import subprocess

import pytest

from tests.action.job import ROOT
from tests.action.lake import BREAK, LAKE
from tests.report.sarif_checks import accepted_by_github
from tests.report.test_canaries import PROJECTS, revisions

# These work without an engine or kernel namespaces.
BUILDAH = ["buildah", "--storage-driver", "vfs"]
ISOLATION = ["--isolation", "chroot"]
IMAGE = "localhost/lakelint-test"


def buildah(*arguments):
    return subprocess.check_output([*BUILDAH, *arguments], text=True).strip()


@pytest.fixture(scope="module")
def container():
    base = [f"--build-arg=BASE_IMAGE={name}"] if (name := os.environ.get("BASE_IMAGE")) else []
    buildah("build", *ISOLATION, *base, "--tag", IMAGE, ROOT)
    name = buildah("from", "--pull-never", IMAGE)
    yield name
    buildah("rm", name)
    buildah("rmi", IMAGE)


def run_in(container, job, **inputs):
    entry_point = json.loads(buildah("inspect", container))["OCIv1"]["config"]["Entrypoint"]
    environment = job.environment("/github", inputs) | {"LAKELINT_DEBUG": "1"}
    variables = [f"--env={name}={value}" for name, value in environment.items()]
    mounts = ["--volume", f"{job.folder}:/github", "--workingdir", "/github/workspace"]
    run = [*BUILDAH, "run", *ISOLATION, *mounts, *variables, container, "--", *entry_point]
    return job.step(["sh", "-c", '"$@" 2>&1', "-", *run])  # buildah remarks on a status of 1.


def test_the_images_own_entry_point_checks_a_pull_request(job, container):
    job.pull_request(LAKE, BREAK)
    step = run_in(container, job)
    assert (step.code, step.outputs["breaking"], step.outputs["base"]) == (1, "1", job.main)
    assert len(job.github.annotations) == 1
    assert len(accepted_by_github(job.sarif.read_text())["runs"][0]["results"]) == 1


def test_the_image_says_of_every_format_what_a_whole_install_says(job, container):
    base, head = ({p: t for each in PROJECTS for p, t in below(each, side)} for side in (0, 1))
    examples = (path for path in (ROOT / "examples").rglob("*") if path.is_file())
    job.pull_request(base | {str(p.relative_to(ROOT)): p.read_bytes() for p in examples}, head)
    inputs = {"explore_file": "lineage.html", "new_only": "false"}
    whole = job.run(**inputs)
    job.check_out(job.merge)
    step = run_in(container, job, **inputs)
    assert int(step.outputs["errors"]) > 10
    assert (step.code, step.outputs, step.summary) == (whole.code, whole.outputs, whole.summary)


def below(files_of, side):
    return ((f"{files_of.__name__}/{p}", text) for p, text in revisions(files_of)[side].items())


def test_every_dialect_is_parsed_by_native_code(container):
    code = """
import sqlglot.dialects, sqlglot.parser
assert sqlglot.parser.__file__.endswith(".so")
for name in sqlglot.dialects.DIALECT_MODULE_NAMES:
    dialect = sqlglot.Dialect.get_or_raise(name)
    if name not in ("dax", "prql"):
        print(dialect.parse("select a")[0].key)
"""
    printed = buildah("run", *ISOLATION, container, "--", "/opt/lakelint/bin/python", "-c", code)
    assert printed.split().count("select") > 25
