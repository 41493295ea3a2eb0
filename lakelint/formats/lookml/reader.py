"""Reads LookML. A view's jobs belong to the file that defines it, wherever it is refined."""

from lakelint.cache.encoding import digest
from lakelint.cache.revision import Revision
from lakelint.formats.lookml.project import lookml_files, parsed
from lakelint.model.jobs import Reading


def units(revision: Revision) -> list[tuple[str, ...]]:
    return [(path,) for path in lookml_files(revision)]


def read(revision: Revision, path: str) -> Reading:
    if fault := parsed(revision, path).fault:
        return Reading(faults=[fault])

    from lakelint.formats.lookml.definitions import Definitions
    from lakelint.formats.lookml.explores import Explore
    from lakelint.formats.lookml.views import View

    definitions = Definitions(revision, path)
    jobs = [job for view in definitions.in_file("view") for job in View(definitions, view).jobs()]
    explores = (Explore(definitions, each) for each in definitions.in_file("explore"))
    jobs += [job for explore in explores for job in explore.jobs() if job.steps]
    if len({job.name for job in jobs}) < len(jobs):  # Models refine a view in different ways.
        jobs = list({digest(job): job for job in jobs}.values())
    return Reading(jobs)
