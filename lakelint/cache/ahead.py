"""Fills the cache on the other cores, ahead of a run that has much to work out.

Forks do some of the batches, and hand over only what they put in the cache. This process then
does those batches as a warm run would, checking each record as usual, so its answer is the same.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from lakelint.cache.encoding import Damaged, decode, encode
from lakelint.cache.records import Records
from lakelint.parallel import cores
from lakelint.stages import BATCH_SIZE

if TYPE_CHECKING:
    from lakelint.team import Team

Batch = TypeVar("Batch", bound=Sequence[object])

LEAST_PER_PROCESS = 100  # New values for the store. Fewer do not pay for a fork.
_RECORDS_PER_VALUE = 5  # A file that gives only a record, as a foreign one does, is little work.
_SECONDS_BETWEEN_EXCHANGES = 0.02
_RECORDS = ""  # The name of a parcel of records. Any other is the key of a value.


def worked_through(
    records: Records, work: Callable[[Batch], object], batches: Sequence[Batch]
) -> Iterator[Batch]:
    """Each batch in order, once this process has done its `work`.

    `work` must keep what it finds in the cache, and cost little the second time. Forks start once
    the batches so far show that the cache lacks much, so a small or warm run starts none.
    """
    done, left = 0, sum(map(len, batches))
    puts, adds = records.store.puts, records.adds
    for number, batch in enumerate(batches):
        new = records.store.puts - puts + min(records.adds - adds, done) // _RECORDS_PER_VALUE
        expected = new * left // max(done, BATCH_SIZE)
        size = min(expected // LEAST_PER_PROCESS, len(batches) - number)
        if size > 1 and cores() > 1:
            yield from _with_forks(records, work, batches[number:], min(size, cores()))
            return
        work(batch)
        yield batch
        done, left = done + len(batch), left - len(batch)


def _with_forks(
    records: Records, work: Callable[[Batch], object], batches: Sequence[Batch], size: int
) -> Iterator[Batch]:
    from lakelint.team import Team

    team = Team(size, len(batches))
    exchange = _Exchange(records, team)

    def work_in_fork(number: int) -> None:
        work(batches[number])
        exchange.send()

    try:
        team.start(work_in_fork)
        for number, batch in enumerate(batches):
            for other in team.before(number):
                exchange.receive()
                with suppress(Exception):  # It is raised again when its turn comes.
                    work(batches[other])
            exchange.receive()
            work(batch)
            exchange.send()
            yield batch
    finally:
        team.stop()
        records.store.on_miss = None


class _Exchange:
    """Passes new values among all of a team, so few are made twice, and records to its leader."""

    def __init__(self, records: Records, team: "Team") -> None:
        self._records, self._store, self._team = records, records.store, team
        self._due = 0.0
        self._store.prepare_to_fork(self._now_and_then)
        records.take_latest()

    def send(self) -> None:
        parcels, withheld = self._store.take_latest()
        self._team.send(withheld, is_secret=True)
        if (added := self._records.take_latest()) and not self._team.is_leader:
            parcels[_RECORDS] = encode(added)
        sent = self._team.send(parcels)
        sent.pop(_RECORDS, None)
        self._store.merge(sent)  # So saving need not encode them again.

    def receive(self) -> None:
        for parcels in self._team.receive():
            if (added := parcels.pop(_RECORDS, None)) and self._team.is_leader:
                with suppress(Damaged):  # The leader then works them out itself.
                    self._records.merge(decode(added()))
            self._store.merge(parcels)
        for parcels in self._team.receive(is_secret=True):
            for key in parcels:
                self._store.withhold(key)
            self._store.merge(parcels)

    def _now_and_then(self) -> None:
        if time.monotonic() >= self._due:
            self.send()
            self.receive()
            self._due = time.monotonic() + _SECONDS_BETWEEN_EXCHANGES
