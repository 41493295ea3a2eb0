"""A contract as a job, with its steps in the order in which they run."""

from collections.abc import Iterator

from lakelint.datasets.model import Assign, Job, Name, Table
from lakelint.datasets.olc import naming, quality
from lakelint.datasets.olc.contract import Contract
from lakelint.datasets.olc.flow import Flow
from lakelint.datasets.olc.operations import transform
from lakelint.datasets.olc.tables import GeneratedColumns, declared_table
from lakelint.documents.node import Node

_SOURCE_COLUMNS = ("watermark_field", "cdc_op_field", "cdc_timestamp_field")
_LAYOUT_COLUMNS = ("partition_by", "cluster_by", "reprocess_date_column")
_HISTORY_INPUTS = ("track_columns", "timestamp_field", "change_date_field")


def jobs_of(contract: Contract) -> list[Job]:
    """The contract's own job, then one for each reader that it lists under `downstream`."""
    flow = Flow(contract)
    generated = GeneratedColumns(contract)
    _read_links(flow)
    dependencies = _read_dependencies(flow)
    _read_source(flow, dependencies, generated)
    _extract(flow)
    early_rules, late_rules = quality.split_by_phase(flow)
    transform(flow, contract.pre_steps)
    quality.check(flow, early_rules)
    transform(flow, contract.post_steps)
    quality.check(flow, [*late_rules, *contract["quality"]["dataset_rules"].items()])
    for logic in filter(None, (contract["external_logic"], contract["logic"])):
        code = logic["path"].text or "its own code"
        flow.opaque(logic, f"it runs {code}", [*flow.links.values(), *dependencies])
    _write(flow, generated)
    table = declared_table(flow, generated)
    job = Job(table.label, contract.path, flow.steps, [table], sorted(flow.mentions))
    return [job, *_observers(contract, table, contract["downstream"])]


def _read_links(flow: Flow) -> None:
    for link in flow.contract["links"].items():
        _read_input(flow, link)
        flow.test(link, link["filter"])
        if link["query"].text:
            itself = {link["name"].word: flow.current}
            flow.current = flow.query(link, flow.sql(link["query"]), itself)
        if columns := flow.names(link["columns"]):
            kept = [Assign(name, [name], copy=True) for name in columns]
            flow.project(link, kept, keep_others=False)
        flow.links[link["name"].word] = flow.current


def _read_input(flow: Flow, holder: Node) -> str:
    """Returns the table's own name, by which a query on it may call it."""
    name, written = naming.input_name(flow.contract, holder)
    relations = [flow.read(written, name)]
    if name.pattern:  # The files of a table that is stored as a folder.
        depth = next(n for n, part in enumerate(name.parts) if "*" in part)
        if depth:
            folder = name._replace(parts=name.parts[:depth], pattern=False)
            relations.append(flow.read(written, folder))
    flow.current = flow.combine(holder, relations, union=True)
    return name.last


def _read_dependencies(flow: Flow) -> list[str]:
    """Inputs that are only declared: they give no columns, but code may read them."""
    contract = flow.contract
    listed = (*contract["upstream"].items(), *contract.entry["depends_on"].items())
    named = [(item, naming.dependency_name(contract, item.text)) for item in listed]
    named += [
        (item, naming.product_name(contract, item))
        for item in contract["upstream_contracts"].items()
    ]
    return [flow.read(item, name, loads=False) for item, name in named if name]


def _read_source(flow: Flow, dependencies: list[str], generated: GeneratedColumns) -> None:
    source = flow.contract["source"]
    own_name = _read_input(flow, source)
    if not source and not flow.links and dependencies:
        flow.opaque(source, "it does not say how it reads its upstream", dependencies)
    columns = flow.names(*[source[key] for key in _SOURCE_COLUMNS])
    columns += [Name(member.key, member.at) for member in source["partition_filters"].members()]
    flow.use(source, [name for name in columns if name.text not in generated])
    if source["query"].text and source["type"].word != "database":
        flow.current = flow.query(source, flow.sql(source["query"]), {own_name: flow.current})
    if source["flatten_nested"] and source["flatten_nested"].flag is not False:
        flow.project(source["flatten_nested"], adds_unknown=True)
    lineage = flow.contract["lineage"]
    if preserved := flow.names(lineage["preserve_upstream"]):
        prefix = lineage["upstream_prefix"].text or "_upstream"
        kept = [name for name in preserved if name.text not in generated]
        flow.project(lineage, [Assign(Name(prefix + n.text, n.at), [n], copy=True) for n in kept])


def _extract(flow: Flow) -> None:
    extraction = flow.contract["extraction"]
    if not extraction:
        return
    preprocessing = extraction["preprocessing"]
    files = flow.names(preprocessing["file_column"])
    texts = flow.names(preprocessing["text_output_column"])
    flow.project(preprocessing, [Assign(name, files) for name in texts], files)
    reads = flow.names(extraction["text_column"], extraction["context_columns"])
    guided = flow.contract.fields_with("extraction_task")
    made = flow.names(*[field["name"] for field in (*extraction["output_schema"].items(), *guided)])
    flow.project(extraction, [Assign(name, reads) for name in made], reads, adds_unknown=True)


def _write(flow: Flow, generated: GeneratedColumns) -> None:
    contract = flow.contract
    settings = [contract["primary_key"]]
    settings += [contract.materialization(key) for key in _LAYOUT_COLUMNS]
    if contract.strategy == "scd2":
        settings += [contract.materialization("scd2")[key] for key in _HISTORY_INPUTS]
    for setting in filter(None, settings):
        flow.use(setting, [name for name in flow.names(setting) if name.text not in generated])
    for field in contract.fields_with("foreign_key"):
        key = field["foreign_key"]
        if target := naming.table_name(contract, key["contract"].text):
            flow.match(key, field["name"], flow.read(key["contract"], target), key["column"])


def _observers(contract: Contract, table: Table, consumers: Node) -> Iterator[Job]:
    for consumer in consumers.items():
        # One that only groups other consumers is represented by them.
        if consumer["columns_used"] or not consumer["consumers"]:
            flow = Flow(contract)
            flow.current = flow.read(consumer, table.names[0])
            if columns := flow.names(consumer["columns_used"]):
                flow.use(consumer, columns)
            else:
                flow.opaque(consumer, "it lists no `columns_used`")
            name = consumer["name"].text or consumer.text or consumer.label
            yield Job(name, contract.path, flow.steps, observer=True)
        yield from _observers(contract, table, consumer["consumers"])
