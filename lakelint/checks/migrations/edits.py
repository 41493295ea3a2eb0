"""Finds the edit that a database misses if it has run a migration already."""

from itertools import zip_longest

from lakelint.documents import Document
from lakelint.formats.migrations import tools
from lakelint.formats.migrations.sections import up_sections
from lakelint.formats.migrations.tokens import significant_tokens
from lakelint.formats.migrations.tools import Tool

_Words = list[tuple[str, int]]  # Each with its offset.


def first_edit(old: Document, new: Document, tool: Tool, dialect: str) -> int | None:
    """The offset, in `new`, of the first edit that matters to the tool; None if none does."""
    if tool.has_checksums:
        return _first_difference(_lines(old.text), _lines(new.text))
    before, after = _by_changeset(old, dialect), _by_changeset(new, dialect)
    is_whole_file = tool != tools.LIQUIBASE  # Liquibase runs a changeset that is new to a file.
    names = {**before, **after} if is_whole_file else [name for name in before if name in after]
    found = (_first_difference(before.get(name, []), after.get(name, [])) for name in names)
    return next((offset for offset in found if offset is not None), None)


def _lines(text: str) -> _Words:
    found, offset = [], 0
    for line in text.splitlines(keepends=True):
        found.append((line.rstrip("\r\n"), offset))
        offset += len(line)
    return found


def _by_changeset(document: Document, dialect: str) -> dict[str, _Words]:
    """The tokens that run once. A file with no changesets has them all under the empty name."""
    found: dict[str, _Words] = {}
    text = document.text.replace("\r", "\n")
    for section in up_sections(document.path, text, dialect):
        if not section.is_repeatable:
            found.setdefault(section.changeset, []).extend(
                (token.upper or " ".join(token.text.split()), token.start)
                for token in significant_tokens(text, dialect, section.start, section.end)
            )
    return found


def _first_difference(old: _Words, new: _Words) -> int | None:
    end = ("", new[-1][1] if new else 0)
    pairs = zip_longest(old, new, fillvalue=end)
    return next((offset for (was, _), (now, offset) in pairs if was != now), None)
