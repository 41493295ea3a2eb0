"""`lakelint unused`, as its users run it."""

import pytest

from lakelint.report import FORMATS
from tests.unused.projects import FARM

FILES = FARM | {
    "models/middle.sql": "select\n    id,\n    grade\nfrom {{ ref('picks') }}\n",
    "models/shown.sql": "select id from {{ ref('middle') }}\n",
    "models/marts/old.sql": "with spare as (select 1)\nselect id from {{ ref('picks') }}\n",
    "macros/m.sql": "{% macro idle() %}1{% endmacro %}\n",
}


def names(report):
    return {(each["asset"], each["name"]) for each in report["unused"]}


def test_the_text_groups_what_is_unused_and_says_what_it_cannot_see(project):
    project.commit(FILES)
    done = project.run("unused")
    assert done.returncode == 0
    for part in (
        "Tables that nothing reads (1)\n",
        "\n  old  models/marts/old.sql:1\n",
        "  picks  models/picks.sql\n    grade  line 1    only feeds middle.grade\n",
        "Unused: 1 table, 3 columns, 1 CTE, 1 macro.",
        "other repositories, unless --with names them",
    ):
        assert part in done.stdout
    assert project.run("unused").stdout == project.run("unused", "--no-cache").stdout == done.stdout


def test_every_format_names_the_entries_and_exits_with_0(project):
    project.commit(FILES)
    for format in FORMATS:
        done = project.run("unused", "--format", format)
        assert done.returncode == 0
        assert "models/middle.sql" in done.stdout, format


@pytest.mark.parametrize("in_git", [True, False])
def test_a_path_narrows_the_list_but_not_the_readers(project, in_git):
    (project.commit if in_git else project.write)(FILES)
    expected = {("picks", "grade"), ("picks", "kilos")}
    assert names(project.report("unused", "models/picks.sql")) == expected
    assert names(project.report("unused", cwd="models/marts")) == {("old", "old"), ("old", "spare")}


def test_another_checkout_has_readers_and_is_not_listed(project):
    project.commit(FILES)
    project.write(
        {
            "../bi/v.view.lkml": "view: v {\n sql_table_name: marts.old ;;\n}",
            "../bi/export.py": "run('select grade from marts.middle')",
        }
    )
    assert names(project.report("unused", "--with", "../bi")) == {
        ("picks", "kilos"),
        ("old", "spare"),
        ("idle", "idle"),
    }


def test_what_is_suppressed_or_ignored_counts_as_used(project):
    comment = "grade  -- lakelint: ignore[unused.column] the board reads it"
    project.commit(
        FILES
        | {
            "models/middle.sql": FILES["models/middle.sql"].replace("grade", comment),
            ".lakelint.yaml": "overrides: [{paths: [models/marts], ignore: [unused]}]\n",
        }
    )
    assert names(project.report("unused")) == {("picks", "kilos"), ("idle", "idle")}
    assert project.report("check")["findings"] == []


def test_it_says_what_it_could_not_decide_or_read(project):
    project.commit(FILES | {"jobs/run.sh": "dump old", "models/bad.yml": "models: ["})
    report = project.report("unused")
    assert [(each["asset"], each["path"]) for each in report["not_known"]] == [
        ("old", "jobs/run.sh")
    ]
    assert [each["path"] for each in report["unread"]] == ["models/bad.yml"]


def test_a_folder_with_no_project_has_nothing_unused(project):
    project.write({"notes.txt": "none"})
    assert project.run("unused").stdout == "Nothing is proven to be unused.\n"
