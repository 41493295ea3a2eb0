import pytest
from hypothesis import given
from hypothesis import strategies as st

from lakelint.documents import Documents
from lakelint.selection.comments import find_comments
from tests.memory_tree import MemoryTree
from tests.selection.lakehouse import EMAIL, UNMASKED, check, codes, contract, spots

IGNORE = "# lakelint: ignore[PII-001] reviewed"
PHONE = "{name: phone, type: string}"


def lint(text, **options):
    return check({"people.yaml": text}, **options)


def lines(result):
    return [(rule, line) for rule, _, line in spots(result)]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "fields",
    [
        [f"{EMAIL}  {IGNORE}"],
        [f"{EMAIL} #lakelint:ignore[ pii-001 ]"],
        [f"{EMAIL}  # é, 日本 and 🙂 {IGNORE}"],
        [f"    {IGNORE}", "", "    # More.", EMAIL],
        [IGNORE, "    - type: string", "", "      name: email"],
        [f"    - type: string  {IGNORE}", "      name: email"],
    ],
)
def test_a_comment_covers_one_item_and_not_the_next(fields, line_end):
    result = lint(contract("people", *fields, PHONE).replace("\n", line_end))
    assert lines(result) == [("PII-001", 6 + len(fields))]
    assert result.suppressed == 1


@pytest.mark.parametrize("indent", ["    - ", "  - "])
def test_a_comment_above_a_key_covers_its_block(indent):
    text = contract("people", EMAIL, PHONE).replace("  fields:", f"  {IGNORE}\n  fields:")
    result = lint(text.replace("    - ", indent))
    assert (result.findings, result.suppressed) == ([], 2)


def test_a_whole_file_and_several_codes():
    more = "# lakelint: ignore-file[PII-001, PII-002]"
    result = lint(contract("people", EMAIL, UNMASKED, more=more))
    assert (result.findings, result.suppressed) == ([], 2)


@pytest.mark.parametrize(
    "value",
    ['"a %s"', "'a\n    %s'", "|\n    %s", ">-\n    a\n    %s\n"],
)
def test_text_in_a_string_is_no_comment(value):
    more = "metadata:\n  note: " + value % "# lakelint: ignore-file[PII-001]"
    assert codes(lint(contract("people", EMAIL, more=more))) == ["PII-001"]


@pytest.mark.parametrize("value", ["| %s\n    a\n", "|\n    a\n%s\n"])
def test_comments_beside_a_block_scalar_count(value):
    more = "metadata:\n  note: " + value % "# lakelint: ignore-file[PII-001]"
    assert codes(lint(contract("people", EMAIL, more=more))) == []


def test_sql_comments_are_told_from_strings():
    document = Documents(MemoryTree({"a.sql": "select '-- no', -- yes\r\n1"}))["a.sql"]
    assert find_comments(document) == [(16, "-- yes")]


@pytest.mark.parametrize(
    ("comment", "message"),
    [
        ("ignore[PII-01]", "did you mean `PII-001`?"),
        ("ignore[file.unreadable]", "cannot be suppressed"),
        *((c, "not in the form") for c in ("ignore", "ignore[]", "ignore[,]", "ignore PII-001")),
        *((c, "not in the form") for c in ("disable=PII-001", "ignroe[PII-001]")),
    ],
)
def test_a_comment_that_cannot_work_is_a_finding(comment, message):
    result = lint(contract("people", f"{EMAIL}  # lakelint: {comment}"))
    assert lines(result) == [("PII-001", 6), ("suppression.invalid", 6)]
    assert message in result.findings[1].message


def test_prose_about_lakelint_is_left_alone():
    more = "# lakelint: checks this file\n# lakelint ignores nothing\n"
    assert codes(lint(contract("people", more=more))) == []


def test_only_the_idle_code_is_unused():
    result = lint(contract("people", f"{EMAIL}  # lakelint: ignore[PII-001, KEY-001]"))
    (finding,) = result.findings
    assert finding.rule == "suppression.unused"
    assert finding.message == "KEY-001 has no finding here to suppress"


def test_a_comment_is_not_unused_where_its_rule_did_not_run():
    idle = contract("people", more=f"{IGNORE}\n")
    assert codes(lint(idle)) == ["suppression.unused"]
    assert codes(lint(idle, ignore=["PII"])) == []
    assert codes(lint(idle, checks=["prints"])) == []
    assert codes(lint(idle + "oops: [")) == ["file.unreadable"]
    assert codes(lint(idle.replace("PII-001", "change.made-nullable"))) == []


def test_a_finding_on_a_comment_does_not_quote_the_value_beside_it():
    (finding,) = lint(contract("people", more=f"metadata: {{a: secret}}  {IGNORE}\n")).findings
    assert finding.source is None


PIECES = ["lakelint", "ignore", "-file", "PII-001", "KEY-001", *"#:[], \t-*é\u2028'\""]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_only_its_own_code_suppresses_a_finding(text):
    result = lint(contract("people", f"{EMAIL}  # lakelint: {text}"))
    assert {"PII-001", "file.unreadable"} & set(codes(result)) or "PII-001" in text
