"""What a project reads only with other values of its variables, or on another target.

With `vars: {audit: false}`, this model does not read `amount`, but one flag makes it do so:

    select id {% if var('audit') %}, amount{% endif %} from {{ ref('orders') }}

Such code becomes a job that writes nothing, has no faults, and proves no use.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from lakelint.documents import Place
from lakelint.documents.places import Malformed
from lakelint.formats.dbt.config import asks_a_variable
from lakelint.formats.dbt.jobs import job_of
from lakelint.formats.dbt.package import query
from lakelint.formats.dbt.resources import Resource
from lakelint.formats.dbt.tables import RESULT, label_of
from lakelint.formats.dbt.templates.references import Expansion
from lakelint.model.jobs import Job, Role, Stopped
from lakelint.model.steps import NO_DEPENDENCY, Opaque, Query, Read, Step, Transform

RULED_OUT = "this code runs only with another value of a variable, or on another target"

# Each looks behind its first word, since a pattern that starts with `\b` is slow to search for.
_CONDITION = re.compile(r"if\b(?<!\wif)").search
_CALLS_VAR = re.compile(r"var(?<!\wvar)\s*\(").search
_ASKS_ADAPTER_TYPE = re.compile(r"\.type(?:(?<=\btarget\.type)\b|(?<=\badapter\.type)\()").search
_PRINTED_VAR = re.compile(r"""\{\{-?\s*var\s*\(\s*(['"])\w+\1\s*\)\s*-?\}\}""")
_CONFIG_TAG = re.compile(r"\{\{-?\s*config\s*\([^{}]*\}\}")
_PLACEHOLDER_NUMBER = re.compile(r"lakelint_\d+")


def ruled_out(job: Job, reason: str = RULED_OUT) -> Job:
    """A job, as one that does not run with the committed settings."""
    return replace(
        job,
        steps=[_unproven(step, reason) for step in job.steps if not _is_own_table(step)],
        tables=(),
        role=Role.SUPPORT if job.role is Role.PRODUCER else job.role,
        diagnostics=(),
        definition=None,
        stopped=Stopped(Place(job.path), reason),
    )


def as_enabled(resource: Resource, attached: Iterator[Job]) -> Iterator[Job]:
    """A resource's tests and hooks. They have no faults if only `--vars` can enable it."""
    expansion = resource.expansion
    is_off = expansion.may_be_disabled and expansion.needs_override
    return map(ruled_out, attached) if is_off else attached


def ruled_out_branches(resource: Resource) -> Iterator[Job]:
    """For a resource that is enabled: the SQL that it gives only in other runs."""
    others = [each.expansion for each in resource.on_other_targets()]
    # Macros are left out of this, since packages are full of branches for each adapter.
    asks_adapter = bool(_ASKS_ADAPTER_TYPE(_CONFIG_TAG.sub("", resource.code)))
    if asks_adapter or _may_branch_on_variable(resource):
        others += filter(None, [_with_any_variables(resource, any_adapter=asks_adapter)])
    known = set(map(_comparable, resource.expansion.texts)) if others else set()
    for expansion in others:
        yield from _job_for(resource, expansion, known)


def disabled_by_variable(resource: Resource) -> Iterator[Job]:
    """For a resource that is disabled on every target: its code, if a variable can enable it."""
    is_own_setting = (
        "enabled" in resource.expansion.config and not resource.config.is_disabled_by_root
    )
    if asks_a_variable(resource.config["enabled"]):
        job = job_of(resource)
        yield ruled_out(replace(job, steps=[*job.steps, _readers_of(resource, RESULT)]))
        yield from ruled_out_branches(resource)
    elif is_own_setting:
        opened = _with_any_variables(resource)
        if opened and opened.config.get("enabled") is not False:
            yield from _job_for(resource, opened, set(), RESULT)


def _job_for(
    resource: Resource, expansion: Expansion, known: set[str], into: str = ""
) -> Iterator[Job]:
    """A job for the texts that are not `known`, if there are any. It adds them to that set.

    With `into`, they make a table that other code may read.
    """
    package, at = resource.package, resource.at
    texts = {_comparable(text): text for text in expansion.texts}
    queries: list[Step] = []
    for text in (text for key, text in texts.items() if key not in known):
        queries.append(query([text], expansion, at, into))
        if into:
            queries.append(_readers_of(resource, into))
    known.update(texts)
    if queries and expansion.references:
        steps: list[Step] = [*package.reads(expansion, at, resource.reference), *queries]
        label = label_of(resource, resource.entry.version)
        role = Role.TEST if resource.kind == "tests" else Role.SUPPORT
        yield ruled_out(package.job(label, at.path, steps, role=role))


def _readers_of(resource: Resource, relation: str) -> Opaque:
    """Nothing can find a disabled model's table, so whatever its stars pass on may be read."""
    return Opaque("sql", resource.at, "", [relation], RULED_OUT)


def _may_branch_on_variable(resource: Resource) -> bool:
    """A quick test that spares most models a second expansion."""
    texts = (_CONFIG_TAG.sub("", resource.code), *resource.expansion.used_texts)
    return any(map(_computes_with_variable, texts)) and any(map(_CONDITION, texts))


def _computes_with_variable(code: str) -> bool:
    """A tag such as `{{ var('days') }}` prints the committed value, and so decides no branch."""
    return bool(_CALLS_VAR(code) and _CALLS_VAR(_PRINTED_VAR.sub("", code)))


def _with_any_variables(resource: Resource, *, any_adapter: bool = False) -> Expansion | None:
    """None if the template has nothing to override, or cannot be expanded."""
    package = resource.package
    if not (any_adapter or resource.expansion.variables):
        return None
    from lakelint.formats.dbt.templates.expansion import expand

    try:
        return expand(
            resource.code,
            package.macros,
            package.project.name,
            resource.stem,
            any_variables=True,
            any_adapter=any_adapter,
        )
    except Malformed:
        return None


def _comparable(text: str) -> str:
    """Each expansion numbers its tables in the order in which it meets them."""
    return _PLACEHOLDER_NUMBER.sub("", text)


def _is_own_table(step: Step) -> bool:
    return isinstance(step, Read) and step.node in ("this", "config")


def _unproven(step: Step, reason: str) -> Step:
    match step:
        case Read():
            return step._replace(doubt=step.doubt or reason, dependency=NO_DEPENDENCY)
        case Query():
            return step._replace(proves_faults=False, namespace=None)
        case Transform():
            return step._replace(proves_faults=False)
    return step
