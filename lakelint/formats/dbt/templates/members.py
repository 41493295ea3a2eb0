"""The attributes, items and methods of a template's values."""

from abc import ABC, abstractmethod
from functools import partial
from typing import Any

from jinja2.runtime import LoopContext

from lakelint.formats.dbt.templates import operations
from lakelint.formats.dbt.templates.calculator import Calculator, is_short_text
from lakelint.formats.dbt.templates.text import Text
from lakelint.formats.dbt.templates.values import (
    UNDEFINED,
    JinjaNamespace,
    Method,
    TableRef,
    Unknown,
    UnknownItems,
    UnknownValue,
    has_known_keys,
)

_LOOP_COUNTERS = frozenset(
    {
        "depth",
        "depth0",
        "index",
        "index0",
        "length",
        "nextitem",
        "previtem",
        "revindex",
        "revindex0",
    }
)


class Loop(UnknownValue):
    """The `loop` variable."""

    def __init__(self, context: LoopContext, is_exact: bool) -> None:
        self.context = context
        self.is_exact = is_exact  # False where one item stands for any number of them.


class Members(Calculator, ABC):
    @abstractmethod
    def global_value(self, name: str) -> Any:
        """What a dotted name that the template did not set stands for."""

    def attribute(self, owner: Any, name: str) -> Any:
        """`owner.name`, where a method comes before an item of the same name."""
        likely = self.likely(owner)
        if isinstance(likely, TableRef):
            is_method = name in ("include", "quote", "render")
        else:
            is_method = not isinstance(likely, UnknownValue) and callable(
                getattr(type(likely), name, 0)
            )
        if is_method and not name.startswith("_"):
            return Method(owner, name)
        if isinstance(likely, tuple) and name in getattr(likely, "_fields", ()):  # From `groupby`.
            return getattr(likely, name)
        return self.item(owner, name)

    def item(self, owner: Any, key: Any) -> Any:
        """`owner[key]`."""
        if type(owner) is dict and is_short_text(key) and key in owner and has_known_keys(owner):
            self.spend_on_scan(owner)  # The commonest case, at the cost that `apply` gives it.
            self.spend_on_scan(owner[key])
            return owner[key]
        container, name = self.likely(owner), self.likely(key)
        if is_short_text(name) or (isinstance(name, str) and self.all_resolved([name])):
            if isinstance(container, Loop):
                return self._loop_attribute(container, name)
            if isinstance(container, JinjaNamespace) and has_known_keys(container.attributes):
                self.spend_on_scan(container.attributes)
                return container.attributes.get(name, UNDEFINED)
            if isinstance(container, TableRef):
                is_name = name in ("identifier", "name", "table")
                container.is_named |= is_name
                return container.identifier if is_name else Unknown(f"{container}.{name}")
            if isinstance(container, Unknown) and not container.variables:
                self.spend_on_scan(container.label)
                return self.global_value(f"{container.label}.{name}")
        return self.apply("[]", operations.member, owner, key)

    def call_method(self, method: Method, args: list[Any], kwargs: dict[str, Any]) -> Any:
        owner, name = self.likely(method.owner), method.name
        if isinstance(owner, TableRef):
            return owner
        if isinstance(owner, Loop):
            return self._call_on_loop(owner, name, args)
        if name == "join" and type(owner) in (str, Text) and len(args) == 1:
            return self.join(args[0], owner)
        function = partial(operations.call_method, name)
        if name not in operations.MUTATING_METHODS:
            return self.apply(f".{name}", function, method.owner, *args, **kwargs)
        args = [self.items(arg) if name == "extend" else self.likely(arg) for arg in args]
        kwargs = {key: self.likely(value) for key, value in kwargs.items()}
        # In a list, so that an unknown item that was returned is not taken for a failure.
        result = self.apply(f".{name}", lambda *a, **k: [function(*a, **k)], owner, *args, **kwargs)
        return result[0] if isinstance(result, list) else self.unknown_call(method, args)

    def unknown_call(self, method: Method, args: list[Any]) -> Unknown:
        """The result of a call that is not modelled. What it may have changed becomes unknown."""
        owner = self.likely(method.owner)
        result = self.unknown(f".{method.name}", [owner, *args])
        if method.name in operations.MUTATING_METHODS:
            rest = UnknownItems(result.label)
            if isinstance(owner, list):
                owner[:] = [rest]
            elif isinstance(owner, dict):
                owner.clear()
                owner[rest] = rest
        return result

    def _loop_attribute(self, loop: Loop, name: str) -> Any:
        if name in ("first", "last") or (loop.is_exact and name in _LOOP_COUNTERS):
            return getattr(loop.context, name)
        if name in ("changed", "cycle"):
            return Method(loop, name)
        return self.unknown(name, [loop])

    def _call_on_loop(self, loop: Loop, name: str, args: list[Any]) -> Any:
        args = [self.likely(arg) for arg in args]
        if name == "changed" and not self.all_resolved(args):
            loop.is_exact = False
        if loop.is_exact and args:
            return getattr(loop.context, name)(*args)
        return self.unknown(name, [loop, loop.context.index])
