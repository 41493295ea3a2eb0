"""How a column's type changed, member by member."""

from collections.abc import Iterator
from typing import NamedTuple

from lakelint.datasets.types.model import Member, Type
from lakelint.datasets.types.parser import parse
from lakelint.datasets.types.scalars import holds, is_narrowing

_MILDEST_FIRST = ("type_widened", "type_narrowed", "type_changed")


class TypeDifference(NamedTuple):
    # The struct members below the column. An array's element or a map's value adds no part.
    member: tuple[str, ...]
    # type_widened, type_narrowed or type_changed; for a member also column_added,
    # column_removed, made_nullable or made_required.
    kind: str
    before: str  # Canonical; empty for a member that is absent.
    after: str


def compare_types(before: str, after: str) -> list[TypeDifference]:
    return [] if before == after else list(_differences((), parse(before), parse(after)))


def _differences(path: tuple[str, ...], before: Type, after: Type) -> Iterator[TypeDifference]:
    kinds = []
    old, new = before, after
    while old.name == new.name and old.parts and new.parts:
        if old.name == "map" and old.parts[0] != new.parts[0]:
            kinds.append(_kind(old.parts[0], new.parts[0]))
        old, new = old.parts[-1], new.parts[-1]
    if old.members is not None and new.members is not None:
        yield from _member_differences(path, old.members, new.members)
    elif old != new:
        kinds.append(_kind(old, new))
    if kinds:
        yield TypeDifference(path, max(kinds, key=_MILDEST_FIRST.index), str(before), str(after))


def _member_differences(
    parent: tuple[str, ...], before: tuple[Member, ...], after: tuple[Member, ...]
) -> Iterator[TypeDifference]:
    unmatched = {member.name: member for member in after}
    for old in before:
        path = (*parent, old.name)
        new = unmatched.pop(old.name, None)
        if new is None:
            yield TypeDifference(path, "column_removed", str(old.type), "")
            continue
        yield from _differences(path, old.type, new.type)
        if old.required and not new.required:
            yield TypeDifference(path, "made_nullable", "required", "nullable")
        elif new.required and not old.required:
            yield TypeDifference(path, "made_required", "nullable", "required")
    for added in unmatched.values():
        yield TypeDifference((*parent, added.name), "column_added", "", str(added.type))


def _kind(before: Type, after: Type) -> str:
    if holds(after, before):
        return "type_widened"
    return "type_narrowed" if is_narrowing(before, after) else "type_changed"
