import pytest
import yaml

from tests.dbt_rules.shop import SHOP, SOURCES, findings, fix, read, with_fix

UNLISTED, FILE = "dbt.undocumented-column", "models/orders.yml"
ENTRY = "models:\n  - name: orders\n"
ZETA = {"models/orders.sql": "select 1 as id, 2 as zeta, 3 as alpha"}
NEW = "      - name: zeta\n      - name: alpha\n"
ALL_NEW = f"      - name: id\n{NEW}"


def messages(project, rule):
    return [each.message for each in findings(project, rule)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"{ENTRY}    columns:\n      - name: ID  # The key.\n+\n  # Next.\n  - name: b\n", NEW),
        (f"{ENTRY}    columns:\n      - name: id\n        description: |\n          A\n+\n", NEW),
        (f"{ENTRY}    columns:\n      - name: id\n+    description: é 𝄞\n", NEW),
        (f"{ENTRY}    columns:\n      - name: id+", "\n" + NEW.rstrip()),
        (f"x: &id {{name: id}}\n{ENTRY}    columns:\n      - *id\n+", NEW),
        (f"{ENTRY}    columns:  # None yet.\n+    description: A\n", ALL_NEW),
        (f"{ENTRY}    tests: [a]\n+# The end.\n", f"    columns:\n{ALL_NEW}"),
        (
            "models:\n- name: orders\n+",
            "  columns:\n  - name: id\n  - name: zeta\n  - name: alpha\n",
        ),
        (
            f"{ENTRY}    columns:\n    -   name: 'id'\n+",
            "    -   name: 'zeta'\n    -   name: 'alpha'\n",
        ),
        (
            f"{ENTRY}    columns:\n      - name: id\n\n      - name: zeta\n+",
            "\n      - name: alpha\n",
        ),
        (
            f"{ENTRY}    columns:\n      - {{ name: id }}\n+",
            "      - { name: zeta }\n      - { name: alpha }\n",
        ),
        (f"{ENTRY}    columns: [{{name: id}}+]\n", ", {name: zeta}, {name: alpha}"),
        (
            f"{ENTRY}    columns: [\n      {{name: id}}+,\n    ]\n",
            ",\n      {name: zeta},\n      {name: alpha}",
        ),
        ("models: [{name: orders+}]", ", columns: [{name: id}, {name: zeta}, {name: alpha}]"),
        ("models: [{name: orders, columns: [+]}]", "{name: id}, {name: zeta}, {name: alpha}"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_fix_adds_columns_in_the_style_of_the_file(project, before, after, line_end):
    """The new text comes where the plus sign is."""
    project.write(SHOP | ZETA | {FILE: before.replace("+", "").replace("\n", line_end)})
    for finding in findings(project, UNLISTED):
        (entry, *_) = yaml.safe_load(with_fix(read(project, FILE), finding))["models"]
        assert entry["columns"][-1] == {"name": finding.about}
    fix(project, UNLISTED)
    fix(project, UNLISTED)
    assert read(project, FILE) == before.replace("+", after).replace("\n", line_end)


@pytest.mark.parametrize("empty", ["[]", "null", "~"])
def test_the_fix_replaces_an_empty_list(project, empty):
    project.write(SHOP | ZETA | {FILE: f"{ENTRY}    columns: {empty}  # Soon.\n"})
    fix(project, UNLISTED)
    assert read(project, FILE) == f"{ENTRY}    columns:  # Soon.\n{ALL_NEW}"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_fix_keeps_the_encoding(project, encoding):
    text = f"# é\n{ENTRY}    columns:\n      - name: id\n"
    project.write(SHOP | ZETA | {FILE: text.encode(encoding)})
    fix(project, UNLISTED)
    assert (project.root / FILE).read_bytes() == (text + NEW).encode(encoding)


@pytest.mark.parametrize(
    "text",
    [
        f"{ENTRY}    columns: &c\n      - name: id\n  - name: b\n    columns: *c\n",
        f"x: &c [{{name: id}}]\n{ENTRY}    columns: *c\n",
        f"x: &m {{columns: [{{name: id}}]}}\n{ENTRY}    <<: *m\n",
        f"{ENTRY}    columns:\n      - name: id\n        description: |+\n          A\n\n",
        "models: []\n",
    ],
)
def test_no_fix_is_offered_that_would_change_more(project, text):
    project.write(SHOP | ZETA | {FILE: text})
    assert {each.fix for each in findings(project, UNLISTED)} == {()}


@pytest.mark.parametrize(
    "description", ["The key.", "{{ doc('key') }}", 'a: "b" #c', "it's\ntwo lines", "no", "12"]
)
def test_a_copy_gets_the_description_and_a_computed_column_does_not(project, description):
    sources = yaml.safe_load(SOURCES)
    columns = [{"name": "id", "description": description}, {"name": "amount", "description": "B"}]
    sources["sources"][0]["tables"][0]["columns"] = columns
    sql = """select id as "on", amount * 2 as "a b", k from {{ ref('orders') }},
        (select id as k from {{ ref('orders') }} union select amount from {{ ref('orders') }})"""
    project.write(SHOP | {"models/sources.yml": yaml.safe_dump(sources), "models/b.sql": sql})
    project.write({FILE: "models:\n  - name: b\n"})
    fix(project, UNLISTED)
    assert yaml.safe_load(read(project, FILE))["models"][0]["columns"] == [
        {"name": "on", "description": description},
        {"name": "a b", "quote": True},
        {"name": "k"},
    ]


def test_a_version_gets_the_column_and_its_twin_does_not(project):
    text = "models:\n  - name: b\n    columns: [{name: id}]\n"
    text += "    versions:\n      - v: 1\n      - v: 2\n"
    versions = {"models/b_v1.sql": "select 1 as id", "models/b_v2.sql": "select 1 as id, 2 as x"}
    project.write(SHOP | versions | {FILE: text})
    fix(project, UNLISTED)
    assert read(project, FILE) == f"{text}        columns:\n          - name: x\n"
    assert messages(project, "dbt.no-description").count("`id` of b has no description") == 1


@pytest.mark.parametrize(
    ("sql", "listed", "missing"),
    [
        ("select * from {{ ref('orders') }}", "{name: id}", ["amount"]),
        ("select *, 1 as x from {{ source('raw', 'orders') }}", "", ["x"]),
        ("select 1 as id, {'a': 1} as s", "{name: '\"ID\"'}, {name: s.a}", []),
        ("select 1 as id", "{name: \"{{ var('key') }}\"}", []),
        ("select 1 + 1, 1 as {{ run_query('x') }}", "", []),
        ("{{ config(enabled=false) }} select 1 as id", "", []),
    ],
)
def test_only_certain_columns_count(project, sql, listed, missing):
    project.write(SHOP | {"models/b.sql": sql, FILE: f"models: [{{name: b, columns: [{listed}]}}]"})
    assert [each.about for each in findings(project, UNLISTED) if each.span.path == FILE] == missing


def test_descriptions(project):
    project.write(SHOP | {FILE: f"{ENTRY}    description: ' '\n    columns: [{{name: id}}]\n"})
    assert messages(project, "dbt.no-description") == [
        "orders has no description",
        "`id` of orders has no description",
        "source raw.orders has no description",
    ]
    described = f"{ENTRY}    description: A\n    columns: [{{name: id, description: B}}]\n"
    project.write({FILE: described, "models/sources.yml": f"{SOURCES}        description: C\n"})
    assert messages(project, "dbt.no-description") == []


@pytest.mark.parametrize("rest", [" description: [\n", "    columns: [id]\n"])
def test_a_model_is_not_blamed_while_its_properties_cannot_be_read(project, rest):
    project.write(SHOP | {FILE: ENTRY + rest, "models/sources.yml": ""})
    assert {each.rule for each in findings(project, "dbt")} == {"file.unreadable"}


REPEATS = "select id from {{ ref('orders') }} group by id having count(*) > 1"


@pytest.mark.parametrize(
    ("properties", "test", "is_enough"),
    [
        ("columns: [{name: id, tests: [unique]}]", "", True),
        ("columns: [{name: id, data_tests: [{unique: {config: {severity: warn}}}]}]", "", True),
        ("columns: [{name: id, data_tests: [{test_name: unique, name: a}]}]", "", True),
        ("data_tests: [{unique: {column_name: id}}]", "", True),
        (
            "tests: [{dbt_utils.unique_combination_of_columns: {combination_of_columns: [id]}}]",
            "",
            True,
        ),
        ("columns: [{name: id, constraints: [{type: primary_key}]}]", "", True),
        ("constraints: [{type: unique, columns: [id, amount]}]", "", True),
        ("description: A", REPEATS, True),
        ("description: A", REPEATS.replace("having", "-- having"), False),
        ("columns: [{name: id, tests: [not_null]}]", "", False),
        ("columns: [{name: id, tests: [{unique: {config: {enabled: false}}}]}]", "", False),
        (
            "columns: [{name: id, tests: [x.expect_column_unique_value_count_to_be_between]}]",
            "",
            False,
        ),
        ("config: {unique_key: id}", "", False),
    ],
)
def test_what_counts_as_a_key(project, properties, test, is_enough):
    project.write(SHOP | {FILE: f"{ENTRY}    {properties}\n", "tests/t.sql": test})
    assert len(findings(project, "dbt.no-key-test")) == (not is_enough)
