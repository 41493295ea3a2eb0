"""Values as digests and as bytes. Decoding builds lakelint's plain records and nothing else."""

import io
import json
import pickle
import zlib
from hashlib import blake2b
from typing import Any

# The modules whose classes only hold data.
_RECORD_MODULES = frozenset(
    f"lakelint.{module}"
    for module in (
        "documents.places",
        "graph.compiled",
        "model.diagnostics",
        "model.guarantees",
        "model.jobs",
        "model.names",
        "model.sql_text",
        "sql.relations",
        "sql.schemas",
        "sql.usage",
    )
)
_CHECKSUM_BYTES = 4


class Damaged(Exception):
    """Stored bytes are not what was written."""


def _fields(value: Any) -> Any:
    if isinstance(value, (set, frozenset)):
        return sorted(value)
    return [getattr(value, name) for name in value.__slots__]


_as_json = json.JSONEncoder(default=_fields, check_circular=False, separators=(",", ":")).encode


def digest_of_text(text: str) -> str:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=12).hexdigest()


def digest(value: Any) -> str:
    """Equal values have equal digests, in any process."""
    return digest_of_text(_as_json(value))


def encode(value: Any) -> bytes:
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return data + zlib.crc32(data).to_bytes(_CHECKSUM_BYTES, "big")


def decode(stored: bytes) -> Any:
    data, checksum = stored[:-_CHECKSUM_BYTES], stored[-_CHECKSUM_BYTES:]
    if zlib.crc32(data) != int.from_bytes(checksum, "big"):
        raise Damaged
    try:
        return _RecordUnpickler(io.BytesIO(data)).load()
    except (pickle.UnpicklingError, AttributeError, EOFError, TypeError) as error:
        raise Damaged from error


class _RecordUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        if module in _RECORD_MODULES and "." not in name:
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not a record")
