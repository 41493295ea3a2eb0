"""Runs the contracts check on files in memory, leaving out the rules across files."""

from textwrap import dedent

from lakelint.checks.context import Context, Options
from lakelint.checks.contracts import run
from lakelint.documents import Documents
from tests.memory_tree import MemoryTree

HEADING = "version: 1.0.0\ninfo: {title: Orders, table_name: orders}\n"
MODEL = """\
model:
  fields:
    - {name: order_id, type: string}
    - {name: total, type: double}
    - {name: changed_at, type: timestamp}
"""


def contract(body=""):
    """A clean contract with more keys. With the default model, they start on line 8."""
    body = dedent(body).lstrip("\n")
    return HEADING + ("" if body.startswith("model:") else MODEL) + body


def lint(files, scope=("",), **options):
    files = {"orders.yaml": files} if isinstance(files, str) else files
    context = Context(Documents(MemoryTree(files)), scope, Options(**options))
    found = [finding for finding in run(context).findings if not finding.rule.startswith("mesh.")]
    return sorted(found, key=lambda finding: (finding.span, finding.rule))


def codes(files, **options):
    return [finding.rule for finding in lint(files, **options)]
