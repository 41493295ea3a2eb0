"""Gives a column of a Duckle sink a new name, where no node of the pipeline names it.

A `xf.rename` node is put before the sink, on one line. Renaming back takes it away.
"""

import json
import re

from lakelint.documents import Place
from lakelint.documents.node import Node
from lakelint.model.tables import Table
from lakelint.renaming.draft import RenameDraft, Stretch
from lakelint.renaming.spelling import NameChange

_ABOVE = 80  # How far from the sink the editor shows the node.


def add_rename_node(draft: RenameDraft, table: Table, names: NameChange) -> bool:
    """False if the table is no pipeline's sink with one input."""
    if table.at.keys[:1] != ("nodes",):
        return False
    pipeline = Node.of(draft.documents[table.at.path])
    sink = pipeline.below(table.at.keys[:2])
    edges = [edge for edge in pipeline["edges"].items() if edge["target"].text == sink["id"].text]
    name = f"{sink['id'].text}_rename_{names.new}"
    if len(edges) != 1 or not (target := draft.words_in(edges[0]["target"], sink["id"].text)):
        return False
    mapping = [{"key": names.old, "value": names.new}]
    data = {"label": "Rename", "componentId": "xf.rename", "properties": {"mapping": mapping}}
    node: dict[str, object] = {"id": name, "type": "transform", "data": data}
    if isinstance(height := sink["position"]["y"].value, (int, float)):
        node["position"] = sink["position"].mapping | {"y": height - _ABOVE}
    handles = {"sourceHandle": "main", "targetHandle": "main"}
    edge = {"id": name, "source": name, "target": sink["id"].text, **handles}
    for before, value in ((sink, node), (edges[0], edge)):
        start = draft.documents[table.at.path].offset_of(before.keys)
        lead = re.search(r"\n[ \t]*$", draft.text(before.path)[max(start - 200, 0) : start])
        draft.insert(before.path, start, f"{json.dumps(value)},{lead[0] if lead else ' '}")
    draft.replace(target[0], name)
    return True


def undo_rename_node(draft: RenameDraft, old: Stretch, new: Stretch) -> None:
    """Takes away the node of `add_rename_node`, now that its two names are the same."""
    pipeline = Node.of(draft.documents[old.path])
    ending = f"_rename_{draft.written(new)}"
    added = (node for node in pipeline["nodes"].items() if node["id"].text.endswith(ending))
    for node in added:
        name, extent = node["id"].text, _extent(draft, node.at)
        own = [edge for edge in pipeline["edges"].items() if edge["source"].text == name]
        into = [edge for edge in pipeline["edges"].items() if edge["target"].text == name]
        is_plain = len(node["data"]["properties"]["mapping"].items()) == len(own) == len(into) == 1
        if is_plain and extent.start < old.start < extent.end:
            draft.replace(extent, "")
            draft.replace(_extent(draft, own[0].at), "")
            for at in draft.words_in(into[0]["target"], name):
                draft.replace(at, own[0]["target"].text)


def _extent(draft: RenameDraft, item: Place) -> Stretch:
    """An item of a JSON list, up to the next one."""
    document = draft.documents[item.path]
    start = document.offset_of(item.keys)
    _, end = json.JSONDecoder().raw_decode(document.text, start)
    comma = re.compile(r"\s*,\s*").match(document.text, end)
    return Stretch(item.path, start, comma.end() if comma else end)
