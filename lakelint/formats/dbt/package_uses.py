"""Which code of the packages outside the tree a resource may run, by dbt's rules of resolution.

A name with no package before it never reaches a package's macro, nor does dbt take a package's
`generate_schema_name` for the project's own models. So a package's code runs only if:

- a template, a hook or a setting names the package;
- `dispatch` lists it for a namespace that is used, which `dbt` always is;
- another package calls it;
- it gives a materialization or a generic test, since those are found by name in any package;
- it has an `on-run-start` hook.
"""

from collections.abc import Iterable

from lakelint.cache.revision import Revision, stored
from lakelint.formats.dbt.code_behind import code_behind
from lakelint.formats.dbt.installed import packages_on_disk
from lakelint.formats.dbt.macros import macro_files
from lakelint.formats.dbt.package_versions import calls_in, package_versions
from lakelint.formats.dbt.project import Project, files_of, project_in
from lakelint.formats.dbt.refused_tests import DBTS_OWN
from lakelint.formats.dbt.roots import root_in, supplies_models
from lakelint.model.jinja_blocks import materializations
from lakelint.model.jobs import PackageUse

DBTS_MATERIALIZATIONS = frozenset(
    ("table", "view", "incremental", "ephemeral", "snapshot", "seed", "materialized_view")
)
_BUILT_IN = {*DBTS_MATERIALIZATIONS, "test", "unit", "clone"}
_UTILS = "dbt_utils"
# The common packages without models depend on no others than these.
_LIBRARIES = (_UTILS, "dbt_date")


def package_uses(revision: Revision, folder: str, calls: Iterable[str]) -> dict[str, PackageUse]:
    """The `packages` of a definition, from the calls that its resource makes."""
    return _package_uses(revision, folder, " ".join(sorted(set(calls))))


@stored
def _package_uses(revision: Revision, folder: str, calls: str) -> dict[str, PackageUse]:
    from lakelint.formats.dbt.utils_releases import last_change

    versions = package_versions(revision, folder)
    code = {name: versions[name].digest for name in _always_run(revision, folder)}
    reached = _reached(revision, folder, calls.split())
    for name, version in versions.items():
        macros = [call.partition(".")[2] for call in reached if call.partition(".")[0] == name]
        if macros and name not in code:
            changes = [last_change(each, version.utils_release) for each in macros]
            code[name] = " ".join(changes) if all(changes) else version.digest
    # The models of one package may call any other.
    has_models = any(map(supplies_models, versions))
    return {
        name: PackageUse(version.written, version.digest, code.get(name, ""))
        for name, version in versions.items()
        if has_models or name in code
    }


def _reached(revision: Revision, folder: str, calls: list[str]) -> list[str]:
    """These calls, and those that dispatch and the packages themselves may make on from them."""
    versions = package_versions(revision, folder)
    own = [member.name for member in root_in(revision, folder).members]
    reached = {*calls, *_dispatched(revision, folder, ("dbt", *own))}
    pending = sorted({call.partition(".")[0] for call in reached})
    for name in pending:
        further = _dispatched(revision, folder, versions[name].names)
        if name == _UTILS:
            further.update(_calls_of_overrides(revision, folder))
        else:
            further.update(each for each in versions if supplies_models(name) or each in _LIBRARIES)
        reached |= further
        pending += sorted({call.partition(".")[0] for call in further}.difference(pending))
    return sorted(reached)


def _dispatched(revision: Revision, folder: str, namespaces: tuple[str, ...]) -> set[str]:
    """The other packages in which `dispatch` looks for the macros of some namespaces."""
    entries = project_in(revision, folder).settings["dispatch"].items()
    orders = (e["search_order"] for e in entries if e["macro_namespace"].text in namespaces)
    others = [name for order in orders for name in order.texts() if name not in namespaces]
    return calls_in(" ".join(others), package_versions(revision, folder))


@stored
def _calls_of_overrides(revision: Revision, folder: str) -> tuple[str, ...]:
    """The calls in the project's macros to which dbt_utils may dispatch."""
    from lakelint.formats.dbt.utils_releases import utils_releases

    known = {macro for release in utils_releases().values() for macro in release.changed}
    members = root_in(revision, folder).members
    names = (name for member in members for name in macro_files(revision, member.folder))
    overrides = sorted(name for name in names if name.partition("__")[2] in known)
    return code_behind(revision, folder, " ".join(overrides)).calls


@stored
def _always_run(revision: Revision, folder: str) -> list[str]:
    """The packages that may act on any table. One that is not on the disk may hold anything."""
    uncommon = list(filter(supplies_models, package_versions(revision, folder)))
    on_disk = packages_on_disk(revision, folder) if uncommon else {}
    return [
        name
        for name in uncommon
        if not on_disk.get(name) or _acts_unasked(revision, project_in(revision, on_disk[name]))
    ]


def _acts_unasked(revision: Revision, package: Project) -> bool:
    """Before 1.8, and under a flag since, a package's materialization replaces dbt's own."""
    paths = files_of(revision, package.folder).get("macros", ())
    given = (b.name for path in paths for b in materializations(revision.document(path).text))
    return bool(
        package.settings["on-run-start"].texts()
        or _BUILT_IN.intersection(given)
        or any(f"test_{name}" in macro_files(revision, package.folder) for name in DBTS_OWN)
    )
