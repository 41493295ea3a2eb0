"""The generic tests that a properties file puts on a model or a source."""

import re
from collections.abc import Iterator
from functools import cached_property
from posixpath import relpath

from lakelint.documents.node import NOTHING, Node
from lakelint.documents.places import Malformed
from lakelint.formats.dbt.config import Config, asks_a_variable
from lakelint.formats.dbt.definitions import as_selector, definition_of_test, without_labels
from lakelint.formats.dbt.other_runs import ruled_out
from lakelint.formats.dbt.package import Package, query
from lakelint.formats.dbt.properties import Entry
from lakelint.formats.dbt.refused_tests import (
    DBTS_OWN,
    OF_ANY_TEST,
    refusals,
    whole_condition_on_column,
)
from lakelint.formats.dbt.releases import needs_utils
from lakelint.formats.dbt.templates.references import Expansion, TableCall, as_template
from lakelint.formats.dbt.test_arguments import (
    PASS_WITHOUT_COLUMN,
    VALUES,
    is_of_known_package,
    kind_and_arguments,
    sql_arguments,
)
from lakelint.model.diagnostics import Code, Diagnostic
from lakelint.model.jobs import Definition, Job, Role
from lakelint.model.severity import Severity
from lakelint.model.sql_text import COLUMNS_OF, Name, Piece, Sql, columns_or_sql, generated
from lakelint.model.steps import Opaque, Query, Read, Step, Transform

PASSES_ANYWAY = "the test passes, and checks nothing, if its column is missing"
UNKNOWN_TEST = "a custom test may read any column of its model"

_IS_NAME = re.compile(r"[\w .]+").fullmatch  # Otherwise dbt pastes it in as an expression.
_SETTINGS = (
    "name",
    "test_name",
    "description",
    "config",
    "arguments",
    "severity",
    "tags",
    "enabled",
)
_NOT_IN_NAME = OF_ANY_TEST - {"column_name"}  # dbt names a test by its arguments alone.


def tests_of(package: Package, entry: Entry, subject: TableCall) -> Iterator[Job]:
    tests = [(test, NOTHING) for test in entry.tests()]
    tests += [
        (t, column)
        for column in entry.columns()
        for t in column.first("data_tests", "tests").items()
    ]
    if not tests:
        return
    project = package.project
    # dbt takes off one folder, even if the model path has more.
    route = relpath(entry.node.path, project.folder or ".").split("/")[1:-1]
    of_folder = Config(package.root, project, "tests", route, ())
    seen = set()
    for node, column in tests:
        test = _Test(package, node, subject, column)
        inherited = of_folder
        if of_folder.has_deeper_layers:
            inherited = Config(package.root, project, "tests", [*route, test.full_name], ())
        enabled = test.given.get("enabled", inherited["enabled"])
        if inherited.is_disabled_by_root:
            enabled = inherited["enabled"]
        elif "enabled" not in test.given and test.disables_itself:
            continue
        if inherited.flag_on_all_targets(enabled) is not False:
            written = (column["name"].text, repr(node.value))
            yield test.job(inherited, is_repeat=written in seen)
            seen.add(written)
        elif asks_a_variable(enabled):
            yield ruled_out(test.job(inherited, is_repeat=False))


class _Test:
    def __init__(self, package: Package, node: Node, subject: TableCall, column: Node) -> None:
        self._package = package
        self._node = node
        self._subject = subject
        self._column = column
        self._kind, self._body, self.given = kind_and_arguments(node)

    @property
    def full_name(self) -> str:
        """What dbt calls the test, such as `not_null_orders_id`."""
        if self._body["name"]:
            return self._body["name"].text
        subject, (owner, _, kind) = self._subject, self._kind.rpartition(".")
        written = self._body.mapping | self._body["arguments"].mapping
        arguments = {str(k): v for k, v in written.items() if k not in _NOT_IN_NAME}
        if name := self._column["name"].text:
            arguments["column_name"] = f'"{name}"' if self._column["quote"].flag else name
        values = (Node(arguments[key], "") for key in sorted(arguments))
        flat = (each.value for v in values for each in v.members() or v.items() or [v])
        words = [owner, "source" if subject.kind == "source" else "", kind, *subject.names]
        words.append(f"v{subject.version}" if subject.version else "")
        ending = "__".join(re.sub(r"\W+", "_", str(each), flags=re.ASCII) for each in flat)
        return f"{'_'.join(filter(None, words))}_{ending}"

    @property
    def disables_itself(self) -> bool:
        """Whether the test's macro says `config(enabled=false)`, whatever the variables."""
        found = self._expansion
        return found is not None and found.config.get("enabled") is False and not found.variables

    @cached_property
    def _expansion(self) -> Expansion | None:
        package = self._package
        # Many real tests of the known packages ask the warehouse, so their arguments tell more.
        is_installed = package.macros.is_installed(self._kind.partition(".")[0])
        is_known = self._kind in DBTS_OWN or (is_installed and is_of_known_package(self._kind))
        return None if is_known else self._own_body()

    def job(self, inherited: Config, *, is_repeat: bool) -> Job:
        package, node = self._package, self._node
        reads = package.naming.own_read(self._subject, node.label, node.at, "model")
        is_lenient = self._kind in PASS_WITHOUT_COLUMN
        steps: list[Step] = [r._replace(doubt=PASSES_ANYWAY) if is_lenient else r for r in reads]
        if inherited["where"] and not self.given.get("where"):
            steps += self._uses("model", [inherited["where"]])
        body = self._expansion
        if body is None:
            steps += self._by_arguments()
        else:
            steps += [
                *self._uses("model", [self.given.get("where", NOTHING)]),
                *self._run(body, node),
            ]
        tested = ".".join(filter(None, (self._subject.names[-1], self._column["name"].text)))
        name = f"{self._kind} test of {tested}"
        faults = list(refusals(package, node, self._kind, self._body))
        faults += package.refused_calls(body, node.at) if body else ()
        if body is None:
            column = self.given.get("column_name", self._column["name"]).text
            expression = self.given.get("expression", NOTHING)
            faults += whole_condition_on_column(self._kind, column, expression)
        if is_repeat:
            faults.append(
                Diagnostic(Code.DEFINED_TWICE, node.at, f"the {name} is listed twice", name)
            )
        job = package.job(name, node.path, steps, (), faults, role=Role.TEST)
        job.definition = self._definition(inherited)
        return job

    def _definition(self, inherited: Config) -> Definition:
        subject = self._subject
        given = without_labels(
            {
                key: each.value
                for key, each in self.given.items()
                if key not in ("config", "arguments")
            }
        )
        source = (
            f"source:{as_selector('.'.join(subject.names))}" if subject.kind == "source" else ""
        )
        written = [subject[:3], given]
        return definition_of_test(self._package, written, inherited, source, self._kind)

    def _own_body(self) -> Expansion | None:
        """What the test runs, if the repository defines it."""
        from lakelint.formats.dbt.templates.expansion import expand_test

        package = self._package
        owner, dot, name = self._kind.rpartition(".")
        given = {key: each.value for key, each in self.given.items() if key not in _SETTINGS}
        if column := self._column["name"].text:
            given["column_name"] = (
                f"{{{{ adapter.quote({column!r}) }}}}" if self._column["quote"].flag else column
            )
        try:
            return expand_test(
                f"{owner}{dot}test_{name}",
                self._subject,
                given,
                package.macros,
                package.project.name,
            )
        except Malformed:
            return None

    def _run(self, expansion: Expansion, node: Node) -> Iterator[Step]:
        reads = self._package.reads(expansion, node.at, self._subject, Severity.WARNING)
        yield from map(_failing_on_removal, reads)
        if expansion.queries:
            yield query(expansion.queries, expansion, node.at, "")._replace(node=node.label)
        yield from self._package.side_steps(expansion, node.at)

    def _by_arguments(self) -> Iterator[Step]:
        package, node, name = self._package, self._node, self._column["name"]
        own, other, theirs, needs_no_column = sql_arguments(self._kind, self.given, name)
        if name.text and "{" not in name.text:
            is_quoted = self._column["quote"].flag or name.text[0] in '`"' or _IS_NAME(name.text)
            use = Name(name.text.strip('`"'), name.at) if is_quoted else Sql(name.text, name.at)
            step = Transform(node.label, node.at, "", "model", uses=[use])
            yield step._replace(proves_faults=self._kind not in PASS_WITHOUT_COLUMN)
        yield from self._uses("model", own)
        if not (name or own or needs_no_column):
            yield Opaque(node.label, node.at, "", ["model"], UNKNOWN_TEST)
        if reference := package.reference_in(other):
            reads = package.naming.reads(
                reference, other.label, other.at, "other", Severity.WARNING
            )
            yield from map(_failing_on_removal, reads)
            yield from self._uses("other", theirs, other.label)
            if self._kind == "dbt_utils.equality" and not self.given.get("compare_columns"):
                yield from self._same_columns(other)

    def _same_columns(self, other: Node) -> Iterator[Step]:
        """`equality` selects the tested table's columns from the other table.

        Since dbt_utils 1.2, it also refuses any further column there.
        """
        left_out = self.given.get("exclude_columns", NOTHING).texts()
        if not all(map(_IS_NAME, left_out)):
            return
        options = ", ".join(f"'{each}'" for each in ("", "", "", *left_out))
        pairs = [("model", "other")]
        if needs_utils(self._package.root.project, "1.2.0"):
            pairs.append(("other", "model"))
        for listed, read in pairs:
            text = f"select {COLUMNS_OF}((select * from t.{listed}), {options}) from t.{read}"
            relations = {"t.model": "model", "t.other": "other"}
            yield Query(other.label, other.at, "", generated(text, other.at), relations)

    def _is_plain_sql(self, argument: Node) -> bool:
        """Otherwise a macro of the project may give the text another meaning."""
        package = self._package
        if argument.keys[-1:] in (("where",), ("+where",)):
            return not package.macros.macro("get_where_subquery", package.project.name)
        is_known = self._kind in DBTS_OWN or is_of_known_package(self._kind)
        return is_known and self._kind not in PASS_WITHOUT_COLUMN

    def _uses(self, relation: str, arguments: list[Node], label: str = "") -> Iterator[Step]:
        for argument in arguments:
            is_known = self._is_plain_sql(argument)
            # On a column, the expression is only the end of a condition.
            has_column = self._column["name"] or self.given.get("column_name")
            is_tail = argument.keys[-1:] == ("expression",) and has_column
            start = "null " if is_tail else ""
            for item in (item for item in argument.items() if item.text):
                text = as_template(item.text)
                if "{" not in text and "select" not in item.word:
                    pieces = (
                        Piece(0, -1, False),
                        Piece(len(start), 0, True, Name(item.text, item.at)),
                    )
                    sql = Sql(start + item.text, item.at, pieces if start else ())
                    # A value that is one word may be a constant, such as `current_date`.
                    uses = [sql] if argument.key in VALUES else columns_or_sql(sql)
                    step = Transform(label or self._node.label, item.at, "", relation, uses=uses)
                    yield step._replace(proves_faults=is_known)
                elif relation == "model":
                    template = f"select {start}{text}\nfrom {{{{ this }}}}"
                    faults = len(self._package.faults)
                    expansion = self._package.expand(template, item.at, self._subject.names[-1])
                    del self._package.faults[faults:]
                    expansion.needs_override |= not is_known
                    yield from self._run(expansion, item)


def _failing_on_removal(read: Read) -> Read:
    """A first parse skips a test whose model is missing. dbt fails if it parsed it before."""
    return read._replace(dependency=read.dependency._replace(outlives_removal=False))
