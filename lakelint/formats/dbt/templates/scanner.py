"""Splits a template into the tokens that jinja2's parser takes, each with its offset.

jinja2's own lexer gives lines and no offsets, and takes three times as long. The forms of names,
literals and operators are still jinja2's, and the tests compare the two lexers.
"""

import re
from collections.abc import Generator, Iterator

from jinja2 import TemplateSyntaxError, lexer
from jinja2.lexer import Lexer, Token, name_re  # type: ignore[attr-defined]

_OPENING = re.compile(r"\{(?:(?P<raw>%[-+]?\s*raw\s*(?:-%\}\s*|%\}))|[{%#][-+]?)").search
_END_OF_BLOCK = r"-%\}\s*|\+?%\}"
_END_OF_RAW = re.compile(rf"\{{%[-+]?\s*endraw\s*(?:{_END_OF_BLOCK})").search
_END_OF_COMMENT = re.compile(r"-#\}\s*|#\}").search
_TAGS = {
    "{{": ("variable_begin", "variable_end", re.compile(r"-\}\}\s*|\}\}").match),
    "{%": ("block_begin", "block_end", re.compile(_END_OF_BLOCK).match),
}
_NEXT_IN_TAG = re.compile(
    rf"\s*(?:(?P<operator>{lexer.operator_re.pattern})"
    rf"|(?=\d)(?ix:(?P<float>{lexer.float_re.pattern})|(?P<integer>{lexer.integer_re.pattern}))"
    rf"|(?P<name>{name_re.pattern})|(?P<string>(?s:{lexer.string_re.pattern}))|)"
).match
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Scanner:
    """Gives tokens as the parser asks for them, so that the first fault in the text is raised."""

    def __init__(self, source: str, converter: Lexer) -> None:
        """Each line of `source` ends in LF. `converter` works out the values of literals."""
        self.reached = 0  # The offset up to which the text has been read.
        self._source = source.removesuffix("\n")
        self._converter = converter

    def __iter__(self) -> Iterator[Token]:
        source, done = self._source, 0
        while opening := _OPENING(source, done):
            yield from self._text_before(opening, done)
            done = self.reached = opening.end()
            if opening[0][:2] in _TAGS and not opening["raw"]:
                done = yield from self._tag(opening)
            elif closing := (_END_OF_RAW if opening["raw"] else _END_OF_COMMENT)(source, done):
                if opening["raw"]:
                    yield from self._text_before(closing, done)
                done = self.reached = closing.end()
            elif done < len(source):
                unclosed = "raw directive" if opening["raw"] else "comment tag"
                raise TemplateSyntaxError(f"Missing end of {unclosed}", 0)
        if done < len(source):
            self.reached = len(source)
            yield Token(done, "data", source[done:])

    def _text_before(self, tag: re.Match[str], start: int) -> list[Token]:
        text = self._source[start : tag.start()]
        if tag[0][2:3] == "-":
            text = text.rstrip()
        self.reached = start + len(text)
        return [Token(start, "data", text)] if text else []

    def _tag(self, opening: re.Match[str]) -> Generator[Token, None, int]:
        """The tokens of a `{{ }}` or `{% %}` tag. Returns the offset after it."""
        begin_kind, end_kind, end_at = _TAGS[opening[0][:2]]
        yield Token(opening.start(), begin_kind, opening[0])
        source, done = self._source, opening.end()
        closers: list[str] = []
        while (found := _NEXT_IN_TAG(source, done)) and (kind := found.lastgroup):
            start, done = found.span(kind)
            text = found[kind]
            if kind != "operator":
                self.reached = done
                if kind == "name" and text.isidentifier():
                    yield Token(start, kind, text)
                else:
                    yield from self._converter.wrap([(start, kind, text)])
                continue
            if text in _CLOSERS:
                closers.append(_CLOSERS[text])
            elif not closers and (end := end_at(source, start)):
                self.reached = end.end()
                yield Token(start, end_kind, end[0])
                return end.end()
            elif text in (")", "]", "}") and text != (expected := closers and closers.pop()):
                self.reached = start
                advice = f", expected '{expected}'" if expected else ""
                raise TemplateSyntaxError(f"unexpected '{text}'{advice}", 0)
            self.reached = done
            yield Token(start, lexer.operators[text], text)
        done = self.reached = found.end() if found else done
        if done < len(source):
            raise TemplateSyntaxError(f"unexpected char {source[done]!r} at {done}", 0)
        return done
