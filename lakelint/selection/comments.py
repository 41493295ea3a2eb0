"""Finds the comments of a file, so that text inside a string is never taken for one."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from lakelint.documents import YAML_SUFFIXES, Document

_YAML_COMMENT = re.compile(r"#[^\r\n]*")
# The other branches pass over strings and SQL.
_LOOKML_COMMENT = re.compile(
    r"""(#[^\r\n]*)|"(?:[^"\\]|\\.)*"?|\b(?:sql|html|expression)\w*:.*?(?:;;|\Z)""", re.DOTALL
)


class Comment(NamedTuple):
    offset: int
    text: str


def find_comments(document: Document) -> list[Comment]:
    name = document.path.lower()
    if name.endswith(YAML_SUFFIXES):
        document = document.stripped if document.fault else document
        return [] if document.fault else list(_yaml_comments(document.parsed_text))
    if name.endswith(".lkml"):
        found = _LOOKML_COMMENT.finditer(document.text)
        return [Comment(each.start(), each[1]) for each in found if each[1]]
    return list(_sql_comments(document.text)) if name.endswith(".sql") else []


def _yaml_comments(text: str) -> Iterator[Comment]:
    """Between scalars and tags, every # starts a comment."""
    gap = 0
    token: Any
    for token in yaml.scan(text.rstrip(), yaml.CBaseLoader):  # Its last lines may hold tabs.
        if token.id in ("<scalar>", "<tag>"):
            start, end = token.start_mark.index, token.end_mark.index
            if getattr(token, "style", None) in ("|", ">"):  # Its first line may hold a comment.
                start = text.find("\n", start, end) + 1 or end
            yield from _comments_between(text, gap, start)
            gap = end
    yield from _comments_between(text, gap, len(text))


def _comments_between(text: str, start: int, end: int) -> list[Comment]:
    return [Comment(match.start(), match[0]) for match in _YAML_COMMENT.finditer(text, start, end)]


def _sql_comments(text: str) -> Iterator[Comment]:
    from sqlparse import lexer, tokens

    offset = 0
    for kind, word in lexer.tokenize(text):  # type: ignore[no-untyped-call]
        if kind in tokens.Comment.Single:
            yield Comment(offset, word.rstrip("\r\n"))
        offset += len(word)
