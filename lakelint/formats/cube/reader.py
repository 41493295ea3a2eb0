"""Reads the YAML and JavaScript files of a Cube data model."""

import re

from lakelint.cache.revision import Revision
from lakelint.documents import Document, Fault
from lakelint.formats.cube.files import cube_files, entries, is_script, script
from lakelint.model.jobs import NOT_OURS, Job, Reading

_JINJA = re.compile(r"\{[{%#]").search


def units(revision: Revision) -> list[tuple[str, ...]]:
    return [(path,) for path in cube_files(revision)]


def read(revision: Revision, path: str) -> Reading:
    from lakelint.formats.cube.cubes import Cube, Cubes, view_job
    from lakelint.formats.cube.searched import BY_CODE, searched_job

    document, jobs = revision.document(path), list[Job]()
    found = script(revision, path) if is_script(path) else None
    if isinstance(found, Fault):
        return Reading(faults=[found])
    if not is_script(path) and document.fault:
        return _not_yaml(document, document.fault)
    if found and found.unread:
        jobs.append(searched_job(document.text, found.unread[0], BY_CODE, found.words))
    cubes = Cubes(revision, path, found.words if found else ())
    jobs += [job for node in entries(revision, path, "cubes") for job in Cube(cubes, node).jobs()]
    jobs += [view_job(cubes, node) for node in entries(revision, path, "views")]
    return Reading(jobs) if jobs else NOT_OURS


def _not_yaml(document: Document, fault: Fault) -> Reading:
    from lakelint.formats.cube.searched import template_job

    if not re.search(r"(?m)^(?:cubes|views) *:", document.text):
        return NOT_OURS
    jinja = not document.read_fault and _JINJA(document.text)
    return Reading([template_job(document, jinja.start())]) if jinja else Reading(faults=[fault])
