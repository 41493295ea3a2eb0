"""The pages on types, Duckle and ODCS say what the product does."""

import re
from pathlib import Path

import pytest

from lakelint.model.types import canonical, compare_types

DOCS = Path(__file__).parents[2] / "docs"


def rows(heading):
    section = (DOCS / "breaking.md").read_text().split(f"## {heading}\n")[1].split("\n#")[0]
    lines = [line for line in section.splitlines() if line.startswith("| `")]
    return [[cell.strip().replace("`", "") for cell in line.split("|")[1:4]] for line in lines]


@pytest.mark.parametrize(("before", "after", "change"), rows("Type changes"))
def test_type_changes(before, after, change):
    assert ([found.kind for found in compare_types(before, after)] or ["none"]) == [change]


@pytest.mark.parametrize(("dialect", "words", "meaning"), rows("Words that depend on the format"))
def test_type_words(dialect, words, meaning):
    assert {canonical(word, dialect) for word in words.split(", ")} == {meaning}


def example(page):
    text = (DOCS / page).read_text()
    files = dict(re.findall(r"^`(\S+)`[^\n]*:\n\n```(?:json|yaml)\n(.*?)```", text, re.M | re.S))
    return files, [line.split() for line in re.findall(r"```sh\nlakelint (.*)\n```", text)]


def without_line(text, word):
    return re.sub(rf".*{word}.*\n", "", text, count=1)


def test_the_duckle_example(project):
    files, (command,) = example("duckle.md")
    project.commit(files)
    project.write({"pipelines/load.json": without_line(files["pipelines/load.json"], "amt")})
    assert project.run(*command).returncode == 1
    assert [each["node"] for each in project.report(*command)["changes"][0]["broken"]] == ["keep"]


def test_the_odcs_example(project):
    files, (contracts, breaking) = example("contracts.md")
    ((path, text),) = files.items()
    project.commit(files)
    report = project.report(*contracts)
    assert (report["findings"], report["summary"]["files"]) == ([], 1)

    project.write({path: text.replace("physicalType: int", "physicalType: bigint")})
    assert [each["verdict"] for each in project.report(*breaking)["changes"]] == ["compatible"]

    project.write({path: without_line(text, "name: number")})
    assert project.run(*breaking).returncode == 1
    (consumer,) = project.report(*breaking)["changes"][0]["broken"]
    assert "relationships" in consumer["node"]
