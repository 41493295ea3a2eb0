"""What a change does to a history of migrations: whether it deploys, and what was not read."""

from lakelint.checks.context import Context
from lakelint.findings import Finding
from lakelint.registry import CODE_SUFFIXES, is_code_migration


def review_migrations(context: Context) -> list[Finding]:
    if not (context.changed or _in_code(context)):
        return []
    from lakelint.formats.migrations.layouts import histories

    findings = []
    has_histories = bool(histories(context.graph.revision))
    unread = set(context.changed) - context.graph.catalog.units_by_path.keys()
    if has_histories or any(path.lower().endswith(".sql") for path in unread):
        from lakelint.checks.migrations.unread import unread_migrations

        findings += unread_migrations(context, _in_code(context) if has_histories else [])
    if has_histories:
        from lakelint.checks.migrations.deploys import review_deploys

        findings += review_deploys(context)
    return findings


def _in_code(context: Context) -> list[str]:
    assert context.base
    return [path for path in context.base.changed(CODE_SUFFIXES) if is_code_migration(path)]
