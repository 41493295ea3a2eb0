"""Builds data from libyaml's events.

PyYAML's own composer is half as fast, recurses without a limit and hides repeated keys.
"""

from collections.abc import Hashable
from typing import Any

from yaml import (
    AliasEvent,
    CBaseLoader,
    DocumentStartEvent,
    MappingEndEvent,
    MappingStartEvent,
    MarkedYAMLError,
    ScalarEvent,
    SequenceEndEvent,
    SequenceStartEvent,
)
from yaml.reader import ReaderError

from lakelint.documents.parsed import ParsedYaml, RepeatedKey, Starts
from lakelint.documents.places import Malformed
from lakelint.documents.yaml_scalars import RESERVED, STANDARD_TAG, Scalars

MAX_DEPTH = 100
MAX_ALIASED_VALUES = 1_000_000
CHARACTERS_PER_VALUE = 16  # Long text is as costly to repeat as many values.

_MERGE = object()
_WANTS_KEY = object()
_WANTS_ITEM = object()


def parse_yaml(text: str, scalars: Scalars, *, with_starts: bool) -> ParsedYaml:
    """Read one YAML document, or raise `Malformed`."""
    try:
        return _build(CBaseLoader(text), scalars, with_starts)
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        offset = mark.index if mark else 0
        cause = ", ".join(filter(None, (error.context, error.problem)))
        if text[offset : offset + 1] == "\t":
            if text[offset:].isspace():  # YAML and dbt allow blank last lines with tabs.
                return parse_yaml(text.rstrip(), scalars, with_starts=with_starts)
            cause = "a tab is used for indentation, where YAML allows only spaces"
        raise Malformed(cause, offset) from None
    except ReaderError as error:
        offset = len(text.encode()[: error.position].decode(errors="ignore"))
        raise Malformed(str(error.reason), offset) from None


def _build(parser: Any, scalars: Scalars, with_starts: bool) -> ParsedYaml:
    # The hottest loop of a run: all state is local, and the commonest event is tested first.
    documents: list[Any] = []
    parent: Any = documents
    key: Any = _WANTS_ITEM
    offsets: dict[Hashable, int] = {}
    starts: Starts = {}
    repeated: list[RepeatedKey] = []
    anchors = _Anchors()
    stack: list[tuple[Any, Any, dict[Hashable, int], Any]] = []
    document_start = 0
    value: Any

    for event in iter(parser.get_event, None):
        kind = type(event)
        if kind is ScalarEvent:
            if event.implicit[0]:
                value = scalars[event.value]
                if value is RESERVED:
                    value = _reserved(event, scalars, is_key=key is _WANTS_KEY)
            else:
                value = event.value if event.tag is None else _tagged(event, scalars)
            if event.anchor is not None:
                anchors[event.anchor] = value, (event.start_mark.index, event.end_mark.index)
        elif kind is MappingStartEvent or kind is SequenceStartEvent:
            if key is _WANTS_KEY:
                raise Malformed(_COMPLEX_KEY, event.start_mark.index)
            if len(stack) >= MAX_DEPTH:
                raise Malformed(_TOO_DEEP, event.start_mark.index)
            if event.tag is not None:
                _check_tag(event, scalars)
            stack.append((parent, key, offsets, event))
            parent, key = ({}, _WANTS_KEY) if kind is MappingStartEvent else ([], _WANTS_ITEM)
            if with_starts:
                offsets = starts[id(parent)] = {}
            continue
        elif kind is MappingEndEvent or kind is SequenceEndEvent:
            value, closing = parent, event
            parent, key, offsets, event = stack.pop()
            if kind is MappingEndEvent and _MERGE in value:
                _merge(value, starts, event.start_mark.index)
            if event.anchor is not None:
                anchors[event.anchor] = value, (event.start_mark.index, closing.end_mark.index)
        elif kind is AliasEvent:
            value = anchors.use(event, len(stack))
            if key is _WANTS_KEY and isinstance(value, (dict, list)):
                raise Malformed(_COMPLEX_KEY, event.start_mark.index)
        else:
            if kind is DocumentStartEvent:
                documents[:] = [document for document in documents if document is not None]
                document_start = event.start_mark.index
            continue

        if key is _WANTS_KEY:
            key = value
            if key in parent and key is not _MERGE:
                repeated.append(RepeatedKey(key, event.start_mark.index, parent[key]))
            if with_starts:
                offsets[key] = event.start_mark.index
        elif key is _WANTS_ITEM:
            if parent is documents and documents and value is not None:
                raise Malformed("the file holds several YAML documents", document_start)
            if with_starts:
                offsets[len(parent)] = event.start_mark.index
            parent.append(value)
        else:
            if key is _MERGE:
                parent.setdefault(_MERGE, []).append(value)
            else:
                parent[key] = value
            key = _WANTS_KEY

    return ParsedYaml(documents[0] if documents else None, starts, repeated, anchors.shared)


_COMPLEX_KEY = "a mapping or list is used as a key; quote text that starts with { or ["
_TOO_DEEP = f"the nesting is deeper than the limit of {MAX_DEPTH} levels"
_STANDARD_KINDS = ("str", "int", "float", "bool", "null", "timestamp", "map", "seq")


def _reserved(event: Any, scalars: Scalars, *, is_key: bool) -> Any:
    if scalars.is_strict and not is_key:
        raise Malformed(f"a bare {event.value} is not a value; quote it", event.start_mark.index)
    return _MERGE if is_key and event.value == "<<" else event.value


def _check_tag(event: Any, scalars: Scalars) -> None:
    is_standard = event.tag == "!" or event.tag.removeprefix(STANDARD_TAG) in _STANDARD_KINDS
    if scalars.is_strict and not is_standard:
        raise Malformed("the tag is unknown; quote text that starts with !", event.start_mark.index)


def _tagged(event: Any, scalars: Scalars) -> Any:
    _check_tag(event, scalars)
    try:
        return scalars.tagged(event.tag, event.value)
    except (ValueError, KeyError, IndexError):
        raise Malformed("the value does not fit its tag", event.start_mark.index) from None


def _merge(mapping: dict[Any, Any], starts: Starts, offset: int) -> None:
    """Apply `<<`: the mapping's own keys win, then those of the earlier source."""
    for merged in mapping.pop(_MERGE):
        for source in merged if isinstance(merged, list) else [merged]:
            if not isinstance(source, dict):
                raise Malformed("<< takes a mapping or a list of mappings", offset)
            for key, value in source.items():
                if key not in mapping:
                    mapping[key] = value
                    if starts:
                        starts[id(mapping)][key] = starts[id(source)][key]


class _Anchors(dict[str, tuple[Any, tuple[int, int]]]):
    """Counts what aliases expand to, since every later stage walks the expanded data."""

    def __init__(self) -> None:
        self.expanded = 0
        self.shared: set[tuple[int, int]] = set()

    def use(self, event: Any, depth: int) -> Any:
        offset = event.start_mark.index
        if event.anchor not in self:
            raise Malformed("the alias names no anchor that ends before it", offset)
        value, extent = self[event.anchor]
        self.shared.add(extent)
        level = [value]
        while level:
            characters = sum([len(node) for node in level if type(node) is str])
            self.expanded += len(level) + characters // CHARACTERS_PER_VALUE
            if self.expanded > MAX_ALIASED_VALUES:
                limit = f"{MAX_ALIASED_VALUES:,} values"
                raise Malformed(f"aliases expand to more than the limit of {limit}", offset)
            if depth > MAX_DEPTH:
                raise Malformed(_TOO_DEEP, offset)
            depth += 1
            level = [
                child
                for node in level
                if isinstance(node, (dict, list))
                for child in (node.values() if isinstance(node, dict) else node)
            ]
        return value
