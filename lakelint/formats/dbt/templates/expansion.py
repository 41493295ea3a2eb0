"""Expands a model's template with the names that dbt gives it, once for each set of branches."""

import re
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from typing import Any, Protocol

from jinja2 import nodes

from lakelint.documents.places import Malformed
from lakelint.formats.dbt.references import Doubt, Expansion, Reference
from lakelint.formats.dbt.templates.expressions import Arguments, Frame
from lakelint.formats.dbt.templates.holes import patch_holes
from lakelint.formats.dbt.templates.statements import Macro, Returned, Statements, top_frame
from lakelint.formats.dbt.templates.syntax import parse_template
from lakelint.formats.dbt.templates.text import PastLimit, Text
from lakelint.formats.dbt.templates.values import (
    NO_GUESS,
    UNDEFINED,
    TableRef,
    Unknown,
    is_resolved,
)
from lakelint.model.jobs import UNRESOLVED

MAX_RANGE = 100_000
ANY_CLAUSE = "a macro that cannot be resolved may add any clause to its SQL"
BRANCHES_LEFT = "its conditions have too many branches to take them all"

# What the later stages do with a table or a query is paid for here.
_STEPS_PER_TABLE = 200
_SQL_CHARACTERS_PER_STEP = 5

_RELATION = re.compile(r"lakelint_\d+\.\w+")
_NOT_ONLY_COMMENTS = re.compile(r"(?m)^[^\S\n]*(?!--)\S").search
_ADAPTERS = ("default", "snowflake", "postgres", "duckdb", "bigquery", "databricks", "spark")
_LACKS_A_QUERY = re.compile(r"(?i)\b(?:(?:as|from)\s*\(\s*\)|with\s*\Z|select\s+from\b)").search
_SILENT = ("log", "print", "exceptions.warn")
# These tell of a relation without reading its rows.
_INSPECTING = ("adapter.get_columns_in_relation", "load_relation", "load_cached_relation")


class Surroundings(Protocol):
    """What a template's project gives it."""

    def variable(self, name: str, default: Any) -> Any: ...

    def macro(self, name: str, nearest: str) -> tuple[str, str] | None:
        """The source and the package of a macro, whose name may start with a package."""


class _Raised(Exception):
    """The template stops dbt or disables the model on these branches, so they give no SQL."""


def expand(source: str, surroundings: Surroundings, package: str, name: str) -> Expansion:
    """Raises `Malformed` if the template does not parse or is past a limit."""
    expander = _Expander(surroundings, {"this.name": name, "model.name": name}, name)
    try:
        return expander.take_all_branches(parse_template(source), package)
    except PastLimit as error:
        raise Malformed(str(error), expander.site) from None
    except RecursionError:
        raise Malformed("the nesting is too deep", expander.site) from None


def expand_setting(source: str, surroundings: Surroundings, package: str) -> Text | None:
    """The likeliest text of a YAML value in production, or None if it is not known."""
    expander = _Expander(surroundings, {"target.name": "prod"}, "")
    with suppress(Malformed, PastLimit, RecursionError, Returned, _Raised):
        text = expander.body_text(parse_template(source), top_frame(package))
        return text if is_resolved(text) else None
    return None


class _Expander(Statements):
    def __init__(self, surroundings: Surroundings, constants: dict[str, Any], name: str) -> None:
        super().__init__()
        self._surroundings = surroundings
        # Jinja has no `null`, but an undefined name serves as one.
        self._constants = {"execute": True, "null": UNDEFINED, "NULL": UNDEFINED, **constants}
        self._name = name
        self._found = Expansion()
        self._relations: dict[tuple[str, ...], TableRef] = {}
        self._is_incremental = False
        self._functions: dict[str, Callable[..., Any]] = {
            "ref": self._ref,
            "builtins.ref": self._ref,
            "source": self._source,
            "builtins.source": self._source,
            "config": self._config,
            "config.get": self._configured,
            "var": self._var,
            "env_var": self._env_var,
            "is_incremental": self._incremental,
            "return": self._return,
            "run_query": self._run_query,
            "statement": self._statement,
            "exceptions.raise_compiler_error": self._raise,
            "adapter.quote": lambda name: name,
            "adapter.dispatch": self._dispatch,
            "dbt_utils.slugify": lambda string: self.apply("slugify", _slug, string),
            "namespace": dict,
            "dict": dict,
            "range": lambda *bounds: self.apply("range", _range, *bounds),
            "zip": lambda *lists: self.apply("zip", zip, *lists),
            **dict.fromkeys(_SILENT, lambda *args, **kwargs: ""),
            **dict.fromkeys(_INSPECTING, lambda relation: self.unknown("facts", [relation])),
        }

    def take_all_branches(self, body: list[nodes.Node], package: str) -> Expansion:
        found = self._found
        try:
            for _ in self.branches.passes():
                self._take_pass(body, package)
            is_whole = self.branches.all_taken
        except PastLimit:
            if not found.queries:
                raise
            is_whole = False
        if not is_whole:
            found.doubts.append(Doubt(0, BRANCHES_LEFT))
            found.has_other_columns = True
        if not found.queries:
            self._keep(self.concatenate([UNRESOLVED]), found.queries)
        found.side_queries = [sql for sql in found.side_queries if sql not in found.queries]
        return found

    def _take_pass(self, body: list[nodes.Node], package: str) -> None:
        found = self._found
        self.overridden, self._is_incremental = set(), False
        try:
            sql = self.body_text(body, top_frame(package, in_model=True))
            if self.branches.any_decided and _LACKS_A_QUERY(sql):
                raise _Raised
        except (_Raised, Returned):
            self.branches.give_up_pass()
        else:
            self._keep(sql, found.queries if self._gives_columns(sql) else found.side_queries)

    def _gives_columns(self, sql: Text) -> bool:
        """A full build makes the table, and only the command line can fill an unset variable."""
        if not self._found.queries:
            return True
        has_new_holes = sql.count(UNRESOLVED) > self._found.queries[0].count(UNRESOLVED)
        return not self._is_incremental and not (self.overridden and has_new_holes)

    def _keep(self, sql: Text, queries: list[Text]) -> None:
        self.spend(len(sql) // _SQL_CHARACTERS_PER_STEP + len(queries))
        sql, left_out = patch_holes(sql)
        if _NOT_ONLY_COMMENTS(sql) and sql not in queries:
            queries.append(sql)
            self._found.doubts += [Doubt(offset, ANY_CLAUSE) for offset in left_out]

    def global_value(self, name: str) -> Any:
        if name == "this":
            return self._relation("this", [self._name])
        return self._constants[name] if name in self._constants else Unknown(name)

    def call(self, function: Any, arguments: Arguments, frame: Frame) -> Any:
        if isinstance(function, Macro):
            return self.expand(function, arguments)
        name = function.label if isinstance(function, Unknown) else ""
        if name in self._functions:
            with suppress(TypeError, ValueError):
                return self._functions[name](*arguments.positional, **arguments.named)
        elif macro := self._macro(name, frame.package):
            return self.expand(macro, arguments)
        result = self.unknown(name, [*arguments.positional, *arguments.named.values()])
        if given := _RELATION.findall(str(arguments)):
            reason = "it passes the table to a macro that cannot be resolved"
            self._found.doubts.append(Doubt(self.site, reason, tuple(given)))
        return result

    def _macro(self, name: str, nearest: str) -> Macro | None:
        if found := self._surroundings.macro(name, nearest):
            source, package = found
            with suppress(Malformed):
                if isinstance(node := parse_template(source)[0], nodes.Macro):
                    return Macro(node, top_frame(package))
        return None

    def _ref(self, *names: Any, version: Any = None, v: Any = None) -> TableRef:
        pinned = self.likely(v if version is None else version)
        if not 1 <= len(names) <= 2:
            raise TypeError
        return self._relation("ref", list(names), "" if pinned is None else self.text(pinned))

    def _source(self, source_name: Any, table_name: Any) -> TableRef:
        return self._relation("source", [source_name, table_name])

    def _relation(self, kind: str, names: list[Any], version: str = "") -> TableRef:
        parts = tuple(str(self.text(name)) for name in names)
        key = (kind, version, *parts)
        if key not in self._relations:
            self.spend(_STEPS_PER_TABLE)
            # Qualified, so that no CTE hides it; and an unaliased table is called by its last part.
            last = re.sub(rf"{UNRESOLVED}|\W|^(?=\d)|^$", "_", parts[-1].lower())
            name = f"lakelint_{len(self._relations)}.{last}"
            relation = self._relations[key] = TableRef(f" {name}")
            relation.identifier = parts[-1]
            self._found.references[name] = Reference(kind, parts, version, self.site)
        return self._relations[key]

    def _config(self, given: Any = None, /, **settings: Any) -> str:
        config = self._found.config
        settings = given if isinstance(given, dict) else settings
        if "enabled" in settings:
            enabled = self.truth(settings["enabled"])
            config["enabled"] = config.get("enabled") or enabled  # Off only if on every branch.
            if not enabled and self.branches.any_decided:
                raise _Raised
        for key, value in settings.items():
            if self.all_resolved([value := self.likely(value)]):
                config.setdefault(key, list(value) if isinstance(value, tuple) else value)
        return ""

    def _configured(self, name: Any, default: Any = None) -> Any:
        name = self.text(name)
        return self._found.config.get(name, Unknown(f"config {name}"))

    def _env_var(self, var: Any, default: Any = NO_GUESS) -> Unknown:
        return self._overridable(f"env_var {self.text(var)}", default)

    def _var(self, name: Any, default: Any = NO_GUESS) -> Unknown:
        name = str(self.text(name))
        value = self._surroundings.variable(name, default)
        if value is not default:
            self.all_resolved([value])
            value = self._rendered(value) if isinstance(value, str) else deepcopy(value)
        return self._overridable(f"var {name}", value)

    def _overridable(self, label: str, value: Any) -> Unknown:
        value = self.likely(value)
        return Unknown(label, NO_GUESS if isinstance(value, Unknown) else value, frozenset({label}))

    def _rendered(self, text: str) -> Any:
        if "{" not in text:
            return text
        try:
            return self.body_text(parse_template(text), top_frame(""))
        except Malformed:
            return NO_GUESS

    def _incremental(self) -> bool:
        self._is_incremental = self.truth(Unknown("is_incremental"))
        return self._is_incremental

    def _run_query(self, sql: Any) -> Unknown:
        self._keep(self.concatenate([sql]), self._found.side_queries)
        return self.unknown("run_query", [sql])

    def _statement(self, *args: Any, caller: Any = None, **options: Any) -> str:
        if isinstance(caller, Macro):
            self._run_query(self.expand(caller, Arguments([], {})))
        return ""

    def _dispatch(self, macro_name: Any, macro_namespace: Any = None, **_: Any) -> Unknown:
        """Each adapter's version reads the same columns, but the default may be only a stub."""
        package = self.likely(macro_namespace)
        prefix = f"{package}." if isinstance(package, str) else ""
        names = [f"{prefix}{adapter}__{self.text(macro_name)}" for adapter in _ADAPTERS]
        found = {name: macro for name in names if (macro := self._surroundings.macro(name, ""))}
        working = (name for name, (source, _) in found.items() if "exceptions." not in source)
        return Unknown(next(working, next(iter(found), names[0])))

    def _return(self, data: Any) -> None:
        raise Returned(data)

    def _raise(self, *args: Any, **kwargs: Any) -> None:
        raise _Raised


def _slug(text: str) -> str:
    return re.sub(r"^(?=\d)|[ -]+", "_", re.sub(r"[^\w -]", "", text.lower(), flags=re.ASCII))


def _range(*bounds: int) -> range:
    numbers = range(*bounds)
    if len(numbers) > MAX_RANGE:
        raise ValueError
    return numbers
