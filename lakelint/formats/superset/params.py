"""Finds the columns and metrics that a chart's `params`, or a dashboard's filter, name."""

import json
import re
from collections.abc import Iterator

from lakelint.documents.node import Node
from lakelint.formats.fields.steps import Steps
from lakelint.formats.superset.datasets import COLUMN, METRIC, Dataset, name_in
from lakelint.model.sql_text import Name

NOT_MODELLED = "a setting that lakelint does not analyse has the name"
NOT_IN_USE = "a setting has the name, though the chart's query does not use it now"

# The controls of Superset's own charts. A mixed chart has some of them again, ending in `_b`.
_COLUMNS = frozenset(
    """all_columns all_columns_x all_columns_y column columns dimension end_time entity geojson
    granularity granularity_sqla groupby groupbyColumns groupbyRows id js_columns line_column
    mapbox_label name order_by_cols parent series series_columns source source_category start_time
    target target_category tooltip_columns x_axis y_axis""".split()  # noqa: SIM905
)
_METRICS = frozenset(
    """metric metric_2 metrics orderby percent_metrics secondary_metric series_limit_metric size
    sortMetric timeseries_limit_metric tooltip_metrics x y""".split()  # noqa: SIM905
)
_SPATIAL = ("spatial", "start_spatial", "end_spatial")
_OF_A_PLACE = {
    "latlong": ("latCol", "lonCol"),
    "delimited": ("lonlatCol",),
    "geohash": ("geohashCol",),
}
# The controls that a table keeps, and does not use, in each `query_mode`.
_IDLE = {
    "raw": ("groupby", "metrics", "percent_metrics", "timeseries_limit_metric"),
    "aggregate": ("all_columns", "order_by_cols"),
}
# These say how a result is shown, or keep the names of all of the dataset's columns.
_ONLY_SHOWN = re.compile(
    r"column_config|conditional_formatting|temporal_columns_lookup|viz_type|datasource|query_mode"
    r"|.*(?:title|format|header|color_scheme|colors|sort_series|series_type)\w*"
).fullmatch


def unpacked(node: Node) -> Node:
    """A value that an export may hold as a string of JSON."""
    try:
        return Node(json.loads(node.text), node.path, node.keys) if node.text[:1] in "[{" else node
    except (ValueError, RecursionError):
        return node


class ParamsReader:
    def __init__(self, dataset: Dataset, steps: Steps) -> None:
        self._dataset, self._steps = dataset, steps
        self._used: set[tuple[str, str]] = set()
        self._doubted: list[tuple[Node, str]] = []

    def read(self, params: Node, saved_query: Node) -> None:
        """`saved_query` is what alerts and the API run. Superset makes it from `params`."""
        idle = _IDLE.get(params["query_mode"].word, ())
        for control in params.members():
            self._steps.node = control.label
            if control.key in idle:
                self._doubted.append((control, NOT_IN_USE))
            elif not (self.control(control) or _ONLY_SHOWN(control.key)):
                self._doubted.append((control, NOT_MODELLED))
        if not params.mapping:
            self._doubted.append((params, NOT_MODELLED))
        self._doubted.append((saved_query["queries"], NOT_IN_USE))
        for node, doubt in self._doubted:
            self._steps.node = node.label
            self._search(node, doubt)

    def control(self, control: Node) -> bool:
        """Notes what a control uses. False if it is of no kind that is known."""
        key = control.key.removesuffix("_b")
        if key in _COLUMNS or key in _METRICS:
            for item in control.items():
                # An ordering is a pair such as `["total", false]`.
                first = next(iter(unpacked(item).items()), item)
                self._item(item if item.mapping else first, METRIC if key in _METRICS else COLUMN)
        elif key == "adhoc_filters":
            for each in control.items():
                self._filter(each)
        elif key in ("where", "having"):
            self._sql(control)
        elif key in _SPATIAL and control["type"].text in _OF_A_PLACE:
            for part in _OF_A_PLACE[control["type"].text]:
                self.named(control[part], COLUMN)
        elif key == "point_radius_fixed" and control["type"].text == METRIC:
            self._item(control["value"], METRIC)
        else:
            return False
        return True

    def named(self, node: Node, kind: str) -> None:
        """Notes the use of a field by its name, trying a field of this kind first."""
        dataset, key = self._dataset, node.word
        found = next((k for k in (kind, COLUMN, METRIC) if (k, key) in dataset.fields), None)
        if found:
            self._used.add((found, key))
            self._steps.field(dataset.field(found, key, node.at), name_in(node).at)
        elif key and isinstance(node.value, str) and (kind == COLUMN or not dataset.name):
            self._steps.column(dataset.rows, name_in(node), is_certain=False)

    def _item(self, item: Node, kind: str) -> None:
        if not item.mapping:
            self.named(item, kind)
        elif item["expressionType"].text == "SIMPLE" or not item["sqlExpression"]:
            column = item["column"]["column_name"] if item["column"] else item["column_name"]
            self.named(column, COLUMN)
            self._doubted += [] if column else [(item, NOT_MODELLED)]
        elif (COLUMN, item["sqlExpression"].word) in self._dataset.fields:
            self.named(item["sqlExpression"], COLUMN)
        else:
            self._sql(item["sqlExpression"])

    def _filter(self, condition: Node) -> None:
        if condition["expressionType"].text == "SQL":
            self._sql(condition["sqlExpression"])
        elif condition["comparator"].text == "No filter":
            self._doubted.append((condition["subject"], NOT_IN_USE))
        else:
            self._item(
                condition["subject"], METRIC if condition["clause"].word == "having" else COLUMN
            )

    def _sql(self, node: Node) -> None:
        if node.text.strip():
            self._steps.expression(Name(node.text, node.at))

    def _search(self, node: Node, doubt: str) -> None:
        """Notes each field that is not used already, and whose name is somewhere in a value."""
        for text in _texts_in(node):
            for word in dict.fromkeys([text.word, *re.findall(r"\w+", text.word)]):
                for key in ((COLUMN, word), (METRIC, word)):
                    if key in self._dataset.fields and key not in self._used:
                        self._used.add(key)
                        self._steps.field(self._dataset.field(*key, text.at, doubt), text.at)


def _texts_in(node: Node) -> Iterator[Node]:
    if isinstance(node.value, str):
        yield node
    elif isinstance(node.value, (dict, list)):
        for each in node.members() if isinstance(node.value, dict) else node.items():
            yield from _texts_in(each)
