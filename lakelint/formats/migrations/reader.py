"""Reads SQL migrations. Each file gives the tables that it named and that still exist."""

from typing import TYPE_CHECKING

from lakelint.cache.revision import Revision, per_run
from lakelint.documents import Fault
from lakelint.formats.migrations.layouts import histories
from lakelint.model.jobs import NOT_OURS, Job, Reading

if TYPE_CHECKING:
    from lakelint.formats.migrations.database import Database


def units(revision: Revision) -> list[tuple[str, ...]]:
    return [(path, root) for root, each in histories(revision).items() for path in each.paths]


def read(revision: Revision, path: str, root: str) -> Reading:
    jobs = _jobs(revision, root)
    document = revision.document(path)
    if document.conflict_marker:
        from lakelint.formats.migrations.replay import conflict_in

        if at := conflict_in(document):
            return Reading(faults=[Fault(at, "the file holds merge conflict markers")])
    return Reading(jobs.get(path, ())) if jobs or path != root else NOT_OURS


@per_run
def _jobs(revision: Revision, root: str) -> dict[str, list[Job]]:
    from lakelint.formats.migrations.jobs import jobs_by_file

    return jobs_by_file(revision, root, _replayed)


@per_run
def _replayed(revision: Revision, root: str, dialect: str) -> "Database":
    """A folder and the dump beside it each need the other's tables."""
    from lakelint.formats.migrations.database import Database
    from lakelint.formats.migrations.replay import replay_files

    return replay_files(map(revision.document, histories(revision)[root].paths), Database(dialect))
