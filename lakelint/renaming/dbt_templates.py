"""Deals with the words of a dbt template that have a column's name, and that no index has.

    {{ config(merge_exclude_columns=['amt']) }}
    select {{ dbt_utils.star(ref('orders'), except=['amt']) }} from {{ ref('orders') }}

These two are edited. A word whose meaning cannot be told is an obstacle.
"""

import re
from collections.abc import Collection, Iterator, Sequence

from lakelint.documents import Span
from lakelint.model.jinja import JINJA_STRING
from lakelint.model.jobs import Job
from lakelint.renaming.dbt_columns import IN_SETTING, OF_COLUMNS, OF_NO_COLUMN
from lakelint.renaming.draft import RenameDraft, Stretch
from lakelint.renaming.spelling import Speller
from lakelint.renaming.stars import closing
from lakelint.renaming.tags import tag_at, without_tags
from lakelint.sql.lexer import TokenKind, blanked

IN_TEMPLATE = "the template has the name where lakelint cannot tell what it means"
NOT_REACHED = "the name is in a branch of the template that lakelint does not follow"

_STRING = re.compile(JINJA_STRING, re.DOTALL)
_KEYWORD = re.compile(r"""(\w+)\s*=(?!=)|['"](\w+)['"]\s*:""")
_NAMES_NO_COLUMN = re.compile(
    r"""\b(?:(?:ref|source)\s*\(\s*(?:['"][^'"]*['"]\s*,\s*)?|(?:var|env_var|doc|log)\s*\(\s*)['"][^'"]*$"""
).search
_LISTS_COLUMNS = re.compile(r"\b(?:star|union_relations|get_filtered_columns_in_relation)\s*\(")
_TABLE_CALL = re.compile(r"""\b(?:ref|source)\s*\((?:\s*['"][^'"]*['"]\s*,)?\s*['"](\w+)['"]""")


class TemplateWords:
    def __init__(
        self, draft: RenameDraft, speller: Speller, inputs: Collection[str], *, is_renamed: bool
    ) -> None:
        """`inputs` are the models read whose column gets the new name; `is_renamed`, its own."""
        self._draft, self._speller = draft, speller
        self._inputs, self._is_renamed = inputs, is_renamed

    def edit(self, jobs: Sequence[Job], key: str, bound: Collection[Span]) -> None:
        """Goes through the file of some jobs, but for the places that are `bound` in their SQL."""
        draft, path = self._draft, jobs[0].path
        known = {draft.stretch(span).start for span in bound if span.path == path}
        words = (at for at in draft.words(path, key) if at.start not in known)
        text, printed = draft.text(path), list(_printed(jobs))
        dialect = jobs[0].dialect.known_name
        sql = blanked(without_tags(text), TokenKind.COMMENT, TokenKind.STRING, dialect=dialect)
        for at in [each for each in words if not draft.is_edited(each)]:
            is_printed = any(start <= at.start < end for start, end in printed)
            if (tag := tag_at(text, at.start)) and not tag[0].startswith("{#"):
                self._in_tag(at, tag, is_printed=is_printed)
            elif sql[at.start] != " " and not is_printed:
                draft.block(at, NOT_REACHED)

    def _in_tag(self, at: Stretch, tag: re.Match[str], *, is_printed: bool) -> None:
        text = self._draft.text(at.path)
        strings = _STRING.finditer(text, tag.start(), tag.end())
        string = next((each for each in strings if each.start() < at.start < each.end()), None)
        if not string or _NAMES_NO_COLUMN(text, tag.start(), at.start):
            return
        if re.match(r"\{\{-?\s*config\s*\(", tag[0]):
            if self._is_renamed:
                self._in_config(at, text[tag.start() : string.start()], string)
            return
        for call in _LISTS_COLUMNS.finditer(text, tag.start(), at.start):
            if tables := _TABLE_CALL.findall(text, call.end(), closing(text, call.end())):
                if any(table in self._inputs for table in tables):
                    self._speller.rename_text(at)
                return
        if not is_printed or _LISTS_COLUMNS.search(tag[0]):
            self._draft.block(at, IN_TEMPLATE)

    def _in_config(self, at: Stretch, lead: str, string: re.Match[str]) -> None:
        """`lead` is the call of `config` up to the string that has the name."""

        def only_keys(each: re.Match[str]) -> str:
            return each[0] if lead[each.end() : each.end() + 20].lstrip()[:1] == ":" else "''"

        found = _KEYWORD.findall(_STRING.sub(only_keys, lead)) or [("", "")]
        setting = next((keyword for keyword, _ in reversed(found) if keyword), found[0][1])
        code = blanked(without_tags(string[0][1:-1]), TokenKind.STRING)
        if code[at.start - string.start() - 1] == " ":
            return
        if setting.endswith("_hook"):
            if re.search(r"\bthis\b", string[0]) and not _TABLE_CALL.search(string[0]):
                self._speller.rename_pasted(at)
        elif setting == "column_types":
            self._speller.rename_text(at)
        elif setting in OF_COLUMNS and found[-1][1] not in OF_NO_COLUMN:
            self._speller.rename_pasted(at)
        elif setting not in OF_COLUMNS | OF_NO_COLUMN:
            self._draft.block(at, IN_SETTING)


def _printed(jobs: Sequence[Job]) -> Iterator[tuple[int, int]]:
    """The stretches of a template that come out in the SQL of its jobs."""
    for sql in (sql for job in jobs for sql in job.queries):
        ends = [*(piece.start for piece in sql.pieces[1:]), len(sql.text)]
        for piece, end in zip(sql.pieces, ends, strict=False):
            if piece.verbatim and not piece.written:
                yield piece.offset, piece.offset + end - piece.start
