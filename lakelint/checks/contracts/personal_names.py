"""Judges whether a column holds personal data, from the words of its name and from its type.

What a name is about comes last: `buyer_email` is an email, and `email_template` is a template.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from lakelint.checks.contracts import personal_words as vocabulary

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_a-zA-Z]+")
_LONGEST_NAME = 200
_LONGEST_PHRASE = 3
_FLAG_TYPES = ("bool", "bit")
_FRACTION_TYPES = ("float", "double", "real")
_TIME_TYPES = ("date", "time")
_FRACTIONAL_KINDS = ("a person's location", "a person's age", "biometric data")

Words = tuple[str, ...]


@lru_cache(maxsize=20_000)
def personal_kind(
    name: str, type: str, extra: frozenset[str] = frozenset(), exempt: frozenset[str] = frozenset()
) -> str | None:
    """What kind of personal data the column seems to hold, such as "a phone number"."""
    words = _words_of(name)
    type = type.strip().lower()
    if not words or type.startswith(_FLAG_TYPES) or _mentions_any(words, exempt):
        return None
    if _mentions_any(words, extra):
        return "personal data by the settings"
    if words[0] in vocabulary.NOT_A_VALUE and words[:2] != ("number", "plate"):
        return None
    kind = next(_readings(words), None)
    if kind is None or (type.startswith(_FRACTION_TYPES) and kind not in _FRACTIONAL_KINDS):
        return None
    return None if type.startswith(_TIME_TYPES) and not _may_be_a_time(kind, words) else kind


def _readings(words: Words) -> Iterator[str]:
    """Try each word as the last of the noun, for as long as those after it add nothing."""
    for end in range(len(words), 0, -1):
        for start in range(max(0, end - _LONGEST_PHRASE), end):
            phrase = "_".join(words[start:end])
            if kind := _kind_of(phrase, words[:start]):
                if _is_the_value(phrase, kind, words[end:]):
                    yield kind
                return
        last = words[end - 1]
        if last not in vocabulary.SAME_VALUE and (
            last not in vocabulary.PEOPLE or last in vocabulary.ALSO_PROGRAMS
        ):
            return


def _kind_of(phrase: str, before: Words) -> str | None:
    owner = next((word for word in reversed(before) if word not in vocabulary.STYLES), "")
    if owner in vocabulary.PREPOSITIONS and not _names_an_actor(before):
        return None
    of_a_person = _is_a_person(owner) or _names_an_actor(before)
    if phrase in vocabulary.UNLESS_OF_A_THING:
        return None if _is_of_a_thing(phrase, before) else vocabulary.UNLESS_OF_A_THING[phrase]
    if phrase in vocabulary.ALONE_OR_OF_A_PERSON:
        is_plain = all(word in vocabulary.SAME_VALUE for word in before)
        return vocabulary.ALONE_OR_OF_A_PERSON[phrase] if of_a_person or is_plain else None
    if phrase in vocabulary.OF_A_PERSON:
        kind = vocabulary.OF_A_PERSON[phrase]
        is_home = owner in vocabulary.HOMES or (
            owner == "address" and not _is_of_a_thing(owner, before[:-1])
        )
        at_home = is_home and kind == "a person's location"
        return kind if at_home or (of_a_person and not _is_software(before)) else None
    return vocabulary.ALWAYS.get(phrase)


def _is_a_person(word: str) -> bool:
    """Also in the possessive, as in `fathers_name`."""
    return word in vocabulary.PEOPLE or word.removesuffix("s") in vocabulary.PEOPLE


def _is_of_a_thing(phrase: str, before: Words) -> bool:
    """The nearest owner decides: a store's address is not personal, its manager's is."""
    for word in reversed(before):
        if _is_a_person(word) or word in vocabulary.HOMES:
            return False
        if word in vocabulary.THINGS:
            return word not in vocabulary.NOT_OWNERS.get(phrase, ())
    return False


def _names_an_actor(before: Words) -> bool:
    """As in `approved_by_email`."""
    return len(before) > 1 and before[-1] == "by" and before[-2].endswith("ed")


def _is_software(before: Words) -> bool:
    return len(before) > 1 and before[-2] in vocabulary.SOFTWARE


def _is_the_value(phrase: str, kind: str, after: Words) -> bool:
    if phrase in vocabulary.REFERRED_TO and not vocabulary.POINTERS.isdisjoint(after):
        return False
    return kind == "a birth date" or vocabulary.MOMENTS.isdisjoint(after) or "expiry" in phrase


def _may_be_a_time(kind: str, words: Words) -> bool:
    return kind == "a birth date" or "expiry" in words


def _mentions_any(words: Words, phrases: frozenset[str]) -> bool:
    name = f"_{'_'.join(words)}_"
    return any(f"_{'_'.join(_words_of(phrase))}_" in name for phrase in phrases)


@lru_cache(maxsize=20_000)
def _words_of(name: str) -> Words:
    written = _WORD.findall(name[-_LONGEST_NAME:])
    words = [part for word in written for part in _unglued(word.lower()) or (word.lower(),)]
    return tuple([vocabulary.ABBREVIATIONS.get(word, word) for word in words])


@lru_cache(maxsize=20_000)
def _unglued(text: str) -> Words:
    """Split `homeaddress` into known words. `microphone` is not made of them, and gives none."""
    known = _known_words()
    if text in known:
        return (text,)
    for cut in range(min(len(text) - 2, 16), 1, -1):
        if text[:cut] in known and (rest := _unglued(text[cut:])):
            return (text[:cut], *rest)
    return ()


@cache
def _known_words() -> frozenset[str]:
    phrases = (
        *vocabulary.ALWAYS,
        *vocabulary.UNLESS_OF_A_THING,
        *vocabulary.ABBREVIATIONS,
        *vocabulary.PEOPLE,
        *vocabulary.THINGS,
        *vocabulary.SAME_VALUE,
    )
    return frozenset(word for word in "_".join(phrases).split("_") if len(word) > 1)
