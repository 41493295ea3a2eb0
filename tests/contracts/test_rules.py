import re
from textwrap import dedent

import pytest

from lakelint.checks.contracts import rule_sets
from lakelint.checks.rules import RuleSet
from tests.contracts.linting import codes, contract, lint

RULES = [
    rule
    for rule_set in vars(rule_sets).values()
    if isinstance(rule_set, RuleSet)
    for rule, *_ in rule_set.members
]


def example(text):
    text = dedent(text)
    if text.startswith("# _domain.yaml"):
        return {"_domain.yaml": text, "orders.yaml": contract()}
    return contract(text)


def test_there_are_eighteen_governance_rules():
    assert sum(bool(re.fullmatch(r"[A-Z]+-\d{3}", rule.code)) for rule in RULES) == 18


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.code)
def test_the_documented_example_fails_alone_and_its_fix_is_clean(rule):
    _, fails, fixed = re.split(r"\n *(?:Fails|Fixed):\n", rule.explanation)
    found = lint(example(fails))
    assert {finding.rule for finding in found} == {rule.code}
    assert all(finding.help for finding in found)
    assert lint(example(fixed)) == []


GOLD = "tier: curated\nservice_levels: {freshness: 1h}\nprimary_key: [order_id]\n"
DEDUPLICATE = "transformations: [{deduplicate: {by: [order_id], sort_by: [changed_at]}}]\n"
MERGE = "materialization: {strategy: merge}\n"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("materialization: {strategy: UPSERT}\nprimary_key: []", ["PK-002"]),
        (MERGE + "primary_key:", ["PK-002"]),
        (MERGE + "natural_key: [order_id]", ["PK-002", "KEY-003"]),
        (MERGE + DEDUPLICATE, ["PK-002"]),
        (DEDUPLICATE, []),
        ("transformations: [{deduplicate: {}}]", ["KEY-001", "PK-002"]),
        ("transformations: [{deduplicate: null, sql: SELECT 1}]", []),
        ("transformations: [{deduplicate: {on: [a], sort_by: []}}]", ["KEY-001"]),
        ("transformations: [{deduplicate: {on: [a, b], sort_by: [B]}}]", ["KEY-002"]),
        ("transformations: [{deduplicate: {on: [a], sort_by: [a, b]}}]", []),
        ("transformations: [{deduplicate_by_latest: {key_columns: [a]}}]", ["KEY-001"]),
        (
            "transformations: [{deduplicate_by_latest: {key_columns: [a], timestamp_column: a}}]",
            ["KEY-002"],
        ),
        ("transformations: [{name: x, _why: y, trim: {fields: [a]}}]", []),
        ("transformations: [{name: x, dedup: {}}]", ["TRF-001"]),
        ("transformations: [{name: x}]", ["TRF-001"]),
        ("transformations: [{Trim: {}, 7: {}}]", ["TRF-001", "TRF-001"]),
        (GOLD + DEDUPLICATE, ["DEL-001"]),
        (GOLD + DEDUPLICATE + "materialization: {strategy: overwrite}", []),
        (GOLD + MERGE + "soft_deletes: {enabled: yes}", []),
        (GOLD + MERGE + "soft_deletes: {enabled: off}", ["DEL-001"]),
        (GOLD + MERGE + "source: {type: table, load_mode: cdc}", []),
        (GOLD + MERGE + "source: {type: table, cdc_op_field: op}", ["DEL-001"]),
        (GOLD + MERGE + "source: {type: table, cdc_op_field: op, cdc_delete_values: [D]}", []),
        ("source: {type: landing}", []),
        ("layer: raw\nsource: {type: landing}", ["SRC-001"]),
        ("source: {type: stream}", []),
        ("source: {type: table, load_mode: streaming}", ["STREAM-001"]),
        ("source: {type: stream, trigger: {mode: Continuous}}", ["STREAM-001", "STREAM-002"]),
        ('target_layer: "{silver_layer}"', ["QLT-001", "VOL-001"]),
        ("tier: gold\nservice_levels: {availability: 99.9}", ["VOL-001"]),
        ("model: {fields: [{name: n, type: int, min: 0}]}\ntier: silver", ["VOL-001"]),
        ("model: {fields: [{name: email, type: string, pii: false}]}", []),
        ("model: {fields: [{name: email, type: string, phi: true, masking: hash}]}", []),
        ("model: {fields: [{name: email, type: string, masking: hash}]}", ["PII-001"]),
        ("model: {fields: [{name: a, type: string, pii: true, masking: none}]}", ["PII-002"]),
        ("model: {fields: [{name: a, type: string, pii: true, security_groups: [hr]}]}", []),
        ("ownership: {team: data, contacts: [{name: someone}], support: {group: desk}}", []),
    ],
)
def test_spellings_and_edges(body, expected):
    assert codes(contract(body)) == expected


@pytest.mark.parametrize(
    ("steps", "sql", "fails"),
    [
        ("{derive: {field: due, sql: total}}", "`DUE` > 0", True),
        ("{derive: {field: due, sql: total}}", "total > 0 /* due */ AND a <> 'due'", False),
        ("{derive: {field: length, sql: total}}", "length(a) > 0", False),
        ("{derive: {field: due, sql: due * 2}}", "due > 0", False),
        ("{derive: {field: due, sql: total}, phase: pre}", "due > 0", False),
        (
            "{rename: {from: a, to: due}, phase: pre}, {derive: {field: due, sql: '1'}}",
            "due",
            False,
        ),
        ("{trim: {fields: [due]}}, {derive: {field: due, sql: '1'}}", "due > 0", False),
        ("{derive: {field: due, sql: total}}, {trim: {fields: [due]}}", "due > 0", True),
        ("{sql: SELECT total due FROM source}", "due > 0", True),
        ("{sql: SELECT abs(due) AS due FROM source}", "due > 0", False),
        ("{join: {reference: r, on: a, key: k, fields: [due]}}", "due > 0", True),
        ("{join: {reference: r, on: a, key: k, fields: [due], prefix: r_}}", "due > 0", False),
        ("{lookup: {field: due, reference: r, on: due, key: k, value: v}}", "due > 0", False),
        ("{pivot: {id_vars: [order_id], pivot_col: k, value_col: v}}", "total > 0", True),
        ("{pivot: {id_vars: [order_id], pivot_col: k, value_col: v}}", "order_id > 0", False),
    ],
)
def test_which_columns_only_a_post_step_creates(steps, sql, fails):
    rule = f'{{name: r, phase: pre, sql: "{sql}"}}'
    text = contract(f"transformations: [{steps}]\nquality: {{row_rules: [{rule}]}}")
    assert codes(text) == ["PHS-001"] * fails


def test_a_finding_is_on_its_key_and_names_the_values():
    (found,) = lint(
        contract("transformations:\n  - deduplicate:\n      on: [a]\n      sort_by: [a]")
    )
    assert found.span[1:] == (11, 7, 14)
    assert found.message == "every duplicate has the same a, so `sort_by` orders nothing"


def test_what_comes_through_an_alias_is_reported_at_each_use():
    body = "x-step: &s {deduplicate: {on: [a]}}\ntransformations:\n  - *s\n  - <<: *s"
    found = lint(contract(body))
    assert [(f.rule, f.span.line, f.related[0].span.line) for f in found] == [
        ("KEY-001", 10, 8),
        ("KEY-001", 11, 8),
    ]


@pytest.mark.parametrize(
    ("body", "messages"),
    [
        ("primary_kye: [a]", ["unknown key `primary_kye`; did you mean `primary_key`?"]),
        ("x-shared: 1\ndescription: Orders\nownership: {}\nlayer: reference", []),
        ("source: {type: landing, format: '{feed_format}'}", []),
        ("source: '{feed}'", ['`source` must be a mapping, but is "{feed}"']),
        ("quality: {row_rules: [{name: n, regex_match: {field: a, pattern: b}}]}", []),
        (
            "source: {type: landing, options: {delimeter: ';'}}",
            ["unknown key `delimeter` in `source.options`; did you mean `delimiter`?"],
        ),
        (
            "primary_key: [a]\ntransformations: [{deduplicate: {sort_by: [b]}}]",
            ["`transformations.deduplicate` has no `on` or `by`"],
        ),
    ],
)
def test_schema_warnings(body, messages):
    assert [finding.message for finding in lint(contract(body))] == messages


@pytest.mark.parametrize(
    ("layer", "meant"),
    [
        *(("sliver", "silver"), ("gold.", "gold"), ("bronce", "bronze"), ("\uff47old", "gold")),
        *((own, None) for own in ("Gold", "gold2", "golden", "cold", "platinum", "staging")),
    ],
)
def test_a_mistyped_layer_is_reported_and_a_layer_of_ones_own_is_not(layer, meant):
    found = [each for each in lint(contract(f"tier: {layer}")) if each.rule == "contract.schema"]
    expected = f"`{layer}` is taken for a layer of its own; did you mean `{meant}`?"
    assert [(each.span.line, each.message) for each in found] == [(8, expected)] * bool(meant)
