"""The columns of a table whose change matters most: those that identify or match its rows."""

from lakelint.graph.readers import Readers
from lakelint.model.jobs import Job
from lakelint.model.sql_text import Name
from lakelint.model.steps import Transform
from lakelint.model.tables import Table
from lakelint.sql.usage import EdgeKind

_OF_UNIQUENESS = ("unique test ", "dbt_utils.unique_combination_of_columns test ")


def is_key(table: Table, key: str, job: Job, readers: Readers) -> bool:
    """Whether a column is part of a declared key, or another table joins on it."""
    declared = [name.text for name in table.key]
    declared += [column.name for column in table.columns or () if column.unique]
    for step in job.steps:
        if isinstance(step, Transform) and step.logic.startswith("unique_key:"):
            declared += [use.text for use in step.uses if isinstance(use, Name)]
    if key in map(str.lower, declared):
        return True
    for reader in readers.of(table):
        if reader.job.is_test:
            is_tested = key in reader.edges.uses[reader.source]
            if is_tested and reader.job.name.startswith(_OF_UNIQUENESS):
                return True
        elif any(e.kind is EdgeKind.JOIN for e in reader.edges.to_rows(reader.source, [key])):
            return True
    return False
