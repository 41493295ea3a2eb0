"""The same input through lakelint and through the peer that does the same job."""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks import peers
from benchmarks.make_dbt_project import write_changed_project
from benchmarks.make_mesh import write_mesh
from benchmarks.make_odcs import write_pair
from benchmarks.make_pipelines import write_workspace
from benchmarks.make_print import write_print
from benchmarks.timing import LAKELINT, Command, apart, side_by_side

HEADING = ["Input", "Peer", "Peer's run", "lakelint's run", "Ratio"]
COPIES = 15

Write = Callable[[Path], object]
Rows = Iterator[list[str]]

_BREAKING = Command([LAKELINT, "breaking", "--base", "HEAD"], 1)


def contracts(write: Write, folder: Path) -> Rows:
    apart(write, folder)
    yield _lint(".", folder)


def each_layer(write: Write, folder: Path) -> Rows:
    """One contract at a time: what it costs depends on its SQL, so the largest of each layer."""
    apart(write, folder)
    for layer in ("bronze", "silver", "gold"):
        if paths := list(folder.rglob(f"{layer}/*.y*ml")):
            largest = max(paths, key=lambda path: (path.stat().st_size, path))
            peer, *figures = _lint(str(largest.relative_to(folder)), folder)
            yield [f"{peer}, a {layer} one", *figures]


def prints(write: Write, folder: Path) -> Rows:
    apart(write, folder)
    peer = Command([peers.command("dbprint"), "check", "-q", "--max-age", "36500d"], 0)
    yield _row("`dbprint check`", peer, Command([LAKELINT, "prints"], 0), folder)


def pipelines(write: Write, folder: Path) -> Rows:
    apart(write, folder)
    peer = Command([peers.duckle_binary(), "contracts", "check", "--base", "HEAD"], 1)
    yield _row("`duckle contracts check`", peer, _BREAKING, folder)


def dbt(write: Write, folder: Path) -> Rows:
    apart(write, folder)
    output = str(folder.with_name("output"))
    options = ["--profiles-dir", ".", "--target-path", output, "--log-path", output]
    peer = Command([peers.command("dbt"), "parse", "--no-partial-parse", *options], 0)
    yield _row("`dbt parse`", peer, _BREAKING, folder)


def odcs(write: Write, folder: Path) -> Rows:
    apart(write, folder)
    peer = Command([peers.command("datacontract"), "breaking", "../before.yaml", "shop.yaml"], 1)
    yield _row("`datacontract breaking`", peer, _BREAKING, folder)


def _lint(path: str, folder: Path) -> list[str]:
    peer = Command([peers.command("lakelogic"), "lint", path], 0)
    ours = Command([LAKELINT, "contracts", path, "--fail-on", "never"], 0)
    return _row("`lakelogic lint`", peer, ours, folder)


def _row(name: str, peer: Command, ours: Command, folder: Path) -> list[str]:
    slow, fast = side_by_side([peer, ours], folder)
    return [name, str(slow), str(fast), f"{slow.seconds / fast.seconds:.1f}x"]


def _copy(source: Path, folder: Path, copies: int = 1) -> None:
    for target in [folder / f"copy{n}" for n in range(copies)] if copies > 1 else [folder]:
        shutil.copytree(source, target, copy_function=shutil.copyfile)


CASES = {
    "One contract": partial(each_layer, partial(write_mesh, contracts=66)),
    **{f"{n} contracts": partial(contracts, partial(write_mesh, contracts=n)) for n in (66, 990)},
    **{
        f"A print of {n} tables": partial(prints, partial(write_print, tables=n))
        for n in (9, 100, 500)
    },
    "1,000 pipelines": partial(pipelines, partial(write_workspace, pipelines=1000)),
    "1,000 dbt models, one changed": partial(dbt, partial(write_changed_project, models=1000)),
    "Two versions of an ODCS contract": partial(odcs, partial(write_pair, tables=5)),
}

OWN_INPUTS = {
    "mesh": lambda source: {
        f"One contract of {source.name}": partial(each_layer, partial(_copy, source)),
        source.name: partial(contracts, partial(_copy, source)),
        f"{COPIES} copies of {source.name}": partial(
            contracts, partial(_copy, source, copies=COPIES)
        ),
    },
    "print": lambda source: {source.name: partial(prints, partial(_copy, source))},
    "pipelines": lambda source: {source.name: partial(pipelines, partial(_copy, source))},
}
