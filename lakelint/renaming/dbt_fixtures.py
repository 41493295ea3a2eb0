"""Edits the fixtures of a dbt unit test, in all three of their formats.

    given: [{input: this, format: sql, rows: select 1 as amt}]

The index has only some fixtures, since the others prove nothing about a model's columns.
"""

import re
from collections.abc import Collection, Iterator

from lakelint.cache.revision import Revision
from lakelint.documents.node import Node
from lakelint.formats.dbt.project import file_named
from lakelint.renaming.draft import RenameDraft, Stretch, word_pattern
from lakelint.renaming.spelling import Speller
from lakelint.sql.lexer import TokenKind, blanked

OF_ALL_VERSIONS = "the unit test may be of a version of the model that keeps the old name"

_REF = re.compile(r"""['"](\w+)['"]\s*(?:,\s*v\w*\s*=\s*['"]?([\w.]+)['"]?\s*)?\)""").search


class UnitTestFixtures:
    def __init__(
        self, draft: RenameDraft, speller: Speller, key: str, revision: Revision, folder: str
    ) -> None:
        """`folder` is that of the test's project."""
        self._draft, self._speller, self._key = draft, speller, key
        self._revision, self._folder = revision, folder

    def edit(self, test: Node, renamed: Collection[str]) -> None:
        """`renamed` are the labels of the models whose column gets the new name."""
        model = test["model"].text
        has_versions = any(label.startswith(f"{model}.v") for label in renamed)
        for fixture in (*test["given"].items(), test["expect"]):
            label = _label(fixture["input"].text, model)
            for at in self._words(fixture):
                if label == model and has_versions:
                    self._draft.block(at, OF_ALL_VERSIONS)
                elif label in renamed and fixture["format"].word == "sql":
                    self._speller.rename_in_sql(at, is_quoted=self._speller.with_quotes(at) != at)
                elif label in renamed:
                    self._speller.rename_text(at)

    def _words(self, fixture: Node) -> Iterator[Stretch]:
        """The places at which a fixture names the column."""
        draft, key, rows = self._draft, self._key, fixture["rows"]
        if fixture["format"].word not in ("csv", "sql"):
            cells = (cell for row in rows.items() for cell in row.members())
            yield from filter(None, (draft.key_of(c) for c in cells if c.key.lower() == key))
            return
        name = fixture["fixture"].text
        path = name and file_named(self._revision, self._folder, "fixtures", name)
        text = draft.text(path) if path else rows.text
        places = draft.words(path, key) if path else draft.words_in(rows, key)
        if fixture["format"].word == "sql":
            code = blanked(text, TokenKind.COMMENT, TokenKind.STRING)
        else:
            code = text[: len(text) - len(text.lstrip().partition("\n")[2])].ljust(len(text))
        found = word_pattern(key).finditer(text)
        for at, word in zip(places, found, strict=False):
            is_call = code[word.end() : word.end() + 1] == "(" or code[: word.start()].endswith(
                "::"
            )
            if code[word.start()] != " " and not is_call:
                yield at


def _label(call: str, model: str) -> str:
    """The model that a fixture has rows for. With no call, or with `this`, it is the tested one."""
    if "(" not in call:
        return model
    found = _REF(call) if "ref" in call.partition("(")[0] else None
    return ".v".join(filter(None, found.groups())) if found else ""
