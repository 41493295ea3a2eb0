"""The time from a keystroke to all its findings, in a workspace that is loaded already.

    python -m benchmarks.edit_latency --models 1000
    python -m benchmarks.edit_latency --contracts 990
    python -m benchmarks.edit_latency --project CLONE --model models/orders.sql --column amount

A round is what the language server does: it checks the open files, and then the whole checkout
against HEAD. A project's files are put back afterwards.
"""

import argparse
import re
import resource
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

from benchmarks.make_dbt_project import REMOVED, write_project
from benchmarks.make_mesh import write_mesh
from benchmarks.make_pipelines import commit_all
from lakelint.workspace import Workspace, shorten_pauses

MODEL = "models/area_0/trips_0_0.sql"  # The rest of its area is downstream.
READER = "models/area_0/trips_0_1.sql"
CONTRACT = "domain0/system0/contracts/bronze/orders.yaml"
CHANGED_FILES = 20
OPEN_FILES = 10
MOST_SECONDS = 20  # Of one case, once it has two edits.

_KEYSTROKES = count()  # No text comes twice, since the cache would have its answers.

Edit = Callable[[str, int], str]  # From a file's text and the number of the keystroke.


class Case(NamedTuple):
    name: str
    path: str
    edit: Edit
    is_saved: bool = False
    also_open: Sequence[str] = ()
    also_changed: Sequence[str] = ()


def _comment(text: str, number: int) -> str:
    return f"{text}\n-- {number}\n"


def _yaml_comment(text: str, number: int) -> str:
    return f"{text}\n# {number}\n"


def _replacing(old: str, new: str) -> Edit:
    return lambda text, number: text.replace(old, new.replace("NUMBER", str(number)), 1)


def _selecting(column: str, item: str) -> Edit:
    """Rewrites the last `value as column` or `column` that ends an item or a line."""

    def edit(text: str, number: int) -> str:
        *_, found = re.finditer(rf"((?:[\w.]+(?= as ))?)(?: as )?\b{column}(?=,|\n)", text)
        written = item.format(value=found[1] or column, column=column, number=number)
        return f"{text[: found.start()]}{written}{text[found.end() :]}"

    return edit


def model_cases(folder: Path, model: str, column: str) -> Iterator[Case]:
    edits = {
        "A comment": _comment,
        "An expression": _selecting(column, "nullif({value}, '{number}') as {column}"),
        "A typo": _selecting(column, "{value}_{number} as {column}"),
        "A used column renamed": _selecting(column, "{value} as {column}_{number}"),
    }
    for name, edit in edits.items():
        yield Case(name, model, edit)
        yield Case(f"{name}, saved", model, edit, is_saved=True)
    top = folder / model.partition("models/")[0] / "models"
    others = sorted({p.relative_to(folder).as_posix() for p in top.rglob("*.sql")} - {model})
    spread = others[:: max(len(others) // CHANGED_FILES, 1)]
    expression = edits["An expression"]
    yield Case(f"{OPEN_FILES} files open", model, expression, also_open=spread[: OPEN_FILES - 1])
    changed = spread[: CHANGED_FILES - 1]
    yield Case(f"{CHANGED_FILES} files changed", model, expression, also_changed=changed)


def generated_cases(folder: Path) -> Iterator[Case]:
    yield from model_cases(folder, MODEL, REMOVED)
    yield Case("An unknown column", READER, _replacing("fare / seats", "fareNUMBER / seats"))
    yield Case("A syntax error", READER, _replacing("fare / seats", "NUMBER / / seats"))
    yield Case("An unknown ref", READER, _replacing("trips_0_0", "tripNUMBER"))
    yield Case("An unknown macro", READER, _replacing("fare / seats", "{{ roundNUMBER() }}"))
    yield Case("An unknown function", READER, _replacing("fare / seats", "roundNUMBER(fare)"))
    yield Case("An open tag", READER, _replacing("fare / seats", "{{ NUMBER"))
    properties = "models/area_0/properties.yml"
    yield Case("A description", properties, _replacing("each trip", "each trip NUMBER"))
    yield Case("A comment in a macro's file", "macros/rounded.sql", _comment)
    yield Case("A macro of a third of the models", "macros/rounded.sql", _replacing("2", "NUMBER"))


def contract_cases() -> Iterator[Case]:
    yield Case("A comment", CONTRACT, _yaml_comment)
    yield Case("A comment, saved", CONTRACT, _yaml_comment, is_saved=True)
    yield Case("A used column renamed", CONTRACT, _replacing("name: amount", "name: amount_NUMBER"))


@contextmanager
def _restored(workspace: Workspace, paths: Sequence[str]) -> Iterator[None]:
    before = {path: Path(workspace.root, path).read_bytes() for path in paths}
    try:
        yield
    finally:
        for path, content in before.items():
            Path(workspace.root, path).write_bytes(content)
            workspace.revert(path)
        workspace.refresh(paths)


def _cpu_seconds() -> float:
    """Of this process and of git."""
    git = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + git.ru_utime + git.ru_stime


def run_round(workspace: Workspace, open_files: Sequence[str]) -> int:
    in_files = workspace.check(paths=open_files, with_base=False)
    return len(in_files.findings) + len(workspace.check(["breaking"]).findings)


def time_case(workspace: Workspace, case: Case, edits: int) -> str:
    """The first edit, which compiles what the file reaches, is timed apart."""
    file, times = Path(workspace.root, case.path), []
    text = file.read_text()
    with _restored(workspace, [case.path, *case.also_changed]):
        for path in case.also_changed:
            other = Path(workspace.root, path)
            other.write_text(f"-- Changed.\n{other.read_text()}")
        workspace.refresh(case.also_changed)
        for number in range(edits + 1):
            edited = case.edit(text, next(_KEYSTROKES))
            if case.is_saved:
                file.write_text(edited)
            start = _cpu_seconds()
            workspace.edit(case.path, edited)
            if case.is_saved:
                workspace.refresh([case.path])
            findings = run_round(workspace, [case.path, *case.also_open])
            times.append((_cpu_seconds() - start) * 1000)
            if number > 1 and sum(times[1:]) > MOST_SECONDS * 1000:
                break
    first, *later = times
    figures = (f"{each:.1f}" for each in (statistics.median(later), max(later), first))
    return f"| {case.name} | {' | '.join(figures)} | {findings} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", type=int, default=1000)
    parser.add_argument("--contracts", type=int)
    parser.add_argument("--project", type=Path, help="a git checkout, with --model and --column")
    parser.add_argument("--model")
    parser.add_argument("--column")
    parser.add_argument("--edits", type=int, default=100)
    parser.add_argument("--only", default="", help="a pattern for the names of the cases")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.project or Path(scratch)
        if options.project:
            cases = list(model_cases(folder, options.model, options.column))
        elif options.contracts:
            write_mesh(folder, options.contracts)
            commit_all(folder)
            cases = list(contract_cases())
        else:
            write_project(folder, options.models)
            cases = list(generated_cases(folder))
        start = _cpu_seconds()
        workspace = Workspace.open(str(folder), base="HEAD", use_cache=False)
        run_round(workspace, [cases[0].path])
        shorten_pauses()
        print(f"Loading with no cache: {_cpu_seconds() - start:.1f} s of CPU")
        print("| Edit | Median, ms | Slowest | First | Findings |\n|---|--:|--:|--:|--:|")
        for case in cases:
            if re.search(options.only, case.name):
                print(time_case(workspace, case, options.edits), flush=True)
    print(f"Most memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MiB")


if __name__ == "__main__":
    main()
