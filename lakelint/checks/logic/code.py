"""A job's code, cut into the expressions and clauses that a report can show."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from lakelint.checks.written import as_written, masked_file
from lakelint.graph.graph import Graph
from lakelint.masking import is_secret_name, masked_value
from lakelint.model.jinja import JINJA_TAG
from lakelint.model.jobs import Job
from lakelint.model.sql_text import Excerpt, Name, Spot, Sql
from lakelint.model.steps import Combine, Opaque, Query, Read, Transform
from lakelint.sql.clauses import placed_parts_of, words_of

_SPELLINGS = ("where", "and", "as", "inner", "outer")  # These can come and go, changing no logic.
_NULL = re.compile(r"(?:null(?: :: \w+)?|cast \( null as [\w ]+(?:\([\d ,]+\) )?\))(?: as)? \S+")


class CodePiece(NamedTuple):
    """A select item, a clause or a step. The last four fields are those of a `PartPlace`."""

    column: str | None  # None for what decides the rows.
    words: tuple[str, ...]
    text: str  # Empty for SQL, whose text is worked out only if it is shown.
    at: Spot
    clause: str = ""
    cte: str = ""
    select: int = 0
    is_nested: bool = False


class JobCode:
    def __init__(self, job: Job, graph: Graph) -> None:
        self._path, self._documents = job.path, graph.revision.documents
        self._is_showable = bool(job.project) and not job.holds_secret
        self._dialect = graph.dialect(job).name
        reads = [step for step in job.steps if isinstance(step, Read)]
        # A template's tables have made-up names in its SQL.
        self._tables = {r.into: r.written or r.node for r in reads if job.project}
        self.pieces = list(self._pieces(job))
        self.words = [
            *(tuple(self._with_tables(words_of(sql.text, self._dialect))) for sql in job.queries),
            *((p.column or "", *p.words) for p in self.pieces if not isinstance(p.at, Excerpt)),
            *((step.logic,) for step in job.steps if isinstance(step, Transform)),
        ]
        self.by_column: dict[str | None, list[CodePiece]] = defaultdict(list)
        for piece in self.pieces:
            self.by_column[piece.column].append(piece)

    @cached_property
    def template(self) -> str:
        """The job's file, without layout and Jinja's comments."""
        text = self._documents[self._path].text
        return "".join(JINJA_TAG.sub(lambda t: "" if t[0][:2] == "{#" else t[0], text).split())

    @property
    def _masked(self) -> str:
        return masked_file(self._documents[self._path].text, self._documents)

    @property
    def showable(self) -> str:
        """A template's whole text, masked. Empty for another kind of file, or with a secret."""
        return self._masked if self._is_showable else ""

    @cached_property
    def tags(self) -> list[str]:
        """The Jinja tags of the job's file, each on one line and with secrets masked."""
        text = self._masked
        return [" ".join(tag[0].split()) for tag in JINJA_TAG.finditer(text)]

    @cached_property
    def spelled(self) -> set[str]:
        """The lower-cased words of the job's file. Only a template can have given any other."""
        return set(re.findall(r"\w+", self._masked.lower()))

    @cached_property
    def by_cte(self) -> dict[str, list[CodePiece]]:
        found = defaultdict(list)
        for piece in self.pieces:
            found[piece.cte].append(piece)
        return dict(found)

    def is_always_null(self, key: str) -> bool:
        """Whether a column is a plain `null`, or a cast of one, wherever the code gives it."""
        own = self.by_column.get(key, ())
        is_last = all(not (piece.cte or piece.is_nested) for piece in own)
        if any(p.clause == "union" or (p.column == "*" and not is_last) for p in self.pieces):
            return False
        return bool(own) and all(_NULL.fullmatch(" ".join(piece.words)) for piece in own)

    def behind(self, names: Iterable[str]) -> list[CodePiece]:
        """The select items of these names, and those that they name in turn."""
        found, pending = [], list(dict.fromkeys(names))
        seen = set(pending)
        stars = [s for s in self.by_column.get("*", ()) if {"replace", "rename"} & set(s.words)]
        for name in pending:
            replacing = [star for star in stars if name.isidentifier() and name in star.words]
            for piece in (*self.by_column.get(name, ()), *replacing):
                found.append(piece)
                named = dict.fromkeys(word.strip('"`').lower() for word in piece.words)
                pending += [word for word in named if word not in seen and word != "*"]
                seen.update(named)
        return found

    def text(self, piece: CodePiece | None) -> str:
        if piece is None:
            return ""
        text = piece.text
        if isinstance(piece.at, Excerpt):
            text = as_written(piece.at, self._documents, self._dialect)
        # A later arm of a union, or a step's option, gives a column without naming it.
        is_unnamed = piece.column is not None and piece.column not in text.lower()
        return masked_value(text) if is_unnamed and is_secret_name(piece.column) else text

    def _pieces(self, job: Job) -> Iterator[CodePiece]:
        most: Counter[tuple[str, ...]] = Counter()
        for step in job.steps:
            match step:
                case Query():
                    for sql in (step.sql, *step.variants):
                        yield from _not_repeated(self._of_query(sql), most)
                case Read() if not job.project:
                    piece = _plain(None, f"from {step.written or step.table}", step.at)
                    yield piece._replace(clause="from")
                case Combine():
                    keys = " and ".join(f"{a.text} = {b.text}" for (_, a), (_, b) in step.keys)
                    yield _plain(None, f"{step.by} {keys}", step.at)
                case Opaque() if step.into:
                    words = tuple(word.text for word in step.words)
                    yield CodePiece(None, words, "", step.at)
                case Transform():
                    yield from _of_transform(step, self._whole)

    def _whole(self, sql: Sql) -> str:
        return as_written(Excerpt(sql, 0, len(sql.text)), self._documents, self._dialect)

    def _of_query(self, sql: Sql) -> Iterator[CodePiece]:
        for part, place in placed_parts_of(sql.text, self._dialect):
            words, at = tuple(self._with_tables(part.words)), Excerpt(sql, part.start, part.end)
            yield CodePiece(part.column, words, "", at, *place)

    def _with_tables(self, words: Sequence[str]) -> Iterator[str]:
        skipped = 0
        for index, word in enumerate(words):
            if table := self._tables.get("".join(words[index : index + 3])):
                skipped = index + 3
                yield table
            elif index >= skipped:
                yield word


def _not_repeated(
    pieces: Iterable[CodePiece], most: Counter[tuple[str, ...]]
) -> Iterator[CodePiece]:
    """The pieces that no earlier branch of a template had. `most` counts those seen so far."""
    counts: Counter[tuple[str, ...]] = Counter()
    for piece in pieces:
        counts[key := (piece.column or "", *qualified(piece))] += 1
        if counts[key] > most[key]:
            most[key] += 1
            yield piece


def _of_transform(step: Transform, written: Callable[[Sql], str]) -> Iterator[CodePiece]:
    def described(
        column: str | None, items: Sequence[Name | Sql], at: Spot, *, has_options: bool
    ) -> CodePiece:
        if has_options and step.logic and not any(isinstance(item, Sql) for item in items):
            piece = _plain(column, step.logic, at)
            return piece._replace(text="***") if not items and is_secret_name(column) else piece
        shown = ", ".join(written(item) if isinstance(item, Sql) else item.text for item in items)
        return _plain(column, ", ".join(item.text for item in items), at)._replace(text=shown)

    for assign in step.assigns:
        name, reads = assign.name, assign.reads
        at = reads[0].at if reads else name.at
        piece = described(name.text.lower(), reads, at, has_options=not assign.keeps_type)
        yield piece._replace(words=(*piece.words, *(read.text.lower() for read in reads)))
    if step.decides_rows and (step.uses or not (step.assigns or step.drops)):
        at = step.uses[0].at if step.uses else step.at
        yield described(None, step.uses, at, has_options=True)


def _plain(column: str | None, text: str, at: Spot) -> CodePiece:
    return CodePiece(column, tuple(words_of(text)), " ".join(text.split()), at)


def qualified(piece: CodePiece) -> tuple[str, ...]:
    return tuple(word for word in piece.words if word not in _SPELLINGS)


def unqualified(piece: CodePiece) -> tuple[str, ...]:
    words = (*qualified(piece), "")
    return tuple(word for n, word in enumerate(words[:-1]) if "." not in (word, words[n + 1]))
