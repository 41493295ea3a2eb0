"""The warning about a declared key that a change may break."""

from itertools import islice

import pytest

from lakelint.workspace import Workspace
from tests.oracle.duplicates import key_trials
from tests.oracle.trials import checkout_of

RULE = "change.duplicate-rows"
SOURCES = """sources:
- name: app
  tables:
  - {name: orders, columns: [{name: id, tests: [unique]}]}
  - {name: users, columns: [{name: id, tests: [unique]}]}
  - {name: events}
  - name: prices
    columns: [{name: item, tests: [{unique: {config: {where: valid_to is null}}}]}]
"""
TESTED = "models: [{name: m, columns: [{name: id, data_tests: [unique]}]}]"
ORDERS = "select o.id from {{ source('app', 'orders') }} o"
USERS, EVENTS, PRICES = (f"{{{{ source('app', '{t}') }}}}" for t in ("users", "events", "prices"))
FAN_OUT = f"{ORDERS}\njoin {EVENTS} e on e.order_id = o.id"


def warnings(head, base=ORDERS, properties=TESTED, dialect="snowflake", more=None, rule=RULE):
    files = {
        "dbt_project.yml": "name: shop\nprofile: shop\n",
        "profiles.yml": f"shop: {{outputs: {{prod: {{type: {dialect}, schema: s}}}}}}",
        "models/sources.yml": SOURCES,
        "models/m.yml": properties,
        "models/latest.sql": f"select user_id as who, max(at) as at from {EVENTS} group by 1",
        "seeds/codes.csv": "code,family\na,x\nb,x\n",
        **(more or {}),
    }
    checkout = checkout_of(files | {"models/m.sql": base}, files | {"models/m.sql": head})
    found = Workspace(checkout, use_cache=False).check(["breaking"]).findings
    return [each for each in found if each.rule == rule]


@pytest.mark.parametrize(
    ("safe", "risky"),
    [
        (f"join {USERS} u on u.id = o.user_id", f"join {USERS} u on u.city = o.city"),
        (f"left join {USERS} u using (id)", f"left join {USERS} u using (city)"),
        (f"join {USERS} u on u.id = 7", f"join {USERS} u on u.id = 7 or u.id = 8"),
        (f"join {USERS} u on u.id::text = o.user_id", f"join {USERS} u on lower(u.id) = o.user_id"),
        (
            "join {{ ref('latest') }} l on l.who = o.user_id",
            "join {{ ref('latest') }} l using (at)",
        ),
        ("join {{ ref('codes') }} c using (code)", "join {{ ref('codes') }} c using (family)"),
        (
            f"left join {PRICES} p on p.item = o.item and p.valid_to is null",
            f"left join {PRICES} p on p.item = o.item",
        ),
        (
            f"left join {EVENTS} e on e.order_id = o.id where e.order_id is null",
            f"left join {EVENTS} e on e.order_id = o.id where e.order_id is not null",
        ),
        (f"cross join (select max(at) as at from {EVENTS}) e", f"cross join {EVENTS} e"),
        (
            f"join {EVENTS} e using (id) qualify row_number() over (partition by id) = 1",
            f"join {EVENTS} e using (id) qualify rank() over (partition by id order by at) = 1",
        ),
        (
            f"join {EVENTS} e using (id) group by o.id, o.city",
            f"join {EVENTS} e using (id) group by o.id, e.city",
        ),
        (", lateral flatten(o.tags) t where t.index = 0", ", lateral flatten(o.tags) t"),
        (f"union select id from {USERS}", f"union all select id from {USERS}"),
    ],
)
def test_only_the_risky_clause_is_warned_of_on_its_line(safe, risky):
    assert warnings(f"{ORDERS}\n{safe}") == []
    assert [each.span.line for each in warnings(f"{ORDERS}\n{risky}")] == [2]


def test_the_message_names_the_key_and_the_cause():
    base = f"select order_id as id, count(*) as n from {EVENTS}\ngroup by\n order_id"
    (found,) = warnings(f"{base},\n kind", base)
    assert found.message.endswith("rows for one `id`: rows are also grouped by `kind`")
    assert (found.severity.value, found.span.line) == ("warning", 4)
    assert found.related[0].span.path == "models/m.yml"


@pytest.mark.parametrize(
    ("grouped", "quoted"),
    [
        ("md5(kind || 'x')", "md5(kind || 'x')"),
        ("md5(kind || '{{ var('k') }}')", "md5..."),
        ("{{ var('k') }}", "{{ var('k') }}..."),
        (f"md5(kind || 'postgres://me:hunter2{'x' * 60}@host/db')", "md5..."),
    ],
)
def test_the_message_has_no_secret_and_no_value_of_a_variable(grouped, quoted):
    base = f"select order_id as id, count(*) as n from {EVENTS} group by order_id"
    project = {"dbt_project.yml": "name: shop\nprofile: shop\nvars: {k: hunter2}\n"}
    (found,) = warnings(f"{base}, {grouped}", base, more=project)
    assert found.message.endswith(f"grouped by `{quoted}`")
    assert "hunter2" not in found.help


def test_group_by_all_leaves_out_what_is_made_of_an_aggregate():
    query = f"select order_id as id, count(*) as n%s from {EVENTS} where kind = %d group by all"
    assert warnings(query % (", n > 0 as has_any", 2), query % ("", 1)) == []
    assert len(warnings(query % (", size > 0 as has_any", 1), query % ("", 1))) == 1


def test_the_unmatched_rows_of_a_full_join_share_a_hash_of_nulls():
    base = ORDERS.replace("o.id", "md5(concat(o.id, '-')) as id")
    assert warnings(f"{base} left join {USERS} u on u.id = o.user_id", base) == []
    assert len(warnings(f"{base} full join {USERS} u on u.id = o.user_id", base)) == 1


def test_a_surrogate_key_stands_for_its_columns():
    key = "{{ dbt_utils.generate_surrogate_key(['day', 'kind']) }}"
    base = f"select {key} as id, count(*) as n from {EVENTS} group by day, kind"
    assert warnings(f"{base} having count(*) > 1", base) == []
    assert len(warnings(f"{base}, city", base)) == 1


def test_a_key_that_is_renamed_in_the_same_change():
    base = ORDERS.replace("o.id", "o.id as order_id")
    more = {".lakelint-sources.yaml": "version: 1\nsources: {app.orders: {id: int}}"}
    assert len(warnings(FAN_OUT, base, more=more)) == 1


def test_no_warning_without_a_proof_at_the_base_or_with_sql_that_is_not_known():
    assert len(warnings(FAN_OUT)) == 1
    assert warnings(FAN_OUT, f"select o.id from {EVENTS} o") == []
    assert warnings(FAN_OUT, properties="models: [{name: m}]") == []
    assert warnings(f"{FAN_OUT} and {{{{ other_package.is_first('e') }}}}") == []
    assert warnings(f"{FAN_OUT}\n{{{{ other_package.deduplicated() }}}}") == []


@pytest.mark.parametrize(
    "declared",
    [
        "tests: [{unique: {column_name: id}}]",
        "tests: [dbt_utils.unique_combination_of_columns: {combination_of_columns: [id]}]",
        "config: {contract: {enforced: true}}, columns: [{name: id, data_type: int, constraints: "
        "[{type: primary_key}]}]",
    ],
)
def test_each_way_to_declare_a_key(declared):
    assert len(warnings(FAN_OUT, properties=f"models: [{{name: m, {declared}}}]")) == 1


def test_the_key_of_a_contract_that_describes_the_model():
    contract = """apiVersion: v3.0.2
kind: DataContract
id: m
version: 1.0.0
status: active
schema: [{name: m, properties: [{name: id, logicalType: integer, primaryKey: true}]}]
"""
    more = {"m.odcs.yaml": contract}
    assert len(warnings(FAN_OUT, properties="models: [{name: m}]", more=more)) == 1


def test_the_warning_agrees_with_duckdb():
    """A slice of `python -m benchmarks.duplicate_rows`."""
    found = list(islice(key_trials(seed=0), 20))
    assert 5 < sum(trial.breaks_own_key for trial in found) < 18
    wrong = [trial.edit for trial in found if trial.is_warned != trial.breaks_own_key]
    assert len(wrong) <= 2, "\n".join(wrong)


@pytest.mark.parametrize(
    "version", ["o.at between e.valid_from and e.valid_to", "e._is_current", "e.valid_to is null"]
)
def test_a_join_to_one_version_of_a_row_is_not_warned_of(version):
    assert warnings(f"{FAN_OUT} and {version}") == []
    assert len(warnings(f"{ORDERS} join {EVENTS} e on {version}")) == 1


def test_a_test_that_passes_over_counted_repeats_is_not_warned_of():
    tested = TESTED.replace("[unique]", "[{unique: {config: {where: not is_odd}}}]")
    base = ORDERS.replace("o.id", "o.id, %s > 1 as is_odd")
    head = f"{base} join {EVENTS} e on e.order_id = o.id"
    counted = "count(*) over (partition by o.id)"
    assert warnings(head % counted, base % counted, tested) == []
    assert len(warnings(head % "o.size", base % "o.size", tested)) == 1


def test_an_internal_error_is_reported(monkeypatch):
    monkeypatch.delenv("LAKELINT_DEBUG")
    monkeypatch.setattr("lakelint.checks.keys.lost._blamed", None)
    (found,) = warnings(FAN_OUT, rule="file.unreadable")
    assert (found.span.path, found.message[:14]) == ("models/m.sql", "internal error")


def test_an_edit_to_a_model_with_no_key_is_judged_by_the_keys_downstream():
    more = {
        "models/middle.sql": "select * from {{ ref('m') }}",
        "models/top.sql": "select id from {{ ref('middle') }}",
    }
    tested = TESTED.replace("name: m,", "name: top,")
    (found,) = warnings(FAN_OUT, properties=tested, more=more)
    assert (found.span.path, found.span.line) == ("models/m.sql", 2)
    assert found.message.startswith("top may now have several rows for one `id`: the join to")
    more["models/middle.sql"] = "select distinct id from {{ ref('m') }}"
    assert warnings(FAN_OUT, properties=tested, more=more) == []
