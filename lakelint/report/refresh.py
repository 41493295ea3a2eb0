"""The tables that keep old rows after a change, and the command that recomputes them."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple

from lakelint.findings.logic import Reached, Remark, Storage
from lakelint.report.logic import LogicEntry
from lakelint.report.wording import SHORT_COMMIT

MOST_SELECTED = 15
_REBUILT = (Storage.REBUILT, Storage.INCREMENTAL)


class Refresh(NamedTuple):
    tables: list[str]  # The incremental tables that a full refresh rebuilds.
    pinned: list[str]  # Those that set `full_refresh: false`.
    snapshots: list[str]
    command: str  # Empty if dbt builds none of the tables here.


def refresh_of(found: Sequence[LogicEntry], remarks: Sequence[Remark], base: str) -> Refresh:
    """The command also builds the other tables that differ, since the stale ones may read them."""
    lacking = [remark.stale for remark in remarks if remark.stale]
    stale = [*(table for entry in found for table in entry.stale), *lacking]
    needy = [entry for entry in found if _names(entry.stale, Storage.INCREMENTAL)]
    differing = [*(each for entry in needy for each in entry.tables + entry.reaches), *lacking]
    built = (each for each in differing if each.selector and each.storage in _REBUILT)
    selectors = list(dict.fromkeys(each.selector for each in built))
    selection = shlex.join(selectors)
    if len(selectors) > MOST_SELECTED:
        selection = f'"$(lakelint affected --base {base[:SHORT_COMMIT]} --format dbt)"'
    is_ours = any(each.selector and each.storage is Storage.INCREMENTAL for each in stale)
    return Refresh(
        _names(stale, Storage.INCREMENTAL),
        _names(stale, Storage.PINNED),
        _names(stale, Storage.HISTORY),
        f"dbt build --full-refresh --select {selection}" if is_ours else "",
    )


def _names(tables: Sequence[Reached], kind: Storage) -> list[str]:
    return list(dict.fromkeys(each.name for each in tables if each.storage is kind))
