"""Macros that ask the warehouse about an ephemeral model, which is not there."""

from collections.abc import Iterator

from lakelint.cache.revision import Revision, stored
from lakelint.documents import Place
from lakelint.formats.dbt.package import Package, place_in
from lakelint.formats.dbt.project import file_named
from lakelint.formats.dbt.resources import Resource
from lakelint.model.diagnostics import Code, Diagnostic
from lakelint.model.jobs import Dialect


def asked_of_ephemerals(resource: Resource) -> Iterator[Diagnostic]:
    package, root = resource.package, resource.package.root
    if resource.kind in ("seeds", "analyses") or not resource.is_enabled:
        return
    for call, macro in resource.expansion.inspected.items():
        *qualifier, name = call.names
        owners = [root.by_name.get(qualifier[0])] if qualifier else [root.project, package.project]
        for owner in filter(None, owners):
            if file_named(package.revision, owner.folder, "models", name):
                if _is_ephemeral(package.revision, root.folder, owner.folder, name):
                    message = f"`{macro}` asks the warehouse about {name}, which is ephemeral"
                    at = place_in(resource.at, call.offset)
                    yield Diagnostic(Code.UNKNOWN_TABLE, at, message, f"ephemeral {name}")
                break


@stored
def _is_ephemeral(revision: Revision, root: str, folder: str, name: str) -> bool:
    """False where the target or a condition may choose another materialization."""
    at = Place(file_named(revision, folder, "models", name))
    model = Resource(Package(revision, root, folder, Dialect()), "models", name, at)
    is_fixed = "{" not in model.config["materialized"].text and not model.expansion.has_branches
    return model.materialized == "ephemeral" and is_fixed and bool(model.is_enabled)
