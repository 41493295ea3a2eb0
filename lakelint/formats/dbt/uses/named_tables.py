"""Finds the tables that a project names where no job reads them.

    {% macro export() %}{{ unload(ref('orders')) }}{% endmacro %}

Others are a `ref` in a disabled model, in a variable that a package reads, or in a foreign key, and
a name that a template looks up in the warehouse.
"""

import re
from collections.abc import Callable, Iterator

from lakelint.cache.revision import Revision
from lakelint.formats.dbt.uses.files import (
    SETTINGS,
    ProjectFile,
    project_files,
    scalars,
    tags_in,
    without_comments,
)
from lakelint.tree.external import is_installed

# The table is the last name in the brackets, before any version.
_CALLED = re.compile(
    r"""\b(?:ref|source)\s*\(\s*(?:[^(),]{1,200},\s*)?(?:\w+\s*=\s*)?\\?["']([^"'\\]+)\\?["']
    \s*(?:,\s*v(?:ersion)?\s*=[^()]*|,\s*)?\)""",
    re.VERBOSE,
)
_SETS_CONFIG = re.compile(r"\W*config\s*\(").match
_LOOKS_UP_MANY = re.compile(r"\bget_(?:relations|tables)_by_(pattern|prefix)\w*\s*\(").finditer
_PATTERNS = re.compile(r"""["']([\w%]+)["']""").findall
_QUALIFIED_IN_SQL = re.compile(
    r"""(?:\}\}|\b(?:from|join|table|into)\s+[\w."`-]+)["`]?\.["`]?(\w+)""", re.I
)
_SET_BLOCKS = re.compile(r"\{%[-+]?\s*set\s+\w+\s*[-+|%].*?(?:endset|\Z)", re.DOTALL).findall
_NO_READERS = ("tests", "data_tests", "unit_tests", "description", "semantic_models", "relation")


def names_outside_jobs(
    revision: Revision, read_in: Callable[[str], set[str]]
) -> Iterator[tuple[str, str]]:
    """Each file, with a lower-cased name or pattern of a table that it may read.

    `read_in` gives the names of the tables that the jobs of a file read.
    """
    for file in project_files(revision):
        if not is_installed(file.path):
            names = {name.lower() for name in _names_in(file, read_in)}
            yield from ((file.path, name) for name in sorted(names))


def template_words(template: str) -> set[str]:
    """The lower-cased words that a template may hand to a macro: in its tags and `set` blocks."""
    code = _CALLED.sub("", without_comments(template))
    return set(re.findall(r"\w+", " ".join([*tags_in(code), *_SET_BLOCKS(code)]).lower()))


def _names_in(file: ProjectFile, read_in: Callable[[str], set[str]]) -> Iterator[str]:
    if file.kind == "properties":
        for node in scalars(file.data, _NO_READERS):
            yield from _CALLED.findall(node.text)
            yield from [node.text] if node.keys[-1:] == ("join",) else ()  # As Lightdash has it.
    elif file.kind == SETTINGS:
        for node in scalars(file.data):
            yield from _CALLED.findall(node.text)
            yield from _in_sql(node.text)
            yield from [node.text.rpartition(".")[2]] if node.keys[:1] == ("vars",) else ()
            # A model may take the place of a package's that is disabled, for that package to read.
            if node.keys[:1] == ("models",) and node.keys[1:2] != (file.data["name"].text,):
                yield from map(str, node.keys[2:-1])
    elif file.kind == "macros":
        yield from _CALLED.findall(code := file.code)
        yield from _in_sql(code)
        yield from _looked_up(code)
    elif file.kind in ("models", "snapshots", "analyses", "functions"):
        code = file.code
        # A macro may make a `ref` of any string, if only in another run.
        tags = " ".join(tag for tag in tags_in(code) if not _SETS_CONFIG(tag))
        named = {name.lower() for name in (*_CALLED.findall(code), *_looked_up(tags))}
        yield from named - read_in(file.path)
        yield from _QUALIFIED_IN_SQL.findall(code) if "hook" in code else ()


def _in_sql(text: str) -> list[str]:
    return _QUALIFIED_IN_SQL.findall(text) + re.findall(
        r"(?i)\b(?:from|join)\s+(\w+)\b(?!\.)", text
    )


def _looked_up(code: str) -> Iterator[str]:
    """The strings that may be a table's name, or a pattern of names."""
    code = _CALLED.sub("", code)
    yield from (each for each in _PATTERNS(code) if "%" not in each)
    for call in _LOOKS_UP_MANY(code):
        arguments = code[call.end() : call.end() + 400].partition(")")[0]
        named = re.search(r"(?:table_pattern|prefix)\s*=([^,]*)", arguments)
        given = named[1] if named else "".join(arguments.split(",")[1:2])
        patterns = _PATTERNS(given) if "~" not in given else ()
        for pattern in patterns or ["%"]:
            yield pattern.replace("%", "*") + ("*" if call[1] == "prefix" else "")
