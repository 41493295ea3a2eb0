"""Applies edits to a file's text, and stores it the way it was stored."""

import codecs
import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from lakelint.documents import Document, Documents
from lakelint.errors import CannotRun
from lakelint.findings import Edit
from lakelint.findings.finding import applied, in_text_order
from lakelint.writing import write_atomically

_BARE_LINE_END = re.compile(r"(?<!\r)\n")
# Python writes these two in the machine's byte order, whichever it read.
_BIG_ENDIAN = {"utf-16": codecs.BOM_UTF16_BE, "utf-32": codecs.BOM_UTF32_BE}


class FileRewrite(NamedTuple):
    path: str  # With links resolved.
    before: bytes | None  # None for a new file.
    after: bytes

    def write(self, root: str) -> bool:
        """Store the new content, unless the disk holds something other than what was edited."""
        if is_current := self.is_current(root):
            write_atomically(os.path.join(root, self.path), self.after)
        return is_current

    def is_current(self, root: str) -> bool:
        """Whether the disk holds what was edited."""
        return _content(os.path.join(root, self.path)) == self.before


def rewrite(documents: Documents, path: str, edits: Iterable[Edit]) -> FileRewrite:
    """Apply edits that do not overlap to a readable file."""
    document = documents[path]
    before = documents.tree.read(path)
    text = edited(document, edits)
    encoding: str = document.encoding
    if encoding in _BIG_ENDIAN and before.startswith(_BIG_ENDIAN[encoding]):
        text, encoding = f"\ufeff{text}", f"{encoding}-be"
    return FileRewrite(documents.tree.resolve(path) or path, before, text.encode(encoding))


def edited(document: Document, edits: Iterable[Edit]) -> str:
    return applied(document.text, with_line_ends(document, edits))


def with_line_ends(document: Document, edits: Iterable[Edit]) -> list[Edit]:
    """The edits in order, with the line ends that most of the file has."""
    text = document.text
    line_end = "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"
    return [
        Edit(start, end, _BARE_LINE_END.sub(line_end, replacement))
        for start, end, replacement in in_text_order(edits)
    ]


def _content(path: str) -> bytes | None:
    if not os.path.isfile(path) or os.path.islink(path):
        return None
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise CannotRun(f"cannot read {path}: {str(error.strerror).lower()}") from error
