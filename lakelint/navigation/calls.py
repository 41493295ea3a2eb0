"""Finds the calls in a dbt file by its text alone, so a half-typed template has them too."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lakelint.documents import YAML_SUFFIXES, Document, Place
from lakelint.model.jinja import JINJA_STRING, JINJA_TAG

TABLE_CALLS = ("ref", "source")

# A quote may be escaped or doubled, in a YAML value or in a hook.
_STRING = r"""\\?['"]+([^'"\\\r\n]+)\\?['"]+"""
_VERSION = r"""\s*,\s*(?:v|version)\s*=\s*\\?['"]*([\w.]+)"""
_ARGUMENTS = re.compile(
    rf"\s*(?:\w+\s*=\s*)?{_STRING}(?:\s*,\s*(?:(?:table_)?name\s*=\s*)?{_STRING})?(?:{_VERSION})?"
).match
_IS_JOINED = re.compile(r"\s*[~+%|.\[]").match  # The string is only part of the argument.
_CALL = re.compile(
    rf"(?P<string>{JINJA_STRING})|(?P<lead>\b(?:macro|test)\s+|[|.]\s*)?"
    r"\b(?:(?P<package>\w+)\.)?(?P<name>\w+)\s*\(",
    re.DOTALL,
)
_BARE_CALL = re.compile(r"\b(ref|source|var)\s*\(")
_IN_COMMENT = re.compile(r"(?:^|\s)#").search


class TemplateCall(NamedTuple):
    kind: str  # ref, source, var, dispatch, macro, or head for the start of a macro's definition.
    qualifier: str  # The package, or the source. For a head, `macro` or `test`.
    name: str
    start: int  # Of the call.
    offset: int  # Of the name.
    version: str = ""

    def place(self, path: str) -> Place:
        return Place(path, word=self.name, offset=self.offset)

    def has(self, offset: int) -> bool:
        return self.start <= offset <= self.offset + len(self.name)


def calls_in(document: Document) -> list[TemplateCall]:
    text, path = document.text, document.path.lower()
    found = list(_in_tags(text, 0, len(text)))
    if not path.endswith((*YAML_SUFFIXES, ".py")):
        return found
    # These files may call `ref` outside any tag.
    bare = (_with_arguments(text, call[1], *call.span()) for call in _BARE_CALL.finditer(text))
    return [
        call
        for call in dict.fromkeys([*found, *filter(None, bare)])
        if not _IN_COMMENT(text[text.rfind("\n", 0, call.start) + 1 : call.start])
    ]


def _in_tags(text: str, start: int, end: int) -> Iterator[TemplateCall]:
    for tag in JINJA_TAG.finditer(text, start, end):
        for call in _CALL.finditer(text, *tag.span()) if not tag[0].startswith("{#") else ():
            package, name, lead = call["package"] or "", call["name"], (call["lead"] or "").strip()
            first = call.start("package" if package else "name")
            if call["string"]:  # A hook is a template in a string.
                yield from _in_tags(text, call.start() + 1, call.end() - 1)
            elif lead in ("macro", "test"):
                yield TemplateCall("head", lead, name, first, first)
            elif lead:  # A filter or a method.
                continue
            elif (package, name) == ("adapter", "dispatch") or (
                package in ("", "builtins") and name in (*TABLE_CALLS, "var")
            ):
                yield from filter(None, [_with_arguments(text, name, first, call.end())])
            else:
                yield TemplateCall("macro", package, name, first, call.start("name"))


def _with_arguments(text: str, kind: str, start: int, end: int) -> TemplateCall | None:
    """A call that names something in strings. None if code works out the name."""
    if not (given := _ARGUMENTS(text, end)):
        return None
    last = 2 if given[2] and kind in TABLE_CALLS else 1
    if _IS_JOINED(text, given.end(last) + 1) or (kind == "source" and last == 1):
        return None
    qualifier = given[1] if last == 2 else (given[2] or "") if kind == "dispatch" else ""
    return TemplateCall(kind, qualifier, given[last], start, given.start(last), given[3] or "")
