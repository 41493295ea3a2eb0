"""Times lakelint beside its peers or an earlier release, or on inputs of two sizes."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import earlier, growth, rivals


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--growth", action="store_true", help="needs no peer")
    parser.add_argument("--only", default="", help="the cases whose name has this text")
    for kind in rivals.INPUTS:
        help = "time this folder of your own in place of the generated one"
        if kind == "dbt":
            help = "also time the history of this git repository"
        parser.add_argument(f"--{kind}", type=Path, metavar="FOLDER", help=help)
    help = "time --dbt and --lookml beside this revision of lakelint"
    parser.add_argument("--against", metavar="REV", help=help)
    parser.add_argument("--lookml", type=Path, metavar="FOLDER", help="for --against")
    options = parser.parse_args()
    if options.against and not (options.dbt or options.lookml):
        parser.error("--against needs --dbt or --lookml")
    if options.lookml and not options.against:
        parser.error("--lookml needs --against")

    if options.growth:
        _print_table(growth.HEADING, growth.CASES, options.only)
        return
    if options.against:
        given = earlier.cases(options.against, options.dbt, options.lookml)
        _print_table(earlier.HEADING, given, options.only)
        return
    cases: rivals.Cases = {}
    for kind, (generated, cases_for) in rivals.INPUTS.items():
        folder = getattr(options, kind)
        cases |= cases_for(folder.resolve()) if folder else generated
    _print_table(rivals.HEADING, cases | {"Start-up": rivals.start_up}, options.only)


def _print_table(heading: list[str], cases: rivals.Cases, only: str) -> None:
    print("|", " | ".join(heading), "|\n" + "|---" * len(heading) + "|", flush=True)
    for name in (name for name in cases if only in name):
        with tempfile.TemporaryDirectory() as scratch:
            for cells in cases[name](Path(scratch, "input")):
                print("|", " | ".join([name, *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
