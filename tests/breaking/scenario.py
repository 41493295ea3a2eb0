"""Small lakehouses, judged in memory."""

import json

from lakelint.checks import compile
from lakelint.checks.breaking import run
from lakelint.checks.context import Context, Options
from lakelint.documents import Documents
from lakelint.tree.checkout import Base
from tests.memory_tree import MemoryTree


def contract(name, columns="", source=None, links=(), sql=None, **more):
    """`columns` is like "id:long, amt"; a column with no type is an int."""
    if isinstance(columns, str):
        columns = dict((*c.strip().split(":"), "int")[:2] for c in columns.split(",") if c)
    body = {"version": "1.0.0", "info": {"title": name, "table_name": name, "domain": "shop"}}
    if columns:
        body["model"] = {
            "fields": [
                {"name": column, **(facts if isinstance(facts, dict) else {"type": facts})}
                for column, facts in columns.items()
            ]
        }
    if source:
        body["source"] = {"type": "table", "path": f"table:shop.{source}"}
    if links:
        body["links"] = [{"name": t, "type": "table", "path": f"table:shop.{t}"} for t in links]
    if sql:
        body["transformations"] = [{"phase": "pre", "sql": sql}]
    return {f"{name}.yaml": json.dumps({**body, **more}, indent=1)}


def judge(base, edits, **options):
    head = {path: text for path, text in {**base, **edits}.items() if text is not None}
    revision = Base(MemoryTree(base), "base", lambda suffixes: sorted(edits))
    return run(Context(Documents(MemoryTree(head)), options=Options(**options), base=revision))


def compiled(files, **options):
    return compile.run(Context(Documents(MemoryTree(files)), options=Options(**options)))


def faults(files, **options):
    """The code and the file of each finding of `compile`."""
    found = compiled(files, **options).findings
    return [(finding.rule.removeprefix("compile."), finding.span.path) for finding in found]


def catalog_of(files):
    return Context(Documents(MemoryTree(files))).graph.catalog


def standing(change):
    """The list that each consumer's file is in."""
    return {
        consumer.span.path.rpartition(".")[0]: tier
        for tier in ("broken", "impacted", "revalidate")
        for consumer in getattr(change, tier)
    }
