"""A registry, and the contracts and entities that it names."""

from collections.abc import Callable, Iterator, Sequence
from posixpath import dirname
from typing import NamedTuple

from lakelint.checks.rules import Problem, RuleSet
from lakelint.documents import Correction, Documents
from lakelint.documents.node import Node
from lakelint.documents.schema import closest, correction, did_you_mean
from lakelint.findings import Finding, Severity
from lakelint.formats.olc.contract import Contract
from lakelint.formats.olc.discovery import ContractFinder
from lakelint.formats.olc.registry import Registry
from lakelint.tree import PathKind, Tree


class Dependent(NamedTuple):
    contract: Contract
    # The contracts whose table a `depends_on` item names; None if that cannot be told.
    find: Callable[[str], list[Contract] | None]


class System(NamedTuple):
    registry: Registry
    documents: Documents


listing_rule = RuleSet[Contract]()
dependency_rule = RuleSet[Dependent]()
system_rule = RuleSet[System]()


@listing_rule("mesh.unlisted-contract", "A contract that its registry omits", Severity.WARNING)
def is_listed(contract: Contract) -> Iterator[Problem]:
    """A system runs the contracts in the `contracts` list of its `_system.yaml`. One that lies
    below that file but is not in the list is never loaded."""
    if contract.registry.entries and not contract.entry:
        yield Problem(
            contract["info"]["table_name"].at,
            f"{contract.name} is not listed in its _system.yaml, so it never runs",
            "add it to `contracts` there, with `enabled: false` if it is not meant to run yet",
            related=((contract.registry.system["contracts"].at, "the contracts that are listed"),),
        )


@system_rule("mesh.missing-contract", "A registry entry with no file", Severity.WARNING)
def entries_have_files(system: System) -> Iterator[Problem]:
    """The `path` of an entry in `_system.yaml` leads to no file, so its table is never loaded."""
    registry, tree = system.registry, system.documents.tree
    for entry in registry.entries:
        path = registry.path_of(entry)
        # A path that depends on the environment or leaves the repository cannot be checked.
        real = None if "{" in path or not entry["path"].text else tree.resolve(path)
        if real is not None and tree.kind(real) is None:
            folder, _, name = real.rpartition("/")
            alike = closest(name, tree.entries(folder))
            yield Problem(
                entry["path"].at,
                f"the listed contract {entry['path'].text} does not exist{did_you_mean(alike)}",
                "correct the path, or remove the entry",
                suggestion=correction(name, tree.entries(folder)),
            )


def foreign_dependencies(contract: Contract) -> Iterator[tuple[Node, str]]:
    """Each item of `depends_on` that is no entity of the contract's own system, with its name."""
    for item in contract.entry["depends_on"].items():
        name = contract.expand(item.text)
        if name and name.lower() not in contract.registry.entities:
            yield item, name


@dependency_rule("mesh.unknown-dependency", "A `depends_on` that names nothing", Severity.WARNING)
def dependencies_exist(subject: Dependent) -> Iterator[Problem]:
    """`depends_on` orders the runs of a system by the `entity` names in its `_system.yaml`. A name
    that is no entity there, and no table of another system, orders nothing."""
    contract, registry = subject.contract, subject.contract.registry
    for item, name in foreign_dependencies(contract):
        found = subject.find(name)
        if found is None or any(other.registry is not registry for other in found):
            continue
        entities = [other.entry["entity"] for other in found if other.entry["entity"]]
        alike = entities[0].text if entities else closest(name.lower(), registry.entities)
        clear = correction(name, registry.entities)
        if entities:
            clear = Correction(name, entities[0].text) if len(entities) == 1 else None
        yield Problem(
            item.at,
            f"{contract.name} depends on `{name}`, which is no entity of its system"
            + did_you_mean(alike),
            "name the `entity` of the entry that has to run first",
            related=tuple((entity.at, "the table is listed as this") for entity in entities),
            suggestion=clear,
        )


def names_columns_of_others(contract: Contract) -> bool:
    """Whether it reads a table, or has steps that may leave a declared column out."""
    source = contract["source"]
    return bool(
        (source and source["type"].word != "landing")
        or contract["links"]
        or contract.steps
        or any("foreign_key" in field.value for field in contract.fields)
    )


def judge_registry(path: str, finder: ContractFinder, documents: Documents) -> list[Finding]:
    registry = _system_at(path, finder)
    return system_rule.judge(System(registry, documents), documents) if registry else []


def listed_files(path: str, finder: ContractFinder) -> list[str] | None:
    """The files that a registry lists; None if one is missing, since its path may be any text.

    While they all exist, `judge_registry` finds nothing, and the registry need not be parsed.
    """
    registry = _system_at(path, finder)
    paths = list(map(registry.path_of, registry.entries)) if registry else []
    return paths if all_exist(paths, finder.documents.tree) else None


def all_exist(paths: Sequence[str] | None, tree: Tree) -> bool:
    return paths is not None and all(tree.kind(path) is PathKind.FILE for path in paths)


def _system_at(path: str, finder: ContractFinder) -> Registry | None:
    registry = finder.registry(dirname(path))
    return registry if registry.system.path == path else None
