"""Which warehouse a project is built in, as far as the repository says."""

import posixpath
import re

from lakelint.cache.encoding import digest_of_text
from lakelint.cache.revision import Revision, all_files, exists, setting, stored
from lakelint.documents.node import NOTHING, Node
from lakelint.formats.dbt.project import project_in
from lakelint.tree.base import is_within

_DIALECTS = {"athena": "trino", "fabric": "tsql", "sqlserver": "tsql", "synapse": "tsql"}
_SAME_NAMED = "bigquery clickhouse databricks duckdb postgres redshift snowflake spark trino"
DIALECTS = {name: name for name in _SAME_NAMED.split()} | _DIALECTS
# The dialect that each word stands for, in a name or in `.sqlfluff`.
NAMES = DIALECTS | {"spark": "databricks", "sparksql": "databricks", "tsql": "tsql"}
# The adapters whose SQL the parser knows, though lakelint has no facts of their engines.
ONLY_PARSED = ("oracle", "teradata", "exasol", "mysql", "starrocks", "doris", "sqlite", "hive")

_PRODUCTION = ("prod", "production")
_WORDS = re.compile(r"[\w-]+").findall
# The options that say who connects and how fast, and so change no table.
_ONLY_CONNECTS = re.compile(
    r"pass|secret|token|key|credential|client_|auth|user|method|ssl|cert|impersonate"
    r"|thread|retr|timeout|priority|keepalive|reuse|query_tag|warehouse|maximum_bytes"
).search
_LINTED_AS = re.compile(r"(?m)^dialect\s*=\s*(\w+)").findall
_REQUIREMENTS = re.compile(r"requirements[^/]*\.txt|pyproject\.toml|Pipfile").fullmatch
_ADAPTER_PACKAGE = re.compile(rf"(?m)^[^#\n]*?\bdbt[-_]({'|'.join(DIALECTS)})\b")


@stored
def target_of(revision: Revision, folder: str) -> dict[str, str]:
    """The `adapter`, `database` and `schema` of its production target, or else its default one.

    `name` is set only for a production target, and `beside` if the profile lies with the project.
    It holds nothing secret.
    """
    stated = _stated(revision, folder)
    wanted = stated.get("name", "")
    profile = _profile(revision, folder, wanted)
    if not (target := _target(profile, wanted)):
        return {"adapter": _only_required(revision, folder)} | stated
    found = _described(target)
    if wanted not in ("", target.key):  # Another target tells only of the adapter.
        found |= {"database": "", "schema": ""}
    found["name"] = target.key if target.key in _PRODUCTION else ""
    found["beside"] = profile.path if profile.path in _beside(folder) else ""
    return found | stated


@stored
def other_targets(revision: Revision, folder: str) -> dict[str, dict[str, str]]:
    """By name, the committed targets besides that of `target_of`."""
    wanted = _stated(revision, folder).get("name", "")
    profile = _profile(revision, folder, wanted)
    main = _target(profile, wanted)
    others = (each for each in profile["outputs"].members() if each and each.key != main.key)
    return {each.key: _described(each) | {"name": each.key} for each in others}


@stored
def target_digest(revision: Revision, folder: str) -> str:
    """A digest of where `dbt build` writes, and with which options; empty if no profile says.

    It covers the target of the settings, or else the production target and the default one.
    """
    wanted = _stated(revision, folder).get("name", "")
    profile = _profile(revision, folder, wanted)
    targets = [_target(profile, wanted)]
    default = "" if wanted else profile["target"].text
    # A template may choose any target that it names.
    targets += [each for each in profile["outputs"].members() if each.key in _WORDS(default)]
    options = {
        target.key: sorted(
            (each.key, repr(each.value))
            for each in target.members()
            if not _ONLY_CONNECTS(each.key)
        )
        for target in filter(None, targets)
    }
    return digest_of_text(repr([default, sorted(options.items())])) if options else ""


def _stated(revision: Revision, folder: str) -> dict[str, str]:
    """What lakelint's settings say of a project's target."""
    given = setting(revision, "dbt") or {}
    projects = {posixpath.normpath(path): own for path, own in given.get("projects", {}).items()}
    given = given | projects.get(folder or ".", {})
    stated = {key: given[key] for key in ("database", "schema") if key in given}
    return stated | ({"name": given["target"]} if "target" in given else {})


def _described(target: Node) -> dict[str, str]:
    return {
        "adapter": target["type"].word if "{" not in target["type"].word else "",
        "database": target.first("database", "dbname", "project", "catalog").text,
        "schema": target.first("schema", "dataset").text,
    }


def _beside(folder: str) -> list[str]:
    return [posixpath.join(folder, each) for each in ("profiles.yml", ".dbt/profiles.yml")]


def _profile(revision: Revision, folder: str, wanted: str) -> Node:
    """The project's profile in the nearest file that has it, unless those disagree."""
    name = project_in(revision, folder).settings["profile"].text
    paths = [path for path in all_files(revision) if f"/{path}".endswith("/profiles.yml")]
    below = [path for path in paths if is_within(path, folder)]
    for group in ([path for path in _beside(folder) if path in paths][:1], below, paths):
        named = (Node.of(revision.document(path))[name] for path in group)
        profiles = [profile for profile in named if _target(profile, wanted)]
        if profiles:
            adapters = {_target(profile, wanted)["type"].word for profile in profiles}
            if len(adapters) > 1:
                return NOTHING
            # A profile from another folder may be that of a namesake on another warehouse.
            own = {DIALECTS[name] for name in linted_as(revision, folder) if name in DIALECTS}
            is_foreign = group is paths and own and DIALECTS.get(adapters.pop()) not in own
            return NOTHING if is_foreign else profiles[0]
    return NOTHING


def linted_as(revision: Revision, folder: str) -> list[str]:
    """The dialects that the `.sqlfluff` file of a folder names."""
    path = posixpath.join(folder, ".sqlfluff")
    return _LINTED_AS(revision.document(path).text) if exists(revision, path) else []


def _target(profile: Node, wanted: str) -> Node:
    outputs = profile["outputs"]
    named = outputs.first(wanted, *_PRODUCTION, profile["target"].text)
    return named or next(iter(outputs.members()), NOTHING)


def _only_required(revision: Revision, folder: str) -> str:
    """The one adapter that the requirements name; empty if the project shows signs of another.

    A project that has moved to another warehouse may keep its old list of requirements.
    """
    adapters = required_adapters(revision, folder)
    if len(adapters) != 1:
        return ""
    adapter, profile = adapters.pop(), project_in(revision, folder).settings["profile"].text
    for words in (linted_as(revision, folder), re.findall("[a-z]+", profile.lower())):
        named = {NAMES[word] for word in words if word in NAMES}
        if named and NAMES[adapter] not in named:
            return ""
    return adapter


def required_adapters(revision: Revision, folder: str) -> set[str]:
    """The adapters that the nearest list of Python dependencies names."""
    listings = [path for path in all_files(revision) if _REQUIREMENTS(posixpath.basename(path))]
    while True:
        texts = (revision.document(p).text for p in listings if posixpath.dirname(p) == folder)
        adapters = {name for text in texts for name in _ADAPTER_PACKAGE.findall(text)}
        if adapters or not folder:
            return adapters
        folder = posixpath.dirname(folder)
