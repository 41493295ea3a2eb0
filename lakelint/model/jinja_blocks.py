"""The named blocks of a template, such as its macros. They are found without parsing it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

BLOCK_TAG = re.compile(
    r"""\{\#.*?(?:\#\}|\Z) | \{%[-+]?\s*raw\s*[-+]?%\}.*?(?:\{%[-+]?\s*endraw|\Z)
    | \{%[-+]?\s*(?:(macro|snapshot|test)\s+(\w+) | (end)(?:macro|snapshot|test)\s*[-+]?%\})""",
    re.DOTALL | re.VERBOSE,
)
_MATERIALIZATION = re.compile(
    r"""\{\#.*?(?:\#\}|\Z)
    | \{%[-+]?\s*materialization\s+(\w+).*?(?:\{%[-+]?\s*endmaterialization\s*[-+]?%\}|\Z)""",
    re.DOTALL | re.VERBOSE,
)


class JinjaBlock(NamedTuple):
    """A macro, generic test, snapshot or materialization, with its tags."""

    name: str
    start: int
    text: str


def blocks(text: str) -> Iterator[JinjaBlock]:
    opened: list[re.Match[str]] = []

    def block(first: re.Match[str], end: int) -> JinjaBlock:
        name = f"test_{first[2]}" if first[1] == "test" else first[2]
        return JinjaBlock(name, first.start(), text[first.start() : end])

    for tag in BLOCK_TAG.finditer(text):
        if tag[1]:
            opened.append(tag)
        elif tag[3] and opened and (first := opened.pop()) and not opened:
            yield block(first, tag.end())
    for first in opened[:1]:  # Parsing it will tell what is wrong.
        yield block(first, len(text))


def materializations(text: str) -> list[JinjaBlock]:
    found = _MATERIALIZATION.finditer(text) if "materialization" in text else ()
    return [JinjaBlock(each[1], each.start(), each[0]) for each in found if each[1]]
