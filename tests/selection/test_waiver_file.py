import os
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from filelock import SoftFileLock

from lakelint.documents import Documents
from lakelint.errors import CannotRun
from lakelint.findings.change import Waiver
from lakelint.selection import WAIVERS_FILE, waiver_file
from lakelint.selection.waiver_file import record
from lakelint.selection.waivers import read_waivers
from lakelint.tree.working import WorkingTree
from tests.selection.lakehouse import BREAK, SHOP, check, contract

NEW = Waiver("1234567890123456", 'Zoë: "yes" # 1\nno', "@a", date(2099, 1, 31), ("true", "a.b"))
OLD = "{hash: aaaaaaaaaaaaaaaa, reason: r, owner: o, expires: 2099-01-01}"


def stored(project):
    return read_waivers(Documents(WorkingTree(str(project.root))))


def add(project):
    record(str(project.root), NEW, check(SHOP, BREAK).changes[0])


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "# Kept.",
        "---\n# Kept.\n",
        "version: 1  # Kept.",
        "waivers:  # Kept.\nversion: 1\n",
        "# Kept.\nwaivers:",
        "waivers: []  # Kept.\n",
        "waivers: null  # Kept.\n",
        f"waivers:\n# Kept.\n- {OLD}\nversion: 1\n",
        f"waivers:  # Kept.\n      - {OLD}",
        f"waivers: [{OLD}]  # Kept.\n",
        "{version: 1}  # Kept.\n",
        "{}  # Kept.\n",
        '{"waivers": []}  # Kept.\n',
    ],
)
def test_a_waiver_is_added_to_any_layout(project, text, line_end):
    project.write({WAIVERS_FILE: text.replace("\n", line_end)})
    before = stored(project)
    add(project)
    assert stored(project) == [NEW, *before]
    after = (project.root / WAIVERS_FILE).read_bytes().decode()
    assert "# Kept." in after
    if "\n" in text:
        assert after.count("\n") == after.count(line_end)


def test_the_same_waiver_is_recorded_once(project):
    add(project)
    add(project)
    assert stored(project) == [NEW]


def test_a_date_in_another_form_is_told_the_right_one(project):
    project.commit(
        {".lakelint-waivers.yaml": f"waivers: [{OLD.replace('2099-01-01', '1/2/2099')}]"}
    )
    done = project.run("breaking", "--base", "main")
    assert (done.returncode, "YYYY-MM-DD" in done.stderr) == (2, True)


def test_eight_runs_at_once_keep_eight_waivers(project):
    columns = [f"{{name: c{number}, type: int}}" for number in range(8)]
    project.commit({"orders.yaml": contract("orders", *columns)})
    project.write(BREAK)
    hashes = [change["hash"] for change in project.report("breaking", "--base", "HEAD")["changes"]]
    terms = ["--reason", "r", "--owner", "o", "--expires", "2099-01-01"]
    with ThreadPoolExecutor(8) as threads:
        runs = list(threads.map(lambda hash: project.run("waive", hash, *terms), hashes))
    assert [run.returncode for run in runs] == [0] * 8
    assert sorted(waiver.hash for waiver in stored(project)) == sorted(hashes)
    assert sorted(os.listdir(project.root)) == [".git", WAIVERS_FILE, "orders.yaml"]


def test_a_run_waits_for_the_lock_and_then_says_who_has_it(project, monkeypatch):
    monkeypatch.setattr(waiver_file, "LOCK_SECONDS", 0.1)
    with (
        SoftFileLock(project.root / f"{WAIVERS_FILE}.lock"),
        pytest.raises(CannotRun, match="delete"),
    ):
        add(project)
    assert stored(project) == []
