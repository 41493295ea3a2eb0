"""Replaces parts of some SQL, while every other word keeps its place in the file."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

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
    for start, end, text in (*splices, (len(sql.text), len(sql.text), "")):
        if start > done:
            kept = _pieces_between(sql, done, start)
            pieces += [piece._replace(start=piece.start + length - done) for piece in kept]
            length += start - done
        if text:
            replaced = next(_pieces_between(sql, start, start))
            pieces.append(replaced._replace(start=length, verbatim=False))
            length += len(text)
        parts += [sql.text[done:start], text]
        done = end
    return Sql("".join(parts), sql.at, pieces or sql.pieces)


def between(start: str, sql: Sql, end: str) -> Sql:
    """The SQL with text around it that is written nowhere."""
    pieces = [piece._replace(start=piece.start + len(start)) for piece in sql.pieces]
    pieces = [Piece(0, -1, False), *pieces, Piece(len(start) + len(sql.text), -1, False)]
    return Sql(start + sql.text + end, sql.at, pieces)


def _pieces_between(sql: Sql, start: int, end: int) -> Iterator[Piece]:
    """The pieces that hold `sql.text[start:end]`. The first is cut to begin at `start`."""
    index = bisect_right(sql.pieces, start, key=lambda piece: piece.start)
    first = sql.pieces[index - 1]
    skipped = start - first.start if first.verbatim else 0
    yield first._replace(start=start, offset=first.offset + skipped)
    while index < len(sql.pieces) and sql.pieces[index].start < end:
        yield sql.pieces[index]
        index += 1
