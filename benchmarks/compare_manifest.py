"""Compares lakelint's dbt reader with the manifest that `dbt parse` writes, node by node.

Each PROJECT is the folder of a dbt project in a git checkout, with its packages installed. Its
manifest stays in `target`, and is used again. Both tools get the target that lakelint finds in
the repository, with stand-ins for what it lacks. So the reading of profiles is not compared.

A node differs if lakelint states anything of it that the manifest contradicts, or lacks it. Where
lakelint says that it does not know, the node is counted apart. Nodes of packages that lakelint does
not read are left out. It exits 1 if over 0.1% of the nodes differ.
"""

import argparse
import os
import posixpath
import re
from collections import Counter, defaultdict
from functools import cached_property
from pathlib import Path

from benchmarks.dbt_parse import STAND_IN, manifest_of
from lakelint.cache.revision import Records, Revision
from lakelint.cache.store import Store
from lakelint.documents.node import Node
from lakelint.formats.dbt.naming import RUN_REFS, RUN_SOURCES, stored_source
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.placement import placements
from lakelint.formats.dbt.resources import resources_in
from lakelint.formats.dbt.roots import root_folders, root_in
from lakelint.graph.graph import Graph
from lakelint.model.holes import HOLE, PartialName, has_hole
from lakelint.model.jobs import Dialect
from lakelint.model.steps import Read
from lakelint.workspace import Workspace

MOST_DIFFERING = 0.001
NOT_KNOWN = "not known"

_BUILT = ("model", "seed", "snapshot")
_LABELLED = {
    "exposure": "exposures",
    "unit_test": "unit_tests",
    "semantic_model": "semantic_models",
}
_NODE_KINDS = (*_BUILT, "test", "analysis", "source", *_LABELLED)
# The settings that lakelint acts on, with dbt's defaults.
_TEXTS = dict.fromkeys(("incremental_strategy", "strategy", "updated_at", "hard_deletes"), "")
_TEXTS |= {"on_schema_change": "ignore", "event_time": ""}
_IS_TEMPLATE = re.compile(r"\{[{%]").search
_IS_SWITCHED = re.compile(r"'enabled': ['\"][^{,]*\{").search
_VALUES = """unique_key check_cols merge_update_columns cluster_by liquid_clustered_by partition_by
indexes sort dist column_types""".split()  # noqa: SIM905


class ManifestComparison:
    """One project. Each `_of_*` method yields an aspect, and a difference in it or NOT_KNOWN."""

    def __init__(self, graph, folder, manifest):
        self._graph, self._revision = graph, graph.revision
        self._root = root_in(graph.revision, folder)
        sections = ("nodes", "sources", *_LABELLED.values())
        listed = [node for section in sections for node in manifest[section].values()]
        self._enabled = {node["unique_id"]: node for node in listed if _is_run(node)}
        disabled = [node for nodes in manifest["disabled"].values() for node in nodes]
        disabled += [node for node in listed if not _is_run(node)]
        self._by_id = {node["unique_id"]: node for node in disabled} | self._enabled
        self._nodes = list(filter(self._is_read, (*self._enabled.values(), *disabled)))

    def _is_read(self, node):
        """Of an installed package, lakelint reads only the tables."""
        package = node["package_name"]
        kinds = (*_BUILT, "source") if package in self._root.installed else _NODE_KINDS
        return package in self._root.by_name and node["resource_type"] in kinds

    def outcomes(self):
        """Each node's name, with what was found of it. Then the nodes that only lakelint has."""
        unmatched = {key: list(jobs) for key, jobs in self._jobs.items()}
        for node in self._nodes:
            is_enabled = self._enabled.get(node["unique_id"]) is node
            jobs = unmatched.get((self._path(node), _unquoted(self._job_name(node))), [])
            job = max(jobs, key=lambda job: self._likeness(node, job), default=None)
            if job:
                jobs.remove(job)
            yield node["unique_id"], dict(self._of_node(node, job, is_enabled))
        for (path, name), jobs in unmatched.items():
            yield from ((f"{name} in {path}", {"exists": "only in lakelint"}) for _ in jobs)

    @cached_property
    def _jobs(self):
        """By path and name, the jobs of this run that stand for a node."""
        catalog, found = self._graph.catalog, defaultdict(list)
        for unit in catalog.outlines:
            for job in catalog.jobs([unit]) if unit[2:3] == (self._root.folder,) else ():
                is_labelled = job.name.startswith(("exposure ", "unit test ", "semantic model "))
                is_analysis = self._package(unit[3]).project.kind_of(job.path) == "analyses"
                if (job.definition or is_labelled or is_analysis) and not job.stopped:
                    found[job.path, _unquoted(job.name)].append(job)
        return found

    def _package(self, folder):
        return Package(self._revision, self._root.folder, folder, Dialect())

    def _path(self, node):
        folder = self._root.by_name[node["package_name"]].folder
        return posixpath.normpath(posixpath.join(folder, node["original_file_path"]))

    def _job_name(self, node):
        kind = node["resource_type"]
        if test := node.get("test_metadata"):
            called = ".".join(filter(None, (test["namespace"], test["name"])))
            subject = re.findall(r"'([^']*)'", test["kwargs"]["model"].partition("version=")[0])[-1]
            return f"{called} test of {'.'.join(filter(None, (subject, node['column_name'])))}"
        if kind == "source":
            return f"source {node['source_name']}.{node['name']}"
        if kind in _LABELLED:
            return f"{kind.replace('_', ' ')} {node['name']}"
        return node["name"] + (f".v{node['version']}" if node.get("version") is not None else "")

    def _likeness(self, node, job):
        """Several tests of one column may have the same kind."""
        return -len(self._inputs_of_node(node) ^ self._inputs_of_job(job)[0])

    def _resource(self, node):
        package = self._package(self._root.by_name[node["package_name"]].folder)
        path = self._path(node)
        kind = package.project.kind_of(path)
        found = resources_in(package, path, kind) if kind else ()
        return next((each for each in found if each.name == node["name"]), None)

    def _of_node(self, node, job, is_enabled):
        kind = node["resource_type"]
        has_file = kind in (*_BUILT, "test", "analysis") and "test_metadata" not in node
        resource = self._resource(node) if has_file else None
        if job and not is_enabled:
            yield "enabled", self._why_kept(node, job, resource)
        elif is_enabled and not job:
            yield "exists", "only in dbt"
        elif job:
            if kind not in ("source", "unit_test"):
                yield from self._of_inputs(node, job, resource)
            if kind == "source":
                yield from self._of_source(node)
            elif kind in _BUILT:
                yield from self._of_config(node, resource, job)
                yield from _of_place(node, resource)

    def _why_kept(self, node, job, resource):
        """For a node that dbt disables. lakelint keeps what some other run may enable."""
        if resource:
            return "only in lakelint" if resource.is_enabled else NOT_KNOWN
        # dbt disables a test that refers to nothing, and lakelint warns of it.
        reads = [each for each in _table_reads(job) if not self._graph.find(each, job).tables]
        if reads or self._switches_by_run(node, job):
            return NOT_KNOWN
        return "only in lakelint"

    def _switches_by_run(self, node, job):
        """Whether a node's own `enabled`, or that of a node that it names, is a template."""
        names = {ref["name"] for ref in node.get("refs", ())}
        names |= {table for _, table in node.get("sources", ())}
        named = (each for each in self._nodes if each["name"] in names)
        if any(self._enabled.get(each["unique_id"]) is not each for each in named):
            return True
        # The manifest has a generic test's own settings only as they were rendered.
        written = Node.of(self._revision.document(job.path))
        for key in job.steps[0].at.keys if "test_metadata" in node else ():
            written = written.items()[key] if isinstance(key, int) else written[key]
        own = written.value if "test_metadata" in node else None
        return bool(_IS_SWITCHED(f"{own} {node.get('unrendered_config')}"))

    def _inputs_of_node(self, node):
        inputs = (self._by_id.get(key) for key in node.get("depends_on", {}).get("nodes", ()))
        return {
            self._job_name(n) for n in inputs if n and n["resource_type"] in (*_BUILT, "source")
        }

    def _inputs_of_job(self, job):
        """The names of all that a job may read, and of those that it certainly does."""
        possible, certain = set(), set()
        for read in _table_reads(job):
            tables = self._graph.find(read, job).tables
            names = {self._graph.catalog.writer[table].name for table in tables}
            if not tables:
                is_source = read.table.space == RUN_SOURCES
                names = {
                    f"source {'.'.join(read.table.parts[-2:])}" if is_source else read.table.last
                }
            possible |= names
            certain |= names if read.dependency.if_missing and not read.doubt else set()
        return possible, certain

    def _of_inputs(self, node, job, resource):
        theirs, (possible, certain) = self._inputs_of_node(node), self._inputs_of_job(job)
        # Hooks and foreign keys are jobs of their own.
        paths = {job.path, *([resource.entry.node.path] if resource else [])}
        names = (job.name, f"foreign key of {node['name']}")
        for other in (each for path in paths for each in self._graph.catalog.in_file(path)):
            possible |= self._inputs_of_job(other)[0] if resource and other.name in names else set()
        is_open = any(read.table.pattern or has_hole(read.table.last) for read in _table_reads(job))
        if missed := theirs - possible - {job.name}:
            yield "inputs", NOT_KNOWN if is_open else f"lakelint lacks {sorted(missed)}"
        elif extra := certain - theirs:
            yield "inputs", f"dbt lacks {sorted(extra)}"

    def _of_source(self, node):
        names = (node["source_name"], node["name"])
        ours = stored_source(self._revision, self._root.folder, *names).parts
        theirs = [_plain(node[key] or "") for key in ("database", "schema", "identifier")]
        if list(ours) != theirs[-len(ours) :]:
            is_unset = STAND_IN in "".join(theirs)
            yield "place", NOT_KNOWN if is_unset else f"{ours} is {theirs}"

    def _of_config(self, node, resource, job):
        config, theirs, table = resource.config, node["config"], job.tables[0]
        pairs = {key: (config.text(key) or _TEXTS[key], theirs.get(key) or "") for key in _TEXTS}
        pairs |= {key: (config[key].value or None, theirs.get(key) or None) for key in _VALUES}
        pairs["materialized"] = resource.materialized, theirs["materialized"].lower()
        pairs["full_refresh"] = config.flag(config["full_refresh"]), theirs.get("full_refresh")
        pairs["hooks"] = len(config.hooks()), len(theirs["pre-hook"] + theirs["post-hook"])
        pairs["group"] = job.group, node.get("group") or theirs.get("group") or ""
        pairs["private"] = table.access.is_private, node.get("access") == "private"
        is_enforced = bool(config.flag(config["contract"]["enforced"]))
        pairs["contract"] = is_enforced, theirs["contract"]["enforced"]
        documented = {_plain(each["name"].text) for each in resource.entry.columns()}
        pairs["columns"] = sorted(documented), sorted({*map(_plain, node["columns"])})
        for key, (ours, given) in pairs.items():
            if ours != given:
                is_open = has_hole(str(ours)) or _IS_TEMPLATE(str(ours)) or STAND_IN in str(given)
                yield key, NOT_KNOWN if is_open else f"{ours!r} is {given!r}"


def _of_place(node, resource):
    if resource.materialized == "ephemeral":
        return
    theirs = [_plain(node[key] or "") for key in ("database", "schema", "alias")]
    ours = [
        [_plain(part.marked if isinstance(part, PartialName) else part) for part in place]
        for place in placements(resource)
    ]
    # Some adapters have no database, and repeat the schema there.
    first = int(theirs[0] in ("", STAND_IN) or resource.package.root.adapter == "spark")
    if all(place[first:] == theirs[first:] for place in ours):
        return
    patterns = ([re.escape(part or HOLE).replace(HOLE, ".*") for part in each] for each in ours)
    fits = any(all(map(re.fullmatch, each[first:], theirs[first:])) for each in patterns)
    yield "place", NOT_KNOWN if fits else f"{ours} is {theirs}"


def _is_run(node):
    """dbt keeps an empty file in the manifest, and never selects it."""
    is_empty = node["resource_type"] != "seed" and not node.get("raw_code", "code").strip()
    return node["config"]["enabled"] and not is_empty


def _plain(name):
    return name.strip('`"[] ').lower()


def _unquoted(name):
    return re.sub('[`"]', "", name)


def _table_reads(job):
    reads = (step for step in job.steps if isinstance(step, Read))
    return [read for read in reads if read.table.space in (RUN_REFS, RUN_SOURCES, "dbt-ref")]


def compare(project, dbt, adapter):
    """What was found of each node of a project."""
    with Workspace.open(str(project), use_cache=False) as workspace:
        documents, records = workspace.context().documents, Records(Store(), "")
        revision = Revision(documents, records)
        folder = os.path.relpath(project, workspace.root).removesuffix(".")
        root = root_in(revision, folder)
        target = {key: root.of_target(key) for key in ("name", "database", "schema")}
        target["adapter"] = root.adapter or adapter
        if folder not in root_folders(revision):
            raise SystemExit(f"{project} is a package: name a project that installs it")
        manifest = manifest_of(project, dbt, root.project.settings["profile"].text or "dbt", target)
        stated = {key: target[key] or STAND_IN for key in ("database", "schema")}
        settings = {"dbt": stated | {"target": target["name"] or "prod"}}
        told = Revision(
            documents, Records(Store(), ""), manifest["metadata"]["adapter_type"], settings
        )
        return list(ManifestComparison(Graph(told), folder, manifest).outcomes())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", type=Path, nargs="+", metavar="PROJECT")
    parser.add_argument("--dbt", default="dbt", help="the command, with the projects' adapters")
    parser.add_argument("--adapter", default="duckdb", help="for a project that names none")
    parser.add_argument("--show", type=int, default=3, help="how many nodes of an aspect to print")
    options = parser.parse_args()
    os.environ["LAKELINT_DEBUG"] = "1"
    totals, by_aspect = Counter(), Counter()
    for project in [project.resolve() for project in options.projects]:
        os.chdir(project)
        counts, shown = Counter(), Counter()
        for name, found in compare(project, options.dbt, options.adapter):
            differences = {aspect: text for aspect, text in found.items() if text != NOT_KNOWN}
            counts["differ" if differences else "partly not known" if found else "same"] += 1
            by_aspect.update((aspect, aspect in differences) for aspect in found)
            shown.update(differences.keys())
            for aspect in (each for each in differences if shown[each] <= options.show):
                print(f"    {aspect}: {name}: {differences[aspect]}")
        print(f"{project}: {dict(counts)} {dict(shown) or ''}", flush=True)
        totals += counts
    for (aspect, differs), count in sorted(by_aspect.items()):
        print(f"{count:>7,} {aspect} {'differs' if differs else NOT_KNOWN}")
    share = totals["differ"] / max(totals.total(), 1)
    print(f"{totals.total():,} nodes: {dict(totals)}; {1 - share:.3%} agree")
    raise SystemExit(int(share > MOST_DIFFERING))


if __name__ == "__main__":
    main()
