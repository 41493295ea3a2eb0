"""Finds the tables that a project names where no job reads them.

    {% macro export() %}{{ unload(ref('orders')) }}{% endmacro %}

Others are a `ref` in a disabled model, in a variable that a package reads, or in a foreign key, and
a name that a template looks up in the warehouse.
"""

import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase

from lakelint.cache.revision import Revision
from lakelint.formats.dbt.uses.built_names import ANY_NAME, built_names
from lakelint.formats.dbt.uses.files import (
    QUERY_KINDS,
    SETTINGS,
    ProjectFile,
    project_files,
    scalars,
    set_blocks_in,
    tags_in,
    without_comments,
)
from lakelint.formats.dbt.uses.listed_names import names_from_data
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
_NAME_LISTS = re.compile(r"""["']([\w.`-]+(?:,\s*[\w.`-]+)*)(?=["'])""").findall
_AFTER_DOT = re.compile(r"""\.["`]?(\w+)\b(?!\s*\()""").findall
_BY_FUNCTION = re.compile(
    r"""(?i)\b(?:query_table|identifier|table)\s*\(\s*'[\w.]*?(\w+)'"""
).findall
_SQL_COMMENT = re.compile(r"--[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_LABELS = re.compile(
    r"""\b(?:tags|alias|schema|database|group)["']?\s*[=:]\s*(?:\[[^\]]*\]|"[^"]*"|'[^']*')"""
)
_HOLDS_SQL = re.compile(r"hook|on-run-|sql_header|external_location").search
_VARIES = re.compile(r"\b(?:var|env_var|target|flags|enabled)\b").search
_NO_READERS = ("tests", "data_tests", "unit_tests", "description", "semantic_models", "relation")


def names_outside_jobs(
    revision: Revision, read_in: Callable[[str], set[str]]
) -> Iterator[tuple[str, str]]:
    """Each file, with a lower-cased name or pattern of a table that it may read.

    `read_in` gives the names of the tables that the jobs of a file read.
    """
    files = list(project_files(revision))
    for file in files:
        names = {name.lower() for name in _names_in(file, read_in)}
        yield from ((file.path, name) for name in sorted(names))
    yield from names_from_data(files)


def names_in_macros(revision: Revision) -> set[str]:
    """The lower-cased names that a macro or a variable may read, on any of its branches."""
    files = (file for file in project_files(revision) if file.kind in ("macros", SETTINGS))
    return {name.lower() for file in files for name in _names_in(file, lambda _: set())}


def template_words(template: str) -> set[str]:
    """The lower-cased words that a template may hand to a macro: in its tags and `set` blocks."""
    code = _CALLED.sub("", without_comments(template))
    return set(re.findall(r"\w+", " ".join([*tags_in(code), *set_blocks_in(code)]).lower()))


def _names_in(file: ProjectFile, read_in: Callable[[str], set[str]]) -> Iterator[str]:
    if is_installed(file.path):
        yield from _CALLED.findall(file.code) if file.kind == "macros" else ()
    elif file.kind == "properties":
        for node in scalars(file.data, _NO_READERS):
            yield from _CALLED.findall(node.text)
            yield from [node.text] if node.keys[-1:] == ("join",) else ()  # As Lightdash has it.
            if any(_HOLDS_SQL(str(key)) for key in node.keys):
                yield from _in_code(node.text)
        for source in file.data["sources"].items():
            # A package creates an external table from its entry.
            yield from (t["name"].text for t in source["tables"].items() if t["external"])
    elif file.kind == SETTINGS:
        for node in scalars(file.data):
            yield from _CALLED.findall(node.text)
            yield from _in_sql(node.text)
            if any(_HOLDS_SQL(str(key)) for key in node.keys):
                yield from _in_code(node.text)
            if node.keys[:1] == ("vars",):
                yield from (*_listed(node.text), *map(str, node.keys[2:]))
            # A model may take the place of a package's that is disabled, for that package to read.
            if node.keys[:1] == ("models",) and node.keys[1:2] != (file.data["name"].text,):
                yield from map(str, node.keys[2:-1])
    elif file.kind == "macros":
        yield from _in_code(file.code)
    elif file.kind in QUERY_KINDS:
        yield from _in_query(file.code, read_in(file.path))


def _in_code(code: str) -> Iterator[str]:
    """The names in a macro or a hook, which may run with any arguments."""
    yield from _CALLED.findall(code)
    yield from _in_sql(code)
    yield from _AFTER_DOT(code)
    yield from _looked_up(code)
    yield from built_names(code) - {ANY_NAME}


def _in_query(code: str, read: set[str]) -> Iterator[str]:
    """The names in a model's template, other than those that it is known to `read`."""
    # A macro may make a `ref` of any string, if only in another run.
    tags = " ".join(_LABELS.sub("", t) if _SETS_CONFIG(t) else t for t in tags_in(code))
    sql = _SQL_COMMENT.sub(" ", code)
    qualified = _QUALIFIED_IN_SQL.findall(sql)
    named = (*_CALLED.findall(code), *_looked_up(tags), *qualified, *_BY_FUNCTION(sql))
    yield from {name.lower() for name in named} - read
    yield from qualified if "hook" in code else ()
    may_vary = _VARIES(tags)
    for pattern in built_names(code) - {ANY_NAME}:
        if may_vary or not any(fnmatchcase(name, pattern) for name in read):
            yield pattern


def _listed(text: str) -> list[str]:
    """The last part of each name, if the text is only names with commas between them."""
    names = [name.strip().rpartition(".")[2].strip('"`') for name in text.split(",")]
    return [name for name in names if name and not re.search(r"[\s*]", name)]


def _in_sql(text: str) -> list[str]:
    return _QUALIFIED_IN_SQL.findall(text) + re.findall(
        r"(?i)\b(?:from|join)\s+(\w+)\b(?!\.)", text
    )


def _looked_up(code: str) -> Iterator[str]:
    """The strings that may be a table's name, or a pattern of names."""
    code = _CALLED.sub("", code)
    yield from (name for text in _NAME_LISTS(code) for name in _listed(text))
    for call in _LOOKS_UP_MANY(code):
        arguments = code[call.end() : call.end() + 400].partition(")")[0]
        named = re.search(r"(?:table_pattern|prefix)\s*=([^,]*)", arguments)
        given = named[1] if named else "".join(arguments.split(",")[1:2])
        patterns = _PATTERNS(given) if "~" not in given else ()
        for pattern in patterns or ["%"]:
            yield pattern.replace("%", "*") + ("*" if call[1] == "prefix" else "")
