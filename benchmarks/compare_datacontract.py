"""Makes seeded edits to ODCS contracts, and lints each with datacontract and with lakelint."""

import argparse
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import lakelint
from benchmarks import peers
from benchmarks.agreement import Trial, report
from tests.prints.mutations import Mutator

SAMPLES = Path(__file__).parents[1] / "tests" / "formats" / "odcs" / "samples"
# Between them, these say that a file is not a valid contract.
RULES = ["contract.schema", "file"]


def trials(sources: list[Path], seeds: range) -> Iterator[Trial]:
    mutators = [Mutator({source.name: source.read_text("utf-8")}) for source in sources]
    for seed in seeds:
        mutator = mutators[seed % len(mutators)]
        mutation = mutator.mutate(seed)
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, mutation.path)
            path.write_text(mutation.text, "utf-8")
            # Without this option it downloads what `authoritativeDefinitions` names.
            command = [peers.command("datacontract"), "lint", "--no-inline-references", path]
            done = subprocess.run(command, capture_output=True, text=True)
            findings = lakelint.check(path, checks=["contracts"], select=RULES).findings
        said = " ".join(done.stdout.rpartition("╯")[2].split())[-250:]
        yield Trial(
            mutator.data[mutation.path]["apiVersion"],
            f"seed {seed}, {mutation.path}: {mutation.keys} {mutation.description}",
            done.returncode != 0,
            bool(findings),
            f"datacontract: {said}; lakelint: {[found.message for found in findings]}",
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.compare_datacontract")
    parser.add_argument("contracts", nargs="*", type=Path, default=sorted(SAMPLES.glob("*.yaml")))
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--edits", type=int, default=360)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.edits)
    report(trials(options.contracts, seeds))
