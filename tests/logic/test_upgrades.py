"""An upgrade of a package selects what it can change, and nothing else."""

import pytest

from tests.logic.edits import PROJECT, SOURCES, rebuilt, shop

PLAIN = "select x, y from $a"
OTHERS = {"reader": "select * from @m", "apart": "select 1 as one"}
USERS, EVERY = {"m", "reader"}, {"m", "reader", "apart"}
UTILS = "dbt-labs/dbt_utils"
# From 1.3.0 to 1.3.3, `date_spine` changed and `safe_divide` did not.
SPINE = "{{ dbt_utils.date_spine('day', 'x', 'y') }}"
DIVIDE = "{{ dbt_utils.safe_divide('x', 'y') }}"


def listing(versions):
    return "packages:\n" + "".join(
        f"- {{package: {p}, version: {v}}}\n" for p, v in versions.items()
    )


def after_upgrade(sql, files=None, package=UTILS, old="1.3.0", new="1.3.3", beside=None):
    lists = (listing({package: version, **(beside or {})}) for version in (old, new))
    models = {"m": sql, **OTHERS}
    return rebuilt(*(shop(models, **(files or {}), **{"packages.yml": each}) for each in lists))


def macro(name, body):
    return {"macros/own.sql": f"{{% macro {name} %}}{body}{{% endmacro %}}"}


def setting(text):
    return {"dbt_project.yml": PROJECT + text}


@pytest.mark.parametrize(("call", "is_changed"), [(SPINE, True), (DIVIDE, False)])
@pytest.mark.parametrize(
    ("sql", "files", "expected"),
    [
        ("select (CALL) as v from $a", {}, USERS),
        ("select ({{ f() }}) as v from $a", macro("f()", "CALL"), USERS),
        (PLAIN, macro("f()", "CALL"), set()),
        ("select ({{ adapter.dispatch('f')() }}) as v", macro("duckdb__f()", "CALL"), USERS),
        ("{{ config(post_hook='{{ f() }}') }}" + PLAIN, macro("f()", "CALL"), USERS),
        (PLAIN, setting('models: {shop: {m: {+pre-hook: "CALL"}}}'), USERS),
        (PLAIN, setting('on-run-start: ["CALL"]'), EVERY),
        (
            PLAIN,
            macro("generate_alias_name(a, node)", "{{ node.name }}{% do log('CALL') %}"),
            EVERY,
        ),
        (
            "{{ config(materialized='own') }}" + PLAIN,
            {"macros/m.sql": "{% materialization own, default %}CALL{% endmaterialization %}"},
            USERS,
        ),
        (f"select {DIVIDE} as v from $a", macro("duckdb__safe_divide(a, b)", "(CALL)"), USERS),
        (PLAIN, {"tests/t.sql": "select (CALL) from {{ ref('m') }}"}, {"m"}),
    ],
)
def test_a_macro_of_dbt_utils_counts_only_if_it_changed(sql, files, expected, call, is_changed):
    files = {path: text.replace("'CALL'", f'"{call}"') for path, text in files.items()}
    files = {path: text.replace("CALL", call) for path, text in files.items()}
    assert after_upgrade(sql.replace("CALL", call), files) == (expected if is_changed else set())


@pytest.mark.parametrize(
    ("package", "old", "new"),
    [
        (UTILS, "1.3.0", "1.99.0"),
        (UTILS, "0.9.6", "1.0.0"),
        (UTILS, "1.3.0", "['>=1.3.0', '<1.4.0']"),
        ("fork/dbt_utils", "1.3.0", "1.3.3"),
    ],
)
def test_any_macro_may_differ_in_a_release_that_is_not_known(package, old, new):
    assert after_upgrade(f"select {DIVIDE} as v from $a", {}, package, old, new) == USERS
    assert after_upgrade(PLAIN, {}, package, old, new) == set()


def test_a_macro_changes_with_one_that_it_calls():
    star = "select {{ dbt_utils.star(source('raw', 'a')) }} from $a"
    assert after_upgrade(star, old="1.3.1", new="1.3.2") == USERS
    assert after_upgrade(star, old="1.3.2", new="1.3.3") == set()


@pytest.mark.parametrize(
    ("wanted", "locked", "expected"),
    [
        ("['>=1.0.0']", "1.3.0", set()),
        ("['>=1.0.0']", "1.3.3", USERS),
        ("1.3.3", "1.3.0", USERS),  # dbt deps resolves a lock that no longer fits.
    ],
)
def test_the_lock_file_decides_while_it_fits(wanted, locked, expected):
    def project(wanted, locked):
        files = {
            "packages.yml": listing({UTILS: wanted}),
            "package-lock.yml": listing({UTILS: locked}),
        }
        return shop({"m": SPINE, **OTHERS}, **files)

    assert rebuilt(project("1.3.0", "1.3.0"), project(wanted, locked)) == expected


def test_another_publisher_is_an_upgrade():
    sql = {"m": "select {{ dbt_date.today() }} as v", **OTHERS}
    lists = (listing({f"{owner}/dbt_date": "0.10.1"}) for owner in ("calogica", "godatadriven"))
    assert rebuilt(*(shop(sql, **{"packages.yml": each}) for each in lists)) == USERS


def test_a_further_call_is_no_upgrade():
    files = {"packages.yml": listing({UTILS: "1.3.0"})}
    first, more = f"select {DIVIDE} as v from $a", f"select {DIVIDE} as v, ({SPINE}) as w from $a"
    base, head = (shop({"m": m, "reader": "select v from @m"}, **files) for m in (first, more))
    assert rebuilt(base, head) == {"m"}


@pytest.mark.parametrize(
    ("namespace", "sql", "expected"),
    [
        ("dbt_utils", f"select {DIVIDE} as v from $a", USERS),
        ("dbt_utils", PLAIN, set()),
        ("dbt", PLAIN, EVERY),
    ],
)
def test_dispatch_leads_into_a_package(namespace, sql, expected):
    order = (
        f"dispatch: [{{macro_namespace: {namespace}, search_order: [spark_utils, {namespace}]}}]"
    )
    found = after_upgrade(sql, setting(order), "dbt-labs/spark_utils", beside={UTILS: "1.3.0"})
    assert found == expected


def test_a_package_may_call_another():
    beside = {"fivetran/fivetran_utils": "0.4.10", "dbt-labs/codegen": "0.13.1"}
    sql = "select {{ fivetran_utils.max_bool('x') }} as v from $a"
    assert after_upgrade(sql, beside=beside) == USERS
    beside = {"fivetran/fivetran_utils": "0.4.10"}
    assert after_upgrade(sql, package="dbt-labs/codegen", beside=beside) == set()


def test_a_materialization_that_dbt_lacks_may_be_any_packages():
    assert after_upgrade("{{ config(materialized='insert_by_period') }}" + PLAIN) == USERS


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ("dbt_utils.unique_combination_of_columns: {combination_of_columns: [x]}", {"m"}),
        ("unique_combination_of_columns: {combination_of_columns: [x]}", {"m"}),
        ("dbt_utils.expression_is_true: {expression: x > 1}", set()),
        ("unique: {column_name: x}", set()),
    ],
)
def test_a_test_of_the_package_selects_its_table_alone(test, expected):
    properties = f"{SOURCES}models: [{{name: m, data_tests: [{{{test}}}]}}]"
    assert after_upgrade(PLAIN, {"models/sources.yml": properties}) == expected


CRM = "dbt_packages/crm"
OWN_TABLE = "{% materialization table, default %}{% endmaterialization %}"


@pytest.mark.parametrize(
    ("installed", "more", "expected"),
    [
        ("2.0.0", {}, {"calls", "reads", "further"}),
        (
            "2.0.0",
            {"dbt_project.yml": "name: crm\non-run-end: select 1"},
            {"calls", "reads", "further"},
        ),
        ("2.0.0", {"dbt_project.yml": "name: crm\non-run-start: select 1"}, None),
        ("2.0.0", {"macros/table.sql": OWN_TABLE}, None),
        ("2.0.0", {"macros/test.sql": "{% test unique(model) %}{% endtest %}"}, None),
        ("1.0.0", {}, None),  # The new release is not on the disk, so it may do any of these.
    ],
)
def test_a_package_with_models(project, installed, more, expected):
    models = {
        "calls": "select {{ crm.score() }} as v",
        "reads": "select id from @contacts",
        "further": "select id from @reads",
        "apart": PLAIN,
        "below": "select x from @apart",
    }

    def asking_for(version):
        return dict.fromkeys(("packages.yml", "package-lock.yml"), listing({"acme/crm": version}))

    package = {"dbt_project.yml": f"name: crm\nversion: {installed}", **more}
    project.commit(shop(models) | asking_for("1.0.0") | {".gitignore": "dbt_packages"})
    project.write(asking_for("2.0.0") | {f"{CRM}/{path}": text for path, text in package.items()})
    tables = project.report("affected", "--base", "main")["tables"]
    assert {table["asset"] for table in tables} == (expected or set(models))
