"""The text that each kind of Jinja statement yields."""

from collections import ChainMap
from collections.abc import Sequence
from typing import Any, NamedTuple

from jinja2 import nodes

from lakelint.formats.dbt.templates.expressions import Arguments, Expressions, Frame
from lakelint.formats.dbt.templates.text import Text
from lakelint.formats.dbt.templates.values import UNDEFINED, Unknown
from lakelint.model.jobs import UNRESOLVED

MAX_CALL_DEPTH = 30


class Macro(NamedTuple):
    node: nodes.Macro | nodes.CallBlock
    frame: Frame  # Where it was defined.


class Returned(Exception):
    """dbt's `return`, which carries its value out of the macro."""


class _Break(Exception):
    pass


class _Continue(Exception):
    pass


class Statements(Expressions):
    _depth = 0

    def body_text(self, body: Sequence[nodes.Node], frame: Frame) -> Text:
        output: list[str] = []
        try:
            self._write(body, frame, output)
        except (_Break, _Continue):  # Outside a loop.
            output.append(UNRESOLVED)
        return self.concatenate(output)

    def expand(self, macro: Macro, arguments: Arguments) -> Any:
        if self._depth >= MAX_CALL_DEPTH:
            return Unknown(str(id(macro.node)))
        frame = macro.frame.inner()
        names = [parameter.name for parameter in macro.node.args]
        frame.names.update(dict.fromkeys(names, UNDEFINED))
        for name, default in zip(reversed(names), reversed(macro.node.defaults), strict=False):
            frame.names[name] = self.value(default, frame)
        frame.names.update(zip(names, arguments.positional, strict=False))
        frame.names.update(arguments.named)
        frame.names["varargs"] = arguments.positional[len(names) :]
        frame.names["kwargs"] = {k: v for k, v in arguments.named.items() if k not in names}
        self._depth += 1
        try:
            return self.body_text(macro.node.body, frame)
        except Returned as returned:
            return returned.args[0]
        finally:
            self._depth -= 1

    def _write(self, body: Sequence[nodes.Node], frame: Frame, output: list[str]) -> None:
        for node in body:
            if isinstance(node, nodes.Output):
                for part in node.nodes:
                    self._enter(part, frame)
                    output.append(self.concatenate([self.value(part, frame)]))
            else:
                self._enter(node, frame)
                self._follow(node, frame, output)

    def _enter(self, node: nodes.Node, frame: Frame) -> None:
        self.spend()
        if frame.in_model:
            # A call's own offset is that of its bracket.
            while isinstance(node, (nodes.Call, nodes.Getattr, nodes.Filter)) and node.node:
                node = node.node
            self.site = node.lineno or self.site

    def _follow(self, node: nodes.Node, frame: Frame, output: list[str]) -> None:
        match node:
            case nodes.If():
                taken = (b.body for b in (node, *node.elif_) if self.holds(b.test, frame))
                self._write(next(taken, node.else_), frame, output)
            case nodes.For():
                self._loop(node, frame, output)
            case nodes.Assign():
                self._assign(node.target, self.value(node.node, frame), frame)
            case nodes.AssignBlock():
                text = self.body_text(node.body, frame.inner())
                value = self.filtered(node.filter, text, frame) if node.filter else text
                self._assign(node.target, value, frame)
            case nodes.FilterBlock():
                text = self.body_text(node.body, frame.inner())
                output.append(self.text(self.filtered(node.filter, text, frame)))
            case nodes.ExprStmt():
                self.value(node.node, frame)
            case nodes.Macro():
                frame.names[node.name] = Macro(node, frame)
            case nodes.CallBlock():
                positional, named = self.arguments(node.call, frame)
                arguments = Arguments(positional, {**named, "caller": Macro(node, frame)})
                function = self.value(node.call.node, frame)
                output.append(self.text(self.call(function, arguments, frame)))
            case nodes.With():
                inner = frame.inner()
                for target, given in zip(node.targets, node.values, strict=True):
                    self._assign(target, self.value(given, frame), inner)
                self._write(node.body, inner, output)
            case nodes.Scope():
                self._write(node.body, frame, output)
            case nodes.Break():
                raise _Break
            case nodes.Continue():
                raise _Continue
            case _:
                output.append(UNRESOLVED)

    def _assign(self, target: nodes.Node, value: Any, frame: Frame) -> None:
        match target:
            case nodes.Name():
                frame.names[target.name] = value
            case nodes.NSRef() if isinstance(frame.names.get(target.name), dict):
                frame.names[target.name][target.attr] = value
            case nodes.Tuple():
                values = self.items(value)
                if len(values) != len(target.items):
                    values = [self.unknown(str(n), [value]) for n in range(len(target.items))]
                for part, item in zip(target.items, values, strict=True):
                    self._assign(part, item, frame)

    def _loop(self, node: nodes.For, frame: Frame, output: list[str]) -> None:
        rounds = []
        for item in self.items(self.value(node.iter, frame)):
            inner = frame.inner()
            self._assign(node.target, item, inner)
            if node.test is None or self.holds(node.test, inner):
                rounds.append(inner)
        if not rounds:
            self._write(node.else_, frame, output)
        for index, inner in enumerate(rounds):
            inner.names["loop"] = _loop_state(index, len(rounds))
            try:
                self._write(node.body, inner, output)
            except _Continue:
                continue
            except _Break:
                break


def top_frame(package: str, *, in_model: bool = False) -> Frame:
    return Frame(ChainMap(), package, in_model)


def _loop_state(index: int, length: int) -> dict[str, int]:
    return {
        "index": index + 1,
        "index0": index,
        "revindex": length - index,
        "revindex0": length - index - 1,
        "first": index == 0,
        "last": index == length - 1,
        "length": length,
    }
