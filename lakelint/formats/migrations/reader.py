"""Reads SQL migrations. Each file gives the tables that it named and that still exist."""

from lakelint.cache.revision import Revision, per_run
from lakelint.formats.migrations.layouts import histories
from lakelint.model.jobs import NOT_OURS, Job, Reading


def units(revision: Revision) -> list[tuple[str, ...]]:
    return [(path, root) for root, paths in histories(revision).items() for path in paths]


def read(revision: Revision, path: str, root: str) -> Reading:
    jobs = _jobs(revision, root)
    return Reading(jobs.get(path, ())) if jobs or path != root else NOT_OURS


@per_run
def _jobs(revision: Revision, root: str) -> dict[str, list[Job]]:
    from lakelint.formats.migrations.jobs import jobs_by_file

    return jobs_by_file(revision, root)
