"""Finds the expressions and the reads that an edit moved into a table that the job reads."""

import re
from collections.abc import Sequence

from lakelint.checks.logic.clause_names import listed
from lakelint.checks.logic.code import JobCode
from lakelint.checks.logic.edits import LogicEdits, expressions_of
from lakelint.checks.logic.effects import ARM_REMOVED
from lakelint.findings.logic import Effect, Risk
from lakelint.graph.graph import Graph
from lakelint.model.jobs import Job
from lakelint.model.tables import Table


def moved_upstream(
    edits: LogicEdits, keys: Sequence[str], job: Job, head: Graph
) -> dict[str, Effect]:
    """What to say of each such column. Its inputs may differ, so its values still may."""
    gone = {key: own for key in keys if (own := edits.given_up(key))}
    found: dict[str, Effect] = {}
    for table in _inputs(job, head) if gone else ():
        code = JobCode(head.catalog.writer[table], head)
        if moved := [key for key, own in gone.items() if own == expressions_of(key, code)]:
            come = "now comes" if len(moved) == 1 else "now come"
            words = f"{listed(moved)} {come} from `{table.label}`, which has the same SQL for that"
            found |= dict.fromkeys(moved, Effect(Risk.ORIGIN, words))
    return found


def with_moved_reads(effect: Effect, job: Job, head: Graph) -> Effect:
    """A table that is no longer read may still give rows, through one that is."""
    names = re.findall(r"`([^`]+)`", effect.words)
    if names and effect.words.startswith((ARM_REMOVED, "a read of ")):
        for table in _inputs(job, head):
            if {each.label for each in _inputs(head.catalog.writer[table], head)} >= set(names):
                words = f"no longer reads {listed(names)} here, but `{table.label}` does"
                return effect._replace(words=words)
    return effect


def _inputs(job: Job, graph: Graph) -> list[Table]:
    reads = (read for read in graph.compiled(job).sources if read.loads)
    found = (table for read in reads for table in graph.find(read, job).tables)
    return [table for table in dict.fromkeys(found) if table not in job.tables]
