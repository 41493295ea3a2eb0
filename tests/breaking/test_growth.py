"""Inputs whose cost once grew faster than their size. The tests count work, and time nothing."""

import re
import sys
from functools import partial

import pytest

from benchmarks import make_dashboard_extremes, make_dbt_extremes
from lakelint.checks.breaking.funnels import Funnels
from lakelint.graph.walk import Walker
from lakelint.sql.select_list import TOO_WIDE
from lakelint.sql.usage import MOST_HINTS
from lakelint.workspace import Workspace


def checked(folder):
    with Workspace.open(str(folder), base="HEAD") as workspace:
        return workspace.check()


def calls_of(work):
    """How many Python functions it calls."""
    re.purge()  # Or patterns that an earlier run compiled would come free.
    count = 0

    def note(frame, event, argument):
        nonlocal count
        count += event == "call"

    sys.setprofile(note)
    try:
        work()
    finally:
        sys.setprofile(None)
    return count


def consumers_of(change):
    tiers = (change.broken, change.impacted, change.revalidate)
    return [[(*each[:4], each.route, *each[5:]) for each in tier] for tier in tiers]


@pytest.mark.parametrize(
    ("write", "size"),
    [
        (make_dashboard_extremes.write_explores, 20),
        (make_dbt_extremes.write_renames, 100),
        (partial(make_dbt_extremes.write_self_joins, join="natural join"), 4),
    ],
)
def test_four_times_the_input_takes_at_most_five_times_the_calls(
    write, size, tmp_path, monkeypatch
):
    calls = []
    for count in (size + 1, size, 4 * size):  # The first run loads the modules.
        monkeypatch.setenv("LAKELINT_CACHE_DIR", str(tmp_path / f"cache_{count}"))
        write(folder := tmp_path / str(count), count)
        calls.append(calls_of(partial(checked, folder)))
    assert calls[1] < calls[2] <= 5 * calls[1]


def test_the_readers_of_a_union_are_walked_once_for_all_its_arms(tmp_path, monkeypatch):
    make_dbt_extremes.write_union_by_macro(tmp_path, 12)
    walked, steps = [], Walker.steps

    def noting(self, visit, **options):
        walked.append(visit.label)
        return steps(self, visit, **options)

    monkeypatch.setattr(Walker, "steps", noting)
    changes = {each.asset: each for each in checked(tmp_path).changes if each.column == "amount"}
    assert walked.count("everything.amount") == 1
    for arm in ("arm_0", "arm_7"):
        assert len(changes[arm].impacted) == 12
        assert changes[arm].impacted[0].route == [
            f"{arm}.amount",
            "everything.amount",
            "reader_0.total",
        ]


@pytest.mark.parametrize("by_name", [False, True])
@pytest.mark.parametrize("has_cycle", [False, True])
def test_a_shared_walk_gives_what_separate_walks_do(by_name, has_cycle, tmp_path, monkeypatch):
    make_dbt_extremes.write_union_by_macro(tmp_path, 4, by_name=by_name)
    if has_cycle:
        back = "select 2 as id, {{ amount() }} from {{ ref('everything') }} where amount > 0\n"
        (tmp_path / "models/arm_2.sql").write_text(back)
    shared = list(map(consumers_of, checked(tmp_path).changes))

    def separately(self, starts, hops, *, by_name):
        return self._walker.downstream(starts, by_name=by_name)

    monkeypatch.setattr(Funnels, "downstream", separately)
    assert any(map(any, shared))
    assert shared == list(map(consumers_of, checked(tmp_path).changes))


def test_only_the_first_missing_columns_of_a_job_get_a_hint(project):
    count = MOST_HINTS + 5
    given = ", ".join(f"1 as amount_{n}" for n in range(count))
    used = ",\n".join(f"amout_{n}" for n in range(count))
    model = f"with a as (select {given})\nselect {used} from a\n"
    project.commit({"dbt_project.yml": "name: shop\n", "models/wide.sql": model})
    report = project.report("compile")
    hinted = ["did you mean" in each["message"] for each in report["findings"]]
    assert hinted == [True] * MOST_HINTS + [False] * 5


@pytest.mark.parametrize(
    ("join", "length", "reasons"),
    [("cross join", 5, set()), ("cross join", 60, {TOO_WIDE}), ("natural join", 60, set())],
)
def test_a_chain_of_self_joins_is_refused_only_if_its_columns_explode(
    join, length, reasons, tmp_path
):
    make_dbt_extremes.write_self_joins(tmp_path, length, join=join)
    (change,) = checked(tmp_path).changes
    (total,) = (c for c in (*change.impacted, *change.revalidate) if c.name == "total")
    assert {total.reason} - {""} == reasons


def test_a_script_that_defines_no_cube_is_not_kept(tmp_path):
    make_dashboard_extremes.write_scripts(tmp_path, 3)
    cube = "cube(`Orders`, {sql_table: `analytics.orders`, measures: {total: {sql: `amount`}}});"
    (tmp_path / "orders.js").write_text(cube)
    with Workspace.open(str(tmp_path), base="HEAD") as workspace:
        (change,) = workspace.check().changes
        assert [each.span.path for each in change.broken] == ["orders.js"]
        assert [path for path in workspace.context().documents if path.startswith("web/")] == []
