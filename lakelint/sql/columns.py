"""Binds a column's name, and says what is wrong if it names none, or several.

    select id, o.amout from orders o, customers c

If both tables have `id`, it is ambiguous. `amout` is unknown if all of `orders` is known.
"""

import re

from sqlglot import exp

from lakelint.documents.schema import closest, correction, did_you_mean
from lakelint.model.diagnostics import Code, Diagnostic, Fact, FactKind, Proof
from lakelint.model.holes import HOLE, has_hole
from lakelint.model.sql_text import Spot
from lakelint.sql.dialects import Sight
from lakelint.sql.relations import Field, causes, guessed_fingerprint, member_of
from lakelint.sql.schemas import NO_TYPE, Presence
from lakelint.sql.scope import Match, Scope
from lakelint.sql.spelling import check_case
from lakelint.sql.statement import Statement
from lakelint.sql.usage import ANY_COLUMN, How, Word

NOT_RESOLVED = "part of its SQL is a template that cannot be resolved"

_LONGEST_USUAL_ALIAS = 2  # Hardly any struct has so short a name.
# Keywords, functions without brackets, and the columns that engines add to every table.
BUILT_IN = re.compile(
    r"""current_(?:date|(?:date|local)?time(?:stamp\w*|_?zone)? | user(?:_id)? | roles? | groups?
        | schemas? | catalog | database | db(?:name)? | namespace | path | server | session | row
        | (?:aws_)?account | region | warehouse | version | query | metastore | recipient)
    | (?:session_|system_)?user | sys(?:date|timestamp) | localtime(?:stamp)?
    | all | default | level | rownum | rowid | ctid | tableoid | [cx]m(?:in|ax) | nextval
    | _(?:table_suffix|partition\w*|file_name|metadata|part(?:_\w+)?|table) | .*\$.* | __\w+__
    | nan | inf | 0x | nfk?[cd] | grouping__id | unnamed_subquery\d*""",
    re.VERBOSE,
).fullmatch
_ENGINE_GIVEN = re.compile(r"(?:f|_?c|_?col|column)\d+_?|.*\W.*|\d+|null|true|false").fullmatch
_NUMBERED = re.compile(r"(.+)[_:]\d+").fullmatch  # What DuckDB calls a repeated column.
DATE_UNIT = re.compile(
    r"""(?:iso_?)?(?:year|quarter|month|week|day|hour|minute|(?:milli|micro|nano)?second)s?
    | (?:day|week)_?of_?(?:week|month|year)(?:_?iso)? | weekday | weekiso | epoch\w* | timezone\w*
    | (?:sun|mon|tues|wednes|thurs|fri|satur)day | decade | century | millennium | do[wy] | isodow
    | y{1,4} | yrs? | q{1,2} | qtrs? | mons? | m{1,2} | w{1,2} | wk | d{1,2} | d[wy] | hh? | hrs?
    | mi | mins? | n | s{1,2} | secs? | [mnu]s | mcs | date | time""",
    re.VERBOSE,
).fullmatch


def bind_column(
    statement: Statement, names: list[exp.Expr], scope: Scope, how: How = How.NAMED
) -> tuple[Field, Match]:
    """Binds a column's name, given as its dotted parts, and notes its use and any fault."""
    parts = tuple([name.name.lower() for name in names])
    statement.accounted.update(parts)
    at, written = statement.spot(names[-1]), names[-1].name
    if has_hole(*parts) or is_pattern(names[-1], statement):
        origins = statement.usage.use(scope.everything(NOT_RESOLVED), at, ANY_COLUMN)
        return Field(written, at, origins, fingerprint=HOLE, certain=False), Match(origins)

    match = scope.resolve(parts, scope.sights.get(id(names[0]), scope.sight))
    if match.lacking:
        match = _other_reading(statement, parts, match, scope)
    members = parts[match.part + 1 :]
    words = [Word(name.name, statement.spot(name)) for name in names[:-1]]
    words += [Word(written, at)] if words else []
    origins = member_of(match.origins, members)
    statement.usage.use(origins, at, written, how, match, scope, words)
    if match.also_in and len(match.also_in) != len(match.lacking):
        _note_open_neighbours(statement, names[0], match)
    if match.lacking:
        _report_missing(statement, names, match, scope)
    elif match.rivals and not statement.rules.allows_ambiguity:
        is_shared = any(parts[0] in each.shared for each in scope.outwards())
        is_row = len(parts) == 1 and statement.rules.rows_win and scope.qualified(parts[0])
        if not (is_row or (is_shared and statement.rules.using_wins)):
            _report_ambiguous(statement, names[0], match)
    elif statement.rules.proves_case:
        check_case(statement, names, match, scope)
    field = match.field
    type, fingerprint = (field.type, field.fingerprint) if field else (NO_TYPE, match.fingerprint)
    if not field:
        fingerprint += guessed_fingerprint(match.lacking, parts[match.part])
    if parts[match.part] in scope.unrolled:
        type = NO_TYPE
    if members:
        type, fingerprint = NO_TYPE, ".".join([fingerprint, *members])
    quoted, declared = statement.is_quoted(names[-1]), field.declared if field else None
    return Field(written, at, origins, type, fingerprint, True, quoted, False, declared), match


def is_pattern(name: exp.Expr, statement: Statement) -> bool:
    """Whether a quoted name may be a regular expression, as Spark's `` `(id)?+.+` `` is."""
    return statement.rules.quotes_patterns and "(" in name.name


def _other_reading(
    statement: Statement, parts: tuple[str, ...], match: Match, scope: Scope
) -> Match:
    """The column that this engine takes a missing name for; `match` if there is none."""
    rules, key = statement.rules, parts[match.part]
    if len(parts) > 1 and parts[0] == rules.alias_qualifier and parts[1] in scope.aliases:
        return scope.resolve(parts[1:2], Sight.FIRST)._replace(part=1)
    keys = (field.name.lower() for relation in match.lacking for field in relation.columns())
    if (known := rules.known_as(key, keys)) != key:
        return scope.resolve((*parts[: match.part], known, *parts[match.part + 1 :]))
    return match


def _note_open_neighbours(statement: Statement, name: exp.Expr, match: Match) -> None:
    """Notes or uses the fact that the open tables of a join lack a column.

    If one table has a bare name, the others lack it, or it would be ambiguous. So if that table
    later loses the column, the fact proves that the others do not supply it.
    """
    key = name.name.lower()
    tables = sorted(s.schema.label for r in match.also_in for s in r.stars if s.schema.others)
    if any(relation.unknown is not None for relation in match.also_in):
        tables += [relation.rows for relation in match.also_in]
    fact = Fact(FactKind.NOT_IN_JOINED, key, tuple(tables))
    if match.field and match.field.certain:
        statement.usage.facts.add(fact)
    elif match.lacking:
        at, message = statement.spot(name), f"unknown column `{name.name}`"
        found = causes(match.origins)
        statement.usage.report(
            Diagnostic(
                Code.UNKNOWN_COLUMN, at, message, key, found, proof=Proof.POSSIBLE, proven_by=fact
            )
        )


def _report_missing(
    statement: Statement, names: list[exp.Expr], match: Match, scope: Scope
) -> None:
    name = names[match.part]
    key = name.name.lower()
    is_qualifier = not match.part and isinstance(name.parent, exp.Column) and name.arg_key != "this"
    is_open = any(relation.presence(key) is Presence.UNKNOWN for relation in match.lacking)
    is_collation = isinstance(name.parent, exp.Column) and _is_collation(name.parent)
    is_variable = not match.part and statement.may_declare(key)
    if (is_open and not is_qualifier) or is_collation or is_variable:
        return
    at = statement.spot(name)
    count = len(statement.usage.diagnostics)
    member = names[1].name.lower() if names[1:] else ANY_COLUMN  # `x.*` names no member.
    if is_qualifier and not BUILT_IN(names[-1].name.lower()) and not BUILT_IN(key):
        _report_qualifier(statement, name.name, member, at, match, scope, len(names) > 2)
    elif not is_qualifier and not _may_be_no_column(statement, name, match):
        statement.usage.report_missing(name.name, at, list(match.lacking))
        if not match.part and key in scope.aliases:
            message = f"unknown column `{name.name}`: the select list's alias cannot be read here"
            found = statement.usage.diagnostics
            found[count:] = [d._replace(message=message, suggestion=None) for d in found[count:]]


def _is_collation(column: exp.Column) -> bool:
    return isinstance(column.parent, exp.Collate) and column.arg_key == "expression"


def _report_qualifier(
    statement: Statement,
    name: str,
    member: str,
    at: Spot,
    match: Match,
    scope: Scope,
    is_path: bool,
) -> None:
    """Reports an unknown qualifier. In most dialects it may be a struct of an open table."""
    key = name.lower()
    aliases = [alias for each in scope.outwards() for alias in each.by_alias]
    may_be_struct = statement.rules.dotted_members and any(r.presence(key) for r in match.lacking)
    message = f"unknown table or alias `{name}`{did_you_mean(closest(key, aliases))}"
    found = Diagnostic(Code.UNKNOWN_TABLE, at, message, key, causes(match.origins))
    found = found._replace(suggestion=correction(name, aliases))
    # A name that the job gives to a table elsewhere, or gave to one at the base, is no struct.
    is_open = any(r.presence(key) is Presence.UNKNOWN for r in match.lacking)
    fact = Fact(FactKind.ALIAS, key)
    if may_be_struct and is_open and is_path and fact in statement.usage.facts:
        return  # A struct is often named like its table.
    if may_be_struct and fact not in statement.usage.facts:
        is_like_an_alias = len(key) <= _LONGEST_USUAL_ALIAS or any(
            relation.find(member) for relation in match.lacking
        )
        is_likely = is_like_an_alias or not is_open
        found = found._replace(proof=Proof.LIKELY if is_likely else Proof.POSSIBLE, proven_by=fact)
    statement.usage.report(found)


def _may_be_no_column(statement: Statement, name: exp.Expr, match: Match) -> bool:
    key = name.name.lower()
    if BUILT_IN(key) or statement.starts_literal(name):
        return True
    bare_functions = statement.rules.typing.engine.settings.get("bare_functions", "").split()
    if (not match.part and key in bare_functions) or _is_json_keyword(name):
        return True
    if statement.rules.lambdas and _is_lambda_parameter(key, name):
        return True
    if statement.is_piped and _is_defined_anywhere(key, name):
        return True  # The parser may move a stage of a pipe before the one that gives the name.
    if _ENGINE_GIVEN(key) and any(
        not (field.name and field.certain) for r in match.lacking for field in r.columns()
    ):
        return True
    may_rename = statement.rules.renames_duplicates or not statement.rules.name
    if may_rename and (numbered := _NUMBERED(key)) and _may_repeat(numbered[1], match):
        return True
    if name.args.get("quoted"):  # In some dialects "x" is a string.
        return not match.part and not statement.rules.name
    call = name.parent.parent if name.parent else None
    is_dated = isinstance(call, (exp.Anonymous, exp.Interval)) or (
        isinstance(call, exp.Func) and re.search("(?i)date|time|day|trunc|week", call.key)
    )
    return bool(is_dated and not match.part and DATE_UNIT(key))


def _is_json_keyword(name: exp.Expr) -> bool:
    """The last word of `isjson(a, array)` or of `json_object(... returning varchar)`."""
    word = name.parent
    if word and isinstance(word.parent, exp.FormatJson):
        word = word.parent
    if not (word and word.parent):
        return False
    is_test = isinstance(word.parent, exp.Anonymous) and word.parent.name.lower() == "isjson"
    return word.arg_key == "return_type" or (is_test and word.index == 1)


def _is_lambda_parameter(key: str, name: exp.Expr) -> bool:
    """The parser takes the lambda of a named argument, `f => (a, b) -> a + b`, for JSON access."""
    argument = name.find_ancestor(exp.Kwarg)
    arrows = argument.find_all(exp.JSONExtract) if argument else ()
    names = (each for arrow in arrows for each in arrow.this.find_all(exp.Identifier))
    return any(each.name.lower() == key for each in names)


def _is_defined_anywhere(key: str, node: exp.Expr) -> bool:
    return any(alias.alias.lower() == key for alias in node.root().find_all(exp.Alias))


def _may_repeat(key: str, match: Match) -> bool:
    """Whether a relation may have this name twice. In a schema, the repeat has no name."""
    count = sum(relation.count(key) for relation in match.lacking)
    return count > 1 or (count > 0 and any(relation.count("") for relation in match.lacking))


def _report_ambiguous(statement: Statement, name: exp.Expr, match: Match) -> None:
    rivals = match.rivals
    differ_by_case = len({f.name for f in rivals}) > 1 and any(f.quoted for f in rivals)
    is_one = (
        match.field and statement.rules.merges_copies and len({f.fingerprint for f in rivals}) == 1
    )
    if not (is_one or (differ_by_case and statement.rules.case_sensitive)):
        having = "columns have this name" if match.field else "of the joined tables have it"
        message = f"ambiguous column `{name.name}`: {len(rivals)} {having}"
        at, found = statement.spot(name), causes(match.origins)
        statement.report(Code.AMBIGUOUS_COLUMN, at, message, name.name.lower(), found)


def dotted_name(node: exp.Expr) -> list[exp.Expr]:
    """The identifiers of a column and its struct members; empty if this is anything else."""
    members: list[exp.Expr] = []
    while not isinstance(node, exp.Column):
        if isinstance(node, exp.Dot) and isinstance(node.expression, exp.Identifier):
            members.append(node.expression)
        elif not (members and isinstance(node, (exp.Paren, exp.Bracket))):
            return []
        node = node.this
    if not isinstance(node.this, exp.Identifier):
        return []
    return [*node.parts, *members[::-1]] if members or len(node.args) > 1 else [node.this]


def first_part(name: exp.Expr) -> exp.Expr:
    """The first identifier of a dotted name."""
    return name.this if type(name) is exp.Column and len(name.args) == 1 else dotted_name(name)[0]


def subscripts(node: exp.Expr) -> list[exp.Expr]:
    """The expressions in brackets within a dotted name."""
    found: list[exp.Expr] = []
    while not isinstance(node, exp.Column):
        found += node.expressions
        node = node.this
    return found


def is_star(node: exp.Expr) -> bool:
    return isinstance(node, exp.Star) or (
        isinstance(node, (exp.Column, exp.Dot)) and bool(node.is_star)
    )
