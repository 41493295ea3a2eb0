from lakelint.findings import Severity
from tests.report.results import finding, shown
from tests.report.runner_log import annotations_in, commands_in


def test_the_runner_reads_back_what_was_found():
    path = "a,b: 100%0A é.yaml"
    [command] = commands_in(shown("github", finding(path, message="50%25 of a::b, c")))
    assert command.name == "error"
    assert command.message == "50%25 of a::b, c\nhelp: mend it"
    assert command.properties == {
        "file": path, "line": "3", "endLine": "3", "col": "5", "endColumn": "8",
        "title": "lakelint contract.repeated-key",
    }  # fmt: skip


def test_ten_of_each_level_need_no_apology():
    log = shown("github", *[finding(severity=level) for level in Severity for _ in range(10)])
    assert len(annotations_in(log)) == 30 and "unannotated" not in log


def test_past_the_limit_the_worst_come_first_and_the_rest_are_counted_and_logged():
    findings = [finding(line=n + 1, severity=level) for level in Severity for n in range(15)]
    log = shown("github", *findings, finding(line=99, rule="change.column-removed"))
    annotated = annotations_in(log)
    assert annotated[0].properties["line"] == "99"
    assert "17 more findings" in annotated[-1].message
    assert len(commands_in(log)) == 47
    assert commands_in(log)[-1].message.startswith("orders.yaml:15:5: contract.repeated-key")


def test_a_message_is_cut_before_it_is_encoded():
    [command] = commands_in(shown("github", finding(message="%" * 9000)))
    assert command.message == "%" * 4093 + "..."
