"""The names that dbt gives a template: `ref`, `var`, `config`, `adapter` and the macros."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from typing import Any

from jinja2 import nodes

from lakelint.documents.places import Malformed
from lakelint.formats.dbt.merging import merged
from lakelint.formats.dbt.templates.expressions import Arguments, Frame
from lakelint.formats.dbt.templates.library import fromyaml, slugify
from lakelint.formats.dbt.templates.references import (
    Expansion,
    Need,
    Surroundings,
    TableCall,
    TemplateDoubt,
)
from lakelint.formats.dbt.templates.statements import (
    Macro,
    Returned,
    Statements,
    start_of,
    top_frame,
    unfit_arguments,
)
from lakelint.formats.dbt.templates.syntax import parse_template
from lakelint.formats.dbt.templates.values import (
    NO_GUESS,
    UNDEFINED,
    UNKNOWN_TEXT,
    TableRef,
    Unknown,
    is_resolved,
)
from lakelint.masking import holds_secret, is_secret_name
from lakelint.model.traces import MacroCall

VARIABLE = "var "  # Starts the label of a variable that only the command line can set.

_TRACED_PIECES_PER_STEP = 100  # Tracing makes more pieces, which must not use up the budget.
_STEPS_PER_TABLE = 200  # For what the later stages do with it.
_RELATION = re.compile(r"lakelint_\d+\.\w+")
_CALLABLE_NAME = re.compile(r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)?").fullmatch
_MAY_BUILD_NAME = re.compile(r"[~+]|\b(?:replace|format|lower|upper|var)\b").search
_ANY_ADAPTER = ("default", "snowflake", "postgres", "duckdb", "bigquery", "databricks", "spark")
_PARENT_ADAPTERS = {"redshift": "postgres", "databricks": "spark", "synapse": "fabric"}
_INHERITED_ADAPTERS = (*_ANY_ADAPTER, "fabric", "sqlserver", "trino", "mysql", "redshift")
_BACKTICKED = ("bigquery", "databricks", "spark", "clickhouse")
_SILENT = ("log", "print", "exceptions.warn")
_READ_BY_HEADER = "its SQL header reads the table"
# These tell of a relation without reading its rows.
_INSPECTING = ("adapter.get_columns_in_relation", "load_relation", "load_cached_relation")


class Raised(Exception):
    """The template stops dbt or disables the model on these branches, so they give no SQL."""


class DbtContext(Statements):
    _follows_own_ref = True

    def __init__(self, surroundings: Surroundings, constants: dict[str, Any], name: str) -> None:
        super().__init__()
        self.found = Expansion()
        self.is_incremental = False
        self.asks_if_incremental = False
        self.asks_if_executing = False
        self.is_ever_disabled = False
        self.any_variables = False  # A variable's committed value is only its default.
        self.any_adapter = False  # So is the adapter of the committed profile.
        # Of the current pass.
        self.referenced: set[str] = set()
        self.configured: set[str] = set()  # The settings that no earlier pass gave.
        self.refused: dict[tuple[str, str], int] = {}
        self.needs: dict[Need, int] = {}
        self._surroundings = surroundings
        # Jinja has no `null`, but an undefined name serves as one.
        self._constants = {"execute": True, "null": UNDEFINED, "NULL": UNDEFINED, **constants}
        if surroundings.adapter:
            self._constants["target.type"] = surroundings.adapter
        self.template: list[nodes.Node] = []  # The model's own.
        self._name = name
        self._relations: dict[tuple[str, ...], TableRef] = {}
        self._macros: dict[tuple[str, str], Macro | None] = {}
        if surroundings.traced is not None:
            surroundings.traced.append(self.found)
            self.is_traced, self.pieces_per_step = True, _TRACED_PIECES_PER_STEP

    def global_value(self, name: str) -> Any:
        if name == "this":
            return self.relation("this", [self._name])
        if name == "target.type" and self.any_adapter and name in self._constants:
            return self._overridable(VARIABLE + name, self._constants[name])
        self.asks_if_executing |= name == "execute"
        return self._constants[name] if name in self._constants else Unknown(name)

    def is_undefined(self, name: str, value: Any) -> bool:
        if not (isinstance(value, Unknown) and value.label == name):
            return False
        if self._surroundings.may_define(name) or self._surroundings.macro(name, ""):
            return False
        # Another choice of branches may set it.
        code = (*self.template, *(macro.node for macro in self._macros.values() if macro))
        names = (each for node in code for each in node.find_all(nodes.Name))
        return not any(each.name == name and each.ctx != "load" for each in names)

    def call(self, function: Any, arguments: Arguments, frame: Frame) -> Any:
        if isinstance(function, Macro):
            node, is_own = function.node, bool(function.frame.package)
            if is_own and isinstance(node, nodes.Macro):
                self._check_arguments(node.name, function, arguments)
            return self.expand(function, arguments)
        name = function.label if isinstance(function, Unknown) else ""
        is_short = arguments.is_complete and len(arguments.positional) + len(arguments.named) < 2
        if name == "source" and is_short and not self.macro(name, frame.package):
            self.refuse(name, "needs the name of a source and of a table")
        for each in arguments.positional if name in ("ref", "source") and frame.in_model else ():
            label = each.label if isinstance(each, Unknown) else ""
            if label.isidentifier() and self.is_undefined(label, each):
                self.refuse(name, f"gets `{label}`, which nothing defines; put it in quotes")
        if name in ("ref", "source") and (table := self._by_own_macro(name, arguments, frame)):
            return table
        if name in ("function", "metric") and not self.macro(name, frame.package):
            self._need(name, *arguments.positional[-1:])
        if name in _FUNCTIONS:
            with suppress(TypeError, ValueError):
                return _FUNCTIONS[name](self, *arguments.positional, **arguments.named)
        elif _CALLABLE_NAME(name):
            if macro := self.macro(name, frame.package):
                # A stand-in for one of dbt's macros may lack an argument of the real one.
                if macro.frame.package:
                    self._check_arguments(name, macro, arguments)
                elif frame.package and "." in name and not self._surroundings.may_define(name):
                    self.refuse(name, "is of a package that the project does not install")
                return self.expand(macro, arguments)
            if not self._surroundings.may_define(name):
                self.refuse(name, "")
        result = self.unknown(name, [*arguments.positional, *arguments.named.values()])
        if given := _RELATION.findall(str(arguments)):
            reason = "it passes the table to a macro that cannot be resolved"
            self.found.doubts.append(TemplateDoubt(self.site, reason, tuple(given)))
        return result

    def _check_arguments(self, name: str, macro: Macro, arguments: Arguments) -> None:
        if fault := unfit_arguments(macro, arguments):
            self.refuse(name, fault)

    def _need(self, kind: str, name: Any = None) -> None:
        if isinstance(name, str) and self.all_resolved([name]):
            self.needs.setdefault(Need(kind, str(name)), self.site)

    def _by_own_macro(self, name: str, arguments: Arguments, frame: Frame) -> TableRef | None:
        """The table that the project's own `ref` or `source` macro asks dbt for.

        None if it builds no name, as most do not, or if its answer depends on the run. It is
        expanded apart, so that its conditions add no branches to the model.
        """
        own = self._surroundings.macro(name, "") if self._follows_own_ref else None
        if not (own and _MAY_BUILD_NAME(own[0]) and (macro := self.macro(name, ""))):
            return None
        apart = DbtContext(self._surroundings, self._constants, self._name)
        apart._follows_own_ref = False
        with suppress(Raised):
            apart.expand(macro, arguments)
        self.found.variables |= apart.found.variables
        self.found.holds_secret |= apart.found.holds_secret
        calls = [call for call in apart.found.references.values() if call.kind == name]
        if len(calls) != 1 or calls[0].is_computed or apart.branches.any_asked:
            return None
        return self.relation(name, list(calls[0].names), calls[0].version)

    def refuse(self, name: str, fault: str) -> None:
        self.refused.setdefault((name, fault), self.site)

    def trace_call(self, node: nodes.Node, function: Any, frame: Frame) -> None:
        if isinstance(function, Unknown) and _CALLABLE_NAME(function.label):
            name = function.label.rpartition(".")[2]
            is_dbts = function.label in _FUNCTIONS
            macro = None if is_dbts else self.macro(function.label, frame.package)
        elif isinstance(function, Macro) and function.frame.outer is None and function.frame.macro:
            name, macro = function.frame.macro.text.rpartition(".")[2], function
        else:
            return
        is_placed = frame.in_model or frame.macro
        start = node.lineno if isinstance(node, nodes.Filter) else start_of(node)
        called = macro.frame.macro if macro else None
        call = MacroCall(name, called, self.site, frame.macro, start if is_placed else self.site)
        self.found.calls[call] = None

    def note_secret(self) -> None:
        self.found.holds_secret = True

    def macro(self, name: str, nearest: str) -> Macro | None:
        if (name, nearest) not in self._macros:
            self._macros[name, nearest] = self._find_macro(name, nearest)
        return self._macros[name, nearest]

    def _find_macro(self, name: str, nearest: str) -> Macro | None:
        if found := self._surroundings.macro(name, nearest):
            source, package = found
            name = name.rpartition(".")[2]
            self.found.macros[f"{package}.{name}"] = source
            self.found.holds_secret |= holds_secret(source)
            with suppress(Malformed):
                if isinstance(node := parse_template(source)[0], nodes.Macro):
                    start = self._surroundings.start_of(package, name) if self.is_traced else None
                    return Macro(node, top_frame(package, macro=start))
        return None

    def rendered(self, text: str) -> Any:
        """A YAML value, with any Jinja in it worked out."""
        if "{" not in text:
            return text
        try:
            return self.body_text(parse_template(text), top_frame(""))
        except Malformed:
            return Unknown(text)

    def relation(self, kind: str, names: list[Any], version: str = "") -> TableRef:
        parts = tuple(str(self.text(name)) for name in names)
        key = (kind, version, *parts)
        if key not in self._relations:
            self.spend(_STEPS_PER_TABLE)
            # Qualified, so that no CTE hides it; and an unaliased table is called by its last part.
            last = re.sub(rf"{UNKNOWN_TEXT}|\W|^(?=\d)|^$", "_", parts[-1].lower())
            name = f"lakelint_{len(self._relations)}.{last}"
            relation = self._relations[key] = TableRef(f" {name}")
            call = self.found.references[name] = TableCall(kind, parts, version, self.site)
            relation.identifier = self._constants.get(str(call), parts[-1])
        self.referenced.add(self._relations[key].strip())
        return self._relations[key]

    def named_tables(self) -> list[TableCall]:
        named = (each for each in self._relations.values() if each.is_named)
        return [self.found.references[each.strip()] for each in named]

    def as_relation(self, value: Any) -> Any:
        """The relation that some text is the name of, or else the text."""
        return next((each for each in self._relations.values() if each == value), value)

    def _ref(self, *names: Any, version: Any = None, v: Any = None) -> TableRef:
        pinned = self.likely(v if version is None else version)
        if not 1 <= len(names) <= 2:
            raise TypeError
        return self.relation("ref", list(names), "" if pinned is None else self.text(pinned))

    def _source(self, source_name: Any, table_name: Any, **_: Any) -> TableRef:
        return self.relation("source", [source_name, table_name])

    def _get_relation(self, database: Any, schema: Any, identifier: Any) -> Unknown:
        """A source that is looked up by its own place. The warehouse may lack it."""
        place = [each.label for each in (database, schema) if isinstance(each, Unknown)]
        for relation in self._relations.values():
            if place == [f"{relation}.database", f"{relation}.schema"]:
                call = self.found.references[relation.strip()]
                names = (relation.identifier, call.names[-1])
                if call.kind == "source" and self.likely(identifier) in names:
                    return Unknown(f"get_relation {relation}", relation)
        raise ValueError

    def _config(self, given: Any = None, /, **settings: Any) -> str:
        config = self.found.config
        settings = given if isinstance(given, dict) else settings
        if self.is_incremental:  # dbt reads settings while it parses, as for a full build.
            return ""
        if "enabled" in settings:
            enabled = self.truth(settings["enabled"])
            self.found.may_be_disabled |= self.branches.any_decided
            if not enabled and self.branches.any_decided:
                self.is_ever_disabled = True
                raise Raised
            config["enabled"] = enabled
        for key, value in settings.items():
            if isinstance(value, Unknown) or self.branches.any_decided:
                self.found.open_settings.add(key)
            value = self.likely(value)
            is_known = self.all_resolved([value]) or (isinstance(value, str) and "hook" in key)
            known = list(value) if isinstance(value, tuple) else value
            # The first pass is the likeliest, so it keeps its settings.
            if key != "enabled" and (key in self.configured or key not in config):
                config[key] = merged(key, config.get(key), known) if is_known else UNKNOWN_TEXT
                self.configured.add(key)
        return ""

    def _set_config(self, name: Any, value: Any) -> str:
        return self._config({self.text(name): value})

    def _configured(self, name: Any, default: Any = None) -> Any:
        name = self.text(name)
        return self.found.config.get(name, Unknown(f"config {name}"))

    def _env_var(self, var: Any, default: Any = NO_GUESS) -> Unknown:
        return self._overridable(f"env_var {self.text(var)}", default)

    def _var(self, name: Any, default: Any = NO_GUESS) -> Any:
        name = str(self.text(name))
        value = self._surroundings.variable(name, NO_GUESS)
        if value is NO_GUESS:
            if default is NO_GUESS:
                self._need("variable", name)
            return self._overridable(VARIABLE + name, default)
        self.all_resolved([value])
        self.found.variables[name] = text = repr(value)
        self.found.holds_secret |= is_secret_name(name) or holds_secret(text)
        value = self.rendered(value) if isinstance(value, str) else deepcopy(value)
        is_open = self.any_variables and not isinstance(value, Unknown)
        return self._overridable(VARIABLE + name, value) if is_open else value

    def _overridable(self, label: str, default: Any) -> Unknown:
        default = self.likely(default)
        if default is NO_GUESS or isinstance(default, Unknown):
            return Unknown(label, variables=frozenset({f"unset {label}"}))
        self.found.holds_secret |= default != "" and is_secret_name(label.partition(" ")[2])
        return Unknown(label, default, frozenset({label}))

    def _incremental(self) -> bool:
        self.asks_if_incremental = True
        return self.is_incremental

    def _run_query(self, sql: Any) -> Unknown:
        self.found.side_queries.append(self.concatenate([sql]))
        return self.unknown("run_query", [sql])

    def _statement(self, *args: Any, caller: Any = None, **options: Any) -> str:
        if isinstance(caller, Macro):
            self._run_query(self.expand(caller, Arguments([], {})))
        return ""

    def _set_header(self, config: Any = None, caller: Any = None) -> str:
        if isinstance(caller, Macro):
            header = self.concatenate([self.expand(caller, Arguments([], {}))])
            self.found.config.setdefault("sql_header", str(header))
            if tables := tuple(_RELATION.findall(header)):
                self.found.doubts.append(TemplateDoubt(self.site, _READ_BY_HEADER, tables))
        return ""

    def _dispatch(self, macro_name: Any, macro_namespace: Any = None, **_: Any) -> Any:
        namespace, name = self.likely(macro_namespace), self.text(macro_name)
        is_known = namespace is None or (isinstance(namespace, str) and is_resolved(namespace))
        namespace = namespace if isinstance(namespace, str) else ""
        adapter = self._surroundings.adapter
        likeliest = adapter or self._surroundings.guessed_adapter
        others = ["default"] if adapter else _ANY_ADAPTER
        prefixes = dict.fromkeys((likeliest, _PARENT_ADAPTERS.get(likeliest), *others))
        found = [
            (qualified, source[0])
            for package in self._surroundings.dispatch_order(namespace)
            for prefix in filter(None, prefixes)
            if (source := self._surroundings.macro(qualified := f"{package}.{prefix}__{name}", ""))
        ]
        if is_known and not found and self._has_no_implementation(name, namespace):
            self.refuse(name, f"is dispatched, but there is no macro `default__{name}`")
        # With no adapter known, the default may be only a stub that raises an error.
        working = (each for each, source in found if adapter or "exceptions." not in source)
        chosen = next(working, found[0][0] if found else f"{namespace or 'dbt'}.default__{name}")
        return self.macro(chosen, "") or self.unknown("dispatch", [name])

    def _must_be_stored(self, relation: Any, macro: Any) -> str:
        """dbt_utils refuses an ephemeral model. Only a call that every run makes is noted."""
        call = self.found.references.get(relation.strip()) if isinstance(relation, str) else None
        if call and call.kind == "ref" and not (self.branches.any_decided or self.is_incremental):
            self.found.inspected.setdefault(call._replace(offset=self.site), self.text(macro))
        return ""

    def _has_no_implementation(self, name: str, namespace: str) -> bool:
        """Whether neither dbt nor a package has a macro to dispatch to, for any adapter."""
        around = self._surroundings
        packages = [*around.dispatch_order(namespace), *filter(None, [namespace])]
        if not (around.adapter and self.all_resolved([name])) or around.may_define(name):
            return False
        return not any(
            around.may_define(each) or around.macro(each, "")
            for package in packages
            for each in (f"{package}.{prefix}__{name}" for prefix in _INHERITED_ADAPTERS)
        )

    def _quote(self, identifier: Any) -> Any:
        adapter, text = self._surroundings.adapter, self.text(identifier)
        if not adapter and text.isidentifier():  # In some dialects "x" is a string.
            return text
        mark = "`" if adapter in _BACKTICKED else '"'
        return self.concatenate([mark, text, mark])

    def _adapter_type(self) -> Any:
        return self.global_value("target.type")

    def _return(self, data: Any) -> None:
        raise Returned(data)

    def _raise(self, *args: Any, **kwargs: Any) -> None:
        raise Raised


def _applying(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda context, *args: context.apply(name, function, *args)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("ref", "builtins.ref"), DbtContext._ref),
    **dict.fromkeys(("source", "builtins.source"), DbtContext._source),
    **dict.fromkeys(("is_incremental", "dbt.is_incremental"), DbtContext._incremental),
    "config": DbtContext._config,
    "config.set": DbtContext._set_config,
    "config.get": DbtContext._configured,
    "var": DbtContext._var,
    "env_var": DbtContext._env_var,
    "return": DbtContext._return,
    "run_query": DbtContext._run_query,
    "statement": DbtContext._statement,
    "set_sql_header": DbtContext._set_header,
    "exceptions.raise_compiler_error": DbtContext._raise,
    "adapter.get_relation": DbtContext._get_relation,
    "adapter.quote": DbtContext._quote,
    "adapter.dispatch": DbtContext._dispatch,
    "adapter.type": DbtContext._adapter_type,
    # The adapter may give another name, so the result is no longer the author's text.
    "api.Column.translate_type": lambda context, type: str(type) if isinstance(type, str) else type,
    "dbt_utils.slugify": _applying("slugify", slugify),
    "dbt_utils._is_ephemeral": DbtContext._must_be_stored,
    "zip": _applying("zip", zip),
    "fromjson": _applying("fromjson", json.loads),
    "fromyaml": _applying("fromyaml", fromyaml),
    **dict.fromkeys(_SILENT, lambda context, *args, **kwargs: ""),
    **dict.fromkeys(_INSPECTING, lambda context, relation: context.unknown("facts", [relation])),
}
