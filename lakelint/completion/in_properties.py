"""Completes in dbt's YAML: a column after `- name:`, and the names in `ref(` and the like."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from lakelint.completion.cursor import MARK, EditorCursor, length
from lakelint.completion.in_jinja import in_call, in_jinja, open_tag
from lakelint.completion.offers import NO_OFFERS, Completion, CompletionKind, Offers
from lakelint.completion.probing import schema_for
from lakelint.documents import Place
from lakelint.documents.node import NOTHING, Node
from lakelint.documents.places import Malformed
from lakelint.documents.yaml_parser import parse_yaml
from lakelint.documents.yaml_scalars import Scalars
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.properties import BUILT_KINDS, entries_of
from lakelint.formats.dbt.templates.references import TableCall
from lakelint.graph.graph import Graph

_NAME = re.compile(r"""\s*(?:-\s+)?name:\s+(?P<quote>['"]?)(?P<typed>[\w$]*)""").fullmatch
_REST_OF_NAME = re.compile(r"[\w$]*").match
_IS_COMMENTED = re.compile(r"(?:^|\s)#").search
_IS_PLAIN = re.compile(r"(?!(?i:true|false|null|yes|no|on|off)$)[^\W\d][\w$]*").fullmatch


def in_properties(graph: Graph, package: Package, cursor: EditorCursor) -> Offers:
    if _IS_COMMENTED(cursor.lead):
        return NO_OFFERS
    if (tag := open_tag(cursor.lead)) is not None:
        return in_jinja(package, cursor, tag)
    if not (name := _NAME(cursor.lead)):
        return in_call(package, cursor)
    start = cursor.line_start + name.start("typed")
    end = cursor.offset + length(_REST_OF_NAME(cursor.rest))
    above = cursor.text[: start - len(name["quote"])] + MARK
    data = _parsed(above + cursor.text[cursor.line_end :], above)
    items = _unlisted_columns(graph, package, cursor.path, data, is_quoted=bool(name["quote"]))
    return Offers(start, end, list(items))


def _parsed(*texts: str) -> Node:
    """The first of the texts that is YAML."""
    for text in texts:
        with suppress(Malformed):
            return Node(parse_yaml(text.lstrip(), Scalars(), with_starts=False).data, "")
    return NOTHING


def _unlisted_columns(
    graph: Graph, package: Package, path: str, data: Node, *, is_quoted: bool
) -> Iterator[Completion]:
    """The columns that the table with the cursor among its `columns` has, and does not list."""
    for entry in entries_of(data):
        listed = {column["name"].text.lower() for column in entry.columns()}
        if MARK not in listed or entry.section not in (*BUILT_KINDS, "sources"):
            continue
        call = TableCall("ref", (entry.name,), entry.version)
        if entry.section == "sources":
            call = TableCall("source", (entry.part_of["name"].text, entry.name))
        read = package.naming.own_read(call, "", Place(path), "")[-1]
        schema = schema_for(graph, read, path)
        for key, (name, type, _, _) in schema.columns.items():
            if key not in listed:
                text = (
                    name if is_quoted or _IS_PLAIN(name) else json.dumps(name, ensure_ascii=False)
                )
                yield Completion(name, CompletionKind.COLUMN, text, str(type), schema.label)
        return
