"""Reuses work whose inputs are unchanged: between base and head, and between runs."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lakelint.cache.records import Records
    from lakelint.cache.store import Store

_LEAST_GROWTH = 200  # In entries, before any is forgotten.


class Cache:
    """One workspace's use of the cache, which is opened only when it is first needed."""

    def __init__(self, repository: str = "", *, persistent: bool = False) -> None:
        self._repository = repository
        self._persistent = persistent
        self._records: dict[str, Records] = {}
        self._values_kept = self._records_kept = 0  # After the last forgetting of each.
        self._edits = 0  # An edit that adds no entry may still leave a file's text.

    def records(self, folder: str = "") -> "Records":
        """The records of this checkout, or of the one in another folder."""
        from lakelint.cache.records import Records

        if folder not in self._records:
            self._records[folder] = Records(self.store, f"{self._repository} {folder}")
        return self._records[folder]

    @cached_property
    def store(self) -> "Store":
        from lakelint.cache.store import Store, default_folder

        return Store(default_folder() if self._persistent else None)

    def save(self) -> None:
        if "store" in vars(self):
            for records in self._records.values():
                records.save()
            self.store.save()

    def forget_unused_values(self, in_use: Callable[[], Iterable[str]]) -> None:
        """Once the values have grown by a quarter, drop those not used since the last time.

        Call this after each edit. `in_use` gives the keys of the values that graphs hold.
        """
        self._values_kept = self._values_kept or self.store.size
        if _has_grown(self._values_kept, self.store.size):
            self.store.forget_unused(in_use())
            self._values_kept = self.store.size

    def forget_unused_records(self) -> bool:
        """Likewise for the records, which grow far more slowly.

        If it returns True, make every `Revision` anew, since they would keep the records alive.
        """
        self._edits += 1
        self._records_kept = self._records_kept or self._record_count()
        if not _has_grown(self._records_kept, self._record_count() + self._edits):
            return False
        for records in self._records.values():
            records.forget_unused()
        self._records_kept, self._edits = self._record_count(), 0
        return True

    def _record_count(self) -> int:
        return sum(each.count for each in self._records.values())


def _has_grown(before: int, now: int) -> bool:
    return now >= before + max(before // 4, _LEAST_GROWTH)
