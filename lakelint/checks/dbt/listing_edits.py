"""Edits that add columns to the entries of a properties file, in the file's own style."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import reduce
from operator import getitem
from typing import Any, NamedTuple

import yaml

from lakelint.documents import YAML_1_2, Document, KeyPath
from lakelint.documents.places import Malformed
from lakelint.documents.yaml_parser import parse_yaml
from lakelint.findings import Edit
from lakelint.findings.finding import applied, in_text_order

Fix = tuple[Edit, ...]  # Empty where the edit cannot be made safely.

_IS_IDENTIFIER = re.compile(r"[^\W\d][\w$]*").fullmatch
_IS_PLAIN = re.compile(r"[^\W\d][\w .()/'%$-]*(?:, [\w .()/'%$-]+)*(?<! )").fullmatch
_NOT_TEXT = ("y", "n", "yes", "no", "on", "off", "true", "false", "null")
_LINE_END = re.compile(r"\r?\n|\Z")
_NO_ITEMS = re.compile(r"[ \t]*(?:\[[ \t]*\]|null|~)?")


class NewColumn(NamedTuple):
    entry: KeyPath
    name: str
    description: str

    @property
    def properties(self) -> dict[str, Any]:
        # Without `quote`, dbt would paste the name into its tests as an expression.
        quote = not _IS_IDENTIFIER(self.name)
        given = {"name": self.name, "quote": quote, "description": self.description}
        return {key: value for key, value in given.items() if value}


class _Written(NamedTuple):
    """A YAML value as it is written. An alias has no members."""

    start: int
    end: int  # Comments and blank lines after the value are not part of it.
    indent: int
    is_flow: bool = False
    members: Mapping[Any, "_Written"] = {}  # By key or by index.
    keys: Mapping[Any, "_Written"] = {}


def listing_edits(document: Document, columns: Sequence[NewColumn]) -> list[Fix]:
    """A fix for each column. Any choice of them can be applied together."""
    editor = _Editor(document)
    fixes = [editor.fix(column) for column in columns]
    return fixes if _only_adds(document, columns, fixes) else [()] * len(fixes)


class _Editor:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._text = document.text
        events = yaml.parse(self._text, yaml.CBaseLoader)
        self._top = self._read(next(e for e in events if isinstance(e, yaml.NodeEvent)), events)

    def _read(self, event: Any, events: Iterator[Any]) -> _Written:
        start, end, indent = event.start_mark.index, event.end_mark.index, event.start_mark.column
        if not isinstance(event, yaml.CollectionStartEvent):
            return _Written(start, start + len(self._text[start:end].rstrip()), indent)
        inner = []
        following: Any
        while type(following := next(events)) not in (yaml.MappingEndEvent, yaml.SequenceEndEvent):
            inner.append((getattr(following, "value", None), self._read(following, events)))
        is_flow = bool(event.flow_style)
        end = following.end_mark.index if is_flow else inner[-1][1].end
        if isinstance(event, yaml.SequenceStartEvent):
            return _Written(start, end, indent, is_flow, dict(enumerate(w for _, w in inner)))
        keys = dict(inner[::2])
        members = {key: value for (key, _), (_, value) in zip(inner[::2], inner[1::2], strict=True)}
        return _Written(start, end, indent, is_flow, members, keys)

    def fix(self, column: NewColumn) -> Fix:
        holder, entry, data = self._top, self._top, self._document.data
        for key in column.entry:
            if key not in entry.members:
                return ()
            holder, entry, data = entry, entry.members[key], data[key]
        listed = entry.members.get("columns")
        is_merged_in = listed is None and "columns" in data
        if is_merged_in or not entry.keys or self._document.is_shared((listed or entry).start):
            return ()
        if listed and listed.members and not listed.keys:
            return self._after_last(listed, column)
        if data.get("columns"):  # An alias.
            return ()
        if entry.is_flow:
            return self._first_in_flow(entry, listed, column)
        return self._first_in_block(holder, entry, listed, column)

    def _after_last(self, listed: _Written, column: NewColumn) -> Fix:
        last = listed.members[len(listed.members) - 1]
        before = self._text[self._text.rfind("\n", 0, last.start) + 1 : last.start]
        if listed.is_flow:
            gap = " " if before.strip() else f"\n{before}"
            return (Edit(last.end, last.end, f",{gap}{self._in_flow(column, last)}"),)
        if before.strip() != "-":  # The item starts on the line after its dash.
            before = " " * self._dash_indent(last) + "- "
        item = self._in_flow(column, last) if last.is_flow else self._in_block(column, before, last)
        return (self._below(last, "\n" * self._is_spaced(listed) + before + item),)

    def _first_in_block(
        self, holder: _Written, entry: _Written, listed: _Written | None, column: NewColumn
    ) -> Fix:
        indent = next(iter(entry.keys.values())).indent
        # The list is indented as far as the list that holds the entry.
        above = self._text.rfind("\n", 0, holder.start) + 1
        is_indented = self._dash_indent(entry) > self._indent_of_key_above(above)
        before = " " * (indent + 2 * is_indented) + "- "
        item = before + self._in_block(column, before, entry)
        if listed is None:
            return self._below(entry, " " * indent + "columns:"), self._below(entry, item)
        colon = self._text.index(":", entry.keys["columns"].end) + 1
        if not _NO_ITEMS.fullmatch(self._text, colon, max(listed.end, colon)):
            return ()
        emptied = (Edit(colon, listed.end, ""),) if listed.end > listed.start else ()
        return *emptied, self._below(entry.keys["columns"], item)

    def _first_in_flow(self, entry: _Written, listed: _Written | None, column: NewColumn) -> Fix:
        """These edits overlap, so one is applied, and the others follow it in the next round."""
        items = f"[{self._in_flow(column, entry)}]"
        if listed:
            return (Edit(listed.start, listed.end, items),) if listed.end > listed.start else ()
        end = max(member.end for member in entry.members.values())
        return (Edit(end - 1, end, f"{self._text[end - 1]}, columns: {items}"),)

    def _below(self, value: _Written, lines: str) -> Edit:
        line_end = _LINE_END.search(self._text, value.end)
        assert line_end
        return Edit(line_end.start(), line_end.start(), f"\n{lines}")

    def _dash_indent(self, item: _Written) -> int:
        dash = self._text.rfind("-", 0, item.start)
        return dash - self._text.rfind("\n", 0, dash) - 1

    def _indent_of_key_above(self, line_start: int) -> int:
        """The indentation of the nearest line above that is no comment and not blank."""
        while line_start:
            end, line_start = line_start, self._text.rfind("\n", 0, line_start - 1) + 1
            line = self._text[line_start:end]
            if line.strip() and not line.lstrip().startswith("#"):
                return len(line) - len(line.lstrip())
        return 0

    def _is_spaced(self, listed: _Written) -> bool:
        """Whether a blank line stands between the last two items."""
        count = len(listed.members)
        if count < 2:
            return False
        between = self._text[listed.members[count - 2].end : listed.members[count - 1].start]
        return bool(re.search(r"\n[ \t\r]*\n", between))

    def _in_block(self, column: NewColumn, before: str, like: _Written) -> str:
        return f"\n{' ' * len(before)}".join(self._pairs(column, like, is_flow=False))

    def _in_flow(self, column: NewColumn, like: _Written) -> str:
        pad = " " * self._text.startswith("{ ", like.start)
        return f"{{{pad}{', '.join(self._pairs(column, like, is_flow=True))}{pad}}}"

    def _pairs(self, column: NewColumn, like: _Written, *, is_flow: bool) -> Iterator[str]:
        """Each value is quoted as the same key's value is in `like`."""
        for key, value in column.properties.items():
            start = like.members[key].start if key in like.members else len(self._text)
            yield f"{key}: {_scalar(value, self._text[start : start + 1], is_flow=is_flow)}"


def _scalar(value: str | bool, like: str, *, is_flow: bool) -> str:
    if isinstance(value, bool):
        return "true"
    is_plain = _IS_PLAIN(value) and value.lower() not in _NOT_TEXT
    if is_plain and like not in ("'", '"') and not (is_flow and "," in value):
        return value
    if value.isprintable() and "'" not in value and (like == "'" or '"' in value):
        return f"'{value}'"
    return yaml.dump(value, default_style='"', allow_unicode=True, width=2**30).strip()


def _only_adds(document: Document, columns: Sequence[NewColumn], fixes: Sequence[Fix]) -> bool:
    """Whether the fixes add their columns and change nothing else, whatever the layout."""
    edits: dict[Edit, None] = {}
    replaced: dict[int, Edit] = {}
    expected = parse_yaml(document.text, YAML_1_2, with_starts=False).data
    for column, fix in zip(columns, fixes, strict=True):
        if fix and all(e.start == e.end or replaced.setdefault(e.start, e) == e for e in fix):
            edits.update(dict.fromkeys(fix))
            entry = reduce(getitem, column.entry, expected)
            entry["columns"] = [*(entry.get("columns") or ()), column.properties]
    with suppress(Malformed):
        text = applied(document.text, in_text_order(edits))
        return bool(parse_yaml(text, YAML_1_2, with_starts=False).data == expected)
    return False
