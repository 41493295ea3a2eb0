"""What a macro reads when it is run by itself, as `dbt run-operation` does.

    {% macro export() %}{% do run_query('select amount from ' ~ ref('orders')) %}{% endmacro %}

Nothing shows whether anyone runs it. So its job, like ruled-out code, proves no use.
"""

import re
from collections.abc import Iterator

from lakelint.documents import Place
from lakelint.formats.dbt.other_runs import ruled_out
from lakelint.formats.dbt.package import Package, query
from lakelint.formats.dbt.templates.references import TableCall
from lakelint.model.jinja_blocks import JinjaBlock
from lakelint.model.jobs import Job, Role
from lakelint.model.steps import Step

MAY_BE_RUN = "this macro runs SQL of its own, as under `dbt run-operation`"

_RUNS_SQL = re.compile(r"\b(?:run_query|statement)\s*\(").search
_NAMES_TABLE = re.compile(r"""\b(?:ref|source)\s*\(\s*["']""").search
_OWN_TAGS = re.compile(r"\A\{%[-+]?\s*macro\b.*?%\}|\{%[-+]?\s*endmacro[\s+-]*%\}\Z", re.DOTALL)


def may_be_operation(block: JinjaBlock) -> bool:
    return bool(_RUNS_SQL(block.text) and _NAMES_TABLE(block.text) and _OWN_TAGS.match(block.text))


def operation_job(package: Package, path: str, block: JinjaBlock) -> Iterator[Job]:
    """A job for the queries that a macro runs on the tables that it names, if there are any."""
    at = Place(path, offset=block.start)
    # Blanks keep each offset as it is in the file.
    body = " " * block.start + _OWN_TAGS.sub(lambda tag: " " * len(tag[0]), block.text)
    expansion = package.expand(body, at, block.name)
    named = expansion.references.items()
    expansion.references = {
        k: call for k, call in named if call.kind != "this" and not call.is_computed
    }
    texts = [t for t in expansion.side_queries if any(name in t for name in expansion.references)]
    if texts:
        steps: list[Step] = [*package.reads(expansion, at, TableCall("this", (block.name,)))]
        steps += [query([text], expansion, at, "") for text in texts]
        yield ruled_out(package.job(block.name, path, steps, role=Role.SUPPORT), MAY_BE_RUN)
