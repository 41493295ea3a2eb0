"""The expressions and clauses that an edit rewrote, for a reader of the report."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from lakelint.checks.logic.code import CodePiece, JobCode, qualified, unqualified
from lakelint.checks.logic.edited_text import edited_lines
from lakelint.checks.logic.effects import ARM_ADDED, ARM_REMOVED, RowEffects, is_ranking
from lakelint.checks.logic.pairing import PiecePair, edited_pieces, renamed_ctes
from lakelint.findings.logic import Effect, Rewrite, Risk
from lakelint.graph.graph import Graph
from lakelint.model.jobs import Job
from lakelint.model.sql_text import Spot

_CALL = re.compile(r"\{\{[-\s]*[\w.]+\(")
_VARIABLE = re.compile(r"\{\{[-\s]*(\w+)[-\s]*\}\}")


class LogicEdit(NamedTuple):
    effects: tuple[Effect, ...]  # The riskiest first.
    at: Spot | None  # Where the first new piece is.

    @property
    def rewrites(self) -> list[Rewrite]:
        return [rewrite for effect in self.effects for rewrite in effect.edits]


class LogicEdits:
    def __init__(self, base: Graph, before: Job, head: Graph, after: Job) -> None:
        self._sides = JobCode(before, base), JobCode(after, head)

    @property
    def is_reworded(self) -> bool:
        """Whether the job's code changed in more than layout, comments and the case of names."""
        return self._sides[0].words != self._sides[1].words

    def of_column(self, key: str) -> LogicEdit:
        pairs = self._pairs([side.behind([key]) for side in self._sides])
        # The column may now read another, whose own expression is as it was.
        pairs = [pair for pair in pairs if all(pair) or not self._is_untouched(pair)] or pairs
        is_passed_on = pairs and all(not all(pair) and _passes_on(pair.latest) for pair in pairs)
        risk = Risk.ORIGIN if is_passed_on else Risk.VALUES
        return LogicEdit((Effect(risk, "", self._rewrites(pairs)),), _first_place(pairs))

    def given_up(self, key: str) -> set[tuple[str, ...]]:
        """The expressions that gave a column, if the job now only passes that column on."""
        old, new = (expressions_of(key, side) for side in self._sides)
        return set() if new else old

    def of_rows(self) -> LogicEdit:
        """The edits that changed the rows, by what they do."""
        return self._of_rows

    @cached_property
    def _of_rows(self) -> LogicEdit:
        pairs = self._row_pairs()
        found = RowEffects(*self._sides, self._renamed).of(pairs)
        effects = [Effect(risk, words, self._rewrites(own)) for (risk, words), own in found.items()]
        texts = [text for effect in effects for edit in effect.edits for text in edit if text]
        if texts and all(text.startswith("{%") and text.endswith("%}") for text in texts):
            edits = tuple(edit for effect in effects for edit in effect.edits)
            effects = [Effect(Risk.INPUT, "a statement of its template changed", edits)]
        if not pairs:
            effects = [effect._replace(edits=self._edited_lines()) for effect in effects]
        return LogicEdit(tuple(effects), _first_place(p for own in found.values() for p in own))

    def _edited_lines(self) -> tuple[Rewrite, ...]:
        """What to show of a template where no clause or expression differs."""
        before, after = (side.showable for side in self._sides)
        return tuple(edited_lines(before, after)) if before and after else ()

    def union_behind(self, rewrites: Sequence[Rewrite]) -> Effect | None:
        """The added or removed arm of a union, if a column's edits may all be that arm's items."""
        for effect in self.of_rows().effects:
            if effect.words.startswith(ARM_ADDED) and not any(each.before for each in rewrites):
                return effect
            if effect.words.startswith(ARM_REMOVED) and not any(each.after for each in rewrites):
                return effect
        return None

    def _row_pairs(self) -> list[PiecePair]:
        """Looks in the clauses, then in the columns that they name, and then in any column.

        Every column counts under DISTINCT.
        """
        clauses = [[p for p in side.by_column[None] if not p.is_nested] for side in self._sides]
        names = [word for pieces in clauses for piece in pieces for word in piece.words]
        named = self._pairs([side.behind(names) for side in self._sides])
        if pairs := self._pairs(clauses):
            return pairs + [pair for pair in named if all(pair) and is_ranking(pair.latest)]
        return named or self._pairs([side.pieces for side in self._sides])

    @cached_property
    def _renamed(self) -> dict[str, str]:
        return renamed_ctes(*self._sides)

    def _pairs(self, sides: Sequence[Sequence[CodePiece]]) -> list[PiecePair]:
        return edited_pieces(sides[0], sides[1], self._renamed)

    def _is_untouched(self, pair: PiecePair) -> bool:
        piece = pair.latest
        old, new = (list(map(qualified, side.by_column[piece.column])) for side in self._sides)
        return old.count(qualified(piece)) == new.count(qualified(piece))

    def _rewrites(self, pairs: Sequence[PiecePair]) -> tuple[Rewrite, ...]:
        before, after = self._sides
        rewrites = [Rewrite(before.text(was), after.text(now)) for was, now in pairs]
        rewrites = [
            rewrite if all(rewrite) else self._with_former_tag(rewrite) for rewrite in rewrites
        ]
        # A tag may print several pieces. An unchanged tag may now print more or fewer of them.
        paired = {text for rewrite in rewrites if all(rewrite) for text in rewrite}
        shown = (
            rewrite if all(rewrite) or not self._both_have(text) else Rewrite(text, text)
            for rewrite in rewrites
            if (text := rewrite.before or rewrite.after) and (all(rewrite) or text not in paired)
        )
        return tuple(dict.fromkeys(line for each in shown for line in self._behind_tag(each)))

    def _behind_tag(self, rewrite: Rewrite) -> list[Rewrite]:
        """For an unchanged tag that prints a variable, the edited lines of its `set` block."""
        if rewrite.before != rewrite.after or not (tag := _VARIABLE.fullmatch(rewrite.after)):
            return [rewrite]
        block = re.compile(rf"\{{%[-\s]*set\s+{tag[1]}[-\s]*%\}}(.*?)\{{%[-\s]*endset", re.DOTALL)
        before, after = ("\n".join(block.findall(side.showable)) for side in self._sides)
        return edited_lines(before, after) or [rewrite]

    def _with_former_tag(self, rewrite: Rewrite) -> Rewrite:
        """A call that prints more or less than it did is shown beside its other version."""
        call = _CALL.match(text := rewrite.before or rewrite.after)
        own, other = self._sides if rewrite.before else self._sides[::-1]
        if not call or "".join(text.split()) in other.template:
            return rewrite
        calls = [t for t in other.tags if t.startswith(call[0]) and t not in own.tags]
        if len(calls) != 1 or text not in own.tags:
            return rewrite
        return Rewrite(text, calls[0]) if rewrite.before else Rewrite(calls[0], text)

    def _both_have(self, text: str) -> bool:
        """Whether both templates have this text with its tags, whatever those tags print."""
        old, new = (side.template for side in self._sides)
        packed = "".join(text.split())
        return "{{" in text and old.count(packed) == new.count(packed) > 0


def expressions_of(key: str, code: JobCode) -> set[tuple[str, ...]]:
    return {unqualified(piece) for piece in code.by_column.get(key, ()) if not _passes_on(piece)}


def _passes_on(piece: CodePiece) -> bool:
    return set(unqualified(piece)) == {piece.column}


def _first_place(pairs: Iterable[PiecePair]) -> Spot | None:
    return next((pair.new.at for pair in pairs if pair.new), None)
