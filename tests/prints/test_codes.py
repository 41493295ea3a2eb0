import pytest

from lakelint.checks.catalogue import load_catalogue
from tests.prints.faults import FAULTS, files_with
from tests.prints.printing import MANIFEST, ROOT, SAMPLE, codes, edited, lint, position


def test_the_sample_conforms():
    assert lint(SAMPLE) == []


def test_every_code_has_a_fault():
    catalogue = load_catalogue()
    of_prints = {code for code in catalogue if "dbprint v1" in catalogue[code].explanation}
    assert set(FAULTS) == of_prints
    assert len(FAULTS) == 165


@pytest.mark.parametrize("code", FAULTS)
def test_a_fault_raises_its_code_on_its_key(code):
    fault = FAULTS[code]
    files = files_with(fault)
    findings = lint(files)
    assert {finding.rule for finding in findings} == {code, *fault.get("also", ())}

    finding = next(finding for finding in findings if finding.rule == code)
    if address := fault.get("at") or next(iter(fault.get("set", ())), None):
        assert finding.span[:3] == position(files, address)
    else:
        assert finding.span.path == f"{ROOT}/{next(iter(fault['write']))}"
    related = {end.span[:3] for end in finding.related}
    assert related >= {position(files, address) for address in fault.get("see", ())}
    assert "(spec " in finding.message


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({"total/later_addition": 1}, []),
        ({"orders/timeline/later_addition": 1}, []),
        ({"total/classification": "quantum"}, ["schema.unknown-classification"]),
        ({"open_orders/columns/total/median": 1}, ["stats.measurement-under-catalog-only"]),
        ({"manifest/profile/null_patterns/top_n": 0}, ["schema.type-mismatch"]),
        ({"total/percentiles/p25": "2026-01-01"}, ["schema.type-mismatch"]),
    ],
)
def test_what_a_later_producer_may_add_and_what_it_may_not(edits, expected):
    assert codes(edited(edits)) == expected


def test_a_note_on_an_unlisted_value_is_stale_only_if_the_whole_table_was_read():
    files = files_with(FAULTS["annotations.unknown-value"])
    assert "annotations.unknown-value" in codes(files)
    scoped = edited({"orders/scope": {"rows_scanned": 100, "filter": "true"}}, files)
    assert "annotations.unknown-value" not in codes(scoped)


@pytest.mark.parametrize("address", ["shipped_on/populated", "fee/populated"])
def test_a_mistyped_window_is_one_finding(address):
    assert codes(edited({address: 5})) == ["schema.type-mismatch"]


@pytest.mark.parametrize("word", ["=", "<<"])
def test_a_value_that_dbprint_cannot_load_must_be_quoted(word):
    def with_collation(text):
        return SAMPLE | {MANIFEST: SAMPLE[MANIFEST].replace(": binary", f": {text}")}

    assert codes(with_collation(word)) == ["schema.invalid-yaml"]
    assert codes(with_collation(f"'{word}'")) == []
