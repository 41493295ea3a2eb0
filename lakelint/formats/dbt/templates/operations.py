"""The operators, filters and methods that are worked out. None has an effect or grows unbounded."""

import operator
from collections.abc import Callable
from typing import Any

from jinja2 import Environment

from lakelint.formats.dbt.templates.text import check_length
from lakelint.formats.dbt.templates.values import UNDEFINED, TableRef

_LARGEST_OPERAND = 2**64


def member(container: Any, key: Any) -> Any:
    """An item of a mapping, list or string. Python's own attributes are out of reach."""
    try:
        return container[key]
    except (LookupError, TypeError):
        return UNDEFINED


def replace(text: Any, old: Any, new: Any, count: int = -1) -> str:
    text, old, new = str(text), str(old), str(new)
    check_length(len(text) + text.count(old) * len(new))
    return str(text.replace(old, new, count))


def _numeric(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def on_numbers(left: Any, right: Any) -> Any:
        if max(abs(left), abs(right)) > _LARGEST_OPERAND:
            raise OverflowError
        return operation(left, right)

    return on_numbers


OPERATORS: dict[str, Callable[..., Any]] = {
    "+": _numeric(operator.add),
    "-": _numeric(operator.sub),
    "*": _numeric(operator.mul),
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": _numeric(operator.mod),
    "eq": operator.eq,
    "lt": operator.lt,
    "gt": operator.gt,
    "in": lambda item, container: item in container,
}
NEGATIONS = {"ne": "eq", "gteq": "lt", "lteq": "gt", "notin": "in"}

# These hold what they are given without looking inside it.
STORING_METHODS = frozenset({"append", "extend", "insert", "update", "setdefault"})
_METHODS = {
    str: """capitalize count endswith find isdigit isidentifier lower lstrip removeprefix
        removesuffix rsplit rstrip split splitlines startswith strip title upper""",
    list: "append copy count extend index insert pop remove reverse sort",
    dict: "copy get items keys pop setdefault update values",
}
# Filters that change only layout or Python's type, which the SQL does not show.
NEUTRAL_FILTERS = frozenset({"as_bool", "as_native", "as_number", "as_text", "indent", "safe"})
_JINJA_FILTERS = """abs capitalize count d default dictsort first float int items last length list
    lower map max min reject rejectattr reverse select selectattr sort string title trim unique
    upper"""
_JINJA_TESTS_LEFT_OUT = frozenset({"divisibleby", "even", "odd"})  # `%` would format a string.


class _Library(Environment):
    """jinja2's own filters and tests, cut down to the harmless ones."""

    def __init__(self) -> None:
        super().__init__()
        self.filters = {name: self.filters[name] for name in _JINJA_FILTERS.split()}
        self.filters["replace"] = replace
        self.tests = {n: test for n, test in self.tests.items() if n not in _JINJA_TESTS_LEFT_OUT}
        self.tests["string"] = lambda v: isinstance(v, str) and not isinstance(v, TableRef)

    def getitem(self, obj: Any, argument: Any) -> Any:
        return member(obj, argument)


_LIBRARY = _Library()
_CONTEXT = _LIBRARY.context_class(_LIBRARY, {}, None, {})


def call_filter(name: str, value: Any, /, *args: Any, **kwargs: Any) -> Any:
    return _LIBRARY.call_filter(name, value, args, kwargs, context=_CONTEXT)


def call_test(name: str, value: Any, *args: Any) -> Any:
    return _LIBRARY.call_test(name, value, args, context=_CONTEXT)


def call_method(name: str, value: Any, /, *args: Any, **kwargs: Any) -> Any:
    if name == "replace" and isinstance(value, str):
        return replace(value, *args)
    if not any(isinstance(value, t) and name in names.split() for t, names in _METHODS.items()):
        raise TypeError(name)
    return getattr(value, name)(*args, **kwargs)
