"""Contracts in a few words."""

import yaml


def prop(name, logical=None, physical=None, **more):
    types = {"logicalType": logical, "physicalType": physical}
    return {"name": name, **{key: type for key, type in types.items() if type}, **more}


def table(name, *properties, **more):
    return {"name": name, **more, "properties": list(properties)}


def odcs(*tables, **more):
    head = {"apiVersion": "v3.1.0", "kind": "DataContract", "id": "shop", "status": "active"}
    return yaml.safe_dump({**head, **more, "schema": list(tables)}, sort_keys=False)
