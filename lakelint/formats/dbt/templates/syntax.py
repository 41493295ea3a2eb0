"""Parses Jinja with jinja2, so that each node's `lineno` is a character offset instead."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from jinja2 import Environment, TemplateSyntaxError, nodes
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream
from jinja2.parser import Parser

from lakelint.documents.places import Malformed
from lakelint.formats.dbt.templates.text import Text, joined, written


class _DbtTags(Extension):
    tags = {"snapshot", "test", "materialization"}  # noqa: RUF012

    def parse(self, parser: Parser) -> nodes.Node:
        """A generic test is a macro, and any other block is just its body."""
        tag = next(parser.stream)
        name = parser.stream.expect("name").value
        macro = nodes.Macro(name, [], [], [], lineno=tag.lineno)
        if parser.stream.current.test("lparen"):
            parser.parse_signature(macro)
        while tag.value == "materialization" and parser.stream.skip_if("comma"):
            parser.parse_expression()  # Such as `default`, or `adapter = 'duckdb'`.
            if parser.stream.skip_if("assign"):
                parser.parse_expression()
        macro.body = parser.parse_statements((f"name:end{tag.value}",), drop_needle=True)
        return macro if tag.value == "test" else nodes.Scope(macro.body, lineno=tag.lineno)


class _Parser(Parser):
    """Most expressions are one operand, which need not pass down through every level of operators.

    So the first operand is parsed at once. If more follows, it is put back as a single token.
    """

    def parse_expression(self, with_condexpr: bool = True) -> nodes.Expr:
        stream, first = self.stream, self.stream.current
        if first.value != "not":
            operand = super().parse_unary()
            if stream.current.type in _ENDS_AN_EXPRESSION:
                return operand
            self._put_back = operand, stream.current
            stream.current = Token(first.lineno, _OPERAND, "")
        return super().parse_expression(with_condexpr)

    def parse_assign_target(self, *args: Any, **kwargs: Any) -> Any:
        """dbt lets a macro's parameter have a type, as in `places: int = 2`. It is skipped."""
        target = super().parse_assign_target(*args, **kwargs)
        if kwargs.get("name_only") and self.stream.skip_if("colon"):
            self.parse_postfix(self.parse_primary())
        return target

    def parse_unary(self, with_filter: bool = True) -> nodes.Expr:
        if self.stream.current.type != _OPERAND:
            return super().parse_unary(with_filter)
        operand, self.stream.current = self._put_back
        return operand


_OPERAND = "operand"
_ENDS_AN_EXPRESSION = frozenset(
    ("comma", "colon", "rparen", "rbracket", "rbrace", "variable_end", "block_end")
)
_ENVIRONMENT = Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols", _DbtTags])
_LEXER = _ENVIRONMENT.lexer


@lru_cache(maxsize=2048)  # Several projects may each read the models of one package.
def parse_template(source: str) -> list[nodes.Node]:
    """The statements of a template, or `Malformed`."""
    # The lexer reads CRLF as one character. These are the offsets, in its text, that follow one.
    shortened = [found.end() - n for n, found in enumerate(re.finditer("\r\n", source), 1)]
    source = source.replace("\r\n", "\n").replace("\r", "\n")
    reached = 0

    def tokens() -> Iterator[tuple[int, str, str]]:
        nonlocal reached
        for _, kind, value in _LEXER.tokeniter(source, None):
            start = source.find(value, reached)
            reached = start + len(value)
            if kind != "whitespace":
                yield start + bisect_right(shortened, start) if shortened else start, kind, value

    parser = _Parser(_ENVIRONMENT, "")
    try:
        parser.stream = TokenStream(_LEXER.wrap(tokens()), None, None)
        template = nodes.Template(parser.subparse())
        if shortened:
            _place_lines(template, {end + n for n, end in enumerate(shortened, 1)})
        return template.body
    except TemplateSyntaxError as error:
        cause = (error.message or "").partition(". ")[0].rstrip(".")
    except RecursionError:
        cause = "the nesting is too deep"
    except ValueError:
        cause = "a number has too many digits"
    offset = max(reached - 1, 0)
    raise Malformed(cause[:1].lower() + cause[1:], offset + bisect_right(shortened, offset))


def parameters_of(source: str) -> list[str] | None:
    """The names that a macro takes. None if it takes any, or cannot be parsed."""
    try:
        macro = parse_template(source)[0]
    except Malformed:
        return None
    if not isinstance(macro, nodes.Macro) or "kwargs" in source:
        return None
    return [parameter.name for parameter in macro.args]


def _place_lines(template: nodes.Template, after_crlf: set[int]) -> None:
    """Gives each line of each literal its own offset, since the literal has lost its CRs."""

    def placed(text: str, offset: int) -> Text:
        lines = []
        for line in text.splitlines(keepends=True):
            lines.append(written(line, offset))
            offset += len(line)
            if offset + 1 in after_crlf:
                offset += 1
        return joined(lines, offset)

    for data in template.find_all(nodes.TemplateData):
        data.data = placed(data.data, data.lineno)
    for constant in template.find_all(nodes.Const):
        if isinstance(constant.value, str):
            constant.value = placed(constant.value, constant.lineno + 1)
