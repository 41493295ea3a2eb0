"""Parses LookML into blocks whose values know their offsets.

A parameter is `key: value`, `key: name { ... }`, `key: [items]`, or `key: code ;;`.
"""

import re

from lakelint.documents import Place
from lakelint.documents.places import Malformed
from lakelint.formats.fields.branches import with_line_feeds
from lakelint.formats.lookml.blocks import LookmlBlock
from lakelint.model.sql_text import Name

_MOST_NESTED = 100
_BLANK = r"\s*(?:#[^\n]*\s*)*"
_WORD = r"""[^\s:{}\[\],"#;\0]+"""
_TOKEN = re.compile(
    rf"""{_BLANK}(?P<token>(?P<word>{_WORD})(?P<colon>\s*:)?"""
    r"""|"(?P<quoted>[^"\\]*(?:\\.[^"\\]*)*)"|.|\Z)""",
    re.DOTALL,
)
_BLANKS = re.compile(rf"{_BLANK}(?P<brace>\{{)?").match
_TAKES_CODE = ("sql", "html", "expression")  # The starts of such keys.
_END_OF_CODE = re.compile(";;+")  # The SQL may end in a semicolon of its own.
_PROBLEMS = {"": "a block is never closed", ";": "a lone `;`", '"': "the quote is never closed"}


def parse(text: str, path: str) -> LookmlBlock:
    """Raises `Malformed`."""
    parser = _Parser(with_line_feeds(text), path)
    return parser.block(Name("", Place(path, offset=0)), depth=0)


class _Parser:
    def __init__(self, text: str, path: str) -> None:
        self._text = text
        self._path = path
        self._position = 0

    def block(self, name: Name, depth: int) -> LookmlBlock:
        """Reads parameters up to the closing brace, or at depth 0 to the end of the file."""
        if depth > _MOST_NESTED:
            raise Malformed("the nesting is too deep", self._position - 1)
        parameters: dict[str, list[Name | LookmlBlock]] = {}
        while (token := self._next())["colon"]:
            key = token["word"]
            if not key.startswith(_TAKES_CODE):
                parameters.setdefault(key, []).extend(self._values(token, depth))
            elif key == "sql_step":
                parameters.setdefault(key, []).append(self._code())
            else:  # If it is set twice, the last counts.
                parameters[key] = [self._code()]
        if token["token"] == ("}" if depth else ""):
            return LookmlBlock(name, parameters)
        if not depth and token["token"] in ("}", "\0"):
            raise Malformed("there is text after the last block", token.start("token"))
        raise self._unexpected(token)

    def _values(self, key: re.Match[str], depth: int) -> list[Name | LookmlBlock]:
        token = self._next()
        if token["token"] == "{":
            return [self.block(self._name(key)._replace(text=""), depth + 1)]
        if token["token"] == "[":
            return self._items()
        if token["colon"]:
            raise Malformed(f"`{key['word']}` has no value", key.start("token"))
        name, rest = self._name(token), _BLANKS(self._text, self._position)
        assert rest
        if rest["brace"]:
            self._position = rest.end()
            return [self.block(name, depth + 1)]
        return [name]

    def _items(self) -> list[Name | LookmlBlock]:
        """The items of a list. Of a pair such as `status: "open"`, that is the key: a field."""
        items: list[Name | LookmlBlock] = []
        while (token := self._next())["token"] != "]":
            if token["token"] != ",":
                items.append(self._name(token))
            if token["colon"]:
                self._name(self._next())
        return items

    def _code(self) -> Name:
        start = self._position
        if not (end := _END_OF_CODE.search(self._text, start)):
            raise Malformed("the SQL does not end in `;;`", start)
        self._position, code = end.end(), self._text[start : end.end() - len(";;")]
        return Name(code.strip(), Place(self._path, offset=start + len(code) - len(code.lstrip())))

    def _name(self, token: re.Match[str]) -> Name:
        kind = "word" if token["word"] else "quoted"
        if token[kind] is None:
            raise self._unexpected(token)
        return Name(token[kind], Place(self._path, offset=token.start(kind)))

    def _next(self) -> re.Match[str]:
        token = _TOKEN.match(self._text, self._position)
        assert token
        self._position = token.end()
        return token

    def _unexpected(self, token: re.Match[str]) -> Malformed:
        reason = _PROBLEMS.get(token["token"], "this is not a `key: value` or a block")
        return Malformed(reason, token.start("token"))
