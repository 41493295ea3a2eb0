"""Keeps the macros of installed packages from costing a model its verdict."""

from collections.abc import Callable

from lakelint.documents.places import Malformed
from lakelint.formats.dbt.macros import Macros
from lakelint.formats.dbt.templates.references import Expansion
from lakelint.model.holes import HOLE


def expand_with_installed(
    expand: Callable[[Macros], Expansion], macros: Macros, template: str
) -> Expansion:
    """Where a package's macro cannot be followed, this expands as if it were not installed."""
    if not macros.has_installed:
        return expand(macros)
    try:
        found = expand(macros)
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
