"""SQL as its author wrote it. What a template or a placeholder gave is never shown.

With `k: hunter2` among a project's variables, the SQL that is compiled has `decrypt(x, 'hunter2')`.
A report shows `decrypt(x, '{{ var('k') }}')`.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from lakelint.checks.secret_arguments import without_secret_arguments
from lakelint.documents import Documents
from lakelint.masking import masked_line
from lakelint.model.jinja import JINJA_TAG
from lakelint.model.sql_text import Excerpt, Piece, Spot, Sql, has_stand_in
from lakelint.sql.clauses import written_text

_SET = re.compile(r"\{%[-+]?\s*set\s+(\w+)")
_MARK = "\ufffc"  # Holds a tag's place while the comments around it are taken out.


class _Source(NamedTuple):
    text: str
    masked: str  # All of `text` is masked, since a secret's name may lie outside an excerpt.
    tags: list[re.Match[str]]


def as_written(excerpt: Excerpt, documents: Documents, dialect: str = "") -> str:
    """An excerpt as it was written: on one line, without comments, and with secrets masked."""
    stretches = list(_stretches(excerpt, documents))
    marked = (
        text.replace(_MARK, "") if is_sql else f"{_MARK}{n}{_MARK}"
        for n, (text, is_sql) in enumerate(stretches)
    )
    return re.sub(
        rf"{_MARK}(\d+){_MARK}",
        lambda mark: " ".join(stretches[int(mark[1])][0].split()),
        written_text("".join(marked), dialect),
    )


def quoting_as_written(message: str, at: Spot, documents: Documents, has_secret: bool) -> str:
    """A message about some SQL, with the author's words in place of a stand-in that it quotes.

    Where the template holds a secret, the same goes for any word that a tag printed.
    """
    if not isinstance(at, Excerpt):
        return message
    expanded, written = at.sql.text[at.start : at.end].lower(), as_written(at, documents)

    def replaced(quoted: re.Match[str]) -> str:
        word = quoted[1].lower()
        is_printed = word in expanded and word not in written.lower()
        is_hidden = has_stand_in(word) or (has_secret and is_printed)
        return f"`{written}`" if is_hidden and written else quoted[0]

    return re.sub(r"`([^`]+)`", replaced, message)


def set_statements(template: str) -> dict[str, str]:
    """The text of the `set` statements of each variable of a template, without its layout."""
    found: dict[str, str] = {}
    tags = _source(template).tags
    for tag, following in zip(tags, [*tags[1:], *tags[-1:]], strict=True):
        if name := _SET.match(tag[0]):
            end = tag.end() if "=" in tag[0] else following.end()
            found[name[1]] = found.get(name[1], "") + "".join(template[tag.start() : end].split())
    return found


def masked_file(text: str, documents: Documents) -> str:
    """A file's text with its secrets masked. Offsets still hold."""
    return _source(without_secret_arguments(text, documents)).masked


@lru_cache(maxsize=16)
def _source(text: str) -> _Source:
    return _Source(text, masked_line(text), list(JINJA_TAG.finditer(text)))


def _stretches(excerpt: Excerpt, documents: Documents) -> Iterator[tuple[str, bool]]:
    """The excerpt's text in order, and whether each stretch is SQL or a tag."""
    sql, start, end = excerpt
    pieces = sql.pieces
    if not pieces:
        yield _source(sql.text).masked[start:end], True
        return
    first = max(bisect_right(pieces, start, key=lambda piece: piece.start) - 1, 0)
    last = bisect_left(pieces, end, key=lambda piece: piece.start)
    shown_tag = None
    for index in range(first, last):
        piece = pieces[index]
        stop = pieces[index + 1].start if index + 1 < len(pieces) else len(sql.text)
        begin = max(piece.start, start)
        text = sql.text[begin : min(stop, end)]
        tag = _tag_of(piece, sql, documents)
        if tag:
            if tag != shown_tag:
                yield _source_of(piece, sql, documents).masked[slice(*tag)], False
        elif piece.verbatim:
            source, offset = _source_of(piece, sql, documents), piece.offset + begin - piece.start
            is_there = offset >= 0 and source.text.startswith(text, offset)
            yield source.masked[offset : offset + len(text)] if is_there else text, True
        elif replaced := _replaced(pieces, index, sql, documents):
            yield replaced, False
        else:
            yield text, True
        shown_tag = tag


def _source_of(piece: Piece, sql: Sql, documents: Documents) -> _Source:
    text = piece.written.text if piece.written else documents[sql.at.path].text
    return _source(text)._replace(masked=masked_file(text, documents))


def _tag_of(piece: Piece, sql: Sql, documents: Documents) -> tuple[int, int] | None:
    """Where the Jinja tag that printed a piece starts and ends. A block counts as its first tag."""
    offset = piece.tag if piece.tag >= 0 or piece.verbatim or piece.written else piece.offset
    if offset < 0:
        return None
    tags = _source_of(piece, sql, documents).tags
    index = bisect_right(tags, offset, key=lambda tag: tag.start()) - 1
    return tags[index].span() if index >= 0 and offset < tags[index].end() else None


def _replaced(pieces: Sequence[Piece], index: int, sql: Sql, documents: Documents) -> str:
    """The placeholder that a piece stands for, such as `${TABLE}`; empty if a reader added it."""
    if not 0 < index < len(pieces) - 1:
        return ""
    before, piece, after = pieces[index - 1 : index + 2]
    if not (before.verbatim and after.verbatim and before.written == after.written):
        return ""
    start = before.offset + piece.start - before.start
    return _source_of(before, sql, documents).masked[start : after.offset]
