"""Works out what is to be renamed, has the edits made and proven, and gives the plan."""

import re
from collections.abc import Iterable, Sequence

from lakelint.checks.breaking.targets import find_table
from lakelint.checks.context import Context
from lakelint.documents import YAML_SUFFIXES
from lakelint.documents.schema import closest, did_you_mean
from lakelint.errors import CannotRun
from lakelint.findings.renaming import RenamedTable, RenamePlan
from lakelint.formats.dbt.project import file_named
from lakelint.graph.edges import WHOLE_TABLE
from lakelint.graph.graph import Graph
from lakelint.graph.walk import Visit
from lakelint.model.steps import Lookup
from lakelint.model.tables import IntermediateTable, SourceTable, Table, kept_rows_of
from lakelint.renaming import unread
from lakelint.renaming.column_proof import ColumnProof
from lakelint.renaming.columns import ColumnRename
from lakelint.renaming.dbt_columns import resources_of
from lakelint.renaming.draft import RenameDraft
from lakelint.renaming.half_done import GraphBeforeRename, already_renamed
from lakelint.renaming.spelling import NameChange
from lakelint.renaming.tables import TableRename
from lakelint.sql.quoting import IS_PLAIN
from lakelint.sql.schemas import Presence
from lakelint.tree.external import is_external

MAX_ATTEMPTS = 12

_KEEPS_ROWS = "it keeps its rows between runs, so it needs a full refresh"
_KEEPS_HISTORY = "it keeps history, which a full refresh would lose: rename the {} in the warehouse"
_SEED = "a seed's table keeps its columns, so it needs a full refresh"


def plan_rename(context: Context, target: str, new: str, *, through: bool) -> RenamePlan:
    if not IS_PLAIN(new):
        raise CannotRun(
            f"the new name must be letters, digits and underscores, with no table: {new}"
        )
    graph = context.graph
    successors = [t for t in _called(new, graph) if t.outlives_job] if IS_PLAIN(target) else []
    is_moved = successors and not any(each.outlives_job for each in _called(target, graph))
    if is_moved:
        _require_gone(target, successors, graph)
        plan = _rename_table(context, successors, NameChange(target, new), is_done=True)
        if plan.edits:
            return plan
    tables, path = find_table(target, graph)
    tables = _built_first(tables, graph)
    require_ours(tables[0])
    if len(path) > 1:
        raise CannotRun(
            f"{target} is a member of a struct; only a column or a table can be renamed"
        )
    if path:
        return _rename_column(context, tables, NameChange(target.rpartition(".")[2], new), through)
    if tables[0].outlives_job and re.search(r"\.v[\d.]+$", target):
        raise CannotRun(f"{target} is one version of a model; name the model to rename them all")
    name = tables[0].names[0]
    if name.space == "path":
        raise CannotRun(f"{tables[0].label} is a file; only its columns can be renamed")
    if tables[0].outlives_job:
        versions = graph.catalog.namesakes(name)
        tables = [
            t
            for t in versions
            if t.outlives_job
            and t.names[0].parts[0] == name.parts[0]
            and t.names[0].last == name.last
        ]
    alike = (each for each in _called(new, graph) if each.outlives_job == tables[0].outlives_job)
    if taken := [each for each in alike if each not in tables]:
        raise CannotRun(f"{taken[0].label} exists already, in {taken[0].at.path}")
    if tables[0].outlives_job:
        _require_free_of_packages(new, tables[0], graph)
    return _rename_table(context, tables, NameChange(name.last, new), is_done=False)


def _require_free_of_packages(name: str, table: Table, graph: Graph) -> None:
    """A model of a package that is not installed is known only from the `ref`s to it."""
    project, catalog = graph.catalog.writer[table].project, graph.catalog
    units = catalog.with_words([name.lower()]) if project and project.packages else ()
    for job in (job for unit in units for job in catalog.reading(unit).jobs):
        for read in graph.reads(job) if job.project == project else ():
            is_named = read.node == "ref" and read.table.last.lower() == name.lower()
            if is_named and not graph.find(read, job).tables:
                raise CannotRun(
                    f"{job.path} refers to a model called {name}, which a package may give; "
                    "choose another name, or run `dbt deps` so that lakelint can tell"
                )


def _called(name: str, graph: Graph) -> list[Table]:
    try:
        tables, path = find_table(name, graph)
    except CannotRun:
        return []
    return [table for table in tables if not path and not isinstance(table, SourceTable)]


def _require_gone(name: str, successors: Sequence[Table], graph: Graph) -> None:
    """Refuses to give the readers of a disabled model or seed to another table."""
    for resource in (each for table in successors for each in resources_of(graph, table)):
        for kind in ("models", "seeds"):
            if path := file_named(graph.revision, resource.package.project.folder, kind, name):
                raise CannotRun(f"{successors[0].label} exists already, and so does {path}")


def _built_first(tables: list[Table], graph: Graph) -> list[Table]:
    """The table that a job builds, if `tables` are only a contract for it."""
    job = graph.catalog.writer[tables[0]]
    reads = [r for r in graph.reads(job) if r.lookup is Lookup.BUILT and r.at == tables[0].at]
    built = [table for read in reads for table in graph.find(read, job).tables]
    siblings = [t for t in job.tables if t.relation is not None and t.outlives_job]
    return built or list(dict.fromkeys([*tables, *siblings]))


def require_ours(table: Table) -> None:
    if isinstance(table, SourceTable):
        raise CannotRun(
            f"{table.label} is loaded by something else, so it is not ours to rename; "
            "give the column an alias in the model that reads it"
        )
    if table.authority.describes_database:
        raise CannotRun(
            f"{table.label} is a database's table, so it is not ours to rename; write a migration"
        )
    if is_external(table.at.path):
        raise CannotRun(f"{table.label} is in an installed package, so it is not ours to rename")


def _rename_column(
    context: Context, owners: list[Table], names: NameChange, through: bool
) -> RenamePlan:
    graph, table, (old, new) = context.graph, owners[0], names
    schema = graph.schema(table)
    has_old, has_new = names.old_key in schema.columns, names.new_key in schema.columns
    may_have_old = schema.others is Presence.UNKNOWN and names.old_key not in schema.excluded
    if names.old_key == names.new_key:
        raise CannotRun(f"`{old}` and `{new}` are the same name, but for any letter case")
    if has_new and (has_old or may_have_old):
        raise CannotRun(f"{table.label} has a column `{new}` already")
    is_snapshot = table.keeps_history and table.outlives_job
    if is_snapshot and names.old_key.startswith("dbt_") and has_old:
        raise CannotRun(f"dbt adds `{old}` itself; rename it in `snapshot_meta_column_names`")
    lacking = (
        f"{table.label} has no column `{old}`{did_you_mean(closest(names.old_key, schema.columns))}"
    )
    if not (has_old or has_new or may_have_old):
        raise CannotRun(lacking)
    done = already_renamed(graph, owners, names) if has_new else set()
    before = GraphBeforeRename(graph, done, names) if done else graph
    rename = ColumnRename(before, owners, names, through=through, done=done)
    for _ in range(MAX_ATTEMPTS):
        rename.edit(draft := RenameDraft(context.documents))
        proof = ColumnProof(rename, graph, draft)
        proof.run()
        if not proof.has_remedies:
            break
    tables = [each for each in rename.renamed if not isinstance(each, IntermediateTable)]
    labels = {each.names[0].last for each in tables}
    unread.note_foreign(context, draft, [Visit(each, (names.old_key,)) for each in tables])
    unread.note_unreadable(context, draft, old, labels)
    patterns = [unread.refs_to(labels), *unread.spelled_out(tables)]
    unread.note_idle_templates(context, draft, old, patterns, rename.sources)
    if not has_old and not draft.obstacles and len(draft.edits()) < 1 + (not has_new):
        raise CannotRun(
            lacking if has_new else f"{table.label} is not known to have a column `{old}`"
        )
    for path in proof.harmed:
        if not path.lower().endswith(YAML_SUFFIXES):
            draft.discard(path)
    return _plan(draft, f"{table.label}.{old}", new, _described(tables, "column"))


def _rename_table(
    context: Context, tables: Sequence[Table], names: NameChange, *, is_done: bool
) -> RenamePlan:
    draft = RenameDraft(context.documents)
    rename = TableRename(context.graph, tables, names, draft, is_done=is_done)
    rename.edit()
    rename.prove()
    if not is_done:
        unread.note_foreign(context, draft, [Visit(each, WHOLE_TABLE) for each in tables])
    unread.note_unreadable(context, draft, names.old, [names.old])
    moved = tables if rename.moves_in_warehouse else []
    if not is_done:
        unread.note_idle_templates(context, draft, names.old, unread.spelled_out(moved), ())
    return _plan(draft, names.old, names.new, _described(moved, "table"))


def _described(tables: Iterable[Table], kind: str) -> list[RenamedTable]:
    found = {}
    for table in tables:
        refresh = _KEEPS_ROWS if kept_rows_of(table).on_removal else ""
        if table.keeps_history:
            refresh = _KEEPS_HISTORY.format(kind)
        elif table.outlives_job and table.relation is None and kind == "column":
            refresh = _SEED
        found[table.label] = RenamedTable(table.label, table.at.path, not table.internal, refresh)
    return list(found.values())


def _plan(draft: RenameDraft, old: str, new: str, tables: list[RenamedTable]) -> RenamePlan:
    lines = {span[:2] for span in draft.obstacles}
    unchecked = {span: why for span, why in draft.unchecked.items() if span[:2] not in lines}
    obstacles = draft.listed(draft.obstacles)
    return RenamePlan(
        old, new, draft.edits(), draft.moves, obstacles, tables, draft.listed(unchecked)
    )
