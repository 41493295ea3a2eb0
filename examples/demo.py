"""Makes four bad edits in a scratch copy of the examples, and checks them.

Given a file's name, it also writes their lineage page there.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

LAKELINT = Path(sys.executable).with_name("lakelint")
EDITS = [
    (
        "contracts: store customers' email addresses unmasked",
        "contracts/customers.yaml",
        ("pii: true, masking: hash", "pii: true"),
    ),
    (
        "breaking: rename orders.amt, which the ledger sums",
        "contracts/orders.yaml",
        ("name: amt,", "name: amount,"),
    ),
    (
        "compile: mistype a column in a dbt model",
        "dbt/models/marts/revenue.sql",
        ("then amount else", "then amout else"),
    ),
    (
        "prints: edit a null rate by hand",
        "prints/warehouse/lakehouse/sales/orders/statistics.yaml",
        ("null_rate: 0.1\n", "null_rate: 0.01\n"),
    ),
]


def main(page: str = "") -> int:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(Path(__file__).with_name("lakehouse"), Path(scratch, "lakehouse"))
        shutil.copytree(Path(__file__).with_name("dbt"), folder / "dbt")
        git = ["git", "-c", "user.name=demo", "-c", "user.email=demo@example.com"]
        for command in ("init -q -b main", "add -A", "commit -q -m Start"):
            subprocess.run([*git, *command.split()], cwd=folder, env=environment, check=True)

        print("Four edits to a copy of examples/lakehouse and examples/dbt, one for each check:")
        for story, path, (old, new) in EDITS:
            print(f"  {story}")
            (folder / path).write_text((folder / path).read_text().replace(old, new))
        print("\n$ lakelint check --base main", flush=True)
        check = [LAKELINT, "check", "--base", "main"]
        status = subprocess.run(check, cwd=folder, env=environment).returncode
        print(f"\nThe exit code was {status}; 1 stops a commit or a pull request.")
        if page:
            print(f"\n$ lakelint explore --base main --output {page}", flush=True)
            explore = [LAKELINT, "explore", "--base", "main", "--output", os.path.abspath(page)]
            subprocess.run(explore, cwd=folder, env=environment, check=True)
            print(f"To browse the lineage and the change, open {Path(page).resolve().as_uri()}")
    return int(status != 1)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
