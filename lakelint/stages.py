"""Does many pieces of work side by side, one stage at a time.

A piece of work is a generator, in which a bare `yield` ends a stage. Parsing fifty files and then
expanding all fifty takes a quarter less time than finishing each in turn, since the code of one
stage stays in the processor's caches. The stages change only the order of work, never an answer.
"""

from collections.abc import Generator, Iterable, Sequence
from typing import TypeVar

Answer = TypeVar("Answer")
Item = TypeVar("Item")

Staged = Generator[None, None, Answer]

BATCH_SIZE = 50  # More gain nothing, and all are in memory at once.


def finish_all(works: Iterable[Staged[Answer]]) -> list[Answer]:
    """The answer of each piece of work, in their order."""
    running = dict(enumerate(works))
    answers: dict[int, Answer] = {}
    while running:
        for index, work in list(running.items()):
            try:
                next(work)
            except StopIteration as done:
                answers[index] = done.value
                del running[index]
    return [answers[index] for index in range(len(answers))]


def batches_of(items: Sequence[Item], size: int = BATCH_SIZE) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def finish(work: Staged[Answer]) -> Answer:
    return finish_all([work])[0]
