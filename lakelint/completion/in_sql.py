"""Completes in the SQL of a dbt file: columns, aliases and functions, or CTEs and models."""

import re
from functools import cache

from lakelint.completion import dbt_names
from lakelint.completion.cursor import MARK, EditorCursor, length, opening_quote
from lakelint.completion.offers import NO_OFFERS, Completion, CompletionKind, NameList, Offers
from lakelint.completion.probing import sightings
from lakelint.completion.scope_names import ScopeNames
from lakelint.completion.templates import expanded
from lakelint.completion.trimming import Trimming
from lakelint.formats.dbt.package import Package
from lakelint.graph.graph import Graph
from lakelint.model.jinja import JINJA_TAG
from lakelint.model.jobs import Dialect
from lakelint.sql.dialects import rules_of
from lakelint.sql.engines import NO_ENGINE, Engine, Kind, any_engine, engine_of
from lakelint.sql.lexer import TokenKind, double_quotes_strings, enclosed
from lakelint.sql.quoting import IS_PLAIN

_REST_OF_QUOTED = re.compile(r"""[\w$ ]*["`\]](?!\w)|[\w$]*""").match
_AS_REF = "{{{{ ref('{}') }}}}"


def in_sql(graph: Graph, package: Package, cursor: EditorCursor) -> Offers:
    dialect = package.dialect
    if (name := _name_at(cursor, dialect)) is None:
        return NO_OFFERS
    start, end = name
    typed = cursor.text[start : cursor.offset]
    opener = opening_quote(typed)
    found = expanded(package, cursor.path, cursor.with_mark(start, end))
    if found is None or not (trimming := Trimming(found[0], dialect)).is_name_due:
        return NO_OFFERS
    if trimming.is_called and end > start:
        return Offers(start, end, lists=[_functions(dialect, typed, of_tables=False)])
    is_using = trimming.bracket_follows == "using"
    sql = trimming.parsable()
    met = sightings(graph, package, cursor.path, sql, found[1], 1 + is_using) if sql else []
    if not met:
        return NO_OFFERS
    scope, qualifiers, is_table = met[0]
    names = ScopeNames(scope, dialect, opener)
    if is_table:
        if cursor.text[:start].rstrip().endswith("."):  # The tables of a schema are not known.
            return NO_OFFERS
        aliases = names.aliases() if rules_of(dialect).dotted_members else []
        models = dbt_names.models(package, cursor.path, form=_AS_REF)
        lists = [] if opener else [models, _functions(dialect, typed, of_tables=True)]
        return Offers(start, end, [*names.ctes(), *aliases], lists)
    if qualifiers:
        return Offers(start, end, names.after(qualifiers))
    if is_using:
        return Offers(start, end, names.shared_with(met[-1].scope))
    columns = names.columns(trimming.term_of)
    if trimming.bracket_follows in ("except", "exclude"):
        return Offers(start, end, columns)
    lists = [] if opener else [_functions(dialect, typed, of_tables=False)]
    return Offers(start, end, [*columns, *names.aliases()], lists)


def _name_at(cursor: EditorCursor, dialect: Dialect) -> tuple[int, int] | None:
    """The offsets of the name being typed, with its quotes. None in a comment or a string."""
    before = JINJA_TAG.sub(lambda tag: " " * len(tag[0]), cursor.before) + MARK
    last = enclosed(before, dialect.name)[-1:]
    if not last or last[0].end < len(before):
        start, end = cursor.word()
        return None if cursor.text[start : cursor.offset][:1].isdigit() else (start, end)
    is_string = last[0].text[0] == '"' and double_quotes_strings(dialect.name)
    if last[0].kind is TokenKind.QUOTED and not is_string and last[0].start >= cursor.line_start:
        return last[0].start, cursor.offset + length(_REST_OF_QUOTED(cursor.rest))
    return None


def _functions(dialect: Dialect, typed: str, *, of_tables: bool) -> NameList:
    """The engine's functions, in capitals if those are being typed."""
    engine = engine_of(dialect.name)
    engine = any_engine() if engine is NO_ENGINE else engine

    def describe(name: str) -> Completion:
        text = name.upper() if typed.isupper() else name
        text = engine.spellings.get(name, text).split()[0]
        kind, _, signatures = engine.function_names[name].partition("\n")[0].partition(" ")
        first, others, _ = signatures.partition(" | ")
        detail = f"{first} | ..." if others else first
        return Completion(text, CompletionKind.FUNCTION, text, detail, kind.replace("_", " "))

    return NameList(_function_names(engine, of_tables), describe)


@cache
def _function_names(engine: Engine, of_tables: bool) -> list[str]:
    """The functions that give a table, or those that give a value."""
    return [
        name
        for name, lines in engine.function_names.items()
        if IS_PLAIN(name) and not name.startswith("_")
        if any(line.startswith(Kind.TABLE.value) == of_tables for line in lines.split("\n"))
    ]
