"""What dbt refuses or ignores in a properties file, apart from tests and models' settings."""

from collections.abc import Iterator

from lakelint.cache.revision import Revision, stored
from lakelint.documents.node import Node
from lakelint.documents.schema import closest, correction, did_you_mean
from lakelint.formats.dbt import property_rules
from lakelint.formats.dbt.declared import (
    GROUPING,
    TIME_SPINE,
    VERSIONED,
    declarations,
    declaring_files,
    is_switched_off,
    names_of,
)
from lakelint.formats.dbt.doc_blocks import faulty_descriptions
from lakelint.formats.dbt.macros import blocks_in, macro_files
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.project import file_named, files_of
from lakelint.formats.dbt.properties import BUILT_KINDS, Entry, entries_in
from lakelint.formats.dbt.refused_values import invalid, refused_values
from lakelint.formats.dbt.yaml_templates import macros_in_properties
from lakelint.model.diagnostics import Code, Diagnostic, Proof
from lakelint.model.severity import Severity

_MAY_SHARE_A_NAME = (TIME_SPINE, GROUPING, VERSIONED, "snapshot", "metric of a measure")


def faults_of_file(package: Package, path: str) -> Iterator[Diagnostic]:
    data = Node.of(package.revision.document(path).stripped)
    yield from refused_values(property_rules.PROPERTIES, data)
    yield from _declared_twice(package, data)
    yield from macros_in_properties(package.revision.document(path).stripped)
    for entry in entries_in(package.revision, path):
        if entry.section in BUILT_KINDS:
            yield from _without_file(package, entry)
    for model in data["models"].items():
        yield from _of_time_spine(model)
        yield from _of_versions(model)
    for macro in data["macros"].items():
        if macro["name"].text in macro_files(package.revision, package.project.folder):
            yield from faulty_descriptions(package, Entry("macros", macro))


def _declared_twice(package: Package, data: Node) -> Iterator[Diagnostic]:
    """Of two resources of one name, a setting may leave only one enabled."""
    seen = set()
    for kind, name in declarations(data):
        if kind in _MAY_SHARE_A_NAME or "{" in name.text:
            continue
        if kind == "measure" and not names_of(package, "metric"):  # Then dbt validates none.
            continue
        key = f"{kind}:{name.text}"
        first = _first_to_declare(package.revision, package.project.folder, key)
        if first != name.path or key in seen:
            settings = [member.settings for member in package.root.members]
            sections = ("exposures", "metrics", "semantic-models", "saved-queries", "unit_tests")
            texts = [repr(each[section].value) for each in settings for section in sections]
            texts += [package.revision.document(path).text for path in (first, name.path)]
            if not any("enabled" in text for text in texts):
                message = f"the {kind} {name.text} is defined twice: here and in {first}"
                yield Diagnostic(Code.DEFINED_TWICE, name.at, message, key)
        seen.add(key)


@stored
def _first_to_declare(revision: Revision, folder: str, key: str) -> str:
    return declaring_files(revision, folder)[key][0]


def _without_file(package: Package, entry: Entry) -> Iterator[Diagnostic]:
    """An entry may describe a package's model, and may be under the heading of another kind."""
    revision, root, node = package.revision, package.root, entry.node
    if not entry.name or "{" in entry.name or node["relation"] or is_switched_off(node):
        return
    folders = [member.folder for member in root.by_name.values()]
    for folder in folders:
        if any(
            file_named(revision, folder, k, s) for k in ("models", "seeds") for s in entry.stems
        ):
            return
    if root.is_installed or any(entry.name in _snapshots(revision, each) for each in folders):
        return
    if entry.name in names_of(package, "snapshot"):
        return
    holders = (node, entry.part_of, *entry.columns())
    is_tested = any(each.first("data_tests", "tests") for each in holders)
    effect = "runs none of its tests" if is_tested else "ignores this entry"
    stem, project = entry.stems[0], package.project
    stems = [project.stem_of(p) for p in files_of(revision, project.folder).get(entry.section, ())]
    message = f"no {entry.section[:-1]} is called `{stem}`, so dbt {effect}"
    yield Diagnostic(
        Code.UNUSED_PROPERTIES,
        node.first("name", "defined_in", "v").at,
        message + did_you_mean(closest(stem, stems)),
        stem,
        severity=None if is_tested or entry.setting("config") else Severity.NOTE,
        proof=Proof.LIKELY if root.is_open else Proof.PROVEN,
    )


@stored
def _snapshots(revision: Revision, folder: str) -> list[str]:
    paths = files_of(revision, folder).get("snapshots", ())
    return [block.name for path in paths for block in blocks_in(revision, path)]


def _of_time_spine(model: Node) -> Iterator[Diagnostic]:
    named = model["time_spine"]["standard_granularity_column"]
    if not named.text or model["versions"]:
        return
    columns = {column["name"].text: column for column in model["columns"].items()}
    if "{" in "".join([named.text, *columns]):
        return
    if named.text not in columns:
        found = invalid(named, f"the time spine's column `{named.text}` is not under `columns`")
        yield found._replace(suggestion=correction(named.text, columns))
    elif not columns[named.text]["granularity"]:
        yield invalid(named, f"the time spine's column `{named.text}` has no `granularity`")


def _of_versions(model: Node) -> Iterator[Diagnostic]:
    latest, seen = model["latest_version"], set()
    for version in (each["v"] for each in model["versions"].items()):
        if version.text in seen:
            yield invalid(version, f"{model['name'].text} has the version {version.text} twice")
        seen.add(version.text)
    if latest.text and latest.text not in seen and "{" not in "".join([latest.text, *seen]):
        yield invalid(latest, f"the latest version of {model['name'].text} is not in `versions`")
