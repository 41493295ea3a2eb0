"""One cause is one finding: on the macro, on the edit, or else on the first place that it hits."""

import json

import pytest

from tests.formats.dbt.projects import on
from tests.selection.lakehouse import check, spots

MACRO = "macros/m.sql"
NAMES = "abcde"
SYNTAX, COLUMN, TABLE, CALL = (
    f"compile.{code}" for code in ("syntax", "unknown-column", "unknown-table", "unknown-macro")
)
SOUND = "round({{ x }} / 1.83, 1)"
BRACKET = SOUND[:-1]


def macro(body, more=""):
    return {MACRO: f"{{# Units. #}}\n{{% macro m(x) %}}\n{body}\n{{% endmacro %}}\n{more}"}


def model(argument="'amount'", table="orders", end=""):
    return f"select id,\n  {{{{ m({argument}) }}}} as v{end}\nfrom {{{{ ref('{table}') }}}}\n"


def shop(body=SOUND, names=NAMES, sql=None, **files):
    models = {f"models/{name}.sql": sql or model() for name in names}
    return on("duckdb", None) | macro(body) | models | on("duckdb", None, **files)


def both_ways(files, edits):
    """The results of `breaking`, and of `compile` on the head alone."""
    head = {path: text for path, text in (files | edits).items() if text is not None}
    return check(files, edits), check(head, checks=["compile"])


def faults(result):
    return [spot for spot in spots(result) if spot[0].startswith(("compile.", "file."))]


def underlined(finding):
    return finding.source[finding.span.column - 1 : finding.span.end_column - 1]


@pytest.mark.parametrize("names", ["a", "abc"])
@pytest.mark.parametrize(
    ("body", "rule", "word"),
    [
        (BRACKET, SYNTAX, "("),
        (SOUND + ")", SYNTAX, ")"),
        ("coalesce({{ x }}, 'none)", SYNTAX, "'"),
        ("{{ x }} /* half", SYNTAX, "/"),
        ("round({{ x }} + 1, , 1)", SYNTAX, ","),
        ("{{ lost(x) }}", CALL, "lost"),
        ("{{ x | lost }}", CALL, "lost"),
        ("(select 1 from {{ ref('ordres') }})", TABLE, "ordres"),
    ],
)
def test_a_fault_that_a_macro_writes_is_on_its_line(body, rule, word, names):
    for result in both_ways(shop(names=names), macro(body)):
        assert faults(result) == [(rule, MACRO, 3)]
        (finding,) = [each for each in result.findings if each.rule == rule]
        assert underlined(finding).startswith(word)
        assert f"`m` brings this into {len(names)} model" in finding.message
        assert [(r.span[:2], r.message) for r in finding.related] == [
            ((f"models/{name}.sql", 2), name) for name in names
        ]


def test_a_fault_that_shows_later_in_the_model_is_on_the_macro():
    change, tree = both_ways(shop(), macro("case when {{ x }} > 0 then 1"))
    for result in (change, tree):
        (finding,) = [each for each in result.findings if each.rule.startswith("compile.")]
        assert (finding.span[:2], underlined(finding)) == ((MACRO, 3), "case")
    assert faults(check(shop(), macro(SOUND + " +"))) == [(SYNTAX, MACRO, 3)]


def test_the_innermost_macro_is_at_fault():
    inner = "{{% macro inner(x) %}}\nabs({{{{ x }}}}{}\n{{% endmacro %}}".format
    files = shop() | macro("round({{ inner(x) }})", inner(")"))
    for result in both_ways(files, macro("round({{ inner(x) }})", inner(""))):
        assert faults(result) == [(SYNTAX, MACRO, 6)]


def test_a_mistyped_column_has_its_fix_in_the_macro():
    for result in both_ways(shop(), macro("{{ x }} / amout")):
        assert faults(result) == [(COLUMN, MACRO, 3)]
        assert result.findings[0].offer.after.strip() == "{{ x }} / amount"


@pytest.mark.parametrize(
    ("sql", "rule"),
    [
        (model("'amout'"), COLUMN),
        (model("'abs(amount'"), SYNTAX),
        (model("'amount)'"), SYNTAX),
        (model("'amount,,'"), SYNTAX),
        (model("'abs(amount' | upper"), SYNTAX),
        (model("'amount', 2"), CALL),
        (model("'id'", "narrow"), COLUMN),
        (model(end=", (1"), SYNTAX),
    ],
)
def test_a_fault_of_one_caller_stays_on_the_call(sql, rule):
    files = shop("round({{ x }} / 2) + length(city)", models__narrow_dot_sql="select 1 as id")
    for result in both_ways(files, {"models/c.sql": sql}):
        assert faults(result) == [(rule, "models/c.sql", 2)]


def test_a_column_that_only_one_table_lacks_stays_on_the_call():
    files = shop(models__narrow_dot_sql="select 1 as id") | {
        "models/c.sql": model("'id'", "narrow")
    }
    for result in both_ways(files, macro("{{ x }} + amount")):
        assert faults(result) == [(COLUMN, "models/c.sql", 2)]


def test_one_macro_may_close_what_another_opens():
    files = shop(sql="select {{ m('id') }} {{ shut() }}, , 1 from {{ ref('orders') }}", names="a")
    files |= macro("abs({{ x }}", "{% macro shut() %}){% endmacro %}")
    assert faults(check(files, checks=["compile"])) == [(SYNTAX, "models/a.sql", 1)]


def test_a_macro_that_takes_fewer_arguments():
    edits = {MACRO: "\n{% macro m() %} 1 {% endmacro %}"}
    for result in both_ways(shop(), edits):
        assert faults(result) == [(CALL, MACRO, 2)]


def test_a_generic_test():
    test = "{{% test filled(model, column_name) %}}\nselect * from {{{{ model }}}}\nwhere {}\n{{% endtest %}}".format  # noqa: E501
    listed = "models: [{{name: orders, columns: [{}]}}]".format
    columns = "{name: id, tests: [filled]}, {name: city, tests: [filled]}"
    files = {MACRO: test("({{ column_name }} is null)"), "models/t.yml": listed(columns)}
    files = on("duckdb", None) | files
    for result in both_ways(files, {MACRO: test("({{ column_name }} is null")}):
        assert faults(result) == [(SYNTAX, MACRO, 3)]
        assert "into 2 tests" in result.findings[0].message
    mistyped = check(files, {"models/t.yml": listed(columns.replace("city", "citty"))})
    assert {path for _, path, _ in faults(mistyped)} == {"models/t.yml"}


@pytest.mark.parametrize(
    "text",
    [
        "{% macro m(x) %}\n{{ x }\n{% endmacro %}",
        "{% macro first() %}\n{% macro m(x) %} 1 {% endmacro %}",
    ],
)
def test_an_unreadable_macro_is_not_also_unknown(text):
    other = {"models/f.sql": "select {{ lost() }} as v"}
    for result in both_ways(shop(), {MACRO: text} | other):
        assert [spot[:2] for spot in faults(result)] == [
            ("file.unreadable", MACRO),
            (CALL, "models/f.sql"),
        ]


@pytest.mark.parametrize(("names", "count"), [("abcd", 4), (NAMES, 1)])
def test_a_deleted_macro(names, count):
    for result in both_ways(shop(names=names), {MACRO: None}):
        assert len(faults(result)) == count
        assert faults(result)[0] == (CALL, "models/a.sql", 2)
        assert ("4 more with this cause, in 5 models" in result.findings[0].message) == (count == 1)


@pytest.mark.parametrize(("names", "count"), [("abcd", 4), (NAMES, 1)])
def test_a_deleted_macro_that_other_macros_call(names, count):
    outer = "".join(f"{{% macro {name}() %}} {{{{ m(1) }}}} {{% endmacro %}}\n" for name in names)
    files = shop(names="") | {"macros/outer.sql": outer}
    files |= {f"models/{name}.sql": f"select {{{{ {name}() }}}} as v" for name in names}
    for result in both_ways(files, {MACRO: None}):
        assert faults(result) == [(CALL, "macros/outer.sql", n + 1) for n in range(count)]
        assert underlined(result.findings[0]) == "m"


def test_macros_that_one_edit_deletes():
    macros = "".join(f"{{% macro {name}() %}} 1 {{% endmacro %}}\n" for name in NAMES)
    files = shop(names="") | macro("1", macros)
    files |= {f"models/{name}.sql": f"select {{{{ {name}() }}}} as v" for name in NAMES}
    assert [spot[:2] for spot in faults(check(files, macro("1")))] == [(CALL, MACRO)]
    assert faults(check(files, {MACRO: None})) == [(CALL, "models/a.sql", 1)]


def test_a_deleted_file_of_docs_blocks():
    blocks = "".join(f"{{% docs of_{n} %}} Words. {{% enddocs %}}\n" for n in NAMES)
    entries = "".join(f"- {{name: {n}, description: '{{{{ doc(\"of_{n}\") }}}}'}}\n" for n in NAMES)
    files = shop() | {"models/docs.md": blocks, "models/all.yml": f"models:\n{entries}"}
    assert faults(check(files, {"models/docs.md": None})) == [(CALL, "models/all.yml", 2)]


def test_a_changed_variable():
    settings = "name: shop\nprofile: shop\nvars:\n  days: '{}'\n".format
    files = shop(sql="select {{ var('days') }} as v") | {"dbt_project.yml": settings("5")}
    change, tree = both_ways(files, {"dbt_project.yml": settings("5)")})
    assert faults(change) == [(SYNTAX, "dbt_project.yml", 4)]
    assert len(change.findings[0].related) == len(NAMES)
    assert faults(tree) == [(SYNTAX, "models/a.sql", 1)]


def test_a_renamed_source_keeps_a_change_for_each_table():
    sources = "sources:\n  - name: {}\n    tables:\n".format
    tables = "".join(f"      - name: t_{name}\n" for name in NAMES)
    files = shop(names="") | {"models/s.yml": sources("feed") + tables}
    files |= {
        f"models/{n}.sql": f"select 1 as v from {{{{ source('feed', 't_{n}') }}}}" for n in NAMES
    }
    change, tree = both_ways(files, {"models/s.yml": sources("stream") + tables})
    assert spots(change) == [("change.asset-removed", "models/s.yml", 2)]
    removals = [each for each in change.changes if each.finding]
    assert len(removals) == len(NAMES)
    assert all(each.hash in repr(change.findings) for each in removals)
    assert faults(tree) == [(TABLE, "models/a.sql", 1)]


def test_a_column_that_a_macro_takes_from_many_models():
    files = shop("select 1 as id, 2 as fee", sql="{{ m('') }}")
    files |= {f"models/{n}_fees.sql": f"select fee from {{{{ ref('{n}') }}}}" for n in NAMES}
    result = check(files, macro("select 1 as id"))
    assert spots(result) == [("change.column-removed", MACRO, 3)]
    assert sum(bool(change.broken) for change in result.changes) == len(NAMES)


def test_a_lost_bracket_changes_no_type():
    body = "case when a = 1 then null else trim({{ x }}) end"
    sql = "select safe_cast({{ m('a') }} as integer) as v from {{ source('raw', 'orders') }}"
    files = shop(body, sql=sql, names="a") | on("bigquery", None)
    result = check(files, macro(body.replace(")", "")))
    assert (faults(result), result.changes) == ([(SYNTAX, MACRO, 3)], [])


def test_comments_suppress_on_the_call_and_on_the_macro():
    comment = " -- lakelint: ignore[compile.syntax] it is being mended"
    files = shop(BRACKET) | {"models/a.sql": model(end=comment)}
    result = check(files, checks=["compile"])
    assert (spots(result), result.suppressed) == ([(SYNTAX, MACRO, 3)], 1)
    assert "into 4 models" in result.findings[0].message
    jinja = " {# lakelint: ignore[compile.syntax] it is being mended #}"
    assert spots(check(shop(BRACKET + jinja), checks=["compile"])) == []


def test_an_excluded_macro_hides_no_fault():
    files = shop(BRACKET) | {".lakelint.yaml": "version: 1\nexclude: [macros/**]"}
    assert spots(check(files, checks=["compile"])) == [(SYNTAX, "models/a.sql", 2)]


def test_paths_choose_the_models_that_count():
    (finding,) = check(shop(BRACKET), checks=["compile"], scope=("models/b.sql",)).findings
    assert (finding.span.path, [each.message for each in finding.related]) == (MACRO, ["b"])
    assert faults(check(shop(), macro(BRACKET), scope=("macros",))) == [(SYNTAX, MACRO, 3)]


def test_a_new_caller_of_a_broken_macro_is_new():
    result = check(shop(BRACKET), {"models/f.sql": model()}, new_only=True, whole_record=True)
    assert faults(result) == [(SYNTAX, "models/f.sql", 2)]
    assert [each.span.path for each in result.existing] == [MACRO]


def test_a_fingerprint_outlasts_callers_and_moved_lines():
    def fingerprint(files):
        return check(files, checks=["compile"]).findings[0].fingerprint

    assert fingerprint(shop(BRACKET)) == fingerprint(shop("\n\n" + BRACKET, names="cd"))
    assert fingerprint(shop(BRACKET)) == check(shop(), macro(BRACKET)).findings[0].fingerprint


def test_sarif_has_one_result_with_the_models_related(project):
    project.commit(shop())
    project.write(macro(BRACKET))
    for _ in ("cold", "cached"):
        done = project.run("breaking", "--base", "HEAD", "--format", "sarif")
        (found,) = json.loads(done.stdout)["runs"][0]["results"]
        assert found["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == MACRO
        assert (done.returncode, len(found["relatedLocations"])) == (1, len(NAMES))


@pytest.mark.parametrize(("names", "expected"), [("abcd", 4), ("abcdef", 1)])
def test_many_duplicate_columns_of_one_model_are_one_finding(names, expected):
    listed = ", ".join(f"1 as {name}" for name in names)
    files = on(
        "postgres", f"select {listed}, {listed}", models__other_dot_sql="select 1 as a, 2 as a"
    )
    paths = [finding.span.path for finding in check(files, checks=["compile"]).findings]
    assert paths == ["models/other.sql", *["models/reader.sql"] * expected]
