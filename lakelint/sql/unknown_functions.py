"""Reports a call of a function that the engine does not have.

    select coalese(amount, 0) from orders

Engines grow, and users define functions. So this is proven only where no bare name can be a stored
function, and the name is nearly a built-in one or is another engine's. The checks leave out a
function that the project creates, or that the base already calls.
"""

from functools import lru_cache

from lakelint.documents import Correction
from lakelint.model.diagnostics import Code, Diagnostic, Proof
from lakelint.model.sql_text import Spot, has_stand_in, is_written
from lakelint.sql.engines import Engine, engine_of, known_engines
from lakelint.sql.statement import Statement

# Words of SQL's grammar that the parser may take for the name of a call.
_SYNTAX = frozenset(
    """all and any array case columns cube distinct exists grouping identifier in interval not
    only or overlay position rollup row select some substring table trim try_cast values
    with""".split()  # noqa: SIM905
)
_OF_ROW_PATTERNS = ("prev", "next", "first", "last", "classifier", "match_number")
_STAND_INS = ("computed", "array_agg")  # What lakelint's own macros call.
_SHORTEST_NEAR_MISS = 3
_SHORTEST_WITH_TWO_SLIPS = 9
_LONGEST_NAME = 64


def check_name(statement: Statement, written: str, at: Spot) -> None:
    """Report the bare name of a call, which the facts of the statement's engine lack."""
    engine, name = statement.rules.typing.engine, written.lower()
    if not (statement.rules.name and engine.lists_all_functions):
        return
    if name in _SYNTAX or has_stand_in(name) or (name in _STAND_INS and not is_written(at)):
        return
    if name in _OF_ROW_PATTERNS and "match_recognize" in statement.filled.text.lower():
        return
    if name.startswith(tuple(engine.settings.get("extension_prefixes", "").split())):
        return
    if name in engine.types and engine.stores_functions:  # It may be a cast, as `text(id)` is.
        return
    owners = [] if engine.stores_functions else _engines_with(name)
    alike = [name] if name in engine.spellings else near_misses(engine, name)
    meant = [engine.spellings.get(each, each).partition(" ")[0] for each in alike]
    message = f"unknown function `{written}`"
    if owners:
        message += f": {engine.name} lacks it, though {owners[0]} has it"
    elif meant:
        message += f"; did you mean `{meant[0]}`?"
    is_proven = not engine.stores_functions and bool(owners or meant)
    fault = Diagnostic(Code.UNKNOWN_FUNCTION, at, message, name, proof=Proof.of(is_proven))
    if len(meant) == 1 and not (owners or _engines_with(name)):
        keeps_capitals = written.isupper() and alike[0] not in engine.spellings
        right = meant[0].upper() if keeps_capitals else meant[0]
        fault = fault._replace(suggestion=Correction(written, right))
    statement.usage.report(fault._replace(function=name))


def _engines_with(name: str) -> list[str]:
    return [each for each in known_engines() if name in engine_of(each).function_names]


@lru_cache(maxsize=1024)
def near_misses(engine: Engine, name: str) -> list[str]:
    """The built-in names that the fewest slips of typing, at most two, turn into `name`."""
    if not _SHORTEST_NEAR_MISS <= len(name) <= _LONGEST_NAME:
        return []
    for slips in (1, 2) if len(name) >= _SHORTEST_WITH_TWO_SLIPS else (1,):
        alike = (each for each in engine.function_names if abs(len(each) - len(name)) <= slips)
        if found := [each for each in alike if _is_within(name, each, slips)]:
            return found
    return []


def _is_within(typed: str, meant: str, slips: int) -> bool:
    """Whether two names differ by only so many wrong, extra, missing or swapped letters."""
    while typed and meant and typed[0] == meant[0]:
        typed, meant = typed[1:], meant[1:]
    if typed == meant or not slips:
        return typed == meant
    rests = [(typed[1:], meant[1:]), (typed[1:], meant), (typed, meant[1:])]
    if typed[:2] == meant[1::-1]:
        rests.append((typed[2:], meant[2:]))
    return any(_is_within(*rest, slips - 1) for rest in rests)
