"""Every rule. A run registers only the rules of the checks it imports; this loads the others."""

from collections.abc import Iterator
from importlib import import_module

from lakelint.checks import CHECKS
from lakelint.checks.rules import REGISTRY, Rule

_MODULES = (
    "housekeeping",
    "unclaimed",
    "migrations.catalogue",
    "dbt.catalogue",
    "unused.catalogue",
    *(f"{check}.catalogue" for check in CHECKS),
)


def load_catalogue() -> dict[str, Rule]:
    for _ in _load_in_turn():
        pass
    return REGISTRY


def find_rule(code: str) -> Rule | None:
    """The rule with this code, in any letter case."""
    folded = code.lower()
    known = (rule for _ in _load_in_turn() for rule in REGISTRY.values())
    return REGISTRY.get(code) or next((rule for rule in known if rule.code.lower() == folded), None)


def rule_of(code: str) -> Rule:
    """The rule of a finding. A cached finding may name one whose module is not yet imported."""
    if rule := find_rule(code):
        return rule
    raise KeyError(code)


def names_rules(selector: str) -> bool:
    """Whether a code or a prefix of codes stands for any rule."""
    return any(specificity(selector, code) for _ in _load_in_turn() for code in REGISTRY)


def specificity(selector: str, code: str) -> int:
    """How closely a selector names a rule: 0 if it does not, and more for a longer prefix."""
    prefix, code = selector.lower().rstrip("*.-"), code.lower()
    if prefix == "all":
        return 1
    return len(prefix) + 1 if code == prefix or code.startswith((f"{prefix}-", f"{prefix}.")) else 0


def unknown_rule(text: str, *, or_prefix: bool = False) -> str:
    """The message for a code that no rule has."""
    from lakelint.documents.schema import closest, did_you_mean

    choices = list(load_catalogue())
    if or_prefix:
        choices += sorted(set(map(family, choices)))
    advice = did_you_mean(closest(text, choices)) or "; `lakelint rules` lists them"
    return f"there is no rule `{text}`{advice}"


def family(code: str) -> str:
    """The first part of a code: `PII` of PII-001, `stats` of stats.null-rate-mismatch."""
    return code.partition("." if "." in code else "-")[0]


def _load_in_turn() -> Iterator[None]:
    """Imports the rule modules, yielding before each, so that a search can stop early."""
    yield
    for module in _MODULES:
        import_module(f"lakelint.checks.{module}")
        yield
