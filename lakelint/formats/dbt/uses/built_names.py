"""Patterns for the table names that a template builds from parts.

    {{ ref('orders_' ~ var('region')) }}    orders_*
    from marts.{{ shop }}_sales             *_sales
    from {{ node.relation_name }}           *

Nothing is evaluated, so a pattern holds for every branch and for any value of a variable.
"""

import re

from lakelint.formats.dbt.uses.files import tags_in

ANY_NAME = "*"

_STRING = r"""(?:"[^"]*"|'[^']*')"""
_BRACKETS = r"\((?:[^()]|\([^()]*\))*\)"
_OPERAND = rf"(?:{_STRING}|\b\w+|{_BRACKETS})(?:\s*[.|]\s*\w+|{_BRACKETS}|\[[^\[\]]*\])*"
_OPERANDS = re.compile(_OPERAND).findall
_EXPRESSION = rf"{_OPERAND}(?:\s*[~+%]\s*{_OPERAND})*"
_ARGUMENTS = re.compile(rf"(?:\b(\w+)\s*=\s*)?({_EXPRESSION})").findall
_ASSIGNMENTS = re.compile(rf"(?:\bset\s+(\w+)\s*=|\b(\w+)\.append\s*\()\s*({_EXPRESSION})").findall
_LITERAL = re.compile(_STRING).match
_GROUP = re.compile(_BRACKETS).match
_LOOK_UPS = re.compile(rf"\b(ref|source|get_relation|Relation\.create)\s*({_BRACKETS})").findall
_NAME_KEYWORDS = ("", "identifier", "table_name", "model_name", "name")
_PLACEHOLDER = re.compile(r"\{+[^{}]*\}+|%s")
_PRINTED = re.compile(r"\{\{-?((?:(?!\{\{).)*?)-?\}\}", re.DOTALL)
_IS_KNOWN_TABLE = re.compile(r"\s*(?:this\s*$|(?:ref|source)\s*\()").match
_AFTER_FROM = re.compile(r"""(?i)\b(?:from|join|copy|clone)\s+([\w.*"`]+)""").findall
_JOINED = re.compile(r"[~+%]|\.format\b").search


def built_names(template: str) -> set[str]:
    """The lower-cased patterns, each with a `*`, of the tables that a template may read."""
    tags = " ; ".join(tag[2:-2] for tag in tags_in(template))
    assigned: dict[str, list[str]] = {}
    for variable, collection, value in _ASSIGNMENTS(tags):
        assigned.setdefault(variable or collection, []).append(value)

    given = []
    for _, arguments in _LOOK_UPS(tags):
        named = _ARGUMENTS(arguments[1:-1])
        given += [value for keyword, value in named if keyword in _NAME_KEYWORDS][-1:]
    names = [_pattern(value) for each in given for value in (each, *assigned.get(each, ()))]

    # SQL stands between the tags, or is joined from strings inside them.
    sql = [_PRINTED.sub(lambda tag: "known" if _IS_KNOWN_TABLE(tag[1]) else ANY_NAME, template)]
    inside = re.sub(r"\b(?:run_query|return)\s*\(", " ", tags)
    sql += [_pattern(value) for _, value in _ARGUMENTS(inside) if _JOINED(value)]
    names += [name for text in sql for name in _AFTER_FROM(text)]
    last_parts = (name.rpartition(".")[2].strip('"`').lower() for name in names)
    return {name for name in last_parts if ANY_NAME in name}


def _pattern(expression: str) -> str:
    """The text that an expression joins, with `*` for each part that is no literal."""
    text = ""
    for operand in _OPERANDS(expression):
        if literal := _LITERAL(operand):
            text += literal[0][1:-1]
        elif group := _GROUP(operand):
            text += _pattern(group[0][1:-1])
        else:
            text += ANY_NAME
    return re.sub(r"\*+", ANY_NAME, _PLACEHOLDER.sub(ANY_NAME, text))
