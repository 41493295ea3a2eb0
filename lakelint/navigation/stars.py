"""Writes out the columns of a star, where they and their order are proven.

select o.* except (note) replace (cents / 100 as cents) from orders o
select o.id, cents / 100 as cents from orders o
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lakelint.checks.context import Context
from lakelint.documents import Document, Span
from lakelint.model.jinja import JINJA_TAG
from lakelint.model.jobs import Dialect, Job
from lakelint.model.sql_text import Excerpt, is_printed, place_of
from lakelint.model.steps import Query
from lakelint.navigation.cursor import TextCursor
from lakelint.navigation.dbt_names import DbtFile
from lakelint.navigation.finding import jobs_at
from lakelint.navigation.links import NameLinks
from lakelint.navigation.star_text import StarText, star_text
from lakelint.sql.columns import BUILT_IN
from lakelint.sql.dialects import Sight, rules_of
from lakelint.sql.lexer import double_quotes_strings
from lakelint.sql.quoting import Quoting
from lakelint.sql.relations import Field, SymbolKind
from lakelint.sql.scope import Scope
from lakelint.sql.usage import BoundStar

_LONGEST_LINE = 100


class StarExpansion(NamedTuple):
    """Replace from the start of `span` to its `end_column` on `end_line`."""

    span: Span
    text: str
    end_line: int  # Later than `span.line` only if the star's options run over several lines.


def stars_at(links: NameLinks, cursor: TextCursor) -> list[tuple[Job, Span, BoundStar]]:
    """The star under a cursor, once for each time that it is bound."""
    if not cursor.is_at_star:
        return []
    jobs = jobs_at(links, cursor, DbtFile.runs(links.graph, cursor.path))
    stars = ((job, *each) for job in jobs if job.queries for each in links.index(job).stars)
    return [(job, span, star) for job, span, star in stars if cursor.is_on(span)]


def expand_star(context: Context, path: str, line: int, column: int) -> StarExpansion | None:
    links, cursor = NameLinks(context), TextCursor(context.documents[path], line, column)
    found = {
        _expansion(cursor.document, span, star, links.graph.dialect_used(job))
        if _is_proven(job, star)
        else None
        for job, span, star in stars_at(links, cursor)
    }
    return found.pop() if len(found) == 1 else None  # Every branch of the template must agree.


def _is_proven(job: Job, star: BoundStar) -> bool:
    columns = star.relation.columns()
    keys = {field.name.lower() for field in columns if field.name and field.certain}
    main = (step for step in job.steps if isinstance(step, Query) and step.into)
    return (
        star.relation.has_positions
        and star.has_all_clauses
        and 0 < len(keys) == len(columns)
        and all(step.is_exact and step.proves_faults for step in main)
        # A string of YAML or of a template would need its own quoting.
        and not (place_of(star.at).keys or is_printed(star.at))
    )


def _expansion(
    document: Document, span: Span, star: BoundStar, dialect: Dialect
) -> StarExpansion | None:
    offset = document.line_start(span.line) + span.column - 1
    written = star_text(document.text, offset, dialect.name)
    if not written or (written.options, bool(written.qualifier)) != (
        star.options,
        star.is_qualified,
    ):
        return None
    items = [_item(field, star, written, dialect) for field in star.relation.columns()]
    if not all(items):
        return None
    before = document.text[document.line_start(span.line) : written.start]
    last = span.line + document.text.count("\n", written.start, written.end)
    end_column = written.end - document.line_start(last) + 1
    text = _laid_out(items, before, "\r\n" if "\r\n" in document.text else "\n")
    if before[-1:].isalnum():  # As in `select*from t`.
        text = f" {text}"
    if re.match(r"\w", document.text[written.end : written.end + 1]):
        text += " "
    return StarExpansion(span._replace(column=len(before) + 1, end_column=end_column), text, last)


def _item(field: Field, star: BoundStar, written: StarText, dialect: Dialect) -> str:
    """The select item for one of a star's columns; empty if none is sure to mean the same."""
    key, scope = field.name.lower(), star.scope
    if key in written.replaced:
        return written.replaced[key] if not _aliases_hide(dialect) else ""
    old, rest = written.renamed.get(key, ("", ""))
    name, key = (old, old.strip('"`').lower()) if old else (_spelled(field, dialect), key)
    qualifier = written.qualifier
    is_hidden = scope.qualified(key) is not None  # BigQuery would take it for the whole row.
    is_hidden |= key in scope.aliases and _aliases_hide(dialect)
    if not qualifier and (is_hidden or len(scope.relations) > 1):
        qualifier = _qualifier(scope, key) if key not in scope.shared else ""
    is_alone = sum(bool(relation.find(key)) for relation in scope.relations) == 1
    return (
        f"{qualifier}{name}{rest}" if name and (qualifier or (is_alone and not is_hidden)) else ""
    )


def _aliases_hide(dialect: Dialect) -> bool:
    """Whether an alias hides a column throughout its select list, as in ClickHouse."""
    return rules_of(dialect).aliases.select.inside is Sight.FIRST


def _spelled(field: Field, dialect: Dialect) -> str:
    """A column's name in SQL; empty if it is not known whether its letter case counts."""
    quoting, name = Quoting(dialect), field.name
    is_case_unknown = field.quoted is None and quoting.stored(name) != name
    if is_case_unknown or JINJA_TAG.search(name) or "\\" in name:
        return ""
    # A bare `user` may be the engine's own value, and an unknown engine may fold a bare name.
    if BUILT_IN(name.lower()) or (field.quoted and not dialect.known_name):
        opener = "`" if double_quotes_strings(dialect.name) else '"'
        return quoting.reference(name, keeps_case=bool(field.quoted), opener=opener)
    return quoting.reference(name, keeps_case=bool(field.quoted))


def _qualifier(scope: Scope, key: str) -> str:
    """The alias or CTE that has a column, with its dot; empty if SQL has no sure name for it."""
    having = [alias for alias, relation in scope.by_alias.items() if relation.find(key)]
    declared = scope.declarations.get(having[0]) if len(having) == 1 else None
    if not declared or declared.kind is SymbolKind.TABLE or not isinstance(declared.at, Excerpt):
        return ""
    if is_printed(declared.at):
        return ""
    sql, start, end = declared.at
    quotes = int(sql.text.endswith(('"', "`", "["), 0, start))
    return f"{sql.text[start - quotes : end + quotes]}."


def _laid_out(items: Sequence[str], before: str, line_end: str) -> str:
    """One line if the star shares its line and they fit; otherwise one column a line."""
    if before.strip() and len(before) + len(line := ", ".join(items)) <= _LONGEST_LINE:
        return line
    indent = re.sub(r"\S", " ", before)
    return f",{line_end}{indent}".join(items)
