"""The files of every dbt project in sight, and which projects are packages."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lakelint.cache.revision import Revision, exists
from lakelint.documents.node import Node
from lakelint.formats.dbt.project import files_of, inside, project_folders, project_in
from lakelint.formats.dbt.roots import installed_by, root_folders, root_in
from lakelint.tree.base import is_within

SETTINGS = "settings"  # The kind of `dbt_project.yml` and `vars.yml`.
QUERY_KINDS = ("models", "snapshots", "analyses", "functions")

_COMMENT = re.compile(r"\{\#.*?\#\}", re.DOTALL)
_TAG = re.compile(r"""\{[{%](?:"[^"]*"|'[^']*'|.)*?(?:[}%]\}|\Z)""", re.DOTALL)
_SET_BLOCK = re.compile(r"\{%[-+]?\s*set\s+\w+\s*[-+|%].*?(?:endset|\Z)", re.DOTALL)
_INSTALLS = re.compile(r"""(?m)^\W*(?:package|git):\s*["']?\S*/([\w.-]+)""").findall
_SCRIPTS = (".py", ".sql", ".js", ".sh", ".r", ".ipynb", ".jinja", ".jinja2", ".j2")


class ProjectFile(NamedTuple):
    revision: Revision
    folder: str  # Of its project.
    kind: str  # As `files_of` has it, or SETTINGS.
    path: str

    @property
    def code(self) -> str:
        """The text without Jinja's comments."""
        return without_comments(self.revision.document(self.path).text)

    @property
    def data(self) -> Node:
        return Node.of(self.revision.document(self.path))


def project_files(revision: Revision) -> Iterator[ProjectFile]:
    """The files of every project: in this checkout, in others, and among installed packages."""
    for each in (revision, *revision.external):
        roots = (root_in(each, folder) for folder in root_folders(each))
        installed = (package.folder for root in roots for package in root.installed.values())
        for folder in dict.fromkeys((*project_folders(each), *installed)):
            for path in project_in(each, folder).own_files:
                if path.endswith(("dbt_project.yml", "vars.yml")):
                    yield ProjectFile(each, folder, SETTINGS, path)
            for kind, paths in files_of(each, folder).items():
                yield from (ProjectFile(each, folder, kind, path) for path in paths)


def unparsed_files(revision: Revision) -> list[str]:
    """The code in a project's folders that is neither SQL nor a template that dbt runs."""
    return [
        file.path
        for file in project_files(revision)
        if file.path.lower().endswith(_SCRIPTS if file.kind == "other" else ".py")
        or "." not in file.path.rpartition("/")[2]
    ]


def installers_of(revision: Revision, folder: str) -> list[str]:
    return [each for each in project_folders(revision) if folder in installed_by(revision, each)]


def is_published(revision: Revision, folder: str) -> bool:
    """Whether a project is a package for projects that are not in sight.

    Such a package names no profile, is installed only by the project that tests it, or has a README
    that shows how to install it.
    """
    if installers := installers_of(revision, folder):
        return all(
            is_within(each, folder) or "test" in each.rpartition("/")[2] for each in installers
        )
    settings = project_in(revision, folder).settings
    readme = inside(folder, "README.md")
    shown = _INSTALLS(revision.document(readme).text) if exists(revision, readme) else ()
    name = _bare_name(settings["name"].text)
    return not settings["profile"] or any(_bare_name(each) == name for each in shown)


def _bare_name(package: str) -> str:
    """What the names of a project and of its repository share: `kit` for `dbt-kit.git`."""
    return re.sub(r"\.git$|dbt|[-_]", "", package.lower())


def tags_in(template: str) -> list[str]:
    return _TAG.findall(template)


def set_blocks_in(template: str) -> list[str]:
    return _SET_BLOCK.findall(template)


def without_comments(template: str) -> str:
    return _COMMENT.sub(" ", template) if "#}" in template else template


def scalars(node: Node, skipped: tuple[str, ...] = ()) -> Iterator[Node]:
    """Every scalar and empty value below a YAML node, except under the `skipped` keys."""
    pending, seen = [node], set()
    for each in pending:
        if not (each.value and isinstance(each.value, (dict, list))):
            yield each
        elif id(each.value) not in seen:  # An anchor's value is met again at each alias.
            seen.add(id(each.value))
            members = [member for member in each.members() if member.key not in skipped]
            pending += members if isinstance(each.value, dict) else each.items()
