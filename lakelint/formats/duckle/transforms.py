"""What each transform does with columns."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from lakelint.formats.duckle import components, joins
from lakelint.formats.duckle.node import Fields, Misshapen, Node
from lakelint.formats.duckle.queries import expression
from lakelint.model.jobs import AS_READ, Assign, Opaque, Step, Transform
from lakelint.model.sql_text import Name, Sql
from lakelint.sql.schemas import NUMBER

_TOTALS = {"count": NUMBER, "sum": NUMBER, "min": AS_READ, "max": AS_READ}
_NOT_COLUMNS = ("null", "true", "false", "current_date", "current_time", "current_timestamp")


def transform(node: Node) -> Iterable[Step]:
    read = _READERS.get(node.component)
    if read is None or not node.inputs:
        return [_opaque(node, f"{node.component or 'a node with no component'} is not analysed")]
    try:
        return list(read(node))
    except Misshapen as error:
        return [_opaque(node, error.fault.message)._replace(at=error.fault.place)]


def selection(node: Node, names: Sequence[Name], source: str) -> Transform:
    return Transform(node.id, node.at, node.id, source, _copies(names), keep_others=not names)


def _opaque(node: Node, reason: str) -> Opaque:
    return Opaque(node.id, node.at, node.id, node.inputs, reason)


def _step(node: Node, assigns: Sequence[Assign] = (), uses: Sequence[Name | Sql] = ()) -> Transform:
    return Transform(node.id, node.at, node.id, node.source, assigns, uses)


def _copies(names: Iterable[Name]) -> list[Assign]:
    return [Assign(name, (name,), copy=True, keeps_type=True) for name in names]


def _inputs(node: Node, but: Sequence[str] = ()) -> list[Name]:
    keys = [k for k in node.properties.values if k in components.COLUMN_PROPERTIES and k not in but]
    return [name for key in keys for name in node.properties.names(key) if name.text != "*"]


def _row_step(node: Node) -> Iterator[Step]:
    yield _step(node, uses=_inputs(node))


def _rewrite(node: Node) -> Iterator[Step]:
    columns = node.properties.names(*components.REWRITTEN_PROPERTIES)
    others = _inputs(node, but=components.REWRITTEN_PROPERTIES)
    output = node.properties.name("outputColumn")
    step = _step(node, [Assign(output or column, (column, *others)) for column in columns])
    yield step._replace(adds_unknown=bool(node.properties.values.get("groupNames")))


def _results(node: Node, template: str) -> list[Name]:
    if named := node.properties.names(*components.OUTPUT_PROPERTIES):
        return named
    try:
        name = template.format_map(node.properties.values)
    except KeyError:
        return []
    return [Name(name, node.at)] if name else []


def _addition(node: Node) -> Iterator[Step]:
    template = components.ADDITIONS[node.component]
    function = node.properties.string("function") or node.component.removeprefix("xf.")
    reads = _inputs(node, but=["targetColumn"] if function in components.RANKINGS else [])
    results = _results(node, template)
    step = _step(node, [Assign(name, reads) for name in results], () if results else reads)
    yield step._replace(adds_unknown=not results)


def _summary(node: Node) -> Iterator[Step]:
    keys, reads = node.properties.names("groupBy"), _inputs(node, but=["groupBy"])
    results = _results(node, components.SUMMARIES[node.component])
    step = _step(node, [*_copies(keys), *(Assign(name, reads) for name in results)], reads)
    yield step._replace(keep_others=False, adds_unknown=not results)


def _filter(node: Node) -> Iterator[Step]:
    properties = node.properties
    if not isinstance(properties.values.get("predicate"), dict):
        yield _step(node, uses=_expressions(properties.text("predicate", "filterSql")))
        return
    predicate = properties.child("predicate")
    if sql := predicate.text("sql", "rawSql"):
        yield _step(node, uses=[expression(sql)])
    elif predicate.text("expr"):
        yield _opaque(node, "its condition is a Python expression")
    else:
        yield _step(node, uses=predicate.names("conditions"))


def _expressions(*written: Name | None) -> list[Sql]:
    return [expression(text) for text in written if text]


def _switch(node: Node) -> Iterator[Step]:
    yield _step(node, uses=[expression(sql) for _, sql in node.properties.pairs("branches")])


def _set_variable(node: Node) -> Iterator[Step]:
    yield _step(node, uses=_expressions(node.properties.text("value")))


def _contract(node: Node) -> Iterator[Step]:
    as_object = isinstance(node.properties.values.get("rules"), dict)
    pairs = node.properties.pairs("rules") if as_object else []
    columns = [column for column, _ in pairs] if as_object else node.properties.names("rules")
    yield _step(node, uses=columns)._replace(keep_others=node.component == "qa.contract")


def _project(node: Node) -> Iterator[Step]:
    yield selection(node, node.properties.names("columns", "keep"), node.source)


def _drop(node: Node) -> Iterator[Step]:
    yield _step(node)._replace(drops=node.properties.names("columns", "drop"))


def _rename(node: Node) -> Iterator[Step]:
    if node.properties.text("mappingFile"):
        yield _opaque(node, "its new names are kept in another file")
        return
    rows = node.properties.children("renames", "columns")
    pairs = [(row.name("from", "source"), row.name("to", "target")) for row in rows]
    renames = [(old, new) for old, new in pairs or node.properties.pairs("mapping") if old and new]
    step = _step(node, [Assign(new, (old,), copy=True, keeps_type=True) for old, new in renames])
    yield step._replace(drops=[old for old, _ in renames])


def _cast(node: Node) -> Iterator[Step]:
    columns = node.properties.names("casts", "columns", "column")
    yield _step(node, [Assign(column, (column,)) for column in columns])


def _computed(rows: Iterable[Fields]) -> list[tuple[Name, Name]]:
    pairs = [(row.name("name"), row.text("expression", "expr")) for row in rows]
    return [(name, sql) for name, sql in pairs if name and sql]


def _assign(name: Name, sql: Name) -> Assign:
    column = sql.text.removeprefix("main.")
    if column.isidentifier() and column.lower() not in _NOT_COLUMNS:
        return Assign(name, (Name(column, sql.at),), copy=True, keeps_type=True)
    return Assign(name, (expression(sql, ports=False),))


def _add_column(node: Node) -> Iterator[Step]:
    rows = node.properties.children("columns") or [node.properties]
    yield _step(node, [Assign(name, (expression(sql),)) for name, sql in _computed(rows)])


def _map(node: Node) -> Iterator[Step]:
    mapper = node.properties.child("mapper")
    outputs = node.properties.pairs("expressions") or _computed(mapper.children("outputs"))
    condition = node.properties.text("filter") or mapper.text("filter")
    if lookups := node.properties.children("lookups") or mapper.children("lookups"):
        yield joins.map_with_lookups(node, outputs, condition, lookups)
        return
    uses = [expression(condition, ports=False)] if condition else []
    step = _step(node, [_assign(name, sql) for name, sql in outputs], uses)
    yield step._replace(keep_others=not outputs)


def _group(node: Node) -> Iterator[Step]:
    keys = node.properties.names("groupKeys", "groupBy")
    assigns = [*_copies(keys), *map(_aggregate, node.properties.children("aggregations"))]
    having = node.properties.text("havingClause")
    if having is None:
        yield _step(node, assigns)._replace(keep_others=False)
        return
    # HAVING sees the results as well as the input.
    yield _step(node, assigns)._replace(into=node.stage(0))
    result = selection(node, [assign.name for assign in assigns], node.stage(0))
    yield result._replace(uses=[expression(having)])


def _aggregate(row: Fields) -> Assign:
    reads = [name for name in [row.name("column")] if name and name.text != "*"]
    function = (row.string("func", "function") or "count").lower()
    default = Name(f"{function}_{reads[0].text if reads else 'all'}".lower(), row.at())
    return Assign(row.name("output", "alias") or default, reads, gives=_TOTALS.get(function, ""))


def _denormalise(node: Node) -> Iterator[Step]:
    joined = [Assign(name, (name,)) for name in node.properties.names("aggregateColumns")]
    step = _step(node, [*_copies(node.properties.names("groupBy")), *joined])
    yield step._replace(keep_others=False)


def _pivot(node: Node) -> Iterator[Step]:
    keys, spread = node.properties.names("groupBy"), _inputs(node, but=["groupBy"])
    step = _step(node, _copies(keys))
    yield step._replace(drops=spread, keep_others=not keys, adds_unknown=True)


def _unpivot(node: Node) -> Iterator[Step]:
    columns = node.properties.names("columns")
    name = node.properties.name("nameColumn") or Name("name", node.at)
    value = node.properties.name("valueColumn") or Name("value", node.at)
    yield _step(node, [Assign(name), Assign(value, columns)])._replace(drops=columns)


def _flatten(node: Node) -> Iterator[Step]:
    yield _step(node)._replace(drops=_inputs(node), adds_unknown=True)


_READERS: dict[str, Callable[[Node], Iterable[Step]]] = {
    **dict.fromkeys(components.ROW_STEPS, _row_step),
    **dict.fromkeys(components.REWRITES, _rewrite),
    **dict.fromkeys(components.ADDITIONS, _addition),
    **dict.fromkeys(components.SUMMARIES, _summary),
    **dict.fromkeys(("xf.filter", "xf.assert"), _filter),
    **dict.fromkeys(("xf.dropcol", "xf.drop"), _drop),
    **dict.fromkeys(("xf.addcol", "xf.coalesce"), _add_column),
    **dict.fromkeys(("xf.groupby", "xf.agg", "xf.rollup", "xf.cube"), _group),
    **dict.fromkeys(("qa.contract", "qa.expect"), _contract),
    "ctl.setvar": _set_variable,
    "ctl.switch": _switch,
    "xf.cast": _cast,
    "xf.denorm": _denormalise,
    "xf.json.flatten": _flatten,
    "xf.map": _map,
    "xf.pivot": _pivot,
    "xf.project": _project,
    "xf.rename": _rename,
    "xf.unpivot": _unpivot,
    **joins.READERS,
}
