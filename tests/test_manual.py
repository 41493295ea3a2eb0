"""The README, and the manual's transcripts, links and code."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from examples.demo import EDITS
from tests.manual import ROOT, blocks

PAGES = {path: path.read_text("utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}
README = PAGES[ROOT / "README.md"]
WITHOUT_AMOUNT = ("", "models/staging/stg_orders.sql", ("    amount_cents / 100 as amount,\n", ""))
RESCALED = ("", "models/staging/stg_orders.sql", ("/ 100", "/ 1000"))
MISTYPED = ("", "models/marts/revenue.sql", EDITS[2][2])


@pytest.mark.parametrize(
    ("page", "number", "example", "edits"),
    [
        ("README.md", 0, "dbt", [WITHOUT_AMOUNT]),
        ("docs/contracts.md", 1, "lakehouse", EDITS),
        ("docs/logic.md", 0, "dbt", [RESCALED]),
        ("docs/logic.md", 1, "dbt", [RESCALED]),
        ("docs/lineage.md", 0, "lakehouse", []),
        ("docs/lineage.md", 1, "lakehouse", []),
        ("docs/dbt.md", 0, "dbt", []),
        ("docs/refactoring.md", 0, "dbt", []),
        ("docs/prints.md", 0, "lakehouse", EDITS[3:]),
        ("docs/compile.md", 0, "dbt", [MISTYPED]),
    ],
)
def test_a_command_prints_what_the_page_shows(project, page, number, example, edits):
    shutil.copytree(ROOT / "examples" / example, project.root, dirs_exist_ok=True)
    if edits is EDITS:
        shutil.copytree(ROOT / "examples/dbt", project.root / "dbt")
    project.commit()
    for _, path, edit in edits:
        project.write({path: (project.root / path).read_text().replace(*edit)})
    command, shown = blocks(page, "console")[number].split("\n", 1)
    done = project.run(*command.split()[2:])
    assert done.returncode == (bool(edits) and edits != [RESCALED])
    for part in shown.split("...\n"):
        assert part in done.stdout


def test_the_examples_are_clean(project):
    shutil.copytree(ROOT / "examples", project.root, dirs_exist_ok=True)
    report = project.report("check")
    assert (report["findings"], report["summary"]["files"] > 10) == ([], True)


def test_the_demo_shows_each_check():
    shown = subprocess.check_output([sys.executable, ROOT / "examples/demo.py"], text=True)
    assert re.findall(r": error (\w+)", shown) == ["PII", "change", "compile", "stats"]


def test_the_tutorial_works_as_pasted(tmp_path):
    steps = re.findall(
        r"^```(sh|console)\n(.*?)^```", PAGES[ROOT / "docs/tutorial.md"], re.M | re.S
    )
    script = [
        text if kind == "sh" else f"{text.splitlines()[0][2:]} 2>&1 && echo ===0 || echo ===$?\n"
        for kind, text in steps
    ]
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "TMPDIR": str(tmp_path)}
    environment["PRE_COMMIT_HOME"] = str(tmp_path / "pre-commit")
    printed = subprocess.check_output(
        ["sh", "-ec", "".join(script)], cwd=ROOT, env=environment, text=True
    )
    outputs = re.findall(r"(.*?)===(\d+)\n", printed, re.S)
    shown = [text for kind, text in steps if kind == "console"]
    for text, (output, code) in zip(shown, outputs, strict=True):
        assert int(code) == (": error " in text), text
        for part in text.split("\n", 1)[1].split("\n...\n"):
            assert part.rstrip() in output


def test_the_readme_has_the_hook_that_is_tested_and_names_a_revision_that_exists():
    assert blocks("README.md", "yaml")[0] == blocks("docs/hooks.md", "yaml")[0]
    assert set(re.findall(r"(?:rev: |lakelint@)(\S+)", "".join(PAGES.values()))) == {"main"}


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    for page, text in PAGES.items():
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / path).resolve() if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", PAGES[target].lower(), re.M)
                slugs = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
                assert anchor in slugs, (page.name, anchor)
        assert page.parent == ROOT or f"(docs/{page.name})" in README


def test_the_example_rule_works(project):
    project.write({"t.olc.yaml": "version: 1.0.0\ntier: gold\n"})
    (rule,) = (each for each in blocks("docs/architecture.md", "python") if "DOC-001" in each)
    code = f"{rule}\nimport lakelint\nprint(*(f.rule for f in lakelint.check().findings))"
    assert "DOC-001" in subprocess.check_output(
        [sys.executable, "-c", code], cwd=project.root, text=True
    )
