"""Keys and deduplication."""

from collections.abc import Iterator

from lakelint.checks.contracts.rule_sets import contract_rule
from lakelint.checks.rules import Problem
from lakelint.findings import Severity
from lakelint.formats.olc.contract import KEYED_STRATEGIES, Contract


@contract_rule("PK-002", "Merge, upsert, SCD2 or deduplicate without a key", Severity.ERROR)
def has_a_key(contract: Contract) -> Iterator[Problem]:
    """A keyed load has to tell which stored row an incoming one replaces, and a deduplication
    which rows are the same. With no key, each run keeps or repeats different rows. The strategy
    may come from the registry. Only the top-level `primary_key` serves a merge.

    Fails:
        materialization: {strategy: merge}

    Fixed:
        primary_key: [order_id]
        materialization: {strategy: merge}
    """
    if contract["primary_key"]:
        return
    if contract.strategy in KEYED_STRATEGIES:
        yield Problem(
            contract.strategy_at,
            f"{contract.name} is loaded by {contract.strategy} but has no `primary_key`",
            "add a top-level `primary_key` with the columns that identify a row",
            related=contract.inherited_strategy,
        )
    for step in contract.deduplications:
        if not step.key:
            yield Problem(
                step.operation.at,
                f"`{step.operation.key}` has no `{step.key.key}`, and {contract.name} has no "
                "`primary_key`",
                f"add `{step.key.key}` with the columns that identify a row",
            )


@contract_rule("KEY-001", "Deduplicate with no row ordering", Severity.ERROR)
def has_an_ordering(contract: Contract) -> Iterator[Problem]:
    """Nothing says which of a key's rows to keep, so the runtime refuses the step. `order` only
    gives the direction of `sort_by`.

    Fails:
        transformations:
          - deduplicate: {on: [order_id]}

    Fixed:
        transformations:
          - deduplicate: {on: [order_id], sort_by: [changed_at], order: desc}
    """
    for step in contract.deduplications:
        if not step.ordering:
            key = ", ".join(step.key.texts())
            yield Problem(
                step.operation.at,
                f"`{step.operation.key}`{key and f' on {key}'} has no `{step.ordering.key}`, so "
                "the row that survives is arbitrary",
                f"add `{step.ordering.key}` with a column that tells versions apart, such as an "
                "update time",
            )


@contract_rule(
    "KEY-002",
    "Deduplicate sorted by its own key",
    Severity.ERROR,
    "sort by a column that differs between duplicates, such as an update time",
)
def not_sorted_by_its_key(contract: Contract) -> Iterator[Problem]:
    """Duplicates share their key, so sorting on it leaves the survivor to chance.

    Fails:
        transformations:
          - deduplicate: {on: [order_id], sort_by: [order_id]}

    Fixed:
        transformations:
          - deduplicate: {on: [order_id], sort_by: [changed_at]}
    """
    for step in contract.deduplications:
        ordering = step.ordering.texts()
        if ordering and _folded(ordering) <= _folded(step.key.texts()):
            yield Problem(
                step.ordering.at,
                f"every duplicate has the same {', '.join(ordering)}, so `{step.ordering.key}` "
                "orders nothing",
            )


@contract_rule("KEY-003", "`natural_key` is deprecated", Severity.NOTE)
def has_no_natural_key(contract: Contract) -> Iterator[Problem]:
    """No engine reads `natural_key`; loads match on `primary_key`. `--fix` removes one that only
    repeats the primary key.

    Fails:
        primary_key: [order_id]
        natural_key: [order_id]

    Fixed:
        primary_key: [order_id]
    """
    natural, primary = contract.root["natural_key"], contract["primary_key"]
    if not natural:
        return
    columns = ", ".join(natural.texts())
    if primary.texts() and set(natural.texts()) == set(primary.texts()):
        from lakelint.checks.contracts.editing import remove_key

        message = f"`natural_key` only repeats the primary key ({columns})"
        yield Problem(natural.at, message, "remove it", fix=remove_key(contract.document, natural))
    else:
        advice = "state it as a `unique` dataset rule" if primary else "rename it to `primary_key`"
        yield Problem(natural.at, f"no engine reads `natural_key` ({columns})", advice)


def _folded(names: list[str]) -> set[str]:
    return {name.lower() for name in names}
