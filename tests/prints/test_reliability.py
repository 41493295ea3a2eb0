import json
import re

import pytest
import yaml

from tests.prints.faults import FAULTS, files_with
from tests.prints.mutations import WRONG_TYPES, Mutator, dump, follow
from tests.prints.printing import MANIFEST, ROOT, SAMPLE, TABLES, codes, edited, lint, resolve

MUTATOR = Mutator(SAMPLE)
ORDERS = f"{TABLES}/orders/statistics.yaml"
SECRET = "s3cr3t"


@pytest.mark.parametrize("seeds", [range(start, start + 100) for start in range(0, 500, 100)])
def test_a_random_change_gives_only_located_findings(seeds):
    noticed = 0
    for seed in seeds:
        mutation = MUTATOR.mutate(seed)
        files = SAMPLE | {mutation.path: mutation.text}
        findings = lint(files)
        for finding in findings:
            assert finding.span.line <= len(files[finding.span.path].splitlines()), mutation[:3]
        noticed += bool(findings)
    assert noticed > len(seeds) // 2


@pytest.mark.parametrize(
    "address",
    ["orders/row_count", "total/null_count", "total/range/min", "status/values/0/count"],
)
@pytest.mark.parametrize("value", [value for value in WRONG_TYPES if isinstance(value, list)])
def test_a_mistyped_value_is_one_finding(address, value):
    assert codes(edited({address: value})) == ["schema.type-mismatch"]


@pytest.mark.parametrize("code", [code for code, fault in FAULTS.items() if "set" in fault])
def test_naming_the_edited_files_finds_what_a_full_run_does(code):
    files = files_with(FAULTS[code])
    named = tuple(path for path in files if files[path] != SAMPLE.get(path))
    assert lint(files, named) == lint(files)


def test_naming_a_table_leaves_the_others_alone():
    files = edited({"total/null_rate": 0.5})
    assert codes(files, (f"{TABLES}/visits",)) == []
    assert codes(files, (f"{TABLES}/orders/ddl.sql",)) == ["stats.null-rate-mismatch"]


@pytest.mark.parametrize("flow_style", [False, True])
def test_no_report_repeats_a_cell_of_a_sensitive_column(project, flow_style):
    """The cell stands in for each value of the column in turn, in a print of its own."""
    path, column = resolve("status")
    marked = edited({"status/inferred": {"sensitivity": "contact"}})
    places = [keys for at, keys, _ in MUTATOR.slots if at == path and keys[:2] == column]
    for number, keys in enumerate(places):
        data = yaml.safe_load(marked[path])
        follow(data, keys[:-1])[keys[-1]] = SECRET
        text = yaml.dump(data, default_flow_style=True, width=9999) if flow_style else dump(data)
        project.write({f"{number}/{name}": t for name, t in (marked | {path: text}).items()})
    assert len(project.report("prints")["findings"]) >= len(places) // 2
    for name in ("text", "json", "sarif"):
        assert SECRET not in project.run("prints", "--format", name).stdout


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
    ],
)
def test_how_a_file_is_saved_changes_nothing(project, save):
    files = edited({"total/null_rate": 0.5})
    project.write(files)
    clean = project.report("prints")
    project.write({path: save(text) for path, text in files.items()})
    assert project.report("prints") == clean
    assert len(clean["findings"]) == 1


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: "", "empty"),
        (lambda text: text + "---\n" + text, "several YAML documents"),
        (lambda text: f"<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> main\n", "merge conflict"),
        (lambda text: re.sub(r"(?m)^  ", "\t", text), "tab"),
    ],
)
@pytest.mark.parametrize("path", [MANIFEST, ORDERS, f"{ROOT}/diff.yaml"])
def test_a_damaged_file_is_one_error_that_names_the_cause(path, damage, cause):
    (finding,) = lint(SAMPLE | {path: damage(SAMPLE[path])})
    assert (finding.span.path, finding.severity.value) == (path, "error")
    assert cause in finding.message


def test_a_link_out_of_the_print_is_not_followed(project):
    project.write(SAMPLE | {"elsewhere.yaml": f"{SECRET}: ["})
    (project.root / ORDERS).unlink()
    (project.root / ORDERS).symlink_to(project.root / "elsewhere.yaml")
    report = project.report("prints")
    assert [finding["rule"] for finding in report["findings"]] == ["manifest.path-outside-print"]
    assert SECRET not in json.dumps(report)


def test_each_of_several_prints_is_checked():
    files = edited({"total/null_rate": 0.5})
    copies = {f"{side}/{path}": files[path] for side in ("north", "south") for path in files}
    assert [finding.span.path for finding in lint(copies)] == [f"north/{ORDERS}", f"south/{ORDERS}"]
