"""What `${...}` stands for in LookML, and the parameters that name fields."""

from collections.abc import Callable, Iterator
from functools import cache

from lakelint.formats.fields.steps import VALUE, ReferenceTarget, Steps
from lakelint.formats.fields.tables import Rows
from lakelint.formats.lookml.blocks import EXTENDED, LookmlBlock
from lakelint.formats.lookml.definitions import TABLE_OF, Definitions
from lakelint.model.holes import HOLE
from lakelint.model.sql_text import Name

REFERENCE = r"\$\{[^{}]*\}"

# Is given a field's qualifier, which may be empty, and its name.
FindField = Callable[[str, str], ReferenceTarget]

# The parameters by which a query or a filter names fields, as a list or in a block of its own.
_OF_A_QUERY = ("dimensions", "measures", "pivots", "sorts", "filters", "field", "to_field")


def target_of(
    definitions: Definitions, own: Rows, field: FindField
) -> Callable[[str], ReferenceTarget | str]:
    @cache
    def target(reference: str) -> ReferenceTarget | str:
        if table := TABLE_OF.fullmatch(reference):
            return definitions.table(table[1])
        written = reference[2:-1].partition("::")[0]  # As in `${created::date}`.
        qualifier, _, name = written.strip().lower().rpartition(".")
        if name == "table" and not qualifier:
            return ReferenceTarget(own, name="")
        if name == "sql_table_name":
            return HOLE
        return VALUE if reference == EXTENDED or not name else field(qualifier, name)

    return target


def named(field: FindField, name: Name) -> ReferenceTarget:
    """The field that is written as `field` or as `view.field`."""
    qualifier, _, last = name.text.lower().rpartition(".")
    return field(qualifier, last)


def use_field(steps: Steps, field: FindField, name: Name) -> None:
    steps.field(named(field, name), name.at)


def fields_of_query(query: LookmlBlock) -> Iterator[Name]:
    """The fields that a block selects, sorts or filters by."""
    for block in query.nested():
        yield from block.values(*_OF_A_QUERY)
