"""Cuts names out of real dbt models, and counts how often completion offers them again.

python -m benchmarks.completion CLONE... --cuts 100 --seed 1

A column, a `ref` or a macro is cut after a random number of its letters. Each mode takes away more
of what follows. An offered column is invalid if, written in the uncut model, the binder proves it
unknown or ambiguous. Nothing is written to a CLONE. Internal errors are raised.
"""

import argparse
import os
import random
import re
import statistics
import time
from collections import Counter, defaultdict
from typing import NamedTuple

from lakelint.completion import CompletionKind, complete
from lakelint.model.jinja import JINJA_TAG
from lakelint.sql.index import Resolution
from lakelint.sql.relations import SymbolKind
from lakelint.tree.external import is_external
from lakelint.workspace import Workspace

NEXT_CLAUSE = r"\n\s*(?:from|where|group by|order by|having|qualify|union|(?:\w+ )*join)\b|\n\)|\Z"
# Where the text goes on, after the name.
MODES = {"kept": "", "line gone": r"\r?\n|\Z", "clause gone": NEXT_CLAUSE, "file gone": r"\Z"}
TRIED = 2  # Of the columns that one completion offers.


class Name(NamedTuple):
    kind: str
    start: int
    text: str


def names_in(workspace, path):
    """A model's names, by kind. A column counts as `unlisted` if no file says that it exists."""
    document, graph = workspace.context().documents[path], workspace.context().graph
    tags = list(JINJA_TAG.finditer(document.text))
    found = defaultdict(list)
    for job, index in workspace.index(path).items():
        for each in index.references:
            if not (
                each.editable and each.at.path == path and each.resolution is Resolution.RESOLVED
            ):
                continue
            start = document.line_start(each.at.line) + each.at.column - 1
            kind, key = index.symbols[each.symbol].kind, each.name.lower()
            if kind is SymbolKind.MACRO:
                found["macro"].append(Name("macro", start, each.name))
            is_in_tag = any(tag.start() < start < tag.end() for tag in tags)
            if kind is SymbolKind.COLUMN and each.scope and not is_in_tag:
                source = index.symbols[each.symbol].source
                is_known = source is None or key in listed_columns(graph, job, source)
                kind = "column" if is_known else "unlisted column"
                found["column"].append(Name(kind, start, each.name))
    for tag in (tag for tag in tags if not tag[0].startswith("{#")):
        for call in re.finditer(r"""\bref\(\s*['"](\w+)['"]\s*\)""", tag[0]):
            found["ref"].append(Name("ref", tag.start() + call.start(1), call[1]))
    return found


def listed_columns(graph, job, source):
    tables = graph.find(graph.compiled(job).sources[source], job).tables
    described = {column.name.lower() for table in tables for column in table.docs.described}
    return described.union(*(graph.schema(table).columns for table in tables))


def position(before):
    return before.count("\n") + 1, len(before) - before.rfind("\n")


def is_invalid(workspace, path, text, name, item):
    start, end = name.start, name.start + len(name.text)
    quotes = text[start - 1] in '"`'
    before = text[: start - quotes]
    workspace.edit(path, before + item.text + text[end + quotes :])
    line, column = position(before)
    return any(
        each.resolution is Resolution.MISSING
        for index in workspace.index(path).values()
        for each in index.references
        if each.at.line == line and column <= each.at.column < column + len(item.text)
    )


def measure(clone, options):
    chance = random.Random(options.seed)
    workspace = Workspace.open(clone)
    jobs = workspace.context().graph.catalog.jobs()
    models = {j.path for j in jobs if j.project and j.tables and j.path.endswith(".sql")}
    paths = sorted(path for path in models if not is_external(path))
    counts, times = Counter(), defaultdict(list)
    while counts["cuts"] < options.cuts:
        path = chance.choice(paths)
        wanted = chance.choice(["column"] * 4 + ["ref", "macro"])
        if not (names := names_in(workspace, path)[wanted]):
            continue
        counts["cuts"] += 1
        name, text = chance.choice(names), workspace.context().documents[path].text
        before = text[: name.start + chance.randrange(len(name.text)) * (chance.random() < 0.7)]
        rest = text[name.start + len(name.text) :]
        for mode, goes_on in MODES.items():
            began = time.process_time()
            workspace.edit(path, before + rest[re.search(goes_on, rest, re.I).start() :])
            workspace.check(paths=[path], with_base=False)
            edited = time.process_time()
            items = complete(workspace.context(), path, *position(before)).items
            times["completion"].append(time.process_time() - edited)
            times["edit"].append(edited - began)
            is_offered = any(item.name.lower() == name.text.lower() for item in items)
            counts[name.kind, mode] += 1
            counts[name.kind, mode, "offered"] += is_offered
            if options.show and not is_offered and name.kind != "unlisted column":
                print(f"not offered ({mode}): {path}:{position(before)} {name.text}")
            columns = [item for item in items if item.kind is CompletionKind.COLUMN]
            for item in chance.sample(columns, min(len(columns), TRIED)):
                counts["tried"] += 1
                if is_invalid(workspace, path, text, name, item):
                    counts["invalid"] += 1
                    if options.show:
                        print(f"invalid ({mode}): {path}:{position(before)} {item.text}")
        workspace.revert(path)
    workspace.save()
    return counts, times


def report(title, counts, times):
    print(f"## {title}")
    for kind in ("column", "unlisted column", "ref", "macro"):
        shares = (f"{m} {counts[kind, m, 'offered']}/{counts[kind, m]}" for m in MODES)
        print(f"{kind} offered: {', '.join(shares)}")
    print(f"invalid columns: {counts['invalid']}/{counts['tried']}")
    for name, each in times.items():
        median, slow = statistics.median(each), statistics.quantiles(each, n=100)[-1]
        print(
            f"{name}: median {median * 1000:.1f} ms, slowest in 100 {slow * 1000:.0f} ms",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", metavar="CLONE")
    parser.add_argument("--cuts", type=int, default=100, help="for each clone")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", action="store_true", help="print each miss")
    options = parser.parse_args()
    os.environ["LAKELINT_DEBUG"] = "1"
    total, all_times = Counter(), defaultdict(list)
    for clone in options.clones:
        counts, times = measure(os.path.abspath(clone), options)
        report(os.path.basename(clone), counts, times)
        total.update(counts)
        for name, each in times.items():
            all_times[name] += each
    report("All", total, all_times)


if __name__ == "__main__":
    main()
