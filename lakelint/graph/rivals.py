"""Tables that cannot exist together, since they have one name or are built in one place."""

from lakelint.graph.catalog import Catalog
from lakelint.model.tables import Table, sole_place_of


def rivals_of(catalog: Catalog, table: Table) -> list[Table]:
    """The tables that claim what `table` claims for itself alone. It is among them."""
    found = []
    if name := table.sole_name:
        found += [each for each in catalog.alike(name) if each.sole_name == name]
    if place := sole_place_of(table):
        found += [each for each in catalog.alike(place) if sole_place_of(each) == place]
    return list(dict.fromkeys(found))
