"""What a check does about the YAML and JSON files that a partial clone never downloaded."""

from lakelint.checks.breaking.catalogue import NOT_COMPARED
from lakelint.checks.context import Context
from lakelint.checks.rules import Problem
from lakelint.documents import Place
from lakelint.findings import Finding
from lakelint.tree.objects import PARTIAL_CLONE_HELP

# A filter by size leaves out a few files. With more, the data files are likely among them.
MOST_PASSED_OVER = 10


def lacking_files(context: Context) -> list[Finding]:
    """A warning for each. One that changed, or that a reader knows by its path, stops the run."""
    graphs, lacking = context.graphs, context.graphs.lacking
    faults = graphs.head.catalog.faults if graphs.has_head else {}
    for path, error in lacking.items():
        if path in context.changed or path in faults or len(lacking) > MOST_PASSED_OVER:
            raise error
    message = "this clone lacks this file, so any table or consumer in it was not checked"
    problems = (
        Problem(Place(path), message, PARTIAL_CLONE_HELP, hide_source=True) for path in lacking
    )
    return [NOT_COMPARED.finding(problem, context.documents) for problem in problems]
