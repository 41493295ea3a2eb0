"""Reads the literals that JavaScript passes to `cube` and `view`, into the shape of Cube's YAML.

Nothing is run. A value that is no literal is left out, and its place is noted.
"""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from lakelint.documents import Place
from lakelint.documents.places import Malformed
from lakelint.formats.cube.keys import NAMING_MEMBERS, Written, snake_case
from lakelint.formats.cube.script_tokens import STRING, SYMBOL, WORD, ScriptToken, tokens_of
from lakelint.formats.fields.branches import with_line_feeds
from lakelint.model.sql_text import Name

COMPUTED = "computed"  # The key of a cube's first value that is left out, and may hold SQL.

_MOST_NESTED = 100
_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")
# These are objects in JavaScript, and lists in YAML.
_BY_NAME = ("dimensions", "measures", "segments", "joins", "pre_aggregations", "granularities")
_MAY_HOLD_SQL = frozenset(
    (
        *_BY_NAME,
        *("sql", "sql_table", "filters", "case", "when", "else", "latitude", "longitude"),
        *("mask", "drill_filters", "order_by", "time_shift", "links", "url"),
        *("refresh_key", "build_range_start", "build_range_end"),
        *("refresh_range_start", "refresh_range_end"),
    )
)
# These need no quotes.
_NAMES_OTHERS = {"extends", "join_path", "includes", "excludes", "columns", *NAMING_MEMBERS}
_IS_PLAIN_VALUE = re.compile(r"-?[\d.]+|true|false|null|undefined").fullmatch
_CALLED = ("cube", "view")
_DECLARING = ("const", "let", "var")
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


class Script(NamedTuple):
    data: dict[str, list[dict[str, Any]]]  # The `cubes` and the `views`.
    unread: list[Place]  # The cubes that are given no literal at all.
    words: list[Name]  # Of the strings that are not in the data, if code works out anything.


def parse(text: str, path: str) -> Script:
    """Raises `Malformed`."""
    text = with_line_feeds(text)
    parser = _Parser(list(_around_calls(tokens_of(text))), path)
    found = parser.script()
    if found.unread or any(COMPUTED in cube for cube in found.data["cubes"]):
        strings = (t for t in tokens_of(text) if t.kind == STRING and t.start not in parser.taken)
        found.words.extend(_words_of(strings, path))
    return found


def _around_calls(tokens: Iterable[ScriptToken]) -> Iterator[ScriptToken]:
    """Keeps the calls of `cube` and `view`, and the start of each declaration.

    The rest of a file, which may be a large bundle, takes no memory.
    """
    depth, wanted, before = 0, 0, deque[ScriptToken](maxlen=2)
    for token in tokens:
        if not depth and token.text == "(" and before and before[-1].text in _CALLED:
            yield from before
            before.clear()
            depth, wanted = 1, 0
        elif depth:
            depth += (token.text in _OPENING) - (token.text in _CLOSING)
        elif token.text in _DECLARING:
            before.clear()
            wanted = len(("name", "=", "value", ";"))
        elif wanted and token.text not in (*_OPENING, *_CLOSING, *_CALLED):
            wanted -= 1
        else:
            wanted = 0
            before.append(token)
            continue
        yield token


def _words_of(strings: Iterable[ScriptToken], path: str) -> Iterable[Name]:
    """The first place of each word."""
    found: dict[str, Name] = {}
    for token in strings:
        for word in re.finditer(r"\w+", token.text):
            if word[0] not in found:
                at = Place(path, word=word[0], offset=token.start + word.start())
                found[word[0]] = Name(word[0], at)
    return found.values()


class _Parser:
    def __init__(self, tokens: list[ScriptToken], path: str) -> None:
        self._tokens = tokens
        self._path = path
        self._closing = _closing_brackets(tokens)
        self.taken: set[int] = set()  # The strings that are in the data.
        self._computed: list[int] = []
        self._constants = self._constant_strings()

    def script(self) -> Script:
        tokens, found = self._tokens, Script({"cubes": [], "views": []}, [], [])
        for index, token in enumerate(tokens):
            is_call = token.text in _CALLED and self._text(index + 1) == "("
            if is_call and self._text(index - 1) not in (".", "function"):
                variable = self._text(index - 2) if self._text(index - 1) == "=" else ""
                self._call(token.text, variable, self._items(index + 1), found)
        return found

    def _call(self, kind: str, variable: str, arguments: list[range], found: Script) -> None:
        if not 0 < len(arguments) < 3:
            return
        first, last = self._tokens[arguments[0][0]], arguments[-1]
        if self._text(last[0]) != "{" or not self._is_bracketed(last):
            is_number = first.text[0].isdigit() or self._text(last[0])[0].isdigit()
            if kind == "cube" and len(arguments) == 2 and not is_number:
                found.unread.append(self._at(first))
            return
        self._computed = []
        body = self._object(last[0], matters=True)
        is_named = len(arguments[0]) == 1 and first.kind == STRING and not first.holes
        name = self._string(first).name.text if is_named else f"at_{first.start}"
        if variable and len(arguments) == 1:  # Others extend it by the variable's name.
            name = variable
        body["name"] = Written(Name(name, self._at(first)))
        if self._computed:
            body[COMPUTED] = Written(Name(COMPUTED, self._at(self._tokens[self._computed[0]])))
        found.data[f"{kind}s"].append(body)

    def _object(self, opening: int, *, matters: bool, by_name: bool = False) -> dict[str, Any]:
        found = {}
        for item in self._items(opening):
            token = self._tokens[item[0]]
            name = token.text.strip("'\"")
            key = name if by_name else snake_case(name)
            may_hold_sql = matters and (by_name or key in _MAY_HOLD_SQL)
            if token.kind == SYMBOL or len(item) < 3 or self._text(item[1]) != ":":
                # A spread, a computed key, a method or a shorthand.
                if may_hold_sql or (matters and token.kind == SYMBOL):
                    self._computed.append(item[0])
            elif (value := self._value(item[2:], "" if by_name else key, may_hold_sql)) is not None:
                if by_name and isinstance(value, dict):
                    value["name"] = Written(Name(name, self._at(token)))
                found[key] = value
        return found

    def _value(self, value: range, key: str, matters: bool, *, is_item: bool = False) -> Any:
        if self._text((end := self._closing.get(value[0], value[0])) + 1) == "=>":
            value = range(end + 2, value.stop) or value
        tokens = self._tokens[value.start : value.stop] if not self._is_bracketed(value) else []
        if not tokens and self._text(value[0]) == "{":
            found = self._object(value[0], matters=matters, by_name=key in _BY_NAME)
            return list(found.values()) if key in _BY_NAME else found
        if not tokens and self._text(value[0]) == "[":
            return [self._value(item, key, matters, is_item=True) for item in self._items(value[0])]
        if len(tokens) == 1 and tokens[0].kind == STRING:
            return self._string(tokens[0])
        if len(tokens) == 1 and tokens[0].text in self._constants:
            return self._string(self._constants[tokens[0].text])
        text = "".join(token.text for token in tokens)
        # `dimensions: [a]` names a member, while `dimensions: a` is worked out by code.
        names_other = key in _NAMES_OTHERS and (is_item or key not in _BY_NAME)
        if names_other and tokens and all(t.kind == WORD or t.text == "." for t in tokens):
            return Written(Name(text, self._at(tokens[0])))
        if _IS_PLAIN_VALUE(text):
            return None
        if matters or key == "extends":
            self._computed.append(value[0])
        return None

    def _constant_strings(self) -> dict[str, ScriptToken]:
        """Those of `const name = 'text';`, where nothing else is declared with that name."""
        tokens = self._tokens
        declared = [n + 1 for n, token in enumerate(tokens[:-3]) if token.text in _DECLARING]
        counts = Counter(tokens[n].text for n in declared)
        return {
            tokens[n].text: tokens[n + 2]
            for n in declared
            if (self._text(n - 1), self._text(n + 1), tokens[n + 2].kind) == ("const", "=", STRING)
            if counts[tokens[n].text] == 1 and self._text(n + 3) in (";", *_CALLED, *_DECLARING)
        }

    def _string(self, token: ScriptToken) -> Written:
        """`${a}` becomes `{ a}`, which is how YAML refers to a member."""
        self.taken.add(token.start)
        characters = list(token.text)
        for start, _ in token.holes:
            characters[start - token.start : start - token.start + 2] = "{ "
        quotes: set[str] = set()

        def unescaped(escape: re.Match[str]) -> str:
            if escape[1] not in "`'\"":
                return "  " if escape[1] in "nrt \n" else escape[0]
            quotes.symmetric_difference_update(escape[1])  # The space goes outside the quotes.
            return f" {escape[1]}" if escape[1] in quotes else f"{escape[1]} "

        text = _ESCAPE.sub(unescaped, "".join(characters[1:-1]))
        return Written(Name(text, Place(self._path, offset=token.start + 1)))

    def _items(self, opening: int) -> list[range]:
        """What a pair of brackets holds, split at its commas."""
        found, start, end = [], opening + 1, self._closing[opening]
        index = start
        while index <= end:
            if index == end or self._text(index) == ",":
                found.append(range(start, index))
                start = index + 1
            index = self._closing.get(index, index) + 1
        return [item for item in found if item]

    def _is_bracketed(self, value: range) -> bool:
        return self._closing.get(value[0]) == value[-1]

    def _text(self, index: int) -> str:
        return self._tokens[index].text if 0 <= index < len(self._tokens) else ""

    def _at(self, token: ScriptToken) -> Place:
        return Place(self._path, offset=token.start)


def _closing_brackets(tokens: list[ScriptToken]) -> dict[int, int]:
    """The index of each, by that of its opening one."""
    found, open = {}, []
    for index, token in enumerate(tokens):
        if token.text in _OPENING:
            open.append(index)
            if len(open) > _MOST_NESTED:
                raise Malformed("the nesting is too deep", token.start)
        elif token.text in _CLOSING:
            if not open or tokens[open[-1]].text != _OPENING[_CLOSING.index(token.text)]:
                raise Malformed(f"this {token.text} closes nothing", token.start)
            found[open.pop()] = index
    if open:
        raise Malformed(f"this {tokens[open[-1]].text} is never closed", tokens[open[-1]].start)
    return found
