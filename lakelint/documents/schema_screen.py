"""Passes a small, plainly valid document, for which loading the validator would double a run."""

import re
from collections.abc import Callable
from typing import Any

# After this many values the validator, which is far faster once loaded, is the cheaper one.
_MOST_VALUES = 1500

_TYPES: dict[type, tuple[str, ...]] = {
    str: ("string",),
    bool: ("boolean",),
    int: ("integer", "number"),
    list: ("array",),
    dict: ("object",),
    type(None): ("null",),
}
_ANNOTATIONS = frozenset(
    {"$comment", "$defs", "$id", "$schema", "default", "description", "title"}
    | {"enumDescriptions", "patternErrorMessage"}  # Editors read these.
)


class Screen:
    """It never rejects: a fault, or a keyword that it does not know, only leaves it unsure."""

    def __init__(self, definition: dict[str, Any]) -> None:
        self._definition = definition
        self._budget = _MOST_VALUES

    def passes(self, data: Any) -> bool:
        return self._fits(data, self._definition)

    def _fits(self, value: Any, schema: Any) -> bool:
        self._budget -= 1
        if self._budget < 0 or not isinstance(schema, dict):
            return schema is True
        return all(
            keyword in _ANNOTATIONS or self._holds(keyword, value, schema) for keyword in schema
        )

    def _holds(self, keyword: str, value: Any, schema: dict[str, Any]) -> bool:
        argument = schema[keyword]
        if keyword == "type":
            wanted = [argument] if isinstance(argument, str) else argument
            return any(name in wanted for name in _type_names(value))
        if keyword == "anyOf":
            return any(self._fits(value, branch) for branch in argument)
        if keyword == "$ref":
            name = argument.removeprefix("#/$defs/")
            return self._fits(value, self._definition.get("$defs", {}).get(name))
        if keyword in ("enum", "const"):
            return isinstance(value, str) and value in (
                argument if keyword == "enum" else [argument]
            )
        if keyword == "items":
            return not isinstance(value, list) or all(self._fits(x, argument) for x in value)
        if keyword in ("properties", "patternProperties", "additionalProperties"):
            return not isinstance(value, dict) or self._members_fit(keyword, value, schema)
        if keyword in _SIMPLE:
            kind, holds = _SIMPLE[keyword]
            return not isinstance(value, kind) or holds(value, argument)
        return False

    def _members_fit(self, keyword: str, value: dict[Any, Any], schema: dict[str, Any]) -> bool:
        named, patterns = schema.get("properties", {}), schema.get("patternProperties", {})
        if keyword == "properties":
            return all(self._fits(value[key], named[key]) for key in value if key in named)
        if not all(_is_plain(key) for key in value if patterns or key not in named):
            return False
        for key in value:
            matching = [patterns[pattern] for pattern in patterns if re.search(pattern, key)]
            if keyword == "additionalProperties":
                matching = [] if matching or key in named else [schema[keyword]]
            if not all(self._fits(value[key], part) for part in matching):
                return False
        return True


def _type_names(value: Any) -> tuple[str, ...]:
    if isinstance(value, float):
        return ("number",) if abs(value) < float("inf") else ()
    return _TYPES.get(type(value), ())


def _is_plain(text: Any) -> bool:
    """Text on which Python's regular expressions and JSON Schema's agree."""
    return isinstance(text, str) and text.isascii() and text.isprintable()


# Keywords that concern one type of value, and pass any other.
_SIMPLE: dict[str, tuple[Any, Callable[[Any, Any], bool]]] = {
    "required": (dict, lambda value, keys: all(key in value for key in keys)),
    "pattern": (str, lambda value, pattern: _is_plain(value) and bool(re.search(pattern, value))),
    "minLength": (str, lambda value, least: len(value) >= least),
    "minItems": (list, lambda value, least: len(value) >= least),
    "minimum": ((int, float), lambda value, least: value >= least),
}
