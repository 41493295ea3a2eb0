"""The calls in a YAML value that dbt refuses: it works such a value out with no macros at hand."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from lakelint.documents import Document
from lakelint.documents.node import Node
from lakelint.documents.places import Malformed
from lakelint.model.diagnostics import Code, Diagnostic

# What every YAML value can call.
FUNCTIONS = frozenset(
    """var env_var return fromjson tojson fromyaml toyaml set set_strict zip zip_strict log print
    debug diff_of_two_dicts local_md5 range dict namespace lipsum cycler joiner""".split()  # noqa: SIM905
)

_MAY_CALL_MACRO = re.compile(r"\{\{[-\s]*(?!(?:doc|var|env_var)\b)\w+\s*\(").search
# dbt works out these later, when it has more at hand, or leaves them to MetricFlow.
_IS_DEFERRED = re.compile(
    r"description|(?:data_)?tests|.*hook|on-run-.*|query-comment|vars|loaded_at_query|sql_header"
    r"|filter|where|metrics|saved_queries|unit_tests"
).fullmatch
_WORKED_OUT = (
    *("models", "seeds", "snapshots", "analyses", "sources", "exposures"),
    *("groups", "macros", "functions", "semantic_models"),
)


def macros_in_properties(document: Document) -> Iterator[Diagnostic]:
    """dbt does not work out what is under other keys, such as `anchors` or another tool's."""
    data = Node.of(document)
    return _macros_below([data[key] for key in _WORKED_OUT], document)


def macros_in_settings(document: Document) -> Iterator[Diagnostic]:
    return _macros_below([Node.of(document)], document)


def _macros_below(tops: list[Node], document: Document) -> Iterator[Diagnostic]:
    pending = list(tops) if _MAY_CALL_MACRO(document.text) else []
    seen = set()  # An anchor may repeat a value any number of times.
    for node in pending:
        if isinstance(node.value, (list, dict)) and id(node.value) not in seen:
            seen.add(id(node.value))
            kept = [each for each in node.members() if not _IS_DEFERRED(each.key)]
            pending += node.items() if isinstance(node.value, list) else kept
        elif _MAY_CALL_MACRO(node.text):
            with suppress(Malformed):
                for name in (name for name, _ in calls_in(node.text) if name not in FUNCTIONS):
                    message = f"this value cannot call `{name}`: only hooks and tests see macros"
                    yield Diagnostic(Code.UNKNOWN_MACRO, node.at, message, f"call {name}")


@lru_cache(maxsize=4096)
def calls_in(text: str) -> list[tuple[str, list[str]]]:
    """Each function that is called whatever happens, with its arguments if all are constants."""
    from jinja2 import nodes

    from lakelint.formats.dbt.templates.syntax import parse_template

    body, found = parse_template(text), []
    own = {node.name for node in body if isinstance(node, nodes.Macro)}
    own.update(name.name for n in body for name in n.find_all(nodes.Name) if name.ctx != "load")
    for call in (part for node in body if isinstance(node, nodes.Output) for part in node.nodes):
        if isinstance(call, nodes.Call) and isinstance(call.node, nodes.Name):
            names = [str(each.value) for each in call.args if isinstance(each, nodes.Const)]
            if call.node.name not in own:
                found.append((call.node.name, names if len(names) == len(call.args) else []))
    return found
