"""The names that can be written at a place in a dbt project's files.

    select o.| from {{ ref('orders') }} o

A made-up name takes the place of the cursor, `|`. The template is mended and expanded
(`templates.py`), its SQL is cut down to what decides the scope (`brackets.py`, `trimming.py`), and
the binder runs until it meets that name (`probing.py`). No graph is built, and no job is kept.
"""

from lakelint.checks.context import Context
from lakelint.completion.cursor import EditorCursor
from lakelint.completion.dbt_names import package_of
from lakelint.completion.in_jinja import in_jinja, open_tag
from lakelint.completion.in_properties import in_properties
from lakelint.completion.in_sql import in_sql
from lakelint.completion.offers import NO_OFFERS, Completion, CompletionKind, Completions
from lakelint.documents import Span

__all__ = ["Completion", "CompletionKind", "Completions", "complete"]


def complete(context: Context, path: str, line: int, column: int) -> Completions:
    """What fits before the character at a line and a column, which count as in `Span`."""
    offers, graph = NO_OFFERS, context.graph
    if (package := package_of(graph, path)) is None:
        return Completions([], Span(path, line, column, column))
    cursor = EditorCursor.at(context.documents[path], line, column)
    if package.project.kind_of(path) == "properties" or path == package.project.path:
        offers = in_properties(graph, package, cursor)
    elif ".sql" in path.rpartition("/")[2].lower():
        tag = open_tag(cursor.before)
        offers = in_sql(graph, package, cursor) if tag is None else in_jinja(package, cursor, tag)
    return offers.for_cursor(cursor, line)
