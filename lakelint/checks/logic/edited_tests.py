"""The tests that a change removes, changes or adds."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from lakelint.graph.comparison import Comparison
from lakelint.model.jobs import Job
from lakelint.tree.external import is_external


def edited_tests(comparison: Comparison) -> list[Job]:
    """The tests that are new or changed."""
    return _lacking(comparison.after, comparison.before)


def tests_by_fate(comparison: Comparison) -> dict[str, list[Job]]:
    """Several tests may have one name, so a test is changed only if a namesake has gone."""
    gone: dict[str, list[Job]] = defaultdict(list)
    for test in _lacking(comparison.before, comparison.after):
        gone[test.name].append(test)
    changed, added = [], []
    for test in edited_tests(comparison):
        if gone[test.name]:
            gone[test.name].pop()
            changed.append(test)
        else:
            added.append(test)
    removed = [test for tests in gone.values() for test in tests]
    return {"removed": removed, "changed": changed, "added": added}


def _lacking(jobs: Iterable[Job], others: Iterable[Job]) -> list[Job]:
    known = {_identity(job) for job in others if job.is_test and job.definition}
    tests = (job for job in jobs if job.is_test and job.definition)
    return [test for test in tests if _identity(test) not in known and not is_external(test.path)]


def _identity(test: Job) -> Hashable:
    assert test.definition
    return test.name, test.project and test.project.file, *test.definition.settings.items()
