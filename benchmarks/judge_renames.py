"""Renames every column and table of the oracle projects, and builds each result in DuckDB.

python -m benchmarks.judge_renames [PROJECT...] [--new NAME] [--chains N] [--seed TEXT] [--show]
"""

import argparse
import sys

from tests.oracle.chains import random_chain
from tests.oracle.project import WRITTEN, read_project
from tests.oracle.renames import NEW, Judge, tally


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="*", default=WRITTEN)
    parser.add_argument("--new", default=NEW, help="such as a reserved word, or a name in use")
    parser.add_argument("--chains", type=int, default=0, help="use so many random projects instead")
    parser.add_argument("--seed", default="0")
    parser.add_argument("--show", action="store_true", help="list each rename that falls short")
    given = parser.parse_args()
    projects = {f"chain {n}": random_chain(f"{given.seed} {n}") for n in range(given.chains)}
    is_wrong = False
    for name, files in (projects or {each: read_project(each) for each in given.projects}).items():
        judge = Judge(files)
        outcomes = [judge.outcome(*command, given.new) for command in judge.commands()]
        for each in outcomes:
            if each.fault or (given.show and (each.left or each.unrestored)):
                print(each)
        print(f"{name}: {len(outcomes)} renames, {dict(tally(outcomes))}", flush=True)
        is_wrong |= any(each.fault for each in outcomes)
    return int(is_wrong)


if __name__ == "__main__":
    sys.exit(main())
