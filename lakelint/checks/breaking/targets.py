"""Finds what `impact` is asked about: a table, a column, a pattern of either, or a macro."""

import re
from collections import defaultdict
from collections.abc import Set
from fnmatch import fnmatchcase
from typing import NamedTuple

from lakelint.documents.schema import closest, did_you_mean
from lakelint.errors import CannotRun
from lakelint.graph.edges import WHOLE_TABLE, Path
from lakelint.graph.graph import Graph
from lakelint.model.tables import IntermediateTable, Table, preferred
from lakelint.sql.relations import UNNAMED
from lakelint.sql.schemas import Presence
from lakelint.tree.external import is_external, is_installed, on_disk

MACRO = "macro:"
MAX_LISTED = 5


class Target(NamedTuple):
    variants: list[Table]  # Several projects or environments may build one table.
    path: Path


def targets(asked: str, graph: Graph) -> tuple[list[Target], bool]:
    """The tables and columns that are meant, and whether `asked` is a search for several."""
    tables = _own_tables(graph)
    variants = defaultdict(list)
    for table in tables:
        variants[table.names[0]].append(table)
    is_search = True
    if asked.startswith(MACRO):
        found = _of_macro(asked.removeprefix(MACRO), tables, graph)
    elif _is_pattern(asked, tables):
        found = _matching(asked, tables, graph)
    else:
        found, is_search = [_find(asked, tables, graph)], False
        _require_column(*found[0], graph)
    unique = {(table.names[0], path): table for table, path in found}
    return [
        Target([table, *(each for each in variants[table.names[0]] if each is not table)], path)
        for (_, path), table in unique.items()
    ], is_search


def find_table(asked: str, graph: Graph) -> Target:
    """The one table that is named, and the path after its name, which may be of no column."""
    tables = _own_tables(graph, {*re.findall(r"\w+", asked.lower())})
    try:
        table, path = _find(asked, tables, graph)
    except CannotRun:  # All tables are needed to say which may have been meant.
        table, path = _find(asked, tables := _own_tables(graph), graph)
    others = (each for each in tables if each.names[0] == table.names[0] and each is not table)
    return Target([table, *others], path)


def _is_pattern(asked: str, tables: list[Table]) -> bool:
    """Whether `asked` is a pattern. A table's own name, such as `landing/*.csv`, is not one."""
    if not (signs := [sign.end() for sign in re.finditer(r"[*?\[]", asked)]):
        return False
    ends = [n for n, sign in enumerate(f"{asked}.") if sign == "." and n >= signs[-1]]
    return not any(_is_called(table, asked[:end].lower()) for end in ends for table in tables)


def _matching(asked: str, tables: list[Table], graph: Graph) -> list[tuple[Table, Path]]:
    """The columns that a pattern matches; if there are none, the tables that it matches."""
    pattern = asked.lower().replace("\\", "/")
    of_table, _, of_column = pattern.rpartition(".")
    found: list[tuple[Table, Path]] = [
        (table, (key,))
        for table in tables
        if of_table and _fits(table, of_table)
        for key in {
            **graph.schema(table).columns,
            **{c.name.lower(): c for c in table.docs.described},
        }
        if fnmatchcase(key, of_column) and not key.startswith(UNNAMED)
    ]
    if not (found := found or [(table, WHOLE_TABLE) for table in tables if _fits(table, pattern)]):
        raise CannotRun(f"no table or known column matches {asked}{_unread(graph)}")
    return found


def _of_macro(name: str, tables: list[Table], graph: Graph) -> list[tuple[Table, Path]]:
    from lakelint.checks.breaking.macro_output import macros_of, written_by

    used = {table: macros_of(graph.catalog.writer[table]) for table in tables}
    found = [
        (table, path)
        for table, macros in used.items()
        if (meant := {macro for macro in macros if name in (macro, macro.partition(".")[2])})
        for path in written_by(meant, table, graph)
    ]
    if not found:
        alike = closest(
            name, {macro.partition(".")[2]: 0 for each in used.values() for macro in each}
        )
        message = f"no model uses a macro of this repository called {name}"
        raise CannotRun(f"{message}{did_you_mean(alike)}{_unread(graph)}")
    return found


def _own_tables(graph: Graph, words: Set[str] = frozenset()) -> list[Table]:
    """With `words`, only the tables of the files that write one whose name is among them."""
    catalog = graph.catalog
    jobs = catalog.jobs(
        unit
        for unit, outline in catalog.outlines.items()
        if is_installed(unit[1]) or not is_external(unit[1])
        if not (words and words.isdisjoint(outline.writes))
    )
    return [
        table for job in jobs for table in job.tables if not isinstance(table, IntermediateTable)
    ]


def _find(target: str, tables: list[Table], graph: Graph) -> tuple[Table, Path]:
    """Resolves TABLE or TABLE.COLUMN, where TABLE is a name, a storage path or a file."""
    parts = target.lower().replace("\\", "/").split(".")
    for split in range(len(parts), 0, -1):
        name, path = ".".join(parts[:split]), tuple(parts[split:])
        called = [table for table in tables if _is_called(table, name)]
        found = {table.names[0]: table for table in preferred(called)}
        exact = [table for table in found.values() if table.label.lower() == name]
        if len(exact or found) > 1:
            files = ", ".join(sorted(table.at.path for table in found.values())[:MAX_LISTED])
            raise CannotRun(f"{name} fits several tables; qualify it or name its file: {files}")
        for table in exact or found.values():
            return table, path

    labels = [table.label.lower() for table in tables]
    labels += [label.rpartition(".")[2] for label in labels]
    alike = closest(".".join(parts), labels) or closest(".".join(parts[:-1]), labels)
    raise CannotRun(f"no table is called {target}{did_you_mean(alike)}{_unread(graph)}")


def _unread(graph: Graph) -> str:
    return "".join(f"\n{on_disk(p)}: {f[0].message}" for p, f in graph.catalog.faults.items())


def _is_called(table: Table, name: str) -> bool:
    return any(
        spelling == name or spelling.endswith((f".{name}", f"/{name}", f" {name}"))
        for spelling in (table.at.path.lower(), *_names(table))
    )


def _fits(table: Table, pattern: str) -> bool:
    """Whether a pattern matches the end of a table's name or, if it has a slash, of its file's."""
    spellings = _names(table)
    if "/" in pattern:
        spellings.append(table.at.path.lower())
    return any(
        fnmatchcase(spelling, pattern) or fnmatchcase(spelling, f"*[./ ]{pattern}")
        for spelling in spellings
    )


def _names(table: Table) -> list[str]:
    """A table's names. A dbt source is also called `source.table` and `source:source.table`."""
    full = (str(name) for name in table.names if name.space == "table")
    return [name.lower() for name in (table.label, table.label.replace(" ", ":", 1), *full)]


def _require_column(table: Table, path: tuple[str, ...], graph: Graph) -> None:
    schema = graph.schema(table)
    if path and path[0] not in schema.columns and schema.others is not Presence.UNKNOWN:
        alike = closest(path[0], schema.columns)
        raise CannotRun(f"{table.label} has no column `{path[0]}`{did_you_mean(alike)}")
