"""`--with`: consumers in another checkout."""

import json
import os
import re
import shlex

import pytest

import lakelint
from tests.conftest import Project
from tests.report.sarif_checks import accepted_by_github, assert_valid

PROFILE = "shop:\n  outputs:\n    prod: {type: postgres, schema: %s}\n"
ORDERS = "models/orders.sql"
OURS = {
    "dbt_project.yml": "name: shop\nprofile: shop\n",
    "profiles.yml": PROFILE % "analytics",
    ORDERS: "select 1 as id, 2 as amount, 3 as spare\n",
}
# The same names of project and profile, which must not get mixed up with ours.
THEIRS = {
    "dbt_project.yml": OURS["dbt_project.yml"],
    "profiles.yml": PROFILE % "finance",
    "models/sources.yml": "sources:\n- {name: s, schema: analytics, tables: [{name: orders}]}\n",
    "models/takings.sql": "select amount from {{ source('s', 'orders') }}\n",
    "models/top.sql": "select amount from {{ ref('takings') }}\n",
    ORDERS: "select 1 as spare\n",
    "models/own.sql": "select spare, no_such from {{ ref('orders') }}\n",
}
NO_AMOUNT = {ORDERS: "select 1 as id, 3 as spare\n"}
BREAKING = ("breaking", "--base", "main", "--with", "../other")


@pytest.fixture
def other(project):
    project.commit(OURS)
    other = Project(project.root.parent / "other")
    other.write(THEIRS)
    return other


def paths(change, tier):
    return [consumer["path"] for consumer in change[tier]]


def test_its_consumers_count_only_when_it_is_named(project, other):
    project.write(NO_AMOUNT)
    (alone,) = project.report(*BREAKING[:3])["changes"]
    (change,) = project.report(*BREAKING)["changes"]
    assert (alone["verdict"], change["verdict"]) == ("possibly-breaking", "breaking")
    assert paths(change, "broken") == ["../other/models/takings.sql"]
    assert paths(change, "impacted") == ["../other/models/top.sql"]
    assert change["hash"] == alone["hash"]
    (below,) = project.report(*BREAKING[:4], "../../other", cwd="models")["changes"]
    assert paths(below, "broken") == ["../../other/models/takings.sql"]


def test_an_edit_there_is_seen_with_a_warm_cache(project, other):
    project.write(NO_AMOUNT)
    assert project.run(*BREAKING).returncode == 1
    other.write({"models/takings.sql": "select id as amount from {{ source('s', 'orders') }}"})
    done = project.run(*BREAKING)
    assert done.returncode == 0 and "or the other checkouts uses it" in done.stdout


def test_its_own_tables_and_faults_count_for_nothing(project, other):
    other.write({"models/unread.sql": "select {{ orders"})
    project.write({ORDERS: "select 1 as id, 2 as amount\n"})
    report = project.report("check", *BREAKING[1:])
    assert [(f["path"], f["severity"]) for f in report["findings"]] == [(ORDERS, "note")]
    assert "../other/models/unread.sql" in json.dumps(report["findings"])
    assert project.report("check", *BREAKING[3:])["findings"] == []
    done = project.run("impact", "orders.amount", *BREAKING[3:])
    assert done.returncode == 0 and "../other/models/takings.sql:1" in done.stdout


def test_its_tables_do_not_judge_ours(project, other):
    sources = "sources:\n- {name: f, schema: finance, tables: [{name: top}]}\n"
    project.write({"models/s.yml": sources, "models/a.sql": "select x from {{source('f','top')}}"})
    assert project.report("check", *BREAKING[3:])["findings"] == []


def test_a_deleted_model_is_reported_here_though_it_has_a_namesake_there(project, other):
    project.write({ORDERS: None})
    report = project.report(*BREAKING)
    assert "../other/models/takings.sql" in paths(report["changes"][0], "revalidate")
    assert [finding["path"] for finding in report["findings"]] == [ORDERS]


def test_with_no_profile_its_source_may_be_our_model(project, other):
    project.commit({"profiles.yml": None})
    project.write(NO_AMOUNT)
    (change,) = project.report(*BREAKING)["changes"]
    assert (change["broken"], paths(change, "revalidate")) == ([], ["../other/models/sources.yml"])


def test_another_fault_that_we_bring_is_a_warning_here(project, other):
    other.write({"dbt_project.yml": "name: finance\n", "m.txt": ""})
    other.write({"models/mesh.sql": "select id from {{ ref('shop', 'orders') }}"})
    project.commit({ORDERS: "{{ config(access='public') }}" + OURS[ORDERS]})
    project.write({ORDERS: "{{ config(access='protected') }}" + OURS[ORDERS]})
    other.write({"dependencies.yml": "projects:\n- name: shop\n"})
    (finding,) = project.report(*BREAKING)["findings"]
    assert (finding["path"], finding["severity"]) == (ORDERS, "warning")
    assert "mesh, in another checkout" in finding["message"]


@pytest.mark.parametrize("format", ["text", "json", "markdown", "github", "gitlab", "junit"])
def test_every_report_names_its_consumers(project, other, format):
    project.write(NO_AMOUNT)
    shown = project.run(*BREAKING, "--format", format).stdout
    assert "../other/models/takings.sql" in shown and "file=../" not in shown


def test_a_logic_change_reaches_it(project, other):
    project.write({ORDERS: OURS[ORDERS].replace("2 as", "20 as")})
    (change,) = project.report(*BREAKING)["logic"]
    reached = [each["path"] for each in change["reaches"]]
    assert reached == ["../other/models/takings.sql", "../other/models/top.sql"]


def test_sarif_has_no_location_outside_the_repository(project, other):
    project.write(NO_AMOUNT)
    text = project.run(*BREAKING, "--format", "sarif").stdout
    assert_valid(accepted_by_github(text))
    assert re.findall(r'"uri": ?"(.*?)"', text) == [ORDERS]
    assert "../other/models/takings.sql:1" in text


def test_the_suggested_waiver_covers_its_consumers(project, other):
    project.write(NO_AMOUNT)
    command = re.search("`lakelint (waive .*)`", project.run(*BREAKING).stdout)[1]
    command = command.replace("WHO", "data team").replace("WHY", "The reader is retired.")
    assert project.run(*shlex.split(command)).returncode == 0
    assert project.run(*BREAKING).returncode == 0


def test_a_hook_reads_another_repository_without_its_own_index(project, other):
    other.commit({".gitignore": "models/top.sql\n"})
    project.write(NO_AMOUNT)
    project.git("add", "-A")
    hook = os.environ | {"GIT_INDEX_FILE": ".git/index", "GIT_DIR": str(project.root / ".git")}
    (change,) = project.report("hook", "all", *BREAKING[3:], env=hook)["changes"]
    assert (paths(change, "broken"), change["impacted"]) == (["../other/models/takings.sql"], [])


def test_a_folder_is_read_once(project, other):
    project.write(NO_AMOUNT)
    more = ["--with", "../other/", "--with", "../other/models", "--with", "models"]
    assert project.report(*BREAKING, *more) == project.report(*BREAKING)


@pytest.mark.parametrize(
    ("folder", "reason"), [("../typo", "not a folder"), ("..", "holds"), ("../empty", "is empty")]
)
def test_a_wrong_folder_stops_the_run(project, other, folder, reason):
    (project.root / "../empty").mkdir()
    done = project.run(*BREAKING[:4], folder)
    assert done.returncode == 2 and reason in done.stderr


def test_the_python_api(project, other):
    project.write(NO_AMOUNT)
    (change,) = lakelint.check(project.root, base="main", with_=[other.root]).changes
    assert [consumer.span.path for consumer in change.broken] == ["../other/models/takings.sql"]
