"""The settings of a model, seed, snapshot or singular test that dbt refuses."""

import re
from collections.abc import Iterator

from lakelint.documents import YAML_SUFFIXES, Place
from lakelint.documents.node import Node
from lakelint.documents.schema import closest, correction, did_you_mean
from lakelint.formats.dbt.declared import missing
from lakelint.formats.dbt.placement import pointer_of
from lakelint.formats.dbt.project import file_named
from lakelint.formats.dbt.refused_values import SEVERITIES, invalid, is_slip_for
from lakelint.formats.dbt.resources import Resource
from lakelint.model.diagnostics import Code, Diagnostic, Proof
from lakelint.model.holes import has_hole

_CONFIG_FROM_VALUE = re.compile(r"\*\*|config\s*\(\s*[\w.]+\s*[()]").search
_ACCESS = ("private", "protected", "public")
_CHECK_CONTRACTS = ("table", "view", "incremental")
_BATCH_SIZES = ("hour", "day", "month", "year")
_STRATEGIES = ("append", "merge", "delete+insert", "insert_overwrite", "microbatch")
_MATERIALIZATIONS = (
    *("view", "table", "incremental", "ephemeral", "materialized_view"),
    *("snapshot", "seed", "test", "unit", "clone", "function"),
)
# Those that each adapter adds. One that is not listed here may add any.
_OF_ADAPTERS = {
    "athena": "",
    "bigquery": "copy",
    "clickhouse": "dictionary distributed_incremental distributed_table",
    "databricks": "metric_view streaming_table",
    "duckdb": "external table_function",
    "postgres": "",
    "redshift": "",
    "snowflake": "dynamic_table interactive_table",
    "spark": "",
    "trino": "",
}
_OF_TEXT = ("materialized", "access", "group", "schema", "database", "alias", "severity")


class _Settings:
    def __init__(self, resource: Resource) -> None:
        self.resource = resource
        self.config = resource.config

    def node(self, key: str) -> Node:
        return self.config[key] or self.resource.entry.setting(key)

    def known(self, key: str) -> str:
        """A setting's text, if it is the same in every run. Otherwise empty."""
        text = self.node(key).text
        return "" if self.resource.varies(key) or "{" in text else text

    def at(self, key: str) -> Place:
        """Where a setting is written, or the resource itself if it is not set."""
        node = self.node(key)
        if not node:
            return self.resource.at
        is_yaml = node.path.lower().endswith(YAML_SUFFIXES)
        return (
            node.at if is_yaml else Place(node.path, offset=self.resource.at.offset or 0, word=key)
        )

    def fault(self, key: str, message: str) -> Diagnostic:
        return Diagnostic(Code.INVALID_SETTING, self.at(key), message, message)

    def not_among(self, key: str, choices: tuple[str, ...]) -> Iterator[Diagnostic]:
        text = self.known(key)
        if text and text.lower() not in choices:
            advice = did_you_mean(closest(text, choices)) or f"; use one of {', '.join(choices)}"
            yield self.fault(key, f"`{key}` cannot be `{text}`{advice}")


def faults_of_settings(resource: Resource) -> Iterator[Diagnostic]:
    if not resource.is_enabled or resource.package.faults:
        return
    settings = _Settings(resource)
    for key in _OF_TEXT:
        if isinstance(resource.config[key].value, (list, dict)):
            yield settings.fault(key, f"`{key}` must be text")
    if group := settings.known("group"):
        yield from missing(resource.package, "group", group, settings.at("group"))
    if resource.kind == "models":
        yield from _of_model(settings)
    elif resource.kind == "snapshots":
        yield from _of_snapshot(settings)
    elif resource.kind == "tests":
        yield from settings.not_among("severity", SEVERITIES)
    if resource.kind in ("tests", "functions") and not resource.config["enabled"]:
        yield from _of_namesake(resource)


def _of_model(settings: _Settings) -> Iterator[Diagnostic]:
    resource, materialized = settings.resource, settings.known("materialized")
    yield from settings.not_among("access", _ACCESS)
    if materialized == "ephemeral" and settings.known("access") == "public":
        yield settings.fault("access", "an ephemeral model cannot be public")
    if materialized and materialized.lower() not in _MATERIALIZATIONS:
        yield from _of_materialization(settings, materialized)
    if materialized == "incremental":
        yield from _of_strategy(settings, settings.known("incremental_strategy"))
    if resource.config["contract"]["enforced"].value is True and not resource.varies("contract"):
        yield from _of_contract(settings, materialized)
    yield from _of_primary_key(resource)
    if resource.entry.version:
        yield from _of_version(settings)


def _of_contract(settings: _Settings, materialized: str) -> Iterator[Diagnostic]:
    resource = settings.resource
    columns = resource.entry.columns()
    is_checked = resource.materialized in _CHECK_CONTRACTS and not resource.varies("materialized")
    if is_checked and not columns:
        yield settings.fault("contract", f"the contract of {resource.name} lists no columns")
    elif columns and resource.is_python:
        yield settings.fault("contract", "a Python model cannot have an enforced contract")
    # In BigQuery, a struct gets its type from its members, such as `address.city`.
    structs = {column["name"].text.rpartition(".")[0] for column in columns}
    for name in (column["name"] for column in columns if is_checked and not column["data_type"]):
        if name.text not in structs:
            yield invalid(name, f"`{name.text}` needs a `data_type`, as a contract is enforced")
    is_open = resource.varies("on_schema_change") or resource.varies("materialized")
    is_allowed = resource.config["on_schema_change"].text in ("append_new_columns", "fail")
    if materialized == "incremental" and not (is_allowed or is_open or _may_be_set(resource)):
        key = "on_schema_change" if resource.config["on_schema_change"] else "materialized"
        needed = "`on_schema_change` to be `append_new_columns` or `fail`"
        yield settings.fault(key, f"an incremental model with an enforced contract needs {needed}")


def _may_be_set(resource: Resource) -> bool:
    """Whether something not known may give settings: a macro at the start, or `config(**x)`."""
    starts_unknown = any(has_hole(*text.split()[:1]) for text in resource.expansion.queries)
    return starts_unknown or bool(_CONFIG_FROM_VALUE(resource.code))


def _of_primary_key(resource: Resource) -> Iterator[Diagnostic]:
    def keys(holder: Node) -> list[Node]:
        return [each for each in holder.items() if each["type"].text == "primary_key"][:1]

    on_columns = [key for each in resource.entry.columns() for key in keys(each["constraints"])]
    found = [*on_columns, *keys(resource.entry.setting("constraints"))]
    if len(found) > 1:
        message = f"{resource.name} has two primary keys; list the columns in one of the model's"
        message += " `constraints`"
        yield Diagnostic(Code.INVALID_SETTING, found[1].at, message, message)


def _of_version(settings: _Settings) -> Iterator[Diagnostic]:
    resource = settings.resource
    if not resource.entry.is_latest:
        return
    plain = resource.sibling("models", resource.name)
    if plain and plain.is_enabled and not plain.entry.version:
        message = f"{resource.name} has versions, but {plain.at.path} is none of them"
        yield Diagnostic(Code.DEFINED_TWICE, resource.entry.part_of["name"].at, message, message)
    if pointer_of(resource) == resource.alias and not resource.is_renamed:
        message = f"the pointer to the latest version needs another name than `{resource.alias}`"
        yield settings.fault("latest_version_pointer", message)


def _of_materialization(settings: _Settings, name: str) -> Iterator[Diagnostic]:
    """Any package may bring a materialization, and so may an adapter that is not known."""
    package = settings.resource.package
    root = package.root
    if any(name in each.split() for each in _OF_ADAPTERS.values()):
        return
    is_slip = is_slip_for(name, _MATERIALIZATIONS[:4])
    is_proven = is_slip or (root.adapter in _OF_ADAPTERS and not root.outside_packages)
    for fault in missing(package, "materialization", name, settings.at("materialized")):
        if is_slip:
            message = fault.message.partition(";")[0]
            message += did_you_mean(closest(name, _MATERIALIZATIONS))
            fault = fault._replace(message=message, suggestion=correction(name, _MATERIALIZATIONS))
        yield fault._replace(proof=Proof.PROVEN if is_proven else Proof.LIKELY)


def _of_strategy(settings: _Settings, strategy: str) -> Iterator[Diagnostic]:
    """Adapters and macros add strategies, so only a slip in one of dbt's own is proven wrong."""
    macros = settings.resource.package.macros
    if strategy and macros.macro(f"get_incremental_{strategy.replace('+', '_')}_sql", ""):
        return
    if strategy == "microbatch":
        for key in ("event_time", "begin", "batch_size"):
            if not (settings.config[key] or _may_be_set(settings.resource)):
                yield settings.fault("incremental_strategy", f"a microbatch model needs `{key}`")
        yield from settings.not_among("batch_size", _BATCH_SIZES)
    elif strategy != "delete_insert" and is_slip_for(strategy, _STRATEGIES):
        yield from settings.not_among("incremental_strategy", _STRATEGIES)


def _of_snapshot(settings: _Settings) -> Iterator[Diagnostic]:
    config, strategy = settings.config, settings.known("strategy")
    if settings.resource.expansion.has_branches or _may_be_set(settings.resource):
        return
    needed = {"check": ["check_cols"], "timestamp": ["updated_at"]}.get(strategy, [])
    for key in ("strategy", "unique_key", *needed):
        if not config[key]:
            yield settings.fault("strategy", f"the snapshot {settings.resource.name} needs `{key}`")
    if strategy == "timestamp" and config["check_cols"]:
        yield settings.fault("check_cols", "the timestamp strategy takes no `check_cols`")
    if strategy == "check" and settings.known("check_cols") not in ("", "all"):
        yield settings.fault("check_cols", "`check_cols` must be a list, or `all`")
    package = settings.resource.package
    is_own = strategy and package.macros.macro(f"snapshot_{strategy}_strategy", "")
    if not (is_own or "." in strategy or package.root.is_installed):
        yield from settings.not_among("strategy", ("timestamp", "check"))


def _of_namesake(resource: Resource) -> Iterator[Diagnostic]:
    """Two singular tests, or two functions, cannot have one name while both are enabled."""
    package, path = resource.package, resource.at.path
    other = file_named(package.revision, package.project.folder, resource.kind, resource.stem)
    if other != path:
        rival = Resource(package.on(package.root), resource.kind, resource.stem, Place(other))
        if rival.is_enabled:
            message = f"{resource.name} is defined twice: here and in {other}"
            yield Diagnostic(Code.DEFINED_TWICE, resource.at, message, resource.name)
