"""The input formats. A new one is a `Reader` and a line here."""

from importlib import import_module
from typing import TYPE_CHECKING

from lakelint.documents import Documents

if TYPE_CHECKING:
    from lakelint.formats.reader import Reader

SUFFIXES = (".yaml", ".yml", ".json", ".sql", ".csv", ".py")

_READERS = {
    "olc": "OlcReader",
    "duckle": "DuckleReader",
    "odcs": "OdcsReader",
    "dbt": "DbtReader",
}


def open_readers(documents: Documents) -> list["Reader"]:
    return [
        getattr(import_module(f"lakelint.formats.{package}.reader"), name)(documents)
        for package, name in _READERS.items()
    ]
