"""The words for what an edit does to a table, and their order."""

import pytest

from lakelint.report import View, render
from lakelint.report.logic import entries
from tests.logic.edits import replaced, reviewed, shop

JOINED = "select o.id, p.x from $a o left join @pay p on p.id = o.id"
RANKED = "row_number() over (partition by id order by x)"
NUMBERED = f"with n as (select id, x, {RANKED} as rn from $a) select id, x from n"
GROUPED = "select id, max(y) as y, sum(x) as x from $a group by 1"
PLAIN = "select id, x from $a"


def said(before, after):
    base, head = (shop({"m": sql, "pay": "select id, x, y from $b"}) for sql in (before, after))
    return [
        effect.words for entry in entries(reviewed(base, head).logic) for effect in entry.effects
    ]


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (
            JOINED,
            JOINED.replace("left ", ""),
            "the join to `pay` is now inner (was left), so rows may be lost",
        ),
        (
            JOINED.replace("left", "inner"),
            JOINED,
            "the join to `pay` is now left (was inner), so more rows may appear",
        ),
        (
            JOINED,
            f"{JOINED} and p.y = o.y",
            "the join to `pay` has a new condition, so fewer rows may match",
        ),
        (
            f"{JOINED} and p.y = o.y",
            JOINED,
            "the join to `pay` loses a condition, so rows may be repeated",
        ),
        (JOINED, f"{JOINED} or p.y = o.y", "the join to `pay` matches rows differently"),
        (
            JOINED,
            f"{JOINED} join $b b using (y)",
            "a new inner join to `raw.b`, so rows may be lost or repeated",
        ),
        (PLAIN, f"{PLAIN} qualify {RANKED} = 1", "rows are now deduplicated by `id`"),
        (f"{NUMBERED} where rn = 1", NUMBERED, "rows are no longer deduplicated by `id`"),
        (
            f"{NUMBERED} where rn = 1",
            f"{NUMBERED} where rn = 1".replace("by x", "by x desc"),
            "deduplication by `id` may keep another row",
        ),
        (PLAIN, PLAIN.replace("id", "distinct id"), "duplicate rows are now removed"),
        (
            GROUPED,
            GROUPED.replace("max(y) as y", "y") + ", 2",
            "rows are now also grouped by `y`, so there may be more of them",
        ),
        (
            PLAIN,
            f"{PLAIN} where y in (select y from $b where x > 0)",
            "a new filter on `y`, so rows may be lost",
        ),
        (f"{PLAIN} where y > 0", PLAIN, "the filter on `y` is removed, so more rows may appear"),
        (
            f"{PLAIN} where y > (select 1)",
            f"{PLAIN} where y > (select 2)",
            "the filter on `y` changed",
        ),
        (PLAIN, "select id, x from @pay", "now reads `pay` instead of `raw.a`"),
        (
            PLAIN,
            f"{PLAIN} union all select id, x from @pay where y > 0",
            "a union now adds rows from `pay`",
        ),
        (f"{PLAIN} union {PLAIN}", f"{PLAIN} union all {PLAIN}", "a union now keeps duplicates"),
    ],
)
def test_an_edit_of_rows_is_said_in_words(before, after, words):
    assert said(before, after)[0] == words


def test_a_renamed_cte_is_not_told_beside_a_real_edit():
    sql = "with {0} as (select id, x from $a) select id, x from {0} where x > {1}"
    assert said(sql.format("old", 0), sql.format("new", 1)) == ["the filter on `x` changed"]


def test_a_name_that_a_variable_gives_is_not_said():
    files = shop({"m": PLAIN + " where {{ var('c') }} > 0"})
    files["dbt_project.yml"] += "vars: {c: hidden_name}\n"
    text = render("text", reviewed(files, replaced(files, "> 0", "> 1"))._replace(root="."), View())
    assert "the filter changed" in text and "hidden_name" not in text


def test_keys_and_joins_come_before_an_edit_that_reaches_further():
    models = {"wide": "select x * 2 as v from $a", "keyed": "select md5(id) as k from $a"}
    models |= {f"r{n}": "select v from @wide" for n in range(3)}
    tested = "models: [{name: keyed, columns: [{name: k, data_tests: [unique]}]}]"
    base = shop(models | {"joined": JOINED, "pay": PLAIN}, **{"models/t.yml": tested})
    head = replaced(replaced(replaced(base, "* 2", "* 3"), "md5", "sha1"), "left ", "")
    found = entries(reviewed(base, head).logic)
    assert [entry.subject for entry in found] == ["keyed", "joined", "wide"]
    assert found[0].sentences(1) == ["the key `k` is computed differently"]
    assert found[2].sentences(1) == ["`v` is computed differently"]


def test_a_long_expression_is_cut_down_to_its_differences():
    arms = " ".join(f"when x = {n} then 'v{n}'" for n in range(200))
    base = shop({"m": f"select case {arms} end as v from $a"})
    head = replaced(replaced(base, "'v70'", "'first'"), "'v150'", "'second'")
    lines = entries(reviewed(base, head).logic)[0].diff(1)
    assert len(lines) <= 6
    assert all(word in "".join(lines) for word in ("'v70'", "'first'", "'v150'", "'second'"))


def test_a_table_that_both_sides_read_is_not_said_to_come_or_go():
    through = "with c as (select id, x from @pay) select * from c"
    direct = "select p.id, p.x from @pay p left join $a o on o.id = p.id"
    assert "`pay` is read directly, and no longer through the CTE `c`" in said(through, direct)
    assert not any("a read of" in words for words in said(through, direct))
    assert "a new CTE `c` reads `pay`" in said(direct, through)


def test_a_new_star_does_not_change_the_other_columns():
    before = "select o.id, o.x as v from $a o"
    after = "select o.id, o.x as v, p.* exclude (id, x) from $a o full join @pay p using (id)"
    assert not any("`v`" in words for words in said(before, after))
