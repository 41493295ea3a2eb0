"""What a template gives, and what it refers to. Importing this does not load jinja2."""

import re
from typing import Any, NamedTuple, Protocol

from lakelint.formats.dbt.templates.text import Text
from lakelint.model.holes import has_hole
from lakelint.model.sql_text import Name
from lakelint.model.traces import MacroCall

_BARE_CALL = re.compile(r"\s*(?:ref|source|var|env_var|doc)\s*\(.+\)\s*", re.DOTALL).fullmatch


def as_template(argument: str) -> str:
    """dbt renders a test's argument that is only a call, such as `var('key')`, without braces."""
    return f"{{{{ {argument} }}}}" if _BARE_CALL(argument) else argument


class Surroundings(Protocol):
    """What a template's project gives it."""

    @property
    def adapter(self) -> str:
        """Such as snowflake; empty if it is not known."""

    @property
    def guessed_adapter(self) -> str:
        """Where `adapter` is empty, the one that the project's SQL looks written for, if any."""

    @property
    def root_name(self) -> str:
        """The project that is being run, also in the templates of its packages."""

    @property
    def traced(self) -> "list[Expansion] | None":
        """Where the expansions are collected, if they are to note the places in macros."""

    def start_of(self, package: str, name: str) -> Name | None:
        """A macro's full name, and where it starts. None for a stand-in."""

    def variable(self, name: str, default: Any) -> Any: ...

    def macro(self, name: str, nearest: str) -> tuple[str, str] | None:
        """The source and the package of a macro, whose name may start with a package."""

    def dispatch_order(self, namespace: str) -> list[str]:
        """The packages in which `adapter.dispatch` looks."""

    def may_define(self, name: str) -> bool:
        """For a macro that `macro` does not find: whether dbt or a package may have it."""


class TableCall(NamedTuple):
    """A call of `ref` or `source`, or `this`."""

    kind: str
    names: tuple[str, ...]
    version: str = ""
    offset: int = 0
    is_one_of_others: bool = False  # Its name is not known, but another `ref` of the model has it.

    @property
    def is_computed(self) -> bool:
        return has_hole(*self.names, self.version)

    def __str__(self) -> str:
        arguments = [*map(repr, self.names), *([f"v={self.version}"] if self.version else [])]
        return f"{self.kind}({', '.join(arguments)})"


class Need(NamedTuple):
    """Something other than a table that a template cannot run without."""

    kind: str  # function, metric or variable
    name: str


class TemplateDoubt(NamedTuple):
    offset: int
    reason: str
    relations: tuple[str, ...] = ()  # Those of which any column may be read; empty for all.


class Expansion:
    """With no queries, the template could not be followed at all."""

    def __init__(self) -> None:
        self.references: dict[str, TableCall] = {}  # By the name that the SQL has for each.
        self.unavoidable: set[str] = set()  # Those that no choice of branches avoids.
        self.of_full_build: list[TableCall] = []  # Those met while `is_incremental()` is false.
        self.hidden_refs: list[TableCall] = []  # Those that a run meets, and dbt's parser does not.
        self.queries: list[Text] = []  # Of a full build, one for each choice of branches.
        self.incremental_queries: list[Text] = []
        # Those that it runs on the way, and those that need a variable to be overridden.
        self.side_queries: list[Text] = []
        self.needs_override = False  # It gives `queries` only if a variable is overridden.
        self.has_other_columns = False  # Branches that were not taken may give more.
        self.is_exact = True  # No part of it stands for any number of repeats.
        self.has_branches = False  # It asks something that only a run can answer.
        self.macros: dict[str, str] = {}  # The source of each that it looked up, by `package.name`.
        self.variables: dict[str, str] = {}  # The committed value of each that it looked up.
        self.config: dict[str, Any] = {}
        self.open_settings: set[str] = set()  # Those of `config` that depend on the run.
        self.named: list[TableCall] = []  # The tables whose name in the warehouse it asks for.
        self.may_be_disabled = False
        self.holds_secret = False  # One is written in it, or in a macro or variable that it uses.
        # The models that it needs to find in the warehouse, each with the macro that asks.
        self.inspected: dict[TableCall, str] = {}
        self.doubts: list[TemplateDoubt] = []
        self.calls: dict[MacroCall, None] = {}  # Only a traced expansion has them.
        # The offset of each call that fails on every branch, by the name that is called and what
        # is wrong. That is empty if nothing defines the name.
        self.refused_calls: dict[tuple[str, str], int] = {}
        # The offset of each function, metric and unset variable that every branch asks for.
        self.needs: dict[Need, int] = {}

    @property
    def used_texts(self) -> list[str]:
        """The text of each macro and variable that it looked up."""
        return [*self.macros.values(), *self.variables.values()]

    @property
    def texts(self) -> list[Text]:
        return [*self.queries, *self.incremental_queries, *self.side_queries]
