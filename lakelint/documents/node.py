"""Reads data of any shape without failing: what is absent or mistyped is simply not set."""

from collections.abc import Hashable, Iterable
from typing import Any

from lakelint.documents.document import Document
from lakelint.documents.places import KeyPath, Place

_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "on", "y", "t", "1"), True),
    **dict.fromkeys(("false", "no", "off", "n", "f", "0"), False),
}


class Node:
    """A value and where it was written. It is false if null, empty or absent."""

    __slots__ = ("keys", "path", "value")

    def __init__(self, value: Any, path: str, keys: KeyPath = ()) -> None:
        self.value = value
        self.path = path
        self.keys = keys

    @classmethod
    def of(cls, document: Document) -> "Node":
        return cls(document.data, document.path)

    def __getitem__(self, key: Hashable) -> "Node":
        value = self.value
        return Node(value.get(key) if type(value) is dict else None, self.path, (*self.keys, key))

    def below(self, keys: KeyPath) -> "Node":
        """The value at a key path, which may lead through lists."""
        node = self
        for key in keys:
            is_item = type(node.value) is list and type(key) is int and key < len(node.value)
            node = Node(node.value[key], node.path, (*node.keys, key)) if is_item else node[key]
        return node

    def __bool__(self) -> bool:
        return bool(self.value) or self.value == 0

    # Without this, Python would iterate through `__getitem__` for ever.
    __iter__ = None

    @property
    def at(self) -> Place:
        return Place(self.path, self.keys)

    @property
    def key(self) -> str:
        return str(self.keys[-1])

    @property
    def label(self) -> str:
        """The key path as reports show it, such as transformations[0].sql."""
        return "".join([f"[{k}]" if type(k) is int else f".{k}" for k in self.keys])[1:]

    @property
    def text(self) -> str:
        """A scalar as text, since a name may be written as a number."""
        value = self.value
        if type(value) is str:
            return value
        return "" if value is None or isinstance(value, (dict, list)) else str(value)

    @property
    def word(self) -> str:
        return self.text.strip().lower()

    @property
    def flag(self) -> bool | None:
        """A boolean in any of its usual spellings."""
        value = self.value
        return value if value is None or type(value) is bool else _BOOLEANS.get(self.word)

    @property
    def mapping(self) -> dict[Any, Any]:
        return self.value if type(self.value) is dict else {}

    def items(self) -> list["Node"]:
        """The items of a list. Any other value counts as a list of one."""
        if type(self.value) is not list:
            return [self] if self.value is not None and self else []
        return [Node(item, self.path, (*self.keys, n)) for n, item in enumerate(self.value)]

    def members(self) -> list["Node"]:
        """The values of a mapping, each of which knows its `key`."""
        return [Node(value, self.path, (*self.keys, key)) for key, value in self.mapping.items()]

    def texts(self) -> list[str]:
        return [text for item in self.items() if (text := item.text)]

    def first(self, *keys: str) -> "Node":
        """The first of these spellings that is set."""
        mapping = self.mapping
        for key in keys:
            if key in mapping and (found := self[key]):
                return found
        return self[keys[0]]


def inherited(layers: Iterable[Node], *keys: str) -> Node:
    """A value of deeply merged mappings, nearest layer first. An empty list hides a full one."""
    for node in layers:
        value = node.value
        for key in keys:
            value = value.get(key) if type(value) is dict else None
        if value is not None and value != {}:
            return Node(value, node.path, (*node.keys, *keys))
    return NOTHING


NOTHING = Node(None, "")
