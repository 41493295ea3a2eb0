"""Finds the texts that hold a word, without parsing any."""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)

# An index costs about as much as this many searches, and most runs make only a few.
_SEARCHES_BEFORE_INDEXING = 60
_WORD = re.compile(r"\w+")


class Words(Generic[Key]):
    def __init__(self, texts: Mapping[Key, str]) -> None:
        self.texts = {key: text.lower() for key, text in texts.items()}
        self._found: dict[str, list[Key]] = {}
        self._is_indexed = False

    def holding(self, name: str) -> list[Key]:
        """At least the texts that hold a name, in any letter case, and not inside a longer word."""
        word = max(_WORD.findall(name.lower()), key=len, default="")
        if not word:
            return list(self.texts)
        if not self._is_indexed and word not in self._found:
            if len(self._found) < _SEARCHES_BEFORE_INDEXING:
                self._found[word] = [k for k, text in self.texts.items() if _holds(text, word)]
            else:
                self._index()
        return self._found.get(word, [])

    def _index(self) -> None:
        self._found, self._is_indexed = defaultdict(list), True
        for key, text in self.texts.items():
            for word in set(_WORD.findall(text)):
                self._found[word].append(key)


def _holds(text: str, word: str) -> bool:
    return word in text and bool(re.search(rf"{word}(?<!\w{word})(?!\w)", text))
