"""What properties files declare besides tests: sources, exposures, unit tests, metrics and keys."""

from collections.abc import Iterator, Sequence

from lakelint.documents.node import NOTHING, Node
from lakelint.formats.dbt.config import Config, asks_a_variable
from lakelint.formats.dbt.definitions import definition_of_test, source_definition, without_labels
from lakelint.formats.dbt.doc_blocks import faulty_descriptions
from lakelint.formats.dbt.generic_tests import tests_of
from lakelint.formats.dbt.naming import stored_source
from lakelint.formats.dbt.other_runs import ruled_out
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.personal import tagged_columns
from lakelint.formats.dbt.project import file_named
from lakelint.formats.dbt.properties import Entry
from lakelint.formats.dbt.seeds import csv_columns
from lakelint.formats.dbt.source_columns import with_columns
from lakelint.formats.dbt.templates.references import TableCall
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


def declared_by(package: Package, entry: Entry) -> Iterator[Job]:
    """For an entry that describes no file."""
    route = [
        *package.project.route(entry.node.path),
        *filter(None, [entry.part_of["name"].text]),
        entry.name,
    ]
    config = Config(
        package.root,
        package.project,
        entry.section,
        route,
        [entry.part_of["config"], entry.node["config"]],
    )
    if entry.section not in _SECTIONS:
        return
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
        yield package.job(f"semantic model {entry.name}", node.path, steps)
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
    yield from tests_of(package, entry, source)


def _exposure(package: Package, entry: Entry, config: Config) -> Iterator[Job]:
    steps: list[Step] = []
    for node in entry.node["depends_on"].items():
        if reference := package.reference_in(node):
            steps += package.naming.reads(
                reference, node.label, node.at, node.label, _severity(config)
            )
            steps.append(Opaque(node.label, node.at, "", [node.label], EXPOSED))
    yield package.job(f"exposure {entry.name}", entry.node.path, steps)


def _unit_test(package: Package, entry: Entry, config: Config) -> Iterator[Job]:
    node = entry.node
    model = node["model"].text
    # With no file of its own name the model has versions, which may differ in their columns.
    has_file = file_named(package.revision, package.project.folder, "models", model)
    # An overridden variable or macro may give the model other columns.
    overrides = node["overrides"]
    overridden = [key for kind in ("vars", "env_vars", "macros") for key in overrides[kind].mapping]
    is_same_model = has_file and not node["versions"] and set(overridden) <= {"is_incremental"}
    expected = _fixture_columns(package, node["expect"]) if is_same_model else []
    steps = _reads(package, TableCall("ref", (model,)), node["model"], expected, None)
    for given in node["given"].items():
        reference = package.reference_in(given["input"])
        if reference and reference.kind != "this":
            steps += _reads(
                package, reference, given["input"], _fixture_columns(package, given), None
            )
    job = package.job(f"unit test {entry.name}", node.path, steps, role=Role.TEST)
    paths = (_fixture_file(package, each) for each in (*node["given"].items(), node["expect"]))
    rows = [package.revision.document(path).text for path in paths if path]
    job.definition = definition_of_test(package, [without_labels(node.value), rows], config)
    yield job


def _semantic_model(package: Package, entry: Entry, config: Config) -> Iterator[Job]:
    node = entry.node
    if reference := package.reference_in(node["model"]):
        parts = (
            each for key in ("entities", "dimensions", "measures") for each in node[key].items()
        )
        uses = _columns([part.first("expr", "name") for part in parts])
        steps = _reads(package, reference, node["model"], uses, _severity(config))
        yield package.job(f"semantic model {entry.name}", node.path, steps)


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
}
