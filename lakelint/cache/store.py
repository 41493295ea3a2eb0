"""Values by key, kept in one SQLite file. Whatever goes wrong with it only costs time."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

from lakelint.cache.encoding import decode, encode
from lakelint.cache.private import make_private, remove_database
from lakelint.cache.version import cache_version

if TYPE_CHECKING:
    from sqlite3 import Connection

MAX_BYTES = 2 * 2**30  # Four times what one commit of a project of 8,000 models takes.
FILE_NAME = "cache.sqlite"

_SECONDS_TO_WAIT = 2  # For another run's lock.


def default_folder() -> str:
    if folder := os.environ.get("LAKELINT_CACHE_DIR"):
        return folder
    from platformdirs import user_cache_dir

    return user_cache_dir("lakelint")


class Store:
    """With no folder, the values are only in memory."""

    def __init__(self, folder: str | None = None) -> None:
        self._path = folder and os.path.join(folder, FILE_NAME)
        self._values: dict[str, Any] = {}
        # What reads each value that a team has encoded. Most are stored and never decoded.
        self._encoded: dict[str, Callable[[], bytes]] = {}
        self._latest: set[str] = set()  # The keys that a team has yet to be sent.
        self.on_miss: Callable[[], None] | None = None  # While a team works, it may have more.
        self.puts = 0
        self._used: set[str] = set()
        self._unsaved: set[str] = set()
        self._withheld: set[str] = set()
        self._connection: Connection | None = None
        self._is_damaged = False

    @property
    def is_persistent(self) -> bool:
        return bool(self._path)

    def get(self, key: str) -> Any:
        """None if there is no such value."""
        self._used.add(key)
        if self.on_miss and key not in self._values and key not in self._encoded:
            self.on_miss()
        if key not in self._values and key in self._encoded:
            with self._failure_tolerated():
                self._values[key] = decode(self._encoded[key](), self._full_key(key))
        if key not in self._values and self._has_entries and self._connection:
            full_key = self._full_key(key)
            with self._failure_tolerated():
                query = "select value from entries where key = ?"
                for (stored,) in self._connection.execute(query, [full_key]).fetchall():
                    self._values[key] = decode(stored, full_key)
        return self._values.get(key)

    def peek(self, key: str) -> Any:
        """The value if it is in memory. This does not count as a use."""
        return self._values.get(key)

    def put(self, key: str, value: Any) -> None:
        self._values[key] = value
        self._used.add(key)
        self._unsaved.add(key)
        self._encoded.pop(key, None)
        self.puts += 1
        if self.on_miss:
            self._latest.add(key)

    def add(self, key: str, value: Any) -> None:
        """For a key that is the value's digest. The first object stays, so equal ones are one."""
        self._used.add(key)
        if key not in self._values:
            self.put(key, value)

    def withhold(self, key: str) -> None:
        """Keep the value of this key in memory only, since it holds a secret."""
        self._withheld.add(key)

    def prepare_to_fork(self, on_miss: Callable[[], None]) -> None:
        """Each process must make a connection of its own."""
        self._disconnect()
        vars(self).pop("_has_entries", None)
        self.on_miss, self._latest = on_miss, set()

    def take_latest(self) -> tuple[dict[str, bytes], dict[str, bytes]]:
        """The values put since the last call, for others to `merge`. The withheld are apart."""
        latest, self._latest = self._latest, set()
        withheld = {k: encode(self._values[k], self._full_key(k)) for k in latest & self._withheld}
        return dict(self._as_bytes(latest)), withheld

    def merge(self, encoded: Mapping[str, Callable[[], bytes]]) -> None:
        """Take a team's values. Their keys are their digests, as for `add`."""
        self._encoded |= encoded
        self._unsaved.update(encoded)
        self._used.update(encoded)

    @property
    def size(self) -> int:
        """The number of values in memory."""
        return len(self._values) + len(self._encoded)

    def forget_unused(self, in_use: Iterable[str]) -> None:
        """Drop from memory the other values that nobody asked for since the last call."""
        self._used.update(in_use)
        self._values = {key: value for key, value in self._values.items() if key in self._used}
        self._encoded = {key: value for key, value in self._encoded.items() if key in self._used}
        self._unsaved &= self._used
        self._withheld &= self._used
        self._used = set()

    def save(self) -> None:
        """Write what was put. A damaged file is replaced by one with all the values in memory."""
        if self._path and self._unsaved and not self._is_damaged:
            self._write(self._unsaved)
        if self._is_damaged:
            self._write({*self._values, *self._encoded})
        self._disconnect()
        self._unsaved, self._is_damaged = set(), False
        vars(self).pop("_has_entries", None)

    def _as_bytes(self, keys: set[str]) -> Iterator[tuple[str, bytes]]:
        for key in sorted(keys - self._withheld):  # So the same values give the same file.
            read = self._encoded.get(key)
            yield key, read() if read else encode(self._values[key], self._full_key(key))

    def _write(self, keys: set[str]) -> None:
        # Encoding comes first, since the file is locked while rows are written.
        fresh = dict(self._as_bytes(keys - self._encoded.keys()))
        pairs = chain(fresh.items(), self._as_bytes(keys & self._encoded.keys()))
        rows = ((self._full_key(key), value) for key, value in pairs)
        with self._failure_tolerated(), self._connect() as connection:
            _make_room(connection)
            connection.executemany("replace into entries values (?, ?)", rows)

    @cached_property
    def _has_entries(self) -> bool:
        """Whether any value is of this version. Each query locks the file, so this asks once."""
        if self._path:
            query, pattern = "select 1 from entries where key glob ? limit 1", f"{self._version}*"
            with self._failure_tolerated():
                return bool(self._connect().execute(query, [pattern]).fetchall())
        return False

    @cached_property
    def _version(self) -> str:
        return cache_version()

    def _full_key(self, key: str) -> str:
        """A key may hold a file's name, which need not be valid Unicode."""
        return self._version + key.encode(errors="backslashreplace").decode()

    def _connect(self) -> "Connection":
        if self._connection is None:
            import sqlite3

            assert self._path
            make_private(self._path)
            self._connection = sqlite3.connect(self._path, timeout=_SECONDS_TO_WAIT)
            self._connection.execute("pragma synchronous = off")
        self._connection.execute("create table if not exists entries (key text unique, value blob)")
        return self._connection

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    @contextmanager
    def _failure_tolerated(self) -> Iterator[None]:
        """Damage can raise any error, even a `UnicodeError` for SQLite's own message."""
        try:
            yield
        except OSError:
            pass  # The folder cannot be used.
        except Exception as error:
            if self._path and not str(error).endswith("is locked"):
                self._is_damaged = True
                self._disconnect()
                remove_database(self._path)


def _make_room(connection: "Connection") -> None:
    """Past the limit, drop the older half. SQLite reuses the space."""
    pages, free, size = (
        connection.execute(f"pragma {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    if (pages - free) * size > MAX_BYTES:
        older = (
            "select rowid from entries order by rowid limit (select count(*) / 2 + 1 from entries)"
        )
        connection.execute(f"delete from entries where rowid in ({older})")
