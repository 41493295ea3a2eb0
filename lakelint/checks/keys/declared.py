"""The keys that tests, constraints and contracts declare for a table."""

from collections.abc import Iterator
from itertools import islice

from lakelint.documents import YAML_SUFFIXES, Place
from lakelint.graph.graph import Graph
from lakelint.model.guarantees import UNIQUE
from lakelint.model.steps import Lookup, Read
from lakelint.model.tables import Table

Keys = dict[frozenset[str], Place]  # The lower-cased columns of each, and where it is declared.


def declared_keys(graph: Graph, table: Table) -> Keys:
    found = (*_in_schema(table), *_in_other_files(graph, table))
    return {key: at for key, at in found if key}


def _in_schema(table: Table) -> Iterator[tuple[frozenset[str], Place]]:
    if table.key and not table.keeps_history:
        yield frozenset(name.text.lower() for name in table.key), table.key[0].at
    yield from ((frozenset([c.name.lower()]), c.at) for c in table.columns or () if c.unique)
    yield from ((frozenset(g.values), g.at) for g in table.guarantees if g.kind == UNIQUE)


def _in_other_files(graph: Graph, table: Table) -> Iterator[tuple[frozenset[str], Place]]:
    """The keys in a table's generic tests, and in the contracts that describe it."""
    catalog = graph.catalog
    # A model's tests are read together with the model.
    units = (u for u in catalog.may_read(table.names) if u[1].lower().endswith(YAML_SUFFIXES))
    for job in catalog.jobs([*catalog.units_by_path.get(table.at.path, ()), *units]):
        reads = (step for step in job.steps if isinstance(step, Read))
        # A test's first step reads the table that it tests.
        chosen = islice(reads, 1) if job.is_test else (r for r in reads if r.lookup is Lookup.BUILT)
        for read in chosen:
            if job.why_not_run or table not in graph.find(read, job).tables:
                continue
            if job.is_test and read.at.keys:
                from lakelint.formats.dbt.key_tests import tested_key

                yield tested_key(graph.revision.documents, read.at), read.at
            for described in (each for each in job.tables if each.at == read.at):
                yield from _in_schema(described)
