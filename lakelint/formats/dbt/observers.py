"""What properties files declare besides tests: sources, exposures, unit tests, metrics and keys."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from lakelint.cache.revision import Revision, stored
from lakelint.documents.node import NOTHING, Node
from lakelint.formats.dbt.config import Config, asks_a_variable
from lakelint.formats.dbt.declared import missing
from lakelint.formats.dbt.definitions import definition_of_test, source_definition, without_labels
from lakelint.formats.dbt.doc_blocks import faulty_descriptions
from lakelint.formats.dbt.generic_tests import tests_of
from lakelint.formats.dbt.naming import stored_source
from lakelint.formats.dbt.other_runs import ruled_out
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.personal import tagged_columns
from lakelint.formats.dbt.project import file_named
from lakelint.formats.dbt.properties import Entry, entries_in
from lakelint.formats.dbt.resources import is_blank
from lakelint.formats.dbt.seeds import csv_columns
from lakelint.formats.dbt.templates.references import TableCall
from lakelint.model.access import EVERY_GROUP
from lakelint.model.diagnostics import Diagnostic
from lakelint.model.holes import Hole
from lakelint.model.jobs import Job, Role
from lakelint.model.names import ANY, ELSEWHERE, TableName
from lakelint.model.severity import Severity
from lakelint.model.sql_text import Name, Sql, column_or_sql
from lakelint.model.steps import Opaque, Purpose, Read, Step, Transform
from lakelint.model.tables import Column, SourceTable, TableDocs
from lakelint.tree.external import is_external

EXPOSED = "an exposure does not say which columns it reads"
MAYBE_THE_SAME = "no profile says which schema the model is built in, so this source may be it"

_IN_PROJECT_FILE = {"semantic_models": "semantic-models", "saved_queries": "saved-queries"}


def declared_in(package: Package, path: str) -> Iterator[Job]:
    """The jobs for the entries of a properties file that describe no other file."""
    data = Node.of(package.revision.document(path).stripped)
    unshaped = (
        Entry(key, node) for key in ("metrics", "saved_queries") for node in data[key].items()
    )
    for entry in (*entries_in(package.revision, path), *unshaped):
        if entry.section in _SECTIONS:
            yield from _declared_by(package, entry)


def _declared_by(package: Package, entry: Entry) -> Iterator[Job]:
    within = entry.node["model"] if entry.section == "unit_tests" else entry.part_of["name"]
    route = [*package.project.route(entry.node.path), *filter(None, [within.text]), entry.name]
    section = _IN_PROJECT_FILE.get(entry.section, entry.section)
    layers = [entry.part_of["config"], entry.node["config"]]
    config = Config(package.root, package.project, section, route, layers)
    jobs = _SECTIONS[entry.section](package, entry, config)
    if config.is_enabled is not False:
        yield from jobs
    elif asks_a_variable(config["enabled"]) and entry.section != "sources":
        yield from map(ruled_out, jobs)


def around_model(
    package: Package, entry: Entry, model: TableCall, *, has_contract: bool
) -> Iterator[Job]:
    """What a model's own entry declares besides its tests."""
    node = entry.node
    steps: list[Step]
    if node["semantic_model"] and node["semantic_model"]["enabled"].flag is not False:
        from lakelint.formats.dbt.semantic_layer import faults_of_metric, without_time_spine

        parts = [
            column["name"] for column in entry.columns() if column.first("entity", "dimension")
        ]
        derived = node["derived_semantics"]
        parts += [
            each["expr"] for key in ("dimensions", "entities") for each in derived[key].items()
        ]
        parts += [m.first("expr", "name") for m in node["metrics"].items() if m["agg"]]
        steps = [
            *package.naming.own_read(model, node.label, node.at, "own"),
            _use(node, "own", parts),
        ]
        faults = list(without_time_spine(package, entry.node))
        faults += [f for m in node["metrics"].items() for f in faults_of_metric(package, m)]
        yield package.job(f"semantic model {entry.name}", node.path, steps, (), faults)
    if spine := node["time_spine"]:
        parts = [
            each.first("column_name", "name") for each in spine["custom_granularities"].items()
        ]
        steps = [*package.naming.own_read(model, spine.label, spine.at, "own")]
        steps.append(_use(spine, "own", [spine["standard_granularity_column"], *parts]))
        yield package.job(f"time spine {entry.name}", node.path, steps, role=Role.SUPPORT)
    holders = [*entry.columns(), node] if has_contract else []
    for constraint in (each for holder in holders for each in holder["constraints"].items()):
        if target := package.reference_in(constraint["to"]):
            steps = _reads(
                package,
                target,
                constraint["to"],
                _columns([constraint["to_columns"]]),
                Severity.ERROR,
            )
            yield package.job(f"foreign key of {entry.name}", node.path, steps, role=Role.TEST)
        elif constraint["type"].word == "check" and constraint["expression"]:
            steps = [*package.naming.own_read(model, constraint.label, constraint.at, "own")]
            steps.append(
                _use(constraint, "own", [constraint["expression"]])._replace(proves_faults=False)
            )
            yield package.job(f"check constraint of {entry.name}", node.path, steps, role=Role.TEST)


def _source(package: Package, entry: Entry, config: Config) -> Iterator[Job]:
    """A source's table and tests. Columns that are only documented are not its schema."""
    from lakelint.formats.dbt.source_columns import with_columns

    node, root = entry.node, package.root
    written = (entry.part_of["name"].text, entry.name)
    source = TableCall("source", tuple(root.rendered(w, package.project) or ANY for w in written))
    label, at = f"source {'.'.join(source.names)}", node["name"].at
    steps: list[Step] = []
    has_neighbours = root.has_other_roots or is_external(root.folder)
    if has_neighbours and (stored := stored_source(package.revision, root.folder, *source.names)):
        maybe = TableName((stored.last,), ELSEWHERE, root=root.project.path)
        steps.append(
            Read(node.label, at, "model", maybe, purpose=Purpose.REFER, doubt=MAYBE_THE_SAME)
        )
        steps.append(Opaque(node.label, at, "", ["model"], MAYBE_THE_SAME))
    names = package.naming.source_names(*source.names)
    documented = [Column(column["name"].text, column["name"].at) for column in entry.columns()]
    is_sole = config.is_enabled and not entry.part_of["overrides"]
    table = SourceTable(
        label,
        names,
        at,
        docs=TableDocs(documented, tagged_columns(entry)),
        internal=True,
        sql_name=Hole.NAME if "{" in node["identifier"].text else node["identifier"].text,
        sole_name=names[1] if is_sole else None,
    )
    table = with_columns(table, package, entry, config)
    faults = list(faulty_descriptions(package, entry))
    job = package.job(label, at.path, steps, [table], faults, role=Role.SUPPORT)
    job.definition = source_definition(package, entry, config)
    yield job

    loaded_at = (
        config["loaded_at_field"] or node["loaded_at_field"] or entry.part_of["loaded_at_field"]
    )
    if times := [each for each in (loaded_at, config["event_time"]) if each]:
        steps = [*package.naming.own_read(source, node.label, at, "own")]
        steps.append(_use(node, "own", times)._replace(proves_faults=False))
        yield package.job(label, at.path, steps, role=Role.TEST)
    yield from in_group(EVERY_GROUP, tests_of(package, entry, source))


def in_group(group: str, jobs: Iterable[Job]) -> Iterator[Job]:
    """The jobs, as members of a group, which lets them read its private models."""
    for job in jobs:
        job.group = group
        yield job


def _exposure(package: Package, entry: Entry, config: Config) -> Iterator[Job]:
    steps: list[Step] = []
    faults: list[Diagnostic] = []
    for node in entry.node["depends_on"].items():
        if reference := package.reference_in(node):
            # An empty model builds nothing, but dbt lets an exposure name it.
            path = file_named(
                package.revision, package.project.folder, "models", reference.names[-1]
            )
            is_empty = path and _is_blank(package.revision, path)
            severity = None if is_empty else _severity(config)
            steps += package.naming.reads(reference, node.label, node.at, node.label, severity)
            steps.append(Opaque(node.label, node.at, "", [node.label], EXPOSED))
        elif "(" in node.text and "{{" not in node.text:
            faults += package.refused_calls(
                package.expand(f"{{{{ {node.text} }}}}", node.at), node.at
            )
    yield _job(package, "exposure", entry, config, steps, faults)


@stored
def _is_blank(revision: Revision, path: str) -> bool:
    """Stored, so that an edit of a model does not read its exposures again."""
    return is_blank(revision.document(path))


def _unit_test(package: Package, entry: Entry, config: Config) -> Iterator[Job]:
    from lakelint.formats.dbt.refused_unit_tests import (
        faults_of_fixtures,
        has_versions,
        misfits,
        overridden_by,
        tested_model,
    )

    node, model = entry.node, tested_model(package, entry.node)
    # dbt skips the tests of a disabled model.
    is_run = bool(config.is_enabled) and (model is None or bool(model.is_enabled))
    severity = Severity.ERROR if is_run else None
    # The versions of a model may differ in their columns, and so may a model with overrides.
    is_same_model = model and not (node["versions"] or overridden_by(node))
    expected = _fixture_columns(package, node["expect"]) if is_same_model else []
    steps: list[Step] = []
    if name := node["model"].text.partition(" ")[0]:
        is_named = model is None and "{" not in name and not has_versions(package, name)
        tested = TableCall("ref", (name,))
        steps += _reads(package, tested, node["model"], expected, severity if is_named else None)
    for given in node["given"].items():
        reference = package.reference_in(given["input"])
        if reference and reference.kind != "this":
            columns = _fixture_columns(package, given)
            steps += _reads(
                package, reference, given["input"], columns, severity if model else None
            )
    faults = list(faults_of_fixtures(package, node)) if config.is_enabled else []
    faults += misfits(package, node, model) if model and is_run else ()
    job = package.job(f"unit test {entry.name}", node.path, steps, (), faults, role=Role.TEST)
    job.group = EVERY_GROUP
    paths = (_fixture_file(package, each) for each in (*node["given"].items(), node["expect"]))
    rows = [package.revision.document(path).text for path in paths if path]
    job.definition = definition_of_test(package, [without_labels(node.value), rows], config)
    yield job


def _semantic_model(package: Package, entry: Entry, config: Config) -> Iterator[Job]:
    from lakelint.formats.dbt.semantic_layer import faults_of_semantic_model

    node = entry.node
    steps: list[Step] = []
    if reference := package.reference_in(node["model"]):
        parts = (
            each for key in ("entities", "dimensions", "measures") for each in node[key].items()
        )
        uses = _columns([part.first("expr", "name") for part in parts])
        steps = _reads(package, reference, node["model"], uses, _severity(config))
    faults = faults_of_semantic_model(package, node)
    yield _job(package, "semantic model", entry, config, steps, faults)


def _metric(package: Package, entry: Entry, config: Config) -> Iterator[Job]:
    from lakelint.formats.dbt.semantic_layer import faults_of_metric

    job = _job(package, "metric", entry, config, [], faults_of_metric(package, entry.node))
    yield from [job] if job.diagnostics else []


def _saved_query(package: Package, entry: Entry, config: Config) -> Iterator[Job]:
    from lakelint.formats.dbt.semantic_layer import faults_of_saved_query

    faults = faults_of_saved_query(package, entry.node)
    job = _job(package, "saved query", entry, config, [], faults)
    yield from [job] if job.diagnostics else []


def _job(
    package: Package,
    kind: str,
    entry: Entry,
    config: Config,
    steps: list[Step],
    faults: Iterable[Diagnostic],
) -> Job:
    """The job of an exposure or a part of the semantic layer, with its faults if it is enabled."""
    group = config["group"] if kind != "exposure" else NOTHING
    found = chain(
        faults, faulty_descriptions(package, entry), missing(package, "group", group.text, group.at)
    )
    certain = list(found) if config.is_enabled else []
    job = package.job(f"{kind} {entry.name}", entry.node.path, steps, (), certain)
    job.group = EVERY_GROUP if "{" in group.text else group.text
    return job


def _severity(config: Config) -> Severity | None:
    return Severity.ERROR if config.is_enabled else None


def _reads(
    package: Package,
    table: TableCall,
    node: Node,
    uses: Sequence[Name | Sql],
    if_missing: Severity | None,
) -> list[Step]:
    reads = package.naming.reads(table, node.label, node.at, node.label, if_missing)
    return [*reads, Transform(node.label, node.at, "", node.label, uses=uses)]


def _use(node: Node, relation: str, values: list[Node]) -> Transform:
    return Transform(node.label, node.at, "", relation, uses=_columns(values))


def _columns(nodes: list[Node]) -> list[Name | Sql]:
    items = (item for node in nodes for item in node.items() if item.text and "{" not in item.text)
    return [column_or_sql(Sql(item.text, item.at)) for item in items]


def _fixture_file(package: Package, fixture: Node) -> str:
    """Empty if the rows are written in place, or the file is missing."""
    name = fixture["fixture"].text
    return name and file_named(package.revision, package.project.folder, "fixtures", name)


def _fixture_columns(package: Package, fixture: Node) -> list[Name | Sql]:
    rows, revision = fixture["rows"], package.revision
    if fixture["format"].word != "csv":
        return [Name(cell.key, cell.at) for row in rows.items() for cell in row.members()]
    if not fixture["fixture"]:
        header = [name.strip(' "') for name in rows.text.strip().partition("\n")[0].split(",")]
        return [Name(name, rows.at._replace(word=name)) for name in header if name]
    path = _fixture_file(package, fixture)
    columns = csv_columns(revision, path, ",", NOTHING, (None, None)) if path else None
    return [Name(column.name, column.at) for column in columns] if isinstance(columns, list) else []


_SECTIONS = {
    "sources": _source,
    "exposures": _exposure,
    "unit_tests": _unit_test,
    "semantic_models": _semantic_model,
    "metrics": _metric,
    "saved_queries": _saved_query,
}
