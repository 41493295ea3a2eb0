"""The forms that shapes are built from.

A schema validator only says what is wrong. These also return the data with the wrong parts marked,
which is what lets one bad value give one finding.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from lakelint.checks.prints.invariants import Block, Code
from lakelint.checks.prints.shapes.codes import MISSING, MISTYPED
from lakelint.checks.prints.shapes.damaged import Damaged, Unknown
from lakelint.documents import KeyPath

SPOILT: Any = object()


class Misfit(NamedTuple):
    code: Code
    keys: KeyPath
    complaint: str  # Follows the key's name, and quotes nothing from the file.
    found: Any = SPOILT  # What the message may quote after the complaint.
    is_key: bool = False  # The last key is itself what was found.


class Shape(ABC):
    fits: Callable[[Any], bool]

    @abstractmethod
    def salvage(self, value: Any, keys: KeyPath, misfits: list[Misfit]) -> Any:
        """Record why a value does not fit, and return what is usable of it, or SPOILT."""

    def usable(self, value: Any, keys: KeyPath, misfits: list[Misfit]) -> Any:
        return value if self.fits(value) else self.salvage(value, keys, misfits)


class Scalar(Shape):
    def __init__(self, expected: str, fits: Callable[[Any], bool], code: Code = MISTYPED) -> None:
        self.expected = expected
        self.fits = fits
        self.code = code

    def salvage(self, value: Any, keys: KeyPath, misfits: list[Misfit]) -> Any:
        misfits.append(Misfit(self.code, keys, f"must be {self.expected}, not", value))
        return SPOILT


class Vocabulary(Shape):
    """A word from a list that later producers may extend. An unknown one stays usable."""

    def __init__(self, words: str, unknown: Code) -> None:
        self.fits = tuple(words.split()).__contains__
        self._unknown = unknown

    def salvage(self, value: Any, keys: KeyPath, misfits: list[Misfit]) -> Any:
        misfits.append(Misfit(self._unknown, keys, "is not defined by the format: it is", value))
        return value if type(value) is str else SPOILT


class Absent(Shape):
    def __init__(self, where: str) -> None:
        self.fits = lambda value: False
        self._where = where

    def salvage(self, value: Any, keys: KeyPath, misfits: list[Misfit]) -> Any:
        misfits.append(Misfit(MISTYPED, keys, f"is not allowed {self._where}"))
        return SPOILT


class Varying(Shape):
    """One of several shapes, chosen by looking at the value."""

    def __init__(self, choose: Callable[[Any], Shape]) -> None:
        self.fits = lambda value: choose(value).fits(value)
        self._choose = choose

    def salvage(self, value: Any, keys: KeyPath, misfits: list[Misfit]) -> Any:
        return self._choose(value).salvage(value, keys, misfits)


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
        filled: bool = False,
    ) -> None:
        self._required = (required or {}).keys()
        self._members = {**(optional or {}), **(required or {})}
        self._tests = {key: shape.fits for key, shape in self._members.items()}
        self._closed = closed
        self._filled = filled
        self.fits = self._fits

    def _fits(self, value: Any) -> bool:
        if type(value) is not dict or not self._required <= value.keys():
            return False
        tests = self._tests
        for key, member in value.items():
            if not tests[key](member) if key in tests else self._closed:
                return False
        return bool(value) or not self._filled

    def salvage(self, value: Any, keys: KeyPath, misfits: list[Misfit]) -> Any:
        if type(value) is not dict:
            return _MAPPING.salvage(value, keys, misfits)
        if self._filled and not value:
            misfits.append(Misfit(MISTYPED, keys, "must be left out when it is empty"))
        absent = [key for key in self._required if key not in value]
        if absent:
            misfits.append(Misfit(MISSING, keys, f"lacks {', '.join(absent)}"))
        kept: Block = {}
        for key, member in value.items():
            if key in self._members:
                kept[key] = self._members[key].usable(member, (*keys, key), misfits)
            elif self._closed:
                complaint = f"takes only {', '.join(self._members)}, not"
                misfits.append(Misfit(MISTYPED, (*keys, key), complaint, key, is_key=True))
        spoilt = [key for key, member in kept.items() if member is SPOILT]
        return Damaged(kept | dict.fromkeys(spoilt), absent + spoilt) if absent or spoilt else kept


class ListOf(Shape):
    def __init__(self, item: Shape, *, filled: bool = False, unique: bool = False) -> None:
        self._item = item
        self._filled = filled
        self._unique = unique
        self.fits = lambda value: (
            type(value) is list and all(map(item.fits, value)) and not self._complaint(value)
        )

    def _complaint(self, items: list[Any]) -> str:
        if self._filled and not items:
            return "must not be empty"
        if self._unique and len(set(map(repr, items))) < len(items):
            return "must not repeat an item"
        return ""

    def salvage(self, value: Any, keys: KeyPath, misfits: list[Misfit]) -> Any:
        if type(value) is not list:
            return _LIST.salvage(value, keys, misfits)
        if complaint := self._complaint(value):
            misfits.append(Misfit(MISTYPED, keys, complaint))
            return SPOILT
        items = [_member(self._item, item, (*keys, n), misfits) for n, item in enumerate(value)]
        return SPOILT if any(item is SPOILT for item in items) else items


class MapOf(Shape):
    """A mapping keyed by names that the data chooses."""

    def __init__(self, member: Shape, key: Scalar = TEXT, *, filled: bool = False) -> None:
        self._member = member
        self._key = key
        self.fits = lambda value: (
            type(value) is dict
            and all(map(key.fits, value))
            and all(map(member.fits, value.values()))
            and (bool(value) or not filled)
        )

    def salvage(self, value: Any, keys: KeyPath, misfits: list[Misfit]) -> Any:
        if type(value) is not dict:
            return _MAPPING.salvage(value, keys, misfits)
        if not value:
            misfits.append(Misfit(MISTYPED, keys, "must not be empty"))
            return SPOILT
        kept = {}
        for key, member in value.items():
            if not self._key.fits(key):
                complaint = f"must be keyed by {self._key.expected}, not"
                misfits.append(Misfit(self._key.code, (*keys, key), complaint, key, is_key=True))
            elif (usable := _member(self._member, member, (*keys, key), misfits)) is not SPOILT:
                kept[key] = usable
        return kept if len(kept) == len(value) else SPOILT


def _member(shape: Shape, value: Any, keys: KeyPath, misfits: list[Misfit]) -> Any:
    """A bad scalar spoils its collection; a bad mapping leaves its siblings to be judged."""
    usable = shape.usable(value, keys, misfits)
    return Unknown() if usable is SPOILT and not isinstance(shape, Scalar) else usable


def switch(key: str, shapes: Mapping[Any, Shape], otherwise: Shape) -> Shape:
    """The shape that the value of one key selects."""

    def choose(value: Any) -> Shape:
        selector = value.get(key) if type(value) is dict else None
        return shapes.get(selector, otherwise) if type(selector) in (str, bool) else otherwise

    return Varying(choose)
