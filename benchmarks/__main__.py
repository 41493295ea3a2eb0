"""Times lakelint beside its peers, or with --growth on inputs of two sizes."""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import growth, rivals


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--growth", action="store_true", help="needs no peer")
    parser.add_argument("--only", default="", help="the cases whose name has this text")
    for kind in rivals.OWN_INPUTS:
        help = "time this folder of your own in place of the generated inputs"
        parser.add_argument(f"--{kind}", type=Path, action="append", default=[], help=help)
    options = parser.parse_args()

    if options.growth:
        _print_table(growth.HEADING, growth.CASES, options.only)
        return
    own = {
        name: case
        for kind, cases_for in rivals.OWN_INPUTS.items()
        for folder in getattr(options, kind)
        for name, case in cases_for(folder.resolve()).items()
    }
    _print_table(rivals.HEADING, own or rivals.CASES, options.only)


def _print_table(
    heading: list[str], cases: dict[str, Callable[[Path], Iterator[list[str]]]], only: str
) -> None:
    print("|", " | ".join(heading), "|\n" + "|---" * len(heading) + "|", flush=True)
    for name in (name for name in cases if only in name):
        with tempfile.TemporaryDirectory() as scratch:
            for cells in cases[name](Path(scratch, "input")):
                print("|", " | ".join([name, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
