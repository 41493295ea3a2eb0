"""Narrows down, from their text alone, the files that may name a table."""

import posixpath
import re
from typing import NamedTuple

from lakelint.documents import Document
from lakelint.formats.olc import naming
from lakelint.formats.olc.discovery import ContractFinder, is_registry
from lakelint.model.names import TableName

# What follows a name's last placeholder, if no further part of the name comes after it.
_ENDING = re.compile(r"\{\w+\}([\w-]*)(?![\w{-]|`?[./]`?[\w{])")
_ESCAPE = re.compile(r"\\[xu\r\n]")
_GLOB = re.compile(r"\*(?:(?<=[^\s(]\*)|[./])")
_PLAIN_NAME = re.compile(r"[\w.-]+")


class _Text(NamedTuple):
    path: str
    lowered: str
    endings: tuple[str, ...]  # With an empty one, it may name anything.


class TextSearch:
    def __init__(self, finder: ContractFinder) -> None:
        self._texts = [_prepare(finder.documents[path]) for path in finder.reach([""])]

    def files(self, name: TableName) -> list[str]:
        """At least the contracts that name it, or else their registries."""
        own, word = [], name.last.lower()
        if name.space in (naming.FILE_SPACE, naming.ENTITY_SPACE):
            own, word = [name.parts[0]], posixpath.basename(word)
        if name.pattern or not _PLAIN_NAME.fullmatch(word):
            return [text.path for text in self._texts]
        return own + [
            path
            for path, lowered, endings in self._texts
            if word in lowered or word.endswith(endings)
        ]


def _prepare(document: Document) -> _Text:
    lowered = document.text.lower()
    endings = set(_ENDING.findall(lowered))
    if is_registry(document.path):
        endings.discard("")  # Its own values, such as {catalog}.{domain}, name no table.
    if document.read_fault or _ESCAPE.search(lowered) or _GLOB.search(lowered):
        endings.add("")
    return _Text(document.path, lowered, tuple(endings))
