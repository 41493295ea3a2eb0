"""Where dbt builds a table: by its own rules, or by the project's `generate_*_name` macros."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from lakelint.cache.revision import Revision, stored
from lakelint.documents.node import NOTHING
from lakelint.formats.dbt.macros import Macros
from lakelint.formats.dbt.project import project_in
from lakelint.formats.dbt.resources import Resource
from lakelint.formats.dbt.roots import Root, root_in
from lakelint.model.holes import UNKNOWN_NAME, PartialName, has_hole, whole_or_partial
from lakelint.model.names import TableName

MOST_PLACES = 8
_PLACE_SETTINGS = """alias catalog database dataset dbname project schema target_database
target_schema""".split()  # noqa: SIM905
PLACES = "dbt-place"  # A space of names: the root's folder, then a place.


class Placement(NamedTuple):
    database: str  # Empty if it is not known.
    schema: str | PartialName
    alias: str


def placements(resource: Resource) -> Iterator[Placement]:
    """Several if a macro's answer depends on the run."""
    root = resource.package.root
    database, schema = (root.of_target(key) for key in ("database", "schema"))
    parts = _parts(resource, database or UNKNOWN_NAME.marked, schema or UNKNOWN_NAME.marked)
    databases = ["" if has_hole(each) else each for each in parts["database"]]
    aliases = [each for each in parts["alias"] if not has_hole(each)] or [resource.alias]
    every = product(databases, map(whole_or_partial, parts["schema"]), aliases)
    yield from map(Placement._make, list(every)[:MOST_PLACES])


def pointer_of(resource: Resource) -> str:
    """The name of the view that dbt makes of a model's latest version; empty if it makes none."""
    config, flags = resource.config, resource.package.root.project.settings["flags"]
    pointer = config["latest_version_pointer"]
    is_asked = config.flag(pointer["enabled"] if pointer.mapping else pointer)
    if is_asked is None:
        is_asked = flags["latest_version_pointer_enabled_by_default"].flag
    if not is_asked:
        return ""
    custom = config.rendered(pointer["alias"])
    package = resource.package
    if not (macro := package.macros.override_of("generate_latest_version_pointer_alias")):
        return custom or resource.name
    names = _expanded(package.macros, package.root, macro, (custom, "", ""), resource.facts("node"))
    return "" if has_hole(names[0]) else names[0]


def is_placed_by_run(resource: Resource) -> bool:
    """Whether a variable, or the macros of a package that is not read, may move a table."""
    dispatched = resource.package.root.project.settings["dispatch"].items()
    is_dispatched = any(each["macro_namespace"].text == "dbt" for each in dispatched)
    return is_dispatched or any(map(resource.varies, _PLACE_SETTINGS))


def sole_place(resource: Resource) -> TableName | None:
    """A name that two resources share only if dbt refuses them for landing in one table."""
    root = resource.package.root
    if is_placed_by_run(resource):
        return None
    database, schema = (root.of_target(key) or f"<{key}>" for key in ("database", "schema"))
    parts = [name for names in _parts(resource, database, schema).values() for name in names]
    if len(parts) != len(Placement._fields) or has_hole(*parts):
        return None
    return TableName((root.folder, *parts, parts[-1].lower()), PLACES)


def _parts(resource: Resource, database: str, schema: str) -> dict[str, list[str]]:
    """What each part of a place may be, on a target with this database and schema."""
    config, found = resource.config, {}
    for part in Placement._fields:
        node = config.of_place(part)
        custom = config.rendered(node) or (UNKNOWN_NAME.marked if node else "")
        fixed = config[f"target_{part}"] if resource.kind == "snapshots" else NOTHING
        usual = {
            "database": custom or database,
            "schema": f"{schema}_{custom}" if custom else schema,
            "alias": custom or resource.alias,
        }[part]
        if fixed:
            found[part] = [config.rendered(fixed) or UNKNOWN_NAME.marked]
        elif custom == UNKNOWN_NAME.marked:
            found[part] = [custom]
        else:
            found[part] = _generated(resource, part, custom, database, schema) or [usual.strip()]
    return found


def _generated(resource: Resource, part: str, *given: str) -> list[str]:
    """What the project's own macro gives; nothing if it has none.

    It is `given` the resource's own setting, then the target's database and schema.
    """
    package = resource.package
    where = (package.root.folder, package.project.folder)
    if (macro := _own_macros(package.revision, *where).get(part)) is None:
        return []
    names = _for_any_node(package.revision, *where, macro, *given)
    if len(names) == 1 and not has_hole(names[0]):
        return names
    node = resource.facts("node") | {"node.config.materialized": resource.materialized}
    return _expanded(package.macros, package.root, macro, given, node)


def _macros(revision: Revision, root: str, folder: str) -> Macros:
    return Macros(revision, root_in(revision, root), project_in(revision, folder))


@stored
def _own_macros(revision: Revision, root: str, folder: str) -> dict[str, str]:
    macros = _macros(revision, root, folder)
    return {
        part: name
        for part in Placement._fields
        if (name := macros.override_of(f"generate_{part}_name"))
    }


@stored
def _for_any_node(revision: Revision, root: str, folder: str, macro: str, *given: str) -> list[str]:
    """Most macros never look at the node, so one answer serves many models."""
    return _expanded(_macros(revision, root, folder), root_in(revision, root), macro, given, {})


def _expanded(
    macros: Macros, root: Root, macro: str, given: Sequence[str], node: dict[str, Any]
) -> list[str]:
    from lakelint.formats.dbt.templates.expansion import expand_name

    custom, database, schema = given
    target = {"name": root.of_target("name"), "database": database, "schema": schema}
    constants = {
        f"target.{key}": text for key, text in target.items() if text and not has_hole(text)
    }
    constants |= {"project_name": root.project.name, **node}
    return expand_name(macro, custom or None, constants, macros, root.project.name)
