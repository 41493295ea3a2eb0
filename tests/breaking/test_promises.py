"""A weaker promise is listed, and an equal or tighter one is not."""

import json
import random
import re
from itertools import product

import pytest

from lakelint.checks.breaking.patterns import is_within
from tests.breaking.scenario import contract, judge, standing
from tests.formats.dbt.projects import project
from tests.formats.odcs.contracts import odcs, prop, table


def changes(before, after):
    return judge(before, after).changes


def kinds(before, after):
    return [change.kind for change in changes(before, after)]


def column(type="number", **more):
    return {"c.yaml": odcs(table("t", prop("a", type, **more), prop("b")))}


def options(type="number", **values):
    return column(type, logicalTypeOptions=values)


def rule(metric, arguments=None, **more):
    return column(quality=[{"metric": metric, "arguments": arguments or {}, **more}])


def valid(*values, **more):
    return rule("invalidValues", {"validValues": list(values)}, **(more or {"mustBe": 0}))


def whole(*rules, **more):
    return {"c.yaml": odcs(table("t", prop("a"), prop("b"), quality=list(rules)), **more)}


def level(name, value, unit=None):
    return whole(slaProperties=[{"property": name, "value": value, "unit": unit}])


def duplicates(*names):
    return whole({"metric": "duplicateValues", "arguments": {"properties": names}, "mustBe": 0})


def field(type="double", **facts):
    return contract("t", {"a": {"type": type, **facts}, "b": "int"})


def row(rule, type="double"):
    rule = {"name": "r", "sql": rule} if isinstance(rule, str) else rule
    return contract("t", f"a:{type}, b", quality={"row_rules": [rule]})


def dataset(**rule):
    return contract("t", "a, b", quality={"dataset_rules": [rule]})


def levels(**values):
    return contract("t", "a", service_levels=values)


def registry(minutes):
    system = {"domain": "shop", "system": "s", "contracts": [{"layer": "gold", "path": "t.yaml"}]}
    system["slo"] = {"freshness": {"gold": {"max_delay_minutes": minutes}}}
    return contract("t", "a", tier="gold") | {"_system.yaml": json.dumps(system)}


def model(*constraints, enforced=True):
    entry = {"name": "orders", "config": {"contract": {"enforced": enforced}}}
    entry["columns"] = [{"name": name, "data_type": "int"} for name in ("id", "amount", "city")]
    entry["constraints"] = constraints
    return project() | {"models/orders.yml": json.dumps({"models": [entry]})}


def check(sql):
    return model({"type": "check", "expression": sql})


@pytest.mark.parametrize(
    ("tight", "loose"),
    [
        (valid("x"), valid("x", "y")),
        (valid("x"), valid("x", mustBeLessThan=5)),
        (valid("x"), valid("x", mustBe=0, severity="warning")),
        (column(enum=[{"value": "x"}]), valid("x", "y")),
        (options(maximum=5), options(maximum=6)),
        (options(minimum=5), options()),
        (options(exclusiveMinimum=0), options(minimum=0)),
        (options(minimum=0, exclusiveMinimum=True), options(minimum=0)),
        (options("date", minimum="2024-02-01"), options("date", minimum="2024-01-31")),
        (options("string", pattern="^[0-9]{8}$"), options("string", pattern=r"^\w+$")),
        (options("string", minLength=2), options("string", minLength=1)),
        (options("string", format="uuid"), options("string")),
        (rule("nullValues", mustBe=0), rule("nullValues", mustBeLessThan=1, unit="percent")),
        (duplicates("a"), duplicates("a", "b")),
        (
            whole({"metric": "rowCount", "mustBeBetween": [5, 9]}),
            whole({"rule": "rowCount", "mustBeGreaterThan": 4}),
        ),
        (
            whole({"query": "select 1", "mustBeLessThan": 2}),
            whole({"query": "select  1", "mustBeLessThan": 3}),
        ),
        (level("latency", 6, "h"), level("ly", 1, "d")),
        (level("latency", "PT30M"), level("freshness", "2 hours")),
        (level("retention", 1, "y"), level("retention", 6, "months")),
        (level("availability", "99.9%"), level("availability", 99, "percent")),
        (level("endOfLife", "2040-01-01T00:00:00Z"), level("endOfLife", "2030-01-01")),
        (level("timeOfAvailability", "08:00-08:00"), level("timeOfAvailability", "09:00-08:00")),
        (level("language", "en"), whole()),
        (whole(), whole(status="retired")),
        (column(tags=["pii"]), column(classification="restricted")),
        (column(classification="restricted"), column(classification="public")),
        (field(accepted_values=[1]), field(accepted_values=[1.0, 2])),
        (field(max=5), row({"range": {"field": "a", "max": 6}})),
        (field(pii=True), field(pii=False)),
        (row("a > 0"), row("a >= 0")),
        (row("a is null or (a >= -1 and a <= 5)"), row("a between -2 and 5")),
        (row("a in (1, 2)"), field(accepted_values=[1, 2, 3])),
        (row("a <= b and a is not null"), row("A<=b")),
        (row("a <= b and b > 0"), row("b > 0")),
        (row("a > 0"), row({"sql": "a > 0", "severity": "warning"})),
        (
            dataset(null_ratio={"field": "a", "max": 0.1}),
            dataset(null_ratio={"field": "a", "max": 0.2}),
        ),
        (dataset(unique="a"), dataset(unique=["a", "b"])),
        (levels(freshness="90m"), levels(freshness={"threshold": "2h"})),
        (levels(row_count={"min_rows": 5}), levels(row_count={"min_rows": 4})),
        (registry(30), registry(60)),
        (check("amount > 0"), check("amount > -1")),
        (model({"type": "foreign_key", "columns": ["city"], "expression": "cities (id)"}), model()),
        (model({"type": "unique", "columns": ["id", "city"]}), model()),
    ],
)
def test_only_the_looser_direction_is_listed(tight, loose):
    (change,) = changes(tight, loose)
    assert (change.kind, change.verdict.value) == ("promise_changed", "possibly-breaking")
    assert kinds(loose, tight) == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (valid("x", "y"), column(enum=[{"value": "y"}, {"value": "x", "label": "X"}])),
        (options("integer", exclusiveMinimum=0), options("integer", minimum=1)),
        (options("string", pattern="^[ab][ab]$"), options("string", pattern="^(a|b){2}$")),
        (level("latency", 24, "h"), level("latency", 1, "day")),
        (column(tags=["pii"]), column(classification="PII")),
        (field(min=1, max=6), row("1 <= a and a <= 6")),
        (row("a > 0", "int"), field("int", min=1)),
        (row({"not_null": "a"}), row("a IS NOT NULL -- always")),
    ],
)
def test_another_way_to_say_it_is_no_change(one, other):
    assert kinds(one, other) == kinds(other, one) == []


def test_a_declaration_can_take_over_from_a_rule():
    assert kinds(row({"not_null": "a"}), field(required=True)) == ["made_required"]
    assert kinds(rule("duplicateValues", mustBe=0), column(unique=True)) == []
    assert kinds(options(maximum=5), column(enum=[{"value": 5}])) == []
    assert kinds(options(maximum=5), column(enum=[{"value": 6}])) == ["promise_changed"]


def test_one_edit_is_one_change():
    assert kinds(row("a > b"), contract("t", "b")) == ["column_removed"]
    constrained = check("amount > 0")
    assert kinds(constrained, model(enforced=False)) == ["promise_changed"]
    assert kinds(model({"type": "unique", "columns": ["id"]}), model()) == ["key_changed"]
    tables = [table(name, prop("a")) for name in "tu"]
    latency = [{"property": "latency", "value": "1h"}]
    (change,) = changes({"c.yaml": odcs(*tables, slaProperties=latency)}, {"c.yaml": odcs(*tables)})
    assert change.message.startswith("t no longer promises latency at most 1h (also u)")


def test_the_new_value_and_those_who_use_the_column_are_named():
    readers = contract("user", "a", source="t") | contract("other", "b", source="t")
    (change,) = changes(field(accepted_values=["x"]) | readers, field(accepted_values=["x", "y"]))
    assert change.message == "shop.t now also allows 'y' for `a`; used by shop.user"
    assert standing(change) == {"user": "broken"}


@pytest.mark.parametrize(
    "naming",
    [
        {"quality": [{"metric": "duplicateValues", "arguments": {"properties": ["b", "a"]}}]},
        {"slaProperties": [{"property": "latency", "value": 1, "element": "t.b, t.a"}]},
        {"slaDefaultElement": "t.a"},
    ],
)
def test_a_rule_that_names_a_column_uses_it(naming):
    def without(name):
        properties = (prop(each) for each in "abc" if each != name)
        rules = naming.get("quality", [])
        return {"c.yaml": odcs(table("t", *properties, quality=rules), **naming)}

    assert [standing(each) for each in changes(without(""), without("a"))] == [{"c": "broken"}]
    assert [standing(each) for each in changes(without(""), without("c"))] == [{}]


def test_a_contract_in_a_format_that_is_not_read_is_not_compared():
    old = "dataContractSpecification: 1.1.0\nmodels: {t: {fields: {a: {}, b: {}}}}\n"

    def found(base, head):
        return [finding.rule for finding in judge(base, {"d.yaml": head}).findings]

    assert found({"d.yaml": old}, old.replace("a: {}, ", "")) == ["change.not-compared"]
    assert found({"d.yaml": old}, None) == ["change.not-compared"]
    assert found({"d.yaml": old}, f"# A comment\n{old}") == found({}, old) == []
    assert found({"d.yaml": "note: dataContractSpecification"}, "note: other") == []


def random_pattern(pick, depth=0):
    atoms = ["a", "b", ".", "[ab]", "[^a]", r"\d"]
    if depth < 1:
        atoms.append(f"({random_pattern(pick, 1)}|{random_pattern(pick, 1)})")
    repeats = ["", "", "*", "+", "?", "{2}", "{0,2}", "{1,}"]
    body = "".join(pick(atoms) + pick(repeats) for _ in range(pick([1, 2])))
    return body if depth else pick(["^", "^", ""]) + body + pick(["$", "$", ""])


def test_patterns_are_compared_as_the_engine_runs_them():
    pick = random.Random(1).choice
    texts = ["".join(each) for size in range(5) for each in product("ab1 ", repeat=size)]
    patterns = [random_pattern(pick) for _ in range(30)]
    accepted = {each: set(filter(re.compile(each).search, texts)) for each in patterns}
    within = [(a, b) for a, b in product(patterns, repeat=2) if is_within(a, b)]
    assert [(a, b) for a, b in within if not accepted[a] <= accepted[b]] == []
    assert len(within) > 5 * len(patterns)


@pytest.mark.parametrize(
    "odd", ["(", "a)", "[", "a{", "*", r"(a)\1", "(?i)a", "(a{999}){999}", "a$b"]
)
def test_a_pattern_that_is_not_understood_equals_only_itself(odd):
    assert is_within(odd, odd)
    assert not is_within(odd, "^x$") and not is_within("^x$", odd)
