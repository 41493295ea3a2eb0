"""Finds the keys that could be proven at the base and cannot at the head, and the edit to blame."""

from collections.abc import Iterator, Sequence
from functools import partial

from lakelint.checks.breaking.catalogue import DUPLICATE_ROWS
from lakelint.checks.compile.findings import reached
from lakelint.checks.context import Context
from lakelint.checks.keys.declared import declared_keys
from lakelint.checks.keys.edits import KeyedEdit
from lakelint.checks.keys.tables import Grains
from lakelint.checks.rules import Problem, check_contained
from lakelint.checks.written import as_written, masked_file
from lakelint.documents import Documents
from lakelint.findings import Finding
from lakelint.model.sql_text import Excerpt, place_of, without_stand_ins
from lakelint.model.tables import Table
from lakelint.sql.keys.grains import Repeater, RepeatKind

_LONGEST = 60  # Of an expression in a message.
_OR_DECLARE = "or declare the model's new key"
_OR_TEST = "if the data rules that out, say so with a `unique` test on {table}"
# The reason, and the advice.
_WORDING = {
    RepeatKind.TABLE: (
        "{table} may have several rows for it",
        f"keep one row for each key, {_OR_DECLARE}; {_OR_TEST}",
    ),
    RepeatKind.JOIN: (
        "the join to {table} may match several rows",
        f"join on a whole key of {{table}}, or aggregate it first; {_OR_TEST}",
    ),
    RepeatKind.UNNEST: (
        "each element of the array now gives a row",
        f"aggregate the elements, {_OR_DECLARE}",
    ),
    RepeatKind.UNION: (
        "both sides of the union may have it",
        f"keep one row for each key after the union, {_OR_DECLARE}",
    ),
    RepeatKind.GROUPING: (
        "rows are also grouped by `{sql}`",
        f"aggregate `{{sql}}` instead, {_OR_DECLARE}",
    ),
    RepeatKind.PARTITION: (
        "a row is also kept for each `{sql}`",
        f"partition by the key alone, {_OR_DECLARE}",
    ),
    RepeatKind.DISTINCT: (
        "DISTINCT also keeps a row for each `{sql}`",
        f"pick one `{{sql}}` for each key, {_OR_DECLARE}",
    ),
}


def lost_keys(context: Context, edits: Sequence[KeyedEdit]) -> list[Finding]:
    base = Grains(context.base_graph)
    head = Grains(context.graph, {table for edit in edits for table in edit.keyless})
    wanted = set(reached(context, {edit.after.at.path for edit in edits}))
    findings = {
        finding.span: finding
        for edit in edits
        if edit.after.at.path in wanted
        for finding in check_contained(edit.after.at.path, partial(_findings, base, head, edit))
    }
    return list(findings.values())


def _findings(base: Grains, head: Grains, edit: KeyedEdit) -> list[Finding]:
    try:
        problems = [each for pair in edit.keyed[::-1] for each in _lost(base, head, edit, *pair)]
    except RecursionError:  # The proof is longer than the stack allows, so there is none.
        return []
    return [DUPLICATE_ROWS.finding(each, head.graph.revision.documents) for each in problems]


def _lost(base: Grains, head: Grains, edit: KeyedEdit, old: Table, new: Table) -> Iterator[Problem]:
    before, after = base.query_of(old), head.query_of(new)
    edited = before if old is edit.before else base.query_of(edit.before)
    if not (before and after and edited):
        return
    for key, declared_at in declared_keys(head.graph, new).items():
        former = frozenset(_former_name(name, base, old, head, new) for name in key)
        if not all((*map(before.grain.may_have, former), *map(after.grain.may_have, key))):
            continue
        closure = after.grain.of_key(key)
        causes = [c for c in closure.repeaters if place_of(c.at).path == edit.after.at.path]
        if closure.is_one_row or not (closure.is_understood and causes):
            continue
        if before.grain.of_key(former).is_one_row:
            cause = _blamed(causes, edited.repeaters)
            names = ", ".join(f"`{name}`" for name in sorted(key))
            subject = f"({names})" if len(key) > 1 else names
            sql = _sql(cause, head.graph.revision.documents)
            words = {"table": without_stand_ins(cause.label) or "the subquery", "sql": sql}
            reason, advice = (text.format(**words) for text in _WORDING[cause.kind])
            message = f"{new.label} may now have several rows for one {subject}: {reason}"
            related = ((declared_at, "the key is declared here"),)
            yield Problem(place_of(cause.at), message, advice, related=related)


def _former_name(name: str, base: Grains, old: Table, head: Grains, new: Table) -> str:
    """What the base called a column, if the change also renames it."""
    before, fingerprint = base.graph.output(old), head.graph.output(new).fingerprint(name)
    alike = (key for key in before.schema.columns if before.fingerprint(key) == fingerprint)
    return name if name in before.schema.columns else next(alike, name)


def _blamed(causes: Sequence[Repeater], at_base: Sequence[Repeater]) -> Repeater:
    """The first cause that the change wrote. If it only took something away, the first join."""
    known = set(map(_identity, at_base))
    return min(causes, key=lambda c: (_identity(c) in known, c.kind is RepeatKind.TABLE))


def _identity(repeater: Repeater) -> tuple[RepeatKind, str]:
    return repeater.kind, without_stand_ins(repeater.node.unalias().sql(comments=False)).lower()


def _sql(repeater: Repeater, documents: Documents) -> str:
    """The expression or its alias. Only its start, if it has a secret or what a template gave."""
    node, at = repeater.node, repeater.at
    shown = masked_file(documents[place_of(at).path].text, documents).lower()
    leaves = [node.alias] if node.alias else [each.this for each in node.walk()]
    if any(isinstance(leaf, str) and leaf.lower() not in shown for leaf in leaves):
        return f"{as_written(at, documents) if isinstance(at, Excerpt) else ''}..."
    text = without_stand_ins(node.alias or node.sql(comments=False, normalize_functions="lower"))
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}..."
