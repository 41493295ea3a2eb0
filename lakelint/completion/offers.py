"""What completion gives, and how the names are narrowed to those that fit the typed letters."""

import re
from collections.abc import Callable, Collection, Sequence
from enum import Enum
from typing import NamedTuple

from lakelint.completion.cursor import EditorCursor, opening_quote
from lakelint.documents import Span

# Of one long list, such as the models. An editor asks again as more is typed.
MOST_NAMES = 200


class CompletionKind(Enum):
    COLUMN = "column"
    ALIAS = "alias"  # Of a table.
    CTE = "cte"
    FUNCTION = "function"
    MODEL = "model"  # Or a seed or a snapshot.
    SOURCE = "source"  # Or one of its tables.
    MACRO = "macro"
    PACKAGE = "package"
    VARIABLE = "variable"


class Completion(NamedTuple):
    name: str
    kind: CompletionKind
    text: str  # What to write: the name, with any qualifier and quotes that it needs.
    detail: str = ""  # A column's type, or the parameters of a function or a macro.
    owner: str = ""  # A column's table, or the package of a model or a macro.


class Completions(NamedTuple):
    items: Sequence[Completion]  # The likeliest kind first.
    replaces: Span  # The word at the cursor, with any quotes of SQL. It may be empty.
    is_complete: bool = True  # False if names were left out, so typing on may give others.
    quote: str = ""  # The quote that `replaces` starts with, if any.


class NameList(NamedTuple):
    """Names that may be very many. Only those that are offered are described."""

    names: Collection[str]
    describe: Callable[[str], Completion]


class Offers(NamedTuple):
    """All that fits between two offsets, whatever is typed there."""

    start: int
    end: int
    items: Sequence[Completion] = ()
    lists: Sequence[NameList] = ()

    def for_cursor(self, cursor: EditorCursor, line: int) -> Completions:
        start, end = (cursor.offset, cursor.offset) if self is NO_OFFERS else self[:2]
        written = cursor.text[start : cursor.offset]
        quote = opening_quote(written)
        typed = written.removeprefix(quote).lower()
        fits = _has_letters(typed)
        items = [item for item in self.items if fits(item.name)]
        is_complete = True
        for names, describe in self.lists:
            fitting = sorted(filter(fits, names) if typed else names)
            if typed:
                fitting.sort(
                    key=lambda name: (not name.lower().startswith(typed), typed not in name)
                )
            items += map(describe, fitting[:MOST_NAMES])
            is_complete &= len(fitting) <= MOST_NAMES
        first = cursor.line_start - 1
        replaces = Span(cursor.path, line, start - first, end - first)
        return Completions(items, replaces, is_complete, quote)


NO_OFFERS = Offers(0, 0)


def _has_letters(typed: str) -> Callable[[str], object]:
    """Tests whether a name has the typed letters in their order, as editors do."""
    letters = map(re.escape, typed)
    return re.compile("".join(f"[^{each}]*{each}" for each in letters), re.IGNORECASE).match
