"""Edits one job for a column's new name, going by the job's index.

    select amt from orders where amt > 0
    select amount as amt from orders where amount > 0

A word that cannot be edited is left as it is. The proof then finds that it has lost its meaning.
"""

import re
from collections.abc import Iterator

from lakelint.model.sql_text import Spot, place_of
from lakelint.model.steps import Transform
from lakelint.renaming import joins
from lakelint.renaming.declared import add_rename_step, keep_field, undo_rename_step
from lakelint.renaming.draft import Stretch
from lakelint.renaming.items import add_alias, alias_clause
from lakelint.renaming.job_plan import BOTH_NAMES, JobPlan, Tactic
from lakelint.renaming.meanings import has_open_neighbour, qualifier_for
from lakelint.renaming.pipelines import add_rename_node, undo_rename_node
from lakelint.renaming.spelling import in_tag
from lakelint.sql.index import Reference, Symbol
from lakelint.sql.relations import SymbolKind

UNSURE = "it is not known whether the name means this column or another"
NAMES_BOTH = "one word of the template names both this column and another that is made from it"
NO_QUALIFIER = "the new name may be ambiguous here, and the table has no alias to settle that"


class JobEditor:
    def __init__(self, plan: JobPlan) -> None:
        self._plan, self._choice = plan, plan.choice
        self._graph, self._job, self._meanings = plan.graph, plan.job, plan.meanings
        self._names, self._draft = plan.names, plan.draft
        self._index, self._key = plan.meanings.index, plan.names.old_key
        self._speller, self._stars = plan.speller, plan.stars
        self._demand, self._remedies = plan.demand, plan.remedies

    def edit(self) -> None:
        """Adds the edits for what was chosen."""
        draft, choice, demand = self._draft, self._choice, self._demand
        for source in self._plan.pinned:
            self._pin(source)
        for sides in self._plan.split(choice):
            if condition := self._plan.condition(sides):
                draft.replace(*condition)
        items = {s.defined_at: s for s in choice.named.values() if choice.is_item(s)}
        for span, references in self._plan.places.items():
            if span not in demand.handled and references[0].editable:
                self._edit_word(references, items.get(span))
        for symbol in choice.named.values():
            is_alias = symbol.defined_at not in self._plan.places and symbol.source is None
            if is_alias and symbol.defined_at not in demand.handled and symbol.id in choice.renamed:
                self._edit_alias(symbol)
        for symbol in (*choice.named.values(), *self._meanings.columns(self._names.new_key)):
            self._drop_needless_alias(symbol)
        for span, references in self._meanings.places(self._names.new_key):
            if span in self._remedies.qualified and references[0].editable:
                at = self._speller.with_quotes(draft.stretch(span))
                draft.replace(at, self._qualified(references[0], at, draft.written(at)))
        if demand.is_owner and self._job.tables:
            self._finish_own_column()

    def _edit_word(self, references: list[Reference], item: Symbol | None) -> None:
        draft, choice, first = self._draft, self._choice, references[0]
        at, meant = draft.stretch(first.at), self._meanings.meant(references)
        is_unsure = (
            len(meant) > 1 and first.at not in self._plan.usings and choice.refused & {*meant}
        )
        if is_unsure or any(not clash.isdisjoint(meant) for clash in choice.clashes):
            draft.block(first.at, BOTH_NAMES if first.at in self._plan.usings else UNSURE)
            return
        is_renamed = choice.is_renamed(references)
        keeps_alias = item is not None and (item.id in choice.renamed) != is_renamed
        if not (is_renamed or keeps_alias):
            return
        if is_renamed and not keeps_alias and (reason := self._harm(first, at)):
            draft.block(first.at, reason)
        elif first.scope is None:
            self._edit_setting(first, at)
        else:
            self._edit_sql(first, is_renamed=is_renamed, keeps_alias=keeps_alias)

    def _harm(self, reference: Reference, at: Stretch) -> str:
        named = (s for s in self._choice.named.values() if s.defined_at == reference.at)
        is_own = self._demand.is_owner
        computed = [
            s for s in named if not (is_own or (self._demand.through and s.id in self._plan.copies))
        ]
        if (
            reference.scope
            and not all(map(self._choice.is_item, computed))
            and in_tag(self._draft, at)
        ):
            return NAMES_BOTH
        return self._plan.sensitivity.of_word(at)

    def _edit_setting(self, reference: Reference, at: Stretch) -> None:
        """Edits a word that is no SQL: an option of a step, a test's argument or a declaration."""
        if keep_field(self._draft, self._job, at, self._speller.quoted(self._names.new)):
            return
        columns = (c for table in self._job.tables for c in table.columns or ())
        named = (column for column in columns if column.name == reference.name)
        is_declared = any(at in self._draft.names_at(each.at, self._key) for each in named)
        is_key = self._draft.text(at.path)[at.end : at.end + 2].lstrip("'\"").startswith(":")
        is_pasted = (self._job.project or self._job.is_dashboard) and not (is_declared or is_key)
        if self._job.name.startswith("unit test") or not is_pasted:
            self._speller.rename_text(at)
        elif not self._draft.is_edited(at):
            self._speller.rename_pasted(at)

    def _edit_sql(self, reference: Reference, *, is_renamed: bool, keeps_alias: bool) -> None:
        draft, speller = self._draft, self._speller
        at = draft.stretch(reference.at)
        whole, new = speller.in_sql(at, is_quoted=reference.is_quoted)
        if keeps_alias and is_renamed and in_tag(draft, at):  # The word may be printed twice.
            self._remedies.last_tactic = Tactic.PIN
        if keeps_alias:
            add_alias(draft, whole, draft.written(whole) if is_renamed else new)
        if not is_renamed:
            return
        using = self._remedies.tactic is Tactic.REWRITE and joins.as_using(draft, whole, new)
        if using:
            self._remedies.last_tactic = max(self._remedies.last_tactic, Tactic.KEEP)
            draft.replace(*using)
        is_open = has_open_neighbour(reference, self._key) and reference.at not in self._plan.usings
        if reference.at in self._remedies.qualified or (is_open and not self._is_shared(reference)):
            new = self._qualified(reference, whole, new)
        draft.replace(whole, new)

    def _is_shared(self, reference: Reference) -> bool:
        """Whether a bare name means a column of USING, or an alias."""
        scope = reference.scope
        is_merged = scope and self._key in scope.shared and not self._plan.split(self._choice)
        meant = (self._meanings.symbols[s] for s in self._meanings.meant([reference]))
        is_alias = scope and self._key in scope.aliases and any(s.source is None for s in meant)
        return bool(is_merged or is_alias)

    def _qualified(self, reference: Reference, at: Stretch, name: str) -> str:
        if self._draft.text(at.path)[max(at.start - 200, 0) : at.start].rstrip().endswith("."):
            return name
        if not (table := qualifier_for(reference, reference.name.lower())).isidentifier():
            self._draft.block(reference.at, NO_QUALIFIER)
            return name
        return f"{table}.{name}"

    def _edit_alias(self, symbol: Symbol) -> None:
        assert symbol.defined_at
        draft, at = self._draft, self._draft.stretch(symbol.defined_at)
        if not self._choice.is_written(symbol):
            # PIVOT and the like place their columns at the clause.
            text = draft.text(at.path)
            words = draft.words(at.path, symbol.name, at.start)
            aliases = [w for w in words if re.search(r"(?i)\bas\s+$", text[w.start - 20 : w.start])]
            if len(aliases) != 1 or symbol.named_after or symbol.copy_of:
                return
            at = aliases[0]
        is_quoted = self._speller.with_quotes(at) != at and not in_tag(draft, at)
        steps = (step for step in self._job.steps if isinstance(step, Transform))
        options = (assign.name.at for step in steps for assign in step.assigns)
        if any(at in draft.names_at(place, self._key) for place in options):
            self._speller.rename_text(at)
        else:
            self._speller.rename_in_sql(at, is_quoted=is_quoted)

    def _drop_needless_alias(self, symbol: Symbol) -> None:
        """Takes away the alias of `amt as amount`, once both have the same name."""
        draft, choice = self._draft, self._choice
        is_new = symbol.name.lower() == self._names.new_key
        is_copy = symbol.copy_of and choice.is_written(symbol)
        if not (is_copy and symbol.defined_at and (is_new or symbol.id in choice.renamed)):
            return
        alias = draft.stretch(symbol.defined_at)
        for span, references in self._meanings.places(self._key if is_new else self._names.new_key):
            if not references[0].editable or (is_new and not choice.is_renamed(references)):
                continue
            value = draft.stretch(span)
            if references[0].scope is None and value.path.endswith(".json"):
                undo_rename_node(draft, value, alias)
            elif references[0].scope is None:
                undo_rename_step(draft, self._job, value, alias)
            elif symbol.is_plain:
                self._drop_alias(value, alias, changing=value if is_new else alias)

    def _drop_alias(self, value: Stretch, alias: Stretch, changing: Stretch) -> None:
        speller = self._speller
        kept = speller.with_quotes(alias if changing == value else value)
        _, new = speller.in_sql(changing, is_quoted=speller.with_quotes(changing) != changing)
        value, alias = map(speller.with_quotes, (value, alias))
        clause = alias_clause(self._draft, value, alias)
        is_needless = clause and new == self._draft.written(kept)
        if clause and is_needless and not self._stars.undo(value._replace(end=alias.end)):
            self._draft.replace(clause, "")

    def _pin(self, source: int) -> None:
        draft, symbols = self._draft, self._meanings.symbols
        tables = (s for s in symbols if s.kind is SymbolKind.TABLE and s.source == source)
        read = self._graph.compiled(self._job).sources[source]
        schema = self._graph.schema(self._graph.find(read, self._job).tables[0])
        places = {r.at: r for table in tables for r in self._index.references_to(table.id)}
        for span, reference in places.items():
            at = draft.stretch(span)
            is_qualifier = draft.text(at.path)[at.end : at.end + 1] == "." and reference.editable
            if not (is_qualifier or self._stars.pin(at, schema, reference.name)):
                draft.block(span, self._plan.needs_old_name)

    def _finish_own_column(self) -> None:
        """Names the job's own column anew, if a star or a contract takes it from a source."""
        draft, key = self._draft, self._key
        for output in self._graph.compiled(self._job).outputs:
            for spot, reason in self._plan.sensitivity.of_own_column(output.origins(key)):
                draft.block(place_of(spot), reason)
        if (
            self._plan.given
            and not self._choice.refused
            and not any(c.intersection(self._plan.given) for c in self._choice.clashes)
        ):
            return
        columns = (c for table in self._demand.owned for c in table.columns or ())
        for column in (each for each in columns if each.name.lower() == key):
            words = draft.names_at(column.at, key)
            for at in words[:1]:
                self._speller.rename_text(at)
        nodes = [add_rename_node(draft, table, self._names) for table in self._demand.owned]
        if any(nodes) or add_rename_step(draft, self._job, self._names):
            return
        spans = (draft.documents.locate(place_of(spot)) for spot in self._stars_of_own_column())
        if (
            not [span for span in spans if self._stars.rename(draft.stretch(span))]
            and self._plan.last_star
        ):
            self._stars.rename(self._plan.last_star)

    def _stars_of_own_column(self) -> Iterator[Spot]:
        key, symbols = self._key, self._meanings.symbols
        arms = {
            symbols[each].source
            for given in self._plan.given
            for each in symbols[given].named_after
        }
        if len(arms) > 1:  # Each arm of a union by name has its own.
            scopes = {each.scope: None for each in self._index.references if each.scope}
            given = (relation for scope in scopes for relation in scope.stars.values())
            stars = (star for each in given for star in each.stars if key not in star.hidden)
            yield from {star.source: star.at for star in stars if star.source in arms}.values()
            return
        for result in self._index.results:
            if found := result.relation.find(key):
                yield found.at
            elif result.is_main:
                passing = [star.at for star in result.relation.stars if key not in star.hidden]
                yield from passing[:1]
