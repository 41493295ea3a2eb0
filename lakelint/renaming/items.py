"""Adds an alias to a select item, and finds one that a rename has made needless.

    select distinct (o.amt), amt::int from orders o

An alias goes after the brackets of the first item, and after the cast of the second.
"""

import re

from lakelint.renaming.draft import RenameDraft, Stretch
from lakelint.renaming.stars import closing

_AS = re.compile(r"(?i)\s+(?:as\s+)?").fullmatch
_QUALIFIERS = r"""(?:(?:\w+|"[^"]+"|`[^`]+`|\{\{[^{}]*\}\})\s*\.\s*)*"""
_ITEM_START = re.compile(rf"(?i)((?:(?:\b\w*cast\s*)?\(\s*)*){_QUALIFIERS}$").search
_TYPE = r"\w+(?:\s+(?:precision|varying))?(?:\([^()]*\))?(?:\s+with(?:out)? time zone)?(?:\[\])*"
_CASTS = re.compile(rf"(?i)(?:\s*::\s*{_TYPE})*").match


def add_alias(draft: RenameDraft, name: Stretch, alias: str) -> None:
    """Gives an alias to the item that is a name with at most brackets and casts around it."""
    text = draft.text(name.path)
    words = re.findall(r"\b(?:as|AS)\b", text) or re.findall(r"(?i)\bselect\b", text)
    keyword = "AS" if 2 * sum(word.isupper() for word in words) > len(words) else "as"
    draft.insert(name.path, _end_of_item(text, name), f" {keyword} {alias}")


def alias_clause(draft: RenameDraft, name: Stretch, alias: Stretch) -> Stretch | None:
    """The ` as b` of `a as b`; None if the alias is not that of the item with this name."""
    text = draft.text(name.path)
    if name.path != alias.path or not 0 < alias.start - name.end < 200:
        return None
    ends = (end for end in (name.end, _end_of_item(text, name)) if _AS(text, end, alias.start))
    return next((Stretch(name.path, end, alias.end) for end in ends), None)


def _end_of_item(text: str, name: Stretch) -> int:
    lead, end = _ITEM_START(text, max(name.start - 300, 0), name.start), name.end
    for _ in range(lead[1].count("(") if lead else 0):
        end = closing(text, end)
    casts = _CASTS(text, end)
    return casts.end() if casts else end
