"""Completes inside a tag of a template: `{{ ref('ord|` or `{{ dbt_utils.|`."""

import re

from lakelint.completion import dbt_names
from lakelint.completion.cursor import MARK, EditorCursor, length
from lakelint.completion.offers import NO_OFFERS, NameList, Offers
from lakelint.formats.dbt.package import Package
from lakelint.model.jinja import JINJA_STRING, JINJA_TAG

_STRINGS = re.compile(rf"""{JINJA_STRING}|(?P<open>['"])""", re.DOTALL).finditer
_IN_CALL = re.compile(
    r"""(?<![\w.])(?:builtins\.)?(?P<function>ref|source|var)\s*\(\s*
    (?:(?:\w+\s*=\s*)?['"](?P<first>[^'"\n]*)['"]\s*,\s*)?
    (?:(?:source|table|model)_name\s*=\s*)?['"](?P<typed>[^'"\s(){}]*)\Z""",
    re.VERBOSE,
).search
_REST_OF_NAME = re.compile(r"[\w$.*-]*").match
_PACKAGE = re.compile(r"(?<![\w.])(\w+)\s*\.\s*\Z").search
_VALUE_IS_DUE = re.compile(
    r"(?:\{\{-?|[^%][-+]|[(\[{,:=~*/<>]|(?<!\w)(?:if|elif|else|in|and|or|not|do|call))\s*\Z"
).search
_NEARBY = 400  # In characters.


def open_tag(before: str) -> str | None:
    """The start of the tag or Jinja comment in which a text ends; None if it ends in neither."""
    tags = JINJA_TAG.finditer(before + MARK)
    return next((tag[0].removesuffix(MARK) for tag in tags if tag.end() > len(before)), None)


def in_jinja(package: Package, cursor: EditorCursor, tag: str) -> Offers:
    if tag.startswith("{#"):
        return NO_OFFERS
    if (offers := in_call(package, cursor)) is not NO_OFFERS:
        return offers
    if any(string["open"] for string in _STRINGS(tag)):
        return NO_OFFERS
    start, end = cursor.word()
    before = tag[: len(tag) - (cursor.offset - start)][-_NEARBY:]
    if owner := _PACKAGE(before):
        return Offers(start, end, lists=[dbt_names.macros(package, owner[1])])
    if not _VALUE_IS_DUE(before):
        return NO_OFFERS
    return Offers(start, end, dbt_names.globals_of(package), [dbt_names.macros(package)])


def in_call(package: Package, cursor: EditorCursor) -> Offers:
    """Completes a string that is being given to `ref`, `source` or `var`."""
    call = _IN_CALL(cursor.text, max(cursor.offset - _NEARBY, 0), cursor.offset)
    if not call:
        return NO_OFFERS
    names: NameList
    if call["function"] == "ref":
        names = dbt_names.models(package, cursor.path, call["first"] or "")
    elif call["function"] == "source":
        names = dbt_names.sources(package, call["first"])
    elif call["first"] is None:
        names = dbt_names.variables(package)
    else:
        return NO_OFFERS
    end = cursor.offset + length(_REST_OF_NAME(cursor.rest))
    return Offers(call.start("typed"), end, lists=[names])
