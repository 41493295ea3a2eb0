"""Measures what lakelint says of a mistyped column of a dbt source. See docs/accuracy.md.

`seeded` mistypes one source column at a time in the models of some checkouts, and counts the
findings. `history` prints each near-miss warning that their real commits get. Neither writes to
the checkouts.
"""

import argparse
import random
import string
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from lakelint.checks.compile.source_typos import mistyped_columns
from lakelint.documents import Span
from lakelint.graph.graph import Graph
from lakelint.model.jobs import Job
from lakelint.model.tables import SourceTable
from lakelint.sql.relations import SymbolKind
from lakelint.tree.opening import open_checkout
from lakelint.workspace import Workspace

# Each takes a name, a position in it and a letter.
SLIPS: dict[str, Callable[[str, int, str], str]] = {
    "swapped": lambda name, n, _: name[:n] + name[n : n + 2][::-1] + name[n + 2 :],
    "dropped": lambda name, n, _: name[:n] + name[n + 1 :],
    "doubled": lambda name, n, _: name[: n + 1] + name[n:],
    "wrong": lambda name, n, letter: name[:n] + letter + name[n + 1 :],
    "extra": lambda name, n, letter: name[:n] + letter + name[n:],
}
OUTCOMES = ("error", "warning", "silent")


def source_columns(graph: Graph, job: Job) -> list[tuple[Span, str]]:
    """Each place where a model's own text names a column that may be a source's."""
    sources = {
        number
        for number, read in enumerate(graph.compiled(job).sources)
        if any(isinstance(table, SourceTable) for table in graph.find(read, job).tables)
    }
    index = graph.index(job)
    return sorted(
        {
            (reference.at, reference.name)
            for symbol in index.symbols
            if symbol.kind is SymbolKind.COLUMN and symbol.source in sources
            for reference in index.references_to(symbol.id)
            if reference.editable and reference.at.path == job.path
            if reference.name.isidentifier() and len(reference.name) > 1
        }
    )


def mistyped(name: str, chance: random.Random) -> tuple[str, str]:
    """The kind of a slip, and the name with it."""
    while True:
        kind, letter = chance.choice(list(SLIPS)), chance.choice(string.ascii_lowercase)
        letter = letter.upper() if name.isupper() else letter
        typo = SLIPS[kind](name, chance.randrange(len(name)), letter)
        if typo.lower() != name.lower() and typo.isidentifier():
            return kind, typo


def seeded(folder: Path, count: int, seed: int) -> Iterator[str]:
    """The outcome of each typo. One that gets no finding is printed."""
    chance = random.Random(seed)
    with Workspace(open_checkout([str(folder)], base="HEAD", head="HEAD")) as workspace:
        graph = workspace.context().graph
        jobs = [
            job
            for job in graph.catalog.jobs()
            if job.path.endswith(".sql") and not job.only_observes
            if "source(" in graph.revision.documents[job.path].text
        ]
        chance.shuffle(jobs)
        drawn: list[tuple[Span, str]] = []
        known: dict[Job, list[tuple[Span, str]]] = {}
        for job in jobs * count:
            if job not in known:
                known[job] = source_columns(graph, job)
            drawn += chance.sample(known[job], min(1, len(known[job])))
            if len(drawn) == count:
                break
        for at, name in sorted(drawn):
            kind, typo = mistyped(name, chance)
            lines = workspace.context().documents[at.path].text.split("\n")
            line, start = lines[at.line - 1], at.column - 1
            lines[at.line - 1] = line[:start] + line[start:].replace(name, typo, 1)
            workspace.edit(at.path, "\n".join(lines))
            findings = workspace.check(["compile"]).findings
            workspace.revert(at.path)
            said = {
                finding.severity.value
                for finding in findings
                if finding.rule == "compile.unknown-column" and finding.about == typo.lower()
            }
            if not said:
                print(f"- Silent: {folder.name} {at.path}:{at.line}: {name} as {typo} ({kind})")
            yield min(said, default="silent")


def history(folder: Path, count: int) -> Iterator[str]:
    """An item for each recent commit that edits a reader of a source, and for each warning."""

    def git(*arguments: str) -> list[str]:
        return subprocess.run(
            ["git", *arguments], cwd=folder, capture_output=True, text=True
        ).stdout.splitlines()

    paths = git("grep", "-l", "-E", r"source *\(", "HEAD", "--", "*.sql")
    paths = [path.removeprefix("HEAD:") for path in paths]
    options = ["--no-merges", "--no-renames", "--diff-filter=M", "--format=%H", f"-{count}"]
    for commit in reversed(git("log", *options, "--", *paths) if paths else []):
        checkout = open_checkout([str(folder)], base=f"{commit}^", head=commit, exact=True)
        with Workspace(checkout) as workspace:
            context = workspace.context()
            comparison = context.comparison
            yield "commits"
            jobs = (job for job in comparison.after if not job.only_observes)
            edited = [job for job in jobs if job.path in context.changed]
            for job, fault in ((j, f) for j in edited for f in mistyped_columns(j, comparison)):
                print(f"- {folder.name} {commit[:10]} {job.path}: {fault.message}", flush=True)
                yield "warnings"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("seeded", "history"))
    parser.add_argument("checkouts", type=Path, nargs="+", metavar="CHECKOUT")
    parser.add_argument("--count", type=int, default=30, help="typos or commits in each checkout")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    is_seeded = options.what == "seeded"
    counts = {
        folder.name: Counter(
            seeded(folder, options.count, options.seed)
            if is_seeded
            else history(folder, options.count)
        )
        for folder in map(Path.resolve, options.checkouts)
    }
    columns = OUTCOMES if is_seeded else ("commits", "warnings")
    print("\n| Project |", " | ".join(columns), "|\n|---|" + "--:|" * len(columns))
    for name, count in [*counts.items(), ("All", sum(counts.values(), Counter()))]:
        print("|", " | ".join([name, *(str(count[column]) for column in columns)]), "|")


if __name__ == "__main__":
    main()
