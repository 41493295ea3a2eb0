"""The transforms that take several inputs."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from lakelint.formats.duckle.node import Fields, Node
from lakelint.formats.duckle.queries import Draft
from lakelint.model.jobs import Assign, Combine, Query, Step, Transform
from lakelint.model.sql_text import Name

_HISTORY_COLUMNS = {
    "validFromColumn": "valid_from",
    "validToColumn": "valid_to",
    "isCurrentColumn": "is_current",
}


def map_with_lookups(
    node: Node,
    outputs: Sequence[tuple[Name, Name]],
    condition: Name | None,
    lookups: Sequence[Fields],
) -> Query:
    """As a query, since only SQL's scoping tells which input a bare name belongs to."""
    draft = Draft(node.at)
    draft.add("SELECT " if outputs else "SELECT *")
    for index, (name, sql) in enumerate(outputs):
        draft.add(", " if index else "")
        draft.add_sql(sql)
        draft.add("\nAS ")
        draft.add_name(name)
    draft.add(" FROM main")
    for lookup in lookups:
        port = lookup.string("port")
        draft.add(f" LEFT JOIN {port} ON TRUE")
        for left, right in _key_pairs(lookup):
            draft.add(" AND ")
            draft.add_name(left, "main")
            draft.add(" = ")
            draft.add_name(right, port)
    if condition:
        draft.add(" WHERE ")
        draft.add_sql(condition)
    return Query(node.id, node.at, node.id, draft.sql(), {"main": node.source, **node.lookups})


def _key_pairs(properties: Fields) -> list[tuple[Name, Name]]:
    left = properties.names("leftKey", "leftGeomColumn", "naturalKey")
    right = properties.names("rightKey", "rightGeomColumn") or left
    return [*zip(left, right, strict=False), *properties.pairs("multipleKeys")]


def _joined(node: Node, into: str, *, union: bool = False) -> Combine:
    main, lookup = node.source, node.inputs[-1]
    keys = [((main, left), (lookup, right)) for left, right in _key_pairs(node.properties)]
    return Combine(node.id, node.at, into, node.inputs, keys, "either" if union else "join")


def _join(node: Node) -> Iterator[Step]:
    yield _joined(node, node.id)


def _cross_join(node: Node) -> Iterator[Step]:
    yield Combine(node.id, node.at, node.id, node.inputs)


def _semi_join(node: Node) -> Iterator[Step]:
    yield _joined(node, node.stage(0))
    yield Transform(node.id, node.at, node.id, node.source)


def _union(node: Node) -> Iterator[Step]:
    if node.properties.string("matchBy") == "position":
        yield Combine(node.id, node.at, node.id, node.inputs, by="position")
    else:
        yield Combine(node.id, node.at, node.id, node.inputs, by="name")


def _change_capture(node: Node) -> Iterator[Step]:
    """Compares the main input with an earlier snapshot on the lookup port."""
    properties = node.properties
    compared = [] if node.component == "xf.cdc.scd1" else properties.names("compareColumns")
    added = {
        "xf.cdc.diff": [Assign(Name("change_type", node.at), compared)],
        "xf.cdc.scd2": [
            Assign(properties.name(key) or Name(default, node.at))
            for key, default in _HISTORY_COLUMNS.items()
        ],
        "xf.cdc.scd3": [Assign(Name(f"previous_{n.text}", n.at), (n,)) for n in compared],
    }
    yield _joined(node, node.stage(0), union=True)
    yield Transform(
        node.id, node.at, node.id, node.stage(0), added.get(node.component, ()), compared
    )


_JOIN_TYPES = ("", ".inner", ".left", ".right", ".full", ".outer", ".spatial")
_CAPTURES = ("diff", "scd1", "scd2", "scd3", "upsert")
READERS: dict[str, Callable[[Node], Iterable[Step]]] = {
    **{f"xf.join{type}": _join for type in _JOIN_TYPES},
    **{f"xf.cdc.{name}": _change_capture for name in _CAPTURES},
    **dict.fromkeys(("xf.lookup", "xf.lookup.outer"), _join),
    **dict.fromkeys(("xf.semi", "xf.semi.join", "xf.anti", "xf.anti.join"), _semi_join),
    **dict.fromkeys(("xf.union", "xf.unionall", "xf.intersect", "xf.except", "ctl.merge"), _union),
    "xf.join.cross": _cross_join,
    "qa.refintegrity": _semi_join,
}
