"""Reads JSON, and finds a key path in its text."""

import json
import re
from collections.abc import Hashable
from typing import Any

from lakelint.documents.places import KeyPath, Malformed

_decode = json.JSONDecoder().raw_decode
_SEPARATORS = re.compile(r"[\s,:]*")


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise Malformed(error.msg.removesuffix(" at").lower(), error.pos) from None
    except RecursionError:
        raise Malformed("the nesting is too deep", 0) from None
    except ValueError:
        raise Malformed("a number has too many digits", 0) from None


class JsonOffsets:
    """Scans only the containers on the way to a key, each once."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._members: dict[int, dict[Hashable, tuple[int, int]]] = {}

    def find(self, keys: KeyPath) -> int:
        """The offset of the deepest key or item of the path that exists."""
        start = value = self._skip(0)
        for key in keys:
            if value not in self._members:
                self._members[value] = self._scan(value)
            if key not in self._members[value]:
                break
            start, value = self._members[value][key]
        return start

    def _scan(self, opening: int) -> dict[Hashable, tuple[int, int]]:
        text = self._text
        members: dict[Hashable, tuple[int, int]] = {}
        if text[opening] not in "{[":
            return members
        start = self._skip(opening + 1)
        while text[start] not in "}]":
            key, value = len(members), start
            if text[opening] == "{":
                key, end = _decode(text, start)
                value = self._skip(end)
            members[key] = (start, value)
            start = self._skip(_decode(text, value)[1])
        return members

    def _skip(self, offset: int) -> int:
        match = _SEPARATORS.match(self._text, offset)
        assert match
        return match.end()
