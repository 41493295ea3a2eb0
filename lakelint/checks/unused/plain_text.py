"""What code says of tables when it can only be searched as text.

    QUERY = "select grade from marts.picks"

This may read `picks.grade`. Any other mention of `picks`, as in `export("picks")`, may read all
of its columns, and so may a text that has a star.
"""

import re
from collections import Counter
from collections.abc import Iterator

from lakelint.model.holes import HOLE

_WORDS = re.compile(r"\w+").findall
_ESCAPED_BLANK = re.compile(r"\\[nrt]")
_PART = rf"""(?:[\w$"`\[\]{HOLE}-]|\{{\{{[^{{}}]{{0,200}}\}}\}}|\$?\{{\w*\}})+"""
_AFTER_FROM = re.compile(rf"(?i)\b(?:from|join)\s+((?:{_PART}\.)*)[\"`\[]?(\w+)").findall
# A name with a placeholder beside an underscore, such as `dim_{name}` or `${shop}_sales`.
_FILLED = r"(?:\$?\{\{?[^{}\n]{0,80}\}\}?|\$\w+\b|%s)"
_BUILT = re.compile(rf"(?:\b[A-Za-z]\w*_{_FILLED}|{_FILLED}_[A-Za-z])(?:\w|{_FILLED})*").findall
_JOINED = re.compile(r"""\b([A-Za-z]\w*_)["']\s*(?:\+|\|\|)""").findall
# A star that does not multiply, a list of columns that code builds, or a query with no SELECT.
_STAR = re.compile(
    r"""(?ix) (?<!count\() \* \s* (?: [,;)"'] | -- | /\* | $
                                 | (?:from|except|exclude|replace|rename|ilike|into)\b )
    | \bselect\s+(?:distinct\s+)?(?: [{$%] | ["']\s*(?:[+.]\s|\n) ) | ,\s*\$?\{\w+\}
    | \b(?:lakelint_)?columns\s*\( | (?:^|[("'])\s*from\b"""
).search


def has_star(sql: str) -> bool:
    """Whether some SQL may select columns without naming them."""
    return bool(_STAR(sql))


def queried_names(sql: str) -> Iterator[tuple[str, str]]:
    """The qualifier, and the lower-cased last part, of each name after FROM or JOIN."""
    return ((qualifier, name.lower()) for qualifier, name in _AFTER_FROM(sql))


def words_in(text: str) -> list[str]:
    return _WORDS(_ESCAPED_BLANK.sub(" ", text).lower())


class PlainText:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.words = Counter(words_in(text))
        text = _ESCAPED_BLANK.sub(" ", text)
        built = (*(re.sub(_FILLED, "*", name) for name in _BUILT(text)), *_JOINED(text))
        self.patterns = {name.lower() if "*" in name else f"{name.lower()}*" for name in built}
        # How often each name is that of a table in a query which names its columns.
        self._queried = Counter[str]()
        if "select" in self.words and not has_star(text):
            self._queried.update(name for _, name in queried_names(text))

    def names(self, name: str) -> bool:
        return all(word in self.words for word in words_in(name))

    def may_read_all_of(self, table: str) -> bool:
        return not 0 < self.words[table] <= self._queried[table]
