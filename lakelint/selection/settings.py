"""Reads `.lakelint.yaml`."""

from collections.abc import Iterator, Mapping
from typing import Any

from lakelint.checks.catalogue import names_rules, unknown_rule
from lakelint.checks.context import Options
from lakelint.documents import Document, Fault, Place
from lakelint.findings import Severity
from lakelint.registry import FORMATS
from lakelint.selection.globs import path_test
from lakelint.selection.policy import Layer, Policy


def read_settings(document: Document) -> Policy:
    from lakelint.selection.stored import read_stored, refuse

    data = read_stored(document, "settings")
    sections = {document.place: data}
    for index, override in enumerate(data.get("overrides", ())):
        sections[document.place / "overrides" / index] = override
    refuse(document, [f for at, section in sections.items() for f in _unknown_rules(section, at)])
    pii = data.get("pii", {})
    return Policy(
        Options(
            dialect=data.get("dialect"),
            extra_pii_words=frozenset(word.lower() for word in pii.get("extra", ())),
            exempt_pii_words=frozenset(word.lower() for word in pii.get("exempt", ())),
            excludes=path_test(data.get("exclude", ())),
            formats={each.name: data[each.name] for each in FORMATS if each.name in data},
        )
    ).with_layers(list(map(_layer, sections.values())))


def _layer(section: Mapping[str, Any]) -> Layer:
    return Layer(
        select=section.get("select", ()),
        ignore=section.get("ignore", ()),
        severity={rule: Severity(level) for rule, level in section.get("severity", {}).items()},
        applies_to=path_test(section["paths"]) if "paths" in section else None,
    )


def _unknown_rules(section: Mapping[str, Any], at: Place) -> Iterator[Fault]:
    selectors = [(at / "severity" / rule, rule) for rule in section.get("severity", ())]
    for key in ("select", "ignore"):
        selectors += [(at / key / n, rule) for n, rule in enumerate(section.get(key, ()))]
    for place, selector in selectors:
        if not names_rules(str(selector)):
            yield Fault(place, unknown_rule(str(selector), or_prefix=True))
