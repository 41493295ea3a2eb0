"""Recognises a contract, and checks the shape of the parts that are read."""

import re
from collections.abc import Iterator

from lakelint.documents import Document, Fault
from lakelint.documents.node import Node

MAX_NESTING = 40
VARIABLE = re.compile(
    r"\$\{[^{}]+\}"
)  # From 3.2, any text may hold `${NAME}` or `${NAME:-default}`.

# Either is enough, so that a slip in the other does not hide the contract.
_SIGNS = r"""kind["']?\s*:\s*["']?(?i:DataContract)\b|apiVersion["']?\s*:\s*["']?v3\.\d+\.\d"""
_VERSION_3 = r"v3\.\d+\.\d"
_VERSION_IN_TEXT = r"""apiVersion["']?\s*:\s*["']?([^\s"',]*)"""
# Version 2 has another layout, and a version with a slash is a Kubernetes resource's.
_OTHER_VERSION = r"v?[012]\b|.*/"
_LISTS = ("properties", "relationships", "quality")
_TEXTS = ("name", "physicalName", "logicalType", "physicalType", "id")
_FLAGS = ("required", "primaryKey", "unique")


def read_contract(document: Document) -> Node | Fault | None:
    """None for a file that is not such a contract."""
    text = document.text
    if not ("DataContract" in text or "apiVersion" in text) or not re.search(_SIGNS, text):
        return None
    if document.fault:
        text = re.sub("#.*", "", text)
        version = re.search(_VERSION_IN_TEXT, text)
        is_other = version and re.match(_OTHER_VERSION, version[1])
        return document.fault if re.search(_SIGNS, text) and not is_other else None
    contract = Node.of(document)
    version_text = contract["apiVersion"].text
    if contract["kind"].word == "datacontract":
        is_contract = not re.match(_OTHER_VERSION, version_text)
    else:
        is_contract = bool(re.match(_VERSION_3, version_text) and contract["schema"])
    return next(_faults(contract), contract) if is_contract else None


def physical_name(element: Node) -> Node:
    """What a table or column is called where it is stored, and so by its consumers."""
    return element.first("physicalName", "name")


def properties_of(element: Node) -> list[Node]:
    """The properties of an object, or of the objects in an array or among a map's values."""
    while not element["properties"] and (inner := element["items"] or element["map"]["value"]):
        element = inner
    return element["properties"].items()


def element_named(element: Node, name: str) -> str:
    """The physical name of the property that has this logical one; empty if none has."""
    named = (each for each in properties_of(element) if each["name"].word == name.lower())
    return next((physical_name(each).text for each in named), "")


def all_properties(element: Node, parents: tuple[Node, ...] = ()) -> Iterator[tuple[Node, ...]]:
    """Each property at any depth, after those that it is nested in."""
    for each in properties_of(element):
        yield (*parents, each)
        yield from all_properties(each, (*parents, each))


def _faults(contract: Node) -> Iterator[Fault]:
    yield from _list_faults(contract["servers"])
    yield from _list_faults(contract["schema"])
    for table in contract["schema"].items():
        yield from _element_faults(table, 0)


def _list_faults(node: Node) -> Iterator[Fault]:
    if node.value is not None and not isinstance(node.value, list):
        yield Fault(node.at, f"`{node.key}` must be a list")
    for item in node.items():
        if not isinstance(item.value, dict):
            yield Fault(item.at, f"each item of `{node.key}` must be a mapping")


def _element_faults(element: Node, depth: int, *, named: bool = True) -> Iterator[Fault]:
    if depth > MAX_NESTING:
        yield Fault(element.at, f"properties nest deeper than the limit of {MAX_NESTING} levels")
    for key, value in element.value.items():
        if key in _LISTS:
            yield from _list_faults(element[key])
        elif key in _TEXTS and isinstance(value, (dict, list)):
            yield Fault(element[key].at, f"`{key}` must be a string")
        elif key in _FLAGS and value is not None and element[key].flag is None:
            yield Fault(element[key].at, f"`{key}` must be true or false")
    if named and not physical_name(element).word:
        yield Fault(element.at, "`name` is missing")
    for each in element["properties"].items():
        yield from _element_faults(each, depth + 1)
    for inner in (element["items"], element["map"]["key"], element["map"]["value"]):
        if isinstance(inner.value, dict):
            yield from _element_faults(inner, depth + 1, named=False)
        elif inner.value is not None:
            yield Fault(inner.at, f"`{inner.key}` must be a mapping")
