"""Recognises comparisons of bare columns and literals, as most rules and filters are.

Loading the SQL parser for those would triple a small run. Anything else is left to the parser.
"""

import re

from lakelint.model.jobs import UNRESOLVED

_DEEPEST = 20
_NOT_COLUMNS = re.compile(
    rf"""current_\w+|localtime(?:stamp)?|session_user|{UNRESOLVED}|all|and|any|array|as|between
    |case|cross|distinct|else|end|except|exists|from|full|group|having|i?like|in|inner|intersect
    |interval|into|is|join|lateral|left|limit|on|or|order|outer|prior|qualify|right|select|some
    |then|union|using|values|when|where|with""",
    re.IGNORECASE | re.VERBOSE,
)
_LITERAL = r"(?:-?\d+(?:\.\d+)?(?![\w.])|'[^'\\]*'|(?:null|true|false)\b)"
_OPERAND = re.compile(
    rf"\s*(?:(?P<opening>\()|(?P<negation>not\b)|{_LITERAL}|(?P<name>[a-z_]\w*))",
    re.IGNORECASE | re.ASCII,
)
_FOLLOWER = re.compile(
    rf"""\s*(?:(?P<closing>\)) | (?P<end>\Z)
    | (?: is\s+(?:not\s+)?null\b
        | (?:not\s+)?in\s*\((?:\s*{_LITERAL}\s*(?:,|(?=\))))+\)
        | (?:not\s+)?between\s+{_LITERAL}\s+and\s+{_LITERAL}
      ) (?=\s*(?:\)|\Z|and\b|or\b))
    | (?P<operator>[<>!]=|<>|[=<>+*/]|-(?!-)|(?:and|or|(?:not\s+)?like)\b))""",
    re.IGNORECASE | re.ASCII | re.VERBOSE,
)


def plain_columns(text: str) -> list[re.Match[str]] | None:
    """The columns of a plain expression, each as the group `name`; None if it is not plain."""
    columns: list[re.Match[str]] = []
    position = depth = 0
    wants_operand = True
    while token := (_OPERAND if wants_operand else _FOLLOWER).match(text, position):
        position, kind = token.end(), token.lastgroup
        if kind == "end":
            is_bracketed_name = len(columns) == 1 and text.strip("() \t\r\n") == columns[0]["name"]
            return None if depth or is_bracketed_name else columns
        if kind == "name":
            if _NOT_COLUMNS.fullmatch(token[kind]):
                break
            columns.append(token)
        depth += (kind == "opening") - (kind == "closing")
        if not 0 <= depth <= _DEEPEST:
            break
        wants_operand = kind in ("opening", "negation", "operator")
    return None
