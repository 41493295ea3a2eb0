import re
from pathlib import Path

from lakelint.checks.contracts.personal_names import personal_kind
from tests.contracts.test_rules import RULES

PAGE = (Path(__file__).parents[2] / "docs" / "contracts.md").read_text(encoding="utf-8")


def test_the_example_prints_what_the_page_shows(project):
    project.write({"orders.yaml": re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1]})
    command, *shown = re.search(r"```console\n\$ (.*?)```", PAGE, re.DOTALL)[1].splitlines()
    done = project.run(*command.split()[1:])
    assert done.returncode == 1
    assert [line for line in done.stdout.splitlines() if line.startswith("orders.yaml")] == shown


def test_the_rule_table_is_complete():
    listed = dict(re.findall(r"^\| `(\S+)` \| (error|warning|note) \|", PAGE, re.MULTILINE))
    assert listed == {rule.code: rule.severity.value for rule in RULES}


def test_the_personal_names_are_judged_as_shown():
    rows = re.findall(r"^\| `(\w+)` \| (\w+) \| (yes|no) \|", PAGE, re.MULTILINE)
    assert len(rows) == 8
    assert all(bool(personal_kind(name, kind)) == (said == "yes") for name, kind, said in rows)
