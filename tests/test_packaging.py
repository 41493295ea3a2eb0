import json
import os
import re
import shutil
import subprocess
import sys
from itertools import takewhile
from pathlib import Path

import pytest
from hatchling.metadata.core import ProjectMetadata
from hatchling.plugin.manager import PluginManager

from lakelint import __version__
from tests.installing import published

ROOT = str(Path(__file__).parent.parent)


@pytest.mark.parametrize(
    ("tag", "platform", "machine", "python", "is_compiled"),
    [
        ("manylinux_2_17_x86_64", "linux", "x86_64", "3.11", True),
        ("manylinux_2_17_aarch64", "linux", "aarch64", "3.13", True),
        ("macosx_11_0_arm64", "darwin", "arm64", "3.13", True),
        ("win_amd64", "win32", "AMD64", "3.13", True),
        ("manylinux_2_17_x86_64", "linux", "x86_64", "3.10", False),
        ("musllinux_1_2_x86_64", "linux", "x86_64", "3.13", False),
        ("win_arm64", "win32", "ARM64", "3.13", False),
    ],
)
def test_the_compiled_parser_is_required_only_where_it_has_a_wheel(
    monkeypatch, tag, platform, machine, python, is_compiled
):
    monkeypatch.setattr("packaging.tags.platform_tags", lambda: [tag])
    place = {"sys_platform": platform, "platform_machine": machine, "python_version": python}
    required = ProjectMetadata(ROOT, PluginManager()).core.dependencies_complex.values()
    extras = [
        each.extras
        for each in required
        if each.name == "sqlglot" and (each.marker is None or each.marker.evaluate(place))
    ]
    assert set() in extras
    assert ({"c"} in extras) is is_compiled


def test_the_extension_has_the_packages_version():
    extension = json.loads(Path(ROOT, "editors/vscode/package.json").read_text())
    assert extension["version"] == __version__
    assert ProjectMetadata(ROOT, PluginManager()).version == __version__


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """A virtual environment with nothing in it, not even pip."""
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    return folder


@pytest.fixture(params=["wheel", "git"])
def installed(request, environment, tmp_path, monkeypatch):
    """The command as pip installs it, with its source gone. This needs the package index."""
    monkeypatch.delenv("PYTHONPATH", raising=False)
    source = published(tmp_path / "source").root
    wanted = f"git+{source.as_uri()}"
    if request.param == "wheel":  # By way of the sdist, so that a file which that lacks is missed.
        build = [sys.executable, "-m", "hatchling", "build", "--directory", tmp_path, "--target"]
        subprocess.run([*build, "sdist"], cwd=source, check=True)
        shutil.unpack_archive(next(tmp_path.glob("*.tar.gz")), tmp_path)
        subprocess.run([*build, "wheel"], cwd=tmp_path / f"lakelint-{__version__}", check=True)
        wanted = next(tmp_path.glob("*.whl"))
    pip = [sys.executable, "-m", "pip", "--quiet", "--python", environment / "bin/python"]
    subprocess.run([*pip, "uninstall", "--yes", "lakelint"], check=True)
    subprocess.run([*pip, "install", "--no-compile", wanted], check=True)
    package = next(environment.glob("lib/*/site-packages/lakelint"))
    assert files_in(package) == files_in(source / "lakelint")
    shutil.rmtree(source)
    return environment / "bin/lakelint"


def files_in(folder):
    paths = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path.relative_to(folder) for path in paths if path.is_file()}


STAGING = "dbt/models/staging/stg_orders.sql"
COLUMNS = "table_schema,table_name,column_name,data_type\npublic,rides,id,integer\n"
WAIVER = "--base main --reason Reviewed --owner finance --expires 2999-01-31"
# Each command, its exit code, and something that it says once `stg_orders` has lost `amount`.
COMMANDS = [
    ("--version", 0, f"lakelint {__version__}"),
    ("check --base main --format sarif", 1, "change.column-removed"),
    ("contracts", 0, "No findings in 6 files"),
    ("prints", 0, "No findings"),
    ("compile", 1, "compile.unknown-column"),
    ("breaking --base main", 1, "change.column-removed"),
    ("hook all", 1, "change.column-removed"),
    ("impact stg_orders.status", 0, "revenue"),
    ("affected --base main", 0, "revenue"),
    ("unused", 0, "coupon"),
    ("explore --base main --output -", 0, '<script type="module">'),
    ("rules", 0, "PII-001"),
    ("explain PII-001", 0, "personal"),
    (f"waive HASH {WAIVER}", 0, ".lakelint-waivers.yaml"),
    ("rename customers people", 0, "renamed customers to people"),
    ("sources import columns.csv", 0, ".lakelint-sources.yaml"),
]


def test_an_install_runs_every_command_outside_the_checkout(installed, project):
    def run(command):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        return subprocess.run([installed, *command.split()], cwd=project.root, **options)

    listed = re.findall(r"(?m)^  (\w+)  ", run("--help").stdout)
    assert {command.split()[0] for command, _, _ in COMMANDS} == {*listed, "--version"} - {"server"}
    shutil.copytree(Path(ROOT, "examples/lakehouse"), project.root, dirs_exist_ok=True)
    for name in ("dbt", "end-to-end"):
        shutil.copytree(Path(ROOT, "examples", name), project.root / name)
    project.commit({"columns.csv": COLUMNS})
    text = (project.root / STAGING).read_text()
    project.write({STAGING: text.replace("amount_cents / 100 as amount,", "")})
    project.git("add", "-A")
    (change,) = json.loads(run("breaking --base main --format json").stdout)["changes"]
    for command, code, said in COMMANDS:
        done = run(command.replace("HASH", change["hash"]))
        assert (done.returncode, said in done.stdout) == (code, True), (command, done.stdout)
    assert "compile.unknown-column" in served(
        installed, project.root, "dbt/models/marts/revenue.sql"
    )


def served(command, root, path):
    """The codes that the language server publishes for a file that is opened."""
    uri, text = (root / path).as_uri(), (root / path).read_text()
    opened = {"textDocument": {"uri": uri, "languageId": "sql", "version": 1, "text": text}}
    start = {"processId": os.getpid(), "rootUri": root.as_uri(), "capabilities": {}}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([command, "server"], cwd=root, **pipes) as server:

        def send(method, params, **more):
            body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more})
            server.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
            server.stdin.flush()

        def receive():
            headers = b"".join(takewhile(bytes.strip, server.stdout))
            return json.loads(server.stdout.read(int(re.search(rb"Length: (\d+)", headers)[1])))

        send("initialize", start, id=1)
        assert receive()["result"]["serverInfo"]["version"] == __version__
        send("initialized", {})
        send("textDocument/didOpen", opened)
        while (published := receive().get("params") or {}).get("uri") != uri:
            assert "Traceback" not in str(published)
        send("shutdown", None, id=2)
        send("exit", None)
    return [each["code"] for each in published["diagnostics"]]
