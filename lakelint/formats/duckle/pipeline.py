"""Turns a pipeline's graph into a job."""

import posixpath
from collections.abc import Iterator
from typing import Any

from lakelint.formats.duckle.endpoints import sink, source
from lakelint.formats.duckle.node import Fields, Misshapen, Node
from lakelint.formats.duckle.queries import custom_sql
from lakelint.formats.duckle.transforms import transform
from lakelint.model.jobs import STATED, Dialect, Job, Step, Table, Transform

# Links of these types order the run, and carry no rows.
_TRIGGERS = ("on-", "run-if", "iterate")


def read_pipeline(data: dict[str, Any], path: str) -> Job:
    """Raises `Misshapen`."""
    steps: list[Step] = []
    tables: list[Table] = []
    views: dict[str, str] = {}  # SQL may name an earlier node by its id or its alias.
    for node in _in_run_order(Fields(data, path)):
        family = node.component.partition(".")[0]
        if node.data.flag("disabled"):
            steps += [Transform(node.id, node.at, node.id, each) for each in node.inputs[:1]]
            if not node.inputs:
                continue
        elif family == "src":
            steps += source(node)
        elif family == "snk":
            steps += sink(node, tables)
        elif node.component in ("code.sql", "code.sqltemplate"):
            steps += custom_sql(node, views)
        else:
            steps += transform(node)
        views[node.id.lower()] = node.id
        if alias := node.data.string("alias"):
            views[alias.lower()] = node.id
    name = posixpath.splitext(posixpath.basename(path))[0]
    return Job(name, path, steps, tables, Dialect("duckdb", STATED))


def _graph(pipeline: Fields) -> dict[str, Node]:
    nodes: dict[str, Node] = {}
    for entry in pipeline.children("nodes"):
        id = entry.string("id")
        if not id or id in nodes:
            raise Misshapen(entry.at("id"), "a name that no other node has")
        data = entry.child("data")
        component = data.string("componentId")
        at = data.at("componentId")
        nodes[id] = Node(id, component, at, data, data.child("properties"), [], {})
    for edge in pipeline.children("edges"):
        start, end = edge.string("source"), edge.string("target")
        if start not in nodes or end not in nodes:
            raise Misshapen(edge.at("target" if start in nodes else "source"), "a node's id")
        if edge.child("data").string("connectionType").startswith(_TRIGGERS):
            continue
        port, node = edge.string("targetHandle"), nodes[end]
        if port.startswith("lookup"):
            node.lookups[port] = start
            node.inputs.append(start)
        else:
            node.inputs.insert(len(node.inputs) - len(node.lookups), start)
    return nodes


def _in_run_order(pipeline: Fields) -> Iterator[Node]:
    nodes = _graph(pipeline)
    waiting = {id: len(node.inputs) for id, node in nodes.items()}
    followers: dict[str, list[Node]] = {id: [] for id in nodes}
    for node in nodes.values():
        for id in node.inputs:
            followers[id].append(node)
    ready = [node for node in nodes.values() if not node.inputs]
    for node in ready:
        yield node
        for follower in followers[node.id]:
            waiting[follower.id] -= 1
            if not waiting[follower.id]:
                ready.append(follower)
    if len(ready) < len(nodes):
        raise Misshapen(pipeline.at("edges"), "free of cycles")
