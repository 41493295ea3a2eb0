"""What each transformation reads and writes."""

from collections.abc import Callable, Iterable, Iterator

from lakelint.datasets.model import Assign, Combine, Name, Project, Query, Sql, Step
from lakelint.datasets.olc.contract import Contract
from lakelint.datasets.olc.flow import Flow
from lakelint.datasets.sql.mentions import mentions, new_columns
from lakelint.documents.node import Node

_RENAME_KEYS = ("mappings", "from", "from_name", "to", "to_name")
_ROLLUP_COLUMNS = {
    "rollup_keys_column": "_lakelogic_rollup_keys",
    "rollup_keys_count_column": "_lakelogic_rollup_keys_count",
    "upstream_run_ids_column": "_upstream_lakelogic_run_ids",
}


def transform(flow: Flow, steps: Iterable[Node]) -> None:
    """Operations that no engine implements are skipped, as they are at run time."""
    for step in steps:
        for operation in step.members():
            if operation and operation.key in _TRANSLATIONS:
                _TRANSLATIONS[operation.key](flow, step, operation)


def late_columns(contract: Contract) -> dict[str, Node]:
    """The lower-cased columns that only a post step creates, each with that step."""
    flow = Flow(contract)
    transform(flow, contract.pre_steps)
    existing = {name for step in flow.steps for name in _writes(step)}
    late: dict[str, Node] = {}
    for node in contract.post_steps:
        flow.steps.clear()
        source = flow.current
        transform(flow, [node])
        existing.update(
            {name for step in flow.steps for name in _reads(step, source)}.difference(late)
        )
        written = [name for step in flow.steps for name in _writes(step)]
        late |= {name: node for name in written if name not in existing and name not in late}
    return late


def _writes(step: Step) -> Iterable[str]:
    if isinstance(step, Project):
        return [assign.name.text.lower() for assign in step.assigns]
    return new_columns(step.sql.text) if isinstance(step, Query) else ()


def _reads(step: Step, relation: str) -> Iterator[str]:
    if isinstance(step, Combine):
        yield from (name.text.lower() for (side, name), _ in step.keys if side == relation)
    if not isinstance(step, Project) or step.source != relation:
        return
    for read in (*step.uses, *step.drops, *(one for to in step.assigns for one in to.reads)):
        if isinstance(read, Sql):
            yield from (name.lower() for name, _, _ in mentions(read.text))
        else:
            yield read.text.lower()


def _copies(names: Iterable[Name]) -> list[Assign]:
    return [Assign(name, [name], copy=True) for name in names]


def _computes(
    outputs: tuple[str, ...], *inputs: tuple[str, ...]
) -> Callable[[Flow, Node, Node], None]:
    """An operation that writes one column from others. Each tuple is tried in order."""

    def translate(flow: Flow, step: Node, operation: Node) -> None:
        reads = flow.names(*[operation.first(*keys) for keys in inputs])
        flow.project(step, [Assign(name, reads) for name in flow.names(operation.first(*outputs))])

    return translate


def _rewrite(flow: Flow, step: Node, operation: Node) -> None:
    flow.project(step, _copies(flow.names(operation["fields"])))


def _cast(flow: Flow, step: Node, operation: Node) -> None:
    names = [Name(column.key, column.at) for column in operation["columns"].members()]
    flow.project(step, _copies(names))


def _rename(flow: Flow, step: Node, operation: Node) -> None:
    bare = [member for member in operation.members() if member.key not in _RENAME_KEYS]
    pairs = [
        (Name(member.key, member.at), new)
        for member in (*operation["mappings"].members(), *bare)
        for new in flow.names(member)
    ]
    olds, news = operation.first("from", "from_name"), operation.first("to", "to_name")
    pairs += zip(flow.names(olds), flow.names(news), strict=False)
    written = {new.text.lower() for _, new in pairs}
    flow.project(
        step,
        [Assign(new, [old], copy=True) for old, new in pairs],
        drops=[old for old, _ in pairs if old.text.lower() not in written],
    )


def _derive(flow: Flow, step: Node, operation: Node) -> None:
    spellings = [operation[key] for key in ("sql", "sql_duckdb", "sql_spark")]
    for name in flow.names(operation["field"]):
        flow.derive(step, name, [sql for sql in spellings if sql.text])


def _filter(flow: Flow, step: Node, operation: Node) -> None:
    flow.test(step, operation["sql"] or operation)


def _deduplicate(flow: Flow, step: Node, operation: Node) -> None:
    keys = ("on", "by", "sort_by", "key_columns", "timestamp_column")
    flow.use(step, flow.names(*[operation[key] for key in keys]))


def _select(flow: Flow, step: Node, operation: Node) -> None:
    if names := flow.names(operation["columns"] or operation):
        flow.project(step, _copies(names), keep_others=False)


def _drop(flow: Flow, step: Node, operation: Node) -> None:
    flow.project(step, drops=flow.names(operation["columns"] or operation))


def _lookup(flow: Flow, step: Node, operation: Node) -> None:
    values = flow.names(operation["value"])
    is_copy = len(values) == 1 and operation["default_value"].value is None
    assigns = [Assign(name, values, is_copy) for name in flow.names(operation["field"])]
    _enrich(flow, step, operation, assigns)


def _join(flow: Flow, step: Node, operation: Node) -> None:
    prefix = operation["prefix"].text
    assigns = [
        Assign(Name(prefix + name.text, name.at), [name], copy=True)
        for name in flow.names(operation["fields"])
    ]
    _enrich(flow, step, operation, assigns)


def _enrich(flow: Flow, step: Node, operation: Node, assigns: list[Assign]) -> None:
    link = flow.link(operation["reference"])
    flow.match(step, operation["on"], link, operation["key"])
    taken = flow.add(Project(*flow.fresh(step), link, assigns, keep_others=False))
    flow.current = flow.combine(step, [taken, flow.current])


def _rollup(flow: Flow, step: Node, operation: Node) -> None:
    assigns = _copies(flow.names(operation["group_by"]))
    assigns += [
        Assign(Name(total.key, total.at), [flow.sql(total)] if total.text else [])
        for total in operation["aggregations"].members()
    ]
    keys: list[Name | Sql] = [*flow.names(operation["keys"])]
    if operation["key_expr"].text:
        keys.append(flow.sql(operation["key_expr"]))
    assigns += [
        Assign(Name(operation[key].text or default, operation[key].at), keys)
        for key, default in _ROLLUP_COLUMNS.items()
        if keys
    ]
    flow.project(step, assigns, keep_others=False)


def _pivot(flow: Flow, step: Node, operation: Node) -> None:
    kept = flow.names(operation["id_vars"])
    keys = ("pivot_col", "pivot_cols", "value_col", "value_cols")
    spread = flow.names(*[operation[key] for key in keys])
    # The new columns are named by the data, so the declared fields have to stand for them.
    others = {name.text.lower() for name in (*kept, *spread)}
    declared = flow.names(*[field["name"] for field in flow.contract.fields])
    made = [Assign(name, spread) for name in declared if name.text.lower() not in others]
    flow.project(step, [*_copies(kept), *made], spread, keep_others=False, adds_unknown=True)


def _unpivot(flow: Flow, step: Node, operation: Node) -> None:
    values = flow.names(operation.first("value_vars", "value_cols"))
    key, value = operation["key_field"], operation["value_field"]
    assigns = [
        *_copies(flow.names(operation["id_vars"])),
        Assign(Name(key.text or "key", key.at)),
        Assign(Name(value.text or "value", value.at), values),
    ]
    flow.project(step, assigns, keep_others=False)


def _sql(flow: Flow, step: Node, operation: Node) -> None:
    if operation.text:
        flow.current = flow.query(step, flow.sql(operation))
    else:
        flow.opaque(step, "its `sql` is not text")


_IN_PLACE = _computes(("output", "field"), ("field",))
_FROM_SOURCE = _computes(("field",), ("source",))
_TRANSLATIONS: dict[str, Callable[[Flow, Node, Node], None]] = {
    "bucket": _FROM_SOURCE,
    "cast": _cast,
    "coalesce": _computes(("output", "field"), ("sources", "field")),
    "date_diff": _computes(("field",), ("from_col",), ("to_col",)),
    "date_range_explode": _computes(("output",), ("start_col",), ("end_col",)),
    "deduplicate": _deduplicate,
    "deduplicate_by_latest": _deduplicate,
    "derive": _derive,
    "drop": _drop,
    "explode": _IN_PLACE,
    "filter": _filter,
    "join": _join,
    "json_extract": _FROM_SOURCE,
    "lookup": _lookup,
    "lower": _rewrite,
    "map_values": _IN_PLACE,
    "pivot": _pivot,
    "rename": _rename,
    "rollup": _rollup,
    "select": _select,
    "split": _IN_PLACE,
    "sql": _sql,
    "trim": _rewrite,
    "unpivot": _unpivot,
    "upper": _rewrite,
}
