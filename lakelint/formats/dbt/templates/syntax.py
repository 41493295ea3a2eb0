"""Parses Jinja with jinja2, so that each node's `lineno` is a character offset instead."""

from collections.abc import Iterator
from functools import lru_cache

from jinja2 import Environment, TemplateSyntaxError, nodes
from jinja2.ext import Extension
from jinja2.lexer import TokenStream
from jinja2.parser import Parser

from lakelint.documents.places import Malformed


class _DbtTags(Extension):
    tags = {"snapshot", "test"}  # noqa: RUF012

    def parse(self, parser: Parser) -> nodes.Node:
        """A generic test is a macro, and a snapshot block is just its body."""
        tag = next(parser.stream)
        name = parser.stream.expect("name").value
        macro = nodes.Macro(name, [], [], [], lineno=tag.lineno)
        if parser.stream.current.test("lparen"):
            parser.parse_signature(macro)
        macro.body = parser.parse_statements((f"name:end{tag.value}",), drop_needle=True)
        return macro if tag.value == "test" else nodes.Scope(macro.body, lineno=tag.lineno)


_ENVIRONMENT = Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols", _DbtTags])


@lru_cache(maxsize=512)
def parse_template(source: str) -> list[nodes.Node]:
    """The statements of a template, or `Malformed`."""
    # The lexer would shorten CRLF, and so shift every later offset.
    source = source.replace("\r\n", " \n").replace("\r", "\n")
    reached = 0

    def tokens() -> Iterator[tuple[int, str, str]]:
        nonlocal reached
        for _, kind, value in _ENVIRONMENT.lexer.tokeniter(source, None):
            start = source.find(value, reached)
            reached = start + len(value)
            yield start, kind, value

    parser = Parser(_ENVIRONMENT, "")
    try:
        parser.stream = TokenStream(_ENVIRONMENT.lexer.wrap(tokens()), None, None)
        return parser.parse().body
    except TemplateSyntaxError as error:
        cause = (error.message or "").partition(". ")[0].rstrip(".")
    except RecursionError:
        cause = "the nesting is too deep"
    except ValueError:
        cause = "a number has too many digits"
    raise Malformed(cause[:1].lower() + cause[1:], max(reached - 1, 0))
