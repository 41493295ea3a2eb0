"""The jobs of one exported file. A chart hands on what it uses to the dashboards that show it."""

from collections.abc import Iterator

from lakelint.cache.revision import Revision
from lakelint.documents import Document, Fault, Place
from lakelint.documents.node import Node
from lakelint.formats.fields.searched import searched_job, words_in
from lakelint.formats.fields.steps import NO_NAMES, ReferenceTarget, Steps
from lakelint.formats.fields.tables import any_rows, handed_on, rows_handed_on, table_of
from lakelint.formats.superset.datasets import COLUMN, Dataset
from lakelint.formats.superset.files import CHART, DATASET, kind_of, path_of
from lakelint.formats.superset.params import ParamsReader, unpacked
from lakelint.model.jobs import Job, Reading
from lakelint.model.sql_text import Name

TEMPLATE = "the file is a Jinja template"

_SHOWN = "data"  # The one column that a chart hands on.
_FILTER_LISTS = ("native_filter_configuration", "chart_customization_config")
_FILTER_CONTROLS = ("adhoc_filters", "granularity_sqla", "sortMetric")


def reading_of(revision: Revision, path: str) -> Reading:
    document, kind = revision.document(path), kind_of(revision, path)
    if document.fault:
        return _not_yaml(document, kind, document.fault)
    root = Node.of(document)
    if kind == DATASET:
        return Reading(list(Dataset(revision, root, root["table_name"].at).jobs()))
    return Reading([_chart(revision, root)] if kind == CHART else list(_dashboard(revision, root)))


def _not_yaml(document: Document, kind: str, fault: Fault) -> Reading:
    """Tools such as preset-cli render a file as Jinja before they import it."""
    text, path = document.text, document.path
    tags = [start for tag in ("{{", "{%") if (start := text.find(tag)) >= 0]
    if document.read_fault or document.conflict_marker or not tags:
        return Reading(faults=[fault])
    at = Place(path, offset=min(tags))
    return Reading([searched_job(kind, at, TEMPLATE, [any_rows(at)], words_in(text, path))])


def _chart(revision: Revision, root: Node) -> Job:
    title, dataset = root["slice_name"], Dataset.with_uuid(revision, root["dataset_uuid"])
    steps = Steps(dataset.names, title.at, "dataset_uuid")
    if dataset.name:  # Even `count(*)` needs the table.
        steps.rows(dataset.whole, root["dataset_uuid"].at)
    ParamsReader(dataset, steps).read(unpacked(root["params"]), unpacked(root["query_context"]))
    steps.assign([Name(_SHOWN, title.at)])
    label = f"chart {title.text}"
    return steps.job(label, root.path, table_of(label, [handed_on(root.path, CHART)], title.at))


def _dashboard(revision: Revision, root: Node) -> Iterator[Job]:
    title = root["dashboard_title"]
    steps = Steps(NO_NAMES, title.at, "position")
    for tile in unpacked(root["position"]).members():
        uuid = tile["meta"]["uuid"]
        if path := path_of(revision, root.path, CHART, uuid.word):
            shown = rows_handed_on(handed_on(path, CHART), uuid.at)
            steps.field(ReferenceTarget(shown, _SHOWN), uuid.at)
    yield steps.job(f"dashboard {title.text}", root.path)

    metadata = unpacked(root["metadata"])
    for each in (item for key in _FILTER_LISTS for item in metadata[key].items()):
        for target in (target for target in each["targets"].items() if target["column"]):
            dataset = Dataset.with_uuid(revision, target["datasetUuid"])
            steps = Steps(dataset.names, each.at, each.label)
            reader = ParamsReader(dataset, steps)
            reader.named(target["column"]["name"], COLUMN)
            for key in _FILTER_CONTROLS:
                reader.control(each[key])
            reader.control(each["controlValues"]["sortMetric"])
            yield steps.job(f"filter {title.text}.{each['name'].text}", root.path)
