"""What counts as a reader of a table or a column, besides a query."""

import pytest

from tests.unused.projects import FARM, SETTINGS, unused

PICKS = FARM["models/picks.sql"]
BOTH, KILOS, NEITHER = {"picks.grade", "picks.kilos"}, {"picks.kilos"}, set()
PUBLIC = "{{ config(access='public') }}"


def configured(settings):
    return {"models/picks.sql": f"{{{{ config({settings}) }}}}\n{PICKS}"}


def described(properties):
    return {"models/p.yml": f"models: [{{name: picks, {properties}}}]"}


COLUMNS = {
    "nothing": ({}, BOTH),
    "tests and docs": (
        described("columns: [{name: grade, description: A, data_tests: [not_null]}]")
        | {"tests/t.sql": "select kilos from {{ ref('picks') }}", "NOTES.md": "picks.grade"},
        BOTH,
    ),
    "public": (described("access: public"), NEITHER),
    "contract": (
        described(
            "config: {contract: {enforced: true}}, columns: [{name: id, data_type: int}, "
            "{name: grade, data_type: int}, {name: kilos, data_type: int}]"
        ),
        NEITHER,
    ),
    "a public reader's star": (
        {"models/p.sql": PUBLIC + "select * from {{ ref('picks') }}"},
        NEITHER,
    ),
    "another adapter's setting": (configured("materialized='table', order_by='(grade)'"), KILOS),
    "a folder's setting": (
        {"dbt_project.yml": SETTINGS + "models: {farm: {+bucketed_by: [grade]}}"},
        KILOS,
    ),
    "a key that a run gives": (
        configured("materialized='incremental', unique_key=var('k')"),
        NEITHER,
    ),
    "a hook": (configured("post_hook='alter table {{ this }} add primary key (grade)'"), KILOS),
    "a hook's macro": (
        configured("post_hook='{{ keyed() }}'")
        | {"macros/m.sql": "{% macro keyed() %}create index on {{ this }} (grade){% endmacro %}"},
        KILOS,
    ),
    "a hook that exports": (configured("post_hook=\"copy {{ this }} to 'p.csv'\""), NEITHER),
    "a hook's unknown macro": (configured("post_hook='{{ kit.export(this) }}'"), NEITHER),
    "a run's hook": (
        {"dbt_project.yml": SETTINGS + "on-run-end: [\"select * from {{ ref('picks') }}\"]"},
        NEITHER,
    ),
    "a snapshot": (
        {
            "snapshots/s.yml": "snapshots: [{name: s, relation: ref('picks'), config: "
            "{unique_key: id}}]"
        },
        NEITHER,
    ),
    "a semantic model": (
        {
            "models/s.yml": "semantic_models: [{name: s, model: ref('picks'), measures: "
            "[{name: m, expr: grade}]}]"
        },
        KILOS,
    ),
    "an old metric": (
        {"models/s.yml": "metrics: [{name: m, model: ref('picks'), expression: grade}]"},
        NEITHER,
    ),
    "a BI tool's meta": (
        described("columns: [{name: id, meta: {dimension: {type: number}}}]"),
        NEITHER,
    ),
    "an analysis": ({"analyses/a.sql": "select grade from {{ ref('picks') }}"}, KILOS),
    "an analysis with a star": ({"analyses/a.sql": "select * from {{ ref('picks') }}"}, NEITHER),
    "LookML": (
        {
            "v.view.lkml": "view: v {\n sql_table_name: marts.picks ;;\n dimension: g { "
            "sql: ${TABLE}.grade ;; }\n}"
        },
        KILOS,
    ),
    "Cube": (
        {
            "model/c.yml": "cubes: [{name: c, sql_table: marts.picks, dimensions: [{name: "
            "g, sql: grade, type: string}]}]"
        },
        KILOS,
    ),
    "a Python model": (
        {"models/p.py": "def model(dbt, session):\n    return dbt.ref('picks')\n"},
        NEITHER,
    ),
    "SQL that does not parse": (
        {"models/p.sql": PUBLIC + "select ((( from {{ ref('picks') }}"},
        NEITHER,
    ),
    "a template that does not parse": (
        {"models/p.sql": "{% if %} select * from {{ ref('picks') }}"},
        NEITHER,
    ),
    "an unknown macro": (
        {"models/shown.sql": "select {{ kit.all() }} from {{ ref('picks') }}"},
        NEITHER,
    ),
    "a ruled-out branch": (
        {
            "models/shown.sql": "select id {% if var('audit') %}, grade{% endif %} from {{ "
            "ref('picks') }}"
        },
        KILOS,
    ),
    "a ruled-out star": (
        {
            "models/shown.sql": "select {% if var('audit') %} * {% else %} id {% endif %} "
            "from {{ ref('picks') }}"
        },
        NEITHER,
    ),
    "a disabled model": (
        {"models/p.sql": "{{ config(enabled=false) }} select * from {{ ref('picks') }}"},
        NEITHER,
    ),
    "a query on the side": (
        {
            "models/shown.sql": "{% do run_query('select * from ' ~ ref('picks')) %} select "
            "id from {{ ref('picks') }}"
        },
        NEITHER,
    ),
    "a declared dependency": (
        {"models/shown.sql": "-- depends_on: {{ ref('picks') }}\nselect 1 as id"},
        NEITHER,
    ),
    "a hard-coded name": ({"models/p.sql": PUBLIC + "select grade from marts.picks"}, KILOS),
    "a hard-coded bare name": ({"models/p.sql": PUBLIC + "select grade from picks"}, NEITHER),
    "a script's query": ({"run.py": 'QUERY = "select grade from marts.picks"'}, KILOS),
    "a script's star": ({"run.py": 'QUERY = "select * from marts.picks"'}, NEITHER),
    "a script's built list": ({"run.py": 'QUERY = f"select {wanted} from marts.picks"'}, NEITHER),
    "a script that names only the table": ({"run.py": 'read_sql_table("picks")'}, NEITHER),
    "a script among the analyses": ({"analyses/run.py": 'read_sql_table("picks")'}, NEITHER),
    "a script about another table": ({"run.py": 'QUERY = "select grade from trees"'}, BOTH),
}


@pytest.mark.parametrize(("files", "expected"), COLUMNS.values(), ids=COLUMNS)
def test_readers_of_columns(files, expected):
    assert unused(files) == expected


def shown(template):
    return {"models/shown.sql": f"{template} select 1 as id"}


TABLES = {
    "nothing": ({}, True),
    "its own incremental run": (
        {
            "models/picks.sql": PICKS
            + "{% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}"
        },
        True,
    ),
    "its own upkeep": (configured("post_hook='grant select on {{ this }} to bi'"), True),
    "a test": ({"tests/t.sql": "select * from {{ ref('picks') }}"}, True),
    "a comment": (shown("{# {{ ref('picks') }} #} -- from picks\n"), True),
    "a CTE of its name": (
        shown("with picks as (select 1), b as (select * from picks) from b union all"),
        True,
    ),
    "a computed name": (
        shown("{% for n in run_query('x') %} {{ ref('pi' ~ n) }} {% endfor %}"),
        False,
    ),
    "another computed name": (
        shown("{% for n in run_query('x') %} {{ ref('tr' ~ n) }} {% endfor %}"),
        True,
    ),
    "a name given to an unknown macro": (shown("{{ kit.hub(source_model='picks') }},"), False),
    "a block given to an unknown macro": (
        shown("{% set m %}source_model: picks{% endset %} {{ kit.hub(fromyaml(m)) }},"),
        False,
    ),
    "a name that a disabled model gives to a macro": (
        {"models/p.sql": "{{ config(enabled=false) }} select 1 from {{ pick('picks') }}"},
        False,
    ),
    "a tag of its name": (shown("{{ config(tags=['picks']) }}"), True),
    "an unknown package's namesake": (shown("-- {{ ref('kit', 'picks') }}\n"), False),
    "a look-up": (shown("{% set r = adapter.get_relation('a', 'b', 'picks') %}"), False),
    "a look-up by pattern": (
        shown("{% set r = dbt_utils.get_relations_by_pattern('marts', 'pic%') %}"),
        False,
    ),
    "a variable": (
        {"dbt_project.yml": "name: farm\nprofile: farm\nvars: {rows: \"{{ ref('picks') }}\"}"},
        False,
    ),
    "an operation": (
        {
            "macros/m.sql": "{% macro out() %}{% do run_query('copy ' ~ ref('picks') ~ ' to "
            "x') %}{% endmacro %}"
        },
        False,
    ),
    "a package's disabled namesake": (
        {"dbt_project.yml": SETTINGS + "models: {kit: {picks: {+enabled: false}}}"},
        False,
    ),
    "its materialization": (configured("materialized='external'"), False),
    "a time spine": (described("time_spine: {standard_granularity_column: id}"), False),
    "a script, by its alias": (configured("alias='harvest'") | {"run.sh": "dump harvest"}, False),
    "a package": ({"dbt_project.yml": "name: farm"}, False),
}


@pytest.mark.parametrize(("files", "is_listed"), TABLES.values(), ids=TABLES)
def test_readers_of_tables(files, is_listed):
    found = unused(shown("") | files)
    assert ("picks" in found) is is_listed
    assert not found & {*BOTH, "source raw.crates"}


def test_a_source_is_unused_if_it_is_only_tested():
    tested = "loaded_at_field: at, columns: [{name: a, tests: [unique]}]"
    tables = f"[{{name: crates}}, {{name: trees, {tested}}}]"
    sources = {"models/sources.yml": f"sources: [{{name: raw, tables: {tables}}}]"}
    assert unused(sources) == {*BOTH, "source raw.trees"}
    assert (
        unused(sources | {"analyses/a.sql": "select 1 from {{ source('raw', 'trees') }}"}) == BOTH
    )
    assert unused(sources | {"models/p.sql": PUBLIC + "select 1 as a from raw.trees"}) == BOTH


def test_a_version_is_used_through_the_bare_name_only_if_it_is_the_latest():
    files = {f"models/sizes_v{n}.sql": "select 1 as id, 2 as size" for n in (1, 2)} | {
        "models/p.yml": "models: [{name: sizes, versions: [{v: 1}, {v: 2}]}]",
        "models/p.sql": PUBLIC + "select id from {{ ref('sizes') }}",
    }
    assert unused(files) == {*BOTH, "sizes.v1", "sizes.v2.size"}


@pytest.mark.parametrize("path", ["seeds/trees.csv", "models/trees.sql"])
def test_a_table_may_be_read_through_a_source_of_its_name(path):
    sources = "sources: [{name: raw, schema: elsewhere, tables: [{name: crates}, {name: trees}]}]"
    files = {"models/sources.yml": sources, path: "id\n1" if "csv" in path else "select 1 as id"}
    assert "trees" in unused(files)
    reader = {"models/p.sql": PUBLIC + "select id from {{ source('raw', 'trees') }}"}
    assert unused(files | reader) == BOTH


def test_a_model_that_is_built_from_the_source_of_its_name_is_another_table():
    assert unused({"models/crates.sql": "select id from {{ ref('picks') }}"}) == {*BOTH, "crates"}
