"""Writes the new name as each place needs it: in the letter case of the old one, and in quotes if
the engine reserves it."""

import re
from typing import NamedTuple

from lakelint.documents import YAML_SUFFIXES
from lakelint.model.jobs import Dialect
from lakelint.renaming.draft import RenameDraft, Stretch
from lakelint.renaming.tags import tag_at
from lakelint.sql.quoting import Quoting

NO_ROOM_FOR_QUOTES = "the new name needs quotes, which cannot be written here"

_CLOSERS = {'"': '"', "`": "`", "[": "]"}
_QUOTES_A_NAME = re.compile(
    r"""\{\{-?\s*adapter\.quote\(\s*['"][^'"]*['"]\s*\)\s*-?\}\}"""
).fullmatch
_NO_YAML_STRING = re.compile(r"(?i)true|false|null|yes|no|on|off").fullmatch
_STARTS_SCALAR = re.compile(r"(?:[:-] +|[\[{,] *)$").search
_ENDS_SCALAR = re.compile(r" *(?:[,\]}]|:?(?: +#.*)?\r?$|: )", re.MULTILINE).match
_IN_DOUBLE_QUOTES = re.compile(r'(?:[:-] +|[\[{,(=] *)"(?:[^"\\]|\\.)*$').search


class NameChange(NamedTuple):
    """The two names, as they were typed."""

    old: str
    new: str

    @property
    def old_key(self) -> str:
        return self.old.lower()

    @property
    def new_key(self) -> str:
        return self.new.lower()

    def like(self, written: str) -> str:
        """The new name, in the letter case in which a place has the old one."""
        if written == self.old:
            return self.new
        cases = (str.upper, str.lower, str.capitalize, str.title)
        return next((case(self.new) for case in cases if case(written) == written), self.new)


class Speller(Quoting):
    """Writes names for one engine."""

    def __init__(self, draft: RenameDraft, names: NameChange, dialect: Dialect) -> None:
        super().__init__(dialect)
        self._draft = draft
        self._names = names

    def with_quotes(self, at: Stretch) -> Stretch:
        """A name in SQL, with any quotes or call of `adapter.quote` around it."""
        text = self._draft.text(at.path)
        if (tag := tag_at(text, at.start)) and _QUOTES_A_NAME(tag[0]):
            return Stretch(at.path, *tag.span())
        is_quoted = _CLOSERS.get(text[at.start - 1 : at.start]) == text[at.end : at.end + 1]
        return Stretch(at.path, at.start - 1, at.end + 1) if is_quoted else at

    def in_sql(self, at: Stretch, *, is_quoted: bool) -> tuple[Stretch, str]:
        """The text to replace for a name in SQL, and what takes its place."""
        written = self._draft.written(at)
        new = self._names.like(written)
        whole = self.with_quotes(at) if is_quoted else at
        if not is_quoted:
            return at, self._fitted(at, new) if self.needs_quotes(new) else self.as_text(at)
        is_folded = written == self.stored(written)
        if is_folded and whole != at and self.needs_quotes(written) and not self.needs_quotes(new):
            text = self._draft.text(at.path)
            if text[whole.start - 1] == text[whole.end : whole.end + 1] == "'" and _is_yaml(at):
                whole = Stretch(at.path, whole.start - 1, whole.end + 1)
            return whole, self._names.new if written.isupper() else new
        text = self._draft.text(at.path)
        opener, closer = text[whole.start : at.start], text[at.end : whole.end]
        return whole, opener + (self.stored(new) if is_folded else new) + closer

    def rename_in_sql(self, at: Stretch, *, is_quoted: bool = False) -> None:
        self._draft.replace(*self.in_sql(at, is_quoted=is_quoted))

    def rename_pasted(self, at: Stretch) -> None:
        """Renames a word of a setting that is pasted into SQL, and that no index has."""
        whole, text = self.with_quotes(at), self._draft.text(at.path)
        is_inner = text[whole.start] == "`" or text[whole.start - 1] == "'"
        self.rename_in_sql(at, is_quoted=whole != at and is_inner and text[whole.start] != "[")

    def as_text(self, at: Stretch) -> str:
        """The new name where no SQL is, as in a list of columns."""
        new = self._names.like(self._draft.written(at))
        return f"'{new}'" if _NO_YAML_STRING(new) and self._is_scalar(at) else new

    def rename_text(self, at: Stretch) -> None:
        self._draft.replace(at, self.as_text(at))

    def _is_scalar(self, at: Stretch) -> bool:
        """Whether a word is a whole YAML value, with no quotes."""
        text = self._draft.text(at.path)
        return bool(_is_yaml(at) and _STARTS_SCALAR(self._lead(at)) and _ENDS_SCALAR(text, at.end))

    def _lead(self, at: Stretch) -> str:
        text = self._draft.text(at.path)
        return text[max(text.rfind("\n", 0, at.start) + 1, at.start - 2000) : at.start]

    def _fitted(self, at: Stretch, new: str) -> str:
        """The name in quotes, escaped for the string or the YAML value that holds it."""
        quoted, lead = self.quoted(new), self._lead(at)
        is_data = _is_yaml(at) or at.path.endswith(".json")
        if (is_data or in_tag(self._draft, at)) and _IN_DOUBLE_QUOTES(lead):
            return quoted.replace('"', '\\"')
        if self._is_scalar(at) and lead.count("'") % 2 == 0:
            return f"'{quoted}'"
        if _is_yaml(at) and re.search(r"[:-] +$", lead):
            self._draft.block(at, NO_ROOM_FOR_QUOTES)
            return self._draft.written(at)
        return quoted


def in_tag(draft: RenameDraft, at: Stretch) -> bool:
    """Whether a place is inside a template's tag that does more than quote a name."""
    tag = tag_at(draft.text(at.path), at.start)
    return tag is not None and not _QUOTES_A_NAME(tag[0])


def _is_yaml(at: Stretch) -> bool:
    return at.path.lower().endswith(YAML_SUFFIXES)
