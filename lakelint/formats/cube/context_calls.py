"""The SQL that is passed to Cube's context variables, such as `FILTER_PARAMS` and `SQL_UTILS`.

Both `{FILTER_PARAMS.o.f.filter('day')}` and `{FILTER_PARAMS.o.f.filter(lambda v: f"day = {v}")}`
read the column `day`.
"""

import re
from collections.abc import Iterator

from lakelint.formats.fields.splicing import Splice, as_sql, spliced
from lakelint.formats.fields.steps import VALUE
from lakelint.model.sql_text import Name, Sql

REFERENCE = r"(?<!\\)\{\s*[A-Za-z_](?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"

_CALL = re.compile(
    r"""(?<![\w.])[\w.]+\.(?:filter|requiredFilter|convertTz)\(\s*
    (?:lambda(?P<python>[\w\s,]*):\s*|\(?(?P<script>[\w\s,]*)\)?\s*=>\s*(?P<block>\{\s*return\s*)?)?
    f?(?P<quote>["'`])(?P<sql>(?:(?!(?P=quote)).)*)(?P=quote)(?(block)[\s;]*\})[\s,]*\)""",
    re.VERBOSE | re.DOTALL,
)
_AROUND_CALLS = re.compile(r"\{\s*(?:FILTER_GROUP\s*\([\s,]*\)\s*)?\}").fullmatch
_PRINTED = re.compile(r"(\$?)\{\s*(\w*)[^{}]*\}")


def with_calls_opened(source: Name) -> Sql:
    """Makes the SQL in such calls part of the SQL around them."""
    sql = as_sql(source)
    references = re.finditer(REFERENCE, sql.text) if "(" in sql.text else ()
    return spliced(sql, [splice for each in references for splice in _opened(sql.text, each)])


def _opened(text: str, reference: re.Match[str]) -> Iterator[Splice]:
    calls = list(_CALL.finditer(text, *reference.span()))
    if not calls or not _AROUND_CALLS(_CALL.sub("", reference[0])):
        return
    done, lead = reference.start(), VALUE.removesuffix(")")
    for call in calls:
        yield done, call.start("sql"), lead
        arguments = re.findall(r"\w+", call["python"] or call["script"] or "")
        for printed in _PRINTED.finditer(text, *call.span("sql")):
            yield (*printed.span(), VALUE) if printed[2] in arguments else (*printed.span(1), "")
        done, lead = call.end("sql"), "\n, "
    yield done, reference.end(), "\n)"
