"""Installs each peer in a virtual environment of its own, outside the project."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(os.environ.get("LAKELINT_PEERS", Path.home() / ".cache" / "lakelint-peers"))

# Runs a peer without a network, so that no time goes on update checks or telemetry.
OFFLINE = ["unshare", "--map-root-user", "--net"]
_CHECKPOINT = (  # Version 2.0.10, which is on no package index.
    "https://github.com/dbt-checkpoint/dbt-checkpoint@2537c7bd9d64af06ed3c1f023e995d081f205da6"
)


class Peer(NamedTuple):
    program: str
    requirement: str
    needs_python_3_13: bool = False


PEERS = {
    "lakelogic": Peer("lakelogic", "lakelogic==1.84.0"),
    "dbprint": Peer("dbprint", "dbprint==0.15.0", needs_python_3_13=True),
    "duckle": Peer("duckle", "duckle==0.7.4"),
    "datacontract": Peer("datacontract", "datacontract-cli==1.2.8"),
    "dbt": Peer("dbt", "dbt==2.0.0rc196", needs_python_3_13=True),
    "dbt-duckdb": Peer("dbt", "dbt-duckdb==1.12.0 dbt-core==1.11.17"),
    "dbt-checkpoint": Peer("dbt-parse", f"git+{_CHECKPOINT}"),
    "sqlbuild": Peer("sqb", "sqlbuild==0.183.0", needs_python_3_13=True),
}


def command(name: str) -> str:
    peer, environment = PEERS[name], FOLDER / name
    executable = environment / "bin" / peer.program
    if not executable.exists():
        print(f"installing {name} in {environment}", file=sys.stderr)
        python = _python_3_13() if peer.needs_python_3_13 else sys.executable
        subprocess.run([python, "-m", "venv", environment], check=True)
        pip = [environment / "bin" / "python", "-m", "pip", "install", "-q"]
        subprocess.run([*pip, "--only-binary", name, *peer.requirement.split()], check=True)
    return str(executable)


def duckle_binary() -> str:
    """The native program, without the Python launcher that starts it."""
    command("duckle")
    return str(next((FOLDER / "duckle").glob("lib/*/site-packages/duckle/**/duckle-runner")))


def _python_3_13() -> str:
    managed = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv")) / "versions"
    found = max(map(str, managed.glob("3.13*/bin/python")), default=shutil.which("python3.13"))
    return found or sys.exit("some peers need Python 3.13: put python3.13 on PATH")
