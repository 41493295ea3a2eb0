"""The edited lines and settings of a file, as they are written and with secrets masked."""

import re
from difflib import SequenceMatcher
from itertools import zip_longest

from lakelint.checks.written import masked_file
from lakelint.findings.logic import Rewrite
from lakelint.graph.comparison import Comparison
from lakelint.sql.lexer import code_tokens

_MOST_LINES = 5_000  # A longer file is not compared, since the time grows with the square.


class EditedText:
    def __init__(self, comparison: Comparison) -> None:
        self._graphs = comparison.base, comparison.head
        self._lines: dict[str, list[Rewrite]] = {}

    def lines(self, path: str) -> list[Rewrite]:
        """The lines that differ in more than layout."""
        if path not in self._lines:
            old, new = (
                [" ".join(line.split()) for line in text.splitlines() if line.strip()]
                for text in self._texts(path)
            )
            is_short = max(len(old), len(new)) <= _MOST_LINES
            blocks = SequenceMatcher(None, old, new).get_opcodes() if is_short else []
            self._lines[path] = [
                Rewrite(*pair)
                for kind, start, end, new_start, new_end in blocks
                if kind != "equal"
                for pair in zip_longest(old[start:end], new[new_start:new_end], fillvalue="")
            ]
        return self._lines[path]

    def argument(self, path: str, name: str) -> list[Rewrite]:
        """The edit of a keyword argument, such as `materialized='view'`, if there is one."""
        rewrite = Rewrite(*(_argument(text, name) for text in self._texts(path)))
        return [rewrite] if rewrite.before != rewrite.after else []

    def entries(self, path: str, name: str) -> list[Rewrite]:
        """The edited lines of a YAML file that set a key."""
        sets = re.compile(rf"\+?{re.escape(name)} ?:").match
        found = (Rewrite(*(s if sets(s) else "" for s in line)) for line in self.lines(path))
        return [rewrite for rewrite in found if any(rewrite)]

    def _texts(self, path: str) -> list[str]:
        return [masked_file(graph.revision.documents[path].text) for graph in self._graphs]


def _argument(text: str, name: str) -> str:
    if not (found := re.search(rf"[(,]\s*({re.escape(name)})\s*=", text)):
        return ""
    rest, depth = text[found.start(1) :], 0
    # Jinja writes its strings and comments much as MySQL does.
    for token in code_tokens(rest, "mysql"):
        depth += (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}"))
        if depth < 0 or (not depth and token.text == ","):
            return " ".join(rest[: token.start].split())
    return ""
