"""The steps of a derived table, and the jobs of the other queries that a model runs."""

import re
from collections.abc import Iterator

from lakelint.formats.fields.splicing import spliced
from lakelint.formats.fields.steps import NO_NAMES, Names, Steps
from lakelint.formats.lookml.blocks import EXTENDED, LookmlBlock
from lakelint.formats.lookml.definitions import Definitions
from lakelint.formats.lookml.explores import fields_in
from lakelint.formats.lookml.references import (
    REFERENCE,
    fields_of_query,
    named,
    target_of,
    use_field,
)
from lakelint.model.jobs import Job
from lakelint.model.sql_text import Name, Sql
from lakelint.sql.mentions import mentions

_STORAGE = ("indexes", "sortkeys", "distribution", "partition_keys", "cluster_keys")
_BEFORE_A_QUERY = re.compile(
    r"(?is)(?:create\b[^;]*?\bas|insert\s+into\s[^;]*?)(?=[\s(]{1,99}(?:select|with)\b)"
).match
_FIELD = re.compile(r"\$\{\s*([\w.]+)\s*\}")  # In a Looker expression, which is not SQL.


def derive(steps: Steps, definitions: Definitions, derived: LookmlBlock) -> None:
    for number, sql in enumerate(map(definitions.with_constants, derived.values("sql"))):
        # `${EXTENDED}` is the parent's query, which came before.
        parents = [(*each.span(), "{{ }}") for each in re.finditer(re.escape(EXTENDED), sql.text)]
        steps.query(spliced(sql, parents), is_whole=not number)
    for block in (derived.without("sql"), *derived.blocks("create_process")):
        for _, other in block.sql():
            steps.query(_query_in(definitions.with_constants(other)), into="")
    for source in derived.blocks("explore_source"):
        _explore_source(steps, definitions, source)
    if derived.values("sql"):
        for name in derived.values(*_STORAGE):
            if name.text.isidentifier():
                steps.result_column(Name(name.text, name.at._replace(word=name.text)))


def _query_in(statement: Sql) -> Sql:
    """The query that a CREATE or an INSERT takes its rows from; otherwise the statement."""
    lead = _BEFORE_A_QUERY(statement.text)
    return spliced(statement, [(*lead.span(), "")]) if lead else statement


def _explore_source(steps: Steps, definitions: Definitions, source: LookmlBlock) -> None:
    field = fields_in(definitions, source.name.text)
    made_from: dict[str, list[Name]] = {}  # The fields behind each column.
    columns = source.blocks("column", "derived_column")
    for column in columns:
        sql = column.text("sql")
        fields = [name for word, *_ in mentions(sql) for name in made_from.get(word.lower(), ())]
        own = fields if sql else [column.name, *column.values("field")][-1:]
        made_from[column.name.text.lower()] = list(dict.fromkeys(own))
        steps.assign_from(column.name, [(named(field, name), name.at) for name in own])
    for name in fields_of_query(source.without("column")):
        use_field(steps, field, name)
    for expression in source.values("expression_custom_filter"):
        for found in _FIELD.finditer(expression.text):
            at = expression.at._replace(offset=expression.at.offset + found.start(1))
            use_field(steps, field, Name(found[1], at))


def model_jobs(definitions: Definitions, root: LookmlBlock) -> Iterator[Job]:
    """The jobs of a file's datagroups and data tests."""
    path = root.name.at.path
    for datagroup in root.blocks("datagroup"):
        target = target_of(definitions, [], fields_in(definitions, ""))
        names = Names(REFERENCE, target, NO_NAMES.aliased, namespace=definitions.namespace)
        steps = Steps(names, datagroup.name.at, "sql_trigger")
        for _, sql in datagroup.sql():
            steps.query(definitions.with_constants(sql), into="")
        yield steps.job(f"datagroup {datagroup.name.text}", path)
    for test in root.blocks("test"):
        steps = Steps(NO_NAMES, test.name.at, "explore_source")
        for source in test.blocks("explore_source"):
            _explore_source(steps, definitions, source)
        yield steps.job(f"test {test.name.text}", path)
