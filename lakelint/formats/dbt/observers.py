"""The consumers that properties files declare: tests, exposures and semantic models."""

from collections.abc import Iterator, Sequence

from lakelint.documents.node import NOTHING, Node
from lakelint.formats.dbt.jobs import read_steps
from lakelint.formats.dbt.library import Library
from lakelint.formats.dbt.naming import Naming
from lakelint.formats.dbt.properties import Entry
from lakelint.formats.dbt.references import UNPLACED, Reference
from lakelint.formats.dbt.resources import BUILT_KINDS
from lakelint.model.jobs import Job, Name, Opaque, Read, Sql, Step, Table, Transform
from lakelint.model.names import TableName

EXPOSED = "an exposure does not say which columns it reads"
UNKNOWN_TEST = "a custom test may read any column of its model"
MAYBE_THE_SAME = "no profile says which schema the model is built in, so this source may be it"

# The arguments, of dbt's own tests and those of dbt_utils and dbt_expectations, that hold columns.
_OWN_COLUMNS = frozenset(
    """column_name column_names columns combination_of_columns column_list compare_columns field
    group_by group_by_columns partition_by column_A column_B lower_bound_column upper_bound_column
    sort_column timestamp_column date_col expression row_condition from_condition where""".split()  # noqa: SIM905
)
_OTHER_TABLE = ("to", "compare_model")
_OTHER_COLUMNS = ("field", "to_condition", "compare_columns", "compare_expression")
_COUNTS_ROWS = ("rowcount", "row_count", "fewer_rows")


class Observers:
    def __init__(self, library: Library, naming: Naming) -> None:
        self._library = library
        self._naming = naming

    def declared_by(self, entry: Entry) -> Iterator[Job]:
        if entry.setting("config", "enabled").flag is False and entry.section not in BUILT_KINDS:
            return
        match entry.section:
            case "exposures":
                yield from self._exposure(entry)
            case "unit_tests":
                yield from self._unit_test(entry)
            case "semantic_models":
                yield from self._semantic_model(entry)
            case "sources":
                names = (entry.part_of["name"].text, entry.name)
                yield self._declaration(entry)
                yield from self._tests(entry, Reference("source", names, "", 0))
            case _ if any(found.roots for found in self._library.described_by(entry)):
                yield from self._tests(entry, Reference("ref", (entry.name,), entry.version, 0))

    def _declaration(self, entry: Entry) -> Job:
        """A source's documented columns are not its schema, but its name can be taken away."""
        project, at = self._library.project, entry.node["name"].at
        label = f"source {entry.part_of['name'].text}.{entry.name}"
        stored = self._naming.stored_source(project, entry)
        maybe = TableName((project.key, stored.last), UNPLACED)
        steps: list[Step] = [
            Read(entry.node.label, at, "model", maybe, loads=False),
            Opaque(entry.node.label, at, "", ["model"], MAYBE_THE_SAME),
        ]
        table = Table(label, self._naming.source_names(project, entry), at, internal=True)
        return Job(label, at.path, steps, [table], observer=True)

    def _tests(self, entry: Entry, subject: Reference) -> Iterator[Job]:
        for test in (entry.setting("data_tests") or entry.setting("tests")).items():
            yield from self._test(test, subject, NOTHING)
        for column in entry.columns():
            for test in column.first("data_tests", "tests").items():
                yield from self._test(test, subject, column)

    def _test(self, test: Node, subject: Reference, column: Node) -> Iterator[Job]:
        body = test if test["test_name"] else next(iter(test.members()), NOTHING)
        kind = test.text or test["test_name"].text or (body.key if body.keys else "")
        given = {
            m.key: m for part in (body, body["arguments"], body["config"]) for m in part.members()
        }
        if given.get("enabled", NOTHING).flag is False:
            return
        other = next((given[key] for key in _OTHER_TABLE if key in given), NOTHING)
        if column:
            given.pop("expression", None)  # There it is only the end of a condition.
        theirs = [given[key] for key in _OTHER_COLUMNS if key in given and other]
        own = [node for key, node in given.items() if key in _OWN_COLUMNS]
        uses = _uses([node for node in own if not (other and node.key == "field")])
        if column["name"]:
            name = column["name"]
            is_name = column["quote"].flag or "(" not in name.text
            uses.insert(
                0, Name(name.text.strip('`"'), name.at) if is_name else Sql(name.text, name.at)
            )

        steps = self._reads(subject, test, uses)
        if not uses and not any(word in kind for word in _COUNTS_ROWS):
            steps.append(Opaque(test.label, test.at, "", [test.label], UNKNOWN_TEST))
        if other and (reference := self._library.reference_in(other)):
            steps += self._reads(reference, other, _uses(theirs))
        tested = ".".join(filter(None, (subject.names[-1], column["name"].text)))
        yield self._job(f"{kind} test of {tested}", test, steps)

    def _exposure(self, entry: Entry) -> Iterator[Job]:
        steps: list[Step] = []
        for node in entry.node["depends_on"].items():
            if reference := self._library.reference_in(node):
                steps += self._reads(reference, node, ())
                steps.append(Opaque(node.label, node.at, "", [node.label], EXPOSED))
        yield self._job(f"exposure {entry.name}", entry.node, steps)

    def _unit_test(self, entry: Entry) -> Iterator[Job]:
        node = entry.node
        versions = [found.entry.version for found in self._library.named(node["model"].text)]
        tested = Reference("ref", (node["model"].text,), "", 0)
        expected = _fixture_columns(node["expect"]) if not any(versions) else []
        steps = self._reads(tested, node["model"], expected)
        for given in node["given"].items():
            reference = self._library.reference_in(given["input"])
            if reference and reference.kind != "this":
                steps += self._reads(reference, given["input"], _fixture_columns(given))
        yield self._job(f"unit test {entry.name}", node, steps)

    def _semantic_model(self, entry: Entry) -> Iterator[Job]:
        node = entry.node
        if reference := self._library.reference_in(node["model"]):
            parts = (i for key in ("entities", "dimensions", "measures") for i in node[key].items())
            uses = _uses([part.first("expr", "name") for part in parts])
            steps = self._reads(reference, node["model"], uses)
            yield self._job(f"semantic model {entry.name}", node, steps)

    def _reads(self, table: Reference, node: Node, uses: Sequence[Name | Sql]) -> list[Step]:
        names = self._naming.asked(self._library.project, table, node.path)
        label = node.label
        return [
            *read_steps(names, label, node.at, label),
            Transform(label, node.at, "", label, uses=uses),
        ]

    def _job(self, name: str, node: Node, steps: list[Step]) -> Job:
        return Job(name, node.path, steps, dialect=self._library.dialect, observer=True)


def _uses(nodes: list[Node]) -> list[Name | Sql]:
    return [Sql(item.text, item.at) for node in nodes for item in node.items() if item.text]


def _fixture_columns(fixture: Node) -> list[Name | Sql]:
    rows = fixture["rows"]
    if fixture["format"].word == "csv":
        header = rows.text.strip().partition("\n")[0].split(",")
        return [Name(name.strip(), rows.at._replace(word=name.strip())) for name in header if name]
    return [Name(cell.key, cell.at) for row in rows.items() for cell in row.members()]
