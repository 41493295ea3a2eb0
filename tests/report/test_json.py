import json

import pytest

from lakelint.report import View
from tests.report.results import HOSTILE, RULE, WAIVER, chain, finding, removal, shown


def test_findings_and_summary():
    report = json.loads(shown("json", finding(), base="abc", suppressed=4))
    assert report == {
        "version": 1,
        "base": "abc",
        "findings": [
            {
                "rule": RULE, "severity": "error", "message": "`amt` is wrong", "help": "mend it",
                "fingerprint": "print-3", "path": "orders.yaml", "line": 3, "column": 5,
                "end_line": 3, "end_column": 8, "fixable": False, "related": [],
            }
        ],
        "changes": [],
        "summary": {
            "files": 2, "errors": 1, "warnings": 0, "notes": 0, "suppressed": 4, "waived": 0,
            "existing": 0,
        },
    }  # fmt: skip


def test_a_change_lists_its_consumers_and_waiver():
    [change] = json.loads(shown("json", changes=[removal(waiver=WAIVER)]))["changes"]
    assert (change["change"], change["verdict"]) == ("column_removed", "breaking")
    assert change["waiver"]["consumers"] == ["ledger"]
    assert change["revalidate"] == [
        {
            "name": "churn", "path": "churn.yaml", "line": 21, "node": "transformations[0]",
            "reference": "amt", "reason": "it runs Python",
            "test": False, "route": ["orders.amt", "churn.amt"],
        }
    ]  # fmt: skip


@pytest.mark.parametrize("order", [1, -1])
def test_only_the_middle_of_a_long_route_is_left_out(order):
    change = chain(40)
    change = change._replace(impacted=change.impacted[::order])
    [reported] = json.loads(shown("json", changes=[change]))["changes"]
    for consumer, entry in zip(change.impacted, reported["impacted"], strict=True):
        whole = consumer.route
        elided = [whole[0], f"({len(whole) - 7} more)", *whole[-6:]]
        assert entry["route"] == (whole if len(whole) <= 8 else elided)


def test_any_text_survives_exactly():
    assert json.loads(shown("json", finding(message=HOSTILE)))["findings"][0]["message"] == HOSTILE


def test_statistics_are_added_on_request():
    report = json.loads(shown("json", finding(), finding(), view=View(statistics=True)))
    assert report["statistics"] == [{"rule": RULE, "severity": "error", "count": 2}]
