"""The tests that a change removes, changes or adds."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from lakelint.checks.logic.upgrades import upgraded_packages
from lakelint.graph.comparison import Comparison
from lakelint.model.jobs import Job
from lakelint.tree.external import is_external


def edited_tests(comparison: Comparison) -> list[Job]:
    """The tests that are new or changed."""
    return _lacking(comparison.after, comparison.before)


def upgraded_tests(comparison: Comparison) -> list[Job]:
    """The tests that are written as before, and that the upgrade of a package can change."""
    earlier = {_identity(test): test for test in _own_tests(comparison.before)}
    pairs = ((earlier.get(_identity(test)), test) for test in _own_tests(comparison.after))
    return [new for old, new in pairs if old and upgraded_packages(old, new, comparison.head)]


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
    return [test for test in _own_tests(jobs) if _identity(test) not in known]


def _own_tests(jobs: Iterable[Job]) -> list[Job]:
    return [job for job in jobs if job.is_test and job.definition and not is_external(job.path)]


def _identity(test: Job) -> Hashable:
    assert test.definition
    return test.name, test.project and test.project.file, *test.definition.settings.items()
