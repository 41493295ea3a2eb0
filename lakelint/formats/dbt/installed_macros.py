"""Keeps the macros of installed packages from costing a model its verdict."""

from collections.abc import Callable
from contextlib import suppress
from operator import le

from lakelint.documents.places import Malformed
from lakelint.formats.dbt.macros import Macros
from lakelint.formats.dbt.templates.references import Expansion
from lakelint.model.holes import HOLE, has_hole


def expand_with_installed(
    expand: Callable[[Macros], Expansion], macros: Macros, template: str
) -> Expansion:
    """Where a package's macro cannot be followed, this expands as if it were not installed."""
    if not macros.has_installed:
        return expand(macros)
    try:
        found = _real_if_followed(expand, macros)
    except Malformed:
        return expand(macros.without_installed())
    own = [text for key, text in found.macros.items() if not macros.is_installed(key.split(".")[0])]
    if len(own) == len(found.macros):
        return found
    if found.has_other_columns or found.needs_override or found.queries == [HOLE]:
        return expand(macros.without_installed())
    # A call that only the package makes is not the user's to mend.
    found.refused_calls = {
        (name, fault): offset
        for (name, fault), offset in found.refused_calls.items()
        if any(name in text for text in (template, *own))
    }
    return found


def _real_if_followed(expand: Callable[[Macros], Expansion], macros: Macros) -> Expansion:
    """A stand-in gives way to the installed macro, unless that leaves more unknown."""
    macros.has_stood_in = False
    found = expand(macros)
    if macros.has_stood_in:
        with suppress(Malformed):
            real = expand(macros.without_standins())
            if all(map(le, _unknowns(real), _unknowns(found))):
                return real
    return found


def _unknowns(found: Expansion) -> tuple[int, ...]:
    return (
        not found.queries,
        sum(has_hole(text) for text in found.texts),
        sum(text.count(HOLE) for text in found.texts),
        len(found.doubts),
        len(found.side_queries),
        len(found.refused_calls),
        found.has_branches,
        found.has_other_columns,
        found.needs_override,
        not found.is_exact,
    )
