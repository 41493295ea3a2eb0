"""Files and parts that are not analysed. They may read any column of the tables that they name."""

import re
from collections.abc import Iterable, Iterator, Sequence

from lakelint.documents import Place
from lakelint.formats.fields.steps import NO_NAMES, Steps
from lakelint.formats.fields.tables import Rows, rows_named
from lakelint.model.diagnostics import Code, Diagnostic
from lakelint.model.jobs import Job
from lakelint.model.names import Namespace
from lakelint.model.severity import Severity
from lakelint.model.sql_text import Name

_CODE = r"\{\{[^{}]{0,500}\}\}|\$\{[^{}]{0,500}\}"
_TABLE = re.compile(
    rf"""(?i)(?:sql_?table(?:_name)?: *["']?|\b(?:from|join)\s+)((?:[\w"`.-]|{_CODE})+)"""
)
_DBT_MODEL = re.compile(r"""model\(["'](\w+)""")


def tables_in(text: str, path: str, namespace: Namespace) -> Iterator[Rows]:
    """The tables that a text seems to name. A name that code has a part in is a pattern."""
    for found in (*_TABLE.finditer(text), *_DBT_MODEL.finditer(text)):
        written = re.sub('["`]', "", re.sub(_CODE, "{{ }}", found[1]))
        name = Name(written, Place(path, offset=found.start()))
        # A dbt model's name says nothing of its schema.
        within = namespace if found.re is _TABLE else namespace._replace(implied=())
        if not _DBT_MODEL.search(found[1]) and (rows := rows_named(name, within)):
            yield rows


def without_comments(yaml: str) -> str:
    return re.sub(r"(?<!\S)#[^\r\n]*", lambda comment: " " * len(comment[0]), yaml)


def words_in(text: str, path: str) -> list[Name]:
    found = re.finditer(r"\w+", text)
    return [Name(word[0], Place(path, word=word[0], offset=word.start())) for word in found]


def searched_job(
    kind: str,
    at: Place,
    reason: str,
    tables: Iterable[Rows],
    words: Sequence[Name],
    *,
    is_valid: bool = True,
) -> Job:
    """The job of a whole file that was not analysed, which is reported at `at`.

    If the file is not valid for its tool either, a change to it gets a warning and not a note.
    """
    steps = Steps(NO_NAMES, at, "template")
    for rows in {rows[0].table: rows for rows in reversed(list(tables))}.values():
        steps.unknown(rows, rows[0].at, reason, words)
    job = steps.job(f"{kind} {at.path.rpartition('/')[2]}", at.path)
    severity = None if is_valid else Severity.WARNING
    job.diagnostics = [Diagnostic(Code.NOT_ANALYSED, at, reason, "", severity=severity)]
    return job
