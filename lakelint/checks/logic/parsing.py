"""Whether one side of a change is broken so that its logic and its columns are not known.

`select id amount * 2 from orders` lacks a comma. Compared with the text that has one, it would
seem to have other columns and other rows.
"""

from lakelint.graph.graph import Graph
from lakelint.model.diagnostics import Code, Diagnostic, FactKind
from lakelint.model.jobs import Job


def is_garbled(graph: Graph, job: Job, other_graph: Graph, other: Job) -> bool:
    """Whether a job cannot be read, or has a syntax error that its `other` version lacks."""
    return job.path in graph.catalog.faults or bool(stopping_faults(graph, job, other_graph, other))


def stopping_faults(graph: Graph, job: Job, other_graph: Graph, other: Job) -> list[Diagnostic]:
    """The syntax errors of those queries that parse only in the `other` version of a job."""
    own, facts = graph.compiled(job), other_graph.compiled(other).facts
    nodes = {fact.name for fact in facts - own.facts if fact.kind is FactKind.PARSED}
    if other.path in other_graph.catalog.faults:
        return []
    return [each for each in own.diagnostics if each.code is Code.SYNTAX and each.node in nodes]
