"""What a contract promises in its options, quality rules, labels and service levels."""

from collections.abc import Iterator

from lakelint.cache.encoding import digest_of_text
from lakelint.documents.node import Node
from lakelint.formats.odcs.contract import all_properties, element_named, physical_name
from lakelint.formats.odcs.governance import field_of
from lakelint.model import guarantees as g
from lakelint.model.guarantees import AT_LEAST, AT_MOST, Guarantee

_OPTIONS = {
    "minimum": (AT_LEAST, g.VALUES),
    "exclusiveMinimum": (AT_LEAST, g.VALUES),
    "maximum": (AT_MOST, g.VALUES),
    "exclusiveMaximum": (AT_MOST, g.VALUES),
    "minLength": (AT_LEAST, "length"),
    "minItems": (AT_LEAST, "items"),
    "maxItems": (AT_MOST, "items"),
    "minProperties": (AT_LEAST, "members"),
    "maxProperties": (AT_MOST, "members"),
}
# Each operator's bounds, and whether they are exclusive.
_OPERATORS = {
    "mustBe": ((AT_LEAST, AT_MOST), False),
    "mustBeBetween": ((AT_LEAST, AT_MOST), False),
    "mustBeGreaterThan": ((AT_LEAST,), True),
    "mustBeGreaterOrEqualTo": ((AT_LEAST,), False),
    "mustBeLessThan": ((AT_MOST,), True),
    "mustBeLessOrEqualTo": ((AT_MOST,), False),
}
# The metrics that count faulty rows, with their names in version 3.0.
_FAULTS = {
    **dict.fromkeys(("nullvalues", "nullcount"), g.NULLS),
    **dict.fromkeys(("duplicatevalues", "duplicatecount"), "duplicates"),
    **dict.fromkeys(("invalidvalues", "validvalues"), "invalid values"),
    "missingvalues": "missing values",
}
_LEVELS = {
    spelling: (kind, names.split(", ")[0])
    for kind, levels in {
        AT_LEAST: "availability, av; throughput, th; retention, re; completeness; "
        "end of support, es; end of life, el",
        AT_MOST: "latency, ly, freshness; frequency, fy; error rate, er; time to detect, td; "
        "time to notify, tn; time to repair, tr; time of availability; general availability, ga",
    }.items()
    for names in levels.split("; ")
    for spelling in names.replace(" ", "").split(",")
}


def guarantees_of(table: Node, contract: Node) -> list[Guarantee]:
    status = contract["status"]
    if status.word == "retired":
        return []
    shared = [Guarantee(g.IN_FORCE, status.at, text="anything, as it is retired")]
    shared += [_level(each) for each in contract["slaProperties"].items() if _covers(each, table)]
    found = [each._replace(is_shared=True) for each in shared]
    found += _rules(table, "", table)
    for path in all_properties(table):
        element, column = path[-1], ".".join(physical_name(each).text for each in path)
        for described in (element, element["items"]):
            if described:
                found += (*_options(described, column), *_rules(described, column, table))
        if not {"classification", "tags", "customProperties"}.isdisjoint(element.mapping):
            field = field_of(path, has_roles=False)
            if field.personal or field.sensitive:
                at = element.first("classification", "tags", "customProperties").at
                found.append(g.tagged(at, column, personal=bool(field.personal)))
    return found


def _options(element: Node, column: str) -> Iterator[Guarantee]:
    if listed := element["enum"]:
        values = [(each["value"] if each.mapping else each).value for each in listed.items()]
        yield g.one_of(listed.at, column, values)
    options = element["logicalTypeOptions"]
    for option in options.members():
        key, text = option.key, option.text
        if key in _OPTIONS and text and not isinstance(option.value, bool):
            kind, subject = _OPTIONS[key]
            # In version 3.0, a flag beside the bound makes it exclusive.
            is_exclusive = "exclusive" in key or options[f"exclusive{key.title()}"].value is True
            yield g.bound(kind, option.at, column, subject, text, exclusive=is_exclusive)
        elif key == "pattern" and text:
            yield Guarantee(g.MATCHES, option.at, column, text=text)
        elif key == "uniqueItems" and option.flag:
            yield g.statement(option.at, column, "unique items")
        elif key == "multipleOf" and text:
            yield g.statement(option.at, column, f"multiples of {text}")
        # A number's format is part of its type.
        elif key == "format" and text and element["logicalType"].word not in ("integer", "number"):
            yield g.statement(option.at, column, f"the format {text}")


def _rules(element: Node, column: str, table: Node) -> Iterator[Guarantee]:
    for rule in element["quality"].items():
        is_advisory = rule["severity"].word in ("warning", "warn", "info")
        yield from (each._replace(is_advisory=is_advisory) for each in _rule(rule, column, table))


def _rule(rule: Node, column: str, table: Node) -> Iterator[Guarantee]:
    metric = rule.first("metric", "rule")
    if metric.word in _FAULTS:
        yield from _faults(rule, _FAULTS[metric.word], column, table)
    elif metric.word == "rowcount":
        yield from _thresholds(rule, column, g.ROWS)
    elif metric or rule["query"]:
        measured = " ".join((metric.text or rule["query"].text).split())
        yield from _thresholds(rule, column, f"`{measured}`")
    elif code := rule["implementation"]:
        version = digest_of_text(" ".join(str(code.value).split()))[:6]
        yield g.statement(code.at, column, f"the {rule['engine'].text} check {version}")


def _faults(rule: Node, subject: str, column: str, table: Node) -> Iterator[Guarantee]:
    """Only the most that there may be is a promise."""
    arguments = rule["arguments"] or rule
    most = next((each for each in _thresholds(rule, column, subject) if each.kind == AT_MOST), None)
    allows_none = most is None or not most.limit or (most.is_exclusive and most.text == "1")
    valid = []
    if listed := arguments["validValues"]:
        valid.append(g.one_of(listed.at, column, [each.value for each in listed.items()]))
    if pattern := arguments["pattern"]:
        valid.append(Guarantee(g.MATCHES, pattern.at, column, text=pattern.text))
    names = [element_named(table, name) or name for name in arguments["properties"].texts()]
    if valid:
        limit, unit = (0.0, "") if allows_none or most is None else (most.limit, most.unit)
        yield from (each._replace(limit=limit, unit=unit) for each in valid)
    elif most and subject == "duplicates" and allows_none:
        yield g.unique(rule.at, names or [column])
    elif most:
        yield most._replace(subject=f"{subject} of ({', '.join(sorted(names))})") if names else most


def _thresholds(rule: Node, column: str, subject: str) -> Iterator[Guarantee]:
    unit = g.PERCENT if rule["unit"].word in ("percent", g.PERCENT) else ""
    for operator in rule.members():
        limits = operator.texts()
        if operator.key in _OPERATORS and limits:
            kinds, exclusive = _OPERATORS[operator.key]
            for kind, limit in zip(kinds, (limits[0], limits[-1]), strict=False):
                yield g.bound(kind, operator.at, column, subject, limit + unit, exclusive=exclusive)
        elif operator.key.startswith("mustNot"):
            yield g.statement(operator.at, column, f"{subject} other than {' to '.join(limits)}")


def _level(level: Node) -> Guarantee:
    name, value = level["property"], level["value"]
    written = f"{value.text} {level['unit'].text}".strip()
    if name.word not in _LEVELS:
        return g.statement(value.at, "", f"{name.text} {written}")
    kind, subject = _LEVELS[name.word]
    return g.bound(kind, value.at, "", subject, written)


def _covers(level: Node, table: Node) -> bool:
    """A level is of every table, unless its element is of the form `table.column`."""
    elements = [each.strip() for each in level["element"].word.split(",")]
    named = {each.partition(".")[0] for each in elements if "." in each}
    return not named or any(table[key].word in named for key in ("name", "physicalName", "id"))
