"""Turns a resource into a job."""

from collections.abc import Iterator

from lakelint.cache.encoding import digest_of_text
from lakelint.formats.dbt.column_settings import STORED, named_by_settings
from lakelint.formats.dbt.definitions import definition_of, definition_of_singular_test
from lakelint.formats.dbt.doc_blocks import faulty_descriptions
from lakelint.formats.dbt.ephemeral import asked_of_ephemerals
from lakelint.formats.dbt.hooks import expanded_hooks
from lakelint.formats.dbt.package import place_in, query
from lakelint.formats.dbt.preamble import declared_names
from lakelint.formats.dbt.properties import BUILT_KINDS
from lakelint.formats.dbt.resources import Resource
from lakelint.formats.dbt.seeds import lfs_pointer
from lakelint.formats.dbt.tables import REBUILT, RESULT, group_of, label_of, tables_of
from lakelint.formats.dbt.templates.text import Text
from lakelint.formats.dbt.touching_aliases import with_aliases_apart
from lakelint.model.diagnostics import Code, Diagnostic
from lakelint.model.jobs import PREFER_COLUMNS, Job, Role
from lakelint.model.severity import Severity
from lakelint.model.sql_text import Name
from lakelint.model.steps import Assign, Opaque, Query, Step, Transform

IN_LFS = "Git LFS keeps its content"
NOT_FOLLOWED = "its code cannot be followed"

_SNAPSHOT_COLUMNS = ("dbt_scd_id", "dbt_updated_at", "dbt_valid_from", "dbt_valid_to")
# These adapters do not put a view's query in brackets; the others put none at all.
_BARE_VIEWS = ("bigquery", "trino", "athena")
_OFF = ("0", "false", "False")
_NEVER_BRACKETED = ("databricks", "spark", "fabric", "sqlserver", "synapse", "tsql", "clickhouse")


def job_of(resource: Resource) -> Job:
    package = resource.package
    job = package.job(
        label_of(resource, resource.entry.version),
        resource.at.path,
        [] if resource.kind == "seeds" else list(_steps(resource)),
        list(tables_of(resource)) if resource.kind in BUILT_KINDS else [],
        [
            *package.refused_calls(resource.expansion, resource.at),
            *_described_twice(resource),
            *_hidden_refs(resource),
            *asked_of_ephemerals(resource),
            *faulty_descriptions(package, resource.entry),
        ],
        role=Role.TEST if resource.kind == "tests" else Role.SUPPORT,
    )
    job.group = group_of(resource)
    if (setting := resource.config["query_settings"][PREFER_COLUMNS]) and setting.text not in _OFF:
        job.dialect = job.dialect._replace(prefers_columns=True)
    if resource.kind == "seeds" and (pointer := lfs_pointer(package.revision, resource.at.path)):
        job.diagnostics = [
            *job.diagnostics,
            Diagnostic(Code.NOT_ANALYSED, resource.at, IN_LFS, pointer),
        ]
    if job.tables:
        job.definition = definition_of(resource)
    elif job.is_test:
        job.definition = definition_of_singular_test(resource)
    return job


def _described_twice(resource: Resource) -> Iterator[Diagnostic]:
    first, *others = sorted(resource.entries, key=lambda entry: entry.node.path) or [resource.entry]
    for entry in others:
        if entry.section == first.section and entry.version == first.version:
            message = f"{resource.name} is described twice: here and in {first.node.path}"
            yield Diagnostic(
                Code.DEFINED_TWICE, entry.node["name"].at, message, f"entry {resource.name}"
            )


def _hidden_refs(resource: Resource) -> Iterator[Diagnostic]:
    expansion = resource.expansion
    if not (expansion.hidden_refs and resource.kind in BUILT_KINDS and resource.is_enabled):
        return
    of_hooks = [call for hook, _ in expanded_hooks(resource) for call in hook.references.values()]
    for call in expansion.hidden_refs:
        is_met = resource.materialized == "incremental" or call in expansion.of_full_build
        is_learnt = any(each.is_computed or each.names[-1] == call.names[-1] for each in of_hooks)
        if is_met and not is_learnt:
            message = (
                f"dbt refuses {call}, since a condition hides it while the project is parsed; "
                f"add `-- depends_on: {{{{ {call} }}}}` at the top"
            )
            at = place_in(resource.at, call.offset)
            yield Diagnostic(Code.UNKNOWN_TABLE, at, message, f"hidden {call}")


def _steps(resource: Resource) -> Iterator[Step]:
    package, expansion, at = resource.package, resource.expansion, resource.at
    # Where a model is enabled only in some runs, what it reads may be too.
    severity = None
    if resource.is_enabled is not None:
        severity = Severity.WARNING if resource.kind == "tests" else Severity.ERROR
    reads = list(package.reads(expansion, at, resource.reference, severity))
    for read in reads:
        is_certain = read.into in expansion.unavoidable and bool(severity) and not read.doubt
        is_first = read.node == "ref" and is_certain
        yield read.built_first() if is_first and resource.kind in BUILT_KINDS else read
    has_increments = bool(expansion.incremental_queries) and resource.materialized not in REBUILT
    if resource.is_python:
        yield from _python_steps(resource)
    elif not expansion.queries:
        yield Opaque("code", at, RESULT, list(expansion.references), NOT_FOLLOWED)
    else:
        config = resource.config
        is_built_once = has_increments and config.flag(config["full_refresh"]) is False
        yield _query(resource, expansion.queries, RESULT)._replace(is_avoidable=is_built_once)
    if expansion.has_other_columns:
        yield Transform("sql", at, RESULT, RESULT, adds_unknown=True)
    if resource.kind == "snapshots":
        made = [Assign(Name(name, at)) for name in _snapshot_columns(resource)]
        yield Transform("snapshot", at, RESULT, RESULT, made)

    # Now that the model's own columns are known, so are those of `this`.
    yield from (read for read in reads if read.node == "this")
    if has_increments:
        yield _query(resource, expansion.incremental_queries, "")
    yield from package.side_steps(expansion, at)
    if named := list(named_by_settings(resource)):
        yield from package.naming.own_read(resource.reference, "config", at, "own")
        yield from named


def _python_steps(resource: Resource) -> Iterator[Step]:
    from lakelint.formats.python_columns import columns_named, without_docstrings
    from lakelint.formats.python_tokens import tokens_of

    at, code = resource.at, resource.code
    columns = columns_named(Name(code, at), module="dbt")
    # A step's words are also its fingerprint, and any edit to the code may change the rows.
    digest = digest_of_text("".join(token.text for token in without_docstrings(tokens_of(code))))
    words = [*columns, Name(digest, at)]
    yield Opaque("code", at, RESULT, list(resource.expansion.references), NOT_FOLLOWED, words)


def _query(resource: Resource, texts: list[Text], into: str) -> Query:
    texts = [with_aliases_apart(text, resource) for text in texts]
    step = query(texts, resource.expansion, resource.at, into)
    package, materialized = resource.package, resource.materialized
    adapter = package.root.adapter or package.dialect.name
    wrapped = resource.kind == "tests" or materialized in ("ephemeral", "snapshot")
    if adapter not in _NEVER_BRACKETED and materialized in ("table", "incremental", "view"):
        wrapped = materialized != "view" or adapter not in _BARE_VIEWS
    # dbt does not run an analysis, and another materialization may take any text as its model.
    is_query = materialized in ("", "view", "ephemeral", *STORED)
    is_run = resource.kind not in ("analyses", "functions") and is_query
    proves_faults = step.proves_faults and is_run
    return step._replace(
        wrapped=wrapped, proves_faults=proves_faults, declared=declared_names(resource)
    )


def _snapshot_columns(resource: Resource) -> list[str]:
    config = resource.config
    names = [*_SNAPSHOT_COLUMNS]
    if config.text("hard_deletes") == "new_record":
        names.append("dbt_is_deleted")
    return [config["snapshot_meta_column_names"][name].text or name for name in names]
