"""Quality rules, service levels and ownership."""

from collections.abc import Iterator

from lakelint.checks.contracts.rule_sets import table_rule
from lakelint.checks.rules import Problem
from lakelint.findings import Severity
from lakelint.formats.governance import Governed


@table_rule("QLT-001", "A table with no quality rules", Severity.WARNING)
def has_quality_rules(table: Governed) -> Iterator[Problem]:
    """Without a rule, no bad row is ever stopped. In OLC this is asked of a contract that itself
    says that it is silver: a row rule, a dataset rule, or a field's `rules`, `accepted_values`,
    `min` or `max` will do, and `required` alone will not. In ODCS it is asked of each table that
    is not labelled bronze or gold: any `quality` rule on it or on a property will do.

    Fails:
        tier: silver
        service_levels: {freshness: 6h}

    Fixed:
        tier: silver
        service_levels: {freshness: 6h}
        quality:
          dataset_rules:
            - unique: order_id
    """
    if table.lacks_quality_rules:
        message = f"{_described(table)} {table.wording.no_quality}"
        yield Problem(table.at, message, table.advice.quality)


@table_rule("VOL-001", "No freshness or volume service level", Severity.NOTE)
def has_a_service_level(table: Governed) -> Iterator[Problem]:
    """A load that brings nothing, or stops coming, raises no alarm unless someone has said how
    fresh or how large the table should be. In OLC this is asked of a contract that itself says
    that it is silver or gold, and the registry's `slo` for the layer counts. In ODCS it is asked
    unless the table is labelled bronze, and `slaProperties` or a `rowCount` rule answers it.

    Fails:
        tier: gold

    Fixed:
        tier: gold
        service_levels:
          row_count: {min_rows: 100}
    """
    if table.lacks_service_level:
        message = f"{_described(table)} {table.wording.no_service_level}"
        yield Problem(table.at, message, table.advice.service_level)


@table_rule("OWN-001", "An owner with no group to fall back on", Severity.WARNING)
def owners_have_groups(table: Governed) -> Iterator[Problem]:
    """When a role's only holder is away or has left, its questions go unanswered. The group may
    be inherited from the same role in the registry. In ODCS, the `name` of the `team` or a
    `support` channel is the group.

    Fails:
        ownership:
          data_steward: {user: steward@example.com}

    Fixed:
        ownership:
          data_steward: {user: steward@example.com, group: order-data}
    """
    for role in table.roles:
        if not role.has_group:
            message = f"`{role.name}` is held by {role.person} alone, {table.wording.no_group}"
            yield Problem(role.at, message, table.advice.group)


@table_rule("OWN-002", "Nobody accountable for blocking questions", Severity.WARNING)
def someone_is_accountable(table: Governed) -> Iterator[Problem]:
    """A question that holds up a design needs someone with the authority to settle it: a business
    owner, a data steward, or a role that lists `blocking_questions` in `accountable_for`. The rule
    reads the merged ownership of `_domain.yaml` and `_system.yaml`. In ODCS, an owner or steward
    in the `team`, the team's `name` or a `support` channel will do.

    Fails:
        # _domain.yaml
        ownership:
          support: {group: helpdesk}

    Fixed:
        # _domain.yaml
        ownership:
          support: {group: helpdesk}
          business_owner: {group: order-management}
    """
    if table.unaccountable:
        yield Problem(table.unaccountable, table.wording.unaccountable, table.advice.accountable)


def _described(table: Governed) -> str:
    return f"{table.layer} table {table.name}".lstrip()
