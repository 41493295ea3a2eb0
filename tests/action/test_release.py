"""The release script, with a local remote and a stand-in for docker."""

import os
import shutil
import subprocess

import pytest
import yaml

from lakelint import __version__
from tests.action.job import ACTION, ROOT
from tests.conftest import Project

pytestmark = pytest.mark.skipif(not shutil.which("jq"), reason="jq is not on the PATH")

TAG, IMAGE, DIGEST = f"v{__version__}", "registry.test/shop/lakelint", "sha256:" + "a" * 64
DOCKER = f"""#!/bin/sh
echo "$*" >> "$0.log"
case "$*" in
  *"$FAILING"*) exit 1 ;;
  buildx*) while [ "$1" != --metadata-file ]; do shift; done
    echo '{{"containerimage.digest": "{DIGEST}"}}' > "$2" ;;
esac
"""


@pytest.fixture
def origin(project, tmp_path):
    project.commit({p: (ROOT / p).read_bytes() for p in ("action.yml", "lakelint/__init__.py")})
    project.git("clone", "-q", "--bare", ".", "../origin")
    (tmp_path / "docker").write_text(DOCKER)
    (tmp_path / "docker").chmod(0o755)
    return Project(tmp_path / "origin")


def release(origin, failing="nothing"):
    """Runs the script in a shallow checkout, as the workflow does."""
    tools, work = origin.root.parent, origin.root.with_name("work")
    shutil.rmtree(work, ignore_errors=True)
    origin.git("clone", "-q", "--depth=1", "--no-tags", origin.root.as_uri(), str(work))
    given = {"IMAGE": IMAGE, "TOKEN": "t", "GITHUB_ACTOR": "ci", "GITHUB_REF": "refs/heads/main"}
    given |= {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}", "FAILING": failing}
    script = ROOT / ".github/release.sh"
    return subprocess.run(script, cwd=work, env=os.environ | given, capture_output=True, text=True)


def test_the_tag_names_the_published_image_and_main_the_dockerfile(origin):
    start = origin.git("rev-parse", "main")
    done = release(origin)
    assert done.returncode == 0, done.stderr
    published = {"using": "docker", "image": f"docker://{IMAGE}:{TAG}@{DIGEST}"}
    assert yaml.safe_load(origin.git("show", f"{TAG}:action.yml")) == ACTION | {"runs": published}
    assert ACTION["runs"]["image"] == "Dockerfile" and not origin.git("diff", start, "main")
    assert origin.git("describe", "--abbrev=0", "main") == TAG


def test_a_release_is_never_replaced(origin):
    release(origin)
    log = origin.root.with_name("docker.log")
    before = origin.git("show-ref"), log.read_text()
    assert "released already" in release(origin).stderr
    assert (origin.git("show-ref"), log.read_text()) == before


@pytest.mark.parametrize("failing", ["login", "buildx", "manifest inspect"])
def test_there_is_no_tag_without_an_image_that_anyone_can_pull(origin, failing):
    before = origin.git("show-ref")
    assert release(origin, failing).returncode == 1
    assert origin.git("show-ref") == before
