"""A place in a file's text, and the word that is being typed there."""

import re
from typing import NamedTuple

from lakelint.documents import Document

MARK = "lakelint_cursor"  # The name that stands in for the word at the cursor.

_WORD = re.compile(r"[\w$]*").match
_REST_OF_LINE = re.compile(r"[^\n]*?(?=\r?\n|\Z)").match


class EditorCursor(NamedTuple):
    path: str
    text: str
    offset: int
    line_start: int
    line_end: int

    @classmethod
    def at(cls, document: Document, line: int, column: int) -> "EditorCursor":
        """A place past the end of its line or file is at that end."""
        text = document.text
        start = min(document.line_start(max(line, 1)), len(text))
        end = start + length(_REST_OF_LINE(text, start))
        return cls(document.path, text, min(start + max(column, 1) - 1, end), start, end)

    @property
    def before(self) -> str:
        return self.text[: self.offset]

    @property
    def lead(self) -> str:
        """Its line, up to the cursor."""
        return self.text[self.line_start : self.offset]

    @property
    def rest(self) -> str:
        """Its line, from the cursor on."""
        return self.text[self.offset : self.line_end]

    def word(self) -> tuple[int, int]:
        """The offsets of the word being typed. One that only starts at the cursor is another."""
        typed = length(_WORD(self.lead[::-1]))
        return self.offset - typed, self.offset + (length(_WORD(self.rest)) if typed else 0)

    def with_mark(self, start: int, end: int) -> str:
        """The text with `MARK` in place of a part."""
        return f"{self.text[:start]}{MARK} {self.text[end:]}"


def opening_quote(name: str) -> str:
    return name[0] if name.startswith(('"', "`", "[")) else ""


def length(match: re.Match[str] | None) -> int:
    return len(match[0]) if match else 0
