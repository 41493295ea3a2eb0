"""The tables that fields read, and those by which they hand on their values."""

import re
from collections.abc import Sequence
from posixpath import normpath

from lakelint.cache.revision import Revision, setting
from lakelint.documents import Place
from lakelint.formats.fields.branches import variants
from lakelint.model.holes import HOLE, has_hole
from lakelint.model.names import ANY, Namespace, TableName
from lakelint.model.sql_text import Name
from lakelint.model.steps import Lookup, Read
from lakelint.model.tables import IntermediateTable, Table
from lakelint.tree.external import on_disk

WAREHOUSE = Namespace(of_dashboard=True)
RESULT = "result"
TEMPLATED = "a template works out which table it reads"

# The rows of a view or a cube: those of any one of these. A job sets `node` and `into`.
Rows = Sequence[Read]

_PART = r"""(?:"[^"]*"|`[^`]*`|\[[^\]]*\]|[\w$*-]+)"""
_IS_NAME = re.compile(rf"{_PART}(?:\.\.?{_PART})*").fullmatch


def namespace_of(revision: Revision, format: str, path: str) -> Namespace:
    """How the settings complete the table names in a file of `lookml`, `cube` or `superset`."""
    chosen = setting(revision, format) or {}
    projects = {f"{normpath(key)}/": each for key, each in chosen.get("projects", {}).items()}
    for folder in sorted(projects, key=len):  # The nearest wins.
        if on_disk(path).startswith(folder.removeprefix("./")):
            chosen = chosen | projects[folder]
    if "schema" not in chosen:
        return WAREHOUSE
    parts = filter(None, (chosen.get("database"), chosen["schema"]))
    return WAREHOUSE._replace(implied=tuple(_parts_of(".".join(parts))))


def _parts_of(name: str) -> list[str]:
    return re.sub(r'["`\[\]]', "", name).lower().split(".")


def rows_named(name: Name, namespace: Namespace) -> Rows | None:
    """None if it is not the name of a table, but some other SQL."""
    texts = [text for each in variants(name.text) if (text := each.strip())]
    if not all(map(_IS_NAME, texts)):
        return None
    rows = []
    for text in texts:
        *qualifiers, last = _parts_of(text)
        qualifiers = [ANY if has_hole(part) else part for part in qualifiers]
        # What a template prints may have a schema of its own.
        within = WAREHOUSE if has_hole(last) else namespace
        first, *others = within.names([*qualifiers, re.sub(f"{HOLE}+", "*", last)])
        doubt = TEMPLATED if len(texts) > 1 or has_hole(text) else ""
        read = Read("", name.at, "", first, otherwise=tuple(others), doubt=doubt)
        rows.append(read._replace(lookup=Lookup.DASHBOARD))
    return rows


def any_rows(at: Place) -> Rows:
    """Those of a table whose whole name is worked out by code."""
    return rows_named(Name("{{ }}", at), WAREHOUSE) or []


def handed_on(path: str, owner: str, field: str = "") -> TableName:
    """The name of a field's value, or of the rows of a view's own SQL. `path` defines the view."""
    return TableName((path, f"{owner}.{field}".lower()), "field")


def rows_handed_on(name: TableName, at: Place, doubt: str = "") -> Rows:
    return [Read("", at, "", name, doubt=doubt)]


def table_of(label: str, names: Sequence[TableName], at: Place) -> Table:
    return IntermediateTable(label, names, at, RESULT, internal=True)
