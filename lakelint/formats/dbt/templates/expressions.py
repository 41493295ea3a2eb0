"""The value of each kind of Jinja expression."""

import operator
from abc import ABC, abstractmethod
from collections import ChainMap
from collections.abc import Hashable
from functools import partial
from typing import Any, NamedTuple

from jinja2 import nodes

from lakelint.formats.dbt.templates import operations
from lakelint.formats.dbt.templates.calculator import Calculator
from lakelint.formats.dbt.templates.text import written
from lakelint.formats.dbt.templates.values import UNDEFINED, TableRef, Unknown, is_resolved


class Frame(NamedTuple):
    names: ChainMap[str, Any]
    package: str  # Whose macros are nearest.
    in_model: bool = False  # The offsets of its nodes are in the model's own file.

    def inner(self) -> "Frame":
        return self._replace(names=self.names.new_child())


class Arguments(NamedTuple):
    positional: list[Any]
    named: dict[str, Any]


class Expressions(Calculator, ABC):
    @abstractmethod
    def global_value(self, name: str) -> Any:
        """What a dotted name that the template did not set stands for."""

    @abstractmethod
    def call(self, function: Any, arguments: Arguments, frame: Frame) -> Any:
        """The result of calling anything but a method."""

    def value(self, node: nodes.Node, frame: Frame) -> Any:
        self.spend()
        match node:
            case nodes.TemplateData(data=str(data)):
                return written(data, node.lineno) if frame.in_model else data
            case nodes.Const(value=str(text)) if frame.in_model:
                return written(text, node.lineno + 1)
            case nodes.Const():
                return node.value
            case nodes.Name(name=name):
                return frame.names[name] if name in frame.names else self.global_value(name)
            case nodes.Call():
                return self._call(node, frame)
            case nodes.Getattr():
                return self._member(self.value(node.node, frame), node.attr)
            case nodes.Getitem():
                return self._member(self.value(node.node, frame), self.value(node.arg, frame))
            case nodes.List() | nodes.Tuple():
                return [self.settled(self.value(item, frame)) for item in node.items]
            case nodes.Dict():
                return self._mapping(node, frame)
            case nodes.Concat():
                return self.concatenate([self.value(part, frame) for part in node.nodes])
            case nodes.Filter(node=nodes.Expr() as subject):
                return self.filtered(node, self.value(subject, frame), frame)
            case nodes.Slice():
                bounds = (node.start, node.stop, node.step)
                return self.apply("slice", slice, *[b and self.value(b, frame) for b in bounds])
        return self._operation(node, frame)

    def holds(self, node: nodes.Node, frame: Frame) -> bool:
        return self.truth(self.value(node, frame))

    def filtered(self, node: nodes.Filter, subject: Any, frame: Frame) -> Any:
        positional, named = self.arguments(node, frame)
        if node.name in operations.NEUTRAL_FILTERS:
            return subject
        if node.name == "join" and "attribute" not in named:
            return self.join(subject, *[*positional, *named.values()][:1])
        function = partial(operations.call_filter, node.name)
        return self.apply(node.name, function, subject, *positional, **named)

    def arguments(self, node: nodes.Call | nodes.Filter | nodes.Test, frame: Frame) -> Arguments:
        positional = [self.value(argument, frame) for argument in node.args]
        named = {str(keyword.key): self.value(keyword.value, frame) for keyword in node.kwargs}
        if node.dyn_args:
            positional += self.items(self.value(node.dyn_args, frame))
        if node.dyn_kwargs and isinstance(more := self.value(node.dyn_kwargs, frame), dict):
            named |= {str(key): value for key, value in more.items()}
        return Arguments(positional, named)

    def _operation(self, node: nodes.Node, frame: Frame) -> Any:
        match node:
            case nodes.CondExpr():
                chosen = node.expr1 if self.holds(node.test, frame) else node.expr2
                return self.value(chosen, frame) if chosen else UNDEFINED
            case nodes.And() | nodes.Or():
                left = self.value(node.left, frame)
                decides = self.truth(left) == isinstance(node, nodes.Or)
                return left if decides else self.value(node.right, frame)
            case nodes.Not():
                return not self.holds(node.node, frame)
            case nodes.Compare():
                values = [self.value(n, frame) for n in (node.expr, *(o.expr for o in node.ops))]
                return all(self.compare(o.op, *values[n : n + 2]) for n, o in enumerate(node.ops))
            case nodes.Test():
                subject = self.value(node.node, frame)
                test = partial(operations.call_test, node.name)
                return self.apply(node.name, test, subject, *self.arguments(node, frame).positional)
            case nodes.Neg():
                return self.apply("-", operator.neg, self.value(node.node, frame))
            case nodes.BinExpr(operator=sign) if sign in operations.OPERATORS:
                left, right = self.value(node.left, frame), self.value(node.right, frame)
                return self._arithmetic(sign, left, right)
        return Unknown(str(id(node)))

    def _arithmetic(self, sign: str, left: Any, right: Any) -> Any:
        kinds = [self.settled(left), self.settled(right)]
        if sign == "+" and any(isinstance(kind, str) for kind in kinds):
            return self.concatenate([left, right])
        if sign == "+" and any(isinstance(kind, list) for kind in kinds):
            return self.items(left) + self.items(right)
        return self.apply(sign, operations.OPERATORS[sign], left, right)

    def _mapping(self, node: nodes.Dict, frame: Frame) -> dict[Any, Any]:
        pairs = [(self.value(p.key, frame), self.value(p.value, frame)) for p in node.items]
        return {self._key(key): value for key, value in pairs}

    def _key(self, value: Any) -> Hashable:
        value = self.settled(value)
        return value if isinstance(value, (str, int, Unknown)) else self.unknown("key", [value])

    def _member(self, container: Any, key: Any) -> Any:
        if isinstance(container, TableRef) and isinstance(key, str):
            named = key in ("identifier", "name", "table")
            return container.identifier if named else Unknown(f"{container}.{key}")
        if isinstance(container, Unknown) and not container.variables and isinstance(key, str):
            self.weigh([container.label])
            return self.global_value(f"{container.label}.{key}")
        if not is_resolved(self.settled(key)):
            return self.unknown("member", [container, key])
        if isinstance(container, dict):
            if (key := self._key(key)) in container or self.weigh(list(container)):
                return operations.member(container, key)
            return self.unknown("member", [key])
        return self.apply("member", operations.member, container, key)

    def _call(self, node: nodes.Call, frame: Frame) -> Any:
        if not isinstance(node.node, nodes.Getattr):
            return self.call(self.value(node.node, frame), self.arguments(node, frame), frame)
        owner, name = self.value(node.node.node, frame), node.node.attr
        positional, named = arguments = self.arguments(node, frame)
        settled = self.settled(owner)
        if isinstance(settled, Unknown):
            return self.call(self._member(owner, name), arguments, frame)
        if isinstance(settled, TableRef) and name in ("include", "quote", "render"):
            return settled
        if isinstance(settled, str) and name == "join" and positional:
            return self.join(positional[0], settled)
        if name in operations.STORING_METHODS and positional:
            return self._store(settled, name, positional)
        method = partial(operations.call_method, name)
        return self.apply(name, method, owner, *positional, **named)

    def _store(self, container: Any, method: str, values: list[Any]) -> Any:
        """Unknown values are stored too, so that the container shows that it is incomplete."""
        values = [self.settled(value) for value in values]
        if method == "extend":
            values = [self.items(values[0])]
        elif method == "update":
            values = [{value: value} if isinstance(value, Unknown) else value for value in values]
        return self.apply(method, lambda: operations.call_method(method, container, *values))
