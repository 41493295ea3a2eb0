import shutil

import pytest

from tests.manual import ROOT

FOREIGN = {
    "notes.md": "Notes\n",
    "query.sql": "select 1\n",
    "dbt/query.sql": "select 1\n",
    "compose.yaml": "services: {}\n",
    "package.json": "{}\n",
    "old.yaml": "dataContractSpecification: 1.1.0\nid: a\nmodels: {}\n",
    "v2.yaml": "apiVersion: v2.2.2\nkind: DataContract\n",
}


@pytest.fixture
def examples(project):
    shutil.copytree(ROOT / "examples/lakehouse", project.root, dirs_exist_ok=True)
    shutil.copytree(ROOT / "examples/dbt", project.root / "dbt")
    shutil.copytree(ROOT / "tests/formats/odcs/samples", project.root / "odcs")
    project.commit({"pipelines/a.json": PIPELINE, ".lakelint.yaml": "ignore: [OWN]\n"})
    return project


PIPELINE = '{"nodes": [{"id": "a", "data": {"componentId": "src.csv"}}], "edges": []}'


@pytest.mark.parametrize("command", ["check", "contracts", "prints"])
def test_a_named_file_of_any_known_format_is_claimed(examples, command):
    assert examples.report(command, *examples.git("ls-files").split())["findings"] == []


def test_any_other_says_so_when_it_is_named(examples):
    examples.write(FOREIGN)
    findings = examples.report("check", *FOREIGN)["findings"]
    assert {(f["rule"], f["severity"]) for f in findings} == {("file.not-recognised", "warning")}
    messages = {finding["path"]: finding["message"] for finding in findings}
    assert messages.keys() == FOREIGN.keys()
    assert "Data Contract Specification" in messages["old.yaml"]
    assert "version 2" in messages["v2.yaml"]
    assert examples.report("check", *FOREIGN, "--ignore", "file.not-recognised")["findings"] == []


def test_a_folder_or_a_commit_passes_over_it(examples):
    examples.write(FOREIGN)
    examples.git("add", "-A")
    assert examples.report("check", ".", "dbt")["findings"] == []
    assert examples.report("hook", "contracts")["findings"] == []
