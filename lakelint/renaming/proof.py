"""Compiles the edited files in memory, and compares each job with what it was.

A job passes if it has no new fault, each of its names still means the same value, its SQL has the
same constants, and its tables have the expected columns.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator
from typing import NamedTuple

from lakelint.cache.encoding import digest
from lakelint.documents import Place, Span
from lakelint.graph.graph import Graph
from lakelint.model.diagnostics import Code, Diagnostic
from lakelint.model.jobs import Job
from lakelint.model.sql_text import COLUMNS_OF, place_of
from lakelint.renaming.draft import RenameDraft, Shifts, stretch_of
from lakelint.renaming.meanings import Meanings
from lakelint.sql.index import Reference
from lakelint.sql.lexer import TokenKind, code_tokens
from lakelint.tree.unsaved import UnsavedTree

UNREADABLE = "the edit would make the file unreadable: {}"
OTHER_JOBS = "the edit would add or remove a model or a test"
NEW_FAULT = "after the rename: {}"
OTHER_CONSTANTS = "the name is also part of a value here, which would change"

_HOLDS_CODE = re.compile("hook|on-run|constraints|code|descriptions").search

Values = frozenset[Hashable]
KeyOf = Callable[[int, str], str]


class Mismatch(NamedTuple):
    """A place whose name no longer means what it did."""

    before: Reference
    after: Reference | None


class Trial:
    """The graph of the edited files, beside the one of the files as they are."""

    def __init__(self, before: Graph, draft: RenameDraft) -> None:
        self._before, self._draft = before, draft
        texts = draft.texts()
        tree = UnsavedTree(before.revision.tree, texts)
        self.after = Graph(before.revision.other(tree, {*texts}))
        self._edits = draft.edits()
        self._former = {new: old for old, new in draft.moves.items()}
        self._shifts: dict[str, Shifts] = {}

    def pairs(
        self, also: Collection[Job], *, may_add_tests: bool = False
    ) -> Iterator[tuple[Job, Job]]:
        """Each job whose file reads differently, and those in `also`, with its edited self."""
        old, new, moves = self._before.catalog, self.after.catalog, self._draft.moves
        wanted = {old.unit_of(job) for job in also}
        for unit, outline in old.outlines.items():
            moved = (unit[0], moves.get(unit[1], unit[1]), *unit[2:])
            is_same = new.outlines.get(moved) == outline
            if is_same and unit not in wanted:
                continue
            was, now = old.reading(unit), new.reading(moved) if moved in new.outlines else None
            if now and len(now.faults) > len(was.faults):
                fault = now.faults[-1]
                self.block(fault.place, UNREADABLE.format(fault.message))
            elif now and may_add_tests and len(was.jobs) != len(now.jobs):
                continue
            elif now is None or len(was.jobs) != len(now.jobs):
                self._draft.block(Place(unit[1]), OTHER_JOBS)
            else:
                pairs = zip(was.jobs, now.jobs, strict=True)
                yield from ((a, b) for a, b in pairs if a in also or not _is_same(a, b))

    def new_faults(
        self, job: Job, edited: Job, before: Graph, former: Callable[[str], str]
    ) -> list[Diagnostic]:
        """The faults that only the edited job has. `former` undoes the rename in a name."""
        had = Counter((each.code, each.subject.lower()) for each in _faults(before, job))
        found = []
        for each in _faults(self.after, edited):
            keys = [
                (each.code, subject)
                for subject in (each.subject.lower(), former(each.subject.lower()))
            ]
            if key := next((key for key in keys if had[key]), None):
                had[key] -= 1
            else:
                found.append(each)
        return found

    def report(self, fault: Diagnostic) -> None:
        self.block(place_of(fault.at), NEW_FAULT.format(fault.message))

    def block(self, place: Place, reason: str) -> None:
        """Notes an obstacle at a place of the edited files."""
        span = self.after.revision.documents.locate(place)
        path, offset = self._position(span)
        known = {each[:2] for each in self._draft.obstacles}
        at = self._draft.documents.locate(Place(path, offset=offset or 0))
        if at[:2] not in known:
            self._draft.block(at, reason)

    def mismatches(
        self, before: Meanings, after: Meanings, keys: tuple[KeyOf, KeyOf], names: Collection[str]
    ) -> Iterator[Mismatch]:
        """The places with one of `names` whose meaning differs. Others cannot have changed."""
        documents = self._draft.documents
        was, now = before.values(keys[0]), after.values(keys[1])
        later: dict[Hashable, list[list[Reference]]] = defaultdict(list)
        for span, references in after.places(*names):
            later[self._position(span)].append(references)
        earlier: dict[tuple[str, int], list[list[Reference]]] = defaultdict(list)
        for span, references in before.places(*names):
            at = stretch_of(documents, span)
            earlier[at.path, self._shifts_of(at.path).of_old(at.start)].append(references)
        anywhere = {v for each in later.values() for v in _values(after, now, each)}
        for position, places in earlier.items():
            expected, found = _values(before, was, places), _values(after, now, later[position])
            first = later[position][0][0] if later[position] else None
            if first is None:
                # The word was taken away, or else a word that was added has taken over its job.
                edit = self._shifts_of(position[0]).edit_at(position[1])
                is_kept = not edit.replacement if edit else expected <= anywhere
            elif first.yields_to_column and not places[0][0].yields_to_column:
                is_kept = expected == found or (
                    expected <= found and all(isinstance(v, tuple) for v in expected)
                )
            else:
                is_kept = expected == found
            if not is_kept:
                yield from (Mismatch(each[0], first) for each in places)

    def _position(self, span: Span) -> tuple[str, int | None]:
        """The path and offset that a place of the edited files had before."""
        path = self._former.get(span.path, span.path)
        return path, self._shifts_of(path).of_new(
            stretch_of(self.after.revision.documents, span).start
        )

    def _shifts_of(self, path: str) -> Shifts:
        if path not in self._shifts:
            self._shifts[path] = Shifts(self._draft.placed(self._edits, path))
        return self._shifts[path]


def _is_same(job: Job, edited: Job) -> bool:
    return digest(job) == digest(edited)


def _values(
    meanings: Meanings, value: Callable[[int], Values], places: list[list[Reference]]
) -> Values:
    return frozenset().union(*(value(s) for each in places for s in meanings.meant(each)))


def _faults(graph: Graph, job: Job) -> list[Diagnostic]:
    found = (*job.diagnostics, *graph.compiled(job).diagnostics)
    return [each._replace(subject="") if each.code in _WORDED else each for each in found]


_WORDED = (Code.SYNTAX, Code.NOT_ANALYSED, Code.TYPE_MISMATCH, Code.DEFINED_TWICE)


def settings_of(job: Job) -> dict[str, object]:
    """A job's settings. Only the presence counts of those that may name another table or column."""
    given = {**job.definition.settings, **job.definition.storage} if job.definition else {}
    return {key: bool(_HOLDS_CODE(key)) or value for key, value in given.items()}


def has_same_constants(job: Job, edited: Job) -> bool:
    return all(
        old.text == new.text or _constants(old.text, job) == _constants(new.text, job)
        for old, new in zip(job.queries, edited.queries, strict=False)
    )


def _constants(sql: str, job: Job) -> list[str]:
    """The strings and numbers of a query, but for the options of a generated list of columns."""
    found, depth = [], 0
    for token in code_tokens(sql, job.dialect.known_name):
        if token.text == COLUMNS_OF:
            depth = 1
        elif depth:
            depth += (token.text == "(") - (token.text == ")")
            depth -= depth == 1
        elif token.kind in (TokenKind.STRING, TokenKind.NUMBER):
            found.append(token.text)
    return found
