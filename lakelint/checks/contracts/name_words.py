"""Splits a column's name into whole, singular words of the vocabulary of PII-001."""

import re
from functools import cache, lru_cache

from lakelint.checks.contracts import personal_words as vocabulary

Words = tuple[str, ...]

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_a-zA-Z]+")
_CUSTOM_FIELD = re.compile(r"__p?c$", re.IGNORECASE)  # Salesforce's suffix.
_LONGEST_NAME = 200
_LONGEST_WORD = 16
# No common word ends in one of these, so it can be cut from letters that are not known.
_DISTINCT_NOUN = re.compile(
    r"(?!is|has|num|total|voic)(.{3,}?)"
    r"((?:email|address|ethnicity|birthda|(?:first|last|middle)name|phonen|zipcode|postalcode).*)"
)


@lru_cache(maxsize=20_000)
def words_of(name: str) -> Words:
    written = _WORD.findall(_CUSTOM_FIELD.sub("", name[-_LONGEST_NAME:]))
    words = [part for word in written for part in _split(word.lower())]
    return tuple([vocabulary.ABBREVIATIONS.get(word, word) for word in words])


def _split(text: str) -> Words:
    if words := _known_parts(text):
        return words
    match = _DISTINCT_NOUN.fullmatch(text)
    return (match[1], *noun) if match and (noun := _known_parts(match[2])) else (text,)


@lru_cache(maxsize=20_000)
def _known_parts(text: str) -> Words:
    """Split `homeaddresses` into known words. `microphone` is not made of them, and gives none."""
    known = _known_words()
    for word in (text, text.removesuffix("s"), text.removesuffix("es")):
        if word in known and (word == text or len(word) > 2):
            return (word,)
    for cut in range(min(len(text) - 2, _LONGEST_WORD), 1, -1):
        if text[:cut] in known and (rest := _known_parts(text[cut:])):
            return (text[:cut], *rest)
    return ()


@cache
def _known_words() -> frozenset[str]:
    phrases = (
        *vocabulary.ALWAYS,
        *vocabulary.UNLESS_OF_A_THING,
        *vocabulary.ALONE_OR_OF_A_PERSON,
        *vocabulary.OF_A_PERSON,
        *vocabulary.ABBREVIATIONS,
        *vocabulary.PEOPLE,
        *vocabulary.THINGS,
        *vocabulary.SAME_VALUE,
        *vocabulary.ATTRIBUTES,
        *("is", "has", "bill", "ship", "mailing"),
    )
    return frozenset(word for word in "_".join(phrases).split("_") if len(word) > 1)
