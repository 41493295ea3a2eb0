"""A pull request that spells out a model's place."""

from tests.dbt_rules.shop import SHOP

SPELLED = "select id from marts.orders\n"


def test_only_the_new_name_fails(job):
    base = SHOP | {".lakelint.yaml": "severity: {dbt.hard-coded-table: error}\n"}
    job.pull_request(base | {"models/old.sql": SPELLED}, {"models/new.sql": SPELLED})
    done = job.run()
    assert done.code == 1
    assert "models/new.sql" in done.summary
    assert "models/old.sql" not in done.summary
