"""Tables that are reached by a name in text: spelt out, built from parts, or taken from data.

Each case runs twice. NAME stands first for the table, and then for another one.
"""

import json

import pytest

from tests.oracle.deletions import listed
from tests.unused.projects import FARM, SETTINGS, unused

TABLE = {"models/old_picks.sql": "select 1 as id"}


def model(template):
    return {"models/reader.sql": f"{template} select 1 as id"}


def operation(body):
    return {"macros/m.sql": f"{{% macro out(n) %}}{body}{{% endmacro %}}"}


def running(query):
    return operation(f"{{% do run_query({query}) %}}")


def settings(text):
    return {"dbt_project.yml": f"name: farm\nprofile: farm\n{text}"}


def looping(items, table):
    return model(f"{{% for n in {items} %}} select id from {table} union all {{% endfor %}}")


NAMED = {
    "a ref that an operation joins": running("'copy ' ~ ref('PREFIX_' ~ n)"),
    "a ref that an operation formats": running("'copy ' ~ ref('PREFIX_{}'.format(n))"),
    "a ref with a percent sign": running("'copy ' ~ ref('PREFIX_%s' % n)"),
    "a ref with a filter": running("'copy ' ~ ref(('PREFIX_' ~ n) | lower)"),
    "a name that an operation prints": operation("select * from marts.PREFIX_{{ n }}"),
    "a name that an operation joins": running("'select * from marts.PREFIX_' ~ n"),
    "a schema that an operation joins": running("'select * from ' ~ target.schema ~ '.NAME'"),
    "a second table": running("'select * from marts.a, marts.NAME'"),
    "a clone": running("'create table x clone marts.NAME'"),
    "a list in a string": operation("{{ kit.out('a,NAME'.split(',')) }}"),
    "a variable's part": model("select id from {{ ref('PREFIX_' ~ var('v', 'x')) }} union all"),
    "a part that is set first": model(
        "{% set t = 'PREFIX_' ~ env_var('V', 'x') %} select id from {{ ref(t) }} union all"
    ),
    "a disabled model's loop": model(
        "{{ config(enabled=false) }}{% for n in ['picks'] %}{{ ref('PREFIX_' ~ n) }}{% endfor %}"
    ),
    "a disabled model's SQL": model("{{ config(enabled=false) }} from marts.NAME union all"),
    "a ruled-out branch": model("{% if var('audit') %} from marts.NAME union all {% endif %}"),
    "a look-up": looping("['picks']", "{{ adapter.get_relation('a', 'b', 'PREFIX_' ~ n) }}"),
    "a relation": looping("['picks']", "{{ api.Relation.create(identifier='PREFIX_' ~ n) }}"),
    "a table function": model("select id from query_table('NAME') union all"),
    "a header": model("{{ config(sql_header='set a = (select 1 from marts.NAME);') }}"),
    "a setting": model("{{ config(materialized='copy', copy_of='NAME') }}"),
    "a hook's argument": model("{{ config(post_hook=\"{{ kit.out('NAME') }}\") }}"),
    "a run's hook's argument": settings("on-run-end: [\"{{ kit.out('NAME') }}\"]"),
    "a run's hook's SQL": settings("on-run-end: [\"copy marts.NAME to 'x'\"]"),
    "a hook in properties": {
        "models/p.yml": "models: [{name: shown, config: {post_hook: 'copy marts.NAME to x'}}]"
    },
    "a source's location": {
        "models/p.yml": "sources: [{name: o, meta: {external_location: '(from marts.NAME)'}}]"
    },
    "a variable's key": settings("vars: {tables: {NAME: {key: id}}}"),
    "a variable's list": settings("vars: {tables: 'a, marts.NAME'}"),
    "a seed's row": {"seeds/wanted.csv": "name\nNAME\n"}
    | looping("dbt_utils.get_column_values(ref('wanted'), 'name')", "marts.{{ n }}"),
    "a model that lacks its ending": {"models/draft": "select * from {{ ref('NAME') }}"},
    "a script's f-string": {"run.py": "export(f'marts.PREFIX_{name}')"},
    "a script's sum": {"run.py": "export('PREFIX_' + name)"},
    "a shell variable": {"run.sh": "dump marts.PREFIX_$name"},
}


@pytest.mark.parametrize("files", NAMED.values(), ids=NAMED)
@pytest.mark.parametrize("prefix", ["old", "new"])
def test_a_table_is_kept_if_the_name_fits(files, prefix):
    filled = {
        path: text.replace("NAME", "PREFIX_picks").replace("PREFIX", prefix)
        for path, text in files.items()
    }
    assert ("old_picks" in unused(TABLE | filled)) is (prefix == "new")


NODES = "graph.nodes.values()"
LISTED = {
    "the graph's relations": (looping(NODES, "{{ n.schema }}.{{ n.alias }}"), False),
    "the graph's names": (looping(NODES, "{{ ref(n.name) }}"), False),
    "the graph through a macro": (
        operation(f"{{{{ return({NODES}) }}}}") | looping("out(1)", "{{ ref(n.name) }}"),
        False,
    ),
    "the adapter's list": (
        looping("adapter.list_relations_without_caching(this)", "{{ n }}"),
        False,
    ),
    "the catalog": (
        looping("run_query('select * from information_schema.tables')", "marts.{{ n[0] }}"),
        False,
    ),
    "the graph, only described": (looping(NODES, "(select '{{ n.name }}' as id)"), True),
    "a clean-up": (
        operation(f"{{% for n in {NODES} %}} drop table {{{{ n.alias }}}}; {{% endfor %}}"),
        True,
    ),
    "a macro for any table": (operation("select * from {{ ref(n) }}"), True),
    "a loop whose names are known": (
        {"models/old_a.sql": "select 1 as id"} | looping("['a']", "{{ ref('old_' ~ n) }}"),
        True,
    ),
    "a selected tag": (
        {
            "selectors.yml": "selectors: [{name: night, definition: 'tag:night'}]",
            "dbt_project.yml": SETTINGS + "models: {+tags: [night]}",
        },
        True,
    ),
}


@pytest.mark.parametrize(("files", "is_listed"), LISTED.values(), ids=LISTED)
def test_a_template_that_reads_from_a_list_of_tables_keeps_them_all(files, is_listed):
    assert ("old_picks" in unused(TABLE | files)) is is_listed


def test_a_shell_variable_alone_fits_no_name():
    assert "old_picks" in unused(TABLE | {"run.sh": "echo $OLD_PICK_LIST ${A_B}"})


def test_the_entry_of_an_external_table_creates_it():
    tables = "[{name: a}, {name: b, external: {location: there}}]"
    found = unused({"models/p.yml": f"sources: [{{name: lake, tables: {tables}}}]"})
    assert {each for each in found if "lake" in each} == {"source lake.a"}


def test_a_second_entry_for_a_table_that_is_read_has_a_note():
    again = "sources: [{name: old, tables: [{name: boxes, identifier: crates}, {name: trees}]}]"
    notes = {each.asset: each.note for each in listed(FARM | {"models/p.yml": again})}
    assert "only this entry" in notes["source old.boxes"]
    assert not notes["source old.trees"]


def test_a_macro_of_an_installed_package_may_read_a_model(project):
    packages = "packages: [{package: a/kit, name: kit, version: 1.0.0}]"
    kit = {
        "packages.yml": packages,
        "package-lock.yml": packages,
        "dbt_packages/kit/dbt_project.yml": "name: kit\nversion: 1.0.0",
        "dbt_packages/kit/macros/m.sql": "{% macro out() %}{{ ref('old_picks') }}{% endmacro %}",
    }
    project.commit(FARM | TABLE | kit | {"models/idle.sql": "select 1 as id"})
    report = json.loads(project.run("unused", "--format", "json").stdout)
    assert [each["asset"] for each in report["unused"] if each["kind"] == "table"] == ["idle"]


@pytest.mark.parametrize(
    ("identifier", "read", "is_listed"),
    [
        ("var('boxes', 'cases')", "lake.cases", False),
        ("var('boxes', 'cases')", "cases", False),
        ("env_var('BOXES')", "lake.cases", False),
        ("var('boxes', 'cases')", "pond.trees", True),
    ],
)
def test_a_source_whose_identifier_is_a_template_may_be_spelt_out(identifier, read, is_listed):
    table = f'{{name: boxes, identifier: "{{{{ {identifier} }}}}"}}'
    files = {
        "models/p.yml": f"sources: [{{name: lake, tables: [{table}]}}]",
        "models/reader.sql": f"select id from {read}",
    }
    assert ("source lake.boxes" in unused(files)) == is_listed


@pytest.mark.parametrize(
    ("other", "left"),
    [
        ("id", {"picks.kilos"}),
        ("id + kilos", set()),
        ("{{ heavy() }}", set()),
        ("*, id", set()),
    ],
)
def test_another_adapters_version_of_a_macro_may_read_a_column(other, left):
    files = {
        "models/shown.sql": "select {{ key('grade') }} as id from {{ ref('picks') }}",
        "macros/m.sql": "{% macro key(by) %}{{ adapter.dispatch('key')(by) }}{% endmacro %}"
        "{% macro default__key(by) %}id{% endmacro %}{% macro heavy() %}kilos{% endmacro %}"
        f"{{% macro snowflake__key(by) %}}{other}{{% endmacro %}}",
    }
    assert {each for each in unused(files) if each.startswith("picks.")} == left
