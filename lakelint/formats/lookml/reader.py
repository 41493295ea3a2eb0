"""Reads LookML. A view's jobs belong to the file that defines it, wherever it is refined."""

import re

from lakelint.cache.encoding import digest
from lakelint.cache.revision import Revision, all_files
from lakelint.documents import Place
from lakelint.documents.node import Node
from lakelint.formats.lookml.project import lookml_files, parsed
from lakelint.model.jobs import Reading

OLD_LOOKML = "it is in the old YAML form of LookML"

_YAML_SUFFIX = ".lookml"  # Of dashboards, and of all LookML until 2016.
_DASHBOARDS = (".dashboard.lookml", ".dashboard.lkml")
_IS_OLD = re.compile(r"(?m)^- +(?:view|explore|connection) *:").search
_HAS_DASHBOARD = re.compile(r"(?m)^-? *dashboard *:").search


def units(revision: Revision) -> list[tuple[str, ...]]:
    others = (path for path in all_files(revision) if path.lower().endswith(_YAML_SUFFIX))
    return [(path,) for path in (*lookml_files(revision), *others)]


def read(revision: Revision, path: str) -> Reading:
    if path.lower().endswith((_YAML_SUFFIX, *_DASHBOARDS)):
        return _yaml_file(revision, path)
    if fault := parsed(revision, path).fault:
        return Reading(faults=[fault])

    from lakelint.formats.lookml.definitions import Definitions
    from lakelint.formats.lookml.derived_tables import model_jobs
    from lakelint.formats.lookml.explores import Explore
    from lakelint.formats.lookml.terminators import unterminated_jobs
    from lakelint.formats.lookml.views import LookmlView

    definitions = Definitions(revision, path)
    jobs = [
        job for view in definitions.in_file("view") for job in LookmlView(definitions, view).jobs()
    ]
    explores = (Explore(definitions, each) for each in definitions.in_file("explore"))
    jobs += [job for explore in explores for job in explore.jobs()]
    root = parsed(revision, path).root
    jobs = [job for job in (*jobs, *model_jobs(definitions, root)) if job.steps or job.tables]
    if len({job.name for job in jobs}) < len(jobs):  # Models refine a view in different ways.
        jobs = list({digest(job): job for job in jobs}.values())
    return Reading([*jobs, *unterminated_jobs(root)])


def _yaml_file(revision: Revision, path: str) -> Reading:
    text = revision.document(path).text
    if not _IS_OLD(text) and (path.lower().endswith(_DASHBOARDS) or _HAS_DASHBOARD(text)):
        return _dashboards(revision, path)

    from lakelint.formats.fields.searched import searched_job, tables_in, without_comments, words_in
    from lakelint.formats.fields.tables import namespace_of

    code = without_comments(text)
    reason = OLD_LOOKML if _IS_OLD(text) else "Looker reads views and models only from .lkml files"
    tables = tables_in(code, path, namespace_of(revision, "lookml", path))
    at = Place(path, offset=0)
    return Reading([searched_job("file", at, reason, tables, words_in(code, path), is_valid=False)])


def _dashboards(revision: Revision, path: str) -> Reading:
    from lakelint.formats.lookml.dashboards import dashboard_job
    from lakelint.formats.lookml.definitions import Definitions

    document, definitions = revision.document(path), Definitions(revision, path)
    if document.fault:
        return Reading(faults=[document.fault])
    found = (each for each in Node.of(document).items() if each["dashboard"].text)
    return Reading([dashboard_job(definitions, each) for each in found])
