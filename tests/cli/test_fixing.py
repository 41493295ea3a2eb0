import codecs
import os

import pytest

from tests.selection.lakehouse import EMAIL, OLD_OPTION, contract

BEFORE = contract("café", EMAIL, more=OLD_OPTION)
AFTER = BEFORE.replace('header: "true"', "has_header: true")


def read(project, name="a.yaml"):
    return (project.root / name).read_bytes()


@pytest.mark.parametrize(
    "store",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    ],
)
def test_fix_keeps_the_encoding_and_mode_and_reports_what_remains(project, store):
    project.write({"a.yaml": store(BEFORE)})
    (project.root / "a.yaml").chmod(0o750)
    found = {finding["rule"] for finding in project.report("contracts", "--fix")["findings"]}
    assert read(project) == store(AFTER)
    assert ("PII-001" in found, "contract.old-option" in found) == (True, False)
    assert (project.root / "a.yaml").stat().st_mode & 0o777 == 0o750
    assert os.listdir(project.root) == ["a.yaml"]


def test_fix_edits_a_linked_file_once_and_keeps_the_link(project):
    project.write({"a.yaml": BEFORE})
    (project.root / "b.yaml").symlink_to("a.yaml")
    project.run("contracts", "--fix")
    assert read(project).decode() == AFTER
    assert (project.root / "b.yaml").is_symlink()


@pytest.mark.parametrize(
    ("comment", "options"),
    [
        ("# lakelint: ignore-file[contract.old-option]\n", []),
        ("", ["--select", "PII"]),
        ("", ["--new-only", "--base", "main"]),
        ("", ["--diff"]),
    ],
)
def test_only_reported_findings_are_fixed(project, comment, options):
    project.commit({"a.yaml": BEFORE + comment})
    assert project.run("contracts", "--fix", *options).returncode in (0, 1)
    assert read(project).decode() == BEFORE + comment


@pytest.mark.parametrize("store", [str, str.rstrip, lambda text: text.replace("\n", "\r\n")])
def test_diff_gives_a_patch_that_git_applies(project, store):
    project.commit({"my lake/ä.yaml": store(BEFORE)})
    assert project.run("contracts", "--diff", "--output", "fix.patch").returncode == 1
    project.git("apply", "fix.patch")
    assert read(project, "my lake/ä.yaml").decode() == store(AFTER)
    done = project.run("contracts", "--diff")
    assert (done.returncode, done.stdout) == (0, "")


def test_a_hook_leaves_a_file_with_unstaged_edits_alone(project):
    project.commit()
    project.write({"a.yaml": BEFORE, "b.yaml": BEFORE})
    project.git("add", "-A")
    project.write({"b.yaml": "# Unstaged.\n" + BEFORE})
    done = project.run("hook", "all", "--fix", env=os.environ | {"GIT_INDEX_FILE": ".git/index"})
    assert read(project).decode() == AFTER
    assert read(project, "b.yaml").decode() == "# Unstaged.\n" + BEFORE
    assert "did not fix b.yaml" in done.stderr
    assert "fixed 1 finding in 1 file; stage the edits" in done.stderr
