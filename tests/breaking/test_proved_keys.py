"""The keys that are proved of one query. `p` and `q` have the key `a`, `r` has (`a`, `b`)."""

from itertools import islice

import pytest

from tests.oracle.proved_keys import proof_trials, query_grain

NULLS = "select s.a, s.b from (select distinct a, b from s) s join p on s.b = p.a or "
SUMMED = "select distinct a, sum(b) over (partition by a order by c rows between %s) as b from s"
NUMBERED = "select a from (select a, %s as n from s) x where %s"
POSITION = "row_number() over (partition by a order by b)"
FIRST = f"case when {POSITION} = 1 then 'y' else 'n' end"
MERGED = "select coalesce(p.a, q.a) as a from p full join q on p.a = q.a"
TAGGED = "select a, 1 as b from p union all select a, %s as b from q"


@pytest.mark.parametrize(
    ("key", "query", "sound", "unsound"),
    [
        ("ab", NULLS + "(s.b is null and %s)", "p.a is null", "p.c is true"),
        ("a", SUMMED % "%s and unbounded following", "unbounded preceding", "current row"),
        ("a", NUMBERED % ("%s", "n <= 1"), POSITION, "b"),
        ("a", NUMBERED % (FIRST, "n = %s"), "'y'", "'n'"),
        ("a", NUMBERED % (f"{POSITION} = 1", "%s"), "n", "not n"),
        ("", "select a from s limit 1 %s", "", "percent"),
        ("", "select a from s order by a fetch first 1 rows %s", "only", "with ties"),
        ("a", "select a from s group by %s", "a", "rollup(a), ()"),
        ("a", "select a // 2 as a from s group by %s", "1", "a"),
        ("ab", "select q.a, 1 as b from p %s join q on q.a = p.a", "inner", "left"),
        ("a", MERGED + "%s", "", " and p.b = q.b"),
        ("ab", TAGGED, "2", "1.0"),
        ("a", "select distinct a, (select max(%s)) as b from s", "a", "c"),
    ],
)
def test_only_the_sound_query_has_the_key(key, query, sound, unsound):
    def is_proved(text):
        return query_grain(query % text).of_key(frozenset(key)).is_one_row

    assert is_proved(sound)
    assert not is_proved(unsound)


def test_duckdb_finds_no_repeat_of_a_proved_key():
    """A slice of `python -m benchmarks.proved_keys`."""
    assert [trial for trial in islice(proof_trials(seed=0), 120) if trial.wrong] == []
