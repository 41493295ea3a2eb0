"""The names that a model's SQL may use because dbt runs something before it, in the same script.

    {{ config(sql_header='declare least_fare int64 default 3;') }}
    select * from {{ ref('trips') }} where fare > least_fare

`least_fare` is a variable, and no column of `trips`.
"""

import re

from lakelint.formats.dbt.resources import Resource
from lakelint.model.holes import HOLE, has_hole
from lakelint.sql.lexer import TokenKind, blanked

# dbt-bigquery declares this for an incremental model that names it.
_MAX_PARTITION = "_dbt_max_partition"
_DEFINITION = re.compile(
    r"declare\s+(?:or\s+replace\s+)?(?:var(?:iable)?\s+)?(\w+(?:\s*,\s*\w+)*)"
    r"|create\s+(?:or\s+replace\s+)?temp(?:orary)?\s+(?:table|view)\s+(?:if\s+not\s+exists\s+)?(\w+)"
).match


def declared_names(resource: Resource) -> tuple[str, ...]:
    """The lower-cased variables and temporary tables. A hole among them stands for any others."""
    names = [_MAX_PARTITION] if resource.materialized == "incremental" else []
    if not resource.config["sql_header"]:
        return tuple(names)
    header = resource.config.text("sql_header") or HOLE
    dialect = resource.package.dialect.known_name
    code = blanked(header, TokenKind.COMMENT, TokenKind.STRING, dialect=dialect)
    for statement in code.lower().replace("`", "").split(";"):
        if found := _DEFINITION(statement.strip()):
            names += re.findall(r"\w+", found[1] or found[2])
        elif has_hole(statement.strip()[:1]):
            names.append(HOLE)
    return tuple(HOLE if has_hole(name) else name for name in names)
