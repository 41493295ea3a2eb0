"""Removes random columns from dbt models in memory, for the benchmarks of dashboards."""

import argparse
import random
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import yaml

from lakelint.findings.change import Change, Consumer
from lakelint.graph.graph import Graph
from lakelint.model.tables import Table
from lakelint.sql.schemas import Presence
from lakelint.tree.checkout import Base
from lakelint.tree.external import on_disk
from lakelint.tree.opening import open_checkout
from lakelint.workspace import Workspace


class Removals:
    def __init__(self, workspace: Workspace, graph: Graph, count: int, seed: int) -> None:
        self.graph = graph  # It stays as it is through the edits.
        self.root = Path(workspace.root)
        self._workspace, self._count, self._seed = workspace, count, seed

    def paths_of(self, *formats: str) -> list[str]:
        return [on_disk(unit[1]) for unit in self.graph.catalog.outlines if unit[0] in formats]

    def drawn_from(self, tables: Iterable[Table]) -> Iterator[tuple[Table, str, list[Change]]]:
        """Random columns of the tables, each with the changes of it that its removal gives."""
        graph, workspace = self.graph, self._workspace
        columns = [
            (table, key)
            for table in tables
            if table.at.path.endswith(".sql") and graph.schema(table).others is Presence.ABSENT
            for key, column in graph.schema(table).columns.items()
            if column.certain and key.isidentifier()
        ]
        for table, column in random.Random(self._seed).sample(columns, self._count):
            edits = _without(graph, table, column)
            for path, text in edits.items():
                workspace.edit(path, text)
            changes = [c for c in workspace.changes() if c.asset == table.label]
            for path in edits:
                workspace.revert(path)
            yield table, column, [c for c in changes if (c.column or "").lower() == column]


@contextmanager
def open_removals(description: str, default_count: int) -> Iterator[Removals]:
    """For the repository that the command line names."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("repository")
    parser.add_argument("--with", dest="others", action="append", default=[])
    parser.add_argument("--removals", type=int, default=default_count)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    checkout = open_checkout([options.repository]).with_others(options.others)
    unchanged = Base(checkout.head, "base", lambda suffixes: [])
    with Workspace(checkout._replace(base=unchanged)) as workspace:
        graph = Workspace(checkout).context().graph
        yield Removals(workspace, graph, options.removals, options.seed)


def by_tier(changes: Sequence[Change], paths: Container[str]) -> dict[str, list[Consumer]]:
    """The consumers of some changes that are in these files."""
    return {
        tier: [c for each in changes for c in getattr(each, tier) if c.span.path in paths]
        for tier in ("broken", "impacted", "revalidate")
    }


def _without(graph: Graph, table: Table, column: str) -> dict[str, str]:
    documents, path = graph.revision.documents, table.at.path
    dialect = graph.catalog.writer[table].dialect.name
    keyword = "except" if dialect in ("bigquery", "clickhouse") else "exclude"
    edits = {path: f"select * {keyword} ({column}) from (\n{documents[path].text}\n) as edited"}
    if table.columns_at:
        data = yaml.safe_load(documents[table.columns_at.path].text)
        for model in (each for each in data["models"] if each["name"] == table.label):
            model["columns"] = [c for c in model["columns"] if c["name"].lower() != column]
        edits[table.columns_at.path] = yaml.safe_dump(data)
    return edits
