"""The edited lines and settings of a file, as they are written and with secrets masked."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest

from lakelint.checks.written import masked_file, set_statements
from lakelint.findings.logic import Rewrite
from lakelint.graph.comparison import Comparison
from lakelint.model.jinja import JINJA_TAG
from lakelint.sql.lexer import code_tokens

_MOST_LINES = 5_000  # A longer file is not compared, since the time grows with the square.


class EditedText:
    def __init__(self, comparison: Comparison, moves: Mapping[str, str]) -> None:
        """`moves` gives the former path of each moved file."""
        self._base, self._head = comparison.base, comparison.head
        self._moves = moves
        self._lines: dict[str, list[Rewrite]] = {}

    def lines(self, path: str) -> list[Rewrite]:
        if path not in self._lines:
            self._lines[path] = edited_lines(*self._texts(path))
        return self._lines[path]

    def argument(self, path: str, name: str) -> list[Rewrite]:
        """The edit of a keyword argument, or of a dictionary's key, as in `tags=['a']`."""
        texts = self._texts(path)
        if path.endswith(".sql"):  # SQL itself may compare a column of that name.
            tags = (JINJA_TAG.finditer(text) for text in texts)
            texts = [" ".join(t[0] for t in own if not t[0].startswith("{#")) for own in tags]
        rewrite = Rewrite(*(_argument(text, name) for text in texts))
        return [rewrite] if rewrite.before != rewrite.after else []

    def lines_within(self, path: str, texts: Sequence[str]) -> list[Rewrite]:
        """The edited lines that are part of some texts, such as a macro before and after."""
        packed = ["".join(text.split()) for text in texts]
        return [
            line
            for line in self.lines(path)
            if all(any("".join(side.split()).rstrip(",") in t for t in packed) for side in line)
        ]

    def of_variable(self, path: str, name: str) -> list[Rewrite]:
        """The edited lines of the `set` statements of a template's variable."""
        texts = [set_statements(text).get(name, "") for text in self._texts(path)]
        return self.lines_within(path, texts)

    def _texts(self, path: str) -> list[str]:
        sides = ((self._base, self._moves.get(path, path)), (self._head, path))
        files = ((graph.revision.documents, own) for graph, own in sides)
        return [masked_file(documents[own].text, documents) for documents, own in files]


def edited_lines(before: str, after: str) -> list[Rewrite]:
    """The lines that differ in more than layout."""
    old, new = (
        [" ".join(line.split()) for line in text.splitlines() if line.strip()]
        for text in (before, after)
    )
    is_short = max(len(old), len(new)) <= _MOST_LINES
    blocks = SequenceMatcher(None, old, new).get_opcodes() if is_short else []
    return [
        Rewrite(*pair)
        for kind, start, end, new_start, new_end in blocks
        if kind != "equal"
        for pair in zip_longest(old[start:end], new[new_start:new_end], fillvalue="")
    ]


def _argument(text: str, name: str) -> str:
    if not (found := re.search(rf"""[(,{{]\s*(["']?{re.escape(name)})(?:\s*=|["']\s*:)""", text)):
        return ""
    rest, depth = text[found.start(1) :], 0
    # Jinja writes its strings and comments much as MySQL does.
    for token in code_tokens(rest, "mysql"):
        depth += (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}"))
        if depth < 0 or (not depth and token.text == ","):
            return " ".join(rest[: token.start].split())
    return ""
