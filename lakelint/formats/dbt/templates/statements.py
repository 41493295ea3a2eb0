"""The text that each kind of Jinja statement yields."""

from collections.abc import Callable, Iterable, Iterator, MappingView, Sequence
from itertools import takewhile
from typing import Any

from jinja2 import Undefined, nodes
from jinja2.runtime import LoopContext

from lakelint.formats.dbt.templates.expressions import Arguments, Frame, JinjaExpressions
from lakelint.formats.dbt.templates.members import Loop
from lakelint.formats.dbt.templates.text import Text, printed_by, printed_in
from lakelint.formats.dbt.templates.values import (
    UNDEFINED,
    UNKNOWN_TEXT,
    Generator,
    JinjaNamespace,
    Unknown,
    UnknownItems,
    UnknownValue,
    has_known_length,
)
from lakelint.masking import is_secret_name
from lakelint.model.sql_text import Name

MAX_CALL_DEPTH = 30


class Macro(UnknownValue):
    def __init__(self, node: nodes.Macro | nodes.CallBlock, frame: Frame) -> None:
        self.node = node
        self.frame = frame  # Where it was defined.


class Returned(Exception):
    """dbt's `return`, which carries its value out of the macro."""


class _Break(Exception):
    pass


class _Continue(Exception):
    pass


class Statements(JinjaExpressions):
    _depth = 0

    def is_undefined(self, name: str, value: Any) -> bool:
        """Whether a name that is printed certainly means nothing, and so prints nothing."""
        return False

    def note_secret(self) -> None:
        """A macro was given text under the name of a secret."""

    def body_text(self, body: Sequence[nodes.Node], frame: Frame) -> Text:
        output: list[str] = []
        try:
            self._write(body, frame, output)
        except (_Break, _Continue):  # Outside a loop.
            output.append(UNKNOWN_TEXT)
        return self.concatenate(output)

    def expand(self, macro: Macro, arguments: Arguments) -> Any:
        if self._depth >= MAX_CALL_DEPTH:
            return Unknown(str(id(macro.node)))
        self._depth += 1
        try:
            return self.body_text(macro.node.body, self._bind(macro, arguments))
        except Returned as returned:
            if isinstance(macro.node, nodes.CallBlock):
                raise
            return returned.args[0]
        finally:
            self._depth -= 1

    def _bind(self, macro: Macro, arguments: Arguments) -> Frame:
        """The scope of a macro's body, with its parameters set."""
        frame = macro.frame.inner()
        names = [parameter.name for parameter in macro.node.args]
        self.spend(len(names) // 4)
        positional, named = arguments.positional, dict(arguments.named)
        if not arguments.is_complete:
            positional = list(takewhile(lambda value: type(value) is not UnknownItems, positional))
        given = dict(zip(names, positional, strict=False))
        if named:
            given |= {name: named.pop(name) for name in names[len(positional) :] if name in named}
        if any(is_secret_name(name) and isinstance(given[name], str) for name in given):
            self.note_secret()
        caller = named.pop("caller", UNDEFINED)
        special = {"caller": caller, "varargs": tuple(positional[len(names) :]), "kwargs": named}
        if not arguments.is_complete:
            for name in (*names, "varargs", "kwargs"):
                given.setdefault(name, self.unknown(name, [macro]))
        frame.names.update(special | dict.fromkeys(names, UNDEFINED) | given)
        defaults = macro.node.defaults
        for name, default in zip(names[len(names) - len(defaults) :], defaults, strict=True):
            if name not in given:
                frame.names[name] = self.value(default, frame)
        return frame

    def _write(self, body: Sequence[nodes.Node], frame: Frame, output: list[str]) -> None:
        self.spend(len(body))
        for node in body:
            if frame.in_model:
                self._move_to(node)
            if execute := _EXECUTORS.get(type(node)):
                execute(self, node, frame, output)
            else:
                output.append(UNKNOWN_TEXT)

    def _move_to(self, node: nodes.Node) -> None:
        self.site = start_of(node) or self.site

    def _run_output(self, node: nodes.Output, frame: Frame, output: list[str]) -> None:
        for part in node.nodes:
            if frame.in_model:
                self._move_to(part)
                tag, value = self.site, self.value(part, frame)
                if isinstance(part, nodes.Name) and self.is_undefined(part.name, value):
                    continue
                text = value if type(value) is Text else self.concatenate([value])
                output.append(text if type(part) is nodes.TemplateData else printed_by(tag, text))
                continue
            value = self.value(part, frame)
            if type(value) is Unknown and type(part) is nodes.Name and frame.package:
                value = "" if self.is_undefined(part.name, value) else value
            if frame.macro:
                output.append(printed_in(frame.macro, start_of(part), self.concatenate([value])))
            else:
                output.append(value if isinstance(value, str) else self.text(value))

    def _run_if(self, node: nodes.If, frame: Frame, output: list[str]) -> None:
        for branch in (node, *node.elif_):
            if self.is_true(branch.test, frame):
                self._write(branch.body, frame, output)
                return
        self._write(node.else_, frame, output)

    def _run_for(self, node: nodes.For, frame: Frame, output: list[str]) -> None:
        iterable = self.likely(self.value(node.iter, frame))
        # A list is not copied, since the body may add to it.
        items = iterable if isinstance(iterable, list) else self.items(iterable)
        self.spend_on_scan(items)
        kept = _current(iterable) if isinstance(iterable, MappingView) else items
        if node.test is not None:
            kept = self._passing(node, node.test, kept, frame)
        loop = Loop(LoopContext(kept, Undefined), has_known_length(items))
        any_finished = False  # jinja2 runs `else` unless a round reaches the end of the body.
        for item, _ in loop.context:
            self.spend()
            inner = frame.inner()
            inner.names["loop"] = loop
            self._assign(node.target, item, inner)
            try:
                self._write(node.body, inner, output)
            except _Continue:
                continue
            except _Break:
                break
            any_finished = True
        is_exact = loop.is_exact and has_known_length(items)
        if not is_exact or (isinstance(iterable, Generator) and iterable.is_stale):
            self.unknown_loops.add(node.lineno if frame.in_model else self.site)
        if not any_finished:
            self._write(node.else_, frame.inner(), output)

    def _passing(
        self, node: nodes.For, test: nodes.Node, items: Iterable[Any], frame: Frame
    ) -> Iterator[Any]:
        """The items that pass a loop's `if`. Each is tested only when the loop needs it."""
        for item in items:
            inner = frame.inner()
            self._assign(node.target, item, inner)
            if self.is_true(test, inner):
                yield self.value(node.target, inner)

    def _run_set(self, node: nodes.Assign, frame: Frame, output: list[str]) -> None:
        self._assign(node.target, self.value(node.node, frame), frame)

    def _run_set_block(self, node: nodes.AssignBlock, frame: Frame, output: list[str]) -> None:
        self._assign(node.target, self._block_value(node, frame), frame)

    def _run_filter_block(self, node: nodes.FilterBlock, frame: Frame, output: list[str]) -> None:
        output.append(self.concatenate([self._block_value(node, frame)]))

    def _block_value(self, node: nodes.AssignBlock | nodes.FilterBlock, frame: Frame) -> Any:
        inner = frame.inner()
        parts: list[str] = []
        self._write(node.body, inner, parts)
        text = self.concatenate(parts)
        return self.filtered(node.filter, inner, text) if node.filter else text

    def _run_do(self, node: nodes.ExprStmt, frame: Frame, output: list[str]) -> None:
        self.value(node.node, frame)

    def _run_macro(self, node: nodes.Macro, frame: Frame, output: list[str]) -> None:
        frame.names[node.name] = Macro(node, frame)

    def _run_call_block(self, node: nodes.CallBlock, frame: Frame, output: list[str]) -> None:
        function = self.callee(node.call, frame)
        arguments = self.arguments(node.call, frame)
        arguments.named["caller"] = Macro(node, frame)
        output.append(self.concatenate([self.invoke(function, arguments, frame)]))

    def _run_with(self, node: nodes.With, frame: Frame, output: list[str]) -> None:
        inner = frame.inner()
        for target, given in zip(node.targets, node.values, strict=True):
            self._assign(target, self.value(given, frame), inner)
        self._write(node.body, inner, output)

    def _run_scope(self, node: nodes.Scope, frame: Frame, output: list[str]) -> None:
        self._write(node.body, frame, output)

    def _run_jump(
        self, node: nodes.Break | nodes.Continue, frame: Frame, output: list[str]
    ) -> None:
        raise _Break if isinstance(node, nodes.Break) else _Continue

    def _assign(self, target: nodes.Node, value: Any, frame: Frame) -> None:
        if isinstance(target, nodes.Name):
            if type(value) is UnknownItems:
                value = Unknown(value.label, variables=value.variables)
            frame.names[target.name] = value
        elif isinstance(target, nodes.NSRef):
            if isinstance(namespace := self.lookup(target.name, frame), JinjaNamespace):
                namespace.attributes[target.attr] = value
        elif isinstance(target, nodes.Tuple):
            values = self.items(value)
            if len(values) != len(target.items) or not has_known_length(values):
                values = [self.unknown(str(n), [value]) for n in range(len(target.items))]
            for part, item in zip(target.items, values, strict=True):
                self._assign(part, item, frame)


def unfit_arguments(macro: Macro, arguments: Arguments) -> str:
    """Why a macro cannot take them; empty if it can."""
    names, given = [parameter.name for parameter in macro.node.args], len(arguments.positional)
    if given <= len(names) and not arguments.named:
        return ""
    spare = [name for name in arguments.named if name not in (*names[given:], "caller")]
    if not arguments.is_complete or (given <= len(names) and not spare):
        return ""
    read = {node.name for node in macro.node.find_all(nodes.Name)}
    if spare and "kwargs" not in read:
        return f"gets `{spare[0]}` twice" if spare[0] in names else f"has no argument `{spare[0]}`"
    if given > len(names) and "varargs" not in read:
        return f"gets {given} arguments, and takes at most {len(names)}"
    return ""


def start_of(node: nodes.Node) -> int:
    """The offset of an expression's first word. A call's own offset is that of its bracket."""
    while isinstance(node, (nodes.Call, nodes.Getattr, nodes.Filter)) and node.node:
        node = node.node
    return node.lineno


def _current(view: Any) -> Iterator[Any]:
    """A mapping's items as they are when the loop reaches them."""
    try:
        yield from view
    except RuntimeError:  # The loop changed the mapping's size, which stops dbt too.
        return


def top_frame(package: str, *, in_model: bool = False, macro: Name | None = None) -> Frame:
    return Frame({}, package, in_model, None, macro)


_EXECUTORS: dict[type[nodes.Node], Callable[[Statements, Any, Frame, list[str]], None]] = {
    nodes.Output: Statements._run_output,
    nodes.If: Statements._run_if,
    nodes.For: Statements._run_for,
    nodes.Assign: Statements._run_set,
    nodes.AssignBlock: Statements._run_set_block,
    nodes.FilterBlock: Statements._run_filter_block,
    nodes.ExprStmt: Statements._run_do,
    nodes.Macro: Statements._run_macro,
    nodes.CallBlock: Statements._run_call_block,
    nodes.With: Statements._run_with,
    nodes.Scope: Statements._run_scope,
    nodes.Break: Statements._run_jump,
    nodes.Continue: Statements._run_jump,
}
