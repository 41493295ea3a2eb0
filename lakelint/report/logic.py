"""Logic changes in the words that every report uses, the riskiest first. The text is raw."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from lakelint.documents import Span
from lakelint.findings.change import some_names
from lakelint.findings.logic import Effect, LogicChange, Reached, Rewrite, Risk, Storage
from lakelint.report.wording import counted

MOST_ENTRIES = 5
MOST_NAMED = 4
MOST_COLUMNS = 6

# What is said of one column, and of several.
_OF_COLUMNS = {
    Risk.KEY: ("the key {} is computed differently", "the keys {} are computed differently"),
    Risk.VALUES: ("{} is computed differently", "{} are computed differently"),
    Risk.ORIGIN: ("{} may now come from another table",) * 2,
    Risk.ADDITION: ("{} is added", "{} are added"),
}


class LogicEntry(NamedTuple):
    """The changes of one table, or those that one macro or one repeated edit makes in many."""

    cause: str  # The edited macro, variable or package, if the tables' own files are not edited.
    tables: list[Reached]
    span: Span
    effects: list[Effect]  # The riskiest first.
    reaches: list[Reached]  # One for each name, nearest first.

    @property
    def risk(self) -> Risk:
        return self.effects[0].risk

    @property
    def stale(self) -> list[Reached]:
        """The tables that keep rows which the old logic made."""
        if self.risk in (Risk.SETTING, Risk.UNKNOWN):
            return []  # Most such edits change no row.
        kept = (each for each in self.tables + self.reaches if each.storage is not Storage.REBUILT)
        overwritten = set(self.overwritten)
        return [each for each in kept if each not in overwritten]

    @property
    def overwritten(self) -> list[Reached]:
        """The incremental tables whose next run mends the rows that it selects. It deletes none."""
        if self.risk not in (Risk.VALUES, Risk.ORIGIN):
            return []
        with_same_rows = [*self.tables, *(each for each in self.reaches if each.column)]
        return [each for each in with_same_rows if each.is_overwritten]

    @property
    def subject(self) -> str:
        names = some_names([each.name for each in self.tables], MOST_NAMED)
        return f"{self.cause}, in {names}" if self.cause else names

    def with_cause(self, edits: Sequence[Rewrite]) -> "LogicEntry":
        """The entry with the edits of its macro or variable, before the lines that use it."""
        first, *others = self.effects
        return self._replace(effects=[first._replace(edits=(*edits, *first.edits)), *others])

    def sentences(self, most: int) -> list[str]:
        rest = len(self.effects) - most
        said = [effect.words for effect in self.effects[:most]]
        return [*said, f"and {counted(rest, 'more change')}"] if rest > 0 else said

    def diff(self, most: int) -> list[str]:
        """At most so many edits. Each effect gets one before any gets a second."""
        from lakelint.report.excerpts import diff_lines

        every = _distinct(edit for effect in self.effects for edit in effect.edits)
        known = set(every)
        own = ([edit for edit in effect.edits if edit in known] for effect in self.effects)
        in_turn = dict.fromkeys(edit for turn in zip_longest(*own) for edit in turn if edit)
        chosen = list(in_turn)[:most]
        lines = diff_lines(edit for edit in every if edit in chosen)
        rest = len(every) - len(chosen)
        return [*lines, f"# and {counted(rest, 'more edit')}"] if rest else lines

    def reach(self, *, names: bool = False) -> str:
        """Such as "reaches 19 tables and 1 dashboard; 7 incremental tables hold the old values"."""
        tables = [f"`{each.name}`" for each in self.reaches if not each.is_dashboard]
        nearest = f" ({_some(tables)})" if names and tables else ""
        dashboards = _amounts(dashboard=len(self.reaches) - len(tables))
        reached = " and ".join(filter(None, (_amounts(table=len(tables)) + nearest, dashboards)))
        text = f"reaches {reached or 'nothing else'}"
        if not reached and any(each.is_public for each in self.tables):
            text = "no reader is in this repository, but a public table may have some elsewhere"
        if merged := [f"`{each.name}`" for each in self.overwritten]:
            text += f"; the next run overwrites by key the rows that it selects in {_some(merged)}"
        stale = self.stale
        snapshots = sum(each.storage is Storage.HISTORY for each in stale)
        holders = _amounts(incremental_table=len(stale) - snapshots, snapshot=snapshots)
        if len(self.tables) == 1 and stale == self.tables:
            return f"{text}; its stored rows keep the old values"
        holds = "holds" if len(stale) == 1 else "hold"
        # The edited tables are not among those that are reached.
        edited = sum(each in self.tables for each in stale)
        among = f" ({edited:,} of them edited)" if 0 < edited < len(stale) else ""
        return f"{text}; {holders}{among} {holds} the old values" if stale else text


def entries(changes: Iterable[LogicChange], others: Iterable[LogicChange] = ()) -> list[LogicEntry]:
    """The riskiest first. Each of the `others` is an entry of its own."""
    by_table: dict[Hashable, list[LogicChange]] = defaultdict(list)
    for change in changes:
        by_table[change.asset, change.span.path].append(change)
    groups: dict[Hashable, list[LogicChange]] = defaultdict(list)
    for table, own in by_table.items():
        rewrites = frozenset((a.lower(), b.lower()) for change in own for a, b in change.edits)
        causes = {change.cause for change in own}
        groups[(own[0].cause if len(causes) == 1 else "") or rewrites or table] += own
    found = map(_entry, [*groups.values(), *([change] for change in others)])
    return sorted(found, key=lambda e: (e.risk, not e.stale, -len(e.reaches) - len(e.tables)))


def seen_by_others(found: Sequence[LogicEntry]) -> list[tuple[str, list[str]]]:
    """The dashboards and the public tables whose data may differ, each kind with its count."""
    reached = [each for entry in found for each in (*entry.tables, *entry.reaches)]
    kinds = (
        ("dashboard", [each.name for each in reached if each.is_dashboard]),
        ("public table", [each.name for each in reached if each.is_public]),
    )
    distinct = ((noun, list(dict.fromkeys(names))) for noun, names in kinds)
    return [(counted(len(names), noun), names) for noun, names in distinct if names]


def _entry(changes: list[LogicChange]) -> LogicEntry:
    from lakelint.report.logic_secrets import shown_logic

    changes = list(map(shown_logic, changes))
    tables = {table.name: table for change in changes for table in change.tables}
    reaches = {r.name: r for change in changes for r in change.reaches if r.name not in tables}
    reaches |= {r.name: r for c in changes for r in c.reaches if r.name in reaches and not r.column}
    riskiest = min(changes, key=lambda change: change.effects[0].risk)
    columns: dict[Risk, dict[str, None]] = defaultdict(dict)
    edits: dict[tuple[Risk, str], list[Rewrite]] = defaultdict(list)
    said = [e.words for change in changes if not change.column for e in change.effects]
    for change in changes:
        computed = _OF_COLUMNS[Risk.VALUES][0].format(f"`{change.column}`").lower()
        for effect in change.effects:
            risk, words, own = effect
            if risk is Risk.VALUES and not words:  # What it does to the rows may say so already.
                same = next((w for w in said if w.lower().startswith(computed)), "")
                risk, words = (Risk.FILTER, same) if same else (risk, words)
            edits[risk, words] += own if change.asset == riskiest.asset else ()
            if not words:
                columns[risk][f"`{change.column}`"] = None
    effects = [
        Effect(risk, words or _of_columns(risk, list(columns[risk])), tuple(own))
        for (risk, words), own in sorted(edits.items(), key=lambda item: item[0][0])
    ]
    cause = next((change.cause for change in changes if change.cause), "")
    return LogicEntry(cause, [*tables.values()], riskiest.span, effects, [*reaches.values()])


def _some(names: Sequence[str]) -> str:
    return some_names(names, MOST_NAMED)


def _of_columns(risk: Risk, names: list[str]) -> str:
    return _OF_COLUMNS[risk][len(names) > 1].format(some_names(names, MOST_COLUMNS))


def _distinct(edits: Iterable[Rewrite]) -> list[Rewrite]:
    """Each edit once. A column that now reads an edited one has that edit's new side alone."""
    found = list(dict.fromkeys(edits))
    paired = {text for edit in found if all(edit) for text in edit}
    return [edit for edit in found if all(edit) or (edit.before or edit.after) not in paired]


def _amounts(**counts: int) -> str:
    return " and ".join(counted(n, noun.replace("_", " ")) for noun, n in counts.items() if n)
