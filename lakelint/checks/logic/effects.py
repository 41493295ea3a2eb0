"""Says in words what the edit of a clause does to a table's rows.

    - left join payments on payments.order_id = orders.id
    + join payments on payments.order_id = orders.id

Here "the join to `payments` is now inner (was left), so rows may be lost". This goes by tokens
alone, and decides nothing: fingerprints have said already that the rows may differ.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from lakelint.checks.logic.clause_names import (
    columns_in,
    grouping_of,
    listed,
    partition_of,
    table_in,
)
from lakelint.checks.logic.code import CodePiece, JobCode, qualified, unqualified
from lakelint.checks.logic.pairing import PiecePair
from lakelint.findings.logic import Risk

_Said = tuple[Risk, str]

ARM_ADDED, ARM_REMOVED = "a union now adds rows", "a union no longer adds rows"

_OWN_TABLE = re.compile(r"\{\{\s*this\s*\}\}")
_RANKINGS = frozenset({"row_number", "rank", "dense_rank"})
_AGGREGATES = frozenset({"min", "max", "sum", "avg", "count", "any_value"})
_FILTERS = ("where", "having", "qualify")
_SET_OPERATIONS = ("union", "intersect", "except")
# The sides whose unmatched rows each kind of join keeps.
_KEPT_SIDES = {"inner": "", "left": "l", "right": "r", "full": "lr", "cross": ""}
_MOST_WORK = 4
_LOST, _GAINED = ", so rows may be lost", ", so more rows may appear"


def is_ranking(piece: CodePiece) -> bool:
    """Whether a piece numbers rows, or keeps the first of each group."""
    return not _RANKINGS.isdisjoint(piece.words) or piece.words[:2] == ("distinct", "on")


def work_of(pieces: Sequence[CodePiece], code: JobCode) -> str:
    """What some code does to its rows, such as "filters on `paid`, groups by `day`"."""
    filtered = (p for p in pieces if p.clause in _FILTERS and not _ranking(p, code))
    columns = listed(name for piece in filtered for name in columns_in(piece.words, code))
    does = [f"filters on {columns}"] if columns else []
    for piece in pieces:
        if piece.column is None and (ranking := _ranking(piece, code)):
            if {"rank", "dense_rank"}.isdisjoint(ranking.words):  # Those keep every tied row.
                does.append(f"deduplicates{_by(partition_of(ranking, code))}")
            else:
                does.append("keeps the rows that rank first")
        elif piece.clause == "group":
            does.append(f"groups{_by(grouping_of(piece, code))}")
        elif piece.clause == "distinct":
            does.append("removes duplicate rows")
    return ", ".join(list(dict.fromkeys(does))[:_MOST_WORK])


def whole_work(code: JobCode) -> str:
    """What a whole job does to its rows. Only its final select is said to drop duplicates."""
    main = code.by_cte.get("", ())
    final = min((piece.select for piece in main if piece.clause == "item"), default=0)
    has_arms = any(piece.clause == "union" for piece in main)

    def is_told(piece: CodePiece) -> bool:
        is_final = not (piece.cte or has_arms) and piece.select == final
        return is_final or not (piece.clause == "distinct" or _ranking(piece, code))

    return work_of(list(filter(is_told, code.pieces)), code)


class RowEffects:
    def __init__(self, before: JobCode, after: JobCode, renamed: Mapping[str, str]) -> None:
        """`renamed` gives the new names of CTEs."""
        self._before, self._after = before, after
        self._former = {new: old for old, new in renamed.items()}
        self._old_ctes = {"", *(renamed.get(name, name) for name in before.by_cte)}
        self._read_by_both = _inputs(before) & _inputs(after)

    def of(self, pairs: Sequence[PiecePair]) -> dict[_Said, list[PiecePair]]:
        """Each effect with the edits that have it, the riskiest first."""
        branches: Counter[str] = Counter()  # How many arms each CTE's union has gained.
        for pair in pairs:
            if pair.latest.clause == "union":
                branches[pair.latest.cte] += bool(pair.new) - bool(pair.old)
        wholes: dict[tuple[str, bool], list[PiecePair]] = defaultdict(list)
        found: dict[_Said, list[PiecePair]] = defaultdict(list)
        for pair in pairs:
            cte, is_added = pair.latest.cte, pair.old is None
            is_of_branch = branches[cte] > 0 if is_added else branches[cte] < 0
            if not all(pair) and pair.latest.clause and (is_of_branch or self._is_lone(cte)):
                wholes[cte, is_added].append(pair)
            elif not self._only_gets_alias(pair) or len(pairs) == 1:
                found[self._placed(pair, *self._effect(pair))].append(pair)
        for (cte, is_added), own in wholes.items():
            found[self._whole(cte, [pair.latest for pair in own], is_added=is_added)] += own
        ordered = sorted(found.items(), key=lambda item: item[0][0])
        return dict(ordered) or {(Risk.UNKNOWN, "its rows may differ"): []}

    def _placed(self, pair: PiecePair, risk: Risk, words: str) -> _Said:
        """Says where an edit is instead of what it does, if later code may undo that."""
        piece, code = pair.latest, self._after if pair.new else self._before
        edit, _, effect = words.partition(", so ")
        if effect and piece.clause == "join" and not pair.new and self._is_still_joined(piece):
            where = f"the CTE `{piece.cte}`" if piece.cte else "the final select"
            place = f" from {where}" if piece.cte in ("", *code.spelled) else ""
            return risk, f"{edit}{place}, but that table is still joined elsewhere"
        if effect and piece.cte in code.spelled and _is_looked_up(piece.cte, code):
            return risk, f"{edit}, within the CTE `{piece.cte}`, which is only left-joined"
        beside = (p for p in code.by_cte.get(piece.cte, ()) if p.select == piece.select)
        if "repeated" in effect and any(each.clause == "group" for each in beside):
            return risk, f"{edit}, before the rows are grouped, so aggregates may differ"
        return risk, words

    def _is_still_joined(self, removed: CodePiece) -> bool:
        joins = (piece for piece in self._after.pieces if piece.clause == "join")
        table = table_in(removed, self._before)
        return bool(table) and any(table_in(piece, self._after) == table for piece in joins)

    def _only_gets_alias(self, pair: PiecePair) -> bool:
        """Whether a FROM only gained or lost the alias of its table."""
        if not (pair.old and pair.new and pair.new.clause == "from"):
            return False
        short, long = sorted((qualified(pair.old), qualified(pair.new)), key=len)
        return long[:-1] == short and long[-1].isidentifier()

    def _is_lone(self, cte: str) -> bool:
        """Whether only one side has a CTE."""
        return bool(cte) and (cte in self._old_ctes) != (cte in self._after.by_cte)

    def _whole(self, cte: str, pieces: list[CodePiece], *, is_added: bool) -> _Said:
        """The effect of a whole CTE, or a whole arm of a union, that was added or removed."""
        code = self._after if is_added else self._before
        is_cte = self._is_lone(cte)
        reads = (
            p for p in (code.by_cte[cte] if is_cte else pieces) if p.clause in ("from", "join")
        )
        names = [name for piece in reads if (name := table_in(piece, code))]
        tables = listed(names)
        if not is_cte:
            origin = f" from {tables}" if tables else ""
            return Risk.INPUT, (ARM_ADDED if is_added else ARM_REMOVED) + origin
        fate = "is added" if is_added else "is removed"
        name = f" `{cte}`" if cte.lower() in code.spelled else ""
        work = work_of(pieces, code)
        if not work and not tables:
            return Risk.INPUT, f"the CTE{name} {fate}"
        if (
            not work
            and self._read_by_both.isdisjoint(names)
            and not _only_ctes(names, code, pieces)
        ):
            return Risk.INPUT, _read(tables, is_added=is_added)
        risk = Risk.GRAIN if any(_ranking(piece, code) for piece in pieces) else Risk.INPUT
        work = ", ".join(filter(None, (tables and f"reads {tables}", work)))
        return (
            risk,
            f"a new CTE{name} {work}" if is_added else f"a CTE{name} is removed that {work}",
        )

    def _effect(self, pair: PiecePair) -> _Said:
        old, new = pair
        clause = pair.latest.clause
        was, now = old and _ranking(old, self._before), new and _ranking(new, self._after)
        if was or now:
            return Risk.GRAIN, self._deduplication(was, now)
        if pair.latest.column is not None:
            return self._item(pair)
        if clause == "join":
            return Risk.JOIN, self._join(pair)
        if clause == "group":
            return Risk.GRAIN, self._grouping(pair)
        if clause == "distinct":
            return Risk.GRAIN, f"duplicate rows are {'now' if new else 'no longer'} removed"
        if clause in _FILTERS:
            return Risk.FILTER, self._filter(pair)
        if clause == "from":
            return Risk.INPUT, self._input(pair)
        if clause == "union" and old and new and ("all" in old.words) != ("all" in new.words):
            return (
                Risk.GRAIN,
                f"a union now {'keeps' if 'all' in new.words else 'drops'} duplicates",
            )
        if clause in (*_SET_OPERATIONS, "limit"):
            return Risk.FILTER, f"`{clause}` {_fate(pair)}"
        if clause in ("order", "window"):
            return (
                Risk.VALUES,
                f"{'an ordering' if clause == 'order' else 'a window'} {_fate(pair)}",
            )
        setting = pair.latest.words[0] if pair.latest.words[1:2] == (":",) else ""
        if setting == "unique_key":
            return Risk.KEY, f"`unique_key` {_fate(pair)}, so stored rows are matched differently"
        if setting == "event_time":
            return Risk.FILTER, f"`event_time` {_fate(pair)}, so a microbatch may take other rows"
        if setting == "partition_by":  # Only some strategies replace rows by their partition.
            return Risk.FILTER, "`partition_by` or the strategy that replaces partitions changed"
        if setting in self._after.spelled or setting in self._before.spelled:
            return Risk.FILTER, f"`{setting}` {_fate(pair)}"
        return Risk.FILTER, f"a step that decides the rows {_fate(pair)}"

    def _deduplication(self, old: CodePiece | None, new: CodePiece | None) -> str:
        was = partition_of(old, self._before) if old else []
        now = partition_of(new, self._after) if new else []
        if not new:
            return f"rows are no longer deduplicated{_by(was)}"
        if not old:
            return f"rows are now deduplicated{_by(now)}"
        if set(was) == set(now):
            return f"deduplication{_by(now)} may keep another row"
        return f"rows are {_regrouped('deduplicated', was, now)}"

    def _grouping(self, pair: PiecePair) -> str:
        was = grouping_of(pair.old, self._before) if pair.old else []
        now = grouping_of(pair.new, self._after) if pair.new else []
        if not pair.new:
            return f"rows are no longer grouped{_by(was)}"
        if not pair.old:
            return f"rows are now grouped{_by(now)}"
        if set(was) == set(now) or not (was and now):
            return "the grouping changed"
        gained = [name for name in now if name not in was]
        if set(was) < set(now) and all(_is_aggregate(name, self._after) for name in gained):
            return f"the grouping now also lists {listed(gained)}, which an aggregate computes"
        return f"rows are {_regrouped('grouped', was, now)}"

    def _join(self, pair: PiecePair) -> str:
        old, new = pair
        was, now = self._tables(pair)
        to = f" to `{now or was}`" if now or was else ""
        if not (old and new):
            kind = _kind_of_join(pair.latest)
            if not new:
                return f"the {kind} join{to} is removed" + (_GAINED if kind == "inner" else "")
            harm = "lost or repeated" if kind == "inner" else "repeated"
            return f"a new {kind} join{to}, so rows may be {harm}"
        before, after = _kind_of_join(old), _kind_of_join(new)
        if was and now and was != now:
            kind = f", and is {after} (was {before})" if before != after else ""
            return f"a join now reads `{now}` instead of `{was}`{kind}"
        if before != after:
            loses = before == "cross" or set(_KEPT_SIDES[before]) - set(_KEPT_SIDES[after])
            return f"the join{to} is now {after} (was {before}){_LOST if loses else _GAINED}"
        conditions = [set(" ".join(unqualified(p)).split()) for p in (old, new)]
        if "or" not in conditions[0] ^ conditions[1]:
            gained = new.words.count("and") - old.words.count("and")
            if gained > 0 and conditions[0] <= conditions[1]:
                return f"the join{to} has a new condition, so fewer rows may match"
            if gained < 0 and conditions[0] >= conditions[1]:
                return f"the join{to} loses a condition, so rows may be repeated"
        return f"the join{to} matches rows differently"

    def _filter(self, pair: PiecePair) -> str:
        code = self._after if pair.new else self._before
        names = listed(columns_in(pair.latest.words, code))
        on = f" on {names}" if names else ""
        if not pair.old:
            return f"a new filter{on}{_LOST}"
        if _OWN_TABLE.search(code.text(pair.latest)) and all(pair):
            return f"the filter{on} that picks the rows of an incremental run changed"
        return f"the filter{on} {_fate(pair)}{'' if pair.new else _GAINED}"

    def _input(self, pair: PiecePair) -> str:
        was, now = self._tables(pair)
        if was and now and was != now:
            if now in self._read_by_both and was in self._before.by_cte and self._is_lone(was):
                return f"`{now}` is read directly, and no longer through the CTE `{was}`"
            return f"now reads `{now}` instead of `{was}`"
        if not all(pair) and (was or now) in self._read_by_both:
            return f"`{now or was}` is read in one place {'more' if now else 'fewer'}"
        if not all(pair) and (was or now):
            return _read(f"`{now or was}`", is_added=bool(now))
        return f"an input {_fate(pair)}"

    def _item(self, pair: PiecePair) -> _Said:
        if not all(pair):
            change = "a new column" if pair.new else "a removed column"
            return Risk.GRAIN, f"{change} may change which rows are grouped or count as duplicates"
        column = pair.latest.column or ""
        if column not in self._after.spelled:
            return (
                Risk.FILTER,
                "a column that filters, joins or groups rows is computed differently",
            )
        return (
            Risk.FILTER,
            f"`{column}` is computed differently, which may also change the rows",
        )

    def _tables(self, pair: PiecePair) -> tuple[str, str]:
        old, new = pair
        was, now = (
            table_in(old, self._before) if old else "",
            table_in(new, self._after) if new else "",
        )
        # The old piece has the new name of a renamed CTE.
        if old and not was and (renamed := table_in(old, self._after)) != now:
            was = self._former.get(renamed, "")
        return was, now


def _ranking(piece: CodePiece, code: JobCode) -> CodePiece | None:
    """The numbering that a piece is, or by which it keeps the first row, as `rn = 1` does."""
    words = unqualified(piece)
    keeps_first = piece.clause in _FILTERS and words[-2:] == ("=", "1")
    if is_ranking(piece):
        return piece if keeps_first or piece.column is not None else None
    items = code.by_column.get(words[-3], ()) if keeps_first and words[2:] else ()
    return next(filter(is_ranking, items), None)


def _is_looked_up(cte: str, code: JobCode) -> bool:
    """Whether every way from a CTE to the result goes through a left join."""
    reads = [(table_in(p, code), p) for p in code.pieces if p.clause in ("from", "join")]
    pending, seen, is_joined = [cte], {cte}, False
    for name in pending:
        for piece in (piece for table, piece in reads if table == name != piece.cte):
            if piece.clause == "join" and _kind_of_join(piece) == "left":
                is_joined = True
            elif not piece.cte:
                return False
            elif piece.cte not in seen:
                seen.add(piece.cte)
                pending.append(piece.cte)
    return is_joined


def _is_aggregate(column: str, code: JobCode) -> bool:
    items = (piece.words for piece in code.by_column.get(column, ()))
    return any(w[0] in _AGGREGATES and w[1:2] == ("(",) and "over" not in w for w in items)


def _inputs(code: JobCode) -> set[str]:
    return {table_in(p, code) for p in code.pieces if p.clause in ("from", "join")} - {""}


def _only_ctes(names: Sequence[str], code: JobCode, pieces: Sequence[CodePiece]) -> bool:
    """Whether a CTE reads only other CTEs. One often has the name of the table that it reads."""
    return all(name in code.by_cte and name != pieces[0].cte for name in names)


def _read(tables: str, *, is_added: bool) -> str:
    return f"now reads {tables}" if is_added else f"a read of {tables} is removed"


def _kind_of_join(piece: CodePiece) -> str:
    return next((word for word in piece.words[:2] if word in _KEPT_SIDES), "inner")


def _fate(pair: PiecePair) -> str:
    return "changed" if all(pair) else "is added" if pair.new else "is removed"


def _by(columns: Sequence[str]) -> str:
    return f" by {listed(columns)}" if columns else ""


def _regrouped(verb: str, was: Sequence[str], now: Sequence[str]) -> str:
    gained, lost = [n for n in now if n not in was], [n for n in was if n not in now]
    if gained and lost:
        return f"now {verb}{_by(gained)} instead of {listed(lost)}"
    if gained:
        return f"now also {verb}{_by(gained)}, so there may be more of them"
    return f"no longer {verb}{_by(lost)}, so there may be fewer of them"
