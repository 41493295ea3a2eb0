"""The packages that a project gets from outside the tree, and where a text names them."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from lakelint.cache.encoding import digest_of_text
from lakelint.cache.revision import Revision, exists, stored
from lakelint.documents.node import NOTHING, Node
from lakelint.formats.dbt.installed import LOCK_FILE, allows, package_name, source_of
from lakelint.formats.dbt.roots import root_in, supplies_models

_UTILS_ON_HUB = "dbt-labs/dbt_utils"
_EXACT = re.compile(r"\d+\.\d+\.\d+").fullmatch


class PackageVersion(NamedTuple):
    written: str  # Each version or revision that is asked for.
    digest: str  # Of all that decides what `dbt deps` installs.
    names: tuple[str, ...]  # What templates may call the package.
    utils_release: str = ""  # Only for the hub's dbt_utils, and if it can be no other release.


@stored
def package_versions(revision: Revision, folder: str) -> dict[str, PackageVersion]:
    """By `package_name`."""
    listed = [entry for member in root_in(revision, folder).members for entry in member.packages]
    lock = posixpath.join(folder, LOCK_FILE)
    locked = Node.of(revision.document(lock).stripped) if exists(revision, lock) else NOTHING
    entries: dict[str, tuple[list[Node], list[Node]]] = defaultdict(lambda: ([], []))
    for side, found in enumerate((listed, locked["packages"].items())):
        for entry in filter(source_of, found):
            entries[package_name(source_of(entry))][side].append(entry)
    return {name: _version(name, *sides) for name, sides in entries.items()}


def _version(name: str, wanted: list[Node], locked: list[Node]) -> PackageVersion:
    every = [*wanted, *locked]
    written = "".join(repr(each.first("version", "revision").value) for each in every)
    # A lock that no longer fits is resolved anew.
    is_settled = len(locked) == 1 and all(allows(each, locked[0]) for each in wanted)
    deciding = locked if is_settled else every
    facts = {
        (source_of(e), e["subdirectory"].text, " ".join(e.first("version", "revision").texts()))
        for e in deciding
    }
    (source, _, version), *others = sorted(facts)
    is_release = source == _UTILS_ON_HUB and not others and _EXACT(version)
    # A branch is locked as a commit, and dbt resolves it again when the list is edited.
    branches = [each["revision"].text for each in wanted if not each["package"]]
    names = {name, *(each["name"].text for each in every if each["name"].text)}
    if (
        supplies_models(name) and not every[0]["package"]
    ):  # A repository is mostly named for its package.
        names.add(name.removeprefix("dbt_"))
    digest = digest_of_text(repr([sorted(facts), branches]))
    return PackageVersion(written, digest, tuple(sorted(names)), version if is_release else "")


def calls_in(text: str, versions: Mapping[str, PackageVersion]) -> set[str]:
    """Each `package.macro` of a text. A package that is named in another way stands alone."""
    return {
        f"{package}.{macro}" if macro else package
        for package, version in versions.items()
        for name in version.names
        if name in text
        for macro in re.findall(rf"(?:\b|(?<=\\n)){re.escape(name)}\b(?:\s*\.\s*(\w+))?", text)
    }
