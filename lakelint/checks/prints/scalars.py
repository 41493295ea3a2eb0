"""A print's scalars: YAML 1.1, where the text a number was written in decides ties."""

from typing import Any

from yaml import ScalarNode
from yaml.constructor import SafeConstructor

from lakelint.documents.yaml_scalars import STANDARD_TAG, Scalars


class WrittenInt(int):
    """A number that Python would write otherwise, such as 0x10."""

    text: str


class WrittenFloat(float):
    """A number that Python would write otherwise, such as 2.50."""

    text: str


class ImpossibleDate:
    """An unquoted timestamp that is not on the calendar. It fits no shape."""


INTEGERS = frozenset({int, WrittenInt})
NUMBERS = INTEGERS | {float, WrittenFloat}


def written(value: Any) -> str:
    """A scalar's text in the file, without its quotes."""
    if isinstance(value, (WrittenInt, WrittenFloat)):
        return value.text
    if isinstance(value, bool):
        return "true" if value else "false"
    return "null" if value is None else str(value)


class _ConfigScalars(Scalars):
    is_strict = True

    def tagged(self, tag: str, text: str) -> Any:
        if tag == STANDARD_TAG + "timestamp":
            return _iso_text(ScalarNode(tag, text)) or text
        return super().tagged(tag, text)


class _PrintScalars(Scalars):
    is_strict = True

    def number(self, text: str, has_fraction: bool) -> float:
        return _with_text(super().number(text, has_fraction), text)

    def tagged(self, tag: str, text: str) -> Any:
        if tag == STANDARD_TAG + "timestamp":
            return _iso_text(ScalarNode(tag, text)) or ImpossibleDate()
        value = super().tagged(tag, text)
        return _with_text(value, text) if type(value) in NUMBERS else value


def _with_text(number: float, text: str) -> float:
    if repr(number) == text:
        return number
    kept = WrittenInt(number) if isinstance(number, int) else WrittenFloat(number)
    kept.text = text
    return kept


def _iso_text(node: ScalarNode) -> str | None:
    try:
        moment = SafeConstructor().construct_yaml_timestamp(node)
    except (ValueError, AttributeError):
        return None
    return str(moment.isoformat()).replace("+00:00", "Z")


CONFIG_SCALARS = _ConfigScalars()
PRINT_SCALARS = _PrintScalars()
