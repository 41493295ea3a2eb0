"""The image holds all that the Action can import, and no library that it cannot."""

import sys
from importlib.metadata import packages_distributions, requires

import grimp
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.action.job import ROOT

IGNORED = (ROOT / ".dockerignore").read_text().split()
LEFT_OUT = [p.removesuffix(".py").replace("/", ".") for p in IGNORED if p.startswith("lakelint/")]
NEVER_IMPORTED = {"open-data-contract-standard", "open-lakehouse-contract"}  # Files are read.
ONLY_WAIVE = {"filelock"}


def imported_by_the_image():
    graph = grimp.build_graph(
        "lakelint",
        include_external_packages=True,
        exclude_type_checking_imports=True,
        cache_dir=None,
    )
    kept = [m for m in graph.find_descendants("lakelint") if not m.startswith(tuple(LEFT_OUT))]
    return {each for module in kept for each in graph.find_modules_directly_imported_by(module)}


def test_nothing_in_the_image_imports_what_is_left_out():
    assert "lakelint.server" in LEFT_OUT
    assert [each for each in imported_by_the_image() if each.startswith(tuple(LEFT_OUT))] == []


def test_the_images_libraries_are_those_that_it_imports():
    libraries = {name.partition(".")[0] for name in imported_by_the_image()}
    libraries -= {"lakelint", *sys.stdlib_module_names}
    owners = packages_distributions()
    direct = {canonicalize_name(owner) for name in libraries for owner in owners[name]} - ONLY_WAIVE
    lines = (ROOT / "requirements-image.txt").read_text().splitlines()
    listed = {canonicalize_name(Requirement(line).name) for line in lines if line[0] != "#"}
    assert direct <= listed
    needed = {canonicalize_name(Requirement(r).name) for n in listed for r in requires(n) or ()}
    assert listed - direct - needed - NEVER_IMPORTED <= {"sqlglotc"}
