"""The unit tests that dbt refuses: those with a missing fixture, or that do not fit their model."""

import re
from collections.abc import Iterator

from lakelint.documents.node import Node
from lakelint.formats.dbt.declared import VERSIONED, missing, names_of
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.project import file_named
from lakelint.formats.dbt.refused_values import invalid
from lakelint.formats.dbt.resources import Resource, resources_in
from lakelint.formats.dbt.templates.references import TableCall
from lakelint.model.diagnostics import Diagnostic

_ASKS_IF_INCREMENTAL = re.compile(r"\{%[-+]?\s*if\s+(?:not\s+)?is_incremental\s*\(").search
_MAY_BE_INPUT = re.compile(r"\{|\b(?:this\b|(?:ref|source)\s*\()").search
_COMMENT = re.compile(r"\{#.*?(?:#\}|\Z)", re.DOTALL)


def tested_model(package: Package, test: Node) -> Resource | None:
    """None if no file has the model's name, as when it has versions."""
    path = file_named(package.revision, package.project.folder, "models", test["model"].text)
    # A copy of the package, so that the model's own faults are not reported here too.
    return next(resources_in(package.on(package.root), path, "models")) if path else None


def has_versions(package: Package, model: str) -> bool:
    return model in names_of(package, VERSIONED)


def overridden_by(test: Node) -> set[str]:
    """The variables and macros that a unit test overrides, other than `is_incremental`."""
    kinds = ("vars", "env_vars", "macros")
    return {key for kind in kinds for key in test["overrides"][kind].mapping} - {"is_incremental"}


def faults_of_fixtures(package: Package, test: Node) -> Iterator[Diagnostic]:
    for fixture in (*test["given"].items(), test["expect"]):
        form, rows, named = fixture["format"].word or "dict", fixture["rows"], fixture["fixture"]
        if not fixture.mapping or "{" in rows.text[:1]:
            continue
        if (text := fixture["input"].text) and not _MAY_BE_INPUT(text):
            yield invalid(fixture["input"], "an input must be `this`, or call `ref` or `source`")
        if form in ("csv", "sql"):
            yield from missing(package, "fixture", named.text, named.at)
            if not (named or isinstance(rows.value, str)):
                yield invalid(fixture, f"the format {form} needs a `fixture`, or `rows` as text")
        elif form == "dict" and (rows.text or (named and rows.value is None)):
            yield invalid(rows or named, "rows in text or in a file need the `format` csv or sql")


def misfits(package: Package, test: Node, model: Resource) -> Iterator[Diagnostic]:
    """What a unit test lacks for its model: an input, or an override of `is_incremental`."""
    name, expansion = test["name"].text, model.expansion
    inputs = [each["input"] for each in test["given"].items()]
    is_incremental = test["overrides"]["macros"]["is_incremental"].value
    asks = _ASKS_IF_INCREMENTAL(_COMMENT.sub("", model.code)) and expansion.incremental_queries
    if asks and not package.macros.macro("is_incremental", ""):
        if is_incremental is None:
            yield invalid(test["name"], f"{name} must override the macro `is_incremental`")
        elif is_incremental is True and "this" not in (each.text for each in inputs):
            yield invalid(test["name"], f"{name} is incremental, so it needs the input `this`")
    calls = [package.reference_in(each) for each in inputs if each.text != "this"]
    given = {_identity(call) for call in calls if call and not call.is_computed}
    is_plain = not (is_incremental or overridden_by(test) or model.entry.version)
    if not is_plain or any(call is None or call.is_computed for call in calls):
        return
    for key, call in expansion.references.items():
        is_met = key in expansion.unavoidable and call in expansion.of_full_build
        if is_met and call.kind != "this" and not call.is_computed and _identity(call) not in given:
            yield invalid(test["name"], f"{name} does not give {call}, which {model.name} reads")


def _identity(call: TableCall) -> tuple[str, ...]:
    return call.names if call.kind == "source" else call.names[-1:]
