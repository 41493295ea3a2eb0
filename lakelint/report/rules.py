"""Rule metadata for the formats that describe rules."""

from lakelint.checks.rules import REGISTRY, Rule


def rule_named(code: str) -> Rule:
    # A rule is absent here if only a worker process imported its module.
    if code not in REGISTRY:
        from lakelint.checks.catalogue import load_catalogue

        load_catalogue()
    return REGISTRY[code]
