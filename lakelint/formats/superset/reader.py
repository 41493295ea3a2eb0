"""Reads the YAML files of a Superset export."""

from lakelint.cache.revision import Revision
from lakelint.formats.superset.files import exported_files
from lakelint.model.jobs import Reading


def units(revision: Revision) -> list[tuple[str, ...]]:
    return [(path,) for path in exported_files(revision)]


def read(revision: Revision, path: str) -> Reading:
    from lakelint.formats.superset.jobs import reading_of

    return reading_of(revision, path)
