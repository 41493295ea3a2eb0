"""SQL as a format gives it, with the way back to where each part was written."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from lakelint.documents import Place
from lakelint.model.holes import HOLE, has_hole

# In a select list, `lakelint_columns((select * from t), 'alias', 'prefix', 'suffix', 'a', 'b')`
# stands for the names of t's columns but a and b, whichever those are when it runs. Among those
# may stand `('only', 'c')`, `('rename', 'c', 'd')` and `('cast', 'c', cast(null as int))`.
# With `null` for the query, the columns are those of the select's own FROM.
COLUMNS_OF = "lakelint_columns"

# The names that readers make up for the tables and values that a template or a placeholder means.
_STAND_IN = re.compile(
    r"\blakelint(?:_\d+\.|\.own_\d+\b|_(?:\d+|file_\d+|own|value|columns)\b(?:\(\))?)"
)
_UNKNOWN_PART = re.compile(r"(?<![\w?])\?\.(?=[\w?*])")  # See `names.ANY`.
_PLAIN_NAME = re.compile(r"(?!(?i:null|true|false|current_\w+)$)[A-Za-z_]\w*", re.ASCII).fullmatch


class Name(NamedTuple):
    """A name or other short text, and where it was written. Letter case never matters."""

    text: str
    at: Place


class Piece(NamedTuple):
    """A stretch of SQL, up to the next piece."""

    start: int  # In the SQL.
    offset: int  # In `written`, or else in the file. Negative if it was not written anywhere.
    verbatim: bool  # False where a tag or placeholder at `offset` made the text.
    written: Name | None = None  # The YAML or JSON value, or the macro, that holds the text.
    tag: int = -1  # The offset in the file of the template's tag that printed it, if one did.


class Sql(NamedTuple):
    """A query or an expression. With no pieces, the text is simply the value at `at`."""

    text: str
    at: Place
    pieces: Sequence[Piece] = ()

    def piece_at(self, offset: int) -> Piece:
        """The piece that holds a character of the text."""
        return self.pieces[self._index_at(offset)] if self.pieces else Piece(0, 0, True)

    def _index_at(self, offset: int) -> int:
        return max(bisect_right(self.pieces, offset, key=lambda piece: piece.start) - 1, 0)

    def place_of(self, start: int, end: int) -> Place:
        if not self.pieces:
            return self.at.within(self.text, start, end)
        index = self._index_at(start)
        piece = self.pieces[index]
        following = self.pieces[index + 1 : index + 2]
        is_whole = piece.verbatim and not (following and following[0].start < end)
        offset = piece.offset + (start - piece.start if piece.verbatim else 0)
        written = piece.written
        if written and is_whole:
            return written.at.within(written.text, offset, offset + end - start)
        if written or offset < 0 or self.at.keys:
            return written.at if written else self.at
        return Place(self.at.path, word=self.text[start:end] if is_whole else "", offset=offset)


class Excerpt(NamedTuple):
    """Part of some SQL. Its place is worked out only if it is reported."""

    sql: Sql
    start: int
    end: int


Spot = Place | Excerpt


def place_of(spot: Spot) -> Place:
    return spot if isinstance(spot, Place) else spot.sql.place_of(spot.start, spot.end)


def is_written(spot: Spot) -> bool:
    """False for a part of SQL that a macro or a placeholder made."""
    return isinstance(spot, Place) or bool(place_of(spot).word)


def is_printed(spot: Spot) -> bool:
    """Whether a template's tag printed a part of SQL, even from an argument written in the file."""
    if isinstance(spot, Place):
        return False
    piece = spot.sql.piece_at(spot.start)
    return piece.tag >= 0 or not piece.verbatim


def has_stand_in(text: str) -> bool:
    return has_hole(text) or bool(_STAND_IN.search(text))


def without_stand_ins(text: str) -> str:
    """A message or a name without lakelint's own marks: `?.shop.orders` is `shop.orders`."""
    text = _STAND_IN.sub(lambda name: "" if name[0].endswith(".") else HOLE, text)
    return re.sub(f"{HOLE}+", "{...}", _UNKNOWN_PART.sub("", text))


def generated(text: str, at: Place) -> Sql:
    """SQL that is written nowhere as it stands, so all of it is reported at one place."""
    return Sql(text, at, (Piece(0, -1, False),))


def columns_or_sql(sql: Sql) -> list[Name | Sql]:
    """Reads a setting that takes an expression, or columns with commas between them."""
    if re.fullmatch(r"\s*\w+(?:\s*,\s*\w+)+\s*", sql.text):
        return [Name(word[0], sql.place_of(*word.span())) for word in re.finditer(r"\w+", sql.text)]
    return [column_or_sql(sql)]


def column_or_sql(sql: Sql) -> Name | Sql:
    """Reads a setting that takes a column's name or an expression."""
    return Name(sql.text, sql.place_of(0, len(sql.text))) if _PLAIN_NAME(sql.text) else sql
