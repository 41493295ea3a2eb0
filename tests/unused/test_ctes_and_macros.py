import pytest

from tests.unused.projects import SETTINGS, unused

SPARE = "with spare as (select 1 as id)"
CTES = {
    f"{SPARE} select 1 as id": True,
    f"{SPARE} select 1 as spare, t.spare as id from raw.t": True,
    f"{SPARE} select 1 as id -- from spare\n{{# from spare #}}": True,
    'with "Spare" (id) as (select 1) select 1 as id': True,
    f"{SPARE} select id from SPARE": False,
    f"{SPARE} select 1 as id where exists (from spare)": False,
    f"{SPARE} select 1 as id {{% if is_incremental() %}} from spare {{% endif %}}": False,
    f"{SPARE} select 1 as id {{% if var('audit') %}} from spare {{% endif %}}": False,
    f"{SPARE} select 1 as id from {{{{ 'sp' ~ 'are' }}}}": False,
    f"{SPARE} {{{{ kit.finish() }}}}": False,
    f"{SPARE} select id from spares": False,
    f"{SPARE} select ((( from": False,
    "with spare as (delete from raw.t returning id) select 1 as id": False,
}


@pytest.mark.parametrize(("sql", "is_listed"), CTES.items())
def test_a_cte_is_listed_if_no_branch_names_it(sql, is_listed):
    assert ("cte spare" in map(str.lower, unused({"models/shown.sql": sql}))) is is_listed


@pytest.mark.parametrize(("table", "is_listed"), [("spare", False), ("raw.other", True)])
def test_another_branch_of_a_macro_may_read_a_cte(table, is_listed):
    files = project(macro("aa", f"{{% if var('audit') %}} from {table} {{% endif %}}"))
    files["models/shown.sql"] = f"{SPARE} select 1 as id {{{{ aa() }}}}"
    assert ("cte spare" in unused(files)) is is_listed


def macro(name, body="1"):
    return f"{{% macro {name}() %}}{body}{{% endmacro %}}\n"


def calling(template):
    return {"models/calls.sql": f"select {template} as id"}


def project(*macros, **files):
    return {"macros/m.sql": "".join(macros)} | files


A, B = macro("aa"), macro("bb")
DISPATCHED = (
    macro("aa", "{{ adapter.dispatch('aa')() }}") + macro("default__aa") + macro("spark__aa")
)
TEST = "{% test tall(model) %}select {{ aa() }}{% endtest %}"
MACROS = {
    "a call": (project(A, B) | calling("{{ aa() }}"), "bb"),
    "a call by the project's name": (project(A, B) | calling("{{ farm.aa() }}"), "bb"),
    "a column of its name": (project(A) | calling("aa {# aa() #}"), "aa"),
    "docs": (project(A) | {"macros/m.yml": "macros: [{name: aa, description: Call aa().}]"}, "aa"),
    "a docs block": (project(A) | {"macros/m.md": "{% docs aa %}Call aa().{% enddocs %}"}, "aa"),
    "only an unused caller": (project(macro("aa", "{{ bb() }}"), B), "aa bb"),
    "only itself": (project(macro("aa", "{{ aa() }}")), "aa"),
    "a used caller": (project(macro("aa", "{{ bb() }}"), B) | calling("{{ aa() }}"), ""),
    "a branch never taken": (project(A) | calling("1 {% if false %}{{ aa() }}{% endif %}"), ""),
    "as a value": (project(A) | calling("1 {% set f = aa %}"), ""),
    "a singular test": (project(A) | {"tests/t.sql": "select {{ aa() }}"}, ""),
    "a run's hook": (
        project(A, B) | {"dbt_project.yml": SETTINGS + "on-run-end: ['{{ aa() }}']"},
        "bb",
    ),
    "a hook in properties": (
        project(A) | {"models/p.yml": "models: [{name: picks, config: {post_hook: '{{ aa() }}'}}]"},
        "",
    ),
    "dispatch": (project(DISPATCHED) | calling("{{ aa() }}"), ""),
    "an idle dispatch": (project(DISPATCHED), "aa default__aa spark__aa"),
    "dbt's own": (
        project(
            *map(
                macro, ["generate_schema_name", "duckdb__dateadd", "ref", "get_incremental_my_sql"]
            )
        ),
        "",
    ),
    "a package's": (
        project(macro("duckdb__pivot"), A)
        | {"packages.yml": "packages: [{package: a/b, version: 1}]"},
        "aa",
    ),
    "an idle test": (project(A, TEST), "aa tall"),
    "a test": (project(A, TEST) | {"models/p.yml": "models: [{name: picks, tests: [tall]}]"}, ""),
    "a test with settings": (
        project(A, TEST)
        | {"models/p.yml": "models: [{name: picks, data_tests: [{farm.tall: {}}]}]"},
        "",
    ),
    "a materialization": (
        project(A, "{% materialization m, default %}{{ aa() }}{% endmaterialization %}"),
        "",
    ),
    "a workflow": (project(A, B) | {".github/workflows/w.yml": "run: dbt run-operation aa"}, "bb"),
    "a runbook": (project(A, B) | {"README.md": "`dbt run-operation aa`\nbb is old."}, "bb"),
    "an operation": (project(macro("aa", "{% do run_query(bb()) %}"), B), ""),
    "an idle query": (project(macro("aa", "{{ return(run_query('select 1')) }}")), "aa"),
    "a name in a string": (project(A, B) | calling("{{ context['aa']() }}"), "bb"),
    "a built name": (project(A, B) | calling("{{ context[var('v') ~ 'a']() }}"), ""),
    "a built name in the project": (project(A) | calling("{{ farm.get(var('v'))() }}"), ""),
    "a rendered name": (project(A) | calling("{{ render('{{ ' ~ var('v') ~ '() }}') }}"), ""),
    "a name in a block of YAML": (
        project(A, B) | calling("{% set y %}macro: aa{% endset %}{{ kit.run(fromyaml(y)) }}"),
        "bb",
    ),
    "a call in a seed": (project(A, B) | {"seeds/rules.csv": "rule\n{{ aa() }}\n"}, "bb"),
    "a masking policy": (project(macro("create_masking_policy_pii")), ""),
    "a generator": (project(macro("aa", "{{ codegen.generate_source('raw') }}")), ""),
    "an operation that returns": (
        project(macro("aa", "{% do run_query('drop table t') %}{{ return(1) }}")),
        "",
    ),
    "a README that installs it": (
        project(A) | {"README.md": 'packages:\n  - git: "https://example.com/us/dbt-farm.git"'},
        "",
    ),
    "a README that installs another": (
        project(A) | {"README.md": "packages:\n  - package: dbt-labs/dbt_utils"},
        "aa",
    ),
    "a package": (project(A) | {"dbt_project.yml": "name: farm"}, ""),
    "a package with its tests": (
        project(A)
        | {
            "it/dbt_project.yml": "name: it\nprofile: it",
            "it/packages.yml": "packages: [{local: ..}]",
        },
        "",
    ),
}


@pytest.mark.parametrize(("files", "expected"), MACROS.values(), ids=MACROS)
def test_a_macro_is_listed_if_nothing_may_call_it(files, expected):
    assert {each[6:] for each in unused(files) if each.startswith("macro ")} == set(
        expected.split()
    )
