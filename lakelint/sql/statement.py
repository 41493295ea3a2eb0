"""What every part of the binder shares while it works on one piece of SQL.

A `Statement` for `select id from orders` has that text, the rules of its dialect, the way to find
`orders`, and the notes taken so far.
"""

import re
from collections.abc import Callable, Container
from typing import Any

from sqlglot import exp

from lakelint.model.diagnostics import Cause, Code, Diagnostic, Proof
from lakelint.model.holes import HOLE, has_hole
from lakelint.model.sql_text import Excerpt, Spot, Sql, is_printed
from lakelint.sql.dialects import Rules
from lakelint.sql.holes import Filled
from lakelint.sql.relations import Declaration, Relation, SymbolKind
from lakelint.sql.scope import Scope
from lakelint.sql.usage import Usage

PIPED = "its SQL has a form of pipe syntax that lakelint does not follow"

_OPENS_SUBQUERY = re.compile(r"\(\s*select(?:\s+distinct)?\s+$", re.IGNORECASE).search
_NEARBY = 200  # In characters.

TableParts = tuple[str, ...]  # Lower-cased, such as ("sales", "orders").
# Gives the relation that a table's name stands for; None if the job has no such table.
FindTable = Callable[[TableParts, Spot], Relation | None]


class Unsupported(Exception):
    """The binder cannot follow the statement. The message says why."""


class Statement:
    def __init__(
        self,
        sql: Sql,
        filled: Filled,
        dialect: str,
        rules: Rules,
        usage: Usage,
        find_table: FindTable,
    ) -> None:
        self.sql = sql
        self.filled = filled
        self.dialect = dialect  # The dialect that parsed the SQL.
        self.rules = rules
        self.usage = usage
        self.find_table = find_table
        self.declared: Container[str] = ()  # See `Query.declared`.
        self.accounted: set[str] = set()  # The lower-cased words whose role is known.
        self.tables: list[Relation] = []  # Every table that the SQL reads.
        self.unread_ctes: dict[str, None] = {}
        self.bare_tables: list[exp.Table] = []  # Tables named with no schema, which are not CTEs.
        self.self_reading_ctes: set[str] = set()  # The CTEs that need RECURSIVE, and lack it.
        self.subqueries: dict[int, Relation] = {}  # What each query gave, by its id.
        self.contents: dict[int, Any] = {}  # What `contents_of` found, by the expression's id.
        self.is_piped = "|>" in filled.text
        # Whether each SELECT of the tree has its clauses as written. Unresolved template text may
        # add one, and the parser rewrites pipe syntax into selects that break the usual rules.
        self.has_all_clauses = not filled.left_out and not self.is_piped
        self._has_holes = has_hole(filled.text)

    def may_declare(self, key: str) -> bool:
        """Whether a name may be a variable or a temporary table of the script around the SQL."""
        return key in self.declared or HOLE in self.declared

    def has_holes(self, node: exp.Expr) -> bool:
        return self._has_holes and any(has_hole(each.name) for each in node.dfs())

    def is_complete(self, node: exp.Expr) -> bool:
        """Whether no unresolved template text can add to a node."""
        if not self._has_holes and not self.filled.left_out:
            return True
        places = [meta["start"] for each in node.dfs() if (meta := _position(each))]
        ends = (min(places), max(places)) if places else ()
        is_apart = all(map(self.filled.is_far_from_holes, ends))
        return is_apart and not self.filled.left_out and not self.has_holes(node)

    def spot(self, node: exp.Expr) -> Spot:
        """The token of a name or a call, or else the first name inside the node."""
        if not (meta := _position(node)):
            inner = next(filter(_position, node.dfs()), None)
            return self.spot(inner) if inner else self.sql.at
        quotes = int(bool(node.args.get("quoted")))
        return self.excerpt(meta["start"] + quotes, meta["end"] + 1 - quotes)

    def excerpt(self, start: int, end: int) -> Excerpt:
        """The excerpt of the original SQL at these offsets of the filled text."""
        first = self.filled.original(start) if len(self.filled.starts) > 1 else start
        return Excerpt(self.sql, first, first + end - start)

    def is_quoted(self, name: exp.Expr) -> bool | None:
        """None for a bare name that a macro printed, since a stand-in may leave out its quotes."""
        if name.args.get("quoted"):
            return True
        has_capitals = self.rules.proves_case and not name.name.islower()
        return None if has_capitals and is_printed(self.spot(name)) else False

    def written(self, node: exp.Expr) -> str:
        """A call's name as the SQL spells it; empty if the parser kept no position."""
        meta = _position(node)
        return self.filled.text[meta["start"] : meta["end"] + 1] if meta else ""

    def starts_literal(self, name: exp.Expr) -> bool:
        """Whether what was parsed as a name may start a literal, as in `rb'a'` or `struct<>()`."""
        meta = None if name.args.get("quoted") else _position(name)
        signs = "<>" if name.name.lower() == "struct" else ("'", '"')
        return meta is not None and self.filled.text.startswith(signs, meta["end"] + 1)

    def words_before(self, table: exp.Expr) -> list[str]:
        """The last two words before a table or a subquery, lower-cased; empty if not known."""
        if isinstance(table, exp.Subquery):
            first = next(iter(table.unnest().expressions), table)
            end = min(
                (meta["start"] for each in first.dfs() if (meta := _position(each))), default=0
            )
            opening = _OPENS_SUBQUERY(self.filled.text, max(end - _NEARBY, 0), end)
            end = opening.start() if opening else 0
        else:
            meta = _position(table.args.get("catalog") or table.args.get("db") or table.this)
            end = meta["start"] if meta else 0
        before = self.filled.text[:end]
        return [word.lower() for word in before.rsplit(maxsplit=2)[-2:]]

    def declare(self, kind: SymbolKind, name: exp.Expr) -> Declaration:
        """Notes the name of a CTE or of an alias."""
        declared = Declaration(kind, name.name, self.spot(name))
        self.usage.declarations.append(declared)
        return declared

    def refer(self, name: exp.Expr, table: Declaration, scope: Scope) -> None:
        """Notes a place that names a source, a CTE or an alias."""
        self.usage.use((), self.spot(name), name.name, meaning=table, scope=scope)

    def report(
        self,
        code: Code,
        at: Spot,
        message: str,
        subject: str,
        causes: tuple[Cause, ...] = (),
        *,
        proven: bool = True,
    ) -> None:
        self.usage.report(Diagnostic(code, at, message, subject, causes, proof=Proof.of(proven)))


def _position(node: exp.Expr) -> dict[str, int] | None:
    """A node's offsets; None if the parser made it up, as for part of a quoted `project.table`."""
    meta = node._meta
    return meta if meta and None not in (meta.get("start"), meta.get("end")) else None
