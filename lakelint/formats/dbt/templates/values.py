"""The values of a template that are not plain strings, numbers, lists or mappings."""

from collections.abc import Callable, Iterable, MappingView
from typing import Any

from jinja2 import Undefined

from lakelint.model.holes import HOLE, has_hole

UNDEFINED = Undefined()
NO_GUESS: Any = object()


class UnknownValue:
    """A value whose text is not known, such as a macro. It prints as an unresolved piece."""

    def __repr__(self) -> str:
        return HOLE


class Unknown(UnknownValue):
    """A value that only a run of dbt can give. Those with the same label are the same value."""

    def __init__(
        self, label: str, guess: Any = NO_GUESS, variables: frozenset[str] = frozenset()
    ) -> None:
        self.label = label
        self.guess = guess  # What it is unless the command line overrides one of `variables`.
        self.variables = variables


class UnknownItems(Unknown):
    """In a list, any number of unknown items."""


class JinjaNamespace(UnknownValue):
    def __init__(self, attributes: dict[Any, Any]) -> None:
        self.attributes = attributes


class Method(UnknownValue):
    def __init__(self, owner: Any, name: str) -> None:
        self.owner = owner
        self.name = name


class Generator(UnknownValue):
    """What `map`, `select` and the like give: true even if empty, and used up by reading it.

    Its items are computed at once, so they are wrong if an operand changes before they are read.
    """

    def __init__(self, items: list[Any], operands: list[Any]) -> None:
        self._items: list[Any] | None = items
        self.inputs: list[tuple[Any, list[Any]]] = []  # Each with the contents that it had.
        for operand in operands:
            if isinstance(operand, Generator):
                self.inputs += operand.inputs
            elif isinstance(operand, (list, dict, MappingView)):
                self.inputs.append((operand, _contents(operand)))

    @property
    def is_stale(self) -> bool:
        return any(
            list(map(id, _contents(operand))) != list(map(id, before))
            for operand, before in self.inputs
        )

    def take(self) -> list[Any]:
        items, self._items = self._items, None
        return [UnknownItems("generator")] if items is None or self.is_stale else items


def _contents(collection: Any) -> list[Any]:
    if isinstance(collection, list):
        return collection.copy()
    mapping = getattr(collection, "mapping", collection)
    return [*mapping, *mapping.values()]


class TableRef(str):
    """What `ref`, `source` and `this` give. As text, it is the name that the SQL gets."""

    identifier: str
    is_named = False  # Whether the template has asked for `identifier`.


UNKNOWN_TEXT = repr(UnknownValue())


def is_resolved(value: Any) -> bool:
    """Looks at the value itself, not at the items that it may hold."""
    return HOLE not in value if isinstance(value, str) else not isinstance(value, UnknownValue)


def has_known_length(items: Iterable[Any]) -> bool:
    return UnknownItems not in map(type, items)


def has_known_keys(mapping: Iterable[Any]) -> bool:
    try:
        return is_resolved("".join(mapping))
    except TypeError:  # Not every key is a string.
        return all(map(is_resolved, mapping))


def is_never_blank(text: str) -> bool:
    return bool(text.replace(HOLE, "").strip())


def map_resolved(function: Callable[[str], str], text: str) -> str:
    """Applies a function to each stretch of text between the unresolved pieces."""
    if not has_hole(text):
        return function(text)
    return HOLE.join(map(function, str(text).split(HOLE)))
