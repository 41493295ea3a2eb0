"""What the summary says of stored rows, additions, settings, packages and tests."""

import pytest

from lakelint import api
from lakelint.report import View, render
from lakelint.workspace import Workspace
from tests.logic.edits import checkout, replaced, shop

INCREMENTAL = "{{ config(materialized='incremental') }}"
SNAPSHOT = (
    "{% snapshot kept %}{{ config(unique_key='k', strategy='check', check_cols='all') }}"
    "select k from {{ ref('dim') }}{% endsnapshot %}"
)
FILES = shop(
    {
        "dim": "select md5(id) as k, x from $a",
        "between": "select k from @dim",
        "facts": INCREMENTAL + "select k from @between",
        "apart": INCREMENTAL + "select x from @dim",
    },
    **{"snapshots/kept.sql": SNAPSHOT},
)


def summary(base, head, format="markdown"):
    workspace = Workspace(checkout(base, head), use_cache=False)
    result = workspace.check(["breaking"], overview=True)
    return render(format, result._replace(root="."), View())


def test_the_tables_that_hold_old_values_are_named_with_the_command():
    head = replaced(FILES, "md5", "sha1")
    for format in ("markdown", "text"):
        text = summary(FILES, head, format)
        assert "1 incremental table and 1 snapshot hold the old values" in text
        assert "dbt build --full-refresh --select dim between facts\n" in text
        assert "apart" not in text


def test_no_refresh_is_asked_where_no_rows_are_kept():
    base = shop({"m": "select x * 2 as v from $a"})
    assert "refresh" not in summary(base, replaced(base, "2", "3"))


def test_added_models_columns_and_tests_are_named():
    head = replaced(FILES, "k, x from", "k, x, x / 5 as tax from")
    head["models/new.sql"] = "select k, count(*) as n from {{ ref('dim') }} group by 1"
    head["models/t.yml"] = "models: [{name: dim, columns: [{name: k, data_tests: [unique]}]}]"
    text = summary(FILES, head)
    assert "- `dim` adds `tax`\n  ```diff\n  + x / 5 as tax\n" in text
    assert "- `new` is a new table, made from `dim`; it groups by `k`" in text
    assert "Tests added: `unique test of dim.k`" in text
    assert "Tests removed: `unique test of dim.k`" in summary(head, FILES)
    assert "Logic changes" not in text


def test_a_package_upgrade_names_what_it_reaches():
    models = {"m": "select {{ dbt_utils.slugify('x') }} as v from $a"}
    models |= {"reader": "select v from @m", "other": "select x from $a"}
    packages = "packages: [{package: dbt-labs/dbt_utils, version: 1.1.1}]"
    base = shop(models, **{"packages.yml": packages})
    text = summary(base, replaced(base, "1.1.1", "1.3.0"))
    assert "package dbt_utils, in `m`: **its version goes from `1.1.1` to `1.3.0`**" in text
    assert "Reaches 1 table (`reader`)" in text and "other" not in text


def test_a_setting_is_shown_as_written_and_masked():
    hook = "{{ config(pre_hook=\"attach 'postgres://me:hunter2@host/db' as one\") }}"
    base = shop({}, **{"models/m.sql": hook + "select 1 as x"})
    text = summary(base, replaced(base, "as one", "as two"))
    assert "the setting `pre" in text and "hunter2" not in text
    edited = summary(FILES, FILES | shop({"dim": INCREMENTAL + "select md5(id) as k, x from $a"}))
    assert "+ materialized='incremental'" in edited


def test_an_edit_that_changes_nothing_is_said_to():
    text = summary(FILES, replaced(FILES, "select md5", "-- Why.\nselect md5"))
    assert "Only comments or layout changed: `dim.sql`" in text
    text = summary(FILES, replaced(FILES, "k, x from", "k, x as x from"))
    assert "`dim.sql` is edited, with no change found to data, columns or tests" in text


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("description: Old} # Why.\n#", "Only comments or layout changed: `m.yml`"),
        ("description: New", "Only descriptions changed: `m.yml`"),
        ("description: Old, columns: [{name: x, description: X}]", "Only descriptions changed"),
        ("description: New, meta: {owner: me}", "Only descriptions and `meta` changed"),
        ("description: Old, config: {tags: [a]}", "`m.yml` has edited tags"),
    ],
)
def test_the_kind_of_an_edit_to_properties_is_named(entry, words):
    properties = "models:\n- {name: m, description: Old}"
    base = shop({"m": "select 1 as x"}, **{"models/m.yml": properties})
    text = summary(base, replaced(base, "description: Old", entry))
    assert words in text and "no change found" not in text


def test_stored_descriptions_are_told_once():
    properties = "models: [{name: m, description: Old, config: {persist_docs: {relation: true}}}]"
    base = shop({"m": "select 1 as x"}, **{"models/m.yml": properties})
    text = summary(base, replaced(base, "Old", "New"))
    assert "`m` has edited descriptions" in text and "m.yml" not in text


@pytest.mark.parametrize("config", ["config(tags=['hourly'])", "config({'tags': ['hourly']})"])
@pytest.mark.parametrize("column", ["1 as x", "{{ other.unknown() }} as x"])
def test_edited_tags_are_shown(config, column):
    base = shop({"m": f"{{{{ {config} }}}}\nselect {column}"})
    text = summary(base, replaced(base, "hourly", "daily"))
    assert "`m.sql` has edited tags" in text and "['daily']" in text
    assert "Logic changes" not in text and "no change found" not in text
    assert "tags" not in summary(base, replaced(base, "['hourly']", '[ "hourly" ]'))


def test_a_setting_of_several_lines_is_no_unknown_code():
    config = "{{ config(\nmaterialized='incremental',\n) }}\nselect {{ other.unknown() }} as x"
    base = shop({"m": config})
    head = replaced(base, "',\n", "',\npartition_by={\n'field': 'x',\n},\n")
    assert "`partition_by` is added" in summary(base, head)
    assert "can be followed" not in summary(base, head)
    assert "can be followed" in summary(base, replaced(head, "unknown", "another"))


def test_a_new_table_has_no_stored_rows():
    head = replaced(FILES, "md5", "sha1") | shop({"new": INCREMENTAL + "select k from @dim"})
    assert "1 incremental table stay as they are until a full refresh: `facts`\n" in summary(
        FILES, head
    )


@pytest.mark.parametrize(
    ("value", "is_refused"), [("false", True), ('"{{ true if false else none }}"', False)]
)
def test_no_command_is_given_for_tables_that_ignore_it(value, is_refused):
    base = replaced(FILES, "profile: shop\n", f"profile: shop\nmodels:\n  +full_refresh: {value}\n")
    text = summary(base, replaced(base, "md5", "sha1"))
    assert ("lift that setting: `facts`" in text) == is_refused
    assert ("dbt build" in text) != is_refused


def test_a_column_that_stored_rows_lack_gets_advice_that_fits():
    text = summary(FILES, replaced(FILES, "select x from", "select x, k from"))
    assert "What to do: plan a full refresh" in text and "qualify" not in text


def test_removals_come_first_and_a_rename_is_none():
    base = shop({"m": "select id, x * 2 as v, x, y from $a", "gone": "select x from $a"})
    text = summary(base, shop({"m": "select id as key, x * 3 as v, x from $a"}))
    assert "with 2 removals and 1 logic change to review" in text
    assert "### Removed\n\n- `gone` is removed\n- `m` removes `y`\n" in text
    assert text.index("### Removed") < text.index("### Logic changes")
    assert "renames `id` to `key`" in text


@pytest.mark.parametrize(("name", "is_shown"), [("rate", True), ("api_token", False)])
def test_an_entry_shows_the_edit_of_its_macro_or_variable(name, is_shown):
    macro = f"{{% macro {name}() %}}\n4711\n{{% endmacro %}}"
    for base in (
        shop({"m": f"select {{{{ {name}() }}}} as v from $a"}, **{"macros/v.sql": macro}),
        shop({"m": f"{{% set {name} = 4711 %}}\nselect {{{{ {name} }}}} as v from $a"}),
    ):
        entry = summary(base, replaced(base, "4711", "4712")).partition("Reaches")[0]
        assert ("4712" in entry) == is_shown


def test_only_a_removal_that_is_read_gets_a_waiver_command():
    base = shop({"m": "select id, x, y from $a", "reader": "select x from @m"})
    for format in ("markdown", "text"):
        assert "waive" not in summary(base, replaced(base, ", y", ""), format)
        assert "lakelint waive" in summary(base, replaced(base, ", x", ""), format)


def test_a_macros_edit_is_shown_unless_it_may_be_a_secret():
    for name, is_shown in (("rate", True), ("api_token", False)):
        macro = f"{{% macro {name}() %}}\n4711\n{{% endmacro %}}"
        base = shop({"m": f"select {{{{ {name}() }}}} as v from $a"}, **{"macros/v.sql": macro})
        text = summary(base, replaced(base, "4711", "4712"))
        assert f"`macro {name}` is edited in `v.sql`" in text and ("4712" in text) == is_shown


def test_a_column_called_tags_is_no_tag():
    base = shop({"m": "select x from $a where (tags = 'one')"})
    assert "edited tags" not in summary(base, replaced(base, "one", "two"))


@pytest.mark.parametrize(
    ("test", "is_key"),
    [("dbt_expectations.expect_column_values_to_be_unique", True), ("not_null", False)],
)
def test_any_test_of_uniqueness_makes_a_key(test, is_key):
    properties = f"models: [{{name: m, columns: [{{name: k, data_tests: [{test}]}}]}}]"
    base = shop({"m": "select md5(id) as k from $a"}, **{"models/m.yml": properties})
    assert ("the key `k`" in summary(base, replaced(base, "md5", "sha1"))) == is_key


def test_the_python_api_gives_the_whole_summary(project):
    project.commit(FILES)
    project.write({"models/new.sql": "select 1 as x"})
    result = api.check(project.root, base="HEAD", use_cache=False)
    assert "`new` is a new table" in api.render(result, "markdown")
