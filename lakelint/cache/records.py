"""What each answer was worked out from, kept between trees and between runs."""

from collections.abc import Collection, Mapping

from lakelint.cache.file_ids import FileIds
from lakelint.cache.packed import Packed, Record, pack
from lakelint.cache.questions import Key
from lakelint.cache.store import Store

_VERSIONS_KEPT = 3  # Of each answer: enough for a base, a head and the index.
_MOST_STORED_APART = 0.1  # The share of all records.


class Records:
    """The records of one repository.

    Most runs add only a few. Those are stored apart, so that the others are not packed again.
    """

    def __init__(self, store: Store, repository: str) -> None:
        self.store = store
        self._key = f"records {repository}"
        self._key_of_added = f"added records {repository}"
        self._added: dict[Key, list[Record]] = dict(store.get(self._key_of_added) or {})
        self.file_ids = FileIds(store, repository)
        self.packed = Packed(store.get(self._key))
        self.by_key = dict(self._added)  # Those that are not in `packed`.
        self.used: set[Key] = set()
        self.used_packed: set[int] = set()  # What these read counts as used too.
        self._keys: dict[Key, Key] = {}
        self._latest: dict[Key, Record] = {}
        self.adds = 0
        self._is_changed = False

    @property
    def count(self) -> int:
        return len(self.by_key) + self.packed.record_count

    def shared(self, keys: Collection[Key]) -> tuple[Key, ...]:
        """One object for each key. Many records read the same, which is then stored once."""
        return tuple(map(self._keys.setdefault, keys, keys))

    def add(self, key: Key, record: Record) -> None:
        versions = [record, *self.by_key.get(key, ())][:_VERSIONS_KEPT]
        self.by_key[key] = self._added[key] = versions
        self._latest[key] = record
        self.adds += 1
        self._is_changed = True

    def take_latest(self) -> dict[Key, Record]:
        """The records that were added since the last call."""
        latest, self._latest = self._latest, {}
        return latest

    def merge(self, added: Mapping[Key, Record]) -> None:
        """Take a worker's records. Another worker may have made some of the same."""
        for key, record in added.items():
            if all(record[:3] != known[:3] for known in self.by_key.get(key, ())):
                self.add(key, record)

    def save(self) -> None:
        self.file_ids.save()
        if not (self._is_changed and self.store.is_persistent):
            return
        if len(self._added) > self.count * _MOST_STORED_APART:
            self.store.put(self._key, pack(self._all_needed()))
            self._added = {}
        self.store.put(self._key_of_added, dict(self._added))
        self._is_changed = False

    def forget_unused(self) -> None:
        self.by_key, self._added = self._needed(self.by_key), self._needed(self._added)
        self.used, self.used_packed, self._keys, self._latest = set(), set(), {}, {}

    def _all_needed(self) -> dict[Key, list[Record]]:
        self.used.update(self.packed.keys_behind(self.used_packed))
        records = dict(self.by_key)
        for key, record in self.packed.records():
            if len(newer := records.get(key, ())) < _VERSIONS_KEPT:
                records[key] = [*newer, record]
        return self._needed(records)

    def _needed(self, records: dict[Key, list[Record]]) -> dict[Key, list[Record]]:
        """A graph asks about every file, so a record that it did not use is of one now gone."""
        return {key: each for key, each in records.items() if key in self.used or not self.used}
