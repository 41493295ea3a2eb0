import json
from datetime import timedelta

import pytest

from lakelint.errors import CannotRun
from lakelint.selection.waivers import today
from tests.selection.lakehouse import BREAK, SHOP, check, consumer, contract, grades

BROKEN = [("change.column-removed", "error")]
UNREAD = {"orders.yaml": SHOP["orders.yaml"]}


def waivers(days=1, **changed):
    entry = {
        "hash": check(SHOP, BREAK).changes[0].hash,
        "reason": "Agreed",
        "owner": "finance",
        "expires": str(today() + timedelta(days)),
        "consumers": ["shop.ledger"],
    } | changed
    entry = {key: value for key, value in entry.items() if value is not None}
    return {".lakelint-waivers.yaml": json.dumps({"waivers": [entry]})}


@pytest.mark.parametrize(
    ("edits", "options"),
    [
        ({}, {"ignore": ["change.column-removed"]}),
        ({}, {"select": ["PII"]}),
        ({}, {"new_only": True}),
        ({".lakelint.yaml": "ignore: [ALL]"}, {}),
        ({".lakelint.yaml": "severity: {change: note}"}, {}),
        ({".lakelint.yaml": "exclude: ['*']"}, {}),
        ({".lakelint.yaml": "overrides: [{paths: ['*'], ignore: [change]}]"}, {}),
        ({"orders.yaml": contract("orders", "# lakelint: ignore-file[change.column-removed]")}, {}),
    ],
)
def test_nothing_but_a_waiver_turns_off_a_proven_break(edits, options):
    assert grades(check(SHOP, BREAK | edits, **options)) == BROKEN


@pytest.mark.parametrize(
    ("settings", "strict", "expected"),
    [
        ("", False, ["warning"]),
        ("", True, ["error"]),
        ("severity: {change.column-removed: error}", False, ["error"]),
        ("severity: {change.column-removed: note}", False, ["note"]),
        ("severity: {change.column-removed: note}", True, ["error"]),
        ("ignore: [change.column-removed]", False, []),
    ],
)
def test_a_possible_break_can_be_graded(settings, strict, expected):
    result = check(UNREAD, BREAK | {".lakelint.yaml": settings}, strict=strict)
    assert [severity for _, severity in grades(result)] == expected
    assert len(result.changes) == 1


def test_strict_covers_a_schema_that_could_not_be_compared():
    unreadable = {"orders.yaml": SHOP["orders.yaml"] + "oops: [\n"}
    assert grades(check(unreadable, BREAK, strict=True)) == [("change.not-compared", "error")]


@pytest.mark.parametrize("days", [0, 1])
def test_a_waiver_applies_through_its_last_day(days):
    result = check(SHOP, BREAK | waivers(days))
    (change,) = result.changes
    assert result.findings == []
    assert (change.waiver.owner, change.waiver.added) == ("finance", True)


def test_a_waiver_that_the_base_has_is_not_added():
    assert not check(SHOP | waivers(), BREAK).changes[0].waiver.added


def test_a_waiver_survives_moved_files():
    moved = {"a/o.yaml": "# Moved.\n" + BREAK["orders.yaml"], "a/l.yaml": SHOP["ledger.yaml"]}
    assert check(SHOP, dict.fromkeys(SHOP) | moved | waivers()).findings == []


def test_an_expired_waiver_says_so():
    result = check(SHOP, BREAK | waivers(-1))
    assert grades(result) == BROKEN
    assert result.findings[0].message.endswith(f"finance expired on {today() - timedelta(1)}")
    assert (result.changes[0].waiver, result.changes[0].finding) == (None, result.findings[0])


def test_a_new_consumer_is_not_covered_and_the_fingerprint_stays():
    result = check(SHOP, BREAK | waivers() | {"tax.yaml": consumer("tax")})
    assert grades(result) == BROKEN
    assert result.findings[0].message.endswith("does not cover shop.tax")
    assert result.findings[0].fingerprint == check(SHOP, BREAK).findings[0].fingerprint


def test_another_change_is_not_covered():
    retyped = {"orders.yaml": contract("orders", "{name: amount, type: date}")}
    assert grades(check(SHOP, retyped | waivers())) == [("change.type-changed", "error")]


@pytest.mark.parametrize("days", [-9, 9])
def test_a_merged_waiver_fails_nothing(days):
    edits = {"orders.yaml": contract("orders", "{name: note, type: string}")}
    assert check(SHOP | BREAK | waivers(days), edits).findings == []


@pytest.mark.parametrize(
    "fault",
    [
        *({key: None} for key in ("hash", "reason", "owner", "expires")),
        *({key: [7]} for key in ("hash", "reason", "owner", "expires", "consumers", "change")),
        *({"hash": "*"}, {"reason": " "}, {"expires": "never"}, {"expires": "2099-02-30"}),
        {"ownr": "finance"},
    ],
)
def test_a_faulty_waiver_is_located(fault):
    with pytest.raises(CannotRun, match=r"^\.lakelint-waivers\.yaml:1:\d+: "):
        check(SHOP, BREAK | waivers(**fault))


def test_a_consumer_wildcard_covers_nothing():
    assert grades(check(SHOP, BREAK | waivers(consumers=["*"]))) == BROKEN
