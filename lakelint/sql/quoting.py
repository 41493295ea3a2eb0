"""Writes a name as an engine needs it.

    select "order", "Net price" from sales

The first name is reserved and the second has a space. BigQuery takes backticks for both.
"""

import re

from lakelint.model.jobs import Basis, Dialect
from lakelint.sql.dialects import rules_of
from lakelint.sql.engines import engine_of
from lakelint.sql.lexer import double_quotes_strings
from lakelint.sql.mentions import RESERVED

IS_PLAIN = re.compile(r"[^\W\d]\w*").fullmatch


class Quoting:
    def __init__(self, dialect: Dialect) -> None:
        self._rules = rules_of(dialect._replace(basis=Basis.STATED))
        # Where the engine is not known, PostgreSQL's reserved words stand for the standard's.
        self._engine = engine_of(dialect.name or "postgres")
        self._quote = "`" if double_quotes_strings(dialect.name) else '"'

    def needs_quotes(self, name: str) -> bool:
        roles = self._engine.roles_refused(name.lower())
        return (
            not IS_PLAIN(name) or name.lower() in RESERVED or bool({"column", "alias"} & {*roles})
        )

    def quoted(self, name: str) -> str:
        """A name as SQL has to write it."""
        return f"{self._quote}{self.stored(name)}{self._quote}" if self.needs_quotes(name) else name

    def stored(self, name: str) -> str:
        """The spelling that means the same in quotes as the name does without."""
        is_folded = self._rules.upper_cases_names or self._rules.proves_case
        return self._rules.fold(name) if is_folded else name

    def reference(self, name: str, *, keeps_case: bool = False, opener: str = "") -> str:
        """How SQL reads an existing name. With an `opener`, it is in those quotes in any case."""
        stored = name if keeps_case or not IS_PLAIN(name) else self.stored(name)
        if not (opener or self.needs_quotes(name) or stored != self.stored(name)):
            return name
        opener = opener or self._quote
        closer = "]" if opener == "[" else opener
        return opener + stored.replace(closer, closer * 2) + closer
