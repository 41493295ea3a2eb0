"""Judges the warning about duplicate rows by seeded edits that are built in DuckDB."""

import argparse
from collections import Counter
from itertools import islice

from tests.oracle.duplicates import FAMILIES, key_trials

COLUMNS = ("Break a key", "Warned", "Harmless", "Warned too")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    counts = {family: Counter[str]() for family in FAMILIES}
    notes = Counter[str]()
    for trial in islice(key_trials(options.seed), options.edits):
        kind, warned = COLUMNS[:2] if trial.breaks_any_key else COLUMNS[2:]
        counts[trial.family].update([kind, warned] if trial.is_warned else [kind])
        is_missed = trial.breaks_any_key and not trial.is_warned
        notes["misses break only a key downstream"] += is_missed and not trial.breaks_own_key
        notes["warnings are on a line that the edit did not write"] += not trial.is_on_edit
        if trial.is_warned != trial.breaks_any_key:
            print("missed:" if is_missed else "harmless:", trial.edit, flush=True)
    print("\n| Edit |", " | ".join(COLUMNS), "|\n|---|" + "--:|" * len(COLUMNS))
    for family, count in [*counts.items(), ("All", sum(counts.values(), Counter()))]:
        print("|", " | ".join([family, *(str(count[column]) for column in COLUMNS)]), "|")
    print("", *(f"{count} {what}" for what, count in notes.items()), sep="\n")


if __name__ == "__main__":
    main()
