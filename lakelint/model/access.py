"""Which jobs may read a table that a project builds."""

from typing import NamedTuple

EVERY_GROUP = "*"  # The group of a job that may read any private table.


class Access(NamedTuple):
    """The default lets every job read the table."""

    is_private: bool = False  # Only the jobs of its group may read it.
    group: str = ""
    is_protected: bool = False  # No project that is run apart from its own may read it.
    is_restricted: bool = False  # Nor may a project that installs its own as a package.


PUBLIC = Access()
