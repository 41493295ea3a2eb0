"""Stand-ins for the macros of dbt and of common packages, which a repository does not hold.

Each package has a file here. A stand-in reads and gives the same columns as the real macro, and its
text changes with each argument that changes the real one's result. In these files `unknown` has no
value, so it stands for any column. `benchmarks.compare_standins` checks them against the real ones.
"""

import os
import re
from functools import cache

PACKAGES = ("dbt", "dbt_utils", "dbt_date", "fivetran_utils", "automate_dv")

_FORMER_NAMES = {"": "dbt", "dbtvault": "automate_dv"}
_MACRO = re.compile(r"\{% macro (\w+).*?endmacro %\}", re.DOTALL)


def standin(package: str, name: str) -> str:
    """The source of the stand-in for a package's macro; empty if there is none."""
    package, name = _FORMER_NAMES.get(package, package), name.removeprefix("default__")
    if package not in PACKAGES:
        return ""
    # These packages have, or once had, their own copies of dbt's cross-database macros.
    has_copies = package != "automate_dv"
    return _macros(package).get(name) or (_macros("dbt").get(name, "") if has_copies else "")


def standin_names(package: str) -> list[str]:
    """The macros of a package that have a stand-in."""
    return list(_macros(package)) if package in PACKAGES else []


@cache
def _macros(package: str) -> dict[str, str]:
    """Each on one line, so that a call inside a SQL comment stays inside it."""
    with open(os.path.join(os.path.dirname(__file__), f"{package}.sql"), encoding="utf-8") as file:
        return {found[1]: " ".join(found[0].split()) for found in _MACRO.finditer(file.read())}
