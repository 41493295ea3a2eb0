"""Gives the base's sources the columns that the head is the first to list.

Listing a source's columns changes nothing in the warehouse. So the base is compiled with the same
list, and `select amout from {{ source('shop', 'orders') }}` is a fault on both sides.
"""

from collections.abc import Callable
from dataclasses import replace

from lakelint.model.jobs import Job
from lakelint.model.names import TableName
from lakelint.model.tables import SourceTable, Table


def unlisted_source(job: Job) -> SourceTable | None:
    table = job.tables[0] if len(job.tables) == 1 else None
    return table if isinstance(table, SourceTable) and table.columns is None else None


def with_later_listing(job: Job, in_head: Callable[[TableName], list[Table]]) -> Job:
    """A copy of a base's job whose source has the head's list of columns; else the job itself."""
    if not (table := unlisted_source(job)):
        return job
    # Each project that installs a package has its own list for the package's sources.
    namesakes = [each for each in in_head(table.names[0]) if isinstance(each, SourceTable)]
    later = next(iter([each for each in namesakes if each.names == table.names] or namesakes), None)
    if later is None or later.columns is None:
        return job
    listed = replace(table, columns=later.columns, policy=later.policy, listing=later.listing)
    return replace(job, tables=[listed])
