"""Asks DuckDB whether the keys that lakelint proves of seeded queries are unique."""

import argparse
from itertools import islice

from tests.oracle.proved_keys import proof_trials


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    trials = list(islice(proof_trials(options.seed), options.queries))
    refuted = sorted((each for each in trials if each.wrong), key=lambda each: len(each.sql))
    for trial in refuted:
        print(trial.wrong, trial.sql)
    proved, wrong = sum(len(t.proved) for t in trials), sum(len(t.wrong) for t in trials)
    print(f"{wrong} of {proved} proved keys repeat, in {len(refuted)} of {len(trials)} queries")


if __name__ == "__main__":
    main()
