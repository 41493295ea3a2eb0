"""Reads the YAML files of a Cube data model."""

import re

from lakelint.cache.revision import Revision
from lakelint.documents import Document, Place
from lakelint.formats.cube.files import cube_files, entries
from lakelint.model.diagnostics import NOT_ANALYSED, Diagnostic
from lakelint.model.jobs import NOT_OURS, Job, Reading
from lakelint.model.sql_text import Name

TEMPLATE = "the file is a Jinja template"

_JINJA = re.compile(r"\{[{%#]").search


def units(revision: Revision) -> list[tuple[str, ...]]:
    return [(path,) for path in cube_files(revision)]


def read(revision: Revision, path: str) -> Reading:
    from lakelint.formats.cube.cubes import Cube, Cubes, view_job

    document = revision.document(path)
    if document.fault:
        if not re.search(r"(?m)^(?:cubes|views) *:", document.text):
            return NOT_OURS
        jinja = not document.read_fault and _JINJA(document.text)
        return (
            Reading([_template(document, jinja.start())])
            if jinja
            else Reading([], [document.fault])
        )
    cubes = Cubes(revision, path)
    jobs = [job for node in entries(revision, path, "cubes") for job in Cube(cubes, node).jobs()]
    jobs += [view_job(cubes, node) for node in entries(revision, path, "views")]
    return Reading(jobs) if jobs else NOT_OURS


def _template(document: Document, offset: int) -> Job:
    """It may read any column of the tables that it names."""
    from lakelint.formats.fields.steps import Names, Steps
    from lakelint.formats.fields.tables import rows_named

    path = document.path
    at = Place(path, offset=offset)
    text = re.sub(r"(?m)(?<!\S)#.*", lambda comment: " " * len(comment[0]), document.text)
    words = [
        Name(w[0], Place(path, word=w[0], offset=w.start())) for w in re.finditer(r"\w+", text)
    ]
    steps = Steps(Names("", str, lambda alias: None), at, "template")
    tables = r"""(?i)(?:sql_?table: *["']?|\b(?:from|join)\s+)([\w"`.-]*\w`?)|model\(["'](\w+)"""
    for found in re.finditer(tables, text):
        name = Name(found[1] or found[2], Place(path, offset=found.start()))
        steps.unknown(rows_named(name) or [], name.at, TEMPLATE, words)
    job = steps.job(f"cubes {path.rpartition('/')[2]}", path)
    job.diagnostics = [Diagnostic(NOT_ANALYSED, at, TEMPLATE, "")]
    return job
