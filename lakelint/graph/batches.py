"""Compiles many jobs a batch at a time, which is quicker than one by one (see `stages.py`).

Of fifty models such as `select id from orders`, all are parsed, then all are bound, and then their
tests are.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import filterfalse
from operator import attrgetter

from lakelint.cache.ahead import worked_through
from lakelint.graph.graph import Graph, is_stored
from lakelint.model.jobs import Job
from lakelint.parallel import is_fork
from lakelint.stages import BATCH_SIZE

# Of one batch's SQL. Parsed SQL is kept only for a while, and long SQL gains nothing.
_MOST_CHARACTERS = 50_000


def compiled_in_batches(graph: Graph, jobs: Iterable[Job]) -> Iterator[Job]:
    """The jobs in their order, each once it is compiled. A database's jobs are not compiled."""
    compile_all = partial(_compile_all, graph)
    waiting, done = deque(jobs), set[Job]()
    batches = list(_batches(_inputs_first(graph, waiting)))
    for batch in worked_through(graph.revision.records, compile_all, batches):
        done.update(batch)
        while waiting and waiting[0] in done:
            yield waiting.popleft()


def _inputs_first(graph: Graph, jobs: Iterable[Job]) -> Iterator[Job]:
    """Each job after those upstream of it, or one batch might compile nearly everything."""
    seen: set[Job] = set()
    path: list[tuple[Job | None, Iterator[Job]]] = [(None, iter(jobs))]
    while path:
        if job := next(filterfalse(seen.__contains__, path[-1][1]), None):
            seen.add(job)
            path.append((job, iter(()) if job.database else graph.uncompiled_inputs(job)))
        elif job := path.pop()[0]:
            yield job


def _compile_all(graph: Graph, batch: list[Job]) -> None:
    needed = sorted((job for job in batch if not job.database), key=attrgetter("is_test"))
    if is_fork():
        needed = [job for job in needed if is_stored(job)]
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
