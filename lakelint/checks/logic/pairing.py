"""Matches the pieces of a job's old code with those of its new code."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple, TypeVar

from lakelint.checks.logic.code import CodePiece, JobCode, qualified, unqualified
from lakelint.model.sql_text import Excerpt

_MOST_COMPARED = 2_500  # With more pairs than this, pieces are matched in their order.
_ALIKE = 0.5

_Item = TypeVar("_Item")
_Key = Callable[[CodePiece], tuple[str, ...]]


class PiecePair(NamedTuple):
    """A piece before and after an edit. One side is None if it was added or removed."""

    old: CodePiece | None
    new: CodePiece | None

    @property
    def latest(self) -> CodePiece:
        piece = self.new or self.old
        assert piece
        return piece


def renamed_ctes(before: JobCode, after: JobCode) -> dict[str, str]:
    """The new name of each CTE that has lost its name and kept most of its code."""
    gone = [name for name in before.by_cte if name and name not in after.by_cte]
    come = [name for name in after.by_cte if name and name not in before.by_cte]
    old = {name: set(map(unqualified, before.by_cte[name])) for name in gone}
    new = {name: set(map(unqualified, after.by_cte[name])) for name in come}

    def likeness(was: str, now: str) -> float:
        return len(old[was] & new[now]) / min(len(old[was]), len(new[now]))

    return {gone[was]: come[now] for was, now in best_matches(gone, come, likeness).items()}


def edited_pieces(
    old: Sequence[CodePiece], new: Sequence[CodePiece], renamed: Mapping[str, str]
) -> list[PiecePair]:
    """The pieces that differ. `renamed` gives the new names of CTEs."""
    old = [_with_new_names(piece, renamed) for piece in old] if renamed else old
    for key in (unqualified, qualified):  # A renamed alias is shown only as a last resort.
        gone, come = _lacking(old, new, key), _lacking(new, old, key)
        if gone or come:
            break
    gone, come = gone + _replaced(old, new, gone, come), come + _replaced(new, old, come, gone)
    if len(gone) == len(come) == 1 and gone[0].clause == come[0].clause:
        return [PiecePair(gone[0], come[0])]
    kinds: dict[Hashable, tuple[list[CodePiece], list[CodePiece]]] = defaultdict(lambda: ([], []))
    for side, pieces in ((1, come), (0, gone)):
        for piece in pieces:
            kinds[piece.column or (piece.clause or piece.words[:1], piece.cte)][side].append(piece)
    pairs = [pair for was, now in kinds.values() for pair in _paired(was, now)]
    return _outermost(pairs)


def _with_new_names(piece: CodePiece, renamed: Mapping[str, str]) -> CodePiece:
    words = (
        renamed.get(word, word) if previous in ("from", "join") else word
        for previous, word in zip(("", *piece.words), piece.words, strict=False)
    )
    return piece._replace(words=tuple(words), cte=renamed.get(piece.cte, piece.cte))


def _lacking(
    pieces: Sequence[CodePiece], others: Sequence[CodePiece], key: _Key
) -> list[CodePiece]:
    """The pieces that `others` lacks. Passing a column on once more or less is no edit."""
    left = Counter(map(key, others))
    in_place = Counter((other.cte, key(other)) for other in others)
    moved = []
    for piece in pieces:
        if in_place[piece.cte, words := key(piece)]:
            in_place[piece.cte, words] -= 1
            left[words] -= 1
        else:
            moved.append(piece)
    found = []
    names = {other.column for other in others if key(other) != (other.column,)}
    for piece in moved:
        if left[words := key(piece)]:
            left[words] -= 1
        elif words != (piece.column,) or (piece.column in names and words not in left):
            found.append(piece)
    return found


def _replaced(
    pieces: Sequence[CodePiece],
    others: Sequence[CodePiece],
    own: Sequence[CodePiece],
    lacking: Sequence[CodePiece],
) -> list[CodePiece]:
    """The pieces that only pass a column on, where the other side computes it in that CTE."""
    wanted = Counter((piece.cte, piece.column) for piece in lacking)
    wanted.subtract((piece.cte, piece.column) for piece in own)
    kept = Counter((other.cte, qualified(other)) for other in others)
    found = []
    for piece in pieces:
        if wanted[piece.cte, piece.column] > 0 and unqualified(piece) == (piece.column,):
            kept[piece.cte, qualified(piece)] -= 1
            if kept[piece.cte, qualified(piece)] < 0 and piece not in own:
                wanted[piece.cte, piece.column] -= 1
                found.append(piece)
    return found


def _paired(gone: list[CodePiece], come: list[CodePiece]) -> Iterator[PiecePair]:
    """Pairs pieces of one kind. Two joins or two filters are a pair only if they are alike."""
    matches = best_matches(gone, come, _likeness)
    yield from (PiecePair(gone[was], come[now]) for was, now in sorted(matches.items()))
    taken = set(matches.values())
    old = [piece for n, piece in enumerate(gone) if n not in matches]
    new = [piece for n, piece in enumerate(come) if n not in taken]
    if (*gone, *come)[0].clause in ("join", "where") and len(gone) + len(come) > 2:
        yield from (PiecePair(None, piece) for piece in new)
        yield from (PiecePair(piece, None) for piece in old)
    else:
        yield from (PiecePair(*pair) for pair in zip_longest(old, new))


def _likeness(old: CodePiece, new: CodePiece) -> float:
    was, now = set(qualified(old)), set(qualified(new))
    return 2 * len(was & now) / (len(was) + len(now) or 1)


def best_matches(
    old: Sequence[_Item], new: Sequence[_Item], likeness: Callable[[_Item, _Item], float]
) -> dict[int, int]:
    """The index in `new` of the item that is most like each of `old`, where one is alike."""
    if len(old) * len(new) > _MOST_COMPARED:
        return {}
    scores = [(-likeness(a, b), was, now) for was, a in enumerate(old) for now, b in enumerate(new)]
    matches: dict[int, int] = {}
    for score, was, now in sorted(scores):
        if -score >= _ALIKE and was not in matches and now not in matches.values():
            matches[was] = now
    return matches


def _outermost(pairs: list[PiecePair]) -> list[PiecePair]:
    """Leaves out the parts of a subquery that was added or removed with its whole clause."""
    lone = [
        (id(at.sql), at.start, -at.end, number)
        for number, pair in enumerate(pairs)
        if not all(pair) and isinstance(at := pair.latest.at, Excerpt)
    ]
    inner, ends = set(), dict[int, int]()
    for sql, start, negated_end, number in sorted(lone):
        if start < ends.get(sql, 0):
            inner.add(number)
        else:
            ends[sql] = -negated_end
    return [pair for number, pair in enumerate(pairs) if number not in inner]
