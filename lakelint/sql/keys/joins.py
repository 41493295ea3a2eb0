"""Reads a join: which side keeps its unmatched rows, and what holds in a match."""

from sqlglot import exp

from lakelint.sql.keys.conditions import Predicate, equal_pairs, equality, predicates, terms_of
from lakelint.sql.keys.parts import SelectParts
from lakelint.sql.keys.values import KeyValue, ValueForm, ValueReader, first_of


def read_join(parts: SelectParts, number: int, join: exp.Join, reader: ValueReader) -> None:
    item, condition = parts.sources[number], join.args.get("on")
    side = "FULL" if join.method == "POSITIONAL" else join.side
    item.matches_once = join.method == "ASOF" or join.kind == "ANY"
    item.keeps_earlier = side in ("LEFT", "FULL") or item.matches_once
    item.keeps_own = side in ("RIGHT", "FULL")
    item.predicates = predicates(condition, reader)
    conditions = filter(None, (condition, join.args.get("match_condition")))
    item.compared = [
        column
        for each in conditions
        for node in each.find_all(exp.Column)
        for column in reader.column(node).columns()
    ]
    for name in _shared_names(parts, number, join):
        own = KeyValue(ValueForm.COLUMN, name, sources=(number,))
        earlier = parts.column(name, range(number)) or KeyValue(ValueForm.OPAQUE, name)
        item.predicates += equality(earlier, own)
        item.compared += [*earlier.columns(), own]
        parts.merged[name] = {"FULL": first_of((earlier, own)), "RIGHT": own}.get(side, earlier)
    if join.method == "POSITIONAL":  # Only the row itself decides its match.
        item.compared = [KeyValue(ValueForm.OPAQUE, "", sources=s) for s in ((), (number,))]
    only_equates = all(map(equal_pairs, terms_of(condition)))
    is_across = all(_is_across(each, number) for each in item.predicates)
    item.is_equijoin = bool(item.predicates) and only_equates and is_across


def _is_across(predicate: Predicate, number: int) -> bool:
    """Whether it compares the joined table alone with earlier tables alone."""
    sides = [each.tables for each in (predicate.value, predicate.equal) if each]
    return {number} in sides and any(side and number not in side for side in sides)


def _shared_names(parts: SelectParts, number: int, join: exp.Join) -> list[str]:
    if join.method != "NATURAL":
        return [each.name.lower() for each in join.args.get("using") or ()]
    grain = parts.sources[number].grain
    parts.is_understood &= not grain.is_open
    return [name for name in grain.names if parts.column(name, range(number))]
