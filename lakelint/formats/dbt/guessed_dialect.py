"""Guesses the dialect of a dbt project that names no adapter.

    {{ config(sort='id') }} select id, getdate() as loaded_at from {{ ref('orders') }}

Only Redshift has the config `sort`, and three engines have `getdate`. Each such clue gives points
to the dialects that it fits. If several end level, the one that parses the models best is taken.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from zlib import crc32

from lakelint.blame import contained
from lakelint.cache.revision import Revision, stored
from lakelint.formats.dbt.macros import macro_files
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.profiles import NAMES, linted_as, required_adapters
from lakelint.formats.dbt.project import files_of
from lakelint.formats.dbt.resources import resources_in
from lakelint.formats.dbt.roots import Root
from lakelint.model.jobs import Dialect
from lakelint.sql.clues import USUAL_DIALECTS, Clues, clues_in

_MODELS_READ = 80
_MODELS_PARSED = 40
_CHARACTERS_READ = 20_000  # Of each model.
_MOST_POINTS = 3  # A clue in the SQL gives a point for each model that has it, up to this.
_CONFIG_WEIGHT = 2
_POINTS_FOR_SETTING = _MOST_POINTS * _CONFIG_WEIGHT
_MANY_MODELS = 10  # With so many, a tie goes to the most used dialect, and not the most lenient.

_JINJA = r"\{\{(?s:.*?)(?:\}\}|\Z)|\{%(?s:.*?)(?:%\}|\Z)|\{#(?s:.*?)(?:#\}|\Z)"
_YAML_COMMENT = re.compile(r"(?m)(?:^|\s)#.*")
_SET = r"""["']? ?[:=]\s*"""
# The configs that only some adapters read. Each pattern starts at a config's name.
_CONFIGS = {
    rf"dist{_SET}": "redshift tsql",
    rf"(?:sort|sort_type|bind){_SET}": "redshift",
    rf"(?:transient|snowflake_warehouse|query_tag|copy_grants|secure){_SET}": "snowflake",
    rf"cluster_by{_SET}": "snowflake bigquery",
    rf"partition_by{_SET}\{{?\s*\W?(?:field|data_type|granularity)\b": "bigquery",
    rf"(?:require_partition_filter|partition_expiration_days){_SET}": "bigquery",
    rf"file_format{_SET}": "databricks trino",
    rf"(?:location_root|liquid_clustered_by|tblproperties|zorder){_SET}": "databricks",
    rf"(?:indexes|unlogged){_SET}": "postgres",
    rf"(?:table_type|partitioned_by|s3_data_naming|on_table_exists){_SET}": "trino",
    rf"as_columnstore{_SET}|index{_SET}\W(?:CLUSTERED|HEAP)": "tsql",
    rf"engine{_SET}\W?\w*MergeTree": "clickhouse",
}
_WORDS = re.compile(r"[a-z]+").findall


def guess_dialect(revision: Revision, root: Root) -> str:
    models = [
        (path, member)
        for member in root.members
        for path in files_of(revision, member.folder).get("models", ())
    ]
    # By a hash of the name, so that an edit seldom changes the sample.
    models.sort(key=lambda model: crc32(model[1].stem_of(model[0]).encode(errors="replace")))
    paths = [path for path, _ in models[:_MODELS_READ] if not path.endswith(".py")]
    points = _points_of_models(revision.document(path).text for path in paths)
    for dialects in _settings_clues(revision, root):
        points.update(dict.fromkeys(dialects, _POINTS_FOR_SETTING))
    most = max(points.values(), default=0)
    leaders = [name for name in USUAL_DIALECTS if points[name] == most]
    if len(leaders) == 1:
        return leaders[0]
    from lakelint.sql import parse

    queries: list[str] = []
    for path, member in models[:_MODELS_PARSED]:
        package = Package(revision, root.folder, member.folder, Dialect())
        # A model that fails here fails again when it is read, and is reported then.
        queries += contained(path, partial(_first_queries, package, path), lambda reason: [])
    if not most or (len(models) < _MANY_MODELS and parse.DIALECTS[0] in leaders):
        leaders = [name for name in parse.DIALECTS if name in leaders]
    return parse.likeliest_dialect(map(str, queries), leaders)


def _points_of_models(texts: Iterable[str]) -> Counter[str]:
    models_with: Counter[tuple[str, frozenset[str]]] = Counter()
    for text in texts:
        start = text[:_CHARACTERS_READ]
        calls = " ".join(each for each in re.findall(_JINJA, start) if "config" in each)
        models_with.update((clues_in(start, _JINJA) | _config_clues(calls)).items())
    points: Counter[str] = Counter()
    for (clue, dialects), count in models_with.items():
        weight = _CONFIG_WEIGHT if clue in _CONFIGS else 1
        points.update(dict.fromkeys(dialects, weight * min(count, _MOST_POINTS)))
    return points


def _config_clues(text: str) -> Clues:
    return {
        pattern: frozenset(dialects.split())
        for pattern, dialects in _CONFIGS.items()
        if re.search(rf"(?<![\w.|])(?:{pattern})", text)
    }


def _settings_clues(revision: Revision, root: Root) -> Iterator[Iterable[str]]:
    """The dialects that each clue outside the models fits."""
    project = root.project
    yield from _config_clues(_YAML_COMMENT.sub("", revision.document(project.path).text)).values()
    yield _named(_WORDS(project.settings["profile"].text.lower()))
    yield _named(_WORDS(" ".join(root.outside_packages).lower()))
    yield _named(required_adapters(revision, root.folder))
    yield _named(_macro_prefixes(revision, root.folder))
    yield _named(linted_as(revision, root.folder) or linted_as(revision, ""))


@stored
def _macro_prefixes(revision: Revision, folder: str) -> list[str]:
    """The adapters for which a project has macros, as `redshift__safe_divide` is for Redshift."""
    names = macro_files(revision, folder)
    return sorted(_named(name.partition("__")[0] for name in names if "__" in name))


def _named(words: Iterable[str]) -> set[str]:
    return {NAMES[word] for word in words if word in NAMES}


def _first_queries(package: Package, path: str) -> list[str]:
    from lakelint.sql.holes import fill_holes

    queries = (
        q for each in resources_in(package, path, "models") for q in each.expansion.queries[:1]
    )
    return [fill_holes(text, is_query=True).text for text in queries]
