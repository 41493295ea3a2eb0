"""dbt strips the white space at the start of a YAML file. Real dbt gave the outcomes."""

import pytest

from tests.formats.dbt.projects import project
from tests.selection.lakehouse import check

TESTED = "models:\n  - name: orders\n    columns:\n      - {name: town, tests: [unique]}"


def found(files):
    return [(f.rule, f.span.path, f.span.line) for f in check(files, checks=["compile"]).findings]


@pytest.mark.parametrize("start", [" ", "\t", "\n  \n    ", "\r\n  "])
def test_only_the_first_line_is_indented(start):
    files = project(models__m_dot_yml=f"version: 2\n{TESTED}")
    indented = {path: start + text for path, text in files.items()}
    indented["dbt_project.yml"] += "version: '1.0'\n"
    assert found(indented) == [("compile.unknown-column", "models/m.yml", 5 + start.count("\n"))]
    indented["models/m.yml"] += "  # lakelint: ignore[compile.unknown-column]"
    assert found(indented) == []


@pytest.mark.parametrize(("start", "expected"), [("", ["file.unreadable"]), ("# Notes.\n", [])])
def test_every_line_is_indented(start, expected):
    files = project(models__m_dot_yml=f"{start}  version: 2\n  models: []\n")
    assert [rule for rule, _, _ in found(files)] == expected


def test_a_comment_suppresses_in_a_file_that_ends_in_a_tab():
    text = f"{TESTED}  # lakelint: ignore[compile.unknown-column]\n\t"
    assert found(project(models__m_dot_yml=text)) == []
