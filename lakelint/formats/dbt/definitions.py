"""What decides a dbt table's data besides its SQL: settings, hooks, macros and packages."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from lakelint.cache.encoding import digest_of_text
from lakelint.cache.revision import Revision, exists, per_run, stored
from lakelint.documents.node import Node
from lakelint.documents.places import whole_word
from lakelint.formats.dbt.code_digests import digest_of_code
from lakelint.formats.dbt.config import Config
from lakelint.formats.dbt.installed import LOCK_FILE, package_name, source_of
from lakelint.formats.dbt.macros import blocks_in, is_run_by_dbt, macro_files
from lakelint.formats.dbt.merging import HOOKS
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.profiles import target_digest
from lakelint.formats.dbt.project import files_of
from lakelint.formats.dbt.properties import Entry
from lakelint.formats.dbt.resources import Resource
from lakelint.formats.dbt.roots import root_in, supplies_models
from lakelint.formats.dbt.tables import label_of
from lakelint.masking import holds_secret
from lakelint.model.holes import has_hole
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
_DBTS_OWN = (*_REBUILT_WHOLE, "incremental", "ephemeral", "snapshot", "seed", "materialized_view")
_ONLY_REPORTS = re.compile(r"usage_stats|color|log_|printer|parse|debug|quiet|write_json").search
_WORD = re.compile(r"\w+")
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
    settings = _settings(package, values)
    settings |= {"project-wide code": _project_code(revision, root)}
    settings["profile"] = target_digest(revision, root)
    storage["on-run-end"] = _closing_code(revision, root)
    if any(resource.config["persist_docs"].mapping.values()):
        storage["stored descriptions"] = _descriptions(resource)
    if own := _materialization(revision, root, materialized):
        settings["materialization macro"] = own
    if resource.entry.version:
        storage["latest version"] = str(resource.entry.is_latest)

    adapter, packages = package.root.adapter, _packages(revision, root)
    code = " ".join([resource.code, *expansion.used_texts])
    return Definition(
        settings,
        storage,
        {name: digest_of_code(text, adapter) for name, text in expansion.macros.items()},
        {name: digest_of_code(text, adapter) for name, text in expansion.variables.items()},
        {
            name: version
            for name, version in packages.items()
            if supplies_models(name) or (name in code and whole_word(name).search(code))
        },
        _unresolved(resource, code, values),
        rows_in_file=resource.kind == "seeds",
        selector=as_selector(label_of(resource, resource.entry.version)),
        refuses_refresh=resource.config.flag(resource.config["full_refresh"]) is False,
    )


def definition_of_test(
    package: Package, written: object, config: Config, selector: str = "", macro: str = ""
) -> Definition:
    """`written` is the test's own text or data. `selector` finds it where no model does."""
    settings = _settings(package, config.values() | {"test": [written]})
    if macro:
        settings["macro"] = _code_behind(package.revision, package.root.folder, macro)
    return Definition(settings, selector=selector)


def definition_of_singular_test(resource: Resource) -> Definition:
    code = _digest_with_macros(resource)
    return definition_of_test(resource.package, code, resource.config, as_selector(resource.name))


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
    return Definition(_settings(package, values))


def _settings(package: Package, values: Mapping[str, list[object]]) -> dict[str, str]:
    found = {}
    for key, value in values.items():
        if value and key not in _DESCRIPTIVE:
            text = repr(value)
            found[key] = digest_of_text(text)
            if key in HOOKS or "{{" in text or "{%" in text:
                found[key] += _code_behind(package.revision, package.root.folder, text)
    return found


def _unresolved(resource: Resource, code: str, values: Mapping[str, object]) -> str:
    expansion, package = resource.expansion, resource.package
    if resource.is_python:
        return digest_of_text(resource.code)
    texts = [*expansion.queries, *expansion.incremental_queries, str(values)]
    is_whole = expansion.is_exact and not has_hole(*texts)
    is_whole &= not (expansion.has_branches or expansion.doubts or expansion.side_queries)
    if resource.kind == "seeds" or (is_whole and texts[1:] and resource.materialized in _DBTS_OWN):
        return ""
    parts = [_digest_with_macros(resource)]
    if expansion.has_other_columns:  # The branches that were not taken may call any macro.
        parts.append(_code_behind(package.revision, package.root.folder, resource.code))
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
    return own + _digest_of_all(resource.expansion.used_texts, adapter)


def _digest_of_all(texts: list[str], adapter: str) -> str:
    return digest_of_text(" ".join(digest_of_code(text, adapter) for text in texts))


def _code_behind(revision: Revision, folder: str, text: str) -> str:
    """A digest of every macro and variable that some text names, at any depth."""
    # The cache keeps a question's arguments.
    ask = _digest_behind.function if holds_secret(text.replace("\\'", "'")) else _digest_behind
    return ask(revision, folder, text)


@per_run
def _macros_called(revision: Revision, folder: str) -> dict[str, list[tuple[str, str]]]:
    """The file and the full name of each macro that a word may call in a root's run."""
    macros: dict[str, list[tuple[str, str]]] = {}
    for member in root_in(revision, folder).members:
        for name, paths in macro_files(revision, member.folder).items():
            for called in {name, name.partition("__")[2]}:
                macros.setdefault(called, []).extend((path, name) for path in paths)
    return macros


@stored
def _digest_behind(revision: Revision, folder: str, text: str) -> str:
    root, macros = root_in(revision, folder), _macros_called(revision, folder)
    pending, seen = [text], set()
    for code in pending:
        for word in dict.fromkeys(_WORD.findall(code.replace("\\n", " "))):
            if word not in seen:
                seen.add(word)
                values = (root.variable(word, member).value for member in root.members)
                pending += [repr(value) for value in values if value is not None]
                for path, name in macros.get(word, ()):
                    pending += [b.text for b in blocks_in(revision, path) if b.name == name]
    return _digest_of_all(pending, root.adapter)


@stored
def _project_code(revision: Revision, folder: str) -> str:
    """What runs before or around every model, though no model names it."""
    project = root_in(revision, folder).project
    texts = [repr(project.settings[key].value) for key in ("on-run-start", "quoting", "dispatch")]
    flags = project.settings["flags"].members()
    texts += sorted(f"{flag.key} {flag.value}" for flag in flags if not _ONLY_REPORTS(flag.key))
    texts += sorted(filter(is_run_by_dbt, macro_files(revision, folder)))
    texts += [revision.document(p).text for p in files_of(revision, folder).get("functions", ())]
    return _code_behind(revision, folder, " ".join(texts))


@stored
def _closing_code(revision: Revision, folder: str) -> str:
    """What runs after the models. dbt skips it where nothing is selected."""
    hooks = root_in(revision, folder).project.settings["on-run-end"]
    return _code_behind(revision, folder, repr(hooks.value))


@stored
def _materialization(revision: Revision, folder: str, name: str) -> str:
    """Empty unless the repository defines it."""
    texts = [
        block[0]
        for member in root_in(revision, folder).members
        for path in files_of(revision, member.folder).get("macros", ())
        for block in _MATERIALIZATION.finditer(revision.document(path).text)
        if block[1] == name
    ]
    return _code_behind(revision, folder, " ".join(texts)) if texts else ""


@stored
def _packages(revision: Revision, folder: str) -> dict[str, str]:
    """The version of each package that is installed from outside the repository."""
    root = root_in(revision, folder)
    entries = [entry for member in root.members for entry in member.packages]
    if exists(revision, lock := posixpath.join(folder, LOCK_FILE)):
        entries += Node.of(revision.document(lock).stripped)["packages"].items()
    found: dict[str, str] = {}
    for entry in entries:
        if name := package_name(source_of(entry)):
            found[name] = found.get(name, "") + repr(entry.first("version", "revision").value)
    return found
