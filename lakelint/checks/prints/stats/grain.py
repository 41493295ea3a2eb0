"""What identifies a row, and which columns determine which."""

from collections.abc import Iterator

from lakelint.checks.prints.invariants import Block, Problems, listing, show
from lakelint.checks.prints.stats.scope import needs_every_row
from lakelint.checks.prints.stats.subjects import Statistics, table_rule
from lakelint.documents import KeyPath


def _keys(table: Statistics) -> Iterator[tuple[KeyPath, Block]]:
    for index, key in enumerate(table["grain"]["keys"]):
        yield ("grain", "keys", index), key


def _dependencies(table: Statistics) -> Iterator[tuple[KeyPath, Block]]:
    for index, entry in enumerate(table.get("dependencies", ())):
        yield ("dependencies", index), entry


needs_every_row(
    ("stats.grain-measured-under-scope", "stats.grain-measured-on-empty-table"),
    "2.2.12",
    "measured grain",
    lambda table: next((at for at, key in _keys(table) if key["detection"] == "measured"), None),
)
needs_every_row(
    ("stats.dependencies-measured-under-scope", "stats.dependencies-measured-on-empty-table"),
    "2.2.13",
    "measured dependency",
    lambda table: next((at for at, _ in _dependencies(table)), None),
)


@table_rule("stats.grain-unknown-column", "A grain key names no column", section="2.2.12")
def grain_names_columns(table: Statistics) -> Problems:
    """A key is made of columns of this file, spelt as in its columns map."""
    return table.unknown_columns(
        ((*at, "columns", index), name)
        for at, key in _keys(table)
        for index, name in enumerate(key["columns"])
    )


@table_rule("stats.grain-duplicate-key", "A grain key is listed twice", section="2.2.12")
def grain_keys_differ(table: Statistics) -> Problems:
    """A set of columns is listed once, whatever their order and however it was found."""
    seen: dict[frozenset[str], KeyPath] = {}
    for at, key in _keys(table):
        first = seen.setdefault(frozenset(key["columns"]), at)
        if first != at:
            text = f"the grain key {listing(key['columns'])} is listed twice"
            yield table.problem(text, *at, related=[(table.at(*first), "first listed here")])


@table_rule("stats.dependencies-unknown-column", "A dependency names no column", section="2.2.13")
def dependencies_name_columns(table: Statistics) -> Problems:
    """The determinant and the dependent are columns of this file."""
    return table.unknown_columns(
        ((*at, end), entry[end])
        for at, entry in _dependencies(table)
        for end in ("determinant", "dependent")
    )


@table_rule("stats.dependencies-self-referential", "A column determines itself", section="2.2.13")
def dependencies_join_two_columns(table: Statistics) -> Problems:
    """Every column determines itself, so such an entry measures nothing."""
    for at, entry in _dependencies(table):
        if entry["determinant"] == entry["dependent"]:
            text = f"{entry['dependent']} is both determinant and dependent"
            yield table.problem(text, *at, "dependent")


@table_rule(
    "stats.dependencies-strength-out-of-range", "A strength is not a share", section="2.2.13"
)
def strength_is_a_share(table: Statistics) -> Problems:
    """strength is the determinant's distinct values over the distinct pairs: in (0, 1]."""
    for at, entry in _dependencies(table):
        if not 0 < entry.get("strength", 0) <= 1:
            stated = show(entry["strength"]) if "strength" in entry else "absent"
            yield table.problem(f"strength is {stated}, and must be in (0, 1]", *at, "strength")


@table_rule("stats.dependencies-direction-impossible", "A dependency cannot hold", section="2.2.13")
def determinants_have_enough_values(table: Statistics) -> Problems:
    """A column cannot determine one that has more distinct values than it has."""
    for at, entry in _dependencies(table):
        names = entry["determinant"], entry["dependent"]
        few, many = (table["columns"].get(name, {}).get("cardinality") for name in names)
        if few is not None and many is not None and few < many:
            text = f"{names[0]} with {few} values cannot determine {names[1]} with {many}"
            related = [(table.at("columns", n, "cardinality"), f"values of {n}") for n in names]
            yield table.problem(text, *at, related=related)
