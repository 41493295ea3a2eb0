"""What the properties files leave out: columns, descriptions and tests of keys."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import chain

from lakelint.checks.dbt.catalogue import NO_DESCRIPTION, NO_KEY_TEST, UNDOCUMENTED_COLUMN
from lakelint.checks.dbt.keys import has_key
from lakelint.checks.dbt.listing_edits import Fix, NewColumn, listing_edits
from lakelint.checks.dbt.resources import Resources, column_key
from lakelint.checks.rules import Problem, Rule, check_contained
from lakelint.documents import Place
from lakelint.findings import Finding
from lakelint.formats.dbt.project import file_named
from lakelint.formats.dbt.properties import Entry, entries_in, properties_files
from lakelint.graph.edges import origins_of
from lakelint.graph.graph import Graph
from lakelint.graph.units import Unit
from lakelint.model.sql_text import has_stand_in, place_of
from lakelint.model.tables import SourceTable, Table
from lakelint.sql.relations import UNNAMED

_NO_ENTRY = "describe the model in a properties file"


def gaps_in_properties(
    graph: Graph, units: Sequence[Unit], codes: Collection[str]
) -> list[Finding]:
    """The findings of the rules with these codes."""
    review = _Review(graph, codes)
    findings = [
        finding
        for table in review.tables_in(units)
        for finding in check_contained(table.at.path, partial(review.findings, table))
    ]
    return review.with_fixes(findings)


class _Review:
    def __init__(self, graph: Graph, codes: Collection[str]) -> None:
        self._graph = graph
        self._codes = codes
        self._resources = Resources(graph)
        self._documents = graph.revision.documents
        self._to_list: dict[str, dict[Finding, NewColumn]] = defaultdict(dict)  # By file.
        self._descriptions: dict[Table, dict[str, str]] = {}
        self._inherited: dict[tuple[Table, str], str] = {}

    def tables_in(self, units: Sequence[Unit]) -> list[Table]:
        """The models and source tables that some files define or describe, each once."""
        catalog = self._graph.catalog
        tables: dict[Place, Table] = {}
        for unit in dict.fromkeys(chain.from_iterable(map(self._with_models, units))):
            is_model = self._resources.kind_of(unit) == "models"
            for job in catalog.reading(unit).jobs:
                for table in job.tables[:1]:
                    if is_model or isinstance(table, SourceTable):
                        tables.setdefault(table.at, table)
        return list(tables.values())

    def _with_models(self, unit: Unit) -> Iterator[Unit]:
        revision, kind = self._graph.revision, self._resources.kind_of(unit)
        if kind in ("models", "properties"):
            yield unit
        for entry in entries_in(revision, unit[1]) if kind == "properties" else ():
            for stem in entry.stems if entry.section == "models" else ():
                model = (unit[0], file_named(revision, unit[3], "models", stem), *unit[2:])
                if model in self._graph.catalog.outlines:
                    yield model

    def findings(self, table: Table) -> Iterator[Finding]:
        entry = self._resources.entry(table)
        if entry.part_of["overrides"] or self._may_be_misread(table, entry):
            return
        if NO_DESCRIPTION.code in self._codes:
            yield from self._undescribed(table, entry)
        if isinstance(table, SourceTable):
            return
        if NO_KEY_TEST.code in self._codes and not has_key(self._graph, table, entry):
            message = f"no test or constraint says which columns identify a row of {table.label}"
            yield self._finding(NO_KEY_TEST, Problem(_place(table, entry), message), table)
        # `compile` already compares the columns of an enforced contract.
        if UNDOCUMENTED_COLUMN.code in self._codes and not table.policy.enforced:
            yield from self._unlisted(table, entry)

    def _may_be_misread(self, table: Table, entry: Entry) -> bool:
        """Whether a table's entry is, or may be, in a file that cannot be read."""
        if not (faults := self._graph.catalog.faults):
            return False
        if entry.section:
            return entry.node.path in faults
        files = properties_files(self._graph.revision, self._resources.unit_of(table)[3])
        return not faults.keys().isdisjoint(files)

    def _finding(self, rule: Rule, problem: Problem, table: Table, column: str = "") -> Finding:
        finding = rule.finding(problem, self._documents)
        return finding._replace(about=column or table.label, job_path=table.at.path)

    def _undescribed(self, table: Table, entry: Entry) -> Iterator[Finding]:
        holders = (entry.node, entry.part_of) if entry.version else (entry.node,)
        if not any(holder["description"].word for holder in holders):
            help = "" if entry.section else _NO_ENTRY
            problem = Problem(_place(table, entry), f"{table.label} has no description", help)
            yield self._finding(NO_DESCRIPTION, problem, table)
        for column in entry.columns():
            if (name := column["name"].text) and not column["description"].word:
                # The versions of a model share the columns that are listed above them.
                is_own = column.keys[: len(entry.node.keys)] == entry.node.keys
                owner = table.label if is_own else entry.name
                problem = Problem(column["name"].at, f"`{name}` of {owner} has no description")
                finding = self._finding(NO_DESCRIPTION, problem, table, name)
                yield finding if is_own else finding._replace(job_path="")

    def _unlisted(self, table: Table, entry: Entry) -> Iterator[Finding]:
        keys = list(map(column_key, entry.columns()))
        if any("{" in key for key in keys):
            return
        listed = {*keys, *(key.partition(".")[0].strip('`"') for key in keys)}
        output = self._graph.output(table)
        for position, (key, column) in enumerate(output.schema.columns.items()):
            name = column.name
            if key in listed or key.startswith(UNNAMED) or has_stand_in(name) or not column.certain:
                continue
            spots = (output.fields[key],) if key in output.fields else output.stars
            in_sql = place_of(spots[0].at) if spots else table.at
            problem = Problem(in_sql, f"`{name}` of {table.label} is not listed", _NO_ENTRY)
            if entry.section:
                related = ((in_sql, "the model gives it here"),)
                problem = Problem(_place(table, entry), problem.message, related=related)
            finding = self._finding(UNDOCUMENTED_COLUMN, problem, table, name)
            yield (finding := finding._replace(position=position))
            if entry.section:
                new = NewColumn(entry.node.keys, name, self._copied_description(table, key))
                self._to_list[entry.node.path][finding] = new

    def with_fixes(self, findings: list[Finding]) -> list[Finding]:
        fixes: dict[Finding, Fix] = {}
        for path, columns in self._to_list.items():
            edits = listing_edits(self._documents[path], list(columns.values()))
            fixes.update(zip(columns, edits, strict=True))
        return [each._replace(fix=fixes.get(each, ())) for each in dict.fromkeys(findings)]

    def _copied_description(self, table: Table, key: str) -> str:
        """The description of the nearest columns that this one copies, if they agree."""
        pending, seen, found = [(table, key)], {(table, key)}, set()
        while pending:
            current = pending.pop()
            if text := self._described(current[0]).get(current[1]):
                found.add(text)
            elif current in self._inherited:
                found.add(self._inherited[current])
            elif copied := self._copied(*current):
                pending += [each for each in copied if each not in seen]
                seen.update(copied)
            else:
                found.add("")
        self._inherited[table, key] = found.pop() if len(found) == 1 else ""
        return self._inherited[table, key]

    def _described(self, table: Table) -> dict[str, str]:
        if table not in self._descriptions:
            columns = self._resources.entry(table).columns()
            self._descriptions[table] = {
                column_key(column): column["description"].text.strip() for column in columns
            }
        return self._descriptions[table]

    def _copied(self, table: Table, key: str) -> list[tuple[Table, str]]:
        """The columns of the same run that a column copies; none if it is computed from any."""
        graph = self._graph
        if table.relation is None:
            return []
        job, root = graph.catalog.writer[table], self._resources.unit_of(table)[2:3]
        copied = []
        for origin in origins_of(graph, table, (key,)):
            found = graph.find(graph.compiled(job).sources[origin.source], job)
            tables = [t for t in found.tables if self._resources.unit_of(t)[2:3] == root]
            is_copy = origin.copy and len(origin.path) == 1
            if not (is_copy and tables) or origin.doubt or found.doubt:
                return []
            copied.append((tables[0], origin.path[0]))
        return copied


def _place(table: Table, entry: Entry) -> Place:
    """A table's name in its entry, or else its own file."""
    return entry.node["v" if entry.version else "name"].at if entry.section else table.at
