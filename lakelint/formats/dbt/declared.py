"""The resources of a dbt project that are not tables, and the fault of naming one that it lacks."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lakelint.cache.revision import Revision, paths_by_name, per_run, stored
from lakelint.documents import Place
from lakelint.documents.node import Node
from lakelint.documents.schema import closest, correction, did_you_mean
from lakelint.formats.dbt.project import files_of, project_in
from lakelint.formats.dbt.properties import properties_files
from lakelint.model.diagnostics import Code, Diagnostic, Proof
from lakelint.model.jinja_blocks import materializations

if TYPE_CHECKING:
    from lakelint.formats.dbt.package import Package

TIME_SPINE = "time spine"
VERSIONED = "model with versions"
GROUPING = "dimension or entity"

_ANY = "*"  # In place of a kind or a name that is not known.
_FILE_KINDS = {"function": "functions", "fixture": "fixtures"}


def missing(package: "Package", kind: str, name: str, at: Place) -> Iterator[Diagnostic]:
    """Reports a resource that no project of the run defines."""
    root = package.root
    if not name or "{" in name or root.is_installed:
        return
    known = names_of(package, kind)
    if name not in known and _ANY not in known:
        message = f"no enabled {kind} is called `{name}`{did_you_mean(closest(name, known))}"
        is_proven = not root.is_open or kind == "fixture"
        yield Diagnostic(
            Code.UNKNOWN_RESOURCE,
            at._replace(word=name),
            message,
            f"{kind} {name}",
            proof=Proof.PROVEN if is_proven else Proof.LIKELY,
            suggestion=correction(name, known),
        )


def names_of(package: "Package", kind: str) -> list[str]:
    """The names of one kind in all projects of the run. A star among them stands for any name."""
    folders = (member.folder for member in package.root.by_name.values())
    return [name for folder in folders for name in _names(package.revision, folder, kind)]


def is_switched_off(node: Node) -> bool:
    return node["config"]["enabled"].value is False


@stored
def _names(revision: Revision, folder: str, kind: str) -> list[str]:
    files = files_of(revision, folder)
    if kind == "materialization":
        paths = files.get("macros", ())
        return [name for path in paths for name in _materializations_in(revision, path)]
    if kind in _FILE_KINDS:
        paths = files.get(_FILE_KINDS[kind], [])
        if kind == "function":  # It may be written in another language than SQL.
            starts = tuple(project_in(revision, folder).folders["functions"])
            paths = [*paths, *(path for path in files.get("other", ()) if path.startswith(starts))]
        return sorted(map(project_in(revision, folder).stem_of, paths))
    declared = (key.partition(":") for key in declaring_files(revision, folder))
    return sorted(
        name for each, _, name in declared if each in (kind, f"{kind} of a measure", _ANY)
    )


@stored
def _materializations_in(revision: Revision, path: str) -> list[str]:
    return [block.name for block in materializations(revision.document(path).text)]


@per_run
def declaring_files(revision: Revision, folder: str) -> dict[str, list[str]]:
    """The properties files that declare each `kind:name`, once for each time that they do."""
    return paths_by_name(revision, properties_files(revision, folder), _keys_in)


@stored
def _keys_in(revision: Revision, path: str) -> list[str]:
    document = revision.document(path).stripped
    if document.fault:
        return [f"{_ANY}:{_ANY}"]
    found = declarations(Node.of(document))
    return [f"{kind}:{_ANY if '{' in name.text else name.text}" for kind, name in found]


def declarations(data: Node) -> Iterator[tuple[str, Node]]:
    """The kind and the name of each resource in a properties file, less those switched off."""

    def entries(holder: Node) -> list[Node]:
        return [each for each in holder.items() if each["name"] and not is_switched_off(each)]

    for section in ("groups", "exposures", "metrics", "semantic_models", "saved_queries"):
        kind = section.replace("ies", "y").removesuffix("s").replace("_", " ")
        yield from ((kind, entry["name"]) for entry in entries(data[section]))
    yield from (("entry of a function", entry["name"]) for entry in entries(data["functions"]))
    for test in entries(data["unit_tests"]):
        name = f"{test['model'].text}.{test['name'].text}"
        yield "unit test", Node(name, test.path, test["name"].keys)
    for model in entries(data["semantic_models"]):
        parts = (*model["entities"].items(), *model["dimensions"].items())
        yield from ((GROUPING, part["name"]) for part in parts)
        for measure in entries(model["measures"]):
            yield "measure", measure["name"]
            if measure["create_metric"].value not in (None, False):
                yield "metric of a measure", measure["name"]
    for model in entries(data["models"]):
        yield from (("metric", metric["name"]) for metric in entries(model["metrics"]))
        if model["semantic_model"]:
            yield GROUPING, Node("{any}", model.path)
        if model["versions"]:
            yield VERSIONED, model["name"]
        if model["time_spine"]:
            yield TIME_SPINE, model["name"]
    for snapshot in data["snapshots"].items():
        if snapshot["relation"]:
            yield "snapshot", snapshot["name"]
