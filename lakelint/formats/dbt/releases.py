"""Versions of packages, and the macros that a release of dbt_utils took away."""

import re

from lakelint.formats.dbt.project import Project

_BOUND = re.compile(r"\s*(>=|<=|>|<|=|)\s*v?(\d+(?:\.\d+)*)\S*\s*").fullmatch
# `surrogate_key` is still there, but only to raise an error.
_GONE_FROM_UTILS_1 = frozenset(
    """any_value array_append array_concat array_construct bool_or cast_bool_to_text concat
    current_timestamp current_timestamp_in_utc date_trunc dateadd datediff escape_single_quotes
    except hash intersect last_day length listagg position replace right safe_cast split_part
    string_literal surrogate_key type_bigint type_float type_int type_numeric type_string
    type_timestamp""".split()  # noqa: SIM905
)


def meets_bound(version: str, bound: str) -> bool:
    """Whether a version fits one bound of `packages.yml`, such as `>=1.2.0` or `1.2.0`."""
    own, limit = _BOUND(version), _BOUND(bound)
    if not (own and limit):
        return False
    ours, theirs = ([int(n) for n in f"{each[2]}.0.0".split(".")[:3]] for each in (own, limit))
    return ("<" if ours < theirs else ">" if ours > theirs else "=") in (limit[1] or "=")


def needs_utils(project: Project, version: str) -> bool:
    """Whether a project allows no dbt_utils older than a version."""
    entries = (each for each in project.packages if each["package"].text == "dbt-labs/dbt_utils")
    bounds = (bound for entry in entries for bound in entry["version"].texts())
    return any("<" not in bound and meets_bound(bound, f">={version}") for bound in bounds)


def removed_from(project: Project, package: str, macro: str) -> bool:
    """Whether every release of a package that a project allows lacks one of its former macros."""
    return package == "dbt_utils" and macro in _GONE_FROM_UTILS_1 and needs_utils(project, "1.0.0")
