"""Reads the YAML and JavaScript files of a Cube data model."""

from lakelint.cache.revision import Revision
from lakelint.documents import Document, Fault, Place
from lakelint.documents.node import Node
from lakelint.formats.cube.files import (
    BY_CODE,
    JINJA,
    TOP_LEVEL,
    cube_files,
    entries,
    is_script,
    script,
)
from lakelint.model.jobs import NOT_OURS, Job, Reading
from lakelint.model.sql_text import Name

TEMPLATE = "the file is a Jinja template"
NO_LIST = "`cubes` is not a list in which each cube has a `name`"


def units(revision: Revision) -> list[tuple[str, ...]]:
    return [(path,) for path in cube_files(revision)]


def read(revision: Revision, path: str) -> Reading:
    from lakelint.formats.cube.cubes import Cube, Cubes, view_jobs

    document, jobs = revision.document(path), list[Job]()
    found = script(revision, path) if is_script(path) else None
    if isinstance(found, Fault):
        return Reading(faults=[found])
    if not is_script(path) and document.fault:
        return _not_yaml(revision, document, document.fault)
    if found and found.unread:
        jobs.append(_searched(revision, document, found.unread[0], BY_CODE, found.words))
    elif not is_script(path) and _has_nameless(listed := Node.of(document)["cubes"]):
        jobs.append(_searched(revision, document, listed.at, NO_LIST))
    cubes = Cubes(revision, path, found.words if found else ())
    jobs += [job for node in entries(revision, path, "cubes") for job in Cube(cubes, node).jobs()]
    jobs += [job for node in entries(revision, path, "views") for job in view_jobs(cubes, node)]
    return Reading(jobs) if jobs else NOT_OURS


def _has_nameless(cubes: Node) -> bool:
    return any(not each["name"].text for each in cubes.items())


def _not_yaml(revision: Revision, document: Document, fault: Fault) -> Reading:
    if not TOP_LEVEL.search(document.text):
        return NOT_OURS
    if document.read_fault or document.conflict_marker or not (tag := JINJA(document.text)):
        return Reading(faults=[fault])
    at = Place(document.path, offset=tag.start())
    return Reading([_searched(revision, document, at, TEMPLATE)])


def _searched(
    revision: Revision, document: Document, at: Place, reason: str, words: list[Name] | None = None
) -> Job:
    """A file that names no table may read any, unless it has only views."""
    from lakelint.formats.fields.searched import searched_job, tables_in, without_comments, words_in
    from lakelint.formats.fields.tables import any_rows, namespace_of

    text, path = document.text, document.path
    if not words:
        text = without_comments(text)
        words = words_in(text, path)
    tables = list(tables_in(text, path, namespace_of(revision, "cube", path))) or [any_rows(at)]
    has_only_views = set(TOP_LEVEL.findall(text)) == {"views"}
    tables = [] if has_only_views else tables
    return searched_job("cubes", at, reason, tables, words, is_valid=reason != NO_LIST)
