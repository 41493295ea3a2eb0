"""Compiles many jobs a batch at a time, which is quicker than one by one (see `stages.py`).

Of fifty models such as `select id from orders`, all are parsed, then all are bound, and then their
tests are.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from operator import attrgetter

from lakelint.cache.ahead import worked_through
from lakelint.graph.graph import Graph
from lakelint.model.jobs import Job
from lakelint.stages import BATCH_SIZE

# Of one batch's SQL. Parsed SQL is kept only for a while, and long SQL gains nothing.
_MOST_CHARACTERS = 50_000


def compiled_in_batches(graph: Graph, jobs: Iterable[Job]) -> Iterator[Job]:
    """The jobs in their order, each once it is compiled. A database's jobs are not compiled."""
    compile_all = partial(_compile_all, graph)
    for batch in worked_through(graph.revision.records, compile_all, list(_batches(jobs))):
        yield from batch


def _compile_all(graph: Graph, batch: list[Job]) -> None:
    needed = sorted((job for job in batch if not job.database), key=attrgetter("is_test"))
    for stage in (graph.reads, graph.compiled):
        for job in needed:
            stage(job)


def _batches(jobs: Iterable[Job]) -> Iterator[list[Job]]:
    batch: list[Job] = []
    lengths: list[int] = []
    for job in jobs:
        batch.append(job)
        lengths += [len(sql.text) for sql in job.queries] or [0] * (not job.is_test)
        is_full = len(lengths) >= BATCH_SIZE or sum(lengths) >= _MOST_CHARACTERS
        if is_full or len(batch) >= 4 * BATCH_SIZE:  # Most tests have no SQL.
            yield batch
            batch, lengths = [], []
    yield batch
