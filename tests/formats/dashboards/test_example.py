"""One dropped column, from a migration through two models to a dashboard's field."""

import re
import shutil

import pytest

from tests.manual import ROOT, blocks

MIGRATION = "app/migrations/002_no_distance.up.sql"


@pytest.fixture(autouse=True)
def example(project):
    shutil.copytree(ROOT / "examples/end-to-end", project.root, dirs_exist_ok=True)
    project.commit()


def test_the_manual_shows_the_whole_route(project):
    project.write({MIGRATION: "alter table rides drop column metres;\n"})
    command, shown = blocks("docs/dashboards.md", "console")[0].split("\n", 1)
    done = project.run(*command.split()[2:])
    assert done.returncode == 1
    assert all(part in done.stdout for part in shown.split("...\n"))
    rebuilt = project.report("affected", "--base", "main")["tables"]
    assert [table["asset"] for table in rebuilt] == ["stg_rides", "dock_usage"]


def test_a_column_that_nothing_reads_may_go(project):
    project.write({MIGRATION: "alter table rides drop column promo_code;\n"})
    (change,) = project.report("breaking", "--base", "main")["changes"]
    assert (change["verdict"], change["broken"], change["impacted"]) == (
        "possibly-breaking",
        [],
        [],
    )


def test_the_route_crosses_three_repositories(project):
    for folder in ("dbt", "looker"):
        shutil.move(project.root / folder, project.root.parent)
    project.commit()
    project.write({MIGRATION: "alter table rides drop column metres;\n"})
    others = ("--with", "../dbt", "--with", "../looker")
    (change,) = project.report("breaking", "--base", "main", *others)["changes"]
    assert [each["path"] for each in (*change["broken"], *change["impacted"])] == [
        "../dbt/models/stg_rides.sql",
        "../dbt/models/dock_usage.sql",
        "../looker/docks.view.lkml",
    ]


@pytest.mark.parametrize(
    ("ending", "rules"), [(";; # {}", []), ("-- # {}\n ;;", ["compile.unknown-column"])]
)
def test_a_lookml_comment_suppresses_but_not_inside_sql(project, ending, rules):
    path = "looker/docks.view.lkml"
    ending = ending.format("lakelint: ignore[compile.unknown-column]")
    text = (project.root / path).read_text().replace(".kilometres ;;", f".km {ending}")
    project.write({path: text})
    assert [finding["rule"] for finding in project.report("compile")["findings"]] == rules


def test_the_default_schema_applies_to_another_checkout(project):
    view = project.root / "looker/docks.view.lkml"
    schema = re.search(r"(\w+)\.dock_usage", view.read_text())[1]
    view.write_text(view.read_text().replace(f"{schema}.dock_usage", "dock_usage"))
    shutil.move(project.root / "looker", project.root.parent)
    project.commit()
    project.write({MIGRATION: "alter table rides drop column metres;\n"})

    def is_proven():
        (change,) = project.report("breaking", "--base", "main", "--with", "../looker")["changes"]
        return "../looker/docks.view.lkml" in [each["path"] for each in change["impacted"]]

    assert not is_proven()
    project.write({".lakelint.yaml": f"lookml: {{projects: {{../looker: {{schema: {schema}}}}}}}"})
    assert is_proven()
