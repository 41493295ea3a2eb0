"""Reuses work whose inputs are unchanged: between base and head, and between runs."""

from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lakelint.cache.revision import Records


class Cache:
    """One run's use of the cache, which is opened only if something is compiled."""

    def __init__(self, repository: str = "", *, persistent: bool = False) -> None:
        self._repository = repository
        self._persistent = persistent

    @cached_property
    def records(self) -> "Records":
        from lakelint.cache.revision import Records
        from lakelint.cache.store import Store, default_folder

        return Records(Store(default_folder() if self._persistent else None), self._repository)

    def __enter__(self) -> "Cache":
        return self

    def __exit__(self, error: object, *details: object) -> None:
        if error is None and "records" in vars(self):
            self.records.save()
            self.records.store.close()
