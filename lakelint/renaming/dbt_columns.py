"""Edits the places of a dbt project that name a column, and that no job's index has as a word.

These are entries in properties files, the arguments of a project's own tests, a seed's header, and
the settings that this adapter or materialization ignores.
"""

import re
from collections.abc import Collection

from lakelint.documents import YAML_SUFFIXES, Span
from lakelint.documents.node import Node
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.properties import Entry
from lakelint.formats.dbt.resources import Resource, resources_in
from lakelint.graph.graph import Graph
from lakelint.model.tables import Table
from lakelint.renaming.declared import add_member, scalars
from lakelint.renaming.draft import RenameDraft, Stretch, word_pattern
from lakelint.renaming.spelling import NameChange, Speller
from lakelint.sql.lexer import TokenKind, blanked

IN_SETTING = "a setting that lakelint does not know has the name"
IN_TEST = "an argument of a test that lakelint does not know has the name"
NAMES_A_DIMENSION = (
    "a semantic model names a dimension or an entity after the column; give it a `name`"
)

OF_COLUMNS = frozenset(
    """unique_key updated_at check_cols merge_update_columns merge_exclude_columns event_time
    incremental_predicates predicates cluster_by clustered_by liquid_clustered_by partition_by
    partitioned_by bucketed_by indexes sort dist order_by primary_key sharding_key zorder ttl
    column_types""".split()  # noqa: SIM905
)
OF_NO_COLUMN = frozenset(
    """alias schema database project dataset catalog tags meta docs group access materialized
    description name labels grants strategy incremental_strategy on_schema_change batch_size enabled
    target_schema target_database file_format location_root data_type granularity type severity
    pre_hook post_hook pre-hook post-hook full_refresh contract persist_docs period datepart
    snapshot_meta_column_names""".split()  # noqa: SIM905
)
_NO_SQL_IN_TESTS = OF_NO_COLUMN | {
    "values",
    "value_set",
    "to",
    "compare_model",
    "test_name",
    "regex",
}


def resources_of(graph: Graph, table: Table) -> list[Resource]:
    """The dbt model, seed or snapshot that builds a table; none for any other table."""
    job = graph.catalog.writer[table]
    format, path, *folders = graph.catalog.unit_of(job)
    if format != "dbt" or not table.outlives_job:
        return []
    package = Package(graph.revision, folders[0], folders[1], job.dialect)
    found = resources_in(package, path, package.project.kind_of(path) or "")
    return [each for each in found if each.at == table.at]


class DbtColumns:
    def __init__(self, draft: RenameDraft, names: NameChange, speller: Speller) -> None:
        self._draft = draft
        self._names = names
        self._key = names.old_key
        self._speller = speller

    def describe(self, resource: Resource) -> None:
        """Edits what is said of a resource whose column gets the new name."""
        for entry in resource.entries:
            self._entry(entry)
        package, entry = resource.package, resource.entry
        projects = (each.settings for each in (package.project, package.root.project))
        holders = (*projects, entry.node["config"], entry.part_of["config"])
        # Merging the settings expands the template, which is slow.
        is_named = any(self._key in repr(each.value).lower() for each in holders)
        for key, setting in resource.config.settings() if is_named else ():
            if setting.path.lower().endswith(YAML_SUFFIXES):
                self._setting(key, setting)
        if resource.kind == "seeds":
            header = re.match(r"\s*[^\r\n]*", self._draft.text(path := resource.at.path))
            text = self._draft.text(path)
            for at in self._draft.words(path, self._key, 0, header.end() if header else 0):
                delimiter = re.escape(resource.config["delimiter"].text or ",")
                is_cell = re.search(rf'(?:^|{delimiter})\s*"?\s*$', text[: at.start])
                if is_cell and re.match(
                    rf'\s*?"? *(?:{delimiter}|\r|\n|$)', text[at.end : at.end + 200]
                ):
                    self._speller.rename_text(at)

    def _entry(self, entry: Entry) -> None:
        draft = self._draft
        for column in entry.columns():
            name = column["name"]
            if name.word.strip('"`').partition(".")[0] != self._key:
                continue
            for at in draft.words_in(name, self._key)[:1]:
                self._column_name(column, at)
            if any(column[k] and not column[k]["name"] for k in ("dimension", "entity")):
                draft.block(name.at, NAMES_A_DIMENSION)
        holders = [entry.node, entry.part_of, *entry.columns()]
        for constraint in (each for holder in holders for each in holder["constraints"].items()):
            is_own = constraint["type"].word != "foreign_key"
            for value in (
                *constraint["columns"].items(),
                *constraint["expression"].items()[:is_own],
            ):
                self._rename_words(value)
        lists = (
            column[key]
            for column in entry.node["columns"].items()
            for key in ("include", "exclude")
        )
        spine = entry.node["time_spine"]
        spines = [
            spine["standard_granularity_column"],
            *(each["column_name"] for each in spine["custom_granularities"].items()),
        ]
        for name in (*(item for each in lists for item in each.items()), *spines):
            for at in draft.words_in(name, self._key) if name.word == self._key else ():
                self._speller.rename_text(at)

    def _column_name(self, column: Node, at: Stretch) -> None:
        draft, speller, written = self._draft, self._speller, self._draft.written(at)
        new = self._names.like(written)
        is_quoted = column["quote"].flag or column["name"].text[0] in '"`'
        if speller.needs_quotes(new) and not is_quoted:
            draft.replace(at, speller.stored(new))
            add_member(draft, at, "quote", "true")
            return
        added = re.compile(r"""['"]?(, quote: true|[^\r\n]*(\r?\n *quote: true))""").match(
            draft.text(at.path), at.end
        )
        if added and speller.needs_quotes(written) and not speller.needs_quotes(new):
            draft.replace(Stretch(at.path, *added.span(2 if added[2] else 1)), "")
            draft.replace(at, self._names.new)
        elif is_quoted and written == speller.stored(written):
            draft.replace(at, speller.stored(new))
        else:
            speller.rename_text(at)

    def _setting(self, key: str, setting: Node) -> None:
        if key == "column_types":
            keys = (self._draft.key_of(m) for m in setting.members() if m.key.lower() == self._key)
            for at in filter(None, keys):
                self._speller.rename_text(at)
        elif key not in OF_NO_COLUMN:
            for value in scalars(setting):
                if key in OF_COLUMNS and value.keys[-1] not in OF_NO_COLUMN:
                    self._rename_words(value)
                elif key not in OF_COLUMNS:
                    self._block_words(value, IN_SETTING)

    def _rename_words(self, value: Node) -> None:
        for at in self._in_code(value):
            if not self._draft.is_edited(at):
                self._speller.rename_pasted(at)

    def _block_words(self, value: Node, reason: str) -> None:
        for at in self._in_code(value):
            if not self._draft.is_edited(at):
                self._draft.block(at, reason)

    def _in_code(self, value: Node) -> list[Stretch]:
        """The places of the name in a YAML value that holds SQL, but for those in its strings."""
        code = blanked(value.text, TokenKind.COMMENT, TokenKind.STRING)
        found = word_pattern(self._key).finditer(value.text)
        pairs = zip(self._draft.words_in(value, self._key), found, strict=False)
        return [
            at
            for at, word in pairs
            if code[word.start()] != " " and not code[word.end() :].lstrip().startswith("(")
        ]

    def arguments(
        self, holder: Node, *, is_used: bool, is_known: bool, bound: Collection[Span]
    ) -> None:
        """Edits the arguments of a test or a hook, if its SQL uses the column and is generated."""
        lines = {(each.path, each.line, each.column) for each in bound}
        for value in scalars(holder):
            keys = value.keys[len(holder.keys) :]
            if (
                not keys and holder.keys[-2:-1] in (("tests",), ("data_tests",))
            ) or not _NO_SQL_IN_TESTS.isdisjoint(keys[1:]):
                continue
            for at in self._in_code(value):
                if self._draft.is_edited(at) or self._draft.span(at)[:3] in lines:
                    continue
                if is_used:
                    self._speller.rename_pasted(at)
                elif not is_known:
                    self._draft.block(at, IN_TEST)
