"""Which files are Superset's exports, and which of them has each uuid."""

import re
from posixpath import commonpath

from lakelint.cache.revision import Revision, all_files, paths_by_name, per_run, stored
from lakelint.documents import YAML_SUFFIXES
from lakelint.documents.node import Node

DATASET, CHART, DASHBOARD = "dataset", "chart", "dashboard"

# The top-level keys that tell each kind of file. Superset's importer requires them.
_KEYS = {
    DATASET: {"table_name", "database_uuid"},
    CHART: {"slice_name", "dataset_uuid"},
    DASHBOARD: {"dashboard_title", "uuid"},
}
_TOP_LEVEL_KEY = r"""(?<![^\r\n])["']?(\w+)["']? *:"""
_PATH_WORDS = (*_KEYS, "superset")


@stored
def exported_files(revision: Revision) -> list[str]:
    """An export has folders such as `datasets`, so a tree with no such path has no file opened."""
    paths = [path for path in all_files(revision) if path.lower().endswith(YAML_SUFFIXES)]
    likely = (path for path in paths if any(word in path.lower() for word in _PATH_WORDS))
    if not any(kind_of(revision, path) for path in likely):
        return []
    return [path for path in paths if kind_of(revision, path)]


@stored
def kind_of(revision: Revision, path: str) -> str:
    """Empty for any other file. This goes by the text, which need not be valid YAML."""
    text = revision.document(path).text
    keys = set(re.findall(_TOP_LEVEL_KEY, text)) if "uuid" in text else set()
    return next((kind for kind, needed in _KEYS.items() if needed <= keys), "")


@stored
def _uuids_in(revision: Revision, path: str) -> list[str]:
    return [f"{kind_of(revision, path)} {Node.of(revision.document(path))['uuid'].word}"]


@per_run
def _paths_by_uuid(revision: Revision) -> dict[str, list[str]]:
    return paths_by_name(revision, exported_files(revision), _uuids_in)


@stored
def path_of(revision: Revision, asker: str, kind: str, uuid: str) -> str:
    """The nearest file of this kind and uuid; empty if there is none."""
    paths = _paths_by_uuid(revision).get(f"{kind} {uuid}", ()) if uuid else ()
    return max(paths, key=lambda path: len(commonpath([asker, path])), default="")
