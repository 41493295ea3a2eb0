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
    """The parts in a row. One of unknown origin is put down to the tag at `site`."""
    kept = [part for part in parts if part]
    if len(kept) == 1 and isinstance(kept[0], Text):
        return kept[0]
    pieces = [] if kept else [Piece(0, site, False)]
    length = 0
    for part in kept:
        if isinstance(part, Text):
            pieces += [Piece(length + start, at, exact) for start, at, exact in part.pieces]
        else:
            pieces.append(Piece(length, site, False))
        length += len(part)
        check_length(length)
    text = Text("".join(kept))
    text.pieces = tuple(pieces)
    return text


def check_length(length: int) -> None:
    if length > MAX_SQL_CHARACTERS:
        raise PastLimit(f"it expands past the limit of {MAX_SQL_CHARACTERS:,} characters")
