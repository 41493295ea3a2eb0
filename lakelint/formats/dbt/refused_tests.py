"""The generic tests that dbt refuses as they are written."""

import re
from collections.abc import Iterator

from lakelint.documents.node import Node
from lakelint.documents.schema import closest, correction, did_you_mean
from lakelint.formats.dbt.package import Package
from lakelint.formats.dbt.refused_values import SEVERITIES, invalid
from lakelint.model.diagnostics import Code, Diagnostic

# dbt's own tests: the arguments that each needs, and those that it may have.
DBTS_OWN: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "unique": ((), ()),
    "not_null": ((), ()),
    "accepted_values": (("values",), ("quote",)),
    "relationships": (("to", "field"), ()),
}
OF_ANY_TEST = frozenset(
    """alias arguments column_name config database description enabled error_if fail_calc limit meta
    name schema severity sql_header store_failures store_failures_as tags test_name warn_if
    where""".split()  # noqa: SIM905
)
_ONE_SLIP = 0.82  # As alike as `unqiue` and `unique`. No package's test is so near to dbt's own.
# A name, and then what shows that a whole condition starts with it.
_WHOLE_CONDITION = re.compile(
    r"""(?ix)\s*(?!(?:not|is|in|i?like|rlike|regexp|between|and|or|xor|div|mod|at|collate)\b)
    ([a-z_]\w*|"\w+"|`\w+`)(?:\s*[<>=!]|\s+(?:is|in|not|i?like|between)\b)"""
).match


def refusals(package: Package, node: Node, kind: str, body: Node) -> Iterator[Diagnostic]:
    """`body` is the mapping that holds the test's arguments."""
    if len(node.mapping) > 1 and not node["test_name"]:
        second = node.members()[1]
        message = f"syntax error: `{second.key}` is not indented under the test `{kind}`"
        yield Diagnostic(Code.SYNTAX, second.at, message, second.key)
    elif kind and body.value is not None and not isinstance(body.value, dict):
        yield invalid(body, f"the arguments of the test `{kind}` must be a mapping")
    elif faults := list(_wrong_settings(body)):
        yield from faults
    elif not kind or "{" in kind:
        return
    elif source := _in_repository(package, kind):
        yield from _unfit_for_macro(node, kind, body, source)
    elif kind in DBTS_OWN:
        yield from _wrong_arguments(node, kind, body)
    elif not _may_be_in_a_package(package, kind):
        message = f"unknown test `{kind}`{did_you_mean(closest(kind, DBTS_OWN))}"
        yield Diagnostic(
            Code.UNKNOWN_MACRO, node.at, message, kind, suggestion=correction(kind, DBTS_OWN)
        )


def whole_condition_on_column(kind: str, column: str, expression: Node) -> Iterator[Diagnostic]:
    """On a column, `expression_is_true` runs the column's name followed by the expression."""
    found = _WHOLE_CONDITION(expression.text)
    if found and column and kind == "dbt_utils.expression_is_true":
        message = (
            f"syntax error: the test puts `{column}` before this expression, giving "
            f"`{column} {found[1]}`; start with an operator, or move the test to the model"
        )
        yield Diagnostic(Code.SYNTAX, expression.at, message, f"{column} {found[1]}".lower())


def _wrong_arguments(node: Node, kind: str, body: Node) -> Iterator[Diagnostic]:
    needed, optional = DBTS_OWN[kind]
    given = {each.key: each for each in (*body.members(), *body["arguments"].members())}
    lacking = [name for name in needed if name not in given]
    if unknown := [key for key in given if key not in (*OF_ANY_TEST, *needed, *optional)]:
        key, known = unknown[0], [*lacking, *sorted(OF_ANY_TEST - given.keys())]
        message = f"the test `{kind}` takes no argument `{key}`{did_you_mean(closest(key, known))}"
        clear = correction(key, known)
        yield Diagnostic(Code.UNKNOWN_MACRO, given[key].at, message, key, suggestion=clear)
    elif lacking:
        yield Diagnostic(
            Code.UNKNOWN_MACRO, node.at, f"the test `{kind}` needs `{lacking[0]}`", kind
        )


def _wrong_settings(body: Node) -> Iterator[Diagnostic]:
    if (config := body["config"]) and not config.mapping and "{" not in config.text:
        yield invalid(config, "a test's `config` must be a mapping")
    severity = body["config"]["severity"] or body["severity"]
    if severity and severity.word not in SEVERITIES and "{" not in severity.text:
        found = invalid(severity, "a test's `severity` must be warn or error")
        yield found._replace(suggestion=correction(severity.text, SEVERITIES))


def _unfit_for_macro(node: Node, kind: str, body: Node, source: str) -> Iterator[Diagnostic]:
    """Reports an argument that the project's own test does not take."""
    from lakelint.formats.dbt.templates.syntax import parameters_of

    if (taken := parameters_of(source)) is None:
        return
    given = {each.key: each for each in body.members() if each.key not in OF_ANY_TEST}
    given |= {each.key: each for each in body["arguments"].members() if each.key not in OF_ANY_TEST}
    given |= {"model": node} | ({"column_name": node} if "columns" in node.keys else {})
    for key in (key for key in given if key not in taken):
        known = [name for name in taken if name not in given]
        message = f"the test `{kind}` takes no argument `{key}`{did_you_mean(closest(key, known))}"
        yield Diagnostic(Code.UNKNOWN_MACRO, given[key].at, message, key)


def _in_repository(package: Package, kind: str) -> str:
    """A test's source. One with no package before its name may be that of any package."""
    owner, _, name = kind.rpartition(".")
    owners = [owner] if owner else package.root.by_name
    nearest = sorted(owners, key=lambda each: each != package.project.name)
    found = (package.macros.macro(f"{each}.test_{name}", "") for each in nearest)
    return next((macro[0] for macro in found if macro and macro[1]), "")


def _may_be_in_a_package(package: Package, kind: str) -> bool:
    if "." in kind:
        return package.macros.may_define(kind)
    from difflib import get_close_matches

    has_others = bool(package.root.outside_packages) or package.root.is_installed
    return has_others and not get_close_matches(kind, DBTS_OWN, 1, _ONE_SLIP)
