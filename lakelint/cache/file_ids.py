"""The ids of files on disk, kept between runs, so that a file that is as it was is not read.

Git's index has such ids too, but for the content after filters and the conversion of line ends.
"""

from lakelint.cache.store import Store


class FileIds:
    def __init__(self, store: Store, repository: str) -> None:
        self._store, self._key = store, f"file ids {repository}"
        self._earlier: dict[str, tuple[bytes, str]] = store.get(self._key) or {}
        self._current: dict[str, tuple[bytes, str]] = {}  # Only these are kept for the next run.
        self._is_changed = False

    def get(self, path: str, stamp: bytes) -> str:
        """Empty unless the file had this `Tree.stamp` when it was last read."""
        known = self._current.get(path) or self._earlier.get(path)
        if known is None or known[0] != stamp:
            return ""
        self._current[path] = known
        return known[1]

    def add(self, path: str, stamp: bytes, file_id: str) -> None:
        self._current[path] = stamp, file_id
        self._is_changed |= self._earlier.get(path) != (stamp, file_id)

    def save(self) -> None:
        if self._is_changed:
            self._store.put(self._key, dict(self._current))
            self._is_changed = False
