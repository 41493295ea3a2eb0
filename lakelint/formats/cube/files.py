"""Which files hold a Cube data model, and which of them defines each cube."""

import re
from collections import defaultdict
from posixpath import commonpath

from lakelint.cache.revision import Revision, all_files, per_run, stored
from lakelint.documents import YAML_SUFFIXES
from lakelint.documents.node import Node

_CUBES = re.compile(r"""\bcubes["']? *:""").search
_OWN_KEY = re.compile(r"""\b(?:sql|sql_?[tT]able|extends|join_?[pP]ath)["']? *:""").search


@stored
def cube_files(revision: Revision) -> list[str]:
    """Those that may. A view lists `cubes` too."""
    paths = (path for path in all_files(revision) if path.lower().endswith(YAML_SUFFIXES))
    texts = ((path, revision.document(path).text) for path in paths)
    return [path for path, text in texts if "cubes" in text and _CUBES(text) and _OWN_KEY(text)]


def entries(revision: Revision, path: str, key: str) -> list[Node]:
    """The `cubes` or the `views` of a file."""
    return [each for each in Node.of(revision.document(path))[key].items() if each["name"].text]


@stored
def _names_in(revision: Revision, path: str) -> list[str]:
    return [cube["name"].text for cube in entries(revision, path, "cubes")]


@per_run
def _paths_by_name(revision: Revision) -> dict[str, list[str]]:
    found = defaultdict(list)
    for path in cube_files(revision):
        for name in _names_in(revision, path):
            found[name].append(path)
    return dict(found)


@stored
def defined_in(revision: Revision, asker: str, name: str) -> str:
    """The nearest file with a cube of this name; empty if there is none."""
    paths = _paths_by_name(revision).get(name, ())
    return max(paths, key=lambda path: len(commonpath([asker, path])), default="")
