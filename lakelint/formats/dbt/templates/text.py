"""Strings that remember where in a model's file each part was written."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from lakelint.documents import Place

MAX_SQL_CHARACTERS = 4_000_000


class PastLimit(Exception):
    """A template needs more work than it may have. The message names the limit."""


class Piece(NamedTuple):
    start: int  # In the text.
    offset: int  # In the file.
    verbatim: bool  # False where the tag at `offset` made the text.


class Text(str):
    pieces: tuple[Piece, ...] = ()

    def piece_at(self, index: int) -> Piece:
        found = bisect_right(self.pieces, index, key=lambda origin: origin.start)
        start, offset, verbatim = self.pieces[max(found - 1, 0)]
        return Piece(index, offset + index - start if verbatim else offset, verbatim)

    def place_of(self, path: str, start: int, end: int) -> Place:
        _, offset, verbatim = self.piece_at(start)
        whole = verbatim and self.piece_at(end - 1).offset - offset == end - 1 - start
        return Place(path, word=self[start:end] if whole else "", offset=offset)

    def part(self, start: int, end: int) -> "Text":
        first = bisect_right(self.pieces, start, key=lambda origin: origin.start)
        last = bisect_right(self.pieces, end - 1, key=lambda origin: origin.start)
        text = Text(self[start:end])
        pieces = (self.piece_at(start), *self.pieces[first:last])
        text.pieces = tuple(origin._replace(start=origin.start - start) for origin in pieces)
        return text


def written(value: str, offset: int, *, verbatim: bool = True) -> Text:
    text = Text(value)
    text.pieces = (Piece(0, offset, verbatim),)
    return text


def joined(parts: Iterable[str], site: int) -> Text:
    """Concatenates. A part that has no place of its own gets that of the tag at `site`."""
    kept = [part for part in parts if part]
    if len(kept) == 1 and isinstance(kept[0], Text):
        return kept[0]
    generated = (Piece(0, site, False),)
    pieces = [] if kept else [*generated]
    length = 0
    last = None
    for part in kept:
        for start, offset, verbatim in part.pieces if isinstance(part, Text) else generated:
            if verbatim or offset != last:  # What one tag made is one piece.
                pieces.append(Piece(length + start, offset, verbatim))
                last = None if verbatim else offset
        length += len(part)
        if length > MAX_SQL_CHARACTERS:
            raise PastLimit(f"it expands past the limit of {MAX_SQL_CHARACTERS:,} characters")
    text = Text("".join(kept))
    text.pieces = tuple(pieces)
    return text
