"""statistics.annotations.yaml: notes on columns, their values, their sources and the grain."""

from functools import partial

from lakelint.checks.prints.annotations.claims import judge_claims
from lakelint.checks.prints.column_predicates import evaluate_on_column
from lakelint.checks.prints.facts import DerivedFrom, FactsOf
from lakelint.checks.prints.invariants import WARNING, Problems, Subject, define, show
from lakelint.checks.prints.predicates import identity
from lakelint.checks.prints.stats.subjects import PrintColumn, Statistics
from lakelint.checks.rules import Problem, RuleProblems, RuleSet

_STALE = "correct the name, or remove the note if what it describes is gone"

UNKNOWN_COLUMN = define(
    "annotations.unknown-column",
    "2.7.1",
    "A note names no column",
    "The key is not in the columns of the table's statistics.yaml, where names are lower case.",
    WARNING,
    _STALE,
)
UNKNOWN_GRAIN_COLUMN = define(
    "annotations.grain-unknown-column",
    "2.7.1",
    "An annotated key names no column",
    "One unknown column makes the whole key void, so readers do not see it.",
    WARNING,
    _STALE,
)
UNKNOWN_SOURCE = define(
    "annotations.unknown-source",
    "2.7.1",
    "derived_from names no column of the print",
    "The source table is not in the manifest, or its statistics have no such column.",
    WARNING,
    _STALE,
)


class ColumnNote(Subject):
    def __init__(self, notes: Subject, column: PrintColumn) -> None:
        super().__init__(notes["columns"][column.name], notes.at("columns", column.name))
        self.label = column.name
        self.column = column


note_rule = RuleSet[ColumnNote](_STALE)


@note_rule(
    "annotations.unknown-value", "A note names no value", WARNING, section="2.7.1", on="values"
)
def noted_values_exist(note: ColumnNote) -> Problems:
    """The column's list of values is complete and lacks this one; 1 and '1' differ. Against a
    truncated list, or a table that was read in part, a note is taken as added knowledge."""
    column = note.column
    if "redacted" in column or column.table.is_scoped or column.get("values_coverage") != 1:
        return
    listed = {identity(entry.get("value")) for entry in column["values"]}
    for index, entry in enumerate(note["values"]):
        if identity(entry["value"]) not in listed:
            text = f"the note is on {column.cell(entry['value'])}, which the column does not hold"
            related = [(column.at("values"), "all of its values")]
            yield note.problem(text, "values", index, "value", related=related)


@note_rule(
    "annotations.value-note-unassertable",
    "A note names a redacted value",
    WARNING,
    section="2.7.1",
    on="values",
    help="remove the note: it publishes a value that the print withholds",
)
def noted_values_are_not_redacted(note: ColumnNote) -> Problems:
    """A redacted column has no literals to check the note against."""
    if note["values"] and note.column.get("redacted"):
        related = [(note.column.at("redacted"), "redacted here")]
        yield note.problem("it has notes on values, but is redacted", "values", related=related)


def judge_column_notes(notes: Subject, table: Statistics) -> RuleProblems:
    related = [(table.at("columns"), "the table's columns")]
    for name in notes["columns"]:
        if name not in table["columns"]:
            text = f"the table has no column {show(name)}"
            yield UNKNOWN_COLUMN, notes.problem(text, "columns", name, related=related)
            continue
        note = ColumnNote(notes, table.column(name))
        yield from note_rule.problems(note)
        yield from judge_claims(note, note.column.place, partial(evaluate_on_column, note.column))
    for index, key in enumerate(notes.get("grain", {}).get("keys", ())):
        for position, name in enumerate(key["columns"]):
            if name not in table["columns"]:
                at = ("grain", "keys", index, "columns", position)
                text = f"the grain names {show(name)}, which is not a column"
                yield UNKNOWN_GRAIN_COLUMN, notes.problem(text, *at, related=related)


def sources_in(notes: Subject) -> list[DerivedFrom]:
    return [
        DerivedFrom(
            notes.at("columns", name, "derived_from", index), source["table"], source["column"]
        )
        for name, note in notes["columns"].items()
        for index, source in enumerate(note.get("derived_from", ()))
    ]


def judge_source(source: DerivedFrom, facts_of: FactsOf) -> RuleProblems:
    facts = facts_of(source.table)
    if facts is None:
        text = f"derived_from names {source.table}, which is not in the manifest"
        yield UNKNOWN_SOURCE, Problem(source.at / "table", text)
    elif facts.columns is not None and source.column not in facts.columns:
        text = f"derived_from names {source.column}, which is not a column of {source.table}"
        related = ((facts.place("statistics") / "columns", "its columns"),)
        yield UNKNOWN_SOURCE, Problem(source.at / "column", text, related=related)
