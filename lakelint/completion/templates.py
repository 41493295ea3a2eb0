"""Expands a half-typed template, so that the text at the cursor comes out.

    {% if is_incremental() %} where | > (select max(day) from {{ this

The unfinished tag becomes a hole, and the `if` gets its end.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lakelint.completion.cursor import MARK
from lakelint.documents import Place
from lakelint.documents.places import Malformed
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.templates.references import Expansion
from lakelint.formats.dbt.templates.syntax import parse_template
from lakelint.model.holes import HOLE
from lakelint.model.jinja import JINJA_STRING, JINJA_TAG
from lakelint.model.jinja_blocks import blocks

_MOST_SLIPS = 5
_BLOCKS = ("if", "for", "set", "call", "filter", "with", "raw", "macro", "test", "snapshot")
_KEYWORD = re.compile(r"\{%[-+]?\s*(\w*)").match
_SETS_A_VALUE = re.compile(r"\{%[-+]?\s*set\s[\w\s,.()]*=").match
_IS_CONFIG = re.compile(r"\{\{[-+]?\s*config\s*\(").match
_STRING = re.compile(JINJA_STRING, re.DOTALL)
_IS_WHOLE = re.compile(r"""\{([{%])(?:[^'"{]|\{(?![{%]))*[%}]\}""").fullmatch


class _Block(NamedTuple):
    keyword: str
    tags: list[int]  # The positions of its first tag, and of each `elif` and `else` so far.


def expanded(package: Package, path: str, template: str) -> tuple[str, Expansion] | None:
    """The SQL that has the cursor's mark, with the expansion that gave it."""
    parts = list(_parts(_own_block(template)))
    around = _close_blocks(parts)
    for is_forced in (False, True) if around else (False,):
        if is_forced:
            _force(parts, around)
        name = package.project.stem_of(path)
        expansion = package.expand(_parsable(parts), Place(path), name)
        if sql := next((text for text in expansion.texts if MARK in text), None):
            return str(sql), expansion
    return None


def _own_block(template: str) -> str:
    """The body of the macro, test or snapshot that has the cursor, or else the whole template."""
    for block in blocks(template):
        if MARK in block.text and (header := JINJA_TAG.match(block.text)):
            return block.text[header.end() :]
    return template


def _parts(template: str) -> Iterator[str]:
    """Texts and tags in turn. A tag with no end is taken to end with its line."""
    done = 0
    while tag := JINJA_TAG.search(template, done):
        yield template[done : tag.start()]
        done = tag.end()
        if tag[0].startswith("{#") or _IS_WHOLE(_STRING.sub("", tag[0])):
            # A setting may disable the model, which is then not expanded.
            yield "" if _IS_CONFIG(tag[0]) or tag[0].startswith("{#") else tag[0]
        else:
            done = tag.start() + len(tag[0].partition("\n")[0])
            yield _instead_of(tag[0])
    yield template[done:]


def _instead_of(tag: str) -> str:
    """What stands in for a tag that cannot be read."""
    if keyword := _KEYWORD(tag):
        return {"if": "{% if true %}", "elif": "{% elif true %}"}.get(keyword[1], "")
    return "" if _IS_CONFIG(tag) else HOLE


def _close_blocks(parts: list[str]) -> list[_Block]:
    """Ends each open block, and drops each tag that has none. Gives those around the cursor."""
    opened: list[_Block] = []
    around: list[_Block] = []
    for index, part in enumerate(parts):
        keyword = found[1] if (found := _KEYWORD(part)) else ""
        keywords = [block.keyword for block in opened]
        if not found and MARK in part:
            around = [_Block(block.keyword, [*block.tags]) for block in opened]
        elif keyword in _BLOCKS and not _SETS_A_VALUE(part):
            opened.append(_Block(keyword, [index]))
        elif keyword in ("elif", "else") and keywords[-1:] in (["if"], ["for"]):
            opened[-1].tags.append(index)
        elif keyword.startswith("end") and keyword[3:] in keywords:
            while (block := opened.pop()).keyword != keyword[3:]:
                parts[index - 1] += f"{{% end{block.keyword} %}}"
        elif keyword.startswith(("end", "el")):
            parts[index] = ""
    parts += (f"{{% end{block.keyword} %}}" for block in reversed(opened))
    return around


def _force(parts: list[str], around: list[_Block]) -> None:
    """Rewrites the blocks around the cursor so that they run, whatever the project's settings."""
    for keyword, tags in around:
        for index in tags if keyword == "if" else ():
            if (found := _KEYWORD(parts[index])) and found[1] != "else":
                parts[index] = f"{{% {found[1]} {str(index == tags[-1]).lower()} %}}"
        if keyword == "for" and len(tags) == 1:
            parts[tags[0]] = "{% for _ in [0] %}"


def _parsable(parts: list[str]) -> str:
    """Joins the parts, and leaves out the tags that Jinja refuses."""
    for _ in range(_MOST_SLIPS):
        try:
            parse_template("".join(parts))
            break
        except Malformed as error:
            left = error.offset
            for index, part in enumerate(parts):
                if (left := left - len(part)) < 0:
                    parts[index] = _instead_of(part) if index % 2 else part
                    break
            _close_blocks(parts)
    return "".join(parts)
