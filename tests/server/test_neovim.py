"""One session in a real editor."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.conftest import LAKELINT

SESSION = Path(__file__).with_name("neovim_session.lua")


@pytest.mark.skipif(
    not (shutil.which("nvim") or os.environ.get("LAKELINT_NEEDS_EDITOR")),
    reason="Neovim is not installed",
)
def test_a_session_in_neovim(shop, tmp_path):
    revenue = shop.root / "models/revenue.sql"
    shop.commit({"models/revenue.sql": revenue.read_text().replace("\n", "\r\n")})
    report = tmp_path / "report.json"
    homes = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CACHE", "DATA", "STATE")}
    subprocess.run(
        ["nvim", "--headless", "--clean", "-n", "-S", SESSION],
        cwd=shop.root,
        env=os.environ | homes | {"LAKELINT": LAKELINT, "REPORT": str(report)},
        stdin=subprocess.DEVNULL,
        timeout=300,
        check=True,
    )
    seen = json.loads(report.read_text())
    assert "failure" not in seen, seen
    assert seen["typo"] == ["amout"]
    assert seen["fixed"] == "select '😀' as face, sum(amount) as total"
    assert "orders" in seen["hover"]
    assert {"amount", "status"} <= {*seen["offered"]}
    assert seen["definition"] == ["orders.sql", "amount"]
    assert seen["broken"] == ["amount", "amount"]
    assert revenue.read_bytes().endswith(b"where takings > 0\r\n")
    assert shop.run("compile").returncode == 0
