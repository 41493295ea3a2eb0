"""Renames a column that no word names, since a star passes it on.

    select * rename (amt as amount) from {{ ref('orders') }}
    select ... from (select * rename (amount as amt) from {{ ref('orders') }}) as orders

The first form gives a table's column the new name. The second *pins* a source: the job goes on
seeing the old name, for a query that matches columns by name. Renaming back takes both away.
"""

import re

from lakelint.renaming.draft import RenameDraft, Stretch
from lakelint.renaming.spelling import NameChange, Speller
from lakelint.renaming.tags import tag_at
from lakelint.sql.lexer import TokenKind, blanked
from lakelint.sql.mentions import RESERVED
from lakelint.sql.schemas import Schema

_RENAMES = ("duckdb", "snowflake")
_EXCEPTS = ("bigquery", "databricks", "clickhouse")
_NAME = r'"?\w+"?'
_OPTION = re.compile(
    rf"(?i)\s*\b(exclude|except|replace|rename)\b\s*(?:\((?!\s*select\b)|{_NAME})"
).match
_ALIAS = re.compile(r"(?i)\s+(?:as\s+)?([\w\"`]+)").match
_LAST_STAR = re.compile(r"(?i)\)\s*select\s+(\*)\s+from\s+\w+\s*$").search
_PIN_START = "(select * rename ("
_PIN_END = re.compile(r"\) from (\{\{[^{}]*\}\}|[\w.]+)\)(?: as (\w+))?").match
_STARTS_A_CLAUSE = RESERVED | {"anti", "semi", "natural", "asof", "window", "pivot", "unpivot"}


class Stars:
    def __init__(
        self, draft: RenameDraft, names: NameChange, speller: Speller, dialect: str
    ) -> None:
        self._draft = draft
        self._old, self._new = map(speller.quoted, names)
        self._key = names.old_key
        self._speller = speller
        self._dialect = dialect

    def last_in(self, path: str) -> Stretch | None:
        """The star of a model that ends in `select * from final`, if the engine can edit one."""
        text = self._draft.text(path)
        code = (
            blanked(text[-2000:], TokenKind.COMMENT) if self._dialect in _RENAMES + _EXCEPTS else ""
        )
        if not (found := _LAST_STAR(code)):
            return None
        start = len(text) - len(code) + found.start(1)
        return Stretch(path, start, start + 1)

    def rename(self, star: Stretch) -> bool:
        """Has a star give the column under the new name. False if the engine has no way."""
        text = self._draft.text(star.path)
        if text[star.start : star.start + 1] != "*":
            return False
        code = blanked(text, TokenKind.COMMENT, TokenKind.STRING, dialect=self._dialect)
        end, options = star.start + 1, {}
        while option := _OPTION(code, end):
            end = closing(code, option.end()) if option[0].endswith("(") else option.end()
            options[option[1].lower()] = end
        pair = f"{self._old} as {self._new}"
        if self._dialect in _RENAMES and "rename" in options:
            self._draft.insert(star.path, options["rename"] - 1, f", {pair}")
        elif self._dialect in _RENAMES:
            self._draft.insert(star.path, end, f" rename ({pair})")
        elif self._dialect in _EXCEPTS and "replace" not in options:
            table = re.search(r"[\w`]+\.$|$", text[max(star.start - 200, 0) : star.start])
            item = f"), {table[0] if table else ''}{pair}"
            if options:
                self._draft.replace(Stretch(star.path, end - 1, end), f", {self._old}{item}")
            else:
                self._draft.insert(star.path, end, f" except ({self._old}{item}")
        else:
            return False
        return True

    def pin(self, table: Stretch, schema: Schema, name: str) -> bool:
        """Puts a subquery with the old name in the place of a table. False if there is no way."""
        text, pair = self._draft.text(table.path), f"{self._new} as {self._old}"
        start, end = tag.span() if (tag := tag_at(text, table.start)) else table[1:]
        if not re.search(r"(?i)(?:\bfrom|\bjoin|pivot|,)\s*$", text[max(start - 200, 0) : start]):
            return False
        if self._dialect in _RENAMES:
            items = f"* rename ({pair})"
        elif not schema.others and all(each.certain for each in schema.columns.values()):
            quoted = self._speller.quoted
            columns = schema.columns.items()
            items = ", ".join(pair if k == self._key else quoted(c.name) for k, c in columns)
        else:
            return False
        alias = _ALIAS(text, end)
        has_alias = alias and alias[1].lower() not in _STARTS_A_CLAUSE
        self._draft.insert(table.path, start, f"(select {items} from ")
        self._draft.insert(table.path, end, ")" if has_alias else f") as {name}")
        return True

    def has_pin(self, path: str) -> bool:
        """Whether an earlier rename has pinned the column, so that the job sees another name."""
        return f"{_PIN_START}{self._old} as " in self._draft.text(path)

    def undo(self, pair: Stretch) -> bool:
        """Takes away a star's `old as new` whose names are now equal. False if it is no star's."""
        text, (path, start, end) = self._draft.text(pair.path), pair
        lead = text[max(start - 2000, 0) : start]
        if lead.endswith(_PIN_START) and (rest := _PIN_END(text, end)):
            is_added = rest[2] and re.search(rf"\b{rest[2]}\b", rest[1])
            self._draft.replace(Stretch(path, start - len(_PIN_START), rest.start(1)), "")
            self._draft.replace(
                Stretch(path, rest.end(1), rest.end() if is_added else rest.end(1) + 1), ""
            )
            return True
        if not (opener := re.search(r"(?i)\s*\brename\s*(\([^()]*)?$", lead)):
            return False
        before, after = re.search(r",\s*$", lead), re.compile(r"\s*,\s*|\s*\)").match(text, end)
        if opener[1] and before:
            start -= len(before[0])
        elif opener[1] and after and "," in after[0]:
            end = after.end()
        else:
            start, end = start - len(opener[0]), after.end() if opener[1] and after else end
        self._draft.replace(Stretch(path, start, end), "")
        return True


def closing(code: str, start: int) -> int:
    """The offset after the bracket that closes the one before `start`."""
    depth = 1
    for bracket in re.compile(r"[()]").finditer(code, start):
        depth += 1 if bracket[0] == "(" else -1
        if not depth:
            return bracket.end()
    return len(code)
