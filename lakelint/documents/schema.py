"""JSON Schema validation, told as one plain message on the deepest key at fault."""

import json
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from lakelint.documents.places import Correction, KeyPath

if TYPE_CHECKING:
    import jsonschema_rs
    from jsonschema import ValidationError
    from jsonschema.protocols import Validator

_LONGEST_VALUE = 60
# On difflib's scale of likeness, from 0 to 1.
_ALIKE = 0.72
_CLEAR_LEAD = 0.05
_TYPE_NAMES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a mapping",
    "null": "empty",
}
_DEMANDS = {
    "minimum": "be at least {}",
    "maximum": "be at most {}",
    "exclusiveMinimum": "be more than {}",
    "exclusiveMaximum": "be less than {}",
    "multipleOf": "be a multiple of {}",
    "minLength": "have a length of at least {}",
    "maxLength": "have a length of at most {}",
    "minItems": "list at least {}",
    "maxItems": "list at most {}",
    "minProperties": "have at least {} keys",
    "maxProperties": "have at most {} keys",
    "format": "be a valid {}",
    "uniqueItems": "not repeat an item",
}


class Violation(NamedTuple):
    keys: KeyPath  # Of the value at fault; for a missing key, of the mapping that lacks it.
    keyword: str  # Such as type, enum, required or additionalProperties.
    message: str  # Holds no list index, and ends with any "did you mean".
    expected: tuple[Any, ...] = ()  # The types, values or missing keys that would do.
    is_near_miss: bool = False  # The key or value is like one that would do.
    suggestion: Correction | None = None


class JsonSchema:
    """A schema that follows references only within itself."""

    def __init__(self, definition: dict[str, Any]) -> None:
        self._definition = definition

    def violations(self, data: Any) -> list[Violation]:
        with suppress(ValueError):  # It refuses some keys of YAML and some escapes of JSON.
            if self._quick_validator.is_valid(data):
                return []
        return _explain_all(self._validator.iter_errors(_plain(data)), data)

    @cached_property
    def _quick_validator(self) -> "jsonschema_rs.Validator":
        """It only says that data is valid, which most is, and spares loading jsonschema."""
        import jsonschema_rs

        return jsonschema_rs.validator_for(self._definition, offline=True)

    @cached_property
    def _validator(self) -> "Validator":
        from jsonschema.validators import validator_for
        from referencing import Registry

        # With a registry of its own, it downloads no reference.
        return validator_for(self._definition)(self._definition, registry=Registry())


def _explain_all(errors: Iterable["ValidationError"], data: Any) -> list[Violation]:
    return [violation for error in errors for violation in _explain(error, data)]


def _explain(error: Any, data: Any) -> Iterator[Violation]:
    keys, value = _follow(data, error.absolute_path)
    keyword, argument = error.validator, error.validator_value
    if isinstance(value, dict) and isinstance(error.instance, str):  # The fault is in a key.
        key = _real_key(value, error.instance)
        yield Violation((*keys, key), "propertyNames", f"{_name(keys)} cannot have a key `{key}`")
    elif keyword in ("anyOf", "oneOf"):
        branches: list[list[Violation]] = [[] for _ in argument]
        for cause in error.context:
            branches[cause.relative_schema_path[0]] += _explain(cause, data)
        yield from _likeliest(branches, keys, value)
    elif keyword in ("additionalProperties", "unevaluatedProperties"):
        known = [key for key in error.schema.get("properties", ()) if key not in value]
        for key in _quoted_in(error, value):
            yield _unknown_key((*keys, key), known)
    elif keyword == "required":
        yield _missing(keys, tuple(_quoted_in(error, argument)))
    elif keyword == "type":
        yield _wrong_type(keys, value, [argument] if isinstance(argument, str) else argument)
    elif keyword in ("enum", "const"):
        yield _wrong_value(keys, value, argument if keyword == "enum" else [argument])
    elif keyword == "pattern":
        form = error.schema.get("patternErrorMessage", "is not in the expected form")
        message = f"{_name(keys)} is {_shown(value, keys)}, which {form}"
        yield Violation(keys, keyword, message, (argument,))
    elif keyword in _DEMANDS:
        yield Violation(keys, keyword, f"{_name(keys)} must {_DEMANDS[keyword].format(argument)}")
    else:
        yield Violation(keys, keyword, f"{_name(keys)} cannot be {_shown(value, keys)} here")


def _quoted_in(error: "ValidationError", keys: Iterable[Any]) -> list[Any]:
    """jsonschema says which keys are missing or unknown only in its message."""
    return [key for key in keys if repr(str(key)) in error.message]


def closest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that a mistyped word probably means."""
    matches = _nearest(word, tuple(choices))
    return matches[0][1] if matches else None


def correction(word: str, choices: Iterable[str]) -> Correction | None:
    """The closest choice, if no other is nearly as close. A report offers it as a fix."""
    matches = _nearest(word, tuple(choices))
    if not matches or (len(matches) > 1 and matches[0][0] - matches[1][0] < _CLEAR_LEAD):
        return None
    return Correction(word, matches[0][1])


@lru_cache(maxsize=256)  # Each entry may hold the names of all tables.
def _nearest(word: str, choices: tuple[str, ...]) -> list[tuple[float, str]]:
    """The two choices that are most like a word, each with its likeness, the closer first."""
    from difflib import SequenceMatcher, get_close_matches

    by_folded = {choice.lower(): choice for choice in choices}
    folded = word.lower()[:_LONGEST_VALUE]
    matches = get_close_matches(folded, by_folded, n=2, cutoff=_ALIKE)
    return [(SequenceMatcher(None, each, folded).ratio(), by_folded[each]) for each in matches]


def did_you_mean(suggestion: str | None) -> str:
    """The end of a message."""
    return f"; did you mean `{suggestion}`?" if suggestion else ""


def _likeliest(branches: list[list[Violation]], keys: KeyPath, value: Any) -> list[Violation]:
    """The faults of the alternative that the author most probably meant."""

    def sole(branch: list[Violation], keyword: str) -> bool:
        return len(branch) == 1 and branch[0][:2] == (keys, keyword)

    if not all(branches):
        return [Violation(keys, "oneOf", f"{_name(keys)} mixes forms that exclude one another")]
    fitting = [b for b in branches if not any(v[:2] == (keys, "type") for v in b)]
    if not fitting:
        types = [kind for b in branches for v in b if v.keyword == "type" for kind in v.expected]
        return [_wrong_type(keys, value, types)]
    if all(sole(branch, "required") for branch in fitting):
        return [_missing(keys, tuple(key for (lack,) in fitting for key in lack.expected))]
    if all(sole(branch, "enum") for branch in fitting):
        return [_wrong_value(keys, value, [x for (wrong,) in fitting for x in wrong.expected])]
    return min(fitting, key=lambda branch: _distance(branch, len(keys)))


def _distance(branch: list[Violation], depth: int) -> tuple[int, int, int]:
    """An alternative is known by its keys and constants; a near miss counts for half."""
    foreign = sum(
        1 if found.is_near_miss else 2
        for found in branch
        if len(found.keys) == depth + 1
        and (
            found.keyword == "additionalProperties"
            or (found.keyword == "enum" and len(found.expected) == 1)
        )
    )
    return foreign, sum(len(found.keys) == depth for found in branch), len(branch)


def _unknown_key(keys: KeyPath, known: Sequence[str]) -> Violation:
    suggestion = closest(str(keys[-1]), known)
    where = f" in {_name(keys[:-1])}" if len(keys) > 1 else ""
    message = f"unknown key `{keys[-1]}`{where}{did_you_mean(suggestion)}"
    clear = correction(str(keys[-1]), known)
    return Violation(keys, "additionalProperties", message, (), bool(suggestion), clear)


def _missing(keys: KeyPath, wanted: tuple[str, ...]) -> Violation:
    names = _either([f"`{key}`" for key in wanted])
    return Violation(keys, "required", f"{_name(keys)} has no {names}", wanted)


def _wrong_type(keys: KeyPath, value: Any, types: Sequence[str]) -> Violation:
    wanted = _either([_TYPE_NAMES[kind] for kind in types if kind != "null" or len(types) == 1])
    message = f"{_name(keys)} must be {wanted}, but is {_shown(value, keys)}"
    return Violation(keys, "type", message, tuple(types))


def _wrong_value(keys: KeyPath, value: Any, options: Sequence[Any]) -> Violation:
    words = [option for option in options if isinstance(option, str)]
    suggestion = closest(value, words) if isinstance(value, str) else None
    advice = did_you_mean(suggestion) or f"; use {_either([_shown(x) for x in options])}"
    message = f"{_name(keys)} cannot be {_shown(value, keys)}{advice}"
    clear = correction(value, words) if suggestion else None
    return Violation(keys, "enum", message, tuple(options), bool(suggestion), clear)


def _name(keys: KeyPath) -> str:
    dotted = ".".join([key for key in keys if isinstance(key, str)])
    if not dotted:
        return "an item" if keys else "the file"
    return f"`{dotted}`" if isinstance(keys[-1], str) else f"an item of `{dotted}`"


def _shown(value: Any, keys: KeyPath = ()) -> str:
    if isinstance(value, (dict, list)):
        return "a mapping" if isinstance(value, dict) else "a list"
    if value is None:
        return "empty"
    from lakelint.masking import is_secret_name, masked

    if any(map(is_secret_name, keys)):
        return "***"
    # Before it is cut, since half a URL no longer looks like one.
    text = json.dumps(masked(value) if isinstance(value, str) else value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "..."


def _either(choices: Sequence[str]) -> str:
    *others, last = dict.fromkeys(choices)
    return f"{', '.join(others)} or {last}" if others else last


def _follow(node: Any, path: Sequence[str | int]) -> tuple[KeyPath, Any]:
    keys = []
    for step in path:
        key: Any = _real_key(node, step) if isinstance(node, dict) else int(step)
        keys.append(key)
        node = node[key]
    return tuple(keys), node


def _real_key(mapping: Mapping[Hashable, Any], reported: str | int) -> Hashable:
    """The validator is given the key 7 as "7"."""
    if reported in mapping:
        return reported
    return next(key for key in mapping if str(key) == str(reported))


def _plain(node: Any) -> Any:
    """With text for every key, as JSON has."""
    if isinstance(node, dict):
        return {str(key): _plain(value) for key, value in node.items()}
    if isinstance(node, list):
        return [_plain(item) for item in node]
    return node
