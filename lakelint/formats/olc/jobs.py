"""A contract as a job, with its steps in the order in which they run."""

import posixpath
from collections.abc import Iterator, Sequence

from lakelint.cache.encoding import digest_of_text
from lakelint.cache.revision import Revision
from lakelint.documents import Place
from lakelint.documents.node import Node
from lakelint.formats.olc import naming, quality
from lakelint.formats.olc.contract import Contract
from lakelint.formats.olc.operations import transform
from lakelint.formats.olc.steps import StepList
from lakelint.formats.olc.tables import GeneratedColumns, declared_table
from lakelint.model.diagnostics import Code
from lakelint.model.jobs import Basis, Definition, Dialect, Job, Role, Stopped
from lakelint.model.names import TableName
from lakelint.model.sql_text import Name
from lakelint.model.steps import Assign, Purpose, Read
from lakelint.model.tables import Table

_RUNTIME_COLUMNS = "_*"
_WITHOUT_WILDCARDS = str.maketrans({each: f"[{each}]" for each in "*?["})
_FORMER_CODES = (
    (Code.UNKNOWN_COLUMN, "mesh.unknown-column"),
    (Code.CONTRACT_MISMATCH, "mesh.column-not-produced"),
)
_DECIDE_THE_DATA = (
    *("source", "materialization", "primary_key", "quarantine", "schema_policy", "lineage"),
    *("soft_deletes", "extraction", "external_logic", "logic"),
)
_SOURCE_COLUMNS = ("watermark_field", "cdc_op_field", "cdc_timestamp_field")
_LAYOUT_COLUMNS = ("partition_by", "cluster_by", "reprocess_date_column")
_HISTORY_INPUTS = ("track_columns", "timestamp_field", "change_date_field")


def jobs_of(contract: Contract, revision: Revision) -> list[Job]:
    """The contract's own job, then one for each reader that it lists under `downstream`."""
    steps = StepList(contract)
    generated = GeneratedColumns(contract)
    _read_links(steps)
    dependencies = _read_dependencies(steps)
    _read_source(steps, dependencies, generated)
    _extract(steps)
    early_rules, late_rules = quality.split_by_phase(steps)
    transform(steps, contract.pre_steps)
    quality.check(steps, early_rules)
    transform(steps, contract.post_steps)
    quality.check(steps, [*late_rules, *contract["quality"]["dataset_rules"].items()])
    for logic in filter(None, (contract["external_logic"], contract["logic"])):
        code = logic["path"].text or "its own code"
        inputs = [*steps.links.values(), *dependencies]
        steps.opaque(logic, f"it runs {code}", inputs, _columns_in_script(logic, revision))
    _write(steps, generated)
    made = [Assign(Name(name, contract.strategy_at)) for name in generated.undeclared]
    if made:
        steps.project(contract["materialization"], made)
    table = declared_table(steps, generated)
    job = _job(table.label, steps, [table])
    declared = [c.name.lower().translate(_WITHOUT_WILDCARDS) for c in table.columns or ()]
    job.supplied = [_RUNTIME_COLUMNS, *declared]
    job.definition = _definition(contract)
    job.stopped = _stopped(contract)
    return [job, *_observers(contract, table, contract["downstream"])]


def _columns_in_script(logic: Node, revision: Revision) -> list[Name]:
    """The columns that a Python script names. Its path starts from the contract's folder."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(logic.path), logic["path"].text))
    if not path.endswith(".py"):
        return []
    from lakelint.formats.python_columns import columns_named

    return columns_named(Name(revision.document(path).text, Place(path)))


def _stopped(contract: Contract) -> Stopped | None:
    """A system runs only the enabled entries of its registry."""
    enabled, system = contract.entry["enabled"], contract.registry.system
    if enabled.flag is False:
        return Stopped(enabled.at, "it is disabled in its registry")
    if not contract.entry and "contracts" in system.mapping:
        # A notebook or a script may still run it by its path.
        return Stopped(system["contracts"].at, "its registry does not list it", is_certain=False)
    return None


def _definition(contract: Contract) -> Definition:
    settings = {key: repr(contract[key].value) for key in _DECIDE_THE_DATA if contract[key]}
    settings["strategy"] = repr([contract.strategy, contract.materialization("scd2").value])
    return Definition({key: digest_of_text(text) for key, text in settings.items()})


def _job(name: str, steps: StepList, tables: list[Table]) -> Job:
    return Job(
        name,
        steps.contract.path,
        steps.items,
        tables,
        Dialect("duckdb", Basis.USUAL),
        role=Role.PRODUCER if tables else Role.DASHBOARD,
        supplied=[_RUNTIME_COLUMNS],
        former_codes=_FORMER_CODES,
    )


def _read_links(steps: StepList) -> None:
    for link in steps.contract["links"].items():
        _read_input(steps, link)
        steps.test(link, link["filter"])
        if link["query"].text:
            itself = {link["name"].word: steps.current}
            steps.current = steps.query(link, steps.sql(link["query"]), itself)
        if columns := steps.names(link["columns"]):
            kept = [Assign(name, [name], copy=True, keeps_type=True) for name in columns]
            steps.project(link, kept, keep_others=False)
        steps.links[link["name"].word] = steps.current


def _read_input(steps: StepList, holder: Node, dependencies: Sequence[TableName] = ()) -> str:
    """Returns the table's own name, by which a query on it may call it."""
    name, written = naming.input_name(steps.contract, holder)
    is_file = name.space == "path" and not name.pattern
    nearby = naming.beside(steps.contract, str(name)) if is_file else []
    read = Read(*steps.fresh(written), name, otherwise=tuple(nearby))
    if name.space == naming.OUTSIDE_SPACE:  # Its name is the contract's path, which may move.
        read = read._replace(written="its source")
    relations = [steps.add(read._replace(presumed=tuple(dependencies)))]
    if name.pattern:  # The files of a table that is stored as a folder.
        depth = next(n for n, part in enumerate(name.parts) if "*" in part)
        if depth:
            folder = name._replace(parts=name.parts[:depth], pattern=False)
            relations.append(steps.read(written, folder))
    steps.current = steps.combine(holder, relations, union=True)
    return name.last


def _read_dependencies(steps: StepList) -> list[str]:
    """Inputs that are only declared: they give no columns, but code may read them."""
    contract = steps.contract
    listed = (*contract["upstream"].items(), *contract.entry["depends_on"].items())
    named = [(item, naming.dependency_name(contract, item.text)) for item in listed]
    named += [
        (item, naming.product_name(contract, item))
        for item in contract["upstream_contracts"].items()
    ]
    reads = [Read(*steps.fresh(item), name, purpose=Purpose.REFER) for item, name in named if name]
    # Only a system's own `depends_on` orders its runs.
    return [
        steps.add(r.built_first() if r.table.space == naming.ENTITY_SPACE else r) for r in reads
    ]


def _read_source(steps: StepList, dependencies: list[str], generated: GeneratedColumns) -> None:
    source = steps.contract["source"]
    declared = [s.table for s in steps.items if isinstance(s, Read) and s.into in dependencies]
    own_name = _read_input(steps, source, declared if source else ())
    if not source and not steps.links and dependencies:
        steps.opaque(source, "it does not say how it reads its upstream", dependencies)
    columns = steps.names(*[source[key] for key in _SOURCE_COLUMNS])
    columns += [Name(member.key, member.at) for member in source["partition_filters"].members()]
    steps.use(source, [name for name in columns if name.text not in generated])
    if source["query"].text and source["type"].word != "database":
        steps.current = steps.query(source, steps.sql(source["query"]), {own_name: steps.current})
    if source["flatten_nested"] and source["flatten_nested"].flag is not False:
        steps.project(source["flatten_nested"], adds_unknown=True)
    lineage = steps.contract["lineage"]
    if preserved := steps.names(lineage["preserve_upstream"]):
        prefix = lineage["upstream_prefix"].text or "_upstream"
        kept = [name for name in preserved if name.text not in generated]
        steps.project(lineage, [Assign(Name(prefix + n.text, n.at), [n], copy=True) for n in kept])


def _extract(steps: StepList) -> None:
    extraction = steps.contract["extraction"]
    if not extraction:
        return
    preprocessing = extraction["preprocessing"]
    files = steps.names(preprocessing["file_column"])
    texts = steps.names(preprocessing["text_output_column"])
    steps.project(preprocessing, [Assign(name, files) for name in texts], files)
    reads = steps.names(extraction["text_column"], extraction["context_columns"])
    guided = steps.contract.fields_with("extraction_task")
    made = steps.names(
        *[field["name"] for field in (*extraction["output_schema"].items(), *guided)]
    )
    steps.project(extraction, [Assign(name, reads) for name in made], reads, adds_unknown=True)


def _write(steps: StepList, generated: GeneratedColumns) -> None:
    contract = steps.contract
    settings = [contract["primary_key"]]
    settings += [contract.materialization(key) for key in _LAYOUT_COLUMNS]
    if contract.strategy == "scd2":
        settings += [contract.materialization("scd2")[key] for key in _HISTORY_INPUTS]
    for setting in filter(None, settings):
        steps.use(setting, [name for name in steps.names(setting) if name.text not in generated])
    for field in contract.fields_with("foreign_key"):
        key = field["foreign_key"]
        if target := naming.table_name(contract, key["contract"].text):
            steps.match(key, field["name"], steps.read(key["contract"], target), key["column"])


def _observers(contract: Contract, table: Table, consumers: Node) -> Iterator[Job]:
    for consumer in consumers.items():
        # One that only groups other consumers is represented by them.
        if consumer["columns_used"] or not consumer["consumers"]:
            steps = StepList(contract)
            steps.current = steps.read(consumer, table.names[0])
            if columns := steps.names(consumer["columns_used"]):
                steps.use(consumer, columns)
            else:
                steps.opaque(consumer, "it lists no `columns_used`")
            name = consumer["name"].text or consumer.text or consumer.label
            yield _job(name, steps, [])
        yield from _observers(contract, table, consumer["consumers"])
