"""Strings that remember where in a model's file each part was written."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from lakelint.documents import Place

MAX_SQL_CHARACTERS = 4_000_000


class PastLimit(Exception):
    """A template needs more work than it may have. The message names the limit."""


class Origin(NamedTuple):
    start: int  # In the text.
    offset: int  # In the file.
    verbatim: bool  # False where the tag at `offset` made the text.


class Text(str):
    origins: tuple[Origin, ...] = ()

    def origin_of(self, index: int) -> Origin:
        found = bisect_right(self.origins, index, key=lambda origin: origin.start)
        start, offset, verbatim = self.origins[max(found - 1, 0)]
        return Origin(index, offset + index - start if verbatim else offset, verbatim)

    def place_of(self, path: str, start: int, end: int) -> Place:
        _, offset, verbatim = self.origin_of(start)
        whole = verbatim and self.origin_of(end - 1).offset - offset == end - 1 - start
        return Place(path, word=self[start:end] if whole else "", offset=offset)

    def part(self, start: int, end: int) -> "Text":
        first = bisect_right(self.origins, start, key=lambda origin: origin.start)
        last = bisect_right(self.origins, end - 1, key=lambda origin: origin.start)
        text = Text(self[start:end])
        origins = (self.origin_of(start), *self.origins[first:last])
        text.origins = tuple(origin._replace(start=origin.start - start) for origin in origins)
        return text


def written(value: str, offset: int, *, verbatim: bool = True) -> Text:
    text = Text(value)
    text.origins = (Origin(0, offset, verbatim),)
    return text


def joined(parts: Iterable[str], site: int) -> Text:
    """The parts in a row. One of unknown origin is put down to the tag at `site`."""
    kept = [part for part in parts if part]
    if len(kept) == 1 and isinstance(kept[0], Text):
        return kept[0]
    origins = [] if kept else [Origin(0, site, False)]
    length = 0
    for part in kept:
        if isinstance(part, Text):
            origins += [Origin(length + start, at, exact) for start, at, exact in part.origins]
        else:
            origins.append(Origin(length, site, False))
        length += len(part)
        check_length(length)
    text = Text("".join(kept))
    text.origins = tuple(origins)
    return text


def check_length(length: int) -> None:
    if length > MAX_SQL_CHARACTERS:
        raise PastLimit(f"it expands past the limit of {MAX_SQL_CHARACTERS:,} characters")
