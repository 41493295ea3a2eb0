"""The columns that a generic test says are unique together."""

from lakelint.documents import Documents, Place
from lakelint.documents.node import NOTHING, Node
from lakelint.formats.dbt.test_arguments import kind_and_arguments
from lakelint.sql.mentions import mentions

# The arguments that name the key, for each test. Failing those, it is the column of the test.
_KEY_ARGUMENTS = {
    "unique": ("column_name",),
    "unique_where": ("column_name",),
    "unique_combination_of_columns": ("combination_of_columns",),
    "expect_column_values_to_be_unique": ("column_name",),
    "expect_compound_columns_to_be_unique": ("column_list",),
    "primary_key": ("column_names", "column_name"),  # Of dbt_constraints, as is the next.
    "unique_key": ("column_names", "column_name"),
}
_CONDITIONS = ("where", "row_condition")


def tested_key(documents: Documents, test: Place) -> frozenset[str]:
    """The lower-cased columns of the test at a place; none if it is not a test of a key.

    A test of only some rows, such as `where: is_current`, has its condition's columns in the key.
    """
    data = Node.of(documents[test.path])
    kind, _, given = kind_and_arguments(data.below(test.keys))
    arguments = _KEY_ARGUMENTS.get(kind.rpartition(".")[2])
    if arguments is None:
        return frozenset()
    column = data.below(test.keys[:-2]) if test.keys[-4:-3] == ("columns",) else NOTHING
    named = (given[name] for name in arguments if given.get(name))
    texts = next(named, column["name"]).texts()
    if not texts or any("{" in text for text in texts):
        return frozenset()
    if column["name"] and column["quote"].flag:
        texts = [f'"{text}"' for text in texts]
    texts += [given[name].text for name in _CONDITIONS if name in given]
    return frozenset(name.lower() for text in texts for name, _, _ in mentions(text))
