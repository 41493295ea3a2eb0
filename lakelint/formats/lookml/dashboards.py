"""The job of a dashboard in a `.dashboard.lookml` file, which is YAML. It only names fields."""

import re
from collections.abc import Iterator

from lakelint.documents.node import Node
from lakelint.formats.fields.steps import NO_NAMES, Steps
from lakelint.formats.lookml.definitions import Definitions
from lakelint.formats.lookml.explores import fields_in
from lakelint.model.jobs import Job
from lakelint.model.sql_text import Name

_FIELD = re.compile(r"\b([A-Za-z_]\w*)\.(\w+)")
# The keys of a query. Those for its looks, such as `series_colors`, keep fields that it lost.
_LISTING = ("fields", "dimensions", "measures", "pivots", "sorts", "field", "filter_expression")
_OF_A_CUSTOM_FIELD = ("based_on", "expression", "filter_expression", "args")


def dashboard_job(definitions: Definitions, dashboard: Node) -> Job:
    title = dashboard["dashboard"]
    steps = Steps(NO_NAMES, title.at, "elements")
    tiles = [*dashboard["filters"].items(), *dashboard["elements"].items()]
    for query in (each for tile in tiles for each in (tile, *tile["merged_queries"].items())):
        steps.node = query.label.partition(".")[2]
        find = fields_in(definitions, query["explore"].text)
        for text, at in _naming_fields(query):
            for field in _FIELD.finditer(text):
                target = find(field[1].lower(), field[2].lower())
                steps.field(target, at.within(text, *field.span()))
    return steps.job(f"dashboard {title.text}", dashboard.path)


def _naming_fields(query: Node) -> Iterator[Name]:
    custom = query["dynamic_fields"].items()  # In an export, they may be one string of JSON.
    values = [query[key] for key in _LISTING] + query["listen"].members() + custom
    values += [each[key] for each in custom for key in _OF_A_CUSTOM_FIELD]
    yield from (Name(item.text, item.at) for value in values for item in value.items())
    for holder in (query, *custom):
        yield from (Name(each.key, each.at) for each in holder["filters"].members())
