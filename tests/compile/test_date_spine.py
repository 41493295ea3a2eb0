"""`date_spine` ends in `select * from`, so a model may join to it directly."""

import pytest

SPINE = "{{ MACRO('day', \"'2020-01-01'\", 'current_date') }} cross join regions"
MODEL = f"with regions as (select 1 as region), spine as ({SPINE}) select COLUMNS from spine"


@pytest.mark.parametrize("macro", ["dbt.date_spine", "dbt_utils.date_spine"])
@pytest.mark.parametrize(
    ("columns", "rules"), [("date_day, region", []), ("date_week", ["compile.unknown-column"])]
)
def test_a_join_after_the_call_adds_its_columns(project, macro, columns, rules):
    project.write(
        {
            "dbt_project.yml": "name: shop\n",
            "packages.yml": "packages: [{package: dbt-labs/dbt_utils, version: 1.3.0}]\n",
            "models/days.sql": MODEL.replace("MACRO", macro).replace("COLUMNS", columns),
        }
    )
    assert [each["rule"] for each in project.report("compile")["findings"]] == rules
