"""A project whose profile names Trino, and that builds some models on Spark."""

import pytest

from tests.breaking.scenario import faults, judge
from tests.formats.dbt.projects import on

SPARK = "select n::int as n from (select 1 as n) t sort by n"


def project(legacy_models, adapter="trino"):
    legacy = {f"models/legacy_{number}.sql": SPARK for number in range(legacy_models)}
    return on(adapter, "select 1 as n") | legacy


def graded(base, edits):
    return [f"{each.severity.value} {each.rule}" for each in judge(base, edits).findings]


@pytest.mark.parametrize("sql", [SPARK, "select 1 as from"])
def test_one_more_model_of_the_second_engine_gets_one_warning(sql):
    assert graded(project(5), {"models/new.sql": sql}) == ["warning compile.syntax"]


def test_a_few_broken_models_are_no_precedent():
    assert graded(project(4), {"models/new.sql": SPARK}) == ["error compile.syntax"] * 2


@pytest.mark.parametrize(
    ("sql", "rule"),
    [
        ("select 1 as n union all select from_hex('00') as n", "union-mismatch"),
        ("select m::int as n from (select 1 as n) t", "unknown-column"),
        ("select n::int as n from (select 1 as n t", "syntax"),
    ],
)
def test_other_faults_still_block(sql, rule):
    assert f"error compile.{rule}" in graded(project(5), {"models/new.sql": sql})


@pytest.mark.parametrize("base", [project(0), project(6, "databricks")])
def test_a_change_is_not_its_own_precedent(base):
    assert set(graded(base, project(6))) == {"error compile.syntax"}


def test_compile_reports_what_the_stated_engine_refuses():
    assert [code for code, _ in faults(project(5))] == ["syntax"] * 10


@pytest.mark.parametrize(("legacy_models", "expected"), [(5, "warning"), (4, "error")])
def test_a_clash_of_types_in_a_model_of_either_engine(legacy_models, expected):
    union = "select id from {{ ref('ids') }} union all select cast('a' as varchar) as id"
    base = project(legacy_models) | {"models/ids.sql": "select null as id", "models/u.sql": union}
    edit = {"models/ids.sql": "select from_hex('00') as id"}
    assert graded(base, edit) == [f"{expected} compile.union-mismatch"]
