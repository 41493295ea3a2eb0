"""What a hook says about a commit that it lets through, and the `waive` command that it gives."""

import os
import pty
import re
import shutil
import subprocess

import pytest

from tests.formats.dbt.projects import ORDERS, WHOLE
from tests.formats.dbt.projects import project as dbt_project
from tests.hooks.lakehouse import LAKE, PRINT, REMOVED, WITHOUT_AMOUNT, contract, faulty

COMMIT = ("git", "commit", "-qm", "Change")
UNMASKED = "    - {name: email, type: string, pii: true}\n"
NOTES = "prints/seeds/seeds/main/orders/todo.txt"
# For each hook: a commit that only warns, its rule, and a later edit of the same files.
WARNINGS = {
    "lakelint-contracts": (
        {"people.yaml": contract("people", more=UNMASKED)},
        "PII-002",
        {"people.yaml": "# Edited.\n" + contract("people", more=UNMASKED)},
    ),
    "lakelint-prints": ({NOTES: "One."}, "layout.unknown-file", {NOTES: "Two."}),
    "lakelint-breaking": (
        {"lake/ledger.yaml": None, **WITHOUT_AMOUNT},
        "change.column-removed",
        {"lake/orders.yaml": "# Edited.\n" + contract("orders", ["id"])},
    ),
}
WARNINGS["lakelint"] = WARNINGS["lakelint-contracts"]


@pytest.mark.parametrize("hook", WARNINGS)
def test_a_warning_is_shown_once_and_then_nothing_is(project, runner, hook):
    warned, rule, edited = WARNINGS[hook]
    project.commit(LAKE | PRINT)
    runner.install(hook)
    runner.stage(warned)
    assert any(f" warning {rule}" in line for line in runner.said(*COMMIT))
    runner.stage(edited)
    assert runner.said(*COMMIT) == []


def test_an_old_error_blocks_without_new_only_and_an_old_warning_is_left_out(project, runner):
    old = contract("old", more=UNMASKED + "materialization: {strategy: merge}\n")
    project.commit({"old.yaml": old})
    runner.install()
    runner.stage({"old.yaml": "# Edited.\n" + old})
    assert runner.commit() == [("old.yaml", "PK-002")]
    runner.install(args=["--fail-on", "warning"])
    assert ("old.yaml", "PII-002") in runner.commit()
    runner.install(args=["--new-only"])
    assert runner.said(*COMMIT) == []


def test_each_logic_change_gets_one_line(project, runner):
    files = dbt_project("select id, amount from {{ ref('orders') }}")
    counts = {f"models/count_{n}.sql": f"select {n} + 1 as n" for n in range(6)}
    project.commit(files | counts)
    runner.install()
    edited = {path: sql.replace("+", "-") for path, sql in counts.items()}
    runner.stage({ORDERS: WHOLE + "where id > 0\n", **edited})
    lines = runner.said(*COMMIT)
    assert len(lines) == 7
    words = "a new filter on `id`, so rows may be lost; reaches 1 table"
    assert re.fullmatch(rf"{ORDERS}:\d+:\d+: logic orders: {words}", lines[0])
    runner.stage({ORDERS: "-- A comment.\n" + WHOLE + "where id > 0\n"})
    assert runner.said(*COMMIT) == []


def test_someone_who_has_only_the_hook_can_run_its_waive_command(project, runner):
    project.commit(LAKE | {"old.yaml": faulty("old")})
    runner.install()
    runner.stage(WITHOUT_AMOUNT)
    command = re.search("`([^`]* waive .*)`", runner.call(*COMMIT).stdout)[1]
    environment = os.environ | {"PATH": os.path.dirname(shutil.which("git"))}

    def waive(command, **options):
        options = {"stdin": subprocess.DEVNULL, "env": environment, "cwd": project.root} | options
        return subprocess.run(command, shell=True, capture_output=True, text=True, **options)

    for unfilled in (command, command.replace("WHO", "finance"), command.replace("WHY", "Moved")):
        done = waive(unfilled)
        assert (done.returncode, "needs a reason and an owner" in done.stderr) == (2, True)
    assert runner.commit() == REMOVED

    ours, theirs = pty.openpty()
    os.write(ours, b"finance\nThe ledger moves\n")
    assert waive(command, stdin=theirs).returncode == 0
    os.close(ours)
    os.close(theirs)
    assert "reason: The ledger moves" in (project.root / ".lakelint-waivers.yaml").read_text()
    runner.stage({})
    assert runner.commit() == []
