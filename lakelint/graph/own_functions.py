"""The functions that a repository creates itself, in a hook, a macro, a header or a migration.

    create or replace function {{ target.schema }}.round(x float, digits int) returns float ...

After this, no call of `round` is judged by the engine's own signatures. The files are searched
only once a call has a fault.
"""

import posixpath
import re

from lakelint.cache.revision import Revision, all_files, stored

_SUFFIXES = (".sql", ".yml", ".yaml", ".py")
_CREATES = re.compile(
    r"""\bcreate\s+(?:[\w{}%.]+\s+){0,5}?(?:function|macro|aggregate)\s+(?!function\b)
    (?:if\s+not\s+exists\s+)?((?:\{\{[^{}]{0,200}\}\}|[^\s(]){1,200})
    | \b(?:create_function|udf\.register)\(\s*(["']\w+)""",
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"\w+(?=[\"'`\]]*$)")
_QUOTED_WORD = re.compile(r"[\"'](\w+)[\"']")


@stored
def created_functions(revision: Revision) -> list[str]:
    """The lower-cased names, without their schemas."""
    paths = [path for path in all_files(revision) if path.lower().endswith(_SUFFIXES)]
    names: set[str] = set()
    is_templated = False
    for path in paths:
        own, has_template = _created_in(revision, path)
        names.update(own)
        is_templated |= has_template
    if is_templated:  # A macro is given the name, most likely as a string.
        for path in paths:
            names.update(_QUOTED_WORD.findall(revision.document(path).text.lower()))
    return sorted(names)


@stored
def _created_in(revision: Revision, path: str) -> tuple[list[str], bool]:
    """The names in one file, and whether a template gives one."""
    folder, file_name = posixpath.split(path.lower())
    # dbt creates a function for each file there.
    names = [file_name.partition(".")[0]] if "functions" in folder.split("/") else []
    is_templated = False
    for created in _CREATES.finditer(revision.document(path).text.lower()):
        name = _LAST_WORD.search(created[1] or created[2])
        names += [name[0]] if name else []
        is_templated |= "}}" in (created[1] or "").rpartition(".")[2]
    return names, is_templated
