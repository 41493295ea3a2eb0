"""What a contract promises in its fields, quality rules and service levels."""

from collections.abc import Iterator

from lakelint.documents.node import Node
from lakelint.formats.olc.contract import Contract, is_personal
from lakelint.model import guarantees as g
from lakelint.model.guarantees import AT_LEAST, AT_MOST, Guarantee

_PLAIN_FIELD = frozenset(("name", "type", "description", "required"))
_COLUMN_KEYS = ("field", "fields", "column", "columns")
_FOREIGN_KEY = "a foreign key"


def guarantees_of(contract: Contract) -> list[Guarantee]:
    status = contract["info"]["status"]
    if status.word == "retired":
        return []
    found = [Guarantee(g.IN_FORCE, status.at, text="anything, as it is retired")]
    for field in contract.fields:
        if not _PLAIN_FIELD.issuperset(field.mapping):
            found += _of_field(field, contract.expand(field["name"].text))
    for rule in contract.row_rules:
        if sql := rule["sql"]:
            condition = Guarantee(g.CONDITION, sql.at, text=contract.expand(sql.text))
            found.append(condition._replace(is_advisory=_is_advisory(rule)))
    for rule in contract["quality"]["dataset_rules"].items():
        found += (each._replace(is_advisory=_is_advisory(rule)) for each in _of_query(rule))
    for rule in (*contract.row_rules, *contract["quality"]["dataset_rules"].items()):
        for shorthand in rule.members() if "sql" not in rule.mapping else ():
            is_advisory = _is_advisory(rule) or _is_advisory(shorthand)
            found += (each._replace(is_advisory=is_advisory) for each in _of_shorthand(shorthand))
    found += (each._replace(is_shared=each.at.path != contract.path) for each in _levels(contract))
    return found


def _is_advisory(rule: Node) -> bool:
    return rule["severity"].word in ("warning", "warn", "info")


def _of_field(field: Node, column: str) -> Iterator[Guarantee]:
    yield from _listed(field["accepted_values"], column)
    yield from _range(field["min"], field["max"], column, g.VALUES)
    if is_personal(field) or field["sensitive"].flag:
        yield g.tagged(field["name"].at, column, personal=bool(is_personal(field)))
    if key := field["foreign_key"]:
        yield g.statement(key.at, column, _FOREIGN_KEY)


def _of_shorthand(rule: Node) -> Iterator[Guarantee]:
    columns = [
        name
        for item in rule.items()
        for name in (item.first(*_COLUMN_KEYS) if item.mapping else item).texts()
    ]
    if rule.key == "unique" and columns:
        yield g.unique(rule.at, columns)
    elif rule.key == "row_count_between":
        yield from _range(rule["min"], rule["max"], "", g.ROWS)
    for column in columns:
        if rule.key == "not_null":
            yield g.not_null(rule.at, column)
        elif rule.key == "accepted_values":
            yield from _listed(rule["values"], column)
        elif rule.key == "range":
            is_exclusive = rule["inclusive"].flag is False
            for each in _range(rule["min"], rule["max"], column, g.VALUES):
                yield each._replace(is_exclusive=is_exclusive)
        elif rule.key == "regex_match" and (pattern := rule["pattern"]):
            yield Guarantee(g.MATCHES, pattern.at, column, text=pattern.text)
        elif rule.key == "null_ratio" and (ratio := g.measure(rule["max"].text)):
            yield g.bound(AT_MOST, rule["max"].at, column, g.NULLS, f"{ratio[0] * 100:g}%")
        elif rule.key == "referential_integrity":
            yield g.statement(rule.at, column, _FOREIGN_KEY)


def _of_query(rule: Node) -> Iterator[Guarantee]:
    if sql := rule["sql"]:
        subject = f"`{' '.join(sql.text.split())}`"
        low, high = rule["must_be_greater_than"], rule["must_be_less_than"]
        found = [each._replace(is_exclusive=True) for each in _range(low, high, "", subject)]
        if between := rule["must_be_between"].items():
            found += _range(between[0], between[-1], "", subject)
        yield from found or [g.statement(sql.at, "", subject)]


def _levels(contract: Contract) -> Iterator[Guarantee]:
    """The contract's own, or else those that its registry sets for its layer."""
    own = contract["service_levels"]
    for key, kind in (
        ("freshness", AT_MOST),
        ("availability", AT_LEAST),
        ("completeness", AT_LEAST),
    ):
        limit = own[key]["threshold"] if own[key].mapping else own[key]
        if limit.text:
            yield g.bound(kind, limit.at, "", key, limit.text)
    delay = contract.registry.get("slo", "freshness", contract.layer, "max_delay_minutes")
    if delay.text and not own["freshness"]:
        yield g.bound(AT_MOST, delay.at, "", "freshness", f"{delay.text} min")
    low, high = (
        own["row_count"][key] or contract.registry.get("slo", "row_count", contract.layer, key)
        for key in ("min_rows", "max_rows")
    )
    yield from _range(low, high, "", g.ROWS)


def _listed(values: Node, column: str) -> Iterator[Guarantee]:
    if values:
        yield g.one_of(values.at, column, [each.value for each in values.items()])


def _range(low: Node, high: Node, column: str, subject: str) -> Iterator[Guarantee]:
    for kind, limit in ((AT_LEAST, low), (AT_MOST, high)):
        if limit.text:
            yield g.bound(kind, limit.at, column, subject, limit.text)
