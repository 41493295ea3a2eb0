"""Reuses work whose inputs are unchanged: between base and head, and between runs."""

from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lakelint.cache.revision import Records
    from lakelint.cache.store import Store


class Cache:
    """One run's use of the cache, which is opened only when it is first needed."""

    def __init__(self, repository: str = "", *, persistent: bool = False) -> None:
        self._repository = repository
        self._persistent = persistent
        self._records: dict[str, Records] = {}

    def records(self, folder: str = "") -> "Records":
        """Those of this checkout, or of the one in another folder."""
        from lakelint.cache.revision import Records

        if folder not in self._records:
            self._records[folder] = Records(self.store, f"{self._repository} {folder}")
        return self._records[folder]

    @cached_property
    def store(self) -> "Store":
        from lakelint.cache.store import Store, default_folder

        return Store(default_folder() if self._persistent else None)

    def __enter__(self) -> "Cache":
        return self

    def __exit__(self, error: object, *details: object) -> None:
        if error is None and "store" in vars(self):
            for records in self._records.values():
                records.save()
            self.store.close()
