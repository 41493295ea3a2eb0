"""The jobs of a view: one for its table, and one for each field."""

import re
from collections.abc import Iterator

from lakelint.formats.fields.steps import Names, ReferenceTarget, Steps
from lakelint.formats.fields.tables import Rows, handed_on, rows_handed_on, table_of
from lakelint.formats.lookml.blocks import LookmlBlock
from lakelint.formats.lookml.definitions import Definitions, LookmlDefinition
from lakelint.formats.lookml.derived_tables import derive
from lakelint.formats.lookml.liquid import fields_shown, with_parameters
from lakelint.formats.lookml.references import REFERENCE, target_of, use_field
from lakelint.model.jobs import Job
from lakelint.model.sql_text import Name

UNKNOWN_PARENT = "it inherits fields from a view that is not in the project"
UNKNOWN_SQL = "its SQL may come from a view that is not in the project"

_KINDS = ("dimension", "dimension_group", "measure", "filter")
_MADE_FROM = (
    *("filters", "list_field", "start_location_field", "end_location_field"),
    *("based_on", "based_on_time"),
)
_QUERIED_WITH = ("order_by_field", "required_fields")  # Looker selects these beside the field.
_WITHOUT_COLUMN = ("count", "list", "distance", "period_over_period")
_IS_SUBQUERY = re.compile(r"(?i)[\s(]+(?:select|with)\b").match
_TIMEFRAMES = """raw time time_of_day hour hour_of_day minute second date week day_of_week
    day_of_week_index month month_num month_name day_of_month quarter quarter_of_year year
    day_of_year week_of_year fiscal_month_num fiscal_quarter fiscal_quarter_of_year fiscal_year"""
_INTERVALS = "second minute hour day week month quarter year"


class LookmlView:
    def __init__(self, definitions: Definitions, view: LookmlDefinition) -> None:
        self._definitions = definitions
        self._view = view
        self._label = f"view {view.name}"
        self._rows = rows = definitions.rows(view)
        target = target_of(definitions, rows, self._field)
        own = [(view.name, rows)]
        self._names = Names(REFERENCE, target, self._aliased, own, namespace=definitions.namespace)
        self._parameters = {
            f"{qualifier}{parameter.name.text}".lower(): parameter
            for parameter in view.block.blocks("parameter")
            for qualifier in ("", f"{view.name}.")
        }

    def jobs(self) -> Iterator[Job]:
        yield self._table_job()
        view, definitions = self._view, self._definitions
        # A view cannot shed the fields that it inherits. In no explore, they never run.
        is_only_a_table = view.block.values("extends") and definitions.is_only_a_table(view)
        for kind in _KINDS:
            own = definitions.own_fields(view, kind) if is_only_a_table else None
            for field in view.block.blocks(kind):
                yield self._field_job(kind, field, may_run=own is None or field.name.text in own)
                if others := [*field.values(*_QUERIED_WITH), *fields_shown(field)]:
                    yield self._display_job(field, others)

    def _display_job(self, field: LookmlBlock, others: list[Name]) -> Job:
        """The fields that Looker selects beside a field. They are no part of its value."""
        steps = Steps(self._names, field.name.at, "display")
        for other in others:
            if other.text.rpartition(".")[2] != field.name.text:
                use_field(steps, self._field, other)
        return steps.job(f"display of {self._view.name}.{field.name.text}", self._view.path)

    def _field(self, qualifier: str, name: str) -> ReferenceTarget:
        view = self._view
        if qualifier not in ("", view.name.lower()):
            return self._definitions.field(qualifier, name, may_be_alias=True)
        own = handed_on(view.path, view.name, name)
        return ReferenceTarget(rows_handed_on(own, view.block.name.at), name)

    def _aliased(self, alias: str) -> Rows | None:
        if alias == self._view.name.lower():
            return self._rows
        return self._definitions.table(alias).rows if self._definitions.has_view(alias) else None

    def _table_job(self) -> Job:
        view, definitions = self._view, self._definitions
        written = definitions.table_name(view)
        at = written.at if written else view.block.name.at
        own = handed_on(view.path, view.name)
        is_derived = any(read.table == own for read in self._rows)
        steps = Steps(self._names._replace(own=()), at, "sql_table_name")
        if written and is_derived:
            is_whole = bool(_IS_SUBQUERY(written.text))  # UNNEST reads the view before it.
            steps.query(written, before="select * from ", is_whole=is_whole)
        elif written:
            steps.only_rows(self._rows)
        for derived in view.block.blocks("derived_table"):
            steps.node = "derived_table"
            derive(steps, definitions, derived)
        if view.unknown and not is_derived:
            steps.node = "extends"
            steps.unknown(self._rows, view.unknown.at, UNKNOWN_PARENT)
        return steps.job(self._label, view.path, table_of(self._label, [own], at))

    def _field_job(self, kind: str, field: LookmlBlock, *, may_run: bool) -> Job:
        view, name = self._view, field.name
        names = self._names if may_run else self._names._replace(proves_faults=False)
        steps = Steps(names, name.at, "sql")
        own = [each for block in field.nested() for each in block.sql()]
        has_sql = any(key != "sql_distinct_key" for key, _ in own)
        if not has_sql and kind != "filter" and _reads_its_name(kind, field):
            rows = [read._replace(doubt=UNKNOWN_SQL) for read in self._rows]
            steps.column(rows if view.unknown else self._rows, name)
        for _, value in own:
            sql, chosen = with_parameters(self._definitions.with_constants(value), self._parameters)
            steps.expression(sql)
            for column in chosen:
                steps.column(self._rows, column, is_certain=False)
        for expression in field.values("expression"):
            steps.references(expression)
        filtered = (each for block in field.blocks("filters") for each in block.values("field"))
        for other in (*field.values(*_MADE_FROM), *filtered):
            use_field(steps, self._field, other)
        spellings = (name, *field.values("alias"))
        columns = [column for each in spellings for column in _given_by(kind, each.text, field)]
        steps.assign(Name(column, name.at) for column in columns)
        given = [handed_on(view.path, view.name, column) for column in columns]
        table = table_of(self._label, given, name.at)
        return steps.job(f"{kind} {view.name}.{name.text}", view.path, table)


def _reads_its_name(kind: str, field: LookmlBlock) -> bool:
    type = field.text("type") or ("count" if kind == "measure" else "string")
    return type not in _WITHOUT_COLUMN and not field.values("expression")


def _given_by(kind: str, name: str, field: LookmlBlock) -> list[str]:
    if kind != "dimension_group" and field.text("type") != "time":
        return [name]
    if field.text("type") == "duration":
        intervals = [each.text for each in field.values("intervals")] or _INTERVALS.split()
        return [f"{interval}s_{name}" for interval in intervals]
    timeframes = [each.text for each in field.values("timeframes")] or _TIMEFRAMES.split()
    return [f"{name}_{timeframe}" for timeframe in dict.fromkeys([*timeframes, "raw"])]
