"""Finds the whole of a table's dotted name in a template, and says what surrounds it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lakelint.documents import Document, Place

_PART = r'"[^"\n]+"|`[^`\n]+`|\[[^\]\n]+\]|[\w$]+(?:-\w+)*'
_DOTTED = re.compile(rf"(?:{_PART})(?:[ \t]*\.[ \t]*(?:{_PART}))*")
_TAG = re.compile(r"\{#.*?#\}|\{\{.*?\}\}|\{%[-+]?\s*(\w+).*?%\}", re.DOTALL)
_GOES_ON = re.compile(r"\{(?!%[-+]?\s*endsnapshot)").match  # A tag may add to the name.
_BLOCKS_THAT_MAY_NOT_RUN = ("if", "for", "macro", "call")
_BLOCKS_OF_TEXT = ("raw", "filter")


class NamePart(NamedTuple):
    text: str
    is_quoted: bool


class WrittenName(NamedTuple):
    text: str
    start: int
    parts: list[NamePart]
    is_conditional: bool  # It is in a block that dbt may not run while it parses the project.
    is_qualifier: bool  # The file also has its schema and name in front of a column.


def written_name(document: Document, at: Place, parts: Sequence[str]) -> WrittenName | None:
    """The name with these lower-cased parts that ends at a place. None if a tag makes any of it."""
    text, span = document.text, document.locate(at)
    line_start = document.line_start(span.line)
    offset = line_start + span.column - 1
    names = _DOTTED.finditer(text, line_start, line_start + len(document.line(span.line)))
    name = next((each for each in names if each.start() <= offset < each.end()), None)
    if name is None or text[name.start() - 1 : name.start()] in ("}", "{"):
        return None
    written = [part for each in re.findall(_PART, name[0]) for part in _parts(each)]
    if [part.text.lower() for part in written] != list(parts) or _GOES_ON(text, name.end()):
        return None
    blocks = _open_blocks(text, name.start())
    if blocks is None or any(block in _BLOCKS_OF_TEXT for block in blocks):
        return None
    is_qualifier = bool(re.search(_spelling([*parts[-2:], ""]), text))
    return WrittenName(name[0], name.start(), written, bool(blocks), is_qualifier)


def spells_out(document: Document, parts: Sequence[str]) -> bool:
    """Whether a file itself has a schema and name, rather than a macro or a variable."""
    return bool(re.search(_spelling(parts[-2:]), document.text))


def _spelling(parts: Sequence[str]) -> str:
    return "(?i)" + r"""[`"\]]?\s*\.\s*[`"\[]?""".join(map(re.escape, parts))


def _parts(written: str) -> list[NamePart]:
    if written[0] == "`":  # BigQuery takes one pair of backticks around several parts.
        return [NamePart(each, True) for each in written[1:-1].split(".")]
    return [NamePart(written[1:-1], True) if written[0] in '"[' else NamePart(written, False)]


def _open_blocks(text: str, offset: int) -> list[str] | None:
    """The blocks around an offset that matter to a new tag there. None inside a tag."""
    blocks: list[str] = []
    for tag in _TAG.finditer(text):
        if tag.start() >= offset:
            break
        if tag.end() > offset:
            return None
        if tag[1] in (*_BLOCKS_THAT_MAY_NOT_RUN, *_BLOCKS_OF_TEXT):
            blocks.append(tag[1])
        elif blocks and tag[1] == f"end{blocks[-1]}":
            blocks.pop()
    return blocks
