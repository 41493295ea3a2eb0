"""The `dbt.*` rules under settings, options, comments and a base, through the command."""

import json
import subprocess
import sys

import pytest

from tests.dbt_rules.shop import SHOP, read
from tests.report.test_fixes import fixed

HARD, UNLISTED, UNDESCRIBED, KEYLESS = (
    f"dbt.{name}"
    for name in ("hard-coded-table", "undocumented-column", "no-description", "no-key-test")
)
EVERY = {HARD, UNLISTED, UNDESCRIBED, KEYLESS}
SPELLED = "select id from marts.orders\n"
LISTED = "models:\n  - name: orders\n    columns:\n      - name: id\n"
ON = {".lakelint.yaml": f"severity: {{{UNLISTED}: error}}\n"}


def found(project, *arguments):
    return [(each["rule"], each["path"]) for each in project.report(*arguments)["findings"]]


@pytest.mark.parametrize(
    ("settings", "options", "rules"),
    [
        ("{}", [], {HARD}),
        ("{select: [ALL], severity: {ALL: error}}", ["--select", "ALL"], {HARD}),
        ("select: [ALL, DBT]", [], EVERY),
        ("{}", ["--select", "dbt"], EVERY),
        ("{}", ["--select", KEYLESS], {KEYLESS}),
        (f"severity: {{{KEYLESS}: note}}", ["--select", "ALL"], {HARD, KEYLESS}),
        (f"{{severity: {{dbt: note}}, ignore: [{UNLISTED}]}}", [], EVERY - {UNLISTED}),
        ("severity: {dbt: note}", ["--ignore", "dbt"], set()),
        ("overrides: [{paths: ['*.yml'], severity: {dbt: note}}]", [], {HARD, UNDESCRIBED}),
        ("{select: [dbt], overrides: [{paths: ['*.sql'], ignore: [dbt]}]}", [], {UNDESCRIBED}),
    ],
)
def test_which_rules_run(project, settings, options, rules):
    project.write(SHOP | {"models/a.sql": SPELLED, ".lakelint.yaml": settings})
    assert {rule for rule, _ in found(project, "check", *options)} == rules


def test_a_rule_that_is_off_or_finds_nothing_loads_nothing(project):
    project.write(SHOP)
    code = "import lakelint, sys; lakelint.check(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=project.root, text=True)
    names = {name.rpartition(".")[2] for name in loaded.split() if ".checks.dbt." in name}
    assert names == {"hard_coded"}


def test_a_change_answers_for_what_it_edits_and_new_only_for_what_it_brings(project):
    project.commit(SHOP | {f"models/{name}.sql": SPELLED for name in ("a", "b", "c")})
    assert found(project, "check", "--base", "main") == []
    project.write({"models/a.sql": f"select id from marts.b union all\n{SPELLED}"})
    project.write({"models/c.sql": None, "models/moved/c.sql": SPELLED})
    edited = ["models/a.sql", "models/a.sql", "models/moved/c.sql"]
    assert found(project, "check", "--base", "main") == [(HARD, path) for path in edited]
    project.run("check", "--base", "main", "--new-only", "--fix")
    assert (
        read(project, "models/a.sql") == f"select id from {{{{ ref('b') }}}} union all\n{SPELLED}"
    )


def test_a_change_answers_for_a_column_that_a_star_passes_on(project):
    star = {"models/a.sql": "select * from {{ ref('orders') }}"}
    project.commit(SHOP | ON | star | {"models/a.yml": LISTED.replace("orders", "a")})
    project.write({"models/orders.sql": "select 1 as id, 2 as amount, 3 as tax"})
    report = project.report("check", "--base", "main", "models/orders.sql")
    of_reader = [each["message"] for each in report["findings"] if each["path"] == "models/a.yml"]
    assert of_reader == ["`tax` of a is not listed"]


def test_a_first_entry_makes_nothing_new_and_turning_a_rule_on_does(project):
    project.commit(SHOP)
    project.write(ON)
    assert len(found(project, "check", "--base", "main", "--new-only")) == 2
    project.commit()
    project.write({"models/orders.yml": LISTED})
    assert found(project, "check", "--base", "main", "--new-only") == []
    assert found(project, "check", "--base", "main") == [(UNLISTED, "models/orders.yml")]


def test_no_longer_ignoring_the_rule_brings_its_findings(project):
    project.commit(SHOP | {"models/a.sql": SPELLED, ".lakelint.yaml": "ignore: [dbt]"})
    project.write({".lakelint.yaml": "ignore: [PII]"})
    assert found(project, "check", "--base", "main", "--new-only") == [(HARD, "models/a.sql")]
    project.commit()
    project.write({".lakelint.yaml": "ignore: [OWN]"})
    assert found(project, "check", "--base", "main") == []


def test_a_comment_suppresses_and_is_stale_only_if_its_rule_ran(project):
    comment = f"name: orders  # lakelint: ignore[{UNLISTED}]"
    project.commit(SHOP | ON | {"models/orders.yml": LISTED.replace("name: orders", comment)})
    project.write({"models/a.yml": "models: []"})
    for command in (["check"], ["contracts"], ["check", "--base", "main"]):
        assert found(project, *command) == []
    assert "suppression.unused" not in project.run("check", "--base=main", "-f", "sarif").stdout
    project.write({"models/orders.sql": "select 1 as id"})
    assert found(project, "check") == [("suppression.unused", "models/orders.yml")]


def test_the_patch_and_sarif_have_the_fixes(project):
    bare = "models:\n  - name: a\n"
    project.commit(SHOP | ON | {"models/a.sql": SPELLED, "models/a.yml": bare})
    results = json.loads(project.run("check", "-f", "sarif").stdout)["runs"][0]["results"]
    in_sql, in_yaml = sorted((r for r in results if "fixes" in r), key=lambda r: r["ruleId"])
    patch = project.run("check", "--diff").stdout
    subprocess.run(["git", "apply"], input=patch, text=True, cwd=project.root, check=True)
    assert read(project, "models/a.sql") == fixed(SPELLED, in_sql) != SPELLED
    assert read(project, "models/a.yml") == fixed(bare, in_yaml) != bare


def test_the_hook_lists_a_staged_models_new_column(project):
    project.commit(SHOP | ON | {"models/orders.sql": "select 1 as id", "models/o.yml": LISTED})
    project.write({"models/orders.sql": "select 1 as id, 2 as tax"})
    project.git("add", "-A")
    assert project.run("hook", "all").returncode == 1
    project.run("hook", "all", "--fix")
    assert read(project, "models/o.yml") == f"{LISTED}      - name: tax\n"
    project.git("add", "-A")
    assert project.run("hook", "all").returncode == 0
