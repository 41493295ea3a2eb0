"""Finds SQL whose values depend on what a column is called.

    select to_json(o) from orders o

The name of each column of `orders` becomes a key of the JSON. Such a job has to go on seeing the
old name.
"""

import re
from collections.abc import Collection, Iterator

from lakelint.graph.compiled import Output
from lakelint.model.jobs import Job
from lakelint.model.sql_text import Spot
from lakelint.renaming.draft import RenameDraft, Stretch
from lakelint.renaming.spelling import NameChange
from lakelint.renaming.stars import closing
from lakelint.sql.index import Index
from lakelint.sql.lexer import TokenKind, blanked
from lakelint.sql.relations import Field, Origin
from lakelint.sql.scope import WHOLE_ROW
from lakelint.sql.sources import NATURAL_JOIN

BY_NAME = "its SQL picks columns by a pattern of their names"
BECOMES_A_VALUE = "UNPIVOT turns the column's name into a value"
NAMES_A_MEMBER = "a struct's member is named after the column"
NAMES_A_COLUMN = "a column with no alias is named after an expression that has this one"

_PIVOT = re.compile(r"(?i)\bpivot\b").search
_READS_NAMES = (WHOLE_ROW, NATURAL_JOIN)
_BY_PATTERN = re.compile(
    r"(?i)\bcolumns\s*\((?!\s*\*\s*\))|\*\s+(?:not\s+)?(?:i?like|glob|similar)\b"
)
_SIMPLE_PATTERN = re.compile(r"\s*'([\w^$|]*(?:\.\*[\w^$|]*){0,2})'\s*\)").match
_KEEPS_NAMES = re.compile(r"(?i)\b(?:unpivot|as\s+struct|struct(?:_pack)?\s*\()").search
_UNPIVOT = re.compile(r"(?i)\bunpivot\b\s*(?:(?:in|ex)clude\s+nulls\s*)?(\()?")
_STRUCT = re.compile(r"(?i)\bstruct(?:_pack)?\s*\(")


class NameSensitivity:
    def __init__(self, job: Job, index: Index, draft: RenameDraft, dialect: str) -> None:
        self._draft = draft
        self._index = index
        self._dialect = dialect
        self._whole_rows = [use for use in index.uses if use.origin.doubt in _READS_NAMES]
        self._queries = job.queries
        # Columns inside such a job had better keep their names.
        self.applies = bool(self._whole_rows) or any(_KEEPS_NAMES(q.text) for q in self._queries)

    def of_sources(self, sources: Collection[int], names: NameChange) -> Iterator[str]:
        """The reasons why the job would see the new name of a column of some sources."""
        key = names.old_key
        for origin in (use.origin for use in self._whole_rows):
            is_seen = origin.source in sources and not origin.path and key not in origin.hidden
            if is_seen and (origin.doubt != NATURAL_JOIN or self._may_be_shared(names)):
                yield origin.doubt
        for sql in self._queries if sources else ():
            patterns = (
                _BY_PATTERN.finditer(self._code(sql.text)) if _BY_PATTERN.search(sql.text) else ()
            )
            for found in patterns:
                simple = _SIMPLE_PATTERN(sql.text, found.end())
                if not simple or any(re.search(simple[1], name, re.IGNORECASE) for name in names):
                    yield BY_NAME

    def _may_be_shared(self, names: NameChange) -> bool:
        """Whether several tables of some join may have a column of either name."""
        scopes = {each.scope: None for each in self._index.references if each.scope}
        keys = (names.old_key, names.new_key)
        return any(
            sum(any(each.find(key) or each.presence(key) for key in keys) for each in tables) > 1
            for scope in scopes
            for tables in (scope.by_alias.values(), scope.relations)
        ) or any(names.old_key in scope.shared for scope in scopes)

    def of_output(self, output: Output, sources: Collection[int], key: str) -> str:
        """Why one of a table's names would change, as the engine makes it from an expression."""
        unnamed = [
            field.origins
            for result in self._index.results
            if result.is_main
            for field in result.relation.parts
            if isinstance(field, Field) and _is_made_up(field)
        ]
        if any(_PIVOT(sql.text) for sql in self._queries):
            unnamed.append(output.unknown or ())
        used = (each for origins in unnamed for each in origins if each.path[:1] == (key,))
        return NAMES_A_COLUMN if any(origin.source in sources for origin in used) else ""

    def of_own_column(self, origins: Collection[Origin]) -> Iterator[tuple[Spot, str]]:
        """The places that may see the new name of a column that the job makes from `origins`."""
        made_from = {origin[:2] for origin in origins}
        uses = (use for use in self._whole_rows if use.origin.path and use.origin[:2] in made_from)
        yield from ((use.at, use.origin.doubt) for use in uses)

    def of_word(self, at: Stretch) -> str:
        """Why writing another name at a place changes a value; empty if it does not."""
        if not self.applies:
            return ""
        code = self._code(self._draft.text(at.path))
        for found in _UNPIVOT.finditer(code, 0, at.start):
            if not found[1] or at.start < closing(code, found.end()):
                return BECOMES_A_VALUE
        for found in _STRUCT.finditer(code, 0, at.start):
            inside = code[found.end() : at.start]
            is_argument = at.start < closing(code, found.end()) and inside.count(
                "("
            ) == inside.count(")")
            is_whole = re.search(r"(?:^|,)[\s\w.\"`]*$", inside) and re.match(
                r'["`]?\s*[,)]', code[at.end :]
            )
            if is_argument and is_whole:
                return NAMES_A_MEMBER
        return ""

    def _code(self, text: str) -> str:
        return blanked(text, TokenKind.COMMENT, TokenKind.STRING, dialect=self._dialect)


def _is_made_up(field: Field) -> bool:
    return not field.name or not (field.certain or field.quoted is not None or field.starred)
