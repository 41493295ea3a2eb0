"""What Looker's own Liquid variables and tags say about fields and columns."""

import re
from collections.abc import Iterator, Mapping

from lakelint.formats.fields.splicing import Splice, spliced
from lakelint.formats.fields.steps import VALUE
from lakelint.formats.lookml.blocks import LookmlBlock
from lakelint.model.sql_text import Name, Sql

# Each of these variables makes Looker add the field to the query.
_VALUE_OF = re.compile(
    r"(?<![\w.])((?:\w+\.)?\w+)\._(?:(?:rendered_|linked_|filterable_)?value|link|sql)\b"
)
_PARAMETER = re.compile(
    r"(?<![\w.}])(?P<table>\$\{TABLE\}\.)?(?:\{%-?\s*parameter\s+(?P<tag>[\w.]+)\s*-?%\}"
    r"|\{\{-?\s*(?P<variable>[\w.]+)\._parameter_value\s*-?\}\})(?![\w.{])"
)


def fields_shown(field: LookmlBlock) -> Iterator[Name]:
    """The other fields whose values a field's SQL, HTML, links and actions print."""
    for block in field.nested():
        for value in block.values("sql", "html", "url", "label", "value", "default"):
            for found in _VALUE_OF.finditer(value.text) if "._" in value.text else ():
                at = value.at._replace(word=found[1], offset=value.at.offset + found.start())
                yield Name(found[1], at)


def with_parameters(sql: Sql, parameters: Mapping[str, LookmlBlock]) -> tuple[Sql, list[Name]]:
    """Replaces the parameters whose values are known well enough, and gives the columns they name.

    A typed parameter prints a literal. An unquoted one prints any word, unless it lists its
    values: `${TABLE}.{% parameter metric %}` then reads the column of each.
    """
    splices: list[Splice] = []
    columns: list[Name] = []
    for found in _PARAMETER.finditer(sql.text) if "parameter" in sql.text else ():
        if not (parameter := parameters.get((found["tag"] or found["variable"]).lower())):
            continue
        is_unquoted = parameter.text("type") == "unquoted"
        values = [v for each in parameter.blocks("allowed_value") for v in each.values("value")]
        if found["table"] and is_unquoted and values:
            columns += [Name(each.text, each.at._replace(word=each.text)) for each in values]
            splices.append((*found.span(), VALUE))
        elif not found["table"] and not is_unquoted:
            splices.append((*found.span(), VALUE))
    return (spliced(sql, splices) if splices else sql), columns
