"""Reads the signatures of a function or an operator.

These two take `substr(name, 1)` and `array_concat(tags, ['a'], ['b'])`:

    (string/bytes, integer, integer?) -> $1
    (array<T>+) -> array<T>

A parameter is one of these:

- A class, or several with `/` between them. An array or a map may say what it holds, as
  `array<string>` and `map<K,V>` do. The class `other` fits only values whose class is not known.
- `any`. A signature of only these says no more than how many arguments there are.
- A capital letter. All the arguments with one letter need a common type.
- `part`, for a date part that is written as a bare word, such as `day`.
- `lambda`, for an argument such as `x -> x + 1`.

After a parameter, `?` means that it is optional, `*` that it is given any number of times, and `+`
that it is given at least once.

The result is written as a parameter is, or as `$1` for the type of the first argument. Several
classes mean that it is one of them. With no `->` it is not known.
"""

import re
from functools import cache
from math import inf
from typing import NamedTuple

ANY = "any"
PART = "part"
LAMBDA = "lambda"

_PARAMETER = re.compile(r"((?:[\w$/]|<[^ ]*>)+)([?*+]?)")
_OUTSIDE_BRACKETS = r"(?![^<]*>)"


class Pattern(NamedTuple):
    """The types that a parameter takes, or that a result has."""

    names: tuple[str, ...]
    holds: tuple["Pattern", ...] = ()  # An array's element, or a map's key and value.

    @property
    def letter(self) -> str:
        """The capital letter of a generic pattern; empty for any other."""
        return self.names[0] if self.names[0].isupper() else ""


class Parameter(NamedTuple):
    pattern: Pattern
    optional: bool = False
    repeated: bool = False


class Signature(NamedTuple):
    parameters: tuple[Parameter, ...]
    result: Pattern | None

    @property
    def fewest(self) -> int:
        return sum(not parameter.optional for parameter in self.parameters)

    @property
    def most(self) -> float:
        return inf if any(each.repeated for each in self.parameters) else len(self.parameters)

    def patterns(self, count: int) -> list[Pattern] | None:
        """The pattern for each of `count` arguments. None if the signature takes another number."""
        if not self.fewest <= count <= self.most:
            return None
        spare = count - self.fewest
        patterns: list[Pattern] = []
        for parameter in self.parameters:
            extra = spare if parameter.repeated else min(spare, parameter.optional)
            spare -= extra
            patterns += [parameter.pattern] * (extra + (not parameter.optional))
        return patterns


@cache
def parse_signatures(text: str) -> tuple[Signature, ...]:
    """Read signatures that have ` | ` between them."""
    return tuple(_signature(each) for each in text.split(" | ") if each)


@cache
def _signature(text: str) -> Signature:
    written, _, result = text.partition("->")
    parameters = tuple(
        Parameter(_pattern(pattern), mark in ("?", "*"), mark in ("*", "+"))
        for pattern, mark in _PARAMETER.findall(written)
    )
    return Signature(parameters, _pattern(result.strip()) if result else None)


def _pattern(text: str) -> Pattern:
    names, _, inside = text.partition("<")
    holds = re.split("," + _OUTSIDE_BRACKETS, inside[:-1]) if inside else ()
    return Pattern(tuple(names.split("/")), tuple(map(_pattern, holds)))
