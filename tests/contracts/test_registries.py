import pytest

from tests.contracts.linting import codes, contract, lint

ORDERS = "shop/till/contracts/orders.yaml"
LISTED = 'system: till\ncontracts: [{layer: gold, path: "contracts/orders.yaml"}]\n'
PERSONAL = "model: {fields: [{name: a, type: string, pii: true}]}"
KEYED = "primary_key: [order_id]"


def mesh(body="", *, system="", domain=""):
    return {
        "shop/_domain.yaml": "domain: shop\n" + domain,
        "shop/till/_system.yaml": LISTED + system,
        ORDERS: contract(body),
    }


@pytest.mark.parametrize(
    ("domain", "system", "body", "expected"),
    [
        ("{gold: {strategy: merge}}", "{}", "", ["PK-002"]),
        ("{_all: {strategy: merge}}", "{silver: {strategy: append}}", "", ["PK-002"]),
        ("{gold: {strategy: append}}", "{_all: {strategy: merge}}", "", []),
        ("{gold: {strategy: merge}}", "{gold: {strategy: append}}", "", []),
        ("{gold: {strategy: merge}}", "{}", "materialization: {strategy: append}", []),
        ("{gold: {strategy: merge}}", "{}", KEYED, ["DEL-001"]),
        ("{gold: {strategy: merge}}", "{_all: {soft_delete_column: gone}}", KEYED, []),
        (
            "{gold: {strategy: scd2, soft_delete_column: gone, scd2: {track_columns: [total]}}}",
            "{}",
            KEYED + "\nmaterialization: {scd2: {surrogate_key: sk}}",
            ["SCD-001"],
        ),
    ],
)
def test_materialization_defaults(domain, system, body, expected):
    files = mesh(body, domain=f"materialization: {domain}", system=f"materialization: {system}")
    assert codes(files) == expected


def test_an_inherited_strategy_is_shown_where_it_is_set():
    (found,) = lint(mesh(system="materialization:\n  gold: {strategy: merge}"))
    assert (found.span.path, found.related[0].span[:2]) == (ORDERS, ("shop/till/_system.yaml", 4))


@pytest.mark.parametrize(
    ("domain", "system", "severity"),
    [
        ("{}", "{}", "warning"),
        ("{risk_triggers: [PII]}", "{erasure: {strategy: hash}}", "error"),
        ("{risk_triggers: [pii]}", "{risk_triggers: []}", "warning"),
        ("{frameworks: {gdpr: {applicable: yes}}}", "{frameworks: {gdpr: {role: x}}}", "error"),
        (
            "{frameworks: {gdpr: {applicable: true}}}",
            "{frameworks: {gdpr: {applicable: no}}}",
            "warning",
        ),
    ],
)
def test_a_mandate_makes_unmasked_data_an_error(domain, system, severity):
    (found,) = lint(mesh(PERSONAL, domain=f"compliance: {domain}", system=f"compliance: {system}"))
    assert (found.rule, found.severity.value) == ("PII-002", severity)


@pytest.mark.parametrize(
    ("erasure", "severity"), [("hash", "error"), ("not_applicable", "warning")]
)
def test_an_erasure_policy_makes_stale_rows_an_error(erasure, severity):
    body = KEYED + "\nmaterialization: {strategy: merge}"
    (found,) = lint(mesh(body, domain=f"compliance: {{erasure: {{strategy: {erasure}}}}}"))
    assert (found.rule, found.severity.value) == ("DEL-001", severity)


def test_a_service_level_is_inherited_for_its_own_layer_only():
    assert codes(mesh("tier: gold", domain="slo: {row_count: {gold: {min_rows: 1}}}")) == []
    assert codes(mesh("tier: gold", domain="slo: {row_count: {silver: {min_rows: 1}}}")) == [
        "VOL-001"
    ]


def test_a_lone_owner_is_reported_once_where_the_person_is_named():
    files = mesh(domain="ownership: {business_owner: {user: a@example.com}}")
    files["shop/till/contracts/refunds.yaml"] = contract()
    assert [(found.rule, found.span.path) for found in lint(files)] == [
        ("OWN-001", "shop/_domain.yaml")
    ]
    files["shop/till/_system.yaml"] += "ownership: {business_owner: {group: sales}}"
    assert lint(files) == []


def test_the_system_may_supply_the_accountable_role():
    domain = "ownership: {technical_owner: {group: platform}}"
    system = "ownership: {technical_owner: {accountable_for: blocking_questions}}"
    assert codes(mesh(domain=domain)) == ["OWN-002"]
    assert codes(mesh(domain=domain, system=system)) == []


def test_the_lookup_stops_at_the_nearest_domain():
    files = mesh() | {"_system.yaml": "materialization: {_all: {strategy: merge}}"}
    del files["shop/till/_system.yaml"]
    assert codes(files) == []
    del files["shop/_domain.yaml"]
    assert codes(files) == ["PK-002"]


def test_other_keys_of_an_entry_are_defaults():
    files = mesh("materialization: {strategy: merge, soft_delete_column: gone}")
    files["shop/till/_system.yaml"] = LISTED.replace("layer:", "primary_key: [order_id], layer:")
    assert codes(files) == []


@pytest.mark.parametrize(
    "named", ["shop/_domain.yaml", "shop/till/_system.yaml", "shop/till/contracts/_system.yaml"]
)
def test_naming_a_registry_even_a_deleted_one_checks_what_it_governs(named):
    files = mesh(PERSONAL) | {"other/orders.yaml": contract(PERSONAL)}
    assert [found.span.path for found in lint(files, scope=(named,))] == [ORDERS]


@pytest.mark.parametrize("text", ["compliance: [", "- a list", "a: 1\n---\nb: 2"])
@pytest.mark.parametrize("scope", ["", ORDERS])
def test_a_broken_registry_is_one_error(text, scope):
    (found,) = lint(mesh() | {"shop/_domain.yaml": text}, scope=(scope,))
    assert (found.rule, found.span.path) == ("file.unreadable", "shop/_domain.yaml")
