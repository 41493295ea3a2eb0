"""The projects that are edited."""

import json
import re
from pathlib import Path

from tests.oracle import dbt_builds, step_builds

WRITTEN = ("shop", "events", "rides", "stock")
CHAINS = "chains"


def read_project(name):
    """Each file of a project follows a line such as `== models/a.sql`."""
    text = (Path(__file__).parent / "projects" / f"{name}.txt").read_text()
    _, *parts = re.split(r"^== (.+)\n", text, flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


def committed(files):
    """The files as a repository has them."""
    return {p: _pipeline(text) if p.endswith(".json") else text for p, text in files.items()}


def builds(files):
    return (dbt_builds if "dbt_project.yml" in files else step_builds).builds(committed(files))


def _pipeline(text):
    nodes, edges = [], []
    for node in dbt_builds.read_yaml(text):
        options = {k: v for k, v in node.items() if k not in ("id", "is", "after", "schema")}
        data = {"componentId": node["is"], "properties": options}
        data |= {"schema": node["schema"]} if "schema" in node else {}
        inputs = [] if node["is"].startswith("src.") else node.get("after", [nodes[-1]["id"]])
        for source, port in zip(inputs, ("main", "lookup"), strict=False):
            edges.append({"source": source, "target": node["id"], "targetHandle": port})
        nodes.append({"id": node["id"], "data": data})
    return json.dumps({"nodes": nodes, "edges": edges}, indent=1)
