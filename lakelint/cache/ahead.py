"""Fills the cache on several cores, ahead of a run that has thousands of files to read.

Each worker answers a share of the questions, and hands back only what it would have stored. The
run then goes on as a warm one, and checks those records like any other, so its answer is the same.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from lakelint.cache.encoding import decode, encode
from lakelint.cache.questions import Question
from lakelint.cache.revision import Revision
from lakelint.parallel import cores, spread

# Each worker reads a project's settings and macros again, so a smaller share does not pay.
LEAST_PER_WORKER = 750


def answer_ahead(
    revision: Revision, question: Question[Any], arguments: Sequence[tuple[str, ...]]
) -> None:
    """Record the answers for the arguments that the cache has never seen, if there are many."""
    records = revision.records
    unseen = [each for each in arguments if (question.name, *each) not in records.by_key]
    workers = min(cores(), len(unseen) // LEAST_PER_WORKER)
    if workers < 2:
        return
    shares = [unseen[start::workers] for start in range(workers)]
    # If workers cannot start or one fails, the run does the work, and meets any error itself.
    with suppress(Exception):
        for added, values in spread(
            partial(_answer, revision, question), shares, least_per_worker=1
        ):
            records.merge(decode(added))
            records.store.merge(values)


def _answer(
    revision: Revision, question: Question[Any], arguments: Sequence[tuple[str, ...]]
) -> tuple[bytes, dict[str, bytes]]:
    """In a worker: the new records, and the new values of the store."""
    records = revision.records
    records.start_apart()
    list(revision.ask_each(question, arguments))
    return encode(records.added), records.store.encoded()
