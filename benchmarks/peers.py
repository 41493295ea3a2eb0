"""Installs each peer in a virtual environment of its own, outside the project."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

FOLDER = Path(os.environ.get("LAKELINT_PEERS", Path.home() / ".cache" / "lakelint-peers"))

REQUIREMENTS = {
    "lakelogic": ["lakelogic==1.84.0"],
    "dbprint": ["dbprint==0.15.0"],
    "duckle": ["duckle==0.7.4"],
    "datacontract": ["datacontract-cli==1.2.8"],
    # Later releases of dbt-core download a parser from GitHub while they install.
    "dbt": ["dbt-core<1.11", "dbt-duckdb"],
}


def command(peer: str) -> str:
    environment = FOLDER / peer
    executable = environment / "bin" / peer
    if not executable.exists():
        print(f"installing {peer} in {environment}", file=sys.stderr)
        python = _python_3_13() if peer == "dbprint" else sys.executable
        subprocess.run([python, "-m", "venv", environment], check=True)
        pip = [environment / "bin" / "python", "-m", "pip", "install", "-q"]
        subprocess.run([*pip, *REQUIREMENTS[peer]], check=True)
    return str(executable)


def duckle_binary() -> str:
    """The native program, without the Python launcher that starts it."""
    command("duckle")
    return str(next((FOLDER / "duckle").glob("lib/*/site-packages/duckle/**/duckle-runner")))


def _python_3_13() -> str:
    managed = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv")) / "versions"
    found = max(map(str, managed.glob("3.13*/bin/python")), default=shutil.which("python3.13"))
    return found or sys.exit("dbprint needs Python 3.13: put python3.13 on PATH")
