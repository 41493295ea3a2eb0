"""Binds one piece of SQL from its text: fills its holes, parses it, and binds the tree.

    select id from orders tablesample (mystery percent)

A word that the binder passes over, as it may `mystery`, counts as a possible use of a column.
"""

import re
from collections.abc import Container, Iterator
from contextlib import contextmanager
from itertools import pairwise

from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from lakelint.documents.schema import closest, correction, did_you_mean
from lakelint.model.diagnostics import Code, Diagnostic, Fact, FactKind, Proof
from lakelint.model.doubts import Doubt
from lakelint.model.holes import HOLE, has_hole
from lakelint.model.jobs import PREFER_COLUMNS, Basis, Dialect
from lakelint.model.sql_text import Excerpt, Sql
from lakelint.sql.dialects import rules_of
from lakelint.sql.engines import Engine, engine_of, facts_name
from lakelint.sql.grammar import refusals
from lakelint.sql.holes import fill_holes
from lakelint.sql.mentions import RESERVED, dotted_names
from lakelint.sql.parse import TOO_DEEP, Parsed, likeliest_dialect, parse
from lakelint.sql.queries import NOT_A_QUERY, Binder
from lakelint.sql.relations import Field, Relation, doubted, together
from lakelint.sql.scope import Scope
from lakelint.sql.sources import FromClause, table_parts
from lakelint.sql.statement import PIPED, FindTable, Statement, Unsupported
from lakelint.sql.syntax import find_mistake
from lakelint.sql.usage import ANY_COLUMN, Usage, Word

ANY_CLAUSE = "a macro that cannot be resolved may add any clause to its SQL"
UNRESOLVED_TEMPLATE = "its SQL comes from a template that cannot be resolved"

_SYSTEM_TABLE = re.compile(r"dual|(?:pg|stl|stv|svl|svv|sys|sqlite|duckdb)_\w+").fullmatch
_SETS_PREFER_COLUMNS = re.compile(rf"{PREFER_COLUMNS}\s*=(?!\s*'?(?:0|(?i:false))\b)").search
_NOT_WORDS = frozenset({TokenType.STRING, TokenType.NUMBER, TokenType.RAW_STRING})
_STARTS_A_JOIN = ("join", "inner", "left", "right", "full", "cross")
_BEFORE_A_TYPE = (TokenType.ALIAS, TokenType.DCOLON, TokenType.COLON)
_AFTER_A_KEYWORD = (TokenType.L_PAREN, TokenType.STRING, TokenType.FARROW)


def tables_named(sql: Sql, dialect: Dialect) -> Iterator[tuple[str, ...]]:
    """The parts of each table name in a query, those of CTEs among them."""
    parsed = parsed_in(fill_holes(sql.text, dialect.known_name, is_query=True).text, dialect)
    if not parsed.statements:
        yield from dotted_names(sql.text, dialect.known_name)
    for tree in parsed.statements:
        tables = tree.find_all(exp.Table)
        yield from (table_parts(t) for t in tables if isinstance(t.this, (exp.Identifier, exp.Dot)))


def parsed_in(text: str, dialect: Dialect) -> Parsed:
    checks_calls = dialect.basis is Basis.STATED and bool(facts_name(dialect.name))
    return parse(text, dialect.name or likeliest_dialect([text]), checks_calls=checks_calls)


def _lacks_a_bracket(parsed: Parsed) -> bool:
    kinds = [token.token_type for token in parsed.tokens]
    return kinds.count(TokenType.L_PAREN) != kinds.count(TokenType.R_PAREN)


def _has_from_twice(parsed: Parsed) -> bool:
    return any(a.token_type is b.token_type is TokenType.FROM for a, b in pairwise(parsed.tokens))


class Binding:
    """Binds a query or an expression. If it cannot, it reports why and raises `Unsupported`."""

    def __init__(self, sql: Sql, dialect: Dialect, usage: Usage, find_table: FindTable) -> None:
        self._sql = sql
        is_set = _SETS_PREFER_COLUMNS(sql.text)
        self._dialect = dialect._replace(prefers_columns=True) if is_set else dialect
        self._usage = usage
        self._find_table = find_table

    def query(
        self, *, wrapped: bool = False, known: Container[str] = (), declared: Container[str] = ()
    ) -> Relation:
        """Binds a query. `known` has the bare names that are tables; `find_table` may add more."""
        statement, trees = self._open(is_query=True, wrapped=wrapped)
        statement.declared = declared
        binder = Binder(statement)
        # An earlier statement may define a function or set a variable.
        with self._guarded():
            if statement.is_piped and _pipes_select_into_join(self._parsed.tokens):
                raise Unsupported(PIPED)
            relation = [_bind(binder, tree) for tree in trees][-1]
        self._close(statement)
        if trees[:-1]:
            relation = relation.with_rows(*(tree.sql(comments=False) for tree in trees[:-1]))
        self._report_bare_tables(statement, known)
        if statement.filled.left_out:
            relation = relation.with_rows(HOLE)
        if relation.unknown is not None and not relation.parts and has_hole(self._sql.text):
            at = Excerpt(self._sql, offset := self._sql.text.index(HOLE), offset + 1)
            self._usage.report(Diagnostic(Code.NOT_ANALYSED, at, UNRESOLVED_TEMPLATE, ""))
        return relation

    def expression(self, rows: Relation) -> Field:
        statement, trees = self._open(is_query=False, wrapped=False)
        scope = Scope(None, {})
        scope.add("", rows)
        scope.any_qualifier = True
        statement.tables.append(rows)
        binder = Binder(statement)
        with self._guarded():
            value = binder.expressions.value(trees[0], scope)
        self._close(statement)
        return value

    def _open(self, *, is_query: bool, wrapped: bool) -> tuple[Statement, list[exp.Expr]]:
        sql, usage = self._sql, self._usage
        filled = fill_holes(sql.text, self._dialect.known_name, is_query=is_query)
        self._parsed = parsed = parsed_in(filled.text, self._dialect)
        own_rules = rules_of(self._dialect)
        is_own = parsed.dialect == self._dialect.name or self._dialect.basis is not Basis.STATED
        rules = own_rules if is_own else rules_of(Dialect(parsed.dialect, Basis.GUESSED))
        statement = Statement(sql, filled, parsed.dialect, rules, usage, self._find_table)
        is_whole = len(filled.starts) == 1
        fact = Fact(FactKind.PARSED, usage.node)
        mistake = find_mistake(filled.text, parsed, own_rules, wrapped=wrapped)
        if mistake and (is_whole or filled.is_far_from_holes(mistake.start)):
            at = statement.excerpt(mistake.start, mistake.end) if mistake.end else sql.at
            found = Diagnostic(Code.SYNTAX, at, f"syntax error: {mistake.message}", mistake.message)
            found = found._replace(between=_words_around(parsed.tokens, mistake.start))
            # A hole may hold a bracket or a clause, unless it did no harm at the base.
            is_sure = is_whole or bool(parsed.statements)
            usage.report(found if is_sure else found._replace(proof=Proof.POSSIBLE, proven_by=fact))
            # Another dialect's parser may overlook a bracket, but gives that dialect's types.
            if self._dialect.name not in ("", parsed.dialect) and _lacks_a_bracket(parsed):
                raise Unsupported(Doubt.CANNOT_PARSE)
            # The parser takes a second `from` for a subquery, and gives that the later clauses.
            if _has_from_twice(parsed):
                raise Unsupported(Doubt.CANNOT_PARSE)
        refused = [] if mistake else self._refusals(statement, engine_of(own_rules.name))
        for each in refused:
            usage.report(each)
        if parsed.statements:
            usage.facts.add(fact)
            usage.note_parsed_names(_column_names(statement, parsed.statements))
            return statement, parsed.statements
        token = next((token for token in parsed.tokens if token.start == parsed.offset), None)
        at = statement.excerpt(token.start, token.end + 1) if token else sql.at
        is_explained = bool(mistake) or any(each.proven for each in refused)
        if not (is_explained and is_whole):
            usage.report(Diagnostic(Code.NOT_ANALYSED, at, parsed.reason, ""))
        if not is_explained and is_whole and parsed.reason is Doubt.CANNOT_PARSE:
            near = (
                f" at `{token.text[:40]}`" if token and token.token_type not in _NOT_WORDS else ""
            )
            message = f"syntax error{near}: the SQL parsed before this change, and now does not"
            usage.report(
                Diagnostic(Code.SYNTAX, at, message, "", proof=Proof.POSSIBLE, proven_by=fact)
            )
        raise Unsupported(parsed.reason)

    def _refusals(self, statement: Statement, engine: Engine) -> list[Diagnostic]:
        """What the parser takes and the engine does not."""
        filled = statement.filled

        def is_written(offset: int) -> bool:
            piece = self._sql.piece_at(filled.original(offset))
            return piece.verbatim and filled.is_far_from_holes(offset)

        return [
            Diagnostic(code, statement.excerpt(start, end), message, message, proof=proof)
            for code, message, start, end, proof in refusals(
                filled.text, self._parsed, engine, is_written
            )
        ]

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        count = len(self._usage.diagnostics)
        try:
            yield
            return
        except Unsupported as error:
            reason = str(error)
        except RecursionError:  # Some nesting needs no brackets.
            reason = TOO_DEEP
        del self._usage.diagnostics[count:]
        self._usage.report(Diagnostic(Code.NOT_ANALYSED, self._sql.at, reason, ""))
        raise Unsupported(reason)

    def _close(self, statement: Statement) -> None:
        """Notes each word that the binder passed over, and each skipped hole, as a possible use."""
        tables = list(dict.fromkeys(statement.tables))
        for token in _unaccounted(self._parsed.tokens, statement.accounted) if tables else ():
            origins = together(table.origins(token.text.lower()) for table in tables)
            at = statement.excerpt(token.start, token.end + 1)
            self._usage.use(doubted(origins, Doubt.NOT_BOUND), at, token.text)
        for offset in statement.filled.left_out:
            origins = together(table.everything(ANY_CLAUSE) for table in tables)
            self._usage.filter_on(
                self._usage.use(origins, Excerpt(self._sql, offset, offset + 1), ANY_COLUMN)
            )

    def _report_bare_tables(self, statement: Statement, known: Container[str]) -> None:
        """Reports bare table names that are no CTE. Each needs proof that it is no real table."""
        ctes = sorted(fact.name for fact in self._usage.facts if fact.kind is FactKind.CTE)
        if has_hole(*ctes):
            return
        names = {table.name.lower() for table in statement.bare_tables}
        names = {name for name in names if name not in known and not _SYSTEM_TABLE(name)}
        unread = list(statement.unread_ctes)
        # A hole may be what reads a CTE. Several names that resemble none are likely real tables.
        has_unread = bool(unread) and not has_hole(self._sql.text)
        has_unread &= len(names) == 1 or all(closest(name, unread) for name in names)
        for table in statement.bare_tables:
            name = table.name.lower()
            if name not in names or not name.isidentifier():
                continue
            if statement.may_declare(name):
                continue
            others = [cte for cte in ctes if cte != name]
            choices = unread if closest(name, unread) else others
            hint = did_you_mean(closest(name, choices))
            is_proven = has_unread or statement.rules.needs_qualified_tables
            if name in statement.self_reading_ctes:
                hint, is_proven, choices = " yet; to read itself, a CTE needs RECURSIVE", True, []
            self._usage.report(
                Diagnostic(
                    Code.UNKNOWN_TABLE,
                    statement.spot(table.this),
                    f"unknown table `{table.name}`: no CTE has this name{hint}",
                    name,
                    proof=Proof.of(is_proven),
                    proven_by=Fact(FactKind.CTE, name),
                    suggestion=correction(table.name, choices),
                )
            )


def _bind(binder: Binder, tree: exp.Expr) -> Relation:
    """Binds a query, or a statement that a hook may run on a table."""
    scope = Scope(None, {})
    if isinstance(tree, (exp.Insert, exp.Create)) and isinstance(tree.expression, exp.Query):
        return binder.query(tree.expression, scope)
    target = tree.this if isinstance(tree, exp.Create) else tree
    if isinstance(target, exp.Index) and target.args.get("table"):
        tables, parts = [target.args["table"]], [target.args.get("params")]
    elif isinstance(tree, (exp.Delete, exp.Update)) and not tree.args.get("with_"):
        joined = tree.args.get("from_")
        tables = [tree.this, *(tree.args.get("using") or []), *([joined.this] if joined else [])]
        parts = [*tree.expressions, tree.args.get("where")]
        scope.allows_ambiguity = True
    elif isinstance(tree, exp.Create) and tree.kind == "FUNCTION":
        return Relation()
    else:
        return binder.query(tree, scope)
    if not all(isinstance(table, exp.Expr) for table in tables):
        raise Unsupported(NOT_A_QUERY)
    clause = FromClause(scope, binder.expressions)
    for table in tables:
        clause.add(table)
    fingerprints = [binder.expressions.condition(part, scope) for part in parts if part]
    return Relation(unknown=()).with_rows(*fingerprints)


def _pipes_select_into_join(tokens: list[Token]) -> bool:
    """The parser reads `select a from t |> join u` as if the join came before the select list."""
    in_select = [False]  # At each depth of brackets.
    for before, token in pairwise([tokens[0], *tokens]):
        kind = token.token_type
        if kind is TokenType.L_PAREN:
            in_select.append(False)
        elif kind is TokenType.R_PAREN and in_select[1:]:
            in_select.pop()
        elif before.token_type is TokenType.PIPE_GT:
            if in_select[-1] and token.text.lower() in _STARTS_A_JOIN:
                return True
            in_select[-1] &= kind is not TokenType.SELECT
        elif kind is TokenType.SELECT:
            in_select[-1] = True
    return False


def _column_names(statement: Statement, trees: list[exp.Expr]) -> Iterator[Word]:
    for tree in trees:
        for column in tree.find_all(exp.Column):
            if isinstance(column.this, exp.Identifier):
                name = ANY_COLUMN if has_hole(column.name) else column.name
                yield Word(name, statement.spot(column.this))


def _words_around(tokens: list[Token], offset: int) -> tuple[str, str]:
    before = (token for token in reversed(tokens) if token.start < offset)
    after = (token for token in tokens if token.start > offset)
    first, second = (next((t.text.lower() for t in side), "") for side in (before, after))
    return first, second


def _unaccounted(tokens: list[Token], accounted: set[str]) -> Iterator[Token]:
    for index, token in enumerate(tokens):
        word = token.text.lower()
        if word in accounted or word in RESERVED or not word.isidentifier():
            continue
        if token.token_type in _NOT_WORDS or tokens[index - 1].token_type in _BEFORE_A_TYPE:
            continue
        if index + 1 == len(tokens) or tokens[index + 1].token_type not in _AFTER_A_KEYWORD:
            accounted.add(word)
            yield token
