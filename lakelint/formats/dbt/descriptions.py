"""The descriptions that a project's properties give to a table, its columns or an exposure."""

import re
from collections.abc import Iterator
from posixpath import basename, splitext

from lakelint.cache.revision import Revision, per_run
from lakelint.documents import Place
from lakelint.formats.dbt.doc_blocks import block_text
from lakelint.formats.dbt.properties import Entry, describing, entries_in
from lakelint.model.descriptions import Description
from lakelint.model.jobs import Job
from lakelint.model.tables import ModelTable, Table

_DOC_CALL = re.compile(r"""\{\{-?\s*doc\(\s*(?:["']\w+["']\s*,\s*)?["'](\w+)["']\s*\)\s*-?\}\}""")


def dbt_descriptions(
    revision: Revision, folder: str, job: Job, table: Table | None
) -> Iterator[Description]:
    def written(text: str) -> str:
        return _DOC_CALL.sub(lambda call: block_text(revision, folder, call[1]) or call[0], text)

    if entry := entry_of(revision, folder, job, table):
        yield Description("", written(entry.setting("description").text))
        for column in entry.columns():
            if name := column["name"].text.strip('`"'):
                text = written(column["description"].text)
                yield Description(name, text, column["data_type"].text)


def entry_of(revision: Revision, folder: str, job: Job, table: Table | None) -> Entry | None:
    """The entry of a properties file that describes a table, or a job that has none."""
    if isinstance(table, ModelTable):
        # A snapshot's file need not have its name.
        stems = (table.label, splitext(basename(job.path))[0])
        return next((each for stem in stems for each in describing(revision, folder, stem)), None)
    if job.path.endswith((".yml", ".yaml")):
        return _declared(revision, job.path).get(table.at if table else job.name)
    return None


@per_run
def _declared(revision: Revision, path: str) -> dict[Place | str, Entry]:
    """A file's sources by the place of their name, and its exposures by the name of their job."""
    return {
        f"exposure {entry.name}" if entry.section == "exposures" else entry.node["name"].at: entry
        for entry in entries_in(revision, path)
    }
