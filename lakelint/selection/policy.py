"""Which rules are on, and how severe, for each path."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from lakelint.checks.catalogue import names_rules, specificity, unknown_rule
from lakelint.checks.context import Options
from lakelint.checks.rules import OFF_BY_DEFAULT
from lakelint.errors import CannotRun
from lakelint.findings import Finding, Severity

PathTest = Callable[[str], bool]


class Layer(NamedTuple):
    """The settings file, one of its overrides, or the command line. A later layer wins."""

    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    severity: Mapping[str, Severity] = {}
    applies_to: PathTest | None = None  # None for every path.

    def turns_on(self, codes: Sequence[str], was_on: bool) -> bool:
        ignored = _best(self.ignore, codes)
        return _best(self.select, codes) > ignored if self.select else was_on and not ignored

    def names(self, code: str) -> bool:
        """Whether `select` or `severity` names a rule more closely than `ALL` does."""
        return _best([*self.select, *self.severity], [code]) > specificity("ALL", code)

    def severity_of(self, codes: Sequence[str], default: Severity) -> Severity:
        selector = max(self.severity, key=lambda text: _best([text], codes), default="")
        return self.severity[selector] if _best([selector], codes) else default


class Policy(NamedTuple):
    options: Options = Options()
    layers: tuple[Layer, ...] = ()

    def excludes(self, path: str) -> bool:
        return self.options.excludes(path)

    def wants(self, code: str, path: str, former: str = "") -> bool:
        """`former` is a code that the finding had in an earlier release."""
        layers = self._layers_for(path)
        if code in OFF_BY_DEFAULT and not any(layer.names(code) for layer in layers):
            return False
        on = True
        for layer in layers:
            on = layer.turns_on([code, former or code], on)
        return on and not self.excludes(path)

    def graded(self, finding: Finding) -> Finding:
        severity = finding.severity
        for layer in self._layers_for(finding.span.path):
            severity = layer.severity_of(
                [finding.rule, finding.former_rule or finding.rule], severity
            )
        return finding if severity is finding.severity else finding._replace(severity=severity)

    def narrowed(self, select: Sequence[str], ignore: Sequence[str]) -> "Policy":
        """With the rules that the command line selects and ignores."""
        if not select and not ignore:
            return self
        for selector in (*select, *ignore):
            if not names_rules(selector):
                raise CannotRun(unknown_rule(selector, or_prefix=True))
        return self.with_layers([Layer(select, ignore)])

    def with_layers(self, added: Sequence[Layer]) -> "Policy":
        layers = (*self.layers, *added)
        turned_on = frozenset(code for code in OFF_BY_DEFAULT if _may_be_on(code, layers))
        return Policy(self.options._replace(turned_on=turned_on), layers)

    def _layers_for(self, path: str) -> list[Layer]:
        return [layer for layer in self.layers if not layer.applies_to or layer.applies_to(path)]


def _may_be_on(code: str, layers: Sequence[Layer]) -> bool:
    """Whether a rule that is off by default may be on for some path."""
    on = True
    for layer in layers:
        on = layer.turns_on([code], on) or (on and layer.applies_to is not None)
    return on and any(layer.names(code) for layer in layers)


def _best(selectors: Sequence[str], codes: Sequence[str]) -> int:
    return max((specificity(selector, code) for selector in selectors for code in codes), default=0)
