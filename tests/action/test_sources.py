"""A pull request that only refreshes the sources file."""

from tests.formats.dbt.test_source_columns import listed, listing


def test_a_refresh_that_loses_a_used_column_fails(job):
    job.pull_request(listed(), listing("id: bigint, city: varchar"))
    done = job.run()
    assert (done.code, done.outputs["breaking"]) == (1, "1")
    assert "models/orders.sql" in done.summary
