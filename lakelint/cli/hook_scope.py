"""Which of a commit's paths a hook has to look at. Most commits have none."""

import posixpath
from collections.abc import Sequence
from functools import cache

from lakelint.selection import SETTINGS_FILE
from lakelint.tree import Tree
from lakelint.tree.base import with_folders

_DATA_SUFFIXES = (".yaml", ".yml", ".json", ".sql", ".csv")
_PRINT_MANIFEST = "manifest.yaml"
_DBT_PROJECT = "dbt_project.yml"


def worth_checking(head: Tree, changed: Sequence[str]) -> tuple[str, ...]:
    if SETTINGS_FILE in changed or "" in changed:
        return ("",)

    @cache
    def is_under(marker: str, folder: str) -> bool:
        folders = ["", *with_folders([folder])]
        return any(head.kind(posixpath.join(above, marker)) for above in folders)

    def could_matter(path: str) -> bool:
        name, folder = path.lower(), posixpath.dirname(path)
        return (
            name.endswith(_DATA_SUFFIXES)
            or is_under(_PRINT_MANIFEST, folder)
            or (name.endswith(".py") and is_under(_DBT_PROJECT, folder))
        )

    return tuple(filter(could_matter, changed))
