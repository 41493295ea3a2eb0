"""The `docs` blocks of a project, and the descriptions that name them."""

import re
from collections.abc import Iterator
from itertools import pairwise

from lakelint.cache.revision import Revision, paths_by_name, per_run, stored
from lakelint.documents import Fault, Place
from lakelint.documents.node import Node
from lakelint.documents.places import Malformed
from lakelint.documents.schema import closest, correction, did_you_mean
from lakelint.formats.dbt.macros import defined_twice
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.project import files_of
from lakelint.formats.dbt.properties import Entry
from lakelint.formats.dbt.yaml_templates import FUNCTIONS, calls_in
from lakelint.model.diagnostics import Code, Diagnostic
from lakelint.model.jobs import Reading

_DBTS_OWN = "__overview__"
_DESCRIBED_PARTS = ("arguments", "entities", "dimensions", "measures")
_TAG = re.compile(
    r"""\{\#.*?(?:\#\}|\Z) | \{%[-+]?\s*raw\s*[-+]?%\}.*?(?:endraw|\Z)
    | \{%[-+]?\s*(?:docs\s+(\w+) | (enddocs)\b)""",
    re.DOTALL | re.VERBOSE,
)


def read_blocks(revision: Revision, path: str, folder: str) -> Reading:
    files, opened = _files_by_name(revision, folder), None
    tags = list(_TAG.finditer(revision.document(path).text))
    for tag in tags:
        if tag[1] and opened:
            break
        opened = tag if tag[1] else None if tag[2] else opened
    if opened:
        message = f"cannot read the template: the docs block {opened[1]} has no `enddocs`"
        return Reading(faults=[Fault(Place(path, offset=opened.start()), message)])
    starts = ((tag[1], tag.start()) for tag in tags if tag[1])
    return Reading(defined_twice("docs block", path, starts, files))


def faulty_descriptions(package: Package, entry: Entry) -> Iterator[Diagnostic]:
    parts = (part for key in _DESCRIBED_PARTS for part in entry.node[key].items())
    for holder in (entry.part_of, entry.node, *entry.columns(), *parts):
        text = holder.mapping.get("description")
        if isinstance(text, str) and ("{{" in text or "{%" in text):
            yield from _faults(package, holder["description"])


def _faults(package: Package, description: Node) -> Iterator[Diagnostic]:
    revision, root = package.revision, package.root
    try:
        calls = calls_in(description.text)
    except Malformed as error:
        message = f"syntax error in the description's Jinja: {error.message}"
        yield Diagnostic(Code.SYNTAX, description.at, message, description.text)
        return
    for function, arguments in calls:
        if function != "doc" and function not in FUNCTIONS:
            message = f"a description cannot call `{function}`"
            message += did_you_mean(closest(function, ["doc"]))
            yield Diagnostic(Code.UNKNOWN_MACRO, description.at, message, f"call {function}")
        if function != "doc" or not arguments:
            continue
        *qualifier, name = arguments
        owners = [m for m in root.by_name.values() if qualifier in ([], [m.name])]
        may_be_outside = root.is_open and not (qualifier and owners)
        if may_be_outside or name == _DBTS_OWN or not owners:
            continue
        if not any(_is_defined(revision, owner.folder, name) for owner in owners):
            known = _files_by_name(revision, package.project.folder)
            message = f"no docs block is called `{name}`{did_you_mean(closest(name, known))}"
            at = description.at._replace(word=name)
            clear = correction(name, known)
            yield Diagnostic(Code.UNKNOWN_MACRO, at, message, f"doc {name}", suggestion=clear)


def block_text(revision: Revision, folder: str, name: str) -> str:
    """The text of one of a project's docs blocks; empty if it has none of this name."""
    paths = _files_by_name(revision, folder).get(name)
    return _texts_in(revision, paths[0]).get(name, "") if paths else ""


@per_run
def _texts_in(revision: Revision, path: str) -> dict[str, str]:
    text = revision.document(path).text
    tags = [tag for tag in _TAG.finditer(text) if tag[1] or tag[2]]
    return {
        tag[1]: text[tag.end() : end.start()].partition("%}")[2].strip()
        for tag, end in pairwise(tags)
        if tag[1]
    }


@stored
def _names_in(revision: Revision, path: str) -> list[str]:
    return [tag[1] for tag in _TAG.finditer(revision.document(path).text) if tag[1]]


@per_run
def _files_by_name(revision: Revision, folder: str) -> dict[str, list[str]]:
    return paths_by_name(revision, _doc_files(revision, folder), _names_in)


@stored
def _doc_files(revision: Revision, folder: str) -> list[str]:
    return files_of(revision, folder).get("docs", [])


@stored
def _is_defined(revision: Revision, folder: str, name: str) -> bool:
    return name in _files_by_name(revision, folder)
