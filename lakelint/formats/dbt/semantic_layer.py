"""What dbt refuses in semantic models, metrics and saved queries."""

import re
from collections.abc import Iterator

from lakelint.documents.node import Node
from lakelint.documents.schema import closest, correction, did_you_mean
from lakelint.formats.dbt.declared import GROUPING, TIME_SPINE, missing, names_of
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.project import file_named
from lakelint.formats.dbt.property_rules import GRAINS
from lakelint.formats.dbt.refused_values import invalid
from lakelint.model.diagnostics import Code, Diagnostic, Proof

_OLD_TIME_SPINE = "metricflow_time_spine"
_DIMENSION = re.compile(r"""\s*Dimension\(\s*['"](\w+)['"]\s*\)\s*""").fullmatch
_OF_MEASURES = ("measure", "base_measure", "conversion_measure")
_OF_METRICS = (
    *("numerator", "denominator", "metrics"),
    *("input_metric", "input_metrics", "base_metric", "conversion_metric"),
)
_NEEDED = {
    "simple": ["measure"],
    "ratio": ["numerator", "denominator"],
    "derived": ["expr", "metrics"],
}


def faults_of_metric(package: Package, metric: Node) -> Iterator[Diagnostic]:
    parameters, name = metric["type_params"], metric["name"].text
    if metric.first("calculation_method", "model"):  # The form of before dbt 1.6.
        return
    for holder in (metric, parameters, parameters["conversion_type_params"]):
        for kind, keys in (("measure", _OF_MEASURES), ("metric", _OF_METRICS)):
            for each in (item["name"] or item for key in keys for item in holder[key].items()):
                yield from missing(package, kind, each.text, each.at)
    is_top_level = metric.keys[0] == "metrics"
    if parameters.mapping or (is_top_level and not metric.first(*_OF_METRICS, "agg")):
        for key in _NEEDED.get(metric["type"].word, ()):
            if not parameters[key]:
                yield invalid(metric["name"], f"the metric {name} needs `type_params.{key}`")


def faults_of_saved_query(package: Package, query: Node) -> Iterator[Diagnostic]:
    for metric in query["query_params"]["metrics"].items():
        yield from missing(package, "metric", metric.text, metric.at)
    for item in query["query_params"]["group_by"].items():
        if (named := _DIMENSION(item.text)) and "metric_time" not in named[1]:
            name = named[1].rpartition("__")[2]
            if name not in GRAINS["enum"]:
                yield from missing(package, GROUPING, name, item.at)


def faults_of_semantic_model(package: Package, model: Node) -> Iterator[Diagnostic]:
    """dbt validates semantic models only in a project that has metrics."""
    if not names_of(package, "metric"):
        return
    yield from without_time_spine(package, model)
    name, seen = model["name"].text, set()
    for part in (each for key in ("entities", "dimensions") for each in model[key].items()):
        if part["name"].text in seen:
            yield invalid(part["name"], f"{name} has two parts called `{part['name'].text}`")
        seen.add(part["name"].text)
    if "{" in "".join(seen):
        return
    dimensions, entities = model["dimensions"].items(), model["entities"].items()
    times = [each["name"].text for each in dimensions if each["type"].word != "categorical"]
    for measure in model["measures"].items():
        time = measure["agg_time_dimension"] or model["defaults"]["agg_time_dimension"]
        if not time:
            yield invalid(measure["name"], f"the measures of {name} need an `agg_time_dimension`")
        elif time.text not in times and "{" not in time.text:
            message = f"{name} has no time dimension `{time.text}`"
            found = invalid(time, message + did_you_mean(closest(time.text, times)), message)
            yield found._replace(suggestion=correction(time.text, times))
    has_key = model["primary_entity"] or any(each["type"].word != "foreign" for each in entities)
    if dimensions and not has_key:
        yield invalid(model["name"], f"{name} has dimensions, so it needs a primary entity")


def without_time_spine(package: Package, model: Node) -> Iterator[Diagnostic]:
    root, revision = package.root, package.revision
    if root.is_installed or names_of(package, TIME_SPINE) or not names_of(package, "metric"):
        return
    folders = (member.folder for member in root.by_name.values())
    kinds = ("models", "seeds")
    if not any(file_named(revision, f, k, _OLD_TIME_SPINE) for f in folders for k in kinds):
        message = "metrics need a time spine, and no model has `time_spine`"
        proof = Proof.LIKELY if root.is_open else Proof.PROVEN
        yield Diagnostic(Code.UNKNOWN_RESOURCE, model["name"].at, message, TIME_SPINE, proof=proof)
