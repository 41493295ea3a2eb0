"""Values as digests and as bytes. Decoding builds lakelint's plain records and nothing else."""

import io
import json
import pickle
import zlib
from collections.abc import Callable, Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache, partial
from hashlib import blake2b
from importlib import import_module
from operator import attrgetter
from typing import Any

from lakelint.blame import is_debugging

# The modules whose classes only hold data.
_RECORD_MODULES = frozenset(
    f"lakelint.{module}"
    for module in (
        "checks.contracts.judged",
        "documents.places",
        "findings.finding",
        "formats.dbt.code_behind",
        "formats.dbt.package_versions",
        "formats.migrations.tools",
        "graph.compiled",
        "graph.units",
        "model.access",
        "model.diagnostics",
        "model.doubts",
        "model.guarantees",
        "model.holes",
        "model.jobs",
        "model.names",
        "model.severity",
        "model.sql_text",
        "model.steps",
        "model.tables",
        "model.traces",
        "sql.relations",
        "sql.schemas",
        "sql.usage",
    )
)
_CHECKSUM_BYTES = 4


class Damaged(Exception):
    """Stored bytes are not what was written."""


def _plain(value: Any) -> Any:
    return _as_plain(type(value))(value)  # type: ignore[arg-type]


@cache
def _as_plain(kind: Any) -> Callable[[Any], Any]:
    """Turns a set, enum or record into what JSON can hold. Two kinds may have the same fields."""
    if issubclass(kind, (set, frozenset)):
        return sorted
    if issubclass(kind, Enum):
        return attrgetter("_value_")
    return attrgetter("__class__.__name__", *_field_names(kind))


def _field_names(kind: Any) -> Sequence[str]:
    """Inherited fields count too."""
    return [field.name for field in fields(kind)] if is_dataclass(kind) else kind.__slots__


_as_json = json.JSONEncoder(default=_plain, check_circular=False, separators=(",", ":")).encode


def digest_of_text(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=12).hexdigest()


def digest(value: Any) -> str:
    """Equal values have equal digests, in any process."""
    return digest_of_text(_as_json(value))


def encode(value: Any, key: str = "") -> bytes:
    stream = io.BytesIO()
    _RecordPickler(stream, pickle.HIGHEST_PROTOCOL).dump(value)
    data = stream.getvalue()
    return data + _checksum(data, key)


def decode(stored: bytes, key: str = "") -> Any:
    data, checksum = memoryview(stored)[:-_CHECKSUM_BYTES], stored[-_CHECKSUM_BYTES:]
    if checksum != _checksum(data, key):
        raise Damaged
    try:
        return _RecordUnpickler(io.BytesIO(stored)).load()  # It stops before the checksum.
    except (pickle.UnpicklingError, AttributeError, EOFError, KeyError, TypeError) as error:
        raise Damaged from error


def _checksum(data: bytes | memoryview, key: str) -> bytes:
    """It covers the key, since a damaged index may lead to another key's value."""
    of_key = zlib.crc32(key.encode(errors="surrogatepass"))
    return zlib.crc32(data, of_key).to_bytes(_CHECKSUM_BYTES, "big")


class _Reducers(dict[type, Callable[[Any], Any]]):
    """Writes a record as a call of its class, which takes half as long as pickle's own way."""

    def __missing__(self, kind: type) -> Callable[[Any], Any]:
        if is_debugging() and kind.__module__.startswith("lakelint."):
            _maker(kind.__module__, kind.__qualname__)  # Or later runs would only be slow.
        if issubclass(kind, tuple):
            self[kind] = lambda record: (kind, (record[:],))
        elif issubclass(kind, Enum):
            self[kind] = lambda member: (kind, (member._value_,))
        elif issubclass(kind, type):  # An enum's class is written as its name.
            self[kind] = attrgetter("__qualname__")
        elif is_dataclass(kind):
            values = attrgetter(*_field_names(kind))
            self[kind] = lambda record: (kind, values(record))
        else:
            raise KeyError(kind)
        return self[kind]


class _RecordPickler(pickle.Pickler):
    dispatch_table = _Reducers()


@cache
def _maker(module: str, name: str) -> Callable[..., Any]:
    """What builds a record from what `_Reducers` wrote, with no Python code where it can."""
    if module in _RECORD_MODULES:
        kind = getattr(import_module(module), name, None)
        if isinstance(kind, type) and kind.__module__ == module:
            if issubclass(kind, Enum):
                return {member.value: member for member in kind}.__getitem__
            return partial(tuple.__new__, kind) if issubclass(kind, tuple) else kind
    raise pickle.UnpicklingError(f"{module}.{name} is not a record")


class _RecordUnpickler(pickle.Unpickler):
    find_class = staticmethod(_maker)
