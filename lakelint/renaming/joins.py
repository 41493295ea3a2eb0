"""Rewrites a join with USING, if only one of its sides gets the new name.

    from orders o join fees f using (amt)
    from orders o join fees f on (o.amount = f.amt)

Renaming back turns a condition of just this form into USING again.
"""

import re
from collections.abc import Callable, Sequence

from lakelint.renaming.draft import RenameDraft, Stretch
from lakelint.renaming.meanings import Meanings, spelled_alias
from lakelint.sql.index import Reference
from lakelint.sql.relations import Relation
from lakelint.sql.scope import Scope

_NAME = r'["`]?\w+["`]?'
_USING = re.compile(rf"(?i)\b(using)\s*\(\s*({_NAME}(?:\s*,\s*{_NAME})*)\s*\)")
_PAIR = rf"\w+\.({_NAME}) = \w+\.({_NAME})"
_ON = re.compile(rf"(?i)\b(on) \(({_PAIR}(?: and {_PAIR})*)\)(?!\s*(?:and|or)\b)")
# After these, a bare name of USING does not mean the left table's column.
_MERGES = re.compile(r"(?i)\b(?:right|full)\s+(?:outer\s+)?join\b").search


def using_around(draft: RenameDraft, at: Stretch) -> re.Match[str] | None:
    return _around(_USING, draft, at)


def _around(pattern: re.Pattern[str], draft: RenameDraft, at: Stretch) -> re.Match[str] | None:
    found = pattern.finditer(draft.text(at.path), max(at.start - 2000, 0), at.end + 2000)
    return next((each for each in found if each.start() < at.start < each.end()), None)


def as_condition(
    draft: RenameDraft,
    meanings: Meanings,
    sides: Sequence[Reference],
    spelled: Callable[[Reference], str],
) -> tuple[Stretch, str] | None:
    """The edit that turns USING into ON. None if that would change the query's meaning."""
    at = draft.stretch(sides[0].at)
    clause = using_around(draft, at)
    scopes = [side.scope for side in sides if side.scope]
    if not clause or len(scopes) != 2 or len(sides) != 2 or _MERGES(draft.text(at.path)):
        return None
    query = _query_of(meanings, scopes[1].relations[0])
    if query is None or _has_bare_star(query):
        return None
    pairs = []
    for name in re.split(r"\s*,\s*", clause[2]):
        key = name.strip('"`').lower()
        tables = [_alias(query, scope.relations, key) for scope in scopes]
        names = list(map(spelled, sides)) if key == sides[0].name.lower() else [name, name]
        if not all(tables):
            return None
        pairs.append(" = ".join(f"{t}.{n}" for t, n in zip(tables, names, strict=True)))
    on, both = ("ON", " AND ") if clause[1].isupper() else ("on", " and ")
    return Stretch(at.path, *clause.span()), f"{on} ({both.join(pairs)})"


def as_using(draft: RenameDraft, at: Stretch, new: str) -> tuple[Stretch, str] | None:
    """The edit that undoes `as_condition`, if the name at a place becomes `new`."""
    clause = _around(_ON, draft, at)
    if not clause or _MERGES(text := draft.text(at.path)):
        return None
    condition = text[clause.start(2) : at.start] + new + text[at.end : clause.end(2)]
    pairs = re.findall(_PAIR, condition)
    if any(left != right for left, right in pairs):
        return None
    using = "USING" if clause[1].isupper() else "using"
    return Stretch(at.path, *clause.span()), f"{using} ({', '.join(name for name, _ in pairs)})"


def _query_of(meanings: Meanings, joined: Relation) -> Scope | None:
    scopes = (each.scope for each in meanings.index.references if each.scope)
    return next((each for each in scopes if joined in each.by_alias.values()), None)


def _has_bare_star(query: Scope) -> bool:
    """Whether the query has a star over the whole join, which gives a column of USING once."""
    whole = [part.fingerprint for relation in query.relations for part in relation.parts]
    own = [{part.fingerprint for part in each.parts} for each in query.by_alias.values()]
    given = ({part.fingerprint for part in star.parts} & {*whole} for star in query.stars.values())
    return any(not any(each <= table for table in own) for each in given)


def _alias(query: Scope, relations: Sequence[Relation], key: str) -> str:
    """The name of the first of some joined tables that has a column."""
    having = [each for each in relations if each.find(key) or len(relations) == 1]
    marks = {part.fingerprint for each in having[:1] for part in each.parts}
    for alias, relation in query.by_alias.items():
        if marks and marks <= {part.fingerprint for part in relation.parts}:
            return spelled_alias(query, alias)
    return ""
