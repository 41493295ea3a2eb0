"""Expands a template once for each set of branches that cannot be decided from the files."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from lakelint.documents.places import Malformed
from lakelint.formats.dbt.templates.branches import Branches
from lakelint.formats.dbt.templates.context import VARIABLE, DbtContext, Raised
from lakelint.formats.dbt.templates.expressions import Arguments
from lakelint.formats.dbt.templates.references import (
    Expansion,
    Surroundings,
    TableCall,
    TemplateDoubt,
    as_template,
)
from lakelint.formats.dbt.templates.statements import Returned, top_frame
from lakelint.formats.dbt.templates.syntax import parse_template
from lakelint.formats.dbt.templates.text import PastLimit, Text
from lakelint.formats.dbt.templates.values import UNKNOWN_TEXT, Unknown, is_resolved

BRANCHES_LEFT = "its conditions have too many branches to take them all"
ANY_OF_ITS_INPUTS = "a template works out which of its inputs it reads"

_SQL_CHARACTERS_PER_STEP = 5  # For what the later stages do with it.
_NOT_ONLY_COMMENTS = re.compile(r"(?m)^[^\S\n]*(?!--)\S").search
_LACKS_A_QUERY = re.compile(r"(?i)\b(?:(?:as|from)\s*\(\s*\)|with\s*\Z|select\s+from\b)").search


def expand(
    source: str,
    surroundings: Surroundings,
    package: str,
    name: str,
    *,
    facts: Mapping[str, Any] | None = None,
    any_variables: bool = False,
    any_adapter: bool = False,
) -> Expansion:
    """Raises `Malformed` if the template does not parse or is past a limit.

    `facts` are more constants, such as `model.path`. Under a key such as `ref('a')` is the name
    that the warehouse has for that table.
    With `any_variables`, the branches that committed variables rule out give side queries.
    With `any_adapter` too, so do those that the profile's adapter rules out.
    """
    constants = {"model.name": name, "project_name": surroundings.root_name, **(facts or {})}
    body = parse_template(source)

    def expanded(*, execute: bool) -> DbtContext:
        context = DbtContext(surroundings, constants | {"execute": execute}, name)
        context.template, context.any_variables = body, any_variables
        context.any_adapter = any_adapter
        _Passes(context).take(lambda: context.body_text(body, top_frame(package, in_model=True)))
        return context

    running = expanded(execute=True)
    found = running.found
    found.named = running.named_tables()
    has_refs = any(call.kind == "ref" for call in found.references.values())
    if not any_variables and (has_refs or (running.asks_if_executing and "config" in source)):
        with suppress(Malformed):
            parsed = expanded(execute=False).found if running.asks_if_executing else found
            _hold_to_parsed_refs(found, parsed)
            if parsed is not found:
                _take_parsed_settings(found, parsed)
    return found


def _take_parsed_settings(found: Expansion, parsed: Expansion) -> None:
    """dbt reads `config` with `execute` off. Hooks stay, as they name the tables of `found`."""
    hooks = {key: value for key, value in found.config.items() if "hook" in key}
    found.config = {key: value for key, value in parsed.config.items() if "hook" not in key} | hooks
    found.open_settings, found.may_be_disabled = parsed.open_settings, parsed.may_be_disabled


def _hold_to_parsed_refs(found: Expansion, parsed: Expansion) -> None:
    """dbt learns a model's inputs from a full build with `execute` off. It refuses any other."""
    learnt = [call for call in parsed.of_full_build if call.kind == "ref"]
    if parsed.has_other_columns or any(call.is_computed for call in learnt):
        return
    names = {call.names[-1] for call in learnt}
    for key, call in found.references.items():
        if call.kind == "ref" and call.is_computed:
            found.references[key] = call._replace(is_one_of_others=True)
            found.doubts.append(TemplateDoubt(call.offset, ANY_OF_ITS_INPUTS))
        elif call.kind == "ref" and key in found.unavoidable and call.names[-1] not in names:
            found.hidden_refs.append(call)


def expand_test(
    macro: str, model: TableCall, given: Mapping[str, Any], surroundings: Surroundings, package: str
) -> Expansion | None:
    """A generic test with its arguments; None if the repository does not define it."""
    context = DbtContext(surroundings, {}, model.names[-1])
    found = context.macro(macro, package)
    if found is None:
        return None
    context.trace_call(found.node, found, top_frame(package))

    def argument(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(argument, value))
        if isinstance(value, dict):
            return {key: argument(each) for key, each in value.items()}
        if not isinstance(value, str):
            return value
        text = context.rendered(as_template(value))
        return context.as_relation(text)

    def body() -> Text:
        named = {key: argument(value) for key, value in given.items()}
        named["model"] = context.relation(model.kind, list(model.names), model.version)
        return context.concatenate([context.expand(found, Arguments([], named))])

    return _Passes(context).take(body)


def expand_name(
    macro: str, custom: str | None, constants: dict[str, Any], macros: Surroundings, package: str
) -> list[str]:
    """What a `generate_*_name` macro gives on each branch, with HOLE for what is not known."""
    context = DbtContext(macros, constants, "")
    found, names = context.macro(macro, package), []
    try:
        for _ in context.branches.passes() if found else ():
            with suppress(Raised):
                assert found
                name = context.expand(found, Arguments([custom, Unknown("node")], {}))
                names.append("".join(context.concatenate([name]).split()))
    except (Malformed, PastLimit, RecursionError):
        names = []
    return list(dict.fromkeys(filter(None, names))) or [UNKNOWN_TEXT]


def expand_setting(
    source: str, surroundings: Surroundings, package: str, target: Mapping[str, str]
) -> str | None:
    """The likeliest text of a YAML value on a target, or None if it is not known."""
    context = DbtContext(surroundings, {**target, "project_name": package}, "")
    with suppress(Malformed, PastLimit, RecursionError, Returned, Raised):
        text = context.body_text(parse_template(source), top_frame(package))
        return str(text) if is_resolved(text) else None
    return None


def _is_empty(sql: str) -> bool:
    return bool(_LACKS_A_QUERY(sql)) or not _NOT_ONLY_COMMENTS(sql)


def _in_all(passes: list[dict[Any, int]]) -> dict[Any, int]:
    """What every pass met, each with its offset in the first."""
    return {key: offset for key, offset in passes[0].items() if all(key in p for p in passes)}


class _Passes:
    def __init__(self, context: DbtContext) -> None:
        self._context = context
        self._found = context.found
        self._overridden: list[Text] = []

    def take(self, body: Callable[[], Text]) -> Expansion:
        context, found = self._context, self._found
        try:
            is_whole = self._take_all(body, found.queries)
            found.of_full_build = list(found.references.values())
            if context.asks_if_incremental:
                context.is_incremental = True
                is_whole &= self._take_all(body, found.incremental_queries)
        except PastLimit as error:
            if not found.queries:
                raise Malformed(str(error), context.site) from None
            is_whole = False
        except RecursionError:
            raise Malformed("the nesting is too deep", context.site) from None
        if not is_whole:
            found.doubts.append(TemplateDoubt(0, BRANCHES_LEFT))
            found.has_other_columns = True
        if context.is_ever_disabled and is_whole and not (found.queries or self._overridden):
            found.config["enabled"] = False  # It is so on every branch.
        if not found.queries:
            found.needs_override = bool(self._overridden)
            found.queries = self._overridden[:1] or [context.concatenate([UNKNOWN_TEXT])]
        if found.incremental_queries == found.queries:
            found.incremental_queries = []
        others = dict.fromkeys((*found.side_queries, *self._overridden))
        found.side_queries = [s for s in others if s not in found.queries and _NOT_ONLY_COMMENTS(s)]
        found.is_exact = not context.unknown_loops
        return found

    def _take_all(self, body: Callable[[], Text], queries: list[Text]) -> bool:
        """Whether every branch was taken."""
        context, found = self._context, self._found
        context.branches = Branches()
        referenced, refused, needs = [], [], []
        for _ in context.branches.passes():
            context.overridden, context.referenced, context.refused = set(), set(), {}
            context.configured = set()
            context.needs = {}
            try:
                sql = body()
                if context.branches.any_decided and _is_empty(sql):
                    raise Raised
            except (Raised, Returned):
                context.branches.give_up_pass()
                continue
            context.spend(len(sql) // _SQL_CHARACTERS_PER_STEP + len(queries))
            if any(label.startswith(VARIABLE) for label in context.overridden):
                self._overridden.append(sql)
                continue
            referenced.append(context.referenced)
            refused.append(context.refused)
            needs.append(context.needs)
            if sql not in queries:
                queries.append(sql)
        found.has_branches |= context.branches.any_asked
        if referenced and context.branches.all_taken:
            found.unavoidable |= set.intersection(*referenced)
            found.refused_calls = _in_all(refused) | found.refused_calls
            found.needs = _in_all(needs) | found.needs
        return context.branches.all_taken
