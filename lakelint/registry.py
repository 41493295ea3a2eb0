"""The input formats. A new one is a package in `formats` and a line here.

This module imports nothing of lakelint's, so an idle hook can tell at once that no data changed.
"""

import re
from typing import NamedTuple


class Format(NamedTuple):
    name: str  # Its package, whose `reader` module has `units` and `read`.
    suffixes: tuple[str, ...]  # A file with one of these may be its own, wherever it lies.
    project_file: str = ""  # Marks a folder in which any file may matter.
    project_suffixes: tuple[str, ...] = ()  # What it reads besides, for such a project.
    needs_project: bool = True  # False if it may have files where there is no such folder.
    tag_words: tuple[str, ...] = ()  # A file that tags a personal column matches one of these.


_YAML = (".yaml", ".yml")
SOURCES_FILE = ".lakelint-sources.yaml"  # The columns of a dbt project's sources.

FORMATS = (
    Format("olc", _YAML, tag_words=("pii", r"phi\b")),
    Format("duckle", (".json",)),
    Format("odcs", (*_YAML, ".json"), tag_words=("pii", r"phi\b", "personal")),
    Format("lookml", (".lkml", ".lookml")),
    Format("cube", (*_YAML, ".jinja"), "cube.js", (".js",), needs_project=False),
    Format("superset", _YAML),
    Format(
        "dbt",
        (*_YAML, ".sql", ".csv"),
        "dbt_project.yml",
        (".py", ".md", ".jinja", ".jinja2", ".j2", ".dbtignore", ".txt", ".toml", "pipfile"),
        tag_words=("pii", "policy_tags"),
    ),
    Format(
        "migrations",
        (".sql", "sqitch.plan"),
        project_suffixes=(".xml", "flyway.conf", "atlas.sum", "tern.conf"),
    ),
    Format("prints", (*_YAML, ".sql"), "manifest.yaml", (".md",)),
)

DATA_SUFFIXES = tuple({suffix: None for each in FORMATS for suffix in each.suffixes})
READ_SUFFIXES = (*DATA_SUFFIXES, *(suffix for each in FORMATS for suffix in each.project_suffixes))
PROJECT_FILES = tuple(each.project_file for each in FORMATS if each.project_file)
CODE_SUFFIXES = (".go", ".java", ".kt", ".js", ".cjs", ".mjs", ".ts", ".py", ".rb", ".sh")


def is_code_migration(path: str) -> bool:
    """Whether a file is named like a migration in a language that lakelint does not read."""
    name = path.rpartition("/")[2]
    is_code = name.endswith(CODE_SUFFIXES) and not name.endswith("_test.go")
    return is_code and bool(re.match(r"\d+[_.-]|V\d[\d_]*__", name))
