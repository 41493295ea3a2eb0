"""How a consumer's name for a table is matched with a producer's."""

import posixpath
from fnmatch import fnmatchcase
from typing import NamedTuple

ANY = "?"  # A part that is known only at run time, such as a catalog from the environment.


class TableName(NamedTuple):
    """Readers normalise the parts: table names lower-cased and unquoted, paths without `./`."""

    parts: tuple[str, ...]
    # Names match only within one space. In "table", the space of SQL names, leading parts may be
    # left out. In any other, such as "path" or a format's own, all parts must agree.
    space: str = "table"
    pattern: bool = False  # A consumer's name whose parts are globs; ** spans any number of parts.

    @property
    def last(self) -> str:
        return self.parts[-1]

    def __str__(self) -> str:
        return ("/" if self.space == "path" else ".").join(self.parts)


def path_name(text: str) -> TableName:
    return TableName(tuple(posixpath.normpath(text.replace("\\", "/")).split("/")), "path")


def closeness(wanted: TableName, offered: TableName) -> int:
    """How many parts are known to agree; 0 if the names cannot be of the same table."""
    if wanted.space != offered.space:
        return 0
    if wanted.pattern:
        return int(_glob_matches(wanted.parts, offered.parts))
    if wanted.last != offered.last:
        return 0
    if wanted.space != "table" and len(wanted.parts) != len(offered.parts):
        return 0
    agreeing = 0
    for mine, theirs in zip(reversed(wanted.parts), reversed(offered.parts), strict=False):
        if ANY in (mine, theirs):
            continue
        if mine != theirs:
            return 0
        agreeing += 1
    return agreeing


def _glob_matches(pattern: tuple[str, ...], parts: tuple[str, ...]) -> bool:
    reached = {0}
    for glob in pattern:
        if not reached:
            break
        if glob == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(parts) and fnmatchcase(parts[n], glob)}
    return len(parts) in reached
