"""`impact`, both ways, in a dbt project."""

import pytest

from tests.logic.edits import shop

TESTS = "models:\n  - name: m\n    columns:\n      - {name: v, data_tests: [not_null]}\n"
FILES = shop(
    {
        "m": "select id,\n  x * 2 as v\nfrom $a where y > 0",
        "other": "select id as key, z from $b",
        "wide": "select * from @other o join @m m on o.key = m.id",
        "total": "select sum(v) as total from @wide",
        "outside": "select q from lake.things",
    },
    **{"models/tests.yml": TESTS},
)


@pytest.fixture
def shop_project(project):
    project.write(FILES)
    return project


def test_upstream_follows_values_and_not_filters_or_joins(shop_project):
    assert shop_project.run("impact", "total.total", "--upstream").stdout == (
        "total.total  models/total.sql:1\n"
        "  <- wide.v  models/wide.sql:1\n"
        "    <- m.v  models/m.sql:2\n"
        "      <- source raw.a.x  models/sources.yml:4\n"
        "1 direct, 2 further upstream\n"
    )
    diagram = shop_project.run("impact", "total.total", "--upstream", "--format", "mermaid")
    assert 'n2["m.v"] --> n1' in diagram.stdout


def test_upstream_of_a_table(shop_project):
    found = shop_project.report("impact", "total", "--upstream")["upstream"]
    assert [each["asset"] for each in found] == [
        "wide",
        "other",
        "m",
        "source raw.b",
        "source raw.a",
    ]


def test_a_table_outside_the_repository_is_placed_where_it_is_read(shop_project):
    (found,) = shop_project.report("impact", "outside.q", "--upstream")["upstream"]
    assert (found["asset"], found["column"], found["path"]) == (
        "lake.things",
        "q",
        "models/outside.sql",
    )


@pytest.mark.parametrize("name", ["raw.a.x", "source:raw.a.x", "a.x"])
def test_a_source_goes_by_dbts_names(shop_project, name):
    assert [each["name"] for each in shop_project.report("impact", name)["broken"]] == ["m"]


def test_a_star_carries_the_column_and_tests_can_be_left_out(shop_project):
    assert shop_project.run("impact", "m.v", "--no-tests").stdout == (
        "m.v  models/m.sql:2\n"
        "  -> wide.v  models/wide.sql:1 (star)  copy\n"
        "    -> total.total  models/total.sql:1 (sql)  derived\n"
        "0 direct, 1 further downstream, 0 to revalidate, 1 only passing it on\n"
    )
    answer = shop_project.report("impact", "m.v")
    assert [each["test"] for each in answer["broken"]] == [True]
    assert [each["name"] for each in answer["carried"]] == ["wide"]


MAIL = shop(
    {
        "people": "select 1 as id, 'a' as email, 'b' as email_2",
        "keys": "select\n  md5(email) as key,\n  email as contact,\n  upper(md5(email)) as loud\n"
        "from @people",
        "again": "select key, contact as work_email from @keys",
        "both": "select *, length(email) as n from @people",
        "known": "select id from @people where email is not null and email_2 is not null",
        "paired": "select p.id from @people p join $a a on a.x = p.email",
    }
)


def rows(answer):
    lists = ("broken", "impacted", "revalidate", "carried")
    return {row["route"][-1]: (name, row["kind"]) for name in lists for row in answer[name]}


def test_each_column_that_is_reached_has_a_row_and_a_kind(project):
    project.write(MAIL)
    assert rows(project.report("impact", "people.email")) == {
        "keys.key": ("broken", "derive"),
        "keys.contact": ("broken", "copy"),
        "keys.loud": ("broken", "derive"),
        "both.n": ("broken", "derive"),
        "both.email": ("broken", "copy"),
        "known": ("broken", "filter"),
        "paired": ("broken", "join"),
        "again.key": ("impacted", "derive"),  # A copy of the hash is no copy of the address.
        "again.work_email": ("impacted", "copy"),
    }
    text = project.run("impact", "people.email").stdout
    assert "  -> keys.contact  models/keys.sql:3 (sql)  copy\n    -> again.work_email" in text
    assert "  -> known  models/known.sql:1 (sql)  only a filter\n" in text
    assert (
        '["keys.contact<br>copy"]' in project.run("impact", "people.email", "-f", "mermaid").stdout
    )


def matches(answer):
    return {(each["asset"], each["column"]) for each in answer["matches"]}


def test_a_pattern_shows_the_direct_readers_of_each_match(project):
    project.write(MAIL)
    answer = project.report("impact", "*.*email*")
    emails = {(table, key) for table in ("people", "both") for key in ("email", "email_2")}
    assert matches(answer) == {*emails, ("again", "work_email")}
    filters = [row["route"][0] for row in answer["broken"] if row["name"] == "known"]
    assert filters == ["people.email", "people.email_2"]
    assert matches(project.report("impact", "k*")) == {("keys", None), ("known", None)}
    assert matches(project.report("impact", "ag*.*email", "--upstream")) == {
        ("again", "work_email")
    }
    missed = project.run("impact", "*.*phone*")
    assert (missed.returncode, "no table or known column matches" in missed.stderr) == (2, True)


def test_upstream_shows_each_expression_as_it_is_written(project):
    paid = (
        "with c as (\n  select cents / {{ var('unit', 100) }} as amount, -- whole\n"
        "  id from $a\n),\n"
        "d as (select amount from c union all select -z from $b)\n"
        "select sum(amount) as total from d"
    )
    project.write(shop({"paid": paid, "report": "select total from @paid"}))
    assert project.run("impact", "report.total", "--upstream", "--sql").stdout == (
        "report.total  models/report.sql:1\n"
        "  <- paid.total  models/paid.sql:6\n"
        "       6 | sum(amount) as total\n"
        "       5 | -z\n"
        "       2 | cents / {{ var('unit', 100) }} as amount\n"
        "    <- source raw.a.cents  models/sources.yml:4\n"
        "    <- source raw.b.z  models/sources.yml:5\n"
        "1 direct, 2 further upstream\n"
    )
    assert project.run("impact", "report.total", "--sql").returncode == 2


@pytest.mark.parametrize("item", ["x * 2 as {{ k }}", "{{ k }} * 2 as {{ k }}_v"])
def test_the_expression_of_a_column_that_a_loop_makes(project, item):
    sql = f"{{% set ks = ['y', 'z'] %}}select\n{{% for k in ks %}}\n{item},\n{{% endfor %}}1 as n"
    project.write(shop({"m": f"{sql} from $a"}))
    shown = project.run("impact", "m.z_v" if "_v" in item else "m.z", "--upstream", "--sql").stdout
    assert [line.strip() for line in shown.splitlines() if " | " in line] == [f"3 | {item}"]


@pytest.mark.parametrize("format", ["text", "json", "mermaid"])
@pytest.mark.parametrize(
    "sql",
    [
        "select 'hunter2' as password",
        "with c as (select 'hunter2' as x) select x as password from c",
        "select x as password from $a union all select 'hunter2'",
        "select decrypt(x, '{{ var('k', 'hunt' ~ 'er2') }}') as password from $a",
    ],
)
def test_an_expression_shows_no_secret(project, sql, format):
    project.write(shop({"m": sql, "top": "select password as v from @m"}))
    shown = project.run("impact", "top.v", "--upstream", "--sql", "-f", format).stdout
    assert "password" in shown
    assert "hunter2" not in shown


MACROS = """
{% macro rate() %}100{% endmacro %}
{% macro dollars(x) %}{{ x }} / {{ rate() }}{% endmacro %}
{% macro pair() %}x * {{ rate() }} as high, x - 1 as low{% endmacro %}
{% macro is_paid() %}y > 0{% endmacro %}
"""


@pytest.mark.parametrize(
    ("macro", "written"),
    [
        ("dollars", {("m", "amount"), ("sieve", None)}),
        ("shop.rate", {("m", "amount"), ("sieve", None), ("two", "high")}),
        ("pair", {("two", "high"), ("two", "low")}),
        ("is_paid", {("paid", None)}),
    ],
)
def test_a_macro_stands_for_what_it_writes(project, macro, written):
    inner = "with c as (select id, {{ dollars('x') }} as d from $a) "
    models = {
        "m": f"{inner} select id, d + 1 as amount from c",
        "sieve": f"{inner} select id from c where d > 1",
        "two": "select id, {{ pair() }} from $a",
        "paid": "select id from $a where {{ is_paid() }}",
        "of_amount": "select amount from @m",
        "of_id": "select id from @m",
    }
    project.write(shop(models, **{"macros/all.sql": MACROS}))
    answer = project.report("impact", f"macro:{macro}")
    assert matches(answer) == written
    assert set(rows(answer)) == ({"of_amount.amount"} if ("m", "amount") in written else set())
    assert "did you mean `dollars`" in project.run("impact", "macro:dolars").stderr
