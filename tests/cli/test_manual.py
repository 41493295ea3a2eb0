import importlib
import json
import os
import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

import lakelint.checks
from lakelint.checks.catalogue import load_catalogue
from lakelint.checks.rules import REGISTRY
from lakelint.cli.commands import app
from lakelint.cli.manual import explain
from tests.manual import blocks
from tests.selection.lakehouse import AMOUNT, BREAK, OLD_OPTION, SHOP, contract

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def shop(project):
    """A repository with one proven break, and one finding that has a fix."""
    project.commit({f"contracts/{path}": text for path, text in SHOP.items()})
    project.write({"contracts/orders.yaml": BREAK["orders.yaml"] + OLD_OPTION})
    return project


def shell(project, line, home):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    # With a command after it, bash stays the parent, which is how the shell is detected.
    return subprocess.run(
        ["bash", "-c", f"{line}; exit $?"],
        cwd=project.root,
        env=os.environ | {"PATH": path, "HOME": str(home)},
        capture_output=True,
        text=True,
    )


def test_the_rule_reference_is_current(project):
    """Regenerate it with `make docs`."""
    assert project.run("rules", "--format", "markdown").stdout == (DOCS / "rules.md").read_text()


def test_rules_lists_every_code(project):
    listed = [line.split()[0] for line in project.run("rules").stdout.splitlines()]
    assert listed == [
        rule["code"] for rule in json.loads(project.run("rules", "--format=json").stdout)
    ]
    assert listed == sorted(load_catalogue())
    assert {"PK-002", "stats.null-rate-mismatch", "change.key-changed"} <= set(listed)


def test_the_catalogue_lacks_no_rule_of_any_module():
    listing = "import lakelint.checks.catalogue as c; print(*c.load_catalogue())"
    listed = subprocess.check_output([sys.executable, "-c", listing], text=True).split()
    for module in pkgutil.walk_packages(lakelint.checks.__path__, "lakelint.checks."):
        importlib.import_module(module.name)
    assert set(listed) == set(REGISTRY)


def test_explain_gives_every_word_of_every_rule_in_any_letter_case():
    for code, rule in load_catalogue().items():
        assert " ".join(rule.explanation.split()) in " ".join(explain(code.swapcase()).split())
    assert "\nFixed:\n    primary_key: [order_id]\n" in explain("PK-002")


def test_every_command_and_checking_option_is_documented():
    page = (DOCS / "commands.md").read_text()
    commands = get_command(app).commands
    assert [name for name in commands if f"`lakelint {name}" not in page] == []
    options = [name for param in commands["check"].params for name in param.opts if "--" in name]
    assert [name for name in options if f"| `{name}" not in page] == []


def test_the_commands_of_the_command_page_run(shop, tmp_path):
    shop.write({"contracts/orders.yaml": contract("orders", AMOUNT, more=OLD_OPTION)})
    for line in "".join(blocks("docs/commands.md", "sh")).splitlines():
        done = shell(shop, line, tmp_path)
        assert (done.returncode in (0, 1), done.stderr) == (True, ""), line
        assert done.stdout or (shop.root / line.split()[-1]).exists(), line


def test_the_api_example_runs(shop):
    (code,) = blocks("docs/commands.md", "python")
    shown = subprocess.check_output([sys.executable, "-c", code], cwd=shop.root, text=True)
    assert "shop.orders amount breaking" in shown


def test_the_settings_page_leads_to_a_green_gate(shop, tmp_path):
    files = {block.split()[1]: block for block in blocks("docs/settings.md", "yaml")}
    shop.write(files)
    report = shop.report("contracts", "contracts/customers.yaml")
    assert (report["findings"], report["summary"]["suppressed"]) == ([], 3)

    (change,) = [c for c in shop.report("breaking", "--base", "main")["changes"] if c["broken"]]
    lines = "".join(blocks("docs/settings.md", "sh")).replace("HASH", change["hash"]).splitlines()
    assert [shell(shop, line, tmp_path).returncode for line in lines] == [1, 0, 1, 0]
    assert shop.run("check", "--base", "main").returncode == 0


def test_every_report_format_option_has_the_short_form():
    commands = get_command(app).commands.values()
    spellings = [each.opts for c in commands for each in c.params if "--format" in each.opts]
    assert len(spellings) > 5
    assert all("-f" in each for each in spellings)
