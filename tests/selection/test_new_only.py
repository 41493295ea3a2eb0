import pytest

from lakelint.errors import CannotRun
from tests.selection.lakehouse import EMAIL, UNMASKED, check, codes, contract, grades, spots

PEOPLE = contract("people", EMAIL, UNMASKED)
OLD = {"people.yaml": PEOPLE}
BROKEN = PEOPLE + "oops: [\n"


def new(files, edits, **options):
    return check(files, edits, ["contracts"], new_only=True, **options)


def prints_of(result):
    return [finding.fingerprint for finding in (*result.findings, *result.existing)]


def test_moved_lines_stay_old_and_keep_their_fingerprints():
    result = new(OLD, {"people.yaml": "# Moved.\n\n" + contract("people", UNMASKED, EMAIL)})
    assert result.findings == []
    assert sorted(prints_of(result)) == sorted(prints_of(check(OLD)))


@pytest.mark.parametrize("scope", [("",), ("crm/persons.yaml",)])
@pytest.mark.parametrize("edit", ["", "metadata: {moved: true}\n"])
def test_a_moved_file_stays_old(edit, scope):
    result = new(OLD, {"people.yaml": None, "crm/persons.yaml": PEOPLE + edit}, scope=scope)
    assert (result.findings, len(result.existing)) == ([], 2)


def test_a_copy_is_new():
    result = new(OLD, {"people.yaml": None, "a.yaml": PEOPLE, "b.yaml": PEOPLE})
    assert [path for _, path, _ in spots(result)] == ["b.yaml", "b.yaml"]


def test_an_unrelated_file_is_no_move():
    others = [f"{{name: c{n}, type: int}}" for n in range(9)]
    result = new(OLD, {"people.yaml": None, "staff.yaml": contract("staff", EMAIL, *others)})
    assert codes(result) == ["PII-001"]


@pytest.mark.parametrize(("order", "line"), [(("a", "b", "c"), 11), (("c", "b", "a"), 7)])
def test_of_two_identical_findings_the_added_one_is_new(order, line):
    steps = {
        "a": "  - deduplicate: {on: [id]}\n    phase: pre\n",
        "b": "  - filter: {sql: id > 0}\n    phase: pre\n",
        "c": "  - deduplicate: {on: [id]}\n    phase: post\n",
    }

    def with_steps(names):
        more = "transformations:\n" + "".join(steps[name] for name in names)
        return {"people.yaml": contract("people", more=more)}

    result = new(with_steps(n for n in order if n != "c"), with_steps(order), select=["KEY-001"])
    assert spots(result) == [("KEY-001", "people.yaml", line)]
    assert len(set(prints_of(result))) == 2


def test_a_registry_edit_that_raises_a_severity_is_new_in_untouched_files():
    files = {"shop/_domain.yaml": "domain: shop\n", "shop/people.yaml": PEOPLE}
    stricter = {"shop/_domain.yaml": "domain: shop\ncompliance: {risk_triggers: [pii]}\n"}
    result = new(files, stricter, scope=("shop/_domain.yaml",), select=["PII-002"])
    assert grades(result) == [("PII-002", "error")]
    assert new(files | stricter, files, select=["PII-002"]).findings == []


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("", "severity: {PII-002: error}", ["PII-002"]),
        ("severity: {PII-002: error}", "", []),
        ("ignore: [PII-001]", "", ["PII-001"]),
        ("pii: {exempt: [email]}", "", ["PII-001"]),
        ("ignroe: []", "", []),
    ],
)
def test_a_settings_edit(before, after, expected):
    assert codes(new(OLD | {".lakelint.yaml": before}, {".lakelint.yaml": after})) == expected


def test_removing_a_suppression_is_new():
    quiet = {"people.yaml": PEOPLE + "# lakelint: ignore-file[PII-001]\n"}
    assert codes(new(quiet, OLD)) == ["PII-001"]


def test_an_edit_that_could_not_be_checked_is_never_passed():
    files = {"people.yaml": BROKEN}
    assert new(files, {"staff.yaml": contract("staff")}).findings == []
    assert codes(new(files, {"people.yaml": "# Edited.\n" + BROKEN})) == ["file.unreadable"]


def test_an_edit_under_an_unreadable_registry_is_never_passed():
    files = {"shop/_domain.yaml": "domain: [\n", "shop/a/people.yaml": contract("people")}
    assert new(files, {"other/staff.yaml": contract("staff")}).findings == []
    assert "file.unreadable" in codes(new(files, {"shop/a/people.yaml": PEOPLE}))


def test_it_needs_a_base():
    with pytest.raises(CannotRun, match="--new-only needs a revision"):
        check(OLD, new_only=True)


READS_B = "source: {type: table, path: 'table:shop.b'}\n"
KEYED = "tier: gold\nprimary_key: [id]\n"
DEDUPLICATED = KEYED + "transformations: [{phase: pre, deduplicate: {on: [id]}}]\n"


def loaded_by(strategy):
    return {"_system.yaml": f"system: shop\nmaterialization: {{_all: {{strategy: {strategy}}}}}\n"}


@pytest.mark.parametrize(
    ("more", "before", "after"),
    [
        (KEYED, "merge", "scd2"),
        (DEDUPLICATED, "append", "merge"),
        (DEDUPLICATED, "merge", "append"),
    ],
)
def test_a_finding_that_a_registry_rewords_stays_old(more, before, after):
    files = {"people.yaml": contract("people", more=more)} | loaded_by(before)
    (old,) = check(files, select=["DEL-001"]).findings
    result = new(files, loaded_by(after), select=["DEL-001"])
    assert result.findings == []
    assert [found.message != old.message for found in result.existing] == [True]


def test_a_finding_that_its_own_file_rewords_stays_old():
    def people(name, strategy):
        return {"a.yaml": contract(name, more=f"materialization:\n  strategy: {strategy}\n")}

    result = new(people("people", "merge"), people("staff", "scd2"), select=["PK-002"])
    assert (result.findings, len(result.existing)) == ([], 1)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (contract("a", EMAIL), contract("a", EMAIL.replace("email", "phone"))),
        (contract("a", EMAIL), contract("a", EMAIL.replace("email", "phone"), EMAIL)),
        [contract("a", more=f"{READS_B}primary_key: [{name}]\n") for name in "xz"],
        (contract("a", more="teir: gold\n"), contract("a", more="primry_key: [id]\n")),
        [
            contract("a", more=f"{READS_B}quality: {{row_rules: [{{name: r, sql: {name} > 0}}]}}\n")
            for name in "xy"
        ],
    ],
)
def test_another_finding_of_the_same_rule_in_the_same_file_is_new(before, after):
    files = {"a.yaml": before, "b.yaml": contract("b")}
    (rule,) = codes(new(files, {"a.yaml": after}))
    assert rule in codes(check(files))
