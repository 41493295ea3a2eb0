"""Path patterns in settings, read as .gitignore reads them."""

from collections.abc import Callable, Iterable
from functools import cache

from lakelint.model.names import TableName, closeness


def path_test(patterns: Iterable[str]) -> Callable[[str], bool]:
    """Says whether a pattern matches a path, or a folder that holds it."""
    globs = [TableName(_parts(pattern), "path", pattern=True) for pattern in patterns]

    @cache
    def matches(path: str) -> bool:
        name = TableName(tuple(path.split("/")), "path")
        return any(closeness(glob, name) for glob in globs)

    return matches


def _parts(pattern: str) -> tuple[str, ...]:
    pattern = pattern.replace("\\", "/").rstrip("/")
    at_any_depth = () if "/" in pattern else ("**",)
    return (*at_any_depth, *(part for part in pattern.split("/") if part not in ("", ".")), "**")
