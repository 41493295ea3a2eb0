"""Finds the templates that read each table of a list which only a run can give.

    {% for node in graph.nodes.values() %} select * from {{ node.relation_name }} {% endfor %}

A list from dbt's graph or the warehouse's catalog may hold any table. A list from another query
may hold any name that a seed has in its rows.
"""

import re
from collections.abc import Iterator, Sequence

from lakelint.formats.dbt.uses.built_names import ANY_NAME, built_names
from lakelint.formats.dbt.uses.files import QUERY_KINDS, ProjectFile
from lakelint.tree.external import is_installed

_LISTS_TABLES = re.compile(
    r"""(?ix) \bgraph \W{1,3} (?:get\W+)? (?:nodes|sources)\b | \blist_relations
    | \binformation_schema\W{1,3}(?:tables|views)\b | \bshow\s+(?:tables|views)\b
    | \b(?:pg_tables|duckdb_tables|__tables__)\b"""
).search
_FETCHES = re.compile(
    r"\b(?:run_query|load_result|get_column_values|get_query_results\w+)\b"
).search
_LOOPS = re.compile(r"\{%[-+]?\s*for\b").search
_MACRO_END = re.compile(r"\bendmacro\b")
_MACRO_NAME = re.compile(r"\{%[-+]?\s*macro\s+(?:\w+?__)?(\w+)").findall
_CALLS = re.compile(r"\b(\w+)\s*\(").findall


def names_from_data(files: Sequence[ProjectFile]) -> Iterator[tuple[str, str]]:
    """Each file, with a lower-cased name or pattern of a table that may be on such a list."""
    templates = [
        (file.path, code)
        for file in files
        if file.kind in ("macros", *QUERY_KINDS) and not is_installed(file.path)
        for code in _MACRO_END.split(file.code)
    ]
    listing = {
        name
        for _, code in templates
        if _LISTS_TABLES(code) and "return" in code
        for name in _MACRO_NAME(code)
    }
    reads_a_list = False
    for path, code in templates:
        has_list = _LISTS_TABLES(code) or not listing.isdisjoint(_CALLS(code))
        if _LOOPS(code) and (has_list or _FETCHES(code)) and ANY_NAME in built_names(code):
            reads_a_list = True
            yield from [(path, ANY_NAME)] if has_list else ()
    for file in files if reads_a_list else ():
        if file.path.lower().endswith(".csv"):
            cells = set(re.findall(r"[a-z_]\w*", file.code.partition("\n")[2].lower()))
            yield from ((file.path, cell) for cell in sorted(cells))
