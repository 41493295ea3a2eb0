"""Reads a star as its file has it, with any template's tags: `o.* except (a) rename b as c`."""

import re
from typing import NamedTuple

from lakelint.model.jinja import JINJA_TAG
from lakelint.sql.lexer import Token, TokenKind, tokens

_QUALIFIER = re.compile(r"""(?:(?:\w+|"[^"\n]+"|`[^`\n]+`|\[[^\]\n]+\])\.)+\Z""").search
_OPTIONS = ("except", "exclude", "replace", "rename", "ilike")
_NAMES = (TokenKind.WORD, TokenKind.QUOTED)


class StarText(NamedTuple):
    start: int
    end: int
    qualifier: str  # With its dot.
    options: int  # As in `BoundStar`.
    replaced: dict[str, str]  # Each item of REPLACE, by its key.
    renamed: dict[str, tuple[str, str]]  # By the new key: the old name, and the rest of its item.


def star_text(text: str, offset: int, dialect: str) -> StarText | None:
    """The star at an offset. None if replacing it would lose a comment or a template's logic."""
    named = _QUALIFIER(text[max(offset - 200, 0) : offset])
    qualifier = named[0] if named else ""
    start, rest = offset - len(qualifier), text[offset + 1 :]
    if text.endswith(("}", "."), 0, start):
        return None
    found = tokens(rest, dialect, f"(?s:{JINJA_TAG.pattern})")
    replaced, renamed, count, position = {}, {}, 0, 0
    while found[position + 1 :] and (option := found[position].text.lower()) in _OPTIONS:
        items, position = _items(found, position + 1, is_pair=option in ("replace", "rename"))
        for item in items:
            if not _is_understood(item, option):
                return None
            first, last, count = item[0], item[-1], count + 1
            if option == "replace":
                replaced[last.unquoted.lower()] = rest[first.start : last.end]
            elif option == "rename":
                renamed[last.unquoted.lower()] = first.text, rest[first.end : last.end]
    end = offset + 1 + (found[position - 1].end if position else 0)
    return StarText(start, end, qualifier, count, replaced, renamed)


def _items(found: list[Token], start: int, *, is_pair: bool) -> tuple[list[list[Token]], int]:
    """The items of one option, and the position after them. A lone item needs no brackets."""
    if found[start].text != "(":
        end = min(start + (3 if is_pair else 1), len(found))
        return [found[start:end]], end
    items: list[list[Token]] = [[]]
    depth = 0
    for position in range(start + 1, len(found)):
        token = found[position]
        depth += (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}"))
        if depth < 0:
            return list(filter(None, items)), position + 1
        if token.text == "," and not depth:
            items.append([])
        else:
            items[-1].append(token)
    return [[]], len(found)


def _is_understood(item: list[Token], option: str) -> bool:
    kinds = [token.kind for token in item]
    if option not in ("replace", "rename"):  # A dotted name may leave out a struct's member.
        return len(kinds) == 1 and kinds[0] in (*_NAMES, TokenKind.STRING)
    is_named = len(item) > 2 and item[-2].text.lower() == "as" and kinds[-1] in _NAMES
    if option == "rename":
        return is_named and len(item) == 3 and kinds[0] in _NAMES
    has_logic = any(token.text.startswith("{%") for token in item)
    return is_named and not has_logic and kinds[0] is not TokenKind.COMMENT
