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

BY_CODE = "code works out part of the cube"
JINJA = re.compile(r"\{[{%#]").search
TOP_LEVEL = re.compile(r"""(?m)^["']?(cubes|views)["']? *:""")

_CUBES = re.compile(r"""\bcubes["']? *:""").search
_OWN_KEY = re.compile(r"""\b(?:sql|sql_?[tT]able|extends|join_?[pP]ath)["']? *:""").search
_NAMED_CUBE = re.compile(r"""(?<![^\r\n])[ \t]*cube *\(\s*[`'"][^\n]{1,200}[`'"]\s*,""").search
_ARGUMENT = r"(?:[^,(){}]|\([^()]{0,200}\)|\$\{[^{}]{0,200}\}){1,200}"
_KEY_OF_A_CUBE = r"""(?:sql|sql_?[tT]able|extends|cubes|includes|measures|dimensions)["']? *:"""
# A call that is given an object with a cube's key, or a statement that passes a variable.
_CALL = re.compile(
    rf"(?:cube|view)(?<![\w.$]....)\s*\((?:{_ARGUMENT},)?\s*\{{(?s:.){{0,2000}}?\b{_KEY_OF_A_CUBE}"
).search
_CALL_BY_CODE = re.compile(rf"(?m)^[ \t]*cube *\({_ARGUMENT},").search


def is_script(path: str) -> bool:
    return path.lower().endswith(".js")


def seems_to_define_cubes(code: str) -> bool:
    """Whether JavaScript or TypeScript calls `cube` or `view` as a data model does."""
    if "cube" not in code:
        return False
    return bool(_CALL(code) or _NAMED_CUBE(code) or (_CALL_BY_CODE(code) and _OWN_KEY(code)))


@stored
def cube_files(revision: Revision) -> list[str]:
    """Those that may. A view lists `cubes` too."""
    paths = [
        path
        for path in all_files(revision)
        if path.lower().endswith((*YAML_SUFFIXES, ".jinja", ".js")) and "node_modules/" not in path
    ]
    return [path for path in paths if _may_hold_cubes(revision, path)]


@stored
def _may_hold_cubes(revision: Revision, path: str) -> bool:
    text = revision.document(path).text
    if is_script(path):
        return seems_to_define_cubes(text)
    if "cubes" not in text:
        return False
    has_members = "measures" in text or "dimensions" in text
    is_likely = (has_members or JINJA(text)) and re.search(r"(?m)^cubes *:", text)
    return bool(is_likely or (_CUBES(text) and _OWN_KEY(text)))


@per_run
def script(revision: Revision, path: str) -> "Script | Fault | None":
    """None if it cannot be parsed and does not seem to define a cube, as with JSX or a bundle."""
    from lakelint.formats.cube.scripts import Script, parse

    document = revision.document(path)
    try:
        if not (document.read_fault or document.conflict_marker):
            return parse(document.text, path)
        at, cause = document.conflict_marker or document.place, "it holds merge conflict markers"
    except Malformed as error:
        at, cause = Place(path, offset=error.offset), error.message
    fault = document.read_fault or Fault(at, f"cannot parse the JavaScript: {cause}")
    if _NAMED_CUBE(document.text):
        return fault
    call = _CALL_BY_CODE(document.text) and _CALL(document.text)
    return Script({}, [Place(path, offset=call.start())], []) if call else None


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
