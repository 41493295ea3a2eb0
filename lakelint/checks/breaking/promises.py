"""The guarantees of a table that its new revision no longer keeps."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from math import ceil, floor

from lakelint.checks.breaking.differences import Difference
from lakelint.documents import Place
from lakelint.findings.change import some_names
from lakelint.model import guarantees as g
from lakelint.model.change_kinds import ChangeKind
from lakelint.model.guarantees import Guarantee
from lakelint.model.tables import Table
from lakelint.model.types.parser import parse
from lakelint.model.types.scalars import family

MAX_VALUES_NAMED = 5

_BOUNDS = (g.AT_LEAST, g.AT_MOST)
_EXCLUSIVE = {g.AT_LEAST: "above", g.AT_MOST: "below"}

Path = tuple[str, ...]


def weakened(old: Table, new: Table, removed: Collection[Path], dialect: str) -> list[Difference]:
    """The guarantees that `new` no longer keeps. Those of a `removed` column are left out."""
    given = [*new.guarantees, *_declared(new)]
    same = {_unplaced(each) for each in given}
    differing = [each for each in old.guarantees if _unplaced(each) not in same]
    if not differing:
        return []
    now = defaultdict(list)
    for each in expanded(given, dialect):
        now[_topic(each)].append(each)
    whole = {column.name.lower() for column in new.columns or () if _is_whole(column.type)}
    lost = [
        each
        for each in expanded(differing, dialect)
        if not _is_of(removed, each)
        and not _is_kept(each, now[_topic(each)], is_whole=each.column.lower() in whole)
    ]
    basis = [each for each in lost if each.kind == g.IN_FORCE]
    had = {_unplaced(each) for each in expanded(old.guarantees, dialect)}
    found = []
    for each in basis or lost:
        alike = (other for other in now[_topic(each)] if other.kind == each.kind)
        successor = next((other for other in alike if _unplaced(other) not in had), None)
        at = successor.at if successor else _nearest(each, old, new)
        found.append(_difference(new, each, successor, at))
    return list({each.hash: each for each in found}.values())


def _unplaced(guarantee: Guarantee) -> Guarantee:
    return guarantee._replace(at=Place(""), column=guarantee.column.lower(), is_shared=False)


def _topic(guarantee: Guarantee) -> tuple[str, str]:
    is_text = guarantee.kind in (g.STATEMENT, g.IN_FORCE, g.CONDITION)
    subject = guarantee.text if is_text else guarantee.subject
    return guarantee.column.lower(), g.UNIQUE if guarantee.kind == g.UNIQUE else subject


def _declared(table: Table) -> Iterator[Guarantee]:
    """The guarantees in a table's required and unique columns and key. One may replace a rule."""
    for column in table.columns or ():
        if column.required:
            yield g.not_null(column.at, column.name)
        if column.unique:
            yield g.unique(column.at, [column.name])
    if table.key:
        yield g.unique(table.key[0].at, [name.text for name in table.key])


def expanded(guarantees: Sequence[Guarantee], dialect: str) -> Iterator[Guarantee]:
    """The guarantees, with each SQL condition replaced by what it says of its columns."""
    for each in guarantees:
        if each.kind == g.CONDITION:
            from lakelint.sql.conditions import guarantees_in

            yield from guarantees_in(each, dialect)
        else:
            yield each


def _is_of(removed: Collection[Path], guarantee: Guarantee) -> bool:
    others = guarantee.values if guarantee.kind in (g.UNIQUE, g.CONDITION) else ()
    names = (name.lower() for name in (guarantee.column, *others))
    return any(f"{name}.".startswith(f"{'.'.join(path)}.") for name in names for path in removed)


def _is_whole(type: str | None) -> bool:
    parsed = parse(type or "any")
    return "integer" in (family(parsed.physical), parsed.logical and parsed.logical.name)


def _is_kept(old: Guarantee, now: Sequence[Guarantee], *, is_whole: bool) -> bool:
    now = [each for each in now if old.is_advisory or not each.is_advisory]
    if old.kind in _BOUNDS:
        is_count = old.subject in (g.ROWS, g.NULLS) and not old.unit
        is_whole = is_count or (is_whole and old.subject == g.VALUES)
        return any(_keeps_bound(old, each, is_whole=is_whole) for each in now)
    alike = [each for each in now if each.kind == old.kind and _is_as_strict(old, each)]
    if old.kind == g.ONE_OF and alike:
        return set.intersection(*(set(each.values) for each in alike)) <= set(old.values)
    if old.kind == g.MATCHES:
        from lakelint.checks.breaking.patterns import is_within

        return any(is_within(each.text, old.text) for each in alike)
    return any(set(each.values) <= set(old.values) for each in alike)


def _is_as_strict(old: Guarantee, new: Guarantee) -> bool:
    return not new.limit or (new.unit == old.unit and new.limit <= old.limit)


def _keeps_bound(old: Guarantee, new: Guarantee, *, is_whole: bool) -> bool:
    if new.kind == g.ONE_OF and not new.limit:
        each = (g.bound(old.kind, new.at, "", "", value) for value in new.values)
        return all(_keeps_bound(old, value, is_whole=is_whole) for value in each)
    is_none = new.kind == g.AT_MOST and not new.limit and new.subject != g.VALUES
    if new.kind != old.kind or not (new.unit == old.unit or is_none):
        return False
    return _slack(new, is_whole=is_whole) <= _slack(old, is_whole=is_whole)


def _slack(bound: Guarantee, *, is_whole: bool) -> tuple[float, bool]:
    """Orders bounds: the greater the result, the more values the bound lets through."""
    limit = bound.limit if bound.kind == g.AT_MOST else -bound.limit
    if is_whole and not bound.unit:
        return ceil(limit) - 1 if bound.is_exclusive else floor(limit), True
    return limit, not bound.is_exclusive


def _nearest(lost: Guarantee, old: Table, new: Table) -> Place:
    """Where a guarantee that is gone is reported."""
    if lost.is_shared:
        path = new.at.path if lost.at.path == old.at.path else lost.at.path
        return Place(path, lost.at.keys[:1])
    root = lost.column.lower().partition(".")[0]
    return next((c.at for c in new.columns or () if c.name.lower() == root), new.at)


def _difference(table: Table, old: Guarantee, new: Guarantee | None, at: Place) -> Difference:
    before, after = _wording(old), _wording(new) if new else ""
    where = f" for `{old.column}`" if old.column else ""
    if new is None:
        edit = f"no longer promises {_wording(old, MAX_VALUES_NAMED)}{where}"
    elif old.kind == g.ONE_OF and (added := sorted(set(new.values) - set(old.values))):
        edit = f"now also allows {some_names([repr(v) for v in added], MAX_VALUES_NAMED)}{where}"
    else:
        was, now = (_wording(each, MAX_VALUES_NAMED) for each in (old, new))
        edit = f"promises {now}{where}, and no longer {was}"
    path = tuple(old.column.lower().split(".")) if old.column else ()
    return Difference(
        table, ChangeKind.PROMISE_CHANGED, old.column or None, path, before, after, at, wording=edit
    )


def _wording(guarantee: Guarantee, most: int | None = None) -> str:
    """A guarantee in words. Without `most`, the text goes into a change's hash: keep it stable."""
    kind, subject = guarantee.kind, guarantee.subject
    text, values = guarantee.text, guarantee.values
    if subject == g.SENSITIVITY:
        text = f"a tag as {text} data"
    elif kind in _BOUNDS:
        text = f"{subject} {_EXCLUSIVE[kind] if guarantee.is_exclusive else kind} {text}"
    elif kind == g.ONE_OF:
        text = f"only {some_names([repr(value) for value in values], most or len(values))}"
    elif kind == g.MATCHES:
        text = f"values matching `{text}`"
    elif kind == g.UNIQUE:
        text = f"unique ({', '.join(values)})"
    elif kind == g.CONDITION:
        text = f"`{text}`"
    if kind in (g.ONE_OF, g.MATCHES) and guarantee.limit:
        text += f" (but for {guarantee.limit:g}{guarantee.unit} of the rows)"
    return f"{text} (as a warning)" if guarantee.is_advisory else text
