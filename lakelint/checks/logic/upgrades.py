"""The upgrades of packages that can change what a job gives."""

from lakelint.graph.graph import Graph
from lakelint.model.jobs import Job
from lakelint.tree.external import is_external


def upgraded_packages(old: Job, new: Job, head: Graph) -> list[str]:
    """Those whose code the job runs, if that differs; and all, if it may read a package's table."""
    was, now = (job.definition.packages if job.definition else {} for job in (old, new))
    upgraded = [name for name in now if name in was and was[name].release != now[name].release]
    if upgraded and new.project and new.project.packages and _reads_outside(new, head):
        return upgraded
    return [name for name in upgraded if now[name].code not in ("", was[name].code)]


def _reads_outside(job: Job, graph: Graph) -> bool:
    for read in graph.compiled(job).sources:
        tables = graph.find(read, job).tables
        if read.table.pattern or all(is_external(table.at.path) for table in tables):
            return True
    return False
