"""Pipelines in a few words."""

import json

COLUMNS = {"id": "int64", "amt": "float64", "note": "string"}


def node(component, schema=None, **properties):
    data = {"label": component, "componentId": component, "properties": properties}
    if schema is not None:
        data["schema"] = [{"name": name, "type": type} for name, type in schema.items()]
    return data


def pipeline(*chain, **ports):
    """Nodes n0, n1, ... in a row. Each of `ports` is a source that feeds that port of n1."""
    named = {**{f"n{n}": data for n, data in enumerate(chain)}, **ports}
    links = [(f"n{n - 1}", f"n{n}", "main") for n in range(1, len(chain))]
    links += [(port, "n1", port) for port in ports]
    nodes = [{"id": id, "position": {"x": 0, "y": 0}, "data": data} for id, data in named.items()]
    edges = [
        {"id": f"e{n}", "source": source, "target": target, "targetHandle": port}
        for n, (source, target, port) in enumerate(links)
    ]
    return json.dumps({"nodes": nodes[::-1], "edges": edges[::-1]}, indent=1)


def read(name):
    return node("src.parquet", path=f"${{workspace}}/lake/{name}.parquet")


def write(name, schema=None, **properties):
    return node("snk.parquet", schema, path=f"${{workspace}}/lake/{name}.parquet", **properties)


def load(sink):
    return pipeline(node("src.csv", path="inbox.csv"), sink)


def without(column):
    return {name: type for name, type in COLUMNS.items() if name != column}


def pairs(**values):
    return [{"key": key, "value": value} for key, value in values.items()]
