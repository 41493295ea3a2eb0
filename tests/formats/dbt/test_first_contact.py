"""Forms that gave false errors in public projects, each beside a real fault of its kind."""

import pytest

from tests.breaking.scenario import faults
from tests.formats.dbt.projects import project

TESTS = "models/tests.yml"


@pytest.mark.parametrize(("default", "expected"), [("false", []), ("true", ["unknown-column"])])
def test_the_tests_of_a_model_that_is_off_by_default(default, expected):
    sql = f"{{{{ config(enabled=var('wanted', {default})) }}}} select 1 as id"
    tested = "models: [{name: reader, columns: [{name: absent, tests: [unique]}]}]"
    assert [code for code, _ in faults(project(sql) | {TESTS: tested})] == expected


@pytest.mark.parametrize(("own", "default", "expected"), [("id", "absent", 0), ("absent", "id", 1)])
def test_dispatch_follows_the_guessed_dialect(own, default, expected):
    macros = (
        f"{{% macro default__key() %}}{default}{{% endmacro %}}\n"
        f"{{% macro bigquery__key() %}}{own}{{% endmacro %}}"
    )
    sql = "select safe_cast({{ adapter.dispatch('key')() }} as int64) as k from {{ ref('orders') }}"
    assert len(faults(project(sql, macros__m_dot_sql=macros))) == expected
