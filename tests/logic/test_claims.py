"""The summary claims an effect only where it holds, and leaves no edited file unmentioned."""

import pytest

from lakelint import api
from lakelint.findings.logic import Rewrite
from lakelint.report.excerpts import diff_lines
from tests.logic.edits import PROJECT, replaced, shop
from tests.logic.test_effects import said
from tests.logic.test_overview import summary

SWITCH = "{{ config(enabled=var('on', true)) }}\n"
PLAIN = "select id, x from $a"


def edited(files, old, new):
    return summary(files, replaced(files, old, new))


def test_a_model_that_gains_a_switch_is_not_new():
    base = shop({"m": PLAIN, "n": PLAIN, "r": "select id from @m"})
    text = summary(base, base | shop({"m": SWITCH + PLAIN, "n": SWITCH + PLAIN}))
    assert "Each of `m`, `n` gains the setting `enabled`" in text
    assert "+ enabled=var('on', true)" in text
    assert "new table" not in text


def in_folder(folder, files):
    return {f"{folder}/{path}": text for path, text in files.items()}


def test_a_moved_project_has_no_new_tables():
    files = shop({"m": PLAIN})
    text = summary(in_folder("one", files), in_folder("two", files))
    assert "is moved from" in text
    assert "new table" not in text
    assert "not compared" not in text


def test_entries_of_columns_are_told_both_ways():
    entry = "models:\n- name: m\n  columns:\n  - name: id\n"
    few, more = (shop({"m": PLAIN}, **{"models/p.yml": entry + c}) for c in ("", "  - name: x\n"))
    assert "`p.yml` no longer lists `m.x`" in summary(more, few)
    assert "`p.yml` now lists `m.x`" in summary(few, more)


def test_the_properties_of_a_new_table_are_mentioned():
    base = shop({"m": PLAIN})
    head = base | shop({"n": PLAIN}, **{"models/p.yml": "models:\n- name: n\n"})
    assert "`p.yml` has edited entries: `n`" in summary(base, head)


def test_a_file_that_stays_unreadable_is_mentioned():
    assert "p.yml" in edited(shop({"m": PLAIN}, **{"models/p.yml": "models: [one"}), "[one", "[two")


@pytest.mark.parametrize(
    ("grouping", "reader", "effect"),
    [
        ("", "$b b left join c on c.id = b.id", ", within the CTE `c`, which is only left-joined"),
        ("", "$b b join c on c.id = b.id", ", so rows may be lost or repeated"),
        ("", "c", ", so rows may be lost or repeated"),
        ("group by 1", "c", ", before the rows are grouped, so aggregates may differ"),
    ],
)
def test_a_join_is_placed_where_its_effect_is_uncertain(grouping, reader, effect):
    sql = f"with c as (select a.id from $a a JOIN {grouping}) select c.id from {reader}"
    after = sql.replace("JOIN", "join @pay p on p.id = a.id")
    assert said(sql.replace("JOIN", ""), after) == [f"a new inner join to `pay`{effect}"]


@pytest.mark.parametrize(("item", "is_finer"), [("min(x)", False), ("id + 1", True)])
def test_grouping_by_an_aggregate_is_not_said_to_add_rows(item, is_finer):
    inner = f"(select id, {item} as z from $a group by id) u"
    words = said(*(f"select {keys} from {inner} group by {keys}" for keys in ("id", "id, z")))
    assert ("there may be more" in words[0]) is is_finer
    assert "`z`" in words[0]


@pytest.mark.parametrize(
    ("settings", "rest", "edit", "is_stale"),
    [
        ("unique_key='id'", "", "x * 3 as v from", False),
        ("unique_key='id'", "", "x * 2 as v from $b b, ", True),
        ("unique_key='id'", "{% if is_incremental() %}where x > 1{% endif %}", "x as v from", True),
        ("unique_key='id', incremental_strategy='append'", "", "x * 3 as v from", True),
        ("unique_key='id', merge_update_columns=['id']", "", "x * 3 as v from", True),
        ("", "", "x * 3 as v from", True),
    ],
)
def test_rows_that_each_run_overwrites_are_not_stale(settings, rest, edit, is_stale):
    config = f"{{{{ config(materialized='incremental', {settings}) }}}}"
    sides = (f"{config} select a.id, {own} $a a {rest}" for own in ("x * 2 as v from", edit))
    text = summary(*(shop({"m": sql}) for sql in sides))
    assert ("--full-refresh" in text) is is_stale
    assert ("overwrites by key" in text) is not is_stale


@pytest.mark.parametrize(("upstream", "is_moved"), [("x * 2", True), ("x * 3", False)])
def test_an_expression_that_moves_upstream_is_said_to_come_from_there(upstream, is_moved):
    head = shop({"up": f"select id, {upstream} as v from $a", "m": "select id, v from @up"})
    text = summary(shop({"m": "select id, x * 2 as v from $a"}), head)
    assert ("`v` now comes from `up`" in text) is is_moved
    assert ("computed differently" in text) is not is_moved


def test_renames_and_removed_tests_come_before_additions():
    tests = "models:\n- name: z\n  columns:\n  - {name: id, data_tests: [unique]}\n"
    base = shop({"z": "select id, x * 2 as was from $a"}, **{"models/p.yml": tests})
    head = replaced(replaced(base, "as was", "as now"), ", data_tests: [unique]", "")
    text = summary(base, head | shop({f"a{n}": f"select {n} as c{n}" for n in range(12)}))
    assert max(text.index("renames `was`"), text.index("Tests removed")) < text.index("new table")


def test_one_change_of_type_in_many_tables_is_one_paragraph():
    readers = {f"r{n}": f"select id from @m{n}" for n in range(3)}
    base, head = (
        shop(readers | {f"m{n}": f"select cast(id as {kind}) as id from $a" for n in range(3)})
        for kind in ("bigint", "text")
    )
    text = summary(base, head)
    assert "3 possibly breaking schema changes" in text.splitlines()[0]
    assert "`id` changes from bigint to string in 3 tables" in text
    assert "Read by 3 consumers: `r0`, `r1`, `r2`" in text
    alone = summary(base, base | {"models/m0.sql": head["models/m0.sql"]})
    assert "| may break | `r0`" in alone
    assert "| broken |" not in alone


def test_the_edited_key_that_applies_to_every_model_is_named():
    base = shop({"m": PLAIN})
    text = summary(base, base | {"dbt_project.yml": PROJECT + "on-run-start: ['set a = 1']\n"})
    assert "every model changed: `on-run-start` in `dbt_project.yml`" in text


def test_another_compute_warehouse_is_not_other_storage():
    files = shop({"m": "{{ config(snowflake_warehouse='big') }}" + PLAIN}, "snowflake")
    text = edited(files, "big", "small")
    assert "another compute warehouse" in text
    assert "stored differently" not in text


def test_an_arm_that_leaves_a_comment_is_an_added_arm():
    sql = "{# select {{ one() }} as k union all #} select {{ two() }} as k"
    macros = "{% macro one() %}1{% endmacro %}{% macro two() %}2{% endmacro %}"
    base, head = (
        shop({"m": own}, **{"macros/u.sql": macros})
        for own in (sql, sql.replace("{#", "").replace("#}", ""))
    )
    text = summary(base, head)
    assert "a union now adds rows" in text
    assert "computed differently" not in text


def test_an_excerpt_keeps_the_space_before_added_words():
    before = " and ".join(f"column_{n} = f({n})" for n in range(30))
    assert "f(29) and more" in " ".join(diff_lines([Rewrite(before, f"{before} and more")]))


def test_a_public_table_is_not_said_to_reach_nothing():
    public = {"models/p.yml": "models: [{name: m, config: {access: public}}]"}
    sql = {"m": "select x * 2 as v from $a"}
    assert "may have some elsewhere" in edited(shop(sql, **public), "x * 2", "x * 3")
    assert "Reaches nothing else" in edited(shop(sql), "x * 2", "x * 3")


@pytest.mark.parametrize(
    ("item", "is_null"), [("null", True), ("cast(null as int)", True), ("nullif(x, 0)", False)]
)
def test_a_removed_column_that_was_always_null_is_told_so(item, is_null):
    text = edited(shop({"m": f"select id, {item} as v from $a"}), f", {item} as v", "")
    assert "`m` removes `v`" in text
    assert ("held only nulls" in text) is is_null


@pytest.mark.parametrize(("arm", "is_moved"), [("two", True), ("one", False)])
def test_an_arm_that_moves_upstream_is_not_said_to_be_lost(arm, is_moved):
    union = "select id from @one union all select id from @"
    base = shop({"one": "select id from $a", "two": "select id from $b", "m": union + "two"})
    text = summary(base, base | shop({"up": union + arm, "m": "select id from @up"}))
    assert ("no longer reads `two` here, but `up` does" in text) is is_moved
    assert ("no longer adds rows" in text) is not is_moved


def test_an_edit_inside_a_set_block_is_shown_in_place_of_its_tag():
    model = (
        "{% set more %}\n, id + 1 as a\n, x * 2 as b\n{% endset %}\nselect id {{ more }} from $a"
    )
    text = edited(shop({"m": model}), "x * 2", "x * 3")
    assert "- , x * 2 as b\n+ , x * 3 as b" in text
    assert "id + 1" not in text


FIRST = "select id from $a qualify %s() over (partition by id order by x) = 1"


@pytest.mark.parametrize(
    ("sql", "work"),
    [
        ("select distinct id from $a", "removes duplicate rows"),
        (FIRST % "row_number", "deduplicates by `id`"),
        (FIRST % "dense_rank", "keeps the rows that rank first"),
        ("with c as (select distinct id from $b) select id from $a join c using (id)", ""),
        ("select id from $a join (select distinct id from $b) c using (id)", ""),
        ("select distinct id from $a union all select id from $b", ""),
        (f"with c as ({FIRST % 'row_number'}) select id from $b join c using (id)", ""),
    ],
)
def test_only_the_final_select_of_a_new_table_is_said_to_drop_duplicates(sql, work):
    text = summary(shop({}), shop({"m": sql}))
    assert "is a new table" in text
    assert work in text
    assert ("duplicate" in text) is ("duplicate" in work)


def test_deleted_files_that_are_not_read_are_called_deleted(project):
    project.commit(shop({"m": PLAIN}) | {"a.sh": "a", "b.sh": "b"})
    project.write({"b.sh": "c", "models/m.sql": "select 1 as id, 2 as x"})
    (project.root / "a.sh").unlink()
    text = api.render(api.check(project.root, base="HEAD", use_cache=False), "markdown")
    assert "1 other changed file (`b.sh`) and 1 deleted file (`a.sh`)" in text


@pytest.mark.parametrize(("value", "is_read"), [("two", True), ("*nowhere", False)])
def test_nothing_is_claimed_of_the_content_of_yaml_that_does_not_parse(value, is_read):
    entry = "models:\n- name: m\n  description: one\n  config: {materialized: table}\n"
    model = "{{ config(persist_docs={'relation': true}) }}" + PLAIN
    text = edited(shop({"m": model}, **{"models/p.yml": entry}), ": one", f": {value}")
    assert ("edited descriptions" in text) is is_read
    assert ("cannot parse" in text) is not is_read
    assert "materialized" not in text


@pytest.mark.parametrize(
    ("other", "effect"),
    [
        ("@pay", " from the final select, but that table is still joined elsewhere"),
        ("$b", ", so more rows may appear"),
    ],
)
def test_a_removed_join_is_placed_if_its_table_is_still_joined(other, effect):
    sql = f"with c as (select a.id from $a a join {other} o on o.id = a.id) select c.id from c"
    words = said(f"{sql} join @pay p on p.id = c.id", sql)
    assert words == [f"the inner join to `pay` is removed{effect}"]


@pytest.mark.parametrize(("kind", "is_changed"), [("varchar(9)", False), ("{{ varchar() }}", True)])
def test_a_type_that_only_spells_the_name_of_a_macro_does_not_change(kind, is_changed):
    types = f"{{x: '{{% if target.type %}}{kind}{{% endif %}}'}}"
    files = {
        "seeds/s.csv": "x\na\n",
        "seeds/p.yml": f"seeds: [{{name: s, config: {{column_types: {types}}}}}]",
        "macros/u.sql": "{% macro varchar() %}varchar(1){% endmacro %}",
    }
    text = edited(shop({"m": "select x from @s"}, **files), "varchar(1)", "varchar(2)")
    assert ("`column_types` changed" in text) is is_changed


@pytest.mark.parametrize(
    ("other", "hint"), [("question_id", "question_id"), ("id", "question_required")]
)
def test_a_rename_hint_prefers_the_name_that_only_loses_a_prefix(other, hint):
    old = "question_item__question__question_id"
    base = shop({"m": f"select 1 as {old}", "r": f"select {old} from @m"})
    head = base | shop({"m": f"select 2 as question_required, 3 as {other}"})
    assert f"(renamed to `{hint}`?)" in summary(base, head)
