"""Every edit of a change is told by some line of the summary, and no line is false."""

import pytest

from lakelint import api
from lakelint.checks.logic import differences
from lakelint.workspace import Workspace
from tests.logic.edits import checkout, rebuilt, replaced, reviewed, shop
from tests.logic.test_overview import INCREMENTAL, summary

PROPERTIES = """models:
- name: m
  columns:
  - name: id
    data_tests: [unique]
exposures:
- {name: dash, type: dashboard, owner: {name: me}, depends_on: ["ref('reader')"]}
"""
MACROS = """{% macro half(c) %}
{{ c }} / 2
{% endmacro %}
{% macro idle(c) %}
{{ c }} + 1
{% endmacro %}"""
LEAF = "select\nid,\nx,\ny,\nz,\nw\nfrom $b"
FILES = shop(
    {
        "m": "select\nid,\nx * 2 as amount,\n{{ half('y') }} as h\nfrom $a",
        "reader": "select id, amount from @m",
        "last": "select reader.amount from @reader",
        "leaf": LEAF,
    },
    **{
        "macros/u.sql": MACROS,
        "models/p.yml": PROPERTIES,
        "models/d.md": "{% docs a %}Old{% enddocs %}",
        "seeds/codes.csv": "code,label\n1,a\n2,b\n",
        "analyses/look.sql": "select 1 as one",
    },
)
FAULTS = [
    ("id,\nx * 2", "id\nx * 2", "a comma is missing"),
    ("select\nid,\nx * 2", "selct\nid,\nx * 2", "`selct` starts no query"),
    ("half('y') }}", "half('y' }}", "cannot read the template"),
    ("id, amount from", "id, amout from", "unknown column `amout`"),
]


def edited(old, new, files=FILES):
    return summary(files, replaced(files, old, new))


def moved(old, new, files=FILES):
    return {new if path == old else path: text for path, text in files.items()}


def with_model(sql):
    return shop({"m": sql})


@pytest.mark.parametrize(("good", "bad", "message"), FAULTS)
def test_a_mended_fault_is_said_and_is_no_other_change(good, bad, message):
    text = summary(replaced(FILES, good, bad), FILES)
    assert "; the change mends" in text.partition("\n")[0]
    assert any(message in line for line in text.splitlines() if "no longer has this error" in line)
    assert "Logic changes" not in text and "removes" not in text and "adds `id`" not in text


@pytest.mark.parametrize(("good", "bad", "message"), FAULTS)
def test_a_new_fault_is_one_error_and_no_logic_change(good, bad, message):
    head = replaced(FILES, good, bad)
    result = reviewed(FILES, head)
    (error,) = (each for each in result.findings if each.severity.value == "error")
    assert message in error.message and result.logic == ()
    assert "mends" not in (text := summary(FILES, head)) and "no change found" not in text
    assert rebuilt(FILES, head)


def test_a_mended_alias_is_no_rename():
    base = with_model("select x as, y from $a")
    text = edited("x as,", "x as v,", base)
    assert "mends 1 error" in text and "renames" not in text and "removes" not in text


def test_entries_that_move_to_another_file_are_no_edited_keys():
    text = summary(
        FILES,
        FILES
        | {
            "models/p.yml": (parts := PROPERTIES.partition("exposures"))[0],
            "models/e.yml": "".join(parts[1:]),
        },
    )
    assert "has entries that move between files" in text and "edited keys" not in text


def test_a_long_excerpt_keeps_what_differs():
    items = ", ".join(f"a_column_with_a_long_name_of_many_words_{n}" for n in range(20))
    text = edited("last)", "final)", with_model(f"select coalesce({items}, last) as v from $a"))
    assert "last) as v" in text and "final) as v" in text


def test_a_removal_beside_an_unrelated_typo_still_breaks():
    result = reviewed(FILES, replaced(FILES, "id, amount from", "id, nothing from"))
    assert {"compile.unknown-column", "change.column-removed"} <= {
        each.rule for each in result.findings
    }


def test_a_mend_says_how_many_errors_it_leaves():
    base = replaced(FILES, "id, amount from", "id, amount, nope, neither from")
    assert "mends 1 error, and leaves 1 in the same files" in edited(" nope,", "", base)
    assert "leaves" not in edited(", nope, neither", "", base)


def test_a_fault_that_stays_or_is_hidden_is_not_mended():
    base = replaced(FILES, "id, amount from", "id, amount, nope from")
    assert "mends" not in edited("nope from", "nope, h from", base)
    assert "mends" not in edited("select id, amount", "selct id, amount", base)
    assert "mends" not in edited("id,\nx * 2", "id\nx * 2", base)


def test_a_mend_further_up_is_said_of_the_reader():
    text = summary(replaced(FILES, "2 as amount", "2 as other"), FILES)
    assert "`reader` no longer has this error: unknown column `amount`" in text


@pytest.mark.parametrize(
    ("old", "new", "lines"),
    [
        (
            "/ 2",
            "/ 3",
            ["`macro half` is edited in `u.sql`; it is called by `m`\n", "+ {{ c }} / 3"],
        ),
        ("+ 1", "+ 5", ["`macro idle` is edited in `u.sql`; no model's SQL", "+ {{ c }} + 5"]),
        ("{% macro idle", "{% macro z() %}1{% endmacro %}{% macro idle", ["`macro z` is added"]),
        ("macro idle", "macro busy", ["`macro idle` is removed", "`macro busy` is added"]),
        (
            "macro idle",
            "macro generate_alias_name",
            ["`macro generate_alias_name` is added", "for every model"],
        ),
        ("{{ c }} + 1", "{# Why. #}{{ c }} + 1", ["Only comments or layout changed: `u.sql`"]),
        ("[unique]", "[unique, {unique: {config: {where: x}}}]", ["Tests added: `unique test"]),
        ("[unique]", "[{unique: {config: {severity: warn}}}]", ["Tests changed", "severity: warn"]),
        ("ref('reader')\"", "ref('leaf')\"", ["+ exposures.dash.depends_on: ref('leaf')"]),
        ("- name: m\n", "- name: m\n  access: public\n", ["+ models.m.access: public"]),
        ("name: b\n", "name: b\n        loaded_at_field: at\n", ["tables.b.loaded_at_field: at"]),
        ("Old{%", "New{%", ["Only descriptions changed: `d.md`"]),
        ("2,b\n", "2,c\n3,d\n", ["(lines: 2 added, 1 removed)"]),
        ("1 as one", "2 as one", ["`look.sql` is edited, and builds no table", "+ select 2"]),
        ("y,\nz", "z,\ny", ["`leaf` has its columns in another order"]),
    ],
)
def test_each_kind_of_edit_is_told(old, new, lines):
    text = edited(old, new)
    assert all(text.count(line) == 1 for line in lines), text
    assert "no change found" not in text and ".name: b" not in text
    assert ("Tests changed" in text) == ("severity" in new)


def test_a_variable_is_named_without_its_value():
    base = replaced(FILES, "profile: shop\n", "profile: shop\nvars: {plain: 4711, fast: true}\n")
    text = edited("4711, fast: true", "4712, fast: false", base)
    assert "Variables changed in `dbt_project.yml`: `plain`" in text and "471" not in text
    assert "Variables turned off in `dbt_project.yml`: `fast`" in text


def test_a_secret_under_any_key_is_hidden():
    text = edited("owner: {name: me}", "owner: {name: me, token: {value: hunter2}}")
    assert "owner.token.value" in text and "hunter2" not in text


def test_moved_renamed_disabled_and_deleted_files_are_told_apart():
    text = summary(FILES, moved("models/leaf.sql", "models/x/leaf.sql"))
    assert "`leaf.sql` is moved from `models` to `models/x`" in text and "Removed" not in text
    renamed = moved("models/leaf.sql", "models/twig.sql")
    assert "- `leaf` is renamed to `twig`" in (text := summary(FILES, renamed))
    assert "new table" not in text and "is removed" not in text
    text = summary(FILES, replaced(renamed, "\nw\n", "\nw + 1 as w\n"))
    assert "is edited and renamed to `twig`" in text and "+ w + 1 as w" in text
    text = summary(FILES, renamed | {"models/twig.sql": "select 1 as other"})
    assert "`leaf` is removed" in text and "`twig` is a new table; it has `other`" in text
    assert "`u.sql` is renamed to `w.sql`" in summary(FILES, moved("macros/u.sql", "macros/w.sql"))
    disabled = replaced(FILES, "select\nid,\nx,", "{{ config(enabled=false) }}\nselect\nid,\nx,")
    assert "`leaf` is disabled" in (text := summary(FILES, disabled)) and "is removed" not in text
    assert "`leaf` is now enabled" in summary(disabled, FILES)
    without = {path: text for path, text in FILES.items() if path != "analyses/look.sql"}
    assert "`look.sql` is deleted" in summary(FILES, without)


def test_files_that_are_not_read_are_named(project):
    project.commit(FILES | {"run.sh": "a"})
    project.write({"run.sh": "b", "etl/job.go": "", "models/new.sql": "select 1 as x"})
    text = api.render(api.check(project.root, base="HEAD", use_cache=False), "markdown")
    assert "not checked: 2 other changed files (`etl/job.go`, `run.sh`)" in text


def test_tables_whose_setting_goes_opposite_ways_are_told_apart():
    properties = "models: [{name: %s, config: {materialized: table}}]"
    base = FILES | {"models/c.yml": properties % "leaf"}
    text = summary(base, base | {"models/c.yml": properties % "last"})
    assert "- models.leaf.config.materialized: table" in text
    assert "+ models.last.config.materialized: table" in text and "Each of" not in text


def test_a_file_that_two_projects_build_is_compared_within_each():
    base = with_model("select x * 2 as v from $a") | {
        "it/dbt_project.yml": "name: it\nprofile: shop\nmodels: {+bind: false}\n",
        "it/packages.yml": "packages: [{local: ../}]",
    }
    text = edited("* 2", "* 3", base)
    assert "with 1 logic change to review" in text and "bind" not in text


@pytest.mark.parametrize(
    ("sql", "old", "new", "said", "unsaid"),
    [
        (
            "with c as (select id, kind from $a) select distinct id, 'x' as kind from c",
            "'x' as kind",
            "c.kind",
            "- 'x' as kind\n+ c.kind",
            "a removed column",
        ),
        ("select 1 as v", "as v", "as v union all select 2", "a union now adds", "computed diff"),
        (
            "with c as (select x + 1 as flag from $a) select flag from c where flag > 0",
            "+ 1",
            "+ 2",
            "`flag` is computed differently, which may also change the rows",
            "- `flag` is computed",
        ),
        ("select x from $a where y", " where y", " t where z", "the filter on `z`", "an input"),
        (
            INCREMENTAL + "select x from $a where x > (select max(x) from {{ this }})",
            "x >",
            "x >=",
            "that picks the rows of an incremental run",
            "rows may be lost",
        ),
    ],
)
def test_the_words_fit_the_edit(sql, old, new, said, unsaid):
    text = summary(with_model(sql), with_model(sql.replace(old, new)))
    assert said in text and unsaid not in text


def test_a_call_that_gains_an_input_is_shown_before_and_after():
    call = "{{ dbt_utils.union_relations([ref('leaf')%s]) }}"
    base, head = (FILES | {"models/all.sql": call % more} for more in ("", ", ref('last')"))
    assert f"- {call % ''}\n+ " in summary(base, head)


def test_the_edited_jobs_are_compared_once(monkeypatch):
    asked, whole = [], differences.differences
    monkeypatch.setattr(
        differences, "differences", lambda *a, **k: asked.append(k) or whole(*a, **k)
    )
    head = replaced(FILES, "x * 2 as amount", "x * 3 as amount")
    head = replaced(head, "'a') }}", "'a') }} where x > 0")
    assert len(Workspace(checkout(FILES, head), use_cache=False).check(["breaking"]).logic) == 2
    assert asked.count({"edited_only": True}) == 1
