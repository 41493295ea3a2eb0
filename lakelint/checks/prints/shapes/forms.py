"""The forms that shapes are built from.

A schema validator only says what is wrong. These also return the data with the wrong parts marked,
which is what lets one bad value give one finding.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from lakelint.checks.prints.invariants import Block
from lakelint.checks.prints.shapes.codes import MISSING, MISTYPED
from lakelint.checks.prints.shapes.partial import InvalidBlock, PartlyValid
from lakelint.checks.rules import Rule
from lakelint.documents import KeyPath

INVALID: Any = object()


class ShapeError(NamedTuple):
    code: Rule
    keys: KeyPath
    complaint: str  # Follows the key's name, and quotes nothing from the file.
    found: Any = INVALID  # What the message may quote after the complaint.
    is_key: bool = False  # The last key is itself what was found.


class Shape(ABC):
    fits: Callable[[Any], bool]

    @abstractmethod
    def valid_part(self, value: Any, keys: KeyPath, errors: list[ShapeError]) -> Any:
        """Record why a value does not fit, and return what is usable of it, or INVALID."""

    def usable(self, value: Any, keys: KeyPath, errors: list[ShapeError]) -> Any:
        return value if self.fits(value) else self.valid_part(value, keys, errors)


class Scalar(Shape):
    def __init__(self, expected: str, fits: Callable[[Any], bool], code: Rule = MISTYPED) -> None:
        self.expected = expected
        self.fits = fits
        self.code = code

    def valid_part(self, value: Any, keys: KeyPath, errors: list[ShapeError]) -> Any:
        errors.append(ShapeError(self.code, keys, f"must be {self.expected}, not", value))
        return INVALID


class Vocabulary(Shape):
    """A word from a list that later producers may extend. An unknown one stays usable."""

    def __init__(self, words: str, unknown: Rule) -> None:
        self.fits = tuple(words.split()).__contains__
        self._unknown = unknown

    def valid_part(self, value: Any, keys: KeyPath, errors: list[ShapeError]) -> Any:
        errors.append(ShapeError(self._unknown, keys, "is not defined by the format: it is", value))
        return value if type(value) is str else INVALID


class Absent(Shape):
    def __init__(self, where: str) -> None:
        self.fits = lambda value: False
        self._where = where

    def valid_part(self, value: Any, keys: KeyPath, errors: list[ShapeError]) -> Any:
        errors.append(ShapeError(MISTYPED, keys, f"is not allowed {self._where}"))
        return INVALID


class Conditional(Shape):
    """One of several shapes, chosen by looking at the value."""

    def __init__(self, choose: Callable[[Any], Shape]) -> None:
        self.fits = lambda value: choose(value).fits(value)
        self._choose = choose

    def valid_part(self, value: Any, keys: KeyPath, errors: list[ShapeError]) -> Any:
        return self._choose(value).valid_part(value, keys, errors)


ANYTHING = Scalar("anything", lambda value: True)
TEXT = Scalar("text", lambda value: type(value) is str)
_MAPPING = Scalar("a mapping", lambda value: type(value) is dict)
_LIST = Scalar("a list", lambda value: type(value) is list)


class Record(Shape):
    """A mapping with known keys. Others are tolerated unless it is `closed`."""

    def __init__(
        self,
        required: Mapping[str, Shape] | None = None,
        optional: Mapping[str, Shape] | None = None,
        *,
        closed: bool = False,
        non_empty: bool = False,
    ) -> None:
        self._required = (required or {}).keys()
        self._members = {**(optional or {}), **(required or {})}
        self._tests = {key: shape.fits for key, shape in self._members.items()}
        self._closed = closed
        self._non_empty = non_empty
        self.fits = self._fits

    def _fits(self, value: Any) -> bool:
        if type(value) is not dict or not self._required <= value.keys():
            return False
        tests = self._tests
        for key, member in value.items():
            if not tests[key](member) if key in tests else self._closed:
                return False
        return bool(value) or not self._non_empty

    def valid_part(self, value: Any, keys: KeyPath, errors: list[ShapeError]) -> Any:
        if type(value) is not dict:
            return _MAPPING.valid_part(value, keys, errors)
        if self._non_empty and not value:
            errors.append(ShapeError(MISTYPED, keys, "must be left out when it is empty"))
        absent = [key for key in self._required if key not in value]
        if absent:
            errors.append(ShapeError(MISSING, keys, f"lacks {', '.join(absent)}"))
        kept: Block = {}
        for key, member in value.items():
            if key in self._members:
                kept[key] = self._members[key].usable(member, (*keys, key), errors)
            elif self._closed:
                complaint = f"takes only {', '.join(self._members)}, not"
                errors.append(ShapeError(MISTYPED, (*keys, key), complaint, key, is_key=True))
        invalid_keys = [key for key, member in kept.items() if member is INVALID]
        return (
            PartlyValid(kept | dict.fromkeys(invalid_keys), absent + invalid_keys)
            if absent or invalid_keys
            else kept
        )


class ListOf(Shape):
    def __init__(self, item: Shape, *, non_empty: bool = False, unique: bool = False) -> None:
        self._item = item
        self._non_empty = non_empty
        self._unique = unique
        self.fits = lambda value: (
            type(value) is list and all(map(item.fits, value)) and not self._complaint(value)
        )

    def _complaint(self, items: list[Any]) -> str:
        if self._non_empty and not items:
            return "must not be empty"
        if self._unique and len(set(map(repr, items))) < len(items):
            return "must not repeat an item"
        return ""

    def valid_part(self, value: Any, keys: KeyPath, errors: list[ShapeError]) -> Any:
        if type(value) is not list:
            return _LIST.valid_part(value, keys, errors)
        if complaint := self._complaint(value):
            errors.append(ShapeError(MISTYPED, keys, complaint))
            return INVALID
        items = [_member(self._item, item, (*keys, n), errors) for n, item in enumerate(value)]
        return INVALID if any(item is INVALID for item in items) else items


class MapOf(Shape):
    """A mapping keyed by names that the data chooses."""

    def __init__(self, member: Shape, key: Scalar = TEXT, *, non_empty: bool = False) -> None:
        self._member = member
        self._key = key
        self.fits = lambda value: (
            type(value) is dict
            and all(map(key.fits, value))
            and all(map(member.fits, value.values()))
            and (bool(value) or not non_empty)
        )

    def valid_part(self, value: Any, keys: KeyPath, errors: list[ShapeError]) -> Any:
        if type(value) is not dict:
            return _MAPPING.valid_part(value, keys, errors)
        if not value:
            errors.append(ShapeError(MISTYPED, keys, "must not be empty"))
            return INVALID
        kept = {}
        for key, member in value.items():
            if not self._key.fits(key):
                complaint = f"must be keyed by {self._key.expected}, not"
                errors.append(ShapeError(self._key.code, (*keys, key), complaint, key, is_key=True))
            elif (usable := _member(self._member, member, (*keys, key), errors)) is not INVALID:
                kept[key] = usable
        return kept if len(kept) == len(value) else INVALID


def _member(shape: Shape, value: Any, keys: KeyPath, errors: list[ShapeError]) -> Any:
    """An invalid scalar makes its collection invalid. The siblings of a mapping stay usable."""
    usable = shape.usable(value, keys, errors)
    return InvalidBlock() if usable is INVALID and not isinstance(shape, Scalar) else usable


def switch(key: str, shapes: Mapping[Any, Shape], otherwise: Shape) -> Shape:
    """The shape that the value of one key selects."""

    def choose(value: Any) -> Shape:
        selector = value.get(key) if type(value) is dict else None
        return shapes.get(selector, otherwise) if type(selector) in (str, bool) else otherwise

    return Conditional(choose)
