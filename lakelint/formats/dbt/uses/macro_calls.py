"""A project's macros, and the names by which its files may call them.

    {% macro cents() %}{{ adapter.dispatch('cents')() }}{% endmacro %}

The word `cents` stands for that macro, for `default__cents` and `duckdb__cents`, and for the
generic test `test_cents`. Names are lower-cased.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lakelint.cache.revision import Revision
from lakelint.documents import Documents, Place
from lakelint.documents.node import Node
from lakelint.formats.dbt.macros import (
    blocks_in,
    is_run_by_dbt,
    macro_faults,
    macro_files,
    may_have_packages,
)
from lakelint.formats.dbt.project import files_of
from lakelint.formats.dbt.standins import standin
from lakelint.formats.dbt.uses.files import (
    SETTINGS,
    ProjectFile,
    installers_of,
    is_published,
    project_files,
    scalars,
    set_blocks_in,
    tags_in,
    without_comments,
)
from lakelint.model.jinja_blocks import JinjaBlock
from lakelint.tree.external import is_external

_WORDS = re.compile(r"\w+").findall
_CALLED = re.compile(r"\b(\w+)\s*\(").findall
_HEAD = re.compile(r"\W*(\w+)\s+(\w+)").match
_BUILDS_NAME = re.compile(
    r"""(?: \bcontext\s*(?:\[|\.get\s*\() | \bdispatch\s*\(\s*(?:macro_name\s*=)? | \|\s*attr\s*\( )
    (?! \s*(?:["'][\w.]+["']\s*[\]),] | macro_name(?:space)?\s*= ) )
    | \.get\s*\( (?:[^()]|\([^()]*\))* \)\( | \w\[ (?!["']\w+["']\]) [^\[\]]* \]\(
    | (?<![.\w]) render\s*\(\s*["']\{\{\s*\w*["']""",
    re.VERBOSE,
).search
_ACTS = re.compile(
    r"""\b(?: run_query | statement | log | log_info | print | (?:codegen|audit_helper)\.\w+
            | adapter\.(?:drop|create|rename|truncate|execute|expand|commit)\w* )\s*\(""",
    re.VERBOSE,
).search
_RETURNS = re.compile(r"\breturn\s*\(\s*(?!\)|none\b|None\b|''|\"\"|adapter\.dispatch)").search
_WRITES = re.compile(
    r"""(?ix) \b(?: (?:create|drop|alter|truncate)\s | insert\s+into\b | delete\s+from\b
                  | merge\s+into\b | copy\s+into\b | grant\s )"""
).search
_OPERATIONS = re.compile(r"\brun-operation\s[^\n]*").findall
_DOCS = ("description",)
_PROSE = (".md", ".mdx", ".rst", ".txt")
_TEMPLATES = ("models", "snapshots", "tests", "analyses", "functions", "fixtures")


@dataclass(eq=False)
class ProjectMacro:
    name: str
    at: Place
    called_as: Sequence[str]
    names: Sequence[str]  # Those by which it may call others.
    is_entry: bool  # dbt, a package or another project may call it.
    acts: bool  # It runs SQL, or prints.
    gives_value: bool  # So it is meant to be called from a template.
    builds_names: bool  # It looks a macro up by a name that it works out.


class MacroUses(NamedTuple):
    macros: Sequence[ProjectMacro]
    names: set[str]  # Those in everything that is no macro.
    builds_names: str  # A file that is no macro, and that works out a macro's name.


def macro_uses(revision: Revision) -> MacroUses:
    macros, names, building = list[ProjectMacro](), set[str](), ""
    packages: dict[str, bool] = {}
    for file in project_files(revision):
        is_own = not is_external(file.path)
        if file.kind == "macros" and is_own and not macro_faults(revision, file.path):
            if file.folder not in packages:
                packages[file.folder] = _is_package(revision, file.folder)
            blocks = blocks_in(revision, file.path)
            macros += (_macro(file, block, is_public=packages[file.folder]) for block in blocks)
            code = _outside(blocks, revision.document(file.path).text)  # Such as materializations.
        elif file.kind in ("macros", *_TEMPLATES) and not file.path.lower().endswith(".csv"):
            code = file.code
        elif file.kind in ("properties", SETTINGS):
            code = " ".join(node.text for node in scalars(file.data, _DOCS) if "{" in node.text)
            names.update(_WORDS(" ".join(_named_in_yaml(file)).lower()))
        elif file.path.lower().endswith(".csv") and "{{" in file.code:
            code = " ".join(tags_in(file.code))  # A template may render a seed's cells.
        else:
            continue
        names.update(_names_in(code))
        building = building or (file.path if is_own and _BUILDS_NAME(code) else "")
    # Several projects may share a folder of macros. What one of them calls is used.
    entries = {macro.at for macro in macros if macro.is_entry}
    for macro in macros:
        macro.is_entry = macro.at in entries
    return MacroUses(list({macro.at: macro for macro in macros}.values()), names, building)


def operations_in_prose(documents: Documents) -> Iterator[str]:
    """The words after `run-operation` in documentation."""
    for path in documents.tree.walk("", _PROSE):
        for command in _OPERATIONS(documents.peek(path).text):
            yield from _WORDS(command.lower())


def _is_package(revision: Revision, folder: str) -> bool:
    has_models = "models" in files_of(revision, folder)
    return is_published(revision, folder) or bool(installers_of(revision, folder)) or not has_models


def _macro(file: ProjectFile, block: JinjaBlock, *, is_public: bool) -> ProjectMacro:
    head = _HEAD(block.text)
    assert head
    body = without_comments(block.text[: head.start(2)] + "_" + block.text[head.end(2) :])
    dispatched = block.name.partition("__")[2]
    spellings = [name.lower() for name in (block.name, dispatched) if name]
    return ProjectMacro(
        head[2],
        Place(file.path, word=head[2], offset=block.start + head.start(2)),
        list({each for name in spellings for each in (name, name.removeprefix("test_"))}),
        sorted(_names_in(body)),
        is_public or _is_called_from_outside(file, block.name, dispatched),
        bool(_ACTS(body)),
        head[1] == "test" or bool(_RETURNS(body) and not _WRITES(body)),
        bool(_BUILDS_NAME(body)),
    )


def _is_called_from_outside(file: ProjectFile, name: str, dispatched: str) -> bool:
    """Whether a macro takes the place of one of dbt's, or may take that of a package's."""
    if is_run_by_dbt(name) or standin("dbt", dispatched or name):
        return True
    if name.startswith("create_masking_policy_"):  # dbt_snow_mask builds this name from `meta`.
        return True
    is_own = dispatched in macro_files(file.revision, file.folder)
    return bool(dispatched) and not is_own and may_have_packages(file.revision, file.folder)


def _outside(blocks: Sequence[JinjaBlock], text: str) -> str:
    starts = [0, *(block.start + len(block.text) for block in blocks)]
    ends = [*(block.start for block in blocks), len(text)]
    return without_comments(" ".join(text[a:b] for a, b in zip(starts, ends, strict=True)))


def _names_in(template: str) -> set[str]:
    """Every word in a tag. A call counts anywhere, in case a tag is cut short by its own braces."""
    data = set_blocks_in(template) if "fromyaml" in template or "fromjson" in template else ()
    return set(_WORDS(" ".join([*tags_in(template), *_CALLED(template), *data]).lower()))


def _named_in_yaml(file: ProjectFile) -> Iterator[str]:
    """The names of tests, and the values of settings, which a template may take for a macro."""
    for node in scalars(file.data, _DOCS):
        keys = [str(key).lstrip("+") for key in node.keys]
        if file.kind == SETTINGS or {"config", "meta"}.intersection(keys):
            yield node.text
        yield from _test_names(node, keys)


def _test_names(node: Node, keys: list[str]) -> list[str]:
    first = next((n for n, key in enumerate(keys) if key in ("tests", "data_tests")), None)
    return [] if first is None else [*keys[first:], node.text]
