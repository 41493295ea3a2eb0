"""What becomes of a setting that is given twice, as by a folder and then by a model."""

from typing import Any

HOOKS = ("pre_hook", "post_hook")
# Mappings whose keys add up.
UPDATED = ("column_types", "contract", "docs", "meta", "quoting", "snapshot_meta_column_names")

_APPENDED = (*HOOKS, "pre-hook", "post-hook", "tags", "packages")


def merged(key: str, earlier: Any, later: Any) -> Any:
    if earlier is None:
        return later
    if key in _APPENDED:
        return [*_listed(earlier), *_listed(later)]
    if key in UPDATED and isinstance(earlier, dict) and isinstance(later, dict):
        return earlier | later
    return later


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
