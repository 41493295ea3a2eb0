"""Replaces parts of some SQL, while every other word keeps its place in the file."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from lakelint.model.sql_text import Name, Piece, Sql

Splice = tuple[int, int, str]  # The start and the end of a part, and the text that replaces it.


def as_sql(source: Name | Sql) -> Sql:
    if isinstance(source, Sql):
        return source
    at = source.at
    piece = Piece(0, 0, True, source) if at.keys else Piece(0, at.offset, True)
    return Sql(source.text, at, [piece])


def spliced(sql: Sql, splices: Iterable[Splice]) -> Sql:
    """The splices are in order, and do not overlap. New text is placed where the old was."""
    parts: list[str] = []
    pieces: list[Piece] = []
    done = length = 0
    starts = [piece.start for piece in sql.pieces]
    for start, end, text in (*splices, (len(sql.text), len(sql.text), "")):
        if start > done:
            first = bisect_right(starts, done)
            pieces.append(_cut(sql.pieces[first - 1], done, length))
            kept = sql.pieces[first : bisect_left(starts, start)]
            pieces += [Piece(piece.start + length - done, *piece[1:]) for piece in kept]
            length += start - done
        if text:
            replaced = sql.pieces[bisect_right(starts, start) - 1]
            pieces.append(_cut(replaced, start, length, is_kept=False))
            length += len(text)
        parts += [sql.text[done:start], text]
        done = end
    return Sql("".join(parts), sql.at, pieces or sql.pieces)


def between(start: str, sql: Sql, end: str) -> Sql:
    """The SQL with text around it that is written nowhere."""
    pieces = [piece._replace(start=piece.start + len(start)) for piece in sql.pieces]
    pieces = [Piece(0, -1, False), *pieces, Piece(len(start) + len(sql.text), -1, False)]
    return Sql(start + sql.text + end, sql.at, pieces)


def _cut(piece: Piece, old: int, new: int, *, is_kept: bool = True) -> Piece:
    """The rest of a piece from the offset `old` in its SQL, which moves to the offset `new`."""
    start, offset, verbatim, written, tag = piece
    return Piece(new, offset + (old - start) * verbatim, verbatim and is_kept, written, tag)
