"""Which warehouse a project is built in, as far as the repository says."""

import posixpath
import re

from lakelint.cache.revision import Revision, all_files, setting, stored
from lakelint.documents.node import NOTHING, Node
from lakelint.formats.dbt.project import project_in
from lakelint.tree.base import is_within

_DIALECTS = {"athena": "trino", "fabric": "tsql", "sqlserver": "tsql", "synapse": "tsql"}
_SAME_NAMED = "bigquery clickhouse databricks duckdb postgres redshift snowflake spark trino"
DIALECTS = {name: name for name in _SAME_NAMED.split()} | _DIALECTS

_PRODUCTION = ("prod", "production")
_REQUIREMENTS = re.compile(r"requirements[^/]*\.txt|pyproject\.toml|Pipfile").fullmatch
_ADAPTER_PACKAGE = re.compile(rf"(?m)^[^#\n]*?\bdbt[-_]({'|'.join(DIALECTS)})\b")


@stored
def target_of(revision: Revision, folder: str) -> dict[str, str]:
    """The `adapter`, `database` and `schema` of its production target, or else its default one.

    `name` is set only for a production target, and `beside` if the profile lies with the project.
    It holds nothing secret.
    """
    given = setting(revision, "dbt") or {}
    projects = {posixpath.normpath(path): own for path, own in given.get("projects", {}).items()}
    given = given | projects.get(folder or ".", {})
    stated = {key: given[key] for key in ("database", "schema") if key in given}
    stated |= {"name": given["target"]} if "target" in given else {}
    return _in_profile(revision, folder, stated.get("name", "")) | stated


def _in_profile(revision: Revision, folder: str, wanted: str) -> dict[str, str]:
    name = project_in(revision, folder).settings["profile"].text
    beside = [posixpath.join(folder, each) for each in ("profiles.yml", ".dbt/profiles.yml")]
    paths = [path for path in all_files(revision) if posixpath.basename(path) == "profiles.yml"]
    below = [path for path in paths if is_within(path, folder)]
    for group in ([path for path in beside if path in paths][:1], below, paths):
        targets = [_target(Node.of(revision.document(path))[name], wanted) for path in group]
        adapters = {target["type"].word for target in targets if target}
        if len(adapters) > 1:
            break
        for path, target in zip(group, targets, strict=True):
            if target:
                # Another target than the wanted one tells only of the adapter.
                place = target if wanted in ("", target.key) else NOTHING
                return {
                    "adapter": target["type"].word if "{" not in target["type"].word else "",
                    "name": target.key if target.key in _PRODUCTION else "",
                    "database": place.first("database", "dbname", "project", "catalog").text,
                    "schema": place.first("schema", "dataset").text,
                    "beside": path if path in beside else "",
                }
    return {"adapter": _required_adapter(revision, folder)}


def _target(profile: Node, wanted: str) -> Node:
    outputs = profile["outputs"]
    named = outputs.first(wanted, *_PRODUCTION, profile["target"].text)
    return named or next(iter(outputs.members()), NOTHING)


def _required_adapter(revision: Revision, folder: str) -> str:
    """The one adapter that the nearest list of Python dependencies names."""
    listings = [path for path in all_files(revision) if _REQUIREMENTS(posixpath.basename(path))]
    while True:
        texts = (revision.document(p).text for p in listings if posixpath.dirname(p) == folder)
        adapters = {name for text in texts for name in _ADAPTER_PACKAGE.findall(text)}
        if adapters or not folder:
            return adapters.pop() if len(adapters) == 1 else ""
        folder = posixpath.dirname(folder)
