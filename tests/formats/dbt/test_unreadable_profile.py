"""A profile decides the dialect and the schema, so one that cannot be read must not pass unseen."""

import pytest

from tests.breaking.scenario import compiled

PROFILE = "shop:\n  outputs:\n    prod:\n      type: postgres\n      password: hunter2hunter2\n"


def findings_with(profile, path="profiles.yml"):
    files = {"dbt_project.yml": "name: shop\nprofile: shop\n", "models/a.sql": "select 1 as id"}
    return compiled(files | {path: profile}).findings


@pytest.mark.parametrize("path", ["profiles.yml", ".dbt/profiles.yml"])
@pytest.mark.parametrize(
    "profile", [PROFILE.replace("      pass", "\tpass"), f"```yaml\n{PROFILE}```\n"]
)
def test_a_profile_that_is_not_yaml_is_reported(profile, path):
    (finding,) = findings_with(profile, path)
    assert (finding.rule, finding.span.path) == ("file.unreadable", path)
    assert "hunter2" not in repr(finding)


@pytest.mark.parametrize(
    "profile", [PROFILE, "", PROFILE.replace("hunter2hunter2", '''"{{ env_var('PASSWORD') }}"''')]
)
def test_an_empty_or_templated_profile_is_no_fault(profile):
    assert findings_with(profile) == []
