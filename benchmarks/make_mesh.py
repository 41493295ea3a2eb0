"""Writes a data mesh of any size: python benchmarks/make_mesh.py FOLDER CONTRACTS"""

import random
import sys
from pathlib import Path

ENTITIES = ("orders", "invoices", "parcels", "visits", "returns")
SYSTEMS_PER_DOMAIN = 3
NOUNS = ("basket", "depot", "route", "offer", "batch", "carrier", "channel", "shelf", "voucher")
MEASURES = {
    "code": "string",
    "status": "string",
    "count": "long",
    "weight": "double",
    "cost": "decimal(12,2)",
    "opened_at": "timestamp",
    "is_open": "boolean",
}

DOMAIN = """\
domain: {domain}
ownership:
  business_owner: {{group: {domain}-leads}}
  technical_owner: {{user: on-call@example.com, group: {domain}-data}}
slo:
  freshness:
    bronze: {{max_delay_minutes: 60}}
    silver: {{max_delay_minutes: 180}}
compliance:
  erasure: {{strategy: {erasure}}}
"""

SYSTEM = """\
system: {system}
storage:
  domain_catalog: "`{{catalog}}`.{{domain}}"
  landing_root: "/Volumes/{{catalog}}/landing/{{domain}}/{{system}}"
environments:
  dev: {{catalog: "${{DEV_CATALOG}}"}}
  prod: {{catalog: lake}}
materialization:
  bronze: {{strategy: append, format: delta}}
  silver: {{strategy: merge, format: delta}}
  gold: {{strategy: overwrite, format: delta}}
contracts:
"""

ENTRY = """\
  - layer: {layer}
    entity: {layer}_{entity}
    path: "contracts/{{{layer}_layer}}/{entity}.yaml"
    depends_on: [{depends_on}]
"""

HEADING = """\
# Generated for timing. The {layer} table of {entity} in {system}.
version: 1.0.0
info:
  title: "{layer} {entity} of {system}"
  table_name: "{{{layer}_layer}}_{{system}}_{entity}"
  description: >
    The {entity} that {system} records, as the {layer} layer holds them. Analysts and the
    finance close both depend on this table, so tell its owners before changing a column.
  target_layer: {layer}
  domain: {domain}
  system: {system}
model:
  fields:
"""

BRONZE = """\
source:
  type: landing
  path: "{{landing_root}}/{entity}"
  format: csv
  options:
    {option}
  load_mode: incremental
  partition:
    format: "%Y/%m/%d"
"""

SILVER = """\
primary_key: [record_id]
source:
  type: table
  path: "table:{{domain_catalog}}.{{bronze_layer}}_{{system}}_{entity}"
  load_mode: {load_mode}
transformations:
  - phase: pre
    trim: {{fields: [record_id]}}
  - deduplicate:
      on: [record_id]
      {ordering}
quality:
  row_rules:
    - not_null: record_id
    - {{name: amount_is_positive, sql: amount > 0}}
  dataset_rules:
    - unique: record_id
"""

GOLD = """\
source:
  type: table
  path: "table:{{domain_catalog}}.{{silver_layer}}_{{system}}_{entity}"
"""

SUMMARY = """\
transformations:
  - sql: |
      SELECT region,
             CAST(changed_at AS DATE) AS day,
             COUNT(*) AS records,
             SUM(CASE WHEN amount > {threshold} THEN amount ELSE 0 END) AS large_amount
      FROM source
      GROUP BY 1, 2
service_levels:
  freshness: 24h
"""


def write_mesh(folder: Path, contracts: int) -> None:
    """Write this many contracts with their registries. The same number gives the same files."""
    chance = random.Random(0)
    left, number = contracts, 0
    while left > 0:
        domain, system = f"domain{number // SYSTEMS_PER_DOMAIN}", f"system{number}"
        erasure = "hash" if number // SYSTEMS_PER_DOMAIN % 2 else "not_applicable"
        _write(folder / domain / "_domain.yaml", DOMAIN.format(domain=domain, erasure=erasure))
        registry = SYSTEM.format(system=system)
        tables = [
            (entity, layer, text)
            for entity in ENTITIES
            for layer, text in _layers(chance, entity).items()
        ]
        for entity, layer, text in tables[:left]:
            heading = HEADING.format(layer=layer, entity=entity, domain=domain, system=system)
            _write(
                folder / domain / system / "contracts" / layer / f"{entity}.yaml", heading + text
            )
            below = {"bronze": "", "silver": f"bronze_{entity}", "gold": f"silver_{entity}"}[layer]
            registry += ENTRY.format(layer=layer, entity=entity, depends_on=below)
        _write(folder / domain / system / "_system.yaml", registry)
        left, number = left - len(tables), number + 1


def _layers(chance: random.Random, entity: str) -> dict[str, str]:
    def seldom(usual: str, faulty: str) -> str:
        return faulty if chance.random() < 0.3 else usual

    own = chance.sample([(noun, measure) for noun in NOUNS for measure in MEASURES], 15)
    fields = _fields(
        {"record_id": "string", "region": "string", "amount": "double", "changed_at": "timestamp"}
        | {f"{noun}_{measure}": MEASURES[measure] for noun, measure in own}
    )
    fields += _fields({"buyer_email": "string"}) + seldom(
        "      pii: true\n      masking: hash\n", ""
    )
    if chance.random() < 0.5:
        totals = {"region": "string", "day": "date", "records": "long", "large_amount": "double"}
        gold = _fields(totals) + SUMMARY.format(threshold=chance.randrange(1000))
    else:
        gold = fields
    option = seldom("has_header: true", 'header: "true"')
    ordering = seldom("sort_by: [changed_at]", "order: desc")
    load_mode = seldom("cdc", "full")
    return {
        "bronze": fields + BRONZE.format(entity=entity, option=option),
        "silver": fields + SILVER.format(entity=entity, load_mode=load_mode, ordering=ordering),
        "gold": gold + GOLD.format(entity=entity),
    }


def _fields(types: dict[str, str]) -> str:
    return "".join(
        f"    - name: {name}\n      type: {kind}\n"
        f"      description: The {name.replace('_', ' ')}, as recorded.\n"
        for name, kind in types.items()
    )


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    write_mesh(Path(sys.argv[1]), int(sys.argv[2]))
