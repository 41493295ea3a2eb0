"""Where dbt builds a table: by its own rules, or by the project's `generate_*_name` macros."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from lakelint.formats.dbt.resources import Resource
from lakelint.model.sql_text import HOLE

MOST_PLACES = 8


class Placement(NamedTuple):
    database: str  # Empty if it is not known.
    schema: str  # It holds HOLE for what is not known.
    alias: str


def placements(resource: Resource) -> Iterator[Placement]:
    """Several if a macro's answer depends on the run."""
    config, root = resource.config, resource.package.root
    database, schema = (root.of_target(key) for key in ("database", "schema"))
    version = resource.entry.version

    custom = config.text("alias")
    alias = custom or resource.name + (f"_v{version}" if version else "")
    aliases = [each for each in _generated(resource, "alias", custom) if HOLE not in each]

    custom = config.text("schema", "dataset")
    usual = "_".join(filter(None, (schema or HOLE, custom)))
    schemas = _generated(resource, "schema", custom) or [usual]
    if fixed := config.text("target_schema"):
        schemas = [fixed]
    elif not custom and (config["schema"] or config["dataset"]):
        schemas = [HOLE]

    custom = config.text("database", "project", "target_database")
    databases = _generated(resource, "database", custom) or [custom or database]
    databases = ["" if HOLE in each else each for each in databases]
    every = product(databases, schemas, aliases or [alias])
    yield from map(Placement._make, list(every)[:MOST_PLACES])


def _generated(resource: Resource, part: str, custom: str) -> list[str]:
    """What the project's own macro gives; nothing if it has none."""
    macros, root = resource.package.macros, resource.package.root
    names = (f"generate_{part}_name", f"default__generate_{part}_name")
    name = next((name for name in names if macros.macro(name, root.project.name)), None)
    if name is None:
        return []
    from lakelint.formats.dbt.templates.expansion import expand_name

    return expand_name(name, custom or None, _constants(resource), macros, root.project.name)


def _constants(resource: Resource) -> dict[str, Any]:
    root, project = resource.package.root, resource.package.project
    route = project.route(resource.at.path)
    target = {key: root.of_target(key) for key in ("name", "database", "schema")}
    return {
        **{f"target.{key}": value for key, value in target.items() if value},
        "project_name": root.project.name,
        "node.name": resource.name,
        "node.version": resource.entry.version or None,
        "node.resource_type": resource.kind.removesuffix("s"),
        "node.package_name": project.name,
        "node.fqn": [project.name, *route, resource.name],
        "node.path": "/".join([*route, resource.at.path.rpartition("/")[2]]),
        "node.original_file_path": resource.at.path[len(project.folder) :].lstrip("/"),
        "node.config.materialized": resource.materialized,
    }
