"""What a model's own settings, hooks and properties use of its table."""

import re
from typing import NamedTuple

from lakelint.cache.revision import Revision, stored
from lakelint.formats.dbt.column_settings import STORED
from lakelint.formats.dbt.hooks import expanded_hooks
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.resources import Resource, resources_in
from lakelint.masking import holds_secret
from lakelint.model.holes import has_hole
from lakelint.model.jobs import ANY_DIALECT

HOLDS_HISTORY = "it is a snapshot, whose history cannot be built again"
IS_PYTHON = "it is a Python model, whose code may do more than build a table"
OWN_MATERIALIZATION = "its materialization may do more than build a table"
HOOK_USES_IT = "one of its hooks does something with it"
IS_TIME_SPINE = "it is a time spine for metrics"
IN_A_BI_TOOL = "its `meta` describes it to a BI tool"

_PLAIN = (*STORED, "view", "ephemeral", "seed")
_DESCRIPTIVE = frozenset(
    """alias column_types database docs enabled grants group labels materialized meta persist_docs
    schema tags""".split()  # noqa: SIM905
)
_TAKES_COLUMNS = re.compile(r"key|col|_by|sort|dist|index|predicate|_time").search
_CONFIG_CALLS = re.compile(r"\bconfig\s*\((.*?)(?:\)\s*-?[}%]\}(?!\s*[\"'])|\Z)", re.DOTALL).findall
_IS_UPKEEP = re.compile(
    r"""(?isx) (?: \s | --[^\n]*(?:\n|\Z) | /\*(?:(?!\*/).)*\*/ )*
    (?: \Z | (?: grant | revoke | alter | analy[sz]e | vacuum | optimize | comment | delete | update
               | drop | truncate | set | commit | begin | cluster
               | create\s[\w\s]*(?:index|statistics) )\b )"""
).match
_BI_KEYS = re.compile(
    r"(?:additional_)?dimensions?|metrics|measures|joins|(?:metabase|superset|looker|lightdash|cube).*"
).fullmatch


class OwnUses(NamedTuple):
    why_used: str = ""  # Why the table may be of use though nothing reads it.
    settings: str = ""  # The text of its settings and hooks, any word of which may be a column.
    needs_all_columns: bool = False  # A setting takes columns, and its value is not known.


def own_uses(revision: Revision, path: str, root: str, folder: str) -> list[OwnUses]:
    """The uses of each model, seed or snapshot that a file defines, in one root's run."""
    return [OwnUses(*each) for each in _stored_uses(revision, path, root, folder)]


@stored
def _stored_uses(
    revision: Revision, path: str, root: str, folder: str
) -> list[tuple[str, str, bool]]:
    package = Package(revision, root, folder, ANY_DIALECT)
    resources = resources_in(package, path, package.project.kind_of(path) or "")
    found = (_uses_of(each.where_built() or each) for each in resources)
    return [(each.why_used, each.settings, each.needs_all_columns) for each in found]


def _uses_of(resource: Resource) -> OwnUses:
    if reason := _purpose(resource):
        return OwnUses(reason)
    settings = {k: v for k, v in resource.config.values().items() if k not in _DESCRIPTIVE}
    texts = [*map(str, settings.values()), *_CONFIG_CALLS(resource.code)]
    for hook, _ in expanded_hooks(resource):
        texts += hook.texts
        own = [name for name, call in hook.references.items() if call.kind == "this"]
        statements = (each for text in hook.texts for each in text.split(";"))
        is_passed = any(set(own).intersection(doubt.relations) for doubt in hook.doubts)
        if is_passed or any(
            not _IS_UPKEEP(each) and any(name in each for name in (*own, resource.alias))
            for each in statements
        ):
            return OwnUses(HOOK_USES_IT)
    is_unknown = any(_TAKES_COLUMNS(k) and has_hole(str(v)) for k, v in settings.items())
    if holds_secret(text := " ".join(texts)):  # The cache must not keep it.
        return OwnUses(needs_all_columns=True)
    return OwnUses("", text, is_unknown)


def _purpose(resource: Resource) -> str:
    entry = resource.entry
    if resource.kind == "snapshots":
        return HOLDS_HISTORY
    if resource.is_python:
        return IS_PYTHON
    if resource.materialized not in _PLAIN:
        return OWN_MATERIALIZATION
    if entry.setting("time_spine") or resource.name == "metricflow_time_spine":
        return IS_TIME_SPINE
    holders = (entry.node, entry.part_of, *entry.columns())
    metas = [
        resource.config["meta"],
        *(m for h in holders for m in (h["meta"], h["config"]["meta"])),
    ]
    return IN_A_BI_TOOL if any(_BI_KEYS(str(key)) for m in metas for key in m.mapping) else ""
