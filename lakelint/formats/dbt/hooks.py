"""The SQL that runs before and after a resource is built, and at the start and the end of a run."""

import re
from collections.abc import Iterator

from lakelint.documents import YAML_SUFFIXES, Place
from lakelint.formats.dbt.package import Package, query
from lakelint.formats.dbt.resources import Resource
from lakelint.formats.dbt.tables import label_of
from lakelint.formats.dbt.templates.references import Expansion, TableCall
from lakelint.model.diagnostics import Diagnostic
from lakelint.model.holes import HOLE, has_hole
from lakelint.model.jobs import Job, Role
from lakelint.model.severity import Severity
from lakelint.model.steps import Step

RUN_HOOKS = ("on-run-start", "on-run-end")

_MAY_NAME_COLUMNS = re.compile(
    r"(?i)\s*(?:delete|update|insert|select|with|merge|create\s[\w\s]*index|optimize|comment\s+on\s+column"
    r"|create\s[\w\s]*(?:table|view)\s[^;]*?\sas|alter\s+table\s+\S+\s+(?:add|alter|modify|cluster))\b"
).match


def hooks_of(resource: Resource) -> Iterator[Job]:
    """One job for all of a resource's hooks that name a table or a column, or have a fault."""
    package = resource.package
    is_run = bool(resource.is_enabled) and resource.materialized != "ephemeral"
    steps: list[Step] = []
    faults: list[Diagnostic] = []
    for expansion, at in expanded_hooks(resource):
        # A hook that the model's template has worked out has the references of the whole model.
        is_template = expansion.references is not resource.expansion.references
        varies = at.word and resource.expansion.has_branches
        is_certain = is_run and is_template and not varies
        steps += _steps(package, expansion, at, resource.reference, is_certain=is_certain)
        if is_certain:
            faults += package.refused_calls(expansion, at)
    if steps or faults:
        label = label_of(resource, resource.entry.version)
        yield package.job(label, resource.at.path, steps, (), faults, role=Role.SUPPORT)


def hooks_of_run(package: Package) -> Iterator[Job]:
    """A job for each of a project's `on-run-start` and `on-run-end` that has a template."""
    for name in RUN_HOOKS:
        steps: list[Step] = []
        faults: list[Diagnostic] = []
        for hook in package.project.settings[name].items():
            if "{" in hook.text:
                expansion = package.expand(hook.text, hook.at, HOLE)
                named = expansion.references.items()
                expansion.references = {key: call for key, call in named if call.kind != "this"}
                steps += _steps(package, expansion, hook.at, TableCall("this", (name,)))
                faults += package.refused_calls(expansion, hook.at)
        if steps or faults:
            yield package.job(name, package.project.path, steps, (), faults, role=Role.SUPPORT)


def _steps(
    package: Package, expansion: Expansion, at: Place, own: TableCall, *, is_certain: bool = True
) -> list[Step]:
    """With `is_certain`, the hook is known to run, so the tables that it names must exist."""
    texts = [text for text in expansion.texts if _MAY_NAME_COLUMNS(text)]
    names_others = is_certain and any(c.kind != "this" for c in expansion.references.values())
    if not (expansion.references and (texts or names_others)):
        return []
    queries = (query([text], expansion, at, "") for text in texts)
    return [
        *package.reads(expansion, at, own, Severity.ERROR if is_certain else None),
        *(each._replace(node="hook", proves_faults=False) for each in queries),
    ]


def expanded_hooks(resource: Resource) -> Iterator[tuple[Expansion, Place]]:
    """A resource's hooks that are templates, or that name a table."""
    package = resource.package
    for hook in resource.config.hooks():
        in_yaml = hook.path.lower().endswith(YAML_SUFFIXES)
        at = hook.at if in_yaml else Place(resource.at.path, word=str(hook.keys[0]), offset=0)
        if not isinstance(hook.value, str) or not ("{" in hook.text or "lakelint_" in hook.text):
            continue
        faults = len(package.faults)
        is_shared = in_yaml and "{" in hook.text
        expansion = (
            package.expand_shared(hook.text, at)
            if is_shared
            else package.expand(hook.text, at, resource.stem)
        )
        if has_hole(hook.text):  # What is missing may mend it.
            del package.faults[faults:]
        if "{" not in hook.text:  # The model's own template has already worked it out.
            expansion.references = resource.expansion.references
        yield expansion, at
