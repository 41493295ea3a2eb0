"""Whether a test or a constraint says which columns identify a model's row."""

import re

from lakelint.documents.node import Node
from lakelint.formats.dbt.contracts import constrained
from lakelint.formats.dbt.properties import Entry
from lakelint.graph.graph import Graph
from lakelint.model.jobs import Job
from lakelint.model.tables import Table
from lakelint.sql.lexer import TokenKind, blanked

_NAMES_A_KEY = re.compile(r"(?i)unique|primary_?key|duplicate|(?<![a-z])(?:pk|grain)(?![a-z])")
# These tests of dbt_expectations have the word, and test no key.
_COUNTS_VALUES = re.compile(r"unique_value_count|proportion_of_unique|unique_within_record")
_FINDS_REPEATS = re.compile(
    r"(?i)\bhaving\s+count\s*\(\s*(?:\*|[\w.]+)\s*\)\s*(?:(?:>|<>|!=)\s*1|>=\s*2)\b"
)


def has_key(graph: Graph, table: Table, entry: Entry) -> bool:
    if constrained(entry, "primary_key") or constrained(entry, "unique"):
        return True
    of_columns = (t for c in entry.columns() for t in c.first("data_tests", "tests").items())
    listed = {test.at for test in (*entry.tests(), *of_columns) if _is_of_key(test)}
    # A test that is switched off is no job.
    own = graph.catalog.reading(graph.catalog.unit_of(graph.catalog.writer[table])).jobs
    if any(_runs(job) and job.steps and job.steps[0].at in listed for job in own):
        return True
    return any(
        _runs(job) and _finds_repeats(job) and table in graph.find(read, job).tables
        for job, read in graph.reads_of(table)
    )


def _is_of_key(test: Node) -> bool:
    kind = test.text or test["test_name"].text or str(next(iter(test.mapping), ""))
    return bool(_NAMES_A_KEY.search(kind)) and not _COUNTS_VALUES.search(kind)


def _runs(job: Job) -> bool:
    return job.is_test and not job.stopped


def _finds_repeats(job: Job) -> bool:
    return any(_FINDS_REPEATS.search(blanked(sql.text, TokenKind.COMMENT)) for sql in job.queries)
