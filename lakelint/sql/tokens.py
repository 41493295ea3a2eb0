"""Evens out, before parsing, what dialects spell differently and would misread in one another."""

from sqlglot.tokenizer_core import Token, TokenType

# Their unit comes first in one dialect and last in another. A parser that expects the other
# order takes a column for the unit, and the unit for a column.
_TAKES_A_UNIT = frozenset(
    f"{subject}{gap}{verb}"
    for subject in ("date", "datetime", "time", "timestamp")
    for gap in ("", "_")
    for verb in ("add", "diff", "part", "sub", "trunc", "name", "bucket")
) | {"last_day", "datediff_big", "trunc"}
_UNITS = frozenset(
    """year isoyear quarter month week isoweek day dayofweek dayofyear dayofmonth weekday weekofyear
    hour minute second millisecond microsecond nanosecond epoch epoch_second epoch_millisecond dow
    doy yy yyyy yr qq mm mon wk ww dd hh hr mi min ss sec ms""".split()  # noqa: SIM905
)
_LITERALS = (TokenType.STRING, TokenType.NUMBER, TokenType.IDENTIFIER, TokenType.STAR)


def even_out(tokens: list[Token], *, unit_is_last: bool) -> None:
    for index, token in enumerate(tokens[:-1]):
        following = tokens[index + 1]
        if token.token_type is TokenType.DOT:
            # After a dot even `select` is a name.
            adjoins = index and tokens[index - 1].token_type is not TokenType.NUMBER
            if adjoins and following.token_type not in _LITERALS and following.text.isidentifier():
                following.token_type = TokenType.VAR
        elif following.token_type is TokenType.L_PAREN and token.text.lower() in _TAKES_A_UNIT:
            last = unit_is_last or token.text.lower() == "last_day"
            _quote_unit(_arguments(tokens, index + 2), last=last)
            token.text, token.token_type = "date_function", TokenType.VAR


def _quote_unit(arguments: list[list[Token]], *, last: bool) -> None:
    ends = [argument for argument in (*arguments[:1], *arguments[-1:]) if argument]
    units = [end for end in (ends[::-1] if last else ends) if _is_unit(end)]
    is_quoted = any(len(end) == 1 and end[0].token_type is TokenType.STRING for end in units)
    if len(arguments) > 1 and units and not is_quoted:
        name = units[0][2] if len(units[0]) > 1 else units[0][0]  # As in week(monday).
        name.token_type = TokenType.STRING


def _is_unit(argument: list[Token]) -> bool:
    word = argument[0].text.lower()
    if len(argument) == 4:
        return word == "week" and argument[2].text.lower().endswith("day")
    is_word = len(argument) == 1 and argument[0].token_type is not TokenType.IDENTIFIER
    return is_word and not _UNITS.isdisjoint((word, word.removesuffix("s")))


def _arguments(tokens: list[Token], start: int) -> list[list[Token]]:
    arguments: list[list[Token]] = [[]]
    depth = 0
    for index in range(start, len(tokens)):
        kind = tokens[index].token_type
        depth += (kind is TokenType.L_PAREN) - (kind is TokenType.R_PAREN)
        if depth < 0:
            break
        if kind is TokenType.COMMA and not depth:
            arguments.append([])
        else:
            arguments[-1].append(tokens[index])
    return arguments
