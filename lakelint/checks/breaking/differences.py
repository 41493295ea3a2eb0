"""What differs between two revisions of a table."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lakelint.checks.breaking.columns import Columns, Listed
from lakelint.documents import Place
from lakelint.model.change_kinds import ChangeKind
from lakelint.model.holes import Hole
from lakelint.model.names import TableName
from lakelint.model.tables import MigratedTable, Table, is_case_sensitive
from lakelint.model.types import TypeDifference, compare_types
from lakelint.model.types.hashed import as_first_seen
from lakelint.sql.schemas import NO_TYPE, value_type

MAX_RENAME_PAIRS = 10_000
SIMILAR_ENOUGH = 0.55


class Difference(NamedTuple):
    table: Table  # At the head; for a removed table, as it was.
    kind: ChangeKind
    column: str | None  # As written, with any struct members.
    path: tuple[str, ...]  # The same, lower-cased; empty for the whole table.
    before: str
    after: str
    at: Place
    renamed_to: str = ""
    is_inferred: bool = False  # The types follow from the SQL, and are no promise.
    wording: str = ""  # Words for the message, if the kind does not say enough.
    first_seen: TypeDifference | None = None  # The first release's form of it, for the hash.
    is_recased: bool = False  # The column is renamed, and only the case of its letters differs.

    @property
    def hash(self) -> str:
        seen = self.first_seen or self
        return change_hash(self.table.names[0], self.path, seen.kind, seen.before, seen.after)


def change_hash(
    name: TableName, path: tuple[str, ...], kind: ChangeKind, before: str, after: str
) -> str:
    """The hash that names a change. Waivers store it, so its inputs must never change."""
    facts = [name.space, name.parts, path, kind, before, after]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]


def compare(old: Table, new: Table, before: Columns, after: Columns) -> Iterator[Difference]:
    # If a table declares its columns, an undeclared one can be removed, but is never "added".
    added = {
        key: column
        for key, column in after.by_key.items()
        if _is_listed(key, after) and not _is_listed(key, before)
    }
    removed = _removed(before, after)
    renames = _renames(removed, added)
    neighbours = _surviving_neighbours(before, after, removed) if removed else {}
    dropped = dict(new.dropped if isinstance(new, MigratedTable) else ())
    for key, column in removed.items():
        renamed = renames.get(key, "")
        near = added[renamed.lower()] if renamed else neighbours.get(key)
        at = dropped.get(key) or (near.at if near else new.columns_at or new.at)
        found = Difference(
            new, ChangeKind.COLUMN_REMOVED, column.name, (key,), _type(column), "", at
        )
        seen = TypeDifference((), found.kind, _hashed_type(column), "")
        yield found._replace(renamed_to=renamed, first_seen=seen)
    for key, column in after.by_key.items():
        if key in added and not before.gaps:
            yield Difference(
                new, ChangeKind.COLUMN_ADDED, column.name, (key,), "", _type(column), column.at
            )
        elif key in before.by_key and key not in removed:
            is_same_dialect = before.dialect == after.dialect
            was = before.by_key[key]
            yield from _compare_column(new, was, column, is_same_dialect)
            if is_case_sensitive(old) and is_case_sensitive(new) and was.name != column.name:
                found = Difference(
                    new, ChangeKind.COLUMN_REMOVED, was.name, (key,), _type(was), "", column.at
                )
                yield found._replace(renamed_to=column.name, is_recased=True)

    old_key, new_key = (", ".join(sorted({n.text.lower() for n in t.key})) for t in (old, new))
    if old_key != new_key and old.columns is not None and new.columns is not None:
        at = new.key[0].at if new.key else new.columns_at or new.at
        yield Difference(new, ChangeKind.KEY_CHANGED, None, (), old_key, new_key, at)


def reordered(table: Table, before: Columns, after: Columns) -> Difference | None:
    old, new = (
        [k for k in a.by_key if k in b.by_key] for a, b in ((before, after), (after, before))
    )
    moved = [(a, b) for a, b in zip(old, new, strict=True) if a != b]
    if not moved:
        return None
    was, now = (", ".join(keys) for keys in zip(*moved, strict=True))
    return Difference(
        table, ChangeKind.COLUMNS_REORDERED, None, (), was, now, after.by_key[moved[0][1]].at
    )


def uncompared(before: Columns, after: Columns) -> str:
    """Why a column may have gone without `compare` seeing it; empty if none can have."""
    seen = after.by_key.keys() | _removed(before, after).keys()
    unseen = [c.name for key, c in before.by_key.items() if key not in seen]
    if unseen:
        names = ", ".join(f"`{name}`" for name in unseen[:5])
        return f"its columns are no longer all known, and may not include {names}"
    if Hole.NAME in before.gaps:
        return "some of its columns come from code that cannot be followed"
    if lost := before.gaps - after.gaps:
        return f"it no longer passes on all of {min(lost)}, whose columns are not known"
    return ""


def _is_listed(key: str, columns: Columns) -> bool:
    column = columns.by_key.get(key)
    return column is not None and (column.declared is not None or not columns.is_declared)


def _type(column: Listed) -> str:
    """A column's declared type, or nothing. An inferred type must not go into a hash."""
    return (column.declared and column.declared.type) or ""


def _hashed_type(column: Listed) -> str:
    return (column.declared and column.declared.hashed_as) or _type(column)


def _removed(before: Columns, after: Columns) -> dict[str, Listed]:
    """The columns that are proven gone. An open table must exclude a column to lose it."""
    removed = {
        key: column
        for key, column in before.by_key.items()
        if (key not in after.by_key and (not after.gaps or key in after.excluded))
        or (column.declared and after.is_declared and not _is_listed(key, after))
    }
    if before.gaps and before.gaps == after.gaps and Hole.NAME not in after.gaps:
        for key in sorted(after.excluded - before.excluded - removed.keys()):
            removed[key] = Listed(key, Place(""), NO_TYPE)
    return removed


def _compare_column(
    table: Table, old: Listed, new: Listed, is_same_dialect: bool
) -> Iterator[Difference]:
    key, was, now = new.name.lower(), old.declared, new.declared
    if not (was and now and was.type and now.type):
        # With the same expression, the type changed upstream and is reported there.
        if was or now or old.fingerprint != new.fingerprint:
            yield from _compare_inferred(table, old, new)
    elif was.type != now.type and (
        is_same_dialect or was.spelling != now.spelling or not was.spelling
    ):
        first = compare_types(_hashed_type(old), _hashed_type(new))
        found = _type_differences(table, new, was.type, now.type, first)
        # A database promises no type, so only another kind of value is taken to break its readers.
        families = {value_type(each.type).family for each in (was, now)}
        is_loose = table.authority.describes_database and ("" in families or len(families) == 1)
        yield from (each._replace(is_inferred=is_loose) for each in found)
    elif was.type == now.type == "json" and "json" not in (old.type.exact, new.type.exact):
        yield from _compare_inferred(table, old, new)  # The members that the declaration hides.
    masked = [(each and each.masking) or "" for each in (was, now)]
    if masked[0] != masked[1]:
        yield Difference(
            table, ChangeKind.MASKING_CHANGED, new.name, (key,), masked[0], masked[1], new.at
        )
    if was is None or now is None:
        return
    if None not in (was.required, now.required) and was.required != now.required:
        before, after = ("required" if c.required else "nullable" for c in (was, now))
        kind = ChangeKind.MADE_REQUIRED if now.required else ChangeKind.MADE_NULLABLE
        yield Difference(table, kind, new.name, (key,), before, after, new.at)
    if was.unique and not now.unique and [name.text.lower() for name in table.key] != [key]:
        yield Difference(table, ChangeKind.KEY_CHANGED, new.name, (key,), "unique", "", new.at)


def _compare_inferred(table: Table, old: Listed, new: Listed) -> Iterator[Difference]:
    was, now = old.type, new.type
    if was.family and now.family and was.family != now.family:
        path = (new.name.lower(),)
        found = [
            Difference(table, ChangeKind.TYPE_CHANGED, new.name, path, str(was), str(now), new.at)
        ]
    elif was.exact and now.exact:
        found = list(_type_differences(table, new, was.exact, now.exact))
    else:
        found = []
    return (each._replace(is_inferred=True) for each in found)


def _type_differences(
    table: Table, column: Listed, was: str, now: str, first: Sequence[TypeDifference] = ()
) -> Iterator[Difference]:
    found = compare_types(was, now)
    seen = as_first_seen(found, first)
    for each in found:
        member, kind, before, after = each
        name, path = ".".join([column.name, *member]), (column.name.lower(), *member)
        yield Difference(
            table, kind, name, path, before, after, column.at, first_seen=seen.get(each)
        )


def _surviving_neighbours(
    before: Columns, after: Columns, removed: dict[str, Listed]
) -> dict[str, Listed]:
    """For each removed column, the one that followed it, or else the one before it."""
    neighbours: dict[str, Listed] = {}
    for keys in (list(before.by_key), reversed(before.by_key)):
        nearest = None
        for key in keys:
            if key not in removed and _is_listed(key, after):
                nearest = after.by_key[key]
            elif nearest:
                neighbours[key] = nearest
    return neighbours


def _renames(removed: dict[str, Listed], added: dict[str, Listed]) -> dict[str, str]:
    """The new name of each removed column: one with its expression, or else one spelled alike."""
    by_expression = defaultdict(list)
    for key, column in added.items():
        by_expression[column.expression].append(key)
    sharing = Counter(column.expression for column in removed.values())
    # Several columns may have one expression, such as `null`. Then it tells nothing.
    found = {
        key: by_expression[each.expression][0]
        for key, each in removed.items()
        if each.expression and sharing[each.expression] == len(by_expression[each.expression]) == 1
    }
    if spare := added.keys() - found.values():
        from difflib import get_close_matches

        unpaired = removed.keys() - found.keys()
        for key in unpaired if len(unpaired) * len(spare) <= MAX_RENAME_PAIRS else ():
            if endings := [new for new in spare if _only_prefix_differs(key, new)]:
                found[key] = max(sorted(endings), key=len)
            elif matches := get_close_matches(key, spare, n=1, cutoff=SIMILAR_ENOUGH):
                found[key] = matches[0]
    return {key: added[new].name for key, new in found.items()}


def _only_prefix_differs(one: str, other: str) -> bool:
    """Whether one name is the last words of another. A single word, such as `id`, tells nothing."""
    short, long = sorted((one, other), key=len)
    return "_" in short and long.endswith(f"_{short}")
