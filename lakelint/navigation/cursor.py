"""A position in a file, and the spans of names."""

import re

from lakelint.documents import Document, Documents, Place, Span
from lakelint.documents.node import Node

_WORD = re.compile(r"\w+")
_AFTER_KEY = re.compile(r":\s")


class TextCursor:
    """Lines and columns are as in `Span`. A cursor just after a name is on it."""

    def __init__(self, document: Document, line: int, column: int) -> None:
        self.document, self.path, self.line, self.column = document, document.path, line, column
        is_inside = 0 < line <= document.text.count("\n") + 1 and column > 0
        text = document.line(line) if is_inside else ""
        self.offset = document.line_start(line) + column - 1 if is_inside else 0
        words = (w for w in _WORD.finditer(text) if w.start() < column <= w.end() + 1)
        word = next(words, None)
        self.word = word[0] if word else ""
        self.key = self.word.lower()
        self.is_at_star = "*" in text[max(column - 2, 0) : column]

    def is_on(self, span: Span) -> bool:
        return span[:2] == (self.path, self.line) and span.column <= self.column <= span.end_column


def name_span(documents: Documents, place: Place, name: str) -> Span:
    """Where the line of a place has a name, in any letter case; or else the place itself."""
    document = documents[place.path]
    span = document.locate(place)
    line, start = document.line(span.line), span.column - 1
    if place.keys and not place.word and name.lower() in Node.of(document).below(place.keys).word:
        key = _AFTER_KEY.search(line, start) if type(place.keys[-1]) is not int else None
        start = key.end() if key else start
    # In `shop.orders`, a table's own name is the last part.
    pattern = re.compile(rf"(?i)(?<!\w){re.escape(name)}(?!\w|\.{re.escape(name)}\b)")
    found = pattern.search(line, start) if name else None
    return span._replace(column=found.start() + 1, end_column=found.end() + 1) if found else span


def holds(documents: Documents, span: Span, name: str) -> bool:
    """Whether a span has exactly a name, in any letter case."""
    return documents.text_at(span).lower() == name.lower()
