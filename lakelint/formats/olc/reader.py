"""Reads Open Lakehouse Contracts."""

import posixpath

from lakelint.cache.revision import Revision, all_files, per_run
from lakelint.documents import YAML_SUFFIXES
from lakelint.formats.olc.contract import Contract
from lakelint.formats.olc.discovery import ContractFinder, is_registry
from lakelint.formats.olc.registry import DOMAIN_FILE, SYSTEM_FILE
from lakelint.model.jobs import NOT_OURS, Reading
from lakelint.stages import Staged


def units(revision: Revision) -> list[tuple[str, ...]]:
    return [(path,) for path in all_files(revision) if path.lower().endswith(YAML_SUFFIXES)]


def read(revision: Revision, path: str) -> Staged[Reading]:
    # The finder reads files behind the revision's back, so these two lines say which.
    revision.depend_on(path)
    _registries_above(revision, posixpath.dirname(path))
    finder = revision.documents.shared(ContractFinder)
    content = finder.read(path)
    if content is None:
        return Reading() if is_registry(path) else NOT_OURS
    if not isinstance(content, Contract):
        return Reading(faults=[content])
    # Without its registry, not even the name of the table is known.
    if faults := finder.registry_faults(content.registry):
        return Reading(faults=faults[:1])
    yield
    from lakelint.formats.olc.jobs import jobs_of

    return Reading(jobs_of(content, revision))


@per_run
def _registries_above(revision: Revision, folder: str) -> None:
    for name in (SYSTEM_FILE, DOMAIN_FILE):
        revision.depend_on(posixpath.join(folder, name))
    if folder:
        _registries_above(revision, posixpath.dirname(folder))
