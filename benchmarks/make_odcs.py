"""Two versions of an ODCS contract, of which the second breaks a relationship."""

from pathlib import Path

import yaml

from benchmarks.make_pipelines import commit_all

PROPERTIES = 20


def write_pair(folder: Path, tables: int) -> None:
    """shop.yaml is changed since its commit, and before.yaml, beside the folder, is as it was."""
    schema = [_table(number) for number in range(tables)]
    contract = {"apiVersion": "v3.1.0", "kind": "DataContract", "id": "shop", "version": "1.0.0"}
    contract |= {"status": "active", "schema": schema}
    folder.mkdir(parents=True)
    for path in (folder / "shop.yaml", folder.with_name("before.yaml")):
        path.write_text(yaml.safe_dump(contract, sort_keys=False))
    commit_all(folder)
    del schema[0]["properties"][0]
    (folder / "shop.yaml").write_text(yaml.safe_dump(contract, sort_keys=False))


def _table(number: int) -> dict:
    properties = [
        {"name": f"field{n}", "logicalType": "integer", "physicalType": "int", "required": n < 5}
        for n in range(PROPERTIES)
    ]
    if number:
        properties[1]["relationships"] = [{"to": f"table{number - 1}.field0"}]
    return {"name": f"table{number}", "physicalType": "table", "properties": properties}
