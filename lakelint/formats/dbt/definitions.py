"""What decides a dbt table's data besides its SQL: settings, hooks, macros and packages."""

import re
from collections.abc import Iterable, Iterator, Mapping

from lakelint.cache.encoding import digest_of_text
from lakelint.cache.revision import Revision, stored
from lakelint.documents.node import Node
from lakelint.formats.dbt.code_behind import CodeBehind, code_behind, digest_of_all
from lakelint.formats.dbt.code_digests import digest_of_code
from lakelint.formats.dbt.config import Config
from lakelint.formats.dbt.macros import is_run_by_dbt, macro_files
from lakelint.formats.dbt.merging import HOOKS
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.package_uses import DBTS_MATERIALIZATIONS, package_uses
from lakelint.formats.dbt.package_versions import calls_in, package_versions
from lakelint.formats.dbt.profiles import target_digest
from lakelint.formats.dbt.project import files_of
from lakelint.formats.dbt.properties import Entry
from lakelint.formats.dbt.refused_tests import DBTS_OWN
from lakelint.formats.dbt.resources import Resource
from lakelint.formats.dbt.roots import root_in
from lakelint.formats.dbt.tables import label_of
from lakelint.model.holes import has_hole
from lakelint.model.jinja import JINJA_TAG
from lakelint.model.jobs import Definition

# A setting that is in neither of these lists may change the data.
_DESCRIPTIVE = frozenset(
    """access description docs enabled freshness group loaded_at_field loaded_at_query meta
    tags""".split()  # noqa: SIM905
)
_STORAGE = frozenset(
    """cluster_by contract dist grants indexes labels liquid_clustered_by persist_docs query_tag
    snowflake_warehouse sort transient""".split()  # noqa: SIM905
)
_REBUILT_WHOLE = ("table", "view")
_REPLACING_BY_DEFAULT = ("bigquery", "databricks", "duckdb", "postgres", "redshift", "snowflake")
_LIMITS_A_MERGE = re.compile(r"^merge_|predicates|matched|_condition").search
_ASKS_FOR_STORED_ROWS = re.compile(r"is_incremental|full_refresh\(|\{[{%][^}]*\bthis\b").search
_ONLY_REPORTS = re.compile(r"usage_stats|color|log_|printer|parse|debug|quiet|write_json").search
_READS_PROPERTIES = re.compile(r"\b(?:graph|model|config)\s*[.\[]").search
_MATERIALIZATION = re.compile(
    r"\{%[-+]?\s*materialization\s+(\w+).*?(?:endmaterialization|\Z)", re.DOTALL
)


def definition_of(resource: Resource) -> Definition:
    package, expansion, materialized = resource.package, resource.expansion, resource.materialized
    revision, root = package.revision, package.root.folder
    values = resource.config.values()
    values["materialized"] = [materialized]
    in_storage = sorted(_STORAGE & values.keys())
    storage = {key: digest_of_text(repr(values.pop(key))) for key in in_storage}
    if materialized in _REBUILT_WHOLE:
        kept = ("materialized", "partition_by", "on_schema_change")
        storage |= {key: digest_of_text(repr(values.pop(key))) for key in kept if key in values}
    if resource.config["contract"]["enforced"]:
        holders = (*resource.entry.columns(), resource.entry.node)
        promised = (each[key].value for each in holders for key in ("constraints", "data_type"))
        storage["constraints"] = digest_of_text(repr(list(filter(None, promised))))
    settings, calls = _settings(package, values)
    around, own = _project_code(revision, root), _materialization(revision, root, materialized)
    settings["project-wide code"] = around.digest
    settings["profile"] = target_digest(revision, root)
    storage["on-run-end"] = _closing_code(revision, root)
    if any(resource.config["persist_docs"].mapping.values()):
        storage["stored descriptions"] = _descriptions(resource)
    if own.digest:
        settings["materialization macro"] = own.digest
    if resource.entry.version:
        storage["latest version"] = str(resource.entry.is_latest)

    adapter = package.root.adapter
    calls.update(around.calls, own.calls, _calls_of(resource))
    code = " ".join([resource.code, *expansion.used_texts])
    return Definition(
        settings,
        storage,
        {name: digest_of_code(text, adapter) for name, text in expansion.macros.items()},
        {name: digest_of_code(text, adapter) for name, text in expansion.variables.items()},
        package_uses(revision, root, calls),
        _unresolved(resource, code, values),
        rows_in_file=resource.kind == "seeds",
        selector=as_selector(label_of(resource, resource.entry.version)),
        refuses_refresh=resource.config.flag(resource.config["full_refresh"]) is False,
        overwrites_rows=materialized == "incremental" and _overwrites_rows(resource, code, values),
    )


def _overwrites_rows(resource: Resource, code: str, values: Mapping[str, list[object]]) -> bool:
    default = "merge" if resource.package.root.adapter in _REPLACING_BY_DEFAULT else ""
    strategy = resource.config.text("incremental_strategy") or default
    is_keyed = any(values.get("unique_key", ())) and strategy in ("merge", "delete+insert")
    is_partial = any(map(_LIMITS_A_MERGE, values)) or _ASKS_FOR_STORED_ROWS(code)
    return is_keyed and not is_partial and not resource.is_python and resource.expansion.is_exact


def _calls_of(resource: Resource) -> set[str]:
    """The calls into packages that a resource's template makes, or the macros that it uses."""
    revision, root = resource.package.revision, resource.package.root.folder
    expansion = resource.expansion
    calls = calls_in(
        " ".join([resource.code, *expansion.used_texts]), package_versions(revision, root)
    )
    if expansion.has_other_columns or not expansion.queries:  # Not all of it was expanded.
        calls.update(code_behind(revision, root, resource.code).calls)
    return calls


def definition_of_test(
    package: Package,
    written: object,
    config: Config,
    selector: str = "",
    kind: str = "",
    calls: Iterable[str] = (),
) -> Definition:
    """`written` is the test's own text or data. `selector` finds it where no model does.

    `kind` is the name of a generic test, and `calls` are those that a singular one makes.
    """
    revision, root = package.revision, package.root.folder
    settings, made = _settings(package, config.values() | {"test": [written]})
    if kind:
        settings["macro"], calls = _generic_test(revision, root, kind)
    packages = package_uses(revision, root, [*made, *calls])
    return Definition(settings, packages=packages, selector=selector)


def definition_of_singular_test(resource: Resource) -> Definition:
    code, selector = _digest_with_macros(resource), as_selector(resource.name)
    return definition_of_test(
        resource.package, code, resource.config, selector, calls=_calls_of(resource)
    )


@stored
def _generic_test(revision: Revision, folder: str, kind: str) -> CodeBehind:
    owner, _, name = kind.rpartition(".")
    digest, calls = code_behind(revision, folder, f"test_{name}")
    versions, members = package_versions(revision, folder), root_in(revision, folder).members
    is_own = any(f"test_{name}" in macro_files(revision, each.folder) for each in members)
    # With no package before its name, dbt looks for a test in all of them.
    is_anywhere = not (owner or is_own or name in DBTS_OWN)
    named = [f"{each}.{name}" for each in versions] if is_anywhere else calls_in(kind, versions)
    return CodeBehind(digest, (*calls, *sorted(named)))


def without_labels(test: object) -> object:
    """A test's data, less its description, tags and the like."""
    if not isinstance(test, dict):
        return test
    kept = {key: without_labels(value) for key, value in test.items() if key not in _DESCRIPTIVE}
    return {key: value for key, value in kept.items() if value != {} or key != "config"}


def _descriptions(resource: Resource) -> str:
    holders = (resource.entry.node, *resource.entry.columns())
    texts = [(each["name"].text, each["description"].text) for each in holders]
    return digest_of_text(repr([pair for pair in texts if pair[1]]))


def source_definition(package: Package, entry: Entry, config: Config) -> Definition:
    """Where its data is. Some adapters take that from `meta`."""
    values = config.values()
    for node in (entry.part_of, entry.node):
        for key in ("database", "project", "schema", "dataset", "identifier", "external"):
            values.setdefault(key, []).extend(filter(None, [node[key].value]))
        places = (node["meta"], node["config"]["meta"])
        for each in filter(None, (meta["external_location"] for meta in places)):
            values.setdefault("external_location", []).append(each.value)
    return Definition(_settings(package, values)[0])


def _settings(
    package: Package, values: Mapping[str, list[object]]
) -> tuple[dict[str, str], set[str]]:
    """A digest of each setting, and the calls into packages that they make."""
    revision, root = package.revision, package.root.folder
    found: dict[str, str] = {}
    calls: set[str] = set()
    for key, value in values.items():
        if value and key not in _DESCRIPTIVE:
            text = repr(value)
            found[key] = digest_of_text(text)
            # A snapshot's strategy may be `package.name`.
            if key in (*HOOKS, "strategy") or "{{" in text or "{%" in text:
                # In a type, `varchar` outside a tag calls no macro of that name.
                code = " ".join(_tags_in(value)) if key == "column_types" else text
                behind = code_behind(revision, root, code)
                found[key] += behind.digest
                calls.update(behind.calls)
    return found, calls


def _tags_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield from (tag[0] for tag in JINJA_TAG.finditer(value))
    elif isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _tags_in(each)


def _unresolved(resource: Resource, code: str, values: Mapping[str, object]) -> str:
    expansion, package = resource.expansion, resource.package
    if resource.is_python:
        return digest_of_text(resource.code)
    texts = [*expansion.queries, *expansion.incremental_queries, str(values)]
    is_whole = expansion.is_exact and not has_hole(*texts)
    is_whole &= not (expansion.has_branches or expansion.doubts or expansion.side_queries)
    is_whole &= bool(texts[1:]) and resource.materialized in DBTS_MATERIALIZATIONS
    if resource.kind == "seeds" or is_whole:
        return ""
    parts = [_digest_with_macros(resource)]
    if expansion.has_other_columns:  # The branches that were not taken may call any macro.
        parts.append(code_behind(package.revision, package.root.folder, resource.code).digest)
    if _READS_PROPERTIES(code):
        parts += [repr(resource.config.values()), *_without_prose(resource.entry.node)]
    return digest_of_text(" ".join(parts))


def _without_prose(node: Node) -> Iterator[str]:
    for each in node.members() or (node.items() if isinstance(node.value, list) else ()):
        if each.key not in ("description", "tests", "data_tests"):
            yield from (each.key, each.text, *_without_prose(each))


def as_selector(name: str) -> str:
    """dbt splits a selector at blanks and commas, and matches each name as a pattern."""
    return re.sub(r"^-|[^\w.-]", "?", name, flags=re.ASCII)


def _digest_with_macros(resource: Resource) -> str:
    """Of a resource's code, and of the macros and variables that it uses."""
    adapter = resource.package.root.adapter
    own = digest_of_code(resource.code, adapter, is_test=resource.kind == "tests")
    return own + digest_of_all(resource.expansion.used_texts, adapter)


@stored
def _project_code(revision: Revision, folder: str) -> CodeBehind:
    """What runs before or around every model, though no model names it."""
    project = root_in(revision, folder).project
    texts = [repr(project.settings[key].value) for key in ("on-run-start", "quoting")]
    flags = project.settings["flags"].members()
    texts += sorted(f"{flag.key} {flag.value}" for flag in flags if not _ONLY_REPORTS(flag.key))
    texts += sorted(filter(is_run_by_dbt, macro_files(revision, folder)))
    texts += [revision.document(p).text for p in files_of(revision, folder).get("functions", ())]
    digest, calls = code_behind(revision, folder, " ".join(texts))
    # A search order names packages, but calls none.
    dispatch = code_behind(revision, folder, repr(project.settings["dispatch"].value))
    return CodeBehind(digest + dispatch.digest, calls)


@stored
def _closing_code(revision: Revision, folder: str) -> str:
    """What runs after the models. dbt skips it where nothing is selected."""
    hooks = root_in(revision, folder).project.settings["on-run-end"]
    return code_behind(revision, folder, repr(hooks.value)).digest


@stored
def _materialization(revision: Revision, folder: str, name: str) -> CodeBehind:
    """Its digest is empty unless the repository defines it."""
    texts = [
        block[0]
        for member in root_in(revision, folder).members
        for path in files_of(revision, member.folder).get("macros", ())
        for block in _MATERIALIZATION.finditer(revision.document(path).text)
        if block[1] == name
    ]
    if texts:
        return code_behind(revision, folder, " ".join(texts))
    # Any package may give one that dbt lacks.
    is_dbts = name in DBTS_MATERIALIZATIONS
    return CodeBehind("", () if is_dbts else tuple(package_versions(revision, folder)))
