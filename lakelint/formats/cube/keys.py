"""Where a cube's definition holds SQL, and where it names members, as Cube's validator has it.

Cube takes each key in snake case or in camel case.
"""

import re
from collections.abc import Iterator
from functools import cache

from lakelint.documents.node import Node
from lakelint.model.sql_text import Name

# A member, a pre-aggregation, an access policy or a view's filter runs the members under these.
NAMING_MEMBERS = frozenset(
    (
        *("measures", "dimensions", "segments", "time_dimension", "dimension", "member"),
        *("measure_references", "dimension_references", "segment_references"),
        *("time_dimension_reference", "group_by", "reduce_by", "add_group_by", "switch"),
    )
)
_MOST_NESTED = 8


class Written:
    """A string of JavaScript, with a character for each one of the file. It is no tuple, as YAML
    has none."""

    def __init__(self, name: Name) -> None:
        self.name = name

    def __str__(self) -> str:
        return self.name.text


def written(node: Node) -> Name:
    return node.value.name if isinstance(node.value, Written) else Name(node.text, node.at)


@cache
def snake_case(name: str) -> str:
    """`OrderLines` gives `order_lines`, which is also the alias of that cube in SQL."""
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z\d])(?=[A-Z][a-z])", "_", name).lower()


def under(node: Node, key: str) -> Node:
    """The value of a snake-case key, however it is spelled."""
    return node.first(key, re.sub("_(.)", lambda letter: letter[1].upper(), key))


def sql_in(node: Node) -> list[Node]:
    """All SQL in a member or the like: its own, that of its filters, its mask, and so on."""
    found = [each for key, each in _values(node) if key == "sql"]
    for link in node["links"].items():
        found += [link["url"], *(each["value"] for each in link["params"].items())]
    return [each for each in found if each.text]


def members_in(node: Node) -> Iterator[Name]:
    """The members that are named outside SQL, as `a`, `CUBE.a` or `other.a`."""
    lists = (each for key, each in _values(node) if key in NAMING_MEMBERS)
    return (written(item) for each in lists for item in each.items() if item.text)


def _values(node: Node, depth: int = 0) -> Iterator[tuple[str, Node]]:
    """Every value at any depth, with its key. `meta` is the user's own, and is never run."""
    for holder in node.items() if depth < _MOST_NESTED else ():
        for each in holder.members():
            if each.key != "meta":
                yield snake_case(each.key), each
                if isinstance(each.value, (dict, list)):
                    yield from _values(each, depth + 1)
