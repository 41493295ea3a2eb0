import json

import pytest
from junitparser import Failure, JUnitXml, Skipped

from lakelint.findings import Severity
from lakelint.report import View, render
from tests.report.results import WAIVER, finding, hostile_result, removal, shown

MIXED = [finding(line=1), finding("b é.yaml", 2, severity=Severity.WARNING)]


def outcomes(xml):
    suites = JUnitXml.fromstring(xml.encode())
    cases = [case for suite in suites for case in suite]
    assert suites.tests == len(cases)
    return [(case.classname, [type(outcome) for outcome in case.result]) for case in cases]


@pytest.mark.parametrize(
    ("fail_on", "warning"),
    [(Severity.ERROR, Skipped), (Severity.WARNING, Failure), (None, Skipped)],
)
def test_junit_fails_what_the_gate_fails(fail_on, warning):
    xml = shown("junit", *MIXED, view=View(fail_on))
    assert outcomes(xml) == [("b é.yaml", [warning]), ("orders.yaml", [Failure])]


def test_junit_never_fails_a_waived_change():
    xml = shown("junit", changes=[removal(waiver=WAIVER)], view=View(Severity.NOTE))
    assert outcomes(xml) == [("orders.yaml", [Skipped])]


def test_junit_has_a_passing_test_when_clean():
    assert outcomes(shown("junit")) == [("lakelint", [])]


def test_junit_is_well_formed_whatever_the_text():
    assert len(outcomes(render("junit", hostile_result(), View()))) == 3


def test_gitlab_has_the_documented_fields():
    first, second = json.loads(shown("gitlab", *MIXED))
    assert second["severity"] == "minor"
    assert first == {
        "description": "`amt` is wrong",
        "content": {"body": "    `amt` is wrong\n    help: mend it"},
        "check_name": "contract.repeated-key",
        "fingerprint": "print-1",
        "severity": "critical",
        "location": {"path": "orders.yaml", "lines": {"begin": 1}},
    }


def test_gitlab_is_an_empty_list_when_clean():
    assert json.loads(shown("gitlab")) == []
