"""The expressions and clauses that an edit rewrote, for a reader of the report."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from lakelint.findings.logic import Rewrite
from lakelint.model.jobs import Combine, Job, Opaque, Query, Read, Transform
from lakelint.model.sql_text import HOLE, Excerpt, Name, Spot, Sql
from lakelint.sql.clauses import parts_of, words_of, written_text

UNRESOLVED = "{{ ... }}"
_SPELLINGS = ("where", "and", "as", "inner", "outer")  # They come and go with no change of logic.


class _Piece(NamedTuple):
    column: str | None  # None for what decides the rows.
    words: tuple[str, ...]
    text: str  # Empty for SQL, whose text is worked out only if it is shown.
    at: Spot


_Key = Callable[[_Piece], tuple[str, ...]]


class Edit(NamedTuple):
    rewrites: tuple[Rewrite, ...]
    at: Spot | None  # Of the first piece that is new.


class Edits:
    def __init__(self, before: Job, after: Job) -> None:
        self._sides = _Code(before), _Code(after)

    @property
    def is_reworded(self) -> bool:
        """Whether the two differ in more than layout, comments and the case of names."""
        return self._sides[0].words != self._sides[1].words

    def of_column(self, key: str) -> Edit:
        return self._edit([side.behind([key]) for side in self._sides])

    def of_rows(self) -> Edit:
        """The clauses; or else the columns that they name; or else any, as under DISTINCT."""
        clauses = [side.by_column[None] for side in self._sides]
        if (edit := self._edit(clauses)).rewrites:
            return edit
        names = [word for pieces in clauses for piece in pieces for word in piece.words]
        edit = self._edit([side.behind(names) for side in self._sides])
        return edit if edit.rewrites else self._edit([side.pieces for side in self._sides])

    def _edit(self, sides: Sequence[Sequence[_Piece]]) -> Edit:
        old, new = sides
        for key in (_unqualified, _qualified):  # A renamed alias is shown only as a last resort.
            gone, come = _lacking(old, new, key), _lacking(new, old, key)
            if gone or come:
                break
        before, after = self._sides
        pairs = _paired(gone, come)
        rewrites = (Rewrite(before.text(was), after.text(now)) for was, now in pairs)
        return Edit(tuple(filter(any, dict.fromkeys(rewrites))), come[0].at if come else None)


class _Code:
    def __init__(self, job: Job) -> None:
        reads = [step for step in job.steps if isinstance(step, Read)]
        # A template's tables have made-up names in its SQL.
        self._tables = {r.into: r.written or r.node for r in reads if job.project_file}
        self.pieces = list(self._pieces(job))
        queries = (step for step in job.steps if isinstance(step, Query))
        texts = (sql.text for step in queries for sql in (step.sql, *step.variants))
        self.words = [
            *(tuple(self._with_tables(words_of(text))) for text in texts),
            *((p.column or "", *p.words) for p in self.pieces if not isinstance(p.at, Excerpt)),
            *((step.logic,) for step in job.steps if isinstance(step, Transform)),
        ]
        self.by_column: dict[str | None, list[_Piece]] = defaultdict(list)
        for piece in self.pieces:
            self.by_column[piece.column].append(piece)

    def behind(self, names: Iterable[str]) -> list[_Piece]:
        """The select items of these names, and those that they name in turn."""
        found, pending = [], list(dict.fromkeys(names))
        seen = set(pending)
        for name in pending:
            replacing = [star for star in self.by_column.get("*", ()) if name in star.words]
            for piece in (*self.by_column.get(name, ()), *replacing):
                found.append(piece)
                named = dict.fromkeys(word.strip('"`').lower() for word in piece.words)
                pending += [word for word in named if word not in seen and word != "*"]
                seen.update(named)
        return found

    def text(self, piece: _Piece | None) -> str:
        if piece is None or not isinstance(piece.at, Excerpt):
            return piece.text if piece else ""
        sql, start, end = piece.at
        text = written_text(sql.text[start:end])
        named = re.sub(r"\w+\.\w+", lambda name: self._tables.get(name[0], name[0]), text)
        return named.replace(HOLE, UNRESOLVED)

    def _pieces(self, job: Job) -> Iterator[_Piece]:
        most: Counter[tuple[str, ...]] = Counter()
        for step in job.steps:
            match step:
                case Query():
                    for sql in (step.sql, *step.variants):
                        yield from _not_repeated(self._of_query(sql), most)
                case Read() if not job.project_file:
                    yield _plain(None, f"from {step.written or step.table}", step.at)
                case Combine():
                    keys = " and ".join(f"{a.text} = {b.text}" for (_, a), (_, b) in step.keys)
                    yield _plain(None, f"{step.by} {keys}", step.at)
                case Opaque() if step.into:
                    words = tuple(word.text for word in step.words)
                    yield _Piece(None, words, "", step.at)
                case Transform():
                    yield from _of_transform(step)

    def _of_query(self, sql: Sql) -> Iterator[_Piece]:
        for column, words, start, end in parts_of(sql.text):
            yield _Piece(column, tuple(self._with_tables(words)), "", Excerpt(sql, start, end))

    def _with_tables(self, words: Sequence[str]) -> Iterator[str]:
        skipped = 0
        for index, word in enumerate(words):
            if table := self._tables.get("".join(words[index : index + 3])):
                skipped = index + 3
                yield table
            elif index >= skipped:
                yield word


def _not_repeated(pieces: Iterable[_Piece], most: Counter[tuple[str, ...]]) -> Iterator[_Piece]:
    """The branches of a template share most of their SQL. `most` counts what earlier ones had."""
    counts: Counter[tuple[str, ...]] = Counter()
    for piece in pieces:
        counts[key := (piece.column or "", *_qualified(piece))] += 1
        if counts[key] > most[key]:
            most[key] += 1
            yield piece


def _of_transform(step: Transform) -> Iterator[_Piece]:
    def described(items: Sequence[Name | Sql], *, has_options: bool) -> str:
        text = ", ".join(item.text for item in items)
        is_sql = any(isinstance(item, Sql) for item in items)
        return step.logic if has_options and step.logic and not is_sql else text

    for name, reads, _, keeps_type, _ in step.assigns:
        text = described(reads, has_options=not keeps_type)
        piece = _plain(name.text.lower(), text, reads[0].at if reads else name.at)
        yield piece._replace(words=(*piece.words, *(read.text.lower() for read in reads)))
    if step.decides_rows and (step.uses or not (step.assigns or step.drops)):
        at = step.uses[0].at if step.uses else step.at
        yield _plain(None, described(step.uses, has_options=True), at)


def _plain(column: str | None, text: str, at: Spot) -> _Piece:
    return _Piece(column, tuple(words_of(text)), " ".join(text.split()), at)


def _qualified(piece: _Piece) -> tuple[str, ...]:
    return tuple(word for word in piece.words if word not in _SPELLINGS)


def _unqualified(piece: _Piece) -> tuple[str, ...]:
    words = (*_qualified(piece), "")
    return tuple(word for n, word in enumerate(words[:-1]) if "." not in (word, words[n + 1]))


def _lacking(pieces: Sequence[_Piece], others: Sequence[_Piece], key: _Key) -> list[_Piece]:
    """Those that the others lack. To pass a column on once more or less often is no edit."""
    left = Counter(map(key, others))
    found = []
    names = {other.column for other in others if key(other) != (other.column,)}
    for piece in pieces:
        words = key(piece)
        if left[words]:
            left[words] -= 1
        elif words != (piece.column,) or (piece.column in names and words not in left):
            found.append(piece)
    return found


def _paired(gone: list[_Piece], come: list[_Piece]) -> list[tuple[_Piece | None, _Piece | None]]:
    """By the name of a column, or by the kind of a clause."""
    kinds: dict[str, tuple[list[_Piece], list[_Piece]]] = defaultdict(lambda: ([], []))
    for side, pieces in ((1, come), (0, gone)):
        for piece in pieces:
            first = "join" if "join" in piece.words else "".join(piece.words[:1])
            kinds[piece.column or ("where" if first == "and" else first)][side].append(piece)
    if len(gone) == len(come) == 1:
        return [(gone[0], come[0])]
    return [pair for old, new in kinds.values() for pair in zip_longest(old, new)]
