"""Types real files one character at a time, and asks what an editor would after each.

python -m benchmarks.typing_models CLONE --models 5 --macros 1 --properties 1
python -m benchmarks.typing_models CLONE --files contracts/orders.yaml

It counts internal errors, and exits 1 if there is any. Apart for the prefixes with and without an
error in the file itself, it counts those at which `breaking` calls a reader broken, and those at
which the server marks another file with an error. Nothing is written to the CLONE, whose files must
be committed.
"""

import argparse
import math
import os
import random
import time
import traceback
from collections import Counter

from lsprotocol.types import DiagnosticSeverity
from pygls.workspace import PositionCodec

from benchmarks.completion import position
from lakelint.checks.catalogue import family
from lakelint.checks.context import no_progress
from lakelint.completion import complete
from lakelint.errors import CannotRun
from lakelint.model.severity import Severity
from lakelint.server.diagnostics import diagnose, diagnostics_of
from lakelint.server.project import Buffer, OpenProject, ServerFlags
from lakelint.tree.external import is_external
from lakelint.tree.location import locate


def open_project(folder):
    location, _ = locate([os.path.abspath(folder)])
    return OpenProject(location, ServerFlags(), PositionCodec(), no_progress)


def type_file(project, path, on_error=None, step=1, seconds=math.inf):
    """Counts what each prefix of a file gives. Without `on_error`, an internal error is raised."""
    text, uri = project.document(path).text, project.uri(path)
    counts, last = Counter(), math.inf
    for end in range(0, len(text) + 1, step):
        if time.process_time() > last:
            counts["files left unfinished"] = 1
            break
        if end == step:  # The first answer may load the project.
            last = time.process_time() + seconds
        project.edit(path, Buffer(uri, end, text[:end]))
        counts["prefixes"] += 1
        try:
            diagnosis = diagnose(project)  # The file's own check, and `breaking` against HEAD.
            shown = diagnostics_of(project, diagnosis)
            offered = complete(project.workspace.context(), path, *position(text[:end])).items
        except Exception as error:
            if on_error is None or isinstance(error, CannotRun):  # Such as a partial clone.
                raise
            counts["internal errors"] += 1
            on_error(path, end)
            continue
        own = (f for f in diagnosis.findings if f.span.path == path and family(f.rule) != "change")
        state = "an error" if any(f.severity is Severity.ERROR for f in own) else "no error"
        readers = (reader for change in diagnosis.changes for reader in change.broken)
        marked = [
            other
            for other, found in shown.items()
            if other != uri and any(each.severity == DiagnosticSeverity.Error for each in found)
        ]
        counts[state] += 1
        counts[f"{state}, readers broken"] += any(each.span.path != path for each in readers)
        counts[f"{state}, other files marked"] += bool(marked)
        counts["completed"] += bool(offered)
    project.close(path)
    return counts


def chosen_files(workspace, options):
    """Random dbt files of each kind. Each model has a reader."""
    context, chance = workspace.context(), random.Random(options.seed)
    graph = context.graph
    paths = sorted(
        {u[1] for u in graph.catalog.outlines if u[0] == "dbt" and not is_external(u[1])}
    )
    chance.shuffle(paths)

    def is_read_model(path, text):
        tables = (table for job in graph.catalog.in_file(path) for table in job.tables)
        is_wanted = path.endswith(".sql") and ("{%" in text or not options.jinja)
        return is_wanted and any(graph.may_read(table, tests=False) for table in tables)

    for count, fits in (
        (options.models, is_read_model),
        (options.macros, lambda path, text: "{% macro" in text),
        (options.properties, lambda path, text: path.endswith(".yml") and "columns:" in text),
    ):
        texts = ((path, context.documents[path].text) for path in paths)
        found = (p for p, text in texts if 150 < len(text) <= options.longest and fits(p, text))
        yield from (path for _, path in zip(range(count), found, strict=False))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", metavar="CLONE")
    parser.add_argument("--files", nargs="*", default=[], help="paths in the clone, of any format")
    for kind in ("models", "macros", "properties"):
        parser.add_argument(f"--{kind}", type=int, default=0, help="how many, chosen at random")
    parser.add_argument("--jinja", action="store_true", help="only models with Jinja statements")
    parser.add_argument("--longest", type=int, default=1500, help="in characters")
    parser.add_argument("--seconds", type=float, default=math.inf, help="of CPU, for one file")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    os.environ["LAKELINT_DEBUG"] = "1"
    seen = set()

    def show(path, end):
        trace = traceback.format_exc(limit=-4)
        if (where := tuple(trace.splitlines()[:-1])) not in seen:
            seen.add(where)
            print(f"{path}, after {end} characters: {trace}", flush=True)

    total = Counter({"internal errors": 0})
    project = open_project(options.clone)
    with project.workspace as workspace:
        for path in [*options.files, *chosen_files(workspace, options)]:
            counts = type_file(project, path, show, seconds=options.seconds)
            print(f"{path}: {dict(counts)}", flush=True)
            total.update(counts)
    print(*(f"{n:>8,} {name}" for name, n in sorted(total.items())), sep="\n")
    print(f"{time.process_time():.0f} s of CPU")
    raise SystemExit(int(total["internal errors"] > 0))


if __name__ == "__main__":
    main()
