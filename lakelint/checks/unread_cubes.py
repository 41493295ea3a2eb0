"""Reports a changed script that seems to define a cube, in a language that is not read."""

from collections.abc import Iterable

from lakelint.checks.breaking.catalogue import NOT_COMPARED
from lakelint.checks.breaking.searched_text import searched_text
from lakelint.checks.context import Context
from lakelint.checks.rules import Problem
from lakelint.documents import Place
from lakelint.findings import Finding
from lakelint.formats.cube.files import seems_to_define_cubes
from lakelint.tree import PathKind, Tree, Unreadable
from lakelint.tree.base import MissingObject


def unread_cubes(context: Context, scripts: Iterable[str]) -> list[Finding]:
    message = "this file seems to define a cube, and was not read"
    help = "write the cube in YAML or in a `.js` file, or review this change by hand"
    paths = (path for path in scripts if _defines_cubes(context.documents.tree, path))
    problems = (Problem(Place(path), message, help, hide_source=True) for path in paths)
    return [NOT_COMPARED.finding(problem, context.documents) for problem in problems]


def _defines_cubes(tree: Tree, path: str) -> bool:
    if "node_modules/" in path or tree.kind(path) is not PathKind.FILE:
        return False
    try:
        return seems_to_define_cubes(searched_text(tree, path))
    except (Unreadable, MissingObject):
        return False
