"""Picks places in a project's files at random. It works on text, so any format can be edited."""

import re
from typing import NamedTuple

_TOKEN = re.compile(r"'[^'\n]*'|\{%.*?%\}|\w+|\S")
_SELECT = re.compile(r"\bselect\s+(?:distinct\s+(?:on \(\w+\) )?)?", re.IGNORECASE)
_SQL_BLOCK = re.compile(r"^( *)sql: \|\n((?:\1 .*\n)+)", re.MULTILINE)
_ALIASED = re.compile(r"(.*\S)\s+as\s+(\w+)|((?:\w+\.)?([a-z]\w*))", re.IGNORECASE | re.DOTALL)


class NoPlace(Exception):
    """The project has nothing that this edit applies to."""


class Span(NamedTuple):
    path: str
    start: int
    end: int
    text: str

    @property
    def parts(self):
        """The expression and the name of an item of a select list, if it has a name."""
        found = _ALIASED.fullmatch(self.text)
        return found and (found[1] or found[3], found[2] or found[4])


class Editor:
    def __init__(self, rng, files, tables):
        """`tables` has the columns of each table."""
        self.rng, self.files, self.tables = rng, dict(files), tables
        self.columns = sorted({column for columns in tables.values() for column in columns})

    def pick(self, choices):
        if not (choices := list(choices)):
            raise NoPlace
        return self.rng.choice(choices)

    def paths(self, pattern=r"(models|tests|macros|contracts|pipelines)/"):
        return [path for path in self.files if re.match(pattern, path)]

    def replace(self, span, text):
        old = self.files[span.path]
        self.files[span.path] = old[: span.start] + text + old[span.end :]

    def whole(self, *pattern):
        return [Span(p, 0, len(self.files[p]), self.files[p]) for p in self.paths(*pattern)]

    def queries(self):
        found = self.whole(r"(models|tests)/.*\.sql")
        for path in self.paths():
            found += [Span(path, *m.span(2), m[2]) for m in _SQL_BLOCK.finditer(self.files[path])]
        return found

    def find(self, pattern, within=None):
        """Each match in the SQL, or in other spans. If the pattern has a group, only that."""
        return [
            Span(span.path, span.start + m.start(g), span.start + m.end(g), m[g])
            for span in (self.queries() if within is None else within)
            for m in re.finditer(pattern, span.text, re.IGNORECASE | re.MULTILINE)
            for g in [m.lastindex or 0]
        ]

    def swap(self, pattern, text, within=None):
        """Replace one match. `text` may hold `{}` for what was there."""
        span = self.pick(self.find(pattern, within))
        self.replace(span, text.replace("{}", span.text))

    def rename(self, old, new, paths):
        for path in paths:
            self.files[path] = re.sub(rf"\b{old}\b", new, self.files[path])

    def select_lists(self):
        """The items of each select list that no Jinja statement builds."""
        found = (
            list(_items(query, select.end()))
            for query in self.queries()
            for select in _SELECT.finditer(query.text)
        )
        return [items for items in found if items and not any("{%" in i.text for i in items)]

    def named_item(self):
        return self.pick(item for items in self.select_lists() for item in items if item.parts)

    def reads_outside_data(self, path):
        """No file says which columns a source has, so nothing can judge a new name for one."""
        return "source('" in self.files[path] or "landing/" in self.files[path]


def _items(query, start):
    depth, end = 0, start
    for token in _TOKEN.finditer(query.text, start):
        word = token[0].lower()
        if depth == 0 and word in (",", "from", ")", "union"):
            if text := query.text[start:end].lstrip():
                yield Span(query.path, query.start + end - len(text), query.start + end, text)
            if word != ",":
                return
            start = token.end()
        depth += (word in ("(", "[", "{")) - (word in (")", "]", "}"))
        end = token.end()
