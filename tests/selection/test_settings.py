import json
from pathlib import Path

import jsonschema
import pytest
import sqlglot

from lakelint.errors import CannotRun
from lakelint.selection.globs import path_test
from tests.selection.lakehouse import EMAIL, UNMASKED, check, codes, contract, grades, spots

SCHEMAS = Path(__file__).parents[2] / "lakelint/selection/schemas"
PEOPLE = contract("people", EMAIL, UNMASKED)


def under(settings, **options):
    return check({".lakelint.yaml": settings, "a/people.yaml": PEOPLE}, **options)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("", ["PII-001", "PII-002"]),
        ("# Nothing yet.\nignore:\n", ["PII-001", "PII-002"]),
        ("ignore: [PII-001]", ["PII-002"]),
        ("ignore: [pii]", []),
        ("ignore: ['PII-*']", []),
        ("select: [PII-002]", ["PII-002"]),
        ("select: [PII]\nignore: [PII-002]", ["PII-001"]),
        ("select: [PII-002]\nignore: [ALL]", ["PII-002"]),
        ("select: [PII]\nignore: [PII]", []),
        ("exclude: [a]", []),
        ("overrides: [{paths: [a], ignore: [PII-001]}]", ["PII-002"]),
        ("overrides: [{paths: [b], ignore: [PII-001]}]", ["PII-001", "PII-002"]),
        ("ignore: [PII]\noverrides: [{paths: [a], select: [ALL]}]", ["PII-001", "PII-002"]),
        ("pii: {exempt: [EMAIL]}", ["PII-002"]),
        ("pii: {extra: [id]}", ["PII-001", "PII-001", "PII-002"]),
    ],
)
def test_settings_choose_the_findings(settings, expected):
    assert codes(under(settings)) == expected


def test_the_command_line_wins():
    assert codes(under("ignore: [PII-001]", select=["PII-001"])) == ["PII-001"]
    assert codes(under("ignore: [PII-001]", ignore=["PII-002"])) == []


def test_the_longer_name_and_the_later_override_set_the_severity():
    settings = "severity: {PII-001: error, PII: note}\n"
    assert grades(under(settings)) == [("PII-001", "error"), ("PII-002", "note")]
    settings += "overrides: [{paths: ['*.yaml'], severity: {ALL: warning}}]"
    assert grades(under(settings)) == [("PII-001", "warning"), ("PII-002", "warning")]


@pytest.mark.parametrize(
    "settings", ["ignore: [ALL]", "select: [PII]", "severity: {file.unreadable: note}"]
)
def test_an_unreadable_file_stays_an_error(settings):
    result = check({".lakelint.yaml": settings, "people.yaml": PEOPLE + "oops: [\n"})
    assert grades(result) == [("file.unreadable", "error")]


def test_an_excluded_file_is_neither_reported_nor_counted():
    result = check({".lakelint.yaml": "exclude: [old]", "old/people.yaml": PEOPLE + "oops: [\n"})
    assert (result.findings, result.files) == ([], 0)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("\nignroe: []", r":2:1: unknown key `ignroe`; did you mean `ignore`\?"),
        ("ignore:\n  - PII-01", r":2:5: there is no rule `PII-01`; did you mean `PII-001`\?"),
        ("severity: {stat: note}", r":1:12: there is no rule `stat`; did you mean `stats`\?"),
        ("severity: {7: note}", ":1:12: there is no rule `7`"),
        ("severity: {PII: warn}", r":1:12: .*did you mean `warning`\?"),
        ("overrides:\n- {paths: [a], select: [P]}", ":2:25: there is no rule `P`"),
        ("overrides:\n- {ignore: [PII]}", ":2:3: .*has no `paths`"),
        ("dialect: snowflak", r"did you mean `snowflake`\?"),
        ("exclude: ['!a']", ":1:11: "),
        ("version: 2\nnovelty: 1", ":1:1: this is version 2 of the format; upgrade"),
        ("ignore: []\nignore: [PII]", ":2:1: the key `ignore` is repeated"),
        ("<<<<<<< HEAD\nignore: []\n=======\n", "merge conflict markers"),
        ("ignore: []\n---\nselect: []", "several YAML documents"),
        ("[PII]", "the file must be a mapping"),
    ],
)
def test_a_fault_is_located(settings, message):
    with pytest.raises(CannotRun, match=message):
        under(settings)


@pytest.mark.parametrize("wrong", ["7", "true", "text", "[[]]", "{1: {}}", "[null]"])
@pytest.mark.parametrize(
    "form",
    [
        *(f"{key}: %s" for key in ("select", "ignore", "severity", "exclude", "overrides", "pii")),
        *(f"overrides: [{{paths: [a], {key}: %s}}]" for key in ("select", "ignore", "severity")),
        *("overrides: [{paths: %s}]", "pii: {extra: %s}", "dialect: %s", "version: %s"),
    ],
)
def test_a_wrong_type_at_any_key_is_located(form, wrong):
    with pytest.raises(CannotRun, match=r"^\.lakelint\.yaml:1:\d+: "):
        under(form % wrong)


def test_an_unknown_code_on_the_command_line_stops_the_run():
    with pytest.raises(CannotRun, match="did you mean `KEY-001`"):
        under("", select=["KEY001"])


@pytest.mark.parametrize("path", ["a/.lakelint.yaml", ".lakelint.yml", "a/.lakelint-waivers.yaml"])
def test_a_file_that_is_not_read_is_reported(path):
    result = check({path: "ignore: [PII]\n", "a/b/people.yaml": contract("people")})
    assert spots(result) == [("settings.not-read", path, 1)]


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [
        *((p, True) for p in ("b", "b/", "a/b", "/a", "./a/", "*.yaml", "a/**", "**/a/b", "a\\b")),
        *((p, False) for p in ("/b", "a/*.yaml", "c", "b/c.yaml", "*.yml")),
    ],
)
def test_patterns(pattern, matches):
    assert path_test([pattern])("a/b/c.yaml") is matches


@pytest.mark.parametrize("name", ["settings", "waivers"])
def test_the_published_schemas_are_valid(name):
    jsonschema.Draft7Validator.check_schema(json.loads((SCHEMAS / f"{name}.json").read_text()))


def test_every_dialect_on_offer_exists():
    offered = json.loads((SCHEMAS / "settings.json").read_text())["properties"]["dialect"]["enum"]
    assert all(map(sqlglot.Dialect.get, offered))
