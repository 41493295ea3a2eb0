"""What differs between two revisions of a table."""

import hashlib
import json
from collections.abc import Iterator
from typing import NamedTuple

from lakelint.documents import Place
from lakelint.graph.graph import Schema
from lakelint.model.jobs import UNRESOLVED, Column, Table
from lakelint.model.types import compare_types
from lakelint.model.types.hashed import hashed_spelling

MAX_RENAME_PAIRS = 10_000
SIMILAR_ENOUGH = 0.55


class Difference(NamedTuple):
    table: Table  # At the head; for a removed table, as it was.
    kind: str
    column: str | None  # As written, with any struct members.
    path: tuple[str, ...]  # The same, lower-cased; empty for the whole table.
    before: str
    after: str
    at: Place
    renamed_to: str = ""

    @property
    def hash(self) -> str:
        """Users store this in waivers: what goes into it must never change."""
        name = self.table.names[0]
        facts = [name.space, name.parts, self.path, self.kind]
        facts += map(hashed_spelling, (self.before, self.after))
        return hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:16]


def compare(old: Table, new: Table, before: Schema, after: Schema) -> Iterator[Difference]:
    added = {key: column for key, column in after.columns.items() if key not in before.columns}
    removed = _removed(before, after)
    renames = _renames(removed, added)
    neighbours = _surviving_neighbours(before, after) if removed else {}
    for key, column in removed.items():
        kind, renamed = "column_removed", renames.get(key, "")
        at = added[renamed.lower()].at if renamed else neighbours.get(key)
        at = at or new.columns_at or new.at
        yield Difference(new, kind, column.name, (key,), column.type or "", "", at, renamed)
    for key, column in after.columns.items():
        if key in before.columns:
            yield from _compare_column(new, before.columns[key], column)
        elif not before.gaps:
            kind = "column_added"
            yield Difference(new, kind, column.name, (key,), "", column.type or "", column.at)

    old_key, new_key = (", ".join(sorted({n.text.lower() for n in t.key})) for t in (old, new))
    if old_key != new_key and old.columns is not None and new.columns is not None:
        at = new.key[0].at if new.key else new.columns_at or new.at
        yield Difference(new, "key_changed", None, (), old_key, new_key, at)


def uncompared(before: Schema, after: Schema) -> str:
    """Why a column may have gone without `compare` seeing it; empty if none can have."""
    removed = _removed(before, after)
    seen = after.columns.keys() | removed.keys()
    unseen = [column.name for key, column in before.columns.items() if key not in seen]
    if unseen:
        return f"it may no longer have {', '.join(f'`{name}`' for name in unseen[:5])}"
    if UNRESOLVED in before.gaps:
        return "some of its columns come from code that cannot be followed"
    if lost := before.gaps - after.gaps:
        return f"it no longer passes on all of {min(lost)}, whose columns are not known"
    return ""


def _removed(before: Schema, after: Schema) -> dict[str, Column]:
    """A column that is missing from an incomplete list is removed only if that list says so."""
    removed = {
        key: column
        for key, column in before.columns.items()
        if key not in after.columns and (not after.gaps or key in after.excluded)
    }
    if before.gaps and before.gaps == after.gaps and UNRESOLVED not in after.gaps:
        for key in sorted(after.excluded - before.excluded - removed.keys()):
            removed[key] = Column(key, Place(""))
    return removed


def _compare_column(table: Table, old: Column, new: Column) -> Iterator[Difference]:
    key = new.name.lower()
    spelled_alike = old.spelling is not None and old.spelling == new.spelling
    if old.type and new.type and old.type != new.type and not spelled_alike:
        for member, kind, before, after in compare_types(old.type, new.type):
            name = ".".join([new.name, *member])
            yield Difference(table, kind, name, (key, *member), before, after, new.at)
    if None not in (old.required, new.required) and old.required != new.required:
        before, after = ("required" if c.required else "nullable" for c in (old, new))
        yield Difference(table, f"made_{after}", new.name, (key,), before, after, new.at)
    if old.unique and not new.unique and [name.text.lower() for name in table.key] != [key]:
        yield Difference(table, "key_changed", new.name, (key,), "unique", "", new.at)


def _surviving_neighbours(before: Schema, after: Schema) -> dict[str, Place]:
    """For each removed column, the one that followed it, or else the one before it."""
    neighbours: dict[str, Place] = {}
    for keys in (list(before.columns), reversed(before.columns)):
        nearest = None
        for key in keys:
            if key in after.columns:
                nearest = after.columns[key].at
            elif nearest:
                neighbours[key] = nearest
    return neighbours


def _renames(removed: dict[str, Column], added: dict[str, Column]) -> dict[str, str]:
    if not 0 < len(removed) * len(added) <= MAX_RENAME_PAIRS:
        return {}
    from difflib import get_close_matches

    return {
        key: added[match].name
        for key in removed
        for match in get_close_matches(key, added, n=1, cutoff=SIMILAR_ENOUGH)
    }
