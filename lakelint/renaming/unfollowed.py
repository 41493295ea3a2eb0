"""Finds where a job may use a column in a way that no index shows.

    select {{ run_query('...').rows[0][0] }} from orders

Code that has the column's name, or that works out a name, is an obstacle. Any other reader that
cannot be followed is only listed.
"""

import re
from collections.abc import Collection, Iterator, Mapping

from lakelint.graph.compiled import Compiled
from lakelint.model.doubts import Doubt
from lakelint.model.holes import HOLE
from lakelint.model.jobs import Job
from lakelint.model.sql_text import Excerpt, Spot, place_of
from lakelint.model.tables import Table
from lakelint.renaming.draft import RenameDraft
from lakelint.sql.columns import NOT_RESOLVED
from lakelint.sql.expressions import BY_PATTERN
from lakelint.sql.unions import BY_POSITION
from lakelint.sql.usage import How

MAY_PASS_THROUGH = "the column may reach it through {}, whose columns are not all known"
BUILT_BY_TEMPLATE = "a template works out a name here, which may be the column's"

_BEFORE_A_CONSTANT = re.compile(
    r"(?i)(?:[<>=]|\b(?:interval|limit|like|in|between|between\s+\S+\s+and))[\s(-]*$"
).search


def note_uses(
    draft: RenameDraft,
    job: Job,
    compiled: Compiled,
    key: str,
    sources: Collection[int],
    doubts: Mapping[int, str],
) -> None:
    """The column has the new name in `sources`, and may have it in those that have `doubts`."""
    for origin, _, at, written, how in compiled.uses:
        if origin.source not in (*sources, *doubts) or key in origin.hidden:
            continue
        is_named = origin.path[:1] == (key,) and written.lower().partition(".")[0] == key
        is_unbound = how is How.MENTIONED or origin.doubt is Doubt.NOT_BOUND
        is_any_column = not origin.path and origin.doubt not in (BY_PATTERN, BY_POSITION)
        if is_named and (is_unbound or origin.source in doubts):
            draft.block(place_of(at), doubts.get(origin.source) or origin.doubt)
        elif not is_any_column or origin.source in doubts or job.stopped:
            continue
        elif origin.doubt == NOT_RESOLVED and _may_be_name(at):
            draft.block(place_of(at), BUILT_BY_TEMPLATE)
        else:
            draft.unchecked.setdefault(draft.documents.locate(place_of(at)), origin.doubt)


def doubtful_tables(
    job: Job, compiled: Compiled, key: str, sources: Collection[int], doubts: Mapping[int, str]
) -> Iterator[tuple[Table, str]]:
    """The tables of a job that may pass on the column under its new name, each with why."""
    for table, output in zip(job.tables, compiled.outputs, strict=True):
        unknown = (each for each in output.unknown or () if key not in each.hidden)
        given = {each.source for each in unknown if each.path[:1] in ((), (key,))}
        stars = [star.source for star in output.stars if key not in star.hidden]
        if passed := [doubts[each] for each in stars if each in doubts]:
            yield table, passed[0]
        elif key not in output.schema.columns and given & {*sources, *doubts}:
            yield table, MAY_PASS_THROUGH.format(table.label)


def _may_be_name(hole: Spot) -> bool:
    """False for text known only at run time that stands for a constant or a function, or in a test.

    A test's arguments are searched for the name apart.
    """
    if not isinstance(hole, Excerpt) or hole.sql.at.keys:
        return False
    if hole.sql.text[hole.end : hole.end + 1] == "(":
        return False
    lead = hole.sql.text[max(hole.start - 200, 0) : hole.start]
    return hole.sql.text[hole.start : hole.end].strip(HOLE) != "" or not _BEFORE_A_CONSTANT(lead)
