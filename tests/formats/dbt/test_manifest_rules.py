"""Which resources exist, and how their settings are resolved, as dbt's own parser has it."""

import pytest

from lakelint.model.steps import Read
from tests.breaking.scenario import catalog_of, faults, judge
from tests.formats.dbt.projects import named

PROFILE = "shop: {target: prod, outputs: {prod: {type: %s, dbname: dw, schema: core}}}"
ORDERS, READER = "models/orders.sql", "models/reader.sql"
WITHOUT_AMOUNT = {ORDERS: "select 1 as id"}
TESTED = (
    "models: [{name: orders, columns: [{name: id, tests: [unique]}, {name: amount, tests: [%s]}]}]"
)


def shop(settings="", adapter="postgres", **files):
    return {
        "dbt_project.yml": f"name: shop\nprofile: shop\n{settings}",
        "profiles.yml": PROFILE % adapter,
        ORDERS: "select 1 as id, 2 as amount",
    } | named(files)


def reading(column, model="orders"):
    return {READER: f"select {column} from {{{{ ref('{model}') }}}}"}


def blocks(files, edits=WITHOUT_AMOUNT):
    outcome = judge(files, edits)
    found = [*outcome.findings, *(change.finding for change in outcome.changes)]
    return any(each.severity.value == "error" for each in found)


def places(files, label):
    tables = (table for table in catalog_of(files).tables() if table.label == label)
    return {str(name) for table in tables for name in table.names if name.space == "table"}


@pytest.mark.parametrize("path", ["models/idea.sql", "tests/idea.sql", "models/idea.py"])
@pytest.mark.parametrize("text", ["", " \n\n"])
def test_a_file_with_no_text_is_not_run(path, text):
    assert faults(shop() | {path: text}) == []


def test_an_emptied_model_is_gone_but_a_comment_is_run():
    assert blocks(shop() | reading("*"), {ORDERS: "\n"})
    assert faults(shop(models__idea_dot_sql="-- later")) == [("syntax", "models/idea.sql")]


@pytest.mark.parametrize(
    ("path", "text"),
    [("dependencies.yml", "projects: [{name: core}]"), ("dbt_loom.config.yml", "manifests: []")],
)
def test_a_ref_may_mean_a_model_of_an_upstream_project(path, text):
    assert faults(shop() | reading("id", "ships")) == [("unknown-table", READER)]
    assert faults(shop() | reading("id", "ships") | {path: text}) == []
    assert blocks(shop() | reading("id") | {path: text}, {ORDERS: None})


def test_an_upstream_project_in_the_repository_is_followed():
    files = shop(
        dependencies_dot_yml="projects: [{name: core}]",
        core__dbt_project_dot_yml="name: core",
        core__models__ships_dot_sql="{{ config(access='public') }} select 1 as id",
    )
    assert faults(files | reading("id", "ships")) == []
    assert faults(files | reading("di", "ships")) == [("unknown-column", READER)]
    assert faults(files | reading("id", "boats")) == [("unknown-table", READER)]


def test_only_the_start_of_a_tests_name_counts():
    assert faults(shop(models__s_dot_yml=TESTED % "{'unique:': {}}")) == []
    assert faults(shop(models__s_dot_yml=TESTED % "{'unqiue:': {}}")) != []


@pytest.mark.parametrize(
    ("settings", "template", "place"),
    [
        ("", "{{ config(alias='a') }}{{ config(alias='b') }}", "dw.core.b"),
        ("", "{{ config(alias='a') }}{% do config.set('alias', 'b') %}", "dw.core.b"),
        ("", "{% if is_incremental() %}{{ config(alias='a') }}{% endif %}", "dw.core.m"),
        ("models: {+schema: a}", "{{ config(schema=none) }}", "dw.core.m"),
        ("models: {+schema: a, shop: {+schema: null}}", "", "dw.core.m"),
        ("models: {+ schema: a}", "", "dw.core_a.m"),
        ("models: {+dbname: x, +dataset: y}", "", "x.core.m"),
        ("vars: {s: a}\nmodels: {+schema: \"{{ var('s', 'b') }}\"}", "", "dw.core_b.m"),
        ("vars: {s: a}", "{{ config(schema=var('s', 'b')) }}", "dw.core_a.m"),
    ],
)
def test_the_setting_that_wins(settings, template, place):
    assert places(shop(settings, models__m_dot_sql=f"{template} select 1 as x"), "m") == {place}


def test_the_project_file_sees_the_file_of_variables():
    files = shop("models: {+schema: \"{{ var('s', 'b') }}\"}", vars_dot_yml="vars: {s: a}")
    assert places(files, "orders") == {"dw.core_a.orders"}


def test_hooks_of_two_calls_add_up():
    calls = "{{ config(post_hook='delete from {{ ref(\"orders\") }} where amount < 0') }}"
    model = calls + "{{ config(post_hook='select 1') }} select 1 as x"
    (change,) = judge(shop(models__m_dot_sql=model), WITHOUT_AMOUNT).changes
    assert change.broken or change.revalidate


def test_a_snapshots_settings_are_under_the_name_of_its_file():
    block = "{% snapshot past %}{{ config(strategy='check', check_cols='all', unique_key='x') }}"
    files = {"snapshots/all.sql": block + "select 1 as x {% endsnapshot %}"}
    assert places(shop("snapshots: {shop: {all: {past: {+alias: a}}}}") | files, "past") == {
        "dw.core.a"
    }
    assert places(shop("snapshots: {shop: {past: {+alias: a}}}") | files, "past") == {
        "dw.core.past"
    }


@pytest.mark.parametrize(("key", "is_text"), [("+column_types", True), ("column_types", False)])
def test_a_seeds_types_add_up_but_need_a_plus(key, is_text):
    files = shop(
        f"seeds: {{shop: {{{key}: {{code: text}}}}}}",
        seeds__bins_dot_csv="code,size\n1,5\n",
        seeds__s_dot_yml="seeds: [{name: bins, config: {column_types: {size: bigint}}}]",
        models__m_dot_sql="select code from {{ ref('bins') }} union all select cast('a' as text)",
    )
    assert (faults(files) == []) is is_text


@pytest.mark.parametrize(
    ("column", "exists"), [("a", True), ("x_2", True), ("d", True), ("b", False)]
)
def test_a_seeds_header_is_completed(column, exists):
    files = shop(seeds__bins_dot_csv=",x,x,\n1,2,3,4\n") | reading(column, "bins")
    assert (faults(files) == []) is exists


@pytest.mark.parametrize(("folder", "section"), [("tests", "data_tests"), ("analyses", "analyses")])
def test_properties_disable_what_builds_nothing(folder, section):
    files = shop() | {f"{folder}/big.sql": "select amount from {{ ref('gone') }}"}
    assert faults(files) != []
    assert (
        faults(
            files | {f"{folder}/s.yml": f"{section}: [{{name: big, config: {{enabled: false}}}}]"}
        )
        == []
    )


def test_a_test_inherits_its_filter():
    entry = "models: [{name: orders, columns: [{name: id, tests: [%s]}]}]"
    settings = "data_tests: {shop: {+where: amount > 0}}"
    assert blocks(shop(settings, models__s_dot_yml=entry % "unique"))
    assert not blocks(
        shop(settings, models__s_dot_yml=entry % "{unique: {config: {where: id > 0}}}")
    )


@pytest.mark.parametrize(
    ("test", "name"),
    [
        ("not_null", "not_null_orders_amount"),
        ("{not_null: {name: filled}}", "filled"),
        ("{accepted_values: {values: [1, a b]}}", "accepted_values_orders_amount__1__a_b"),
    ],
)
def test_a_test_is_disabled_by_its_name(test, name):
    settings = "data_tests: {shop: {%s: {+enabled: false}}}"
    assert not blocks(shop(settings % name, models__s_dot_yml=TESTED % test))
    assert blocks(shop(settings % "other", models__s_dot_yml=TESTED % test))


@pytest.mark.parametrize(("column", "exists"), [("silo_m", True), ("m_m", False)])
def test_this_has_the_alias(column, exists):
    model = "select 1 as {{ this.identifier }}_{{ model.name }} {{ config(alias='silo') }}"
    assert (faults(shop(models__m_dot_sql=model) | reading(column, "m")) == []) is exists


@pytest.mark.parametrize(
    ("config", "qualifier", "resolves"),
    [
        ("materialized='table'", "m", True),
        ("materialized='ephemeral'", "m", False),
        ("materialized='ephemeral'", "__dbt__cte__m", True),
        ("materialized='ephemeral'", "{{ ref('m') }}", True),
        ("alias='silo'", "m", False),
        ("alias='silo'", "silo", True),
        ("alias='silo'", "{{ ref('m').identifier }}", True),
        ("alias=env_var('NAME', 'silo')", "m", True),
    ],
)
def test_the_name_that_qualifies_a_ref(config, qualifier, resolves):
    files = shop(models__m_dot_sql=f"{{{{ config({config}) }}}} select 1 as x")
    assert (faults(files | reading(f"{qualifier}.x", "m")) == []) is resolves


@pytest.mark.parametrize(
    ("config", "macro", "collides"),
    [
        ("alias='orders'", "", True),
        ("alias='orders', materialized='ephemeral'", "", True),
        ("alias='orders', schema='old'", "", False),
        ("alias='orders', database='old'", "", False),
        ("alias='orders', enabled=false", "", False),
        ("alias='Orders'", "", False),
        ("alias='orders', schema=env_var('S', '')", "", False),
        ("alias='orders', schema='old'", "{{ target.schema }}", True),
        ("alias='orders'", "{{ node.name }}", False),
        ("alias='orders'", "{{ node.config.meta.team }}", False),
    ],
)
def test_two_models_in_one_table(config, macro, collides):
    text = f"{{% macro generate_schema_name(custom, node) %}}{macro}{{% endmacro %}}"
    files = shop(macros__m_dot_sql=text if macro else "")
    for path in ("models/a.sql", "models/z.sql"):
        assert blocks(files, {path: f"{{{{ config({config}) }}}} select 1 as x"}) is collides


def test_two_models_in_one_table_of_an_unknown_schema():
    files = shop(models__z_dot_sql="{{ config(alias='orders') }} select 1 as x")
    del files["profiles.yml"]
    assert faults(files) == [("defined-twice", "models/z.sql")]


@pytest.mark.parametrize(
    ("version", "inherits"),
    [("columns: [{include: []}]", False), ("columns: [{include: all}]", True), ("", True)],
)
def test_the_columns_that_a_version_inherits(version, inherits):
    entry = f"{{name: m, columns: [{{name: y, tests: [unique]}}], versions: [{{v: 1, {version}}}]}}"
    files = shop(models__m_v1_dot_sql="select 1 as x", models__s_dot_yml=f"models: [{entry}]")
    assert bool(faults(files)) is inherits


@pytest.mark.parametrize(
    ("settings", "pointer", "expected"),
    [
        ("", "{enabled: true}", {"dw.core.m"}),
        ("", "{enabled: true, alias: now}", {"dw.core.now"}),
        ("", "true", {"dw.core.m"}),
        ("", "{}", set()),
        ("flags: {latest_version_pointer_enabled_by_default: true}", "{}", {"dw.core.m"}),
        ("flags: {latest_version_pointer_enabled_by_default: true}", "false", set()),
    ],
)
def test_the_view_of_the_latest_version(settings, pointer, expected):
    config = f"{{latest_version_pointer: {pointer}}}"
    entry = f"models: [{{name: m, config: {config}, versions: [{{v: 1}}]}}]"
    files = shop(settings, models__m_v1_dot_sql="select 1 as x", models__s_dot_yml=entry)
    assert places(files, "m") == expected


def test_the_check_strategy_reads_its_time_column():
    config = "{unique_key: id, strategy: check, check_cols: [id]%s}"
    entry = f"snapshots: [{{name: past, relation: ref('orders'), config: {config}}}]"
    assert faults(shop(snapshots__s_dot_yml=entry % ", updated_at: amount")) == []
    assert faults(shop(snapshots__s_dot_yml=entry % ", updated_at: at")) != []


@pytest.mark.parametrize(
    ("lines", "is_read"),
    [
        ("models/drafts/", False),
        ("drafts", False),
        ("models/drafts/\n!models/drafts/bad.sql", True),
        ("!models/drafts/bad.sql\nmodels/drafts/", False),
        ("*.sql\n!drafts/", True),
        ("/drafts", True),
        ("models/*", False),
        ("bad.sql/", True),
    ],
)
def test_the_last_line_of_dbtignore_decides(lines, is_read):
    files = shop(models__drafts__bad_dot_sql="select from (") | {".dbtignore": lines}
    assert bool(faults(files)) is is_read


@pytest.mark.parametrize(("enabled", "column"), [("true", "draft"), ("false", "plain")])
def test_the_latest_version_is_the_plain_file_unless_its_own_is_enabled(enabled, column):
    files = shop(
        f"models: {{shop: {{drafts: {{+enabled: {enabled}}}}}}}",
        models__s_dot_yml="models: [{name: m, versions: [{v: 1}]}]",
        models__m_dot_sql="select 1 as plain",
        models__drafts__m_v1_dot_sql="select 1 as draft",
    )
    for name in ("draft", "plain"):
        found = faults(files | {READER: f"select {name} from {{{{ ref('m', v=1) }}}}"})
        assert (("unknown-column", READER) in found) is (name != column)
        assert ("unknown-table", READER) not in found


@pytest.mark.parametrize("enforced", [True, False])
def test_a_contract_may_stand_outside_config(enforced):
    columns = "[{name: id, data_type: int}]"
    entry = f"models: [{{name: orders, contract: {{enforced: {enforced}}}, columns: {columns}}}]"
    assert (("contract-mismatch", ORDERS) in faults(shop(models__s_dot_yml=entry))) is enforced


def test_a_python_model_is_a_table_whatever_its_folder_says():
    files = shop("models: {+materialized: ephemeral}")
    files["models/m.py"] = "def model(dbt, session):\n    return dbt.ref('orders')\n"
    assert (places(files, "m"), places(files, "orders")) == ({"dw.core.m"}, set())


def test_the_project_name_in_a_package_is_that_of_the_root():
    source = "sources: [{name: raw, schema: '{{ project_name }}', tables: [{name: t}]}]"
    files = shop(
        packages_dot_yml="packages: [{local: lib}]",
        lib__dbt_project_dot_yml="name: lib",
        lib__models__s_dot_yml=source,
        models__m_dot_sql="select * from {{ source('raw', 't') }}",
    )
    (job,) = catalog_of(files).in_file("models/m.sql")
    read = {str(step.table) for step in job.steps if isinstance(step, Read)}
    assert "shop.t" in read and "lib.t" not in read


@pytest.mark.parametrize(
    ("word", "column"),
    [
        ("ref('m').identifier", "silo"),
        ("ref('orders').name", "orders"),
        ("source('raw', 't').identifier", "landed"),
        ("model.path.split('/')[0]", "marts"),
        ("model.fqn[0]", "shop"),
    ],
)
def test_a_template_sees_names_as_dbt_gives_them(word, column):
    files = shop(
        models__s_dot_yml="sources: [{name: raw, tables: [{name: t, identifier: landed}]}]",
        models__m_dot_sql="{{ config(alias='silo') }} select 1 as x",
        models__marts__n_dot_sql=f"select 1 as {{{{ {word} }}}}_id",
    )
    assert faults(files | reading(f"{column}_id", "n")) == []
    assert faults(files | reading("m_id", "n")) == [("unknown-column", READER)]


@pytest.mark.parametrize(("condition", "exists"), [("execute", True), ("not execute", False)])
def test_settings_are_read_while_dbt_parses(condition, exists):
    model = f"{{% if {condition} %}}{{{{ config(enabled=false) }}}}{{% endif %}} select 1 as x"
    assert (faults(shop(models__m_dot_sql=model) | reading("x", "m")) == []) is exists


def test_an_exposure_may_name_an_empty_model():
    entry = "exposures: [{name: e, type: dashboard, owner: {name: a}, depends_on: [ref('m')]}]"
    assert faults(shop(models__s_dot_yml=entry, models__m_dot_sql="")) == []
    assert faults(shop(models__s_dot_yml=entry)) == [("unknown-table", "models/s.yml")]


@pytest.mark.parametrize(
    ("config", "is_refused"),
    [
        ("materialized='incremental'", True),
        ("materialized='incremental', on_schema_change='sync_all_columns'", True),
        ("materialized='incremental', on_schema_change='fail'", False),
        ("materialized='incremental', on_schema_change='append_new_columns'", False),
        ("materialized='incremental', on_schema_change=var('policy', 'ignore')", False),
        ("materialized='table'", False),
    ],
)
def test_an_incremental_model_with_a_contract_needs_a_policy(config, is_refused):
    files = shop(
        "models: {shop: {m: {+contract: {enforced: true}}}}",
        models__s_dot_yml="models: [{name: m, columns: [{name: x, data_type: int}]}]",
        models__m_dot_sql=f"{{{{ config({config}) }}}} select 1 as x",
    )
    assert faults(files) == ([("invalid-setting", "models/m.sql")] if is_refused else [])


@pytest.mark.parametrize(
    ("on_amount", "on_model", "is_refused"),
    [("[]", "[]", False), ("KEY", "[]", True), ("[]", "KEY", True)],
)
def test_a_model_has_one_primary_key(on_amount, on_model, is_refused):
    columns = f"[{{name: id, constraints: KEY}}, {{name: amount, constraints: {on_amount}}}]"
    entry = f"models: [{{name: orders, constraints: {on_model}, columns: {columns}}}]"
    files = shop(models__s_dot_yml=entry.replace("KEY", "[{type: primary_key}]"))
    assert bool(faults(files)) is is_refused


@pytest.mark.parametrize(("alias", "is_refused"), [("m", True), ("m_now", False)])
def test_the_pointer_needs_a_name_of_its_own(alias, is_refused):
    config = f"{{alias: {alias}, latest_version_pointer: true}}"
    entry = f"models: [{{name: m, config: {config}, versions: [{{v: 1}}]}}]"
    files = shop(models__m_v1_dot_sql="select 1 as x", models__s_dot_yml=entry)
    assert bool(faults(files)) is is_refused


@pytest.mark.parametrize(
    ("first", "is_refused"), [("{v: 1}", True), ("{v: 1, defined_in: m}", False)]
)
def test_a_model_with_versions_has_no_other_file_of_its_name(first, is_refused):
    files = shop(
        models__s_dot_yml=f"models: [{{name: m, versions: [{first}, {{v: 2}}]}}]",
        models__m_dot_sql="select 1 as x",
        models__m_v2_dot_sql="select 1 as x",
    )
    assert (("defined-twice", "models/s.yml") in faults(files)) is is_refused


@pytest.mark.parametrize(
    ("test", "is_run"), [("t", False), ("{t: {config: {enabled: true}}}", True)]
)
def test_a_generic_test_may_disable_itself(test, is_run):
    body = "{{ config(enabled=false) }} select nope from {{ model }}"
    macro = f"{{% test t(model, column_name) %}}{body}{{% endtest %}}"
    assert bool(faults(shop(macros__t_dot_sql=macro, models__s_dot_yml=TESTED % test))) is is_run


@pytest.mark.parametrize(("ending", "is_read"), [("\n  \t\t\n", True), ("\n\t- name: m\n", False)])
def test_tabs_may_end_a_properties_file(ending, is_read):
    files = shop(models__s_dot_yml=f"models:\n  - name: orders{ending}")
    assert (faults(files) == []) is is_read
