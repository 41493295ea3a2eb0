"""Renames each column and table of a project, and has the engine judge the result."""

import difflib
from collections import Counter
from typing import NamedTuple

import duckdb

from lakelint.errors import CannotRun
from lakelint.findings.finding import applied
from lakelint.tree.checkout import Checkout
from lakelint.workspace import Workspace
from tests.memory_tree import MemoryTree
from tests.oracle import dbt_builds, step_builds
from tests.oracle.engine import Engine, Refused
from tests.oracle.project import committed

NEW = "brand_new"


class Outcome(NamedTuple):
    command: str
    left: list[str]  # Why a hand edit is needed.
    fault: str  # What is wrong with the result.
    unrestored: str  # What renaming back leaves different.

    def __str__(self):
        return "\n  ".join(filter(None, [self.command, *self.left, self.fault, self.unrestored]))


def renamed(files, target, new, *, through=False):
    """The files after a rename, and its plan."""
    own = {path: text for path, text in files.items() if not path.startswith("landing/")}
    workspace = Workspace(Checkout("/project", MemoryTree(own), ("",)), use_cache=False)
    plan = workspace.rename(target, new, through=through)
    texts = {path: applied(text, plan.edits.get(path, ())) for path, text in files.items()}
    return {plan.moves.get(path, path): text for path, text in texts.items()}, plan


class Judge:
    """Holds one project, built in DuckDB."""

    def __init__(self, files):
        self.files = committed(files)
        self.connection = duckdb.connect(config={"threads": 1})
        self._builds = (dbt_builds if "dbt_project.yml" in files else step_builds).builds
        self._base = self._builds(self.files)
        self._engine = _WithRawRows(self.connection, duckdb.Error, self._base)

    def commands(self):
        """Each table and column that the project builds, with and without `--through`."""
        for name, contents in self._engine.contents.items():
            if not self._base[name].path.startswith("landing/"):
                yield from [] if self._base[name].path.endswith(".json") else [(name, False)]
                yield from ((f"{name}.{c}", t) for c in contents.types for t in (False, True))

    def outcome(self, target, through, new=NEW):
        command = f"rename {target} {new}{' --through' * through}"
        table, _, column = target.partition(".")
        try:
            head, plan = renamed(self.files, self._named(table, column), new, through=through)
        except CannotRun as error:
            return Outcome(command, [str(error)], "", "")
        if plan.obstacles:
            return Outcome(command, [f"{o.span.path}: {o.reason}" for o in plan.obstacles], "", "")
        if fault := self.fault(head, table, column, new):
            return Outcome(command, [], f"{fault}\n{difference(self.files, head)}", "")
        back = self._named(table, new) if column else new
        restored, _ = renamed(head, back, column or table, through=True)
        return Outcome(command, [], "", difference(self.files, restored))

    def _named(self, table, column):
        """A pipeline's table goes by the name of its file."""
        is_file = any(path.startswith("pipelines/") for path in self.files)
        return ".".join(filter(None, [table, "parquet" * is_file, column]))

    def fault(self, head, table, column, new):
        """Empty if every table has the same data and columns, but for the new name."""
        try:
            builds = self._builds(head)
            contents = self._engine.try_out(builds)
        except Refused as error:
            return f"the engine refuses it: {error}"
        if len(builds) != len(self._base):
            return "a table or a test is lost"
        for name, before in self._engine.contents.items():
            after = contents.get(new if (name, column) == (table, "") else name)
            if after is None:
                return f"{name} is lost"
            names = list(after.types)
            if names != list(before.types):
                names = [column if each == new.lower() else each for each in names]
            # Duckle's node moves a renamed column to the end.
            order = sorted if self._base[name].path.endswith(".json") else list
            if order(names) != order(before.types):
                return f"{name} has other columns: {list(after.types)}"
            if _by_name(names, after.rows) != _by_name(before.types, before.rows):
                return f"{name} has other data"
            if name == table and column and new.lower() not in after.types:
                return f"{name} lacks the new name"
        return ""


class _WithRawRows(Engine):
    def _read(self, query):
        rows = self._run(query).fetchall()
        return super()._read(query)._replace(rows=rows)


def _by_name(names, rows):
    return sorted(str(sorted(zip(names, map(repr, row), strict=False))) for row in rows)


def difference(before, after):
    lines = []
    for path in sorted({*before, *after}):
        old, new = (files.get(path, "").splitlines(keepends=True) for files in (before, after))
        lines += [f"{path}: {line.rstrip()}" for line in difflib.ndiff(old, new) if line[0] in "+-"]
    return "\n  ".join(lines)


def tally(outcomes):
    return Counter(
        "wrong" if o.fault else "by hand" if o.left else "not restored" if o.unrestored else "whole"
        for o in outcomes
    )
