"""What a reviewer is shown of logic changes."""

import pytest

from lakelint.findings import Severity
from lakelint.report import View, render
from tests.logic.edits import replaced, reviewed, shop
from tests.report.results import finding

SEEN = (
    "models:\n  - {name: total, config: {access: public}}\n"
    "  - {name: m, columns: [{name: v, data_tests: [not_null,\n"
    "      {accepted_values: {values: [1]}}]}]}\n"
    "exposures: [{name: board, type: dashboard, depends_on: [ref('total')]}]\n"
)
FILES = shop(
    {"m": "select id,\n  x * 2 as v from $a", "total": "select sum(v) as total from @m"},
    **{"models/seen.yml": SEEN},
)


def shown(format, old, new, files=FILES):
    return render(format, reviewed(files, replaced(files, old, new))._replace(root="."), View())


def test_the_terminal_shows_the_edit_and_who_sees_it():
    assert shown("text", "x * 2", "x * 3").startswith(
        "models/m.sql:2:3: logic m: `v` is computed differently\n"
        "   - x * 2 as v\n"
        "   + x * 3 as v\n"
        "   = reaches 1 table and 1 dashboard\n\n"
        "May differ in 1 dashboard: exposure board.\n"
        "May differ in 1 public table: total.\n"
    )


def test_the_summary_has_the_edit_then_who_sees_it():
    text = shown("markdown", "x * 2", "x * 3")
    parts = ("```diff\n- x * 2 as v\n+ x * 3 as v\n```", "`exposure board`")
    assert sorted(parts, key=text.index) == list(parts)
    assert "mermaid" not in text


def test_a_macro_that_many_models_use_is_one_entry():
    models = {f"m{n}": f"select {{{{ vat('x{n}') }}}} as v from $a" for n in range(30)}
    files = shop(models, **{"macros/v.sql": "{% macro vat(x) %}{{ x }} * 1.2{% endmacro %}"})
    text = shown("text", "1.2", "1.1", files)
    assert text.count(" logic ") == 1
    assert "macro shop.vat, in m0, m1, m10, m11 and 26 more: `v` is computed differently" in text


def test_an_edit_is_shown_as_it_is_written():
    sql = "{% set k = 2 %}select {{ vat('x') }} -- why\n + {{ k }} * {{ var('rate') }} as v from $a"
    macro = {"macros/v.sql": "{% macro vat(x) %}{{ x }} * 1.2{% endmacro %}"}
    files = shop({"m": sql}, **macro)
    files["dbt_project.yml"] += "vars: {rate: 77}\n"
    written = "{{ vat('x') }} + {{ k }} * {{ var('rate') }} as v"
    edited = shown("text", "\n + ", "\n - ", files)
    assert (
        f"logic m: `v` is computed differently\n   - {written}\n   + {written.replace('+', '-')}\n"
        in edited
    )
    for old, new, cause in (
        ("77", "88", "var rate"),
        ("1.2", "1.1", "macro shop.vat"),
        ("k = 2", "k = 33", "set k"),
    ):
        text = shown("text", old, new, files)
        assert (
            f"logic {cause}, in m: `v` is computed differently\n     {written}\n" in text
            and new not in text
        )


def test_a_macro_that_gains_a_clause_is_not_shown_as_a_new_call():
    macro = {"macros/v.sql": "{% macro all_of(t) %}select x from {{ t }}{% endmacro %}"}
    files = shop({"m": "{{ all_of(source('raw', 'a')) }}"}, **macro)
    text = shown("markdown", "{{ t }}", "{{ t }} where x > 1", files)
    assert "```diff\n  {{ all_of(source('raw', 'a')) }}\n```" in text


def test_a_string_of_one_backslash_hides_no_edit_and_makes_none():
    files = shop({"m": "select replace(y, '\\', '--') as p, x / 100 as v from $a"})
    assert "+ x / 1000 as v" in shown("text", "100", "1000", files)
    assert " logic " not in shown("text", "as v from", "AS v FROM", files)


def test_tests_are_counted_unless_they_are_all_that_breaks():
    text = shown("text", "2 as v", "2 as w")
    assert "tests: 2 broken" in text and "not_null" not in text
    alone = replaced(FILES, "sum(v)", "sum(id)")
    assert "broken: not_null test of m.v" in shown("text", "2 as v", "2 as w", alone)


@pytest.mark.parametrize("format", ["text", "markdown", "json"])
def test_an_expression_is_masked_and_stays_text(format):
    edit = "f('postgres://me:hunter2@host/db', password='hunter2', '\x1b[2J\n```\n##[error]')"
    text = shown(format, "x * 2", edit)
    assert "postgres://" in text
    assert not any(part in text for part in ("hunter2", "\x1b", "##[error", "\n```\n##"))


def test_of_all_warnings_only_duplicated_rows_come_before_the_logic_changes():
    result = reviewed(FILES, replaced(FILES, "x * 2", "x * 3"))._replace(root=".")
    for rule, is_first in (("change.duplicate-rows", True), ("compile.not-analysed", False)):
        warning = finding(severity=Severity.WARNING)._replace(rule=rule)
        text = render("markdown", result._replace(findings=[warning]), View())
        assert (text.index(rule) < text.index("### Logic changes")) == is_first
