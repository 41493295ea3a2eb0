"""lakelint as others get it: a git repository of its own, away from this checkout."""

import shutil
from pathlib import Path

from tests.conftest import Project

ROOT = Path(__file__).parents[1]
BESIDE = ("pyproject.toml", "hatch_build.py", "README.md", ".gitignore", ".pre-commit-hooks.yaml")


def published(folder):
    shutil.copytree(ROOT / "lakelint", folder / "lakelint", ignore=shutil.ignore_patterns("*.pyc"))
    for name in BESIDE:
        shutil.copy(ROOT / name, folder)
    copy = Project(folder)
    copy.commit()
    return copy
