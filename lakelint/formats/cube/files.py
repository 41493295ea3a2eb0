"""Which files hold a Cube data model, and which of them defines each cube."""

import re
from posixpath import commonpath
from typing import TYPE_CHECKING

from lakelint.cache.revision import Revision, all_files, paths_by_name, per_run, stored
from lakelint.documents import YAML_SUFFIXES, Fault, Place
from lakelint.documents.node import Node
from lakelint.documents.places import Malformed

if TYPE_CHECKING:
    from lakelint.formats.cube.scripts import Script

_CUBES = re.compile(r"""\bcubes["']? *:""").search
_OWN_KEY = re.compile(r"""\b(?:sql|sql_?[tT]able|extends|join_?[pP]ath)["']? *:""").search
_CALL = re.compile(r"(?<![\w.$])(?:cube|view) *\(").search
_NAMED_CUBE = re.compile(r"""(?<![^\r\n])[ \t]*cube *\(\s*[`'"][^\n]{1,200}[`'"]\s*,""").search


def is_script(path: str) -> bool:
    return path.lower().endswith(".js")


@stored
def cube_files(revision: Revision) -> list[str]:
    """Those that may. A view lists `cubes` too."""
    paths = [
        path
        for path in all_files(revision)
        if path.lower().endswith(YAML_SUFFIXES) or (is_script(path) and "node_modules/" not in path)
    ]
    return [path for path in paths if _may_hold_cubes(path, revision.document(path).text)]


def _may_hold_cubes(path: str, text: str) -> bool:
    if not is_script(path):
        return bool("cubes" in text and _CUBES(text) and _OWN_KEY(text))
    is_candidate = "cube" in text and _CALL(text)
    return bool(is_candidate and (_OWN_KEY(text) or _NAMED_CUBE(text)))


@per_run
def script(revision: Revision, path: str) -> "Script | Fault | None":
    """None if it cannot be parsed and does not plainly define a cube, as with JSX or a bundle."""
    from lakelint.formats.cube.scripts import parse

    document = revision.document(path)
    try:
        if not (document.read_fault or document.conflict_marker):
            return parse(document.text, path)
        at, cause = document.conflict_marker or document.place, "it holds merge conflict markers"
    except Malformed as error:
        at, cause = Place(path, offset=error.offset), error.message
    fault = document.read_fault or Fault(at, f"cannot parse the JavaScript: {cause}")
    return fault if _NAMED_CUBE(document.text) else None


def entries(revision: Revision, path: str, key: str) -> list[Node]:
    """The `cubes` or the `views` of a file."""
    if is_script(path):
        found = script(revision, path)
        root = Node(None if found is None or isinstance(found, Fault) else found.data, path)
    else:
        root = Node.of(revision.document(path))
    return [each for each in root[key].items() if each["name"].text]


@stored
def _names_in(revision: Revision, path: str) -> list[str]:
    return [cube["name"].text for cube in entries(revision, path, "cubes")]


@per_run
def _paths_by_name(revision: Revision) -> dict[str, list[str]]:
    return paths_by_name(revision, cube_files(revision), _names_in)


@stored
def defined_in(revision: Revision, asker: str, name: str) -> str:
    """The nearest file with a cube of this name; empty if there is none."""
    paths = _paths_by_name(revision).get(name, ())
    return max(paths, key=lambda path: len(commonpath([asker, path])), default="")
