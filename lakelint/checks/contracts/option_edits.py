"""The edits that bring `source.options` up to date."""

import re
from collections.abc import Sequence
from typing import Any

from lakelint.checks.contracts.editing import Entry, Fix, find_entry, is_plain, removals, verified
from lakelint.checks.contracts.old_options import ENGINE_OPTIONS
from lakelint.documents import Document
from lakelint.documents.node import Node
from lakelint.findings import Edit

_OPTIONS = ("source", "options")


def rename_option(document: Document, option: Node, name: str, value: Any) -> Fix:
    entry = find_entry(document, option)
    if entry is None or not entry.match["value"]:
        return ()
    edits = [Edit(*entry.match.span("key"), name)]
    if value is not option.value:
        edits.append(Edit(*entry.match.span("value"), str(value).lower()))

    def renamed(options: dict[Any, Any]) -> dict[Any, Any]:
        return {key: options[key] for key in options if key != option.key} | {name: value}

    if is_plain(document, entry, option):
        return tuple(edits)
    return verified(document, edits, _OPTIONS, renamed)


def move_options(document: Document, options: Node, moving: Sequence[Node]) -> Fix:
    """Gather options in `engine_options`, which is made where the last of them stands."""
    existing = options[ENGINE_OPTIONS]
    entries = [entry for option in moving if (entry := find_entry(document, option))]
    taken = {member.key for member in existing.members()}
    if len(entries) < len(moving) or any(option.key in taken for option in moving):
        return ()
    entries.sort(key=lambda entry: entry.end)

    def moved(before: dict[Any, Any]) -> dict[Any, Any]:
        inside = {node.key: node.value for node in (*existing.members(), *moving)}
        gone = {option.key for option in moving}
        return {key: before[key] for key in before if key not in gone} | {ENGINE_OPTIONS: inside}

    if ENGINE_OPTIONS in options.value:
        edits = [*removals(document.text, entries), *_prepend(document, existing, entries)]
    else:
        edits = [*removals(document.text, entries[:-1]), *_wrap(document, entries)]
        if len(entries) == 1 and is_plain(document, entries[0], moving[0]):
            return tuple(edits)
    return verified(document, edits, _OPTIONS, moved)


def _wrap(document: Document, entries: Sequence[Entry]) -> list[Edit]:
    *others, last = entries
    start, quote = last.match.start(), last.match["quote"]
    heading = f"{quote}{ENGINE_OPTIONS}{quote}:"
    if last.in_flow:
        opening = f"{heading} {{{_joined(others, ', ')}"
        return [Edit(start, start, opening), Edit(last.end, last.end, "}")]
    outer = document.offset_of(_OPTIONS)
    step = len(last.indent) - (outer - document.text.rfind("\n", 0, outer) - 1)
    new_line = f"\n{last.indent}{' ' * max(step, 1)}"
    return [Edit(start, start, heading + new_line + _joined(others, new_line))]


def _prepend(document: Document, mapping: Node, entries: Sequence[Entry]) -> list[Edit]:
    text = document.text
    start = document.offset_of(mapping.keys)
    if opening := re.compile(r"[^:]*:\s*\{").match(text, start):
        added = _joined(entries, ", ")
        return [Edit(opening.end(), opening.end(), added if mapping else added[:-2])]
    if not mapping.members():
        return []
    start = document.offset_of(mapping.members()[0].keys)
    indent = text[text.rfind("\n", 0, start) + 1 : start]
    return [Edit(start, start, _joined(entries, f"\n{indent}"))]


def _joined(entries: Sequence[Entry], ending: str) -> str:
    return "".join(entry.match[0] + ending for entry in entries)
