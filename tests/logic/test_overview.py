"""What the summary says of stored rows, additions, settings, packages and tests."""

from lakelint.checks.logic.overview import with_overview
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
    result = with_overview(workspace.check(["breaking"]), workspace.context())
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
    models = {"m": "select {{ dbt_utils.safe_divide('x', 'y') }} as v from $a"}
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
    assert "no change found to data, columns or tests: `dim.sql`" in text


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
        assert "Macros edited in `v.sql`" in text and ("4712" in text) == is_shown
