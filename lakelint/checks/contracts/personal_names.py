"""Judges whether a column holds personal data, from the words of its name and from its type.

What a name is about comes last: `buyer_email` is an email, and `email_template` is a template. A
last word that is not known clears a noun only if that noun is also a topic: `email_digest` is not
personal, and `ssn_legacy` is.
"""

from collections.abc import Iterator
from functools import lru_cache

from lakelint.checks.contracts import personal_words as vocabulary
from lakelint.checks.contracts.name_words import Words, words_of

_LONGEST_PHRASE = 3
_FLAG_TYPES = ("bool", "bit")
_FRACTION_TYPES = ("float", "double", "real")
_NUMBER_TYPES = ("int", "long", "bigint", "smallint", "tinyint", "num", "decimal", *_FRACTION_TYPES)
_TIME_TYPES = ("date", "time")
_FRACTIONAL_KINDS = ("a person's location", "a person's age", "biometric data")
_TEXT_KINDS = ("a person's name", "an email address")
_CATEGORY_KINDS = ("a protected characteristic", "health data")


@lru_cache(maxsize=20_000)
def personal_kind(
    name: str, type: str, extra: frozenset[str] = frozenset(), exempt: frozenset[str] = frozenset()
) -> str | None:
    """What kind of personal data the column seems to hold, such as "a phone number"."""
    words = words_of(name)
    type = type.strip().lower()
    if not words or type.startswith(_FLAG_TYPES) or _mentions_any(words, exempt):
        return None
    if _mentions_any(words, extra):
        return "personal data by the settings"
    if words[0] in vocabulary.NOT_A_VALUE and words[:2] != ("number", "plate"):
        return None
    is_numeric = type.startswith(_NUMBER_TYPES)
    kind = next(_readings(words, is_numeric), None)
    if is_numeric and (kind in _TEXT_KINDS or _is_plural(name, words)):
        return None  # It counts them.
    if kind is None or (type.startswith(_FRACTION_TYPES) and kind not in _FRACTIONAL_KINDS):
        return None
    return None if type.startswith(_TIME_TYPES) and not _may_be_a_time(kind, words) else kind


def _readings(words: Words, is_numeric: bool) -> Iterator[str]:
    """The kind of each noun that the words after it leave as the value, from the right."""
    for end in range(len(words), 0, -1):
        for start in range(max(0, end - _LONGEST_PHRASE), end):
            phrase, before, after = "_".join(words[start:end]), words[:start], words[end:]
            if after[:1] == ("of",):  # `name_of_customer` is `customer_name`.
                before, after = (*before, *after[1:]), ()
            if kind := _kind_of(phrase, before):
                unknown = _unknown_words(phrase, kind, after)
                if unknown is not None and (
                    not unknown or (not is_numeric and _is_unmistakable(phrase, before, unknown))
                ):
                    yield kind
                break


def _unknown_words(phrase: str, kind: str, after: Words) -> Words | None:
    """Of the words after a noun. None if one makes the name about something else."""
    if "for" in after and phrase not in vocabulary.ALONE_OR_OF_A_PERSON:
        after = after[: after.index("for")]  # The rest says what the value is used for.
    unknown: list[str] = []
    for word in after:
        if word in vocabulary.POINTERS and (unknown or phrase in vocabulary.REFERRED_TO):
            return None
        if word in vocabulary.MOMENTS and not _may_be_a_time(kind, tuple(phrase.split("_"))):
            return None
        if word in vocabulary.SAME_VALUE or (len(word) == 1 and phrase != "name"):
            continue
        if word in vocabulary.PEOPLE and word not in vocabulary.ALSO_PROGRAMS:
            continue
        if word in vocabulary.CATEGORY_WORDS and kind in _CATEGORY_KINDS and phrase != "race":
            continue
        if _is_another_subject(word):
            return None
        unknown.append(word)
    return tuple(unknown)


def _is_another_subject(word: str) -> bool:
    """A participle, as in `ssn_verified`, makes a flag."""
    others = (vocabulary.ATTRIBUTES, vocabulary.THINGS, vocabulary.NOT_A_VALUE, vocabulary.POINTERS)
    return word.endswith("ed") or any(word in each or word[:-1] in each for each in others)


def _is_unmistakable(phrase: str, before: Words, unknown: Words) -> bool:
    """Whether words that are not known leave the noun personal, as in `ssn_legacy`.

    A topic such as `email` starts many names of other things, so it needs a person too.
    """
    if phrase in vocabulary.TOPICS or phrase in vocabulary.ALONE_OR_OF_A_PERSON:
        return len(unknown) == 1 and bool(before) and before[-1] in vocabulary.PEOPLE
    return len(unknown) <= (1 if phrase in vocabulary.OF_A_PERSON else 2)


def _kind_of(phrase: str, before: Words) -> str | None:
    owner = next((word for word in reversed(before) if word not in vocabulary.STYLES), "")
    if owner in vocabulary.PREPOSITIONS and not _names_an_actor(before):
        return None
    of_a_person = owner in vocabulary.PEOPLE or _names_an_actor(before)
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


def _is_of_a_thing(phrase: str, before: Words) -> bool:
    """The nearest owner decides: a store's address is not personal, its manager's is."""
    for word in reversed(before):
        if word in vocabulary.PEOPLE or word in vocabulary.HOMES:
            return False
        if word in vocabulary.THINGS:
            return word not in vocabulary.NOT_OWNERS.get(phrase, ())
    return False


def _names_an_actor(before: Words) -> bool:
    """As in `approved_by_email`, `assigned_to_name` and `reports_to_name`."""
    if len(before) < 2 or before[-1] not in ("by", "to"):
        return False
    return before[-2].endswith("ed") or before[-2:] in vocabulary.ACTORS


def _is_software(before: Words) -> bool:
    return len(before) > 1 and before[-2] in vocabulary.SOFTWARE


def _is_plural(name: str, words: Words) -> bool:
    return name.lower().endswith((f"{words[-1]}s", f"{words[-1]}es"))


def _may_be_a_time(kind: str, words: Words) -> bool:
    return kind == "a birth date" or "expiry" in words


def _mentions_any(words: Words, phrases: frozenset[str]) -> bool:
    name = f"_{'_'.join(words)}_"
    return any(f"_{'_'.join(words_of(phrase))}_" in name for phrase in phrases)
