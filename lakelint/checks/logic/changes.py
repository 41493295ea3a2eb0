"""The logic changes of a comparison, each listed where it is made, with what it reaches."""

from collections import defaultdict
from collections.abc import Iterator

from lakelint.checks.compile.findings import reached
from lakelint.checks.context import Context
from lakelint.checks.logic.differences import LogicDifference, changed_keys, edited_differences
from lakelint.checks.logic.reach import Aspect, Part
from lakelint.checks.logic.reached import described, reached_by
from lakelint.findings.logic import Effect, LogicChange, LogicKind, Risk
from lakelint.graph.comparison import Comparison
from lakelint.graph.graph import Graph
from lakelint.model.jobs import Job
from lakelint.model.sql_text import place_of
from lakelint.model.tables import DatabaseTable, IntermediateTable, Table


def logic_changes(comparison: Comparison, context: Context) -> list[LogicChange]:
    every = edited_differences(comparison)
    found = [each for each in every if each.rows or each.values]
    wanted = set(reached(context, {each.after.at.path for each in found}))
    # Several projects may build one file, and it is one change in all of them.
    starts: dict[LogicChange, list[Part]] = defaultdict(list)
    for each in found:
        if each.after.at.path in wanted and is_listed(each.after, context):
            for part, change in _changes(each, context):
                starts[change].append(part)
    reaches = reached_by(comparison.head, list(starts.values()), every)
    listed = (change._replace(reaches=own) for change, own in zip(starts, reaches, strict=True))
    return sorted(listed, key=lambda change: (change.span, change.column or ""))


def is_listed(table: Table, context: Context) -> bool:
    """Whether a report tells of the edits to a table's logic."""
    is_built = not isinstance(table, (IntermediateTable, DatabaseTable))
    return is_built and not context.options.excludes(table.at.path)


def _changes(difference: LogicDifference, context: Context) -> Iterator[tuple[Part, LogicChange]]:
    from lakelint.checks.logic.parsing import is_garbled

    comparison = context.comparison
    table, base, head = difference.after, comparison.base, comparison.head
    assert difference.before
    old, new = base.catalog.writer[difference.before], head.catalog.writer[table]
    if is_garbled(base, old, head, new) or is_garbled(head, new, base, old):
        return  # There is no logic to compare. The summary gives the edited lines.
    from lakelint.checks.logic.edits import LogicEdits
    from lakelint.checks.logic.moved_logic import moved_upstream, with_moved_reads

    edits = LogicEdits(base, old, head, new)
    if not edits.is_reworded:
        return  # Only the job's inputs differ, which is listed where they are made.
    cause = cause_of(old, new, comparison)
    output, had = head.output(table), base.schema(difference.before).columns
    parts = [Part(table, Aspect.ROWS)] if difference.rows else []
    moved = moved_upstream(edits, difference.values, new, head)
    for part in (*parts, *(Part(table, Aspect.VALUES, key) for key in difference.values)):
        key, is_rows = part.key, part.aspect is Aspect.ROWS
        edit = edits.of_rows() if is_rows else edits.of_column(key)
        effects, rewrites = edit.effects, edit.rewrites
        # A new input or join changes the logic of the columns that come through it.
        if difference.rows and not (is_rows or rewrites):
            continue
        field, column = output.fields.get(key), output.schema.columns.get(key)
        span = context.documents.locate(place_of(edit.at or (field.at if field else table.at)))
        if not is_rows and column and key not in had and not any(r.before for r in rewrites):
            effects = (effects[0]._replace(risk=Risk.ADDITION),)  # A star may have given it.
        elif not is_rows and key in moved:
            effects = (moved[key],)
        elif difference.rows and not is_rows and (union := edits.union_behind(rewrites)):
            effects = (union._replace(edits=tuple(rewrites)),)
        effects = tuple(with_moved_reads(effect, new, head) for effect in effects)
        if not cause and any(r.before != r.after for r in rewrites):
            effects = tuple(map(_without_unchanged_tags, effects))
        name = None if is_rows else column.name if column else key
        kind = LogicKind.ROWS if is_rows else LogicKind.VALUES
        is_explained = new.path in context.changed and all(a != b for a, b in rewrites)
        why, own = "" if is_explained else cause, (described(head, table),)
        every = tuple(dict.fromkeys(each for effect in effects for each in effect.edits))
        yield part, LogicChange(table.label, span, kind, name, effects, own, why, edits=every)


def _without_unchanged_tags(effect: Effect) -> Effect:
    """If no macro or variable changed, a tag differs only through the edits beside it."""
    return effect._replace(edits=tuple(each for each in effect.edits if each.before != each.after))


def cause_of(old: Job, new: Job, comparison: Comparison) -> str:
    """The names of a template's changed macros and variables. Their values are never shown."""
    if not (old.definition and new.definition):
        return ""
    before = {**old.definition.templates, **_set_in(old, comparison.base)}
    after = {**new.definition.templates, **_set_in(new, comparison.head)}
    changed = changed_keys(before, after)
    # If a macro now calls another, the caller is the cause, and not the one that it calls.
    return ", ".join([key for key in changed if key in before and key in after] or changed)


def _set_in(job: Job, graph: Graph) -> dict[str, str]:
    from lakelint.checks.written import set_statements

    statements = set_statements(graph.revision.documents[job.path].text)
    return {f"set {name}": text for name, text in statements.items()}
