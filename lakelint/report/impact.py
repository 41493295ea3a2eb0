"""The answer of `lakelint impact`, as a tree, JSON or a Mermaid diagram."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lakelint.findings.change import Consumer, Hop, Impact, Upstream
from lakelint.report import upstream
from lakelint.report.evidence import consumer_groups
from lakelint.report.json import consumer_json
from lakelint.report.json_text import json_text
from lakelint.report.mermaid import MOST_DRAWN, STYLES, label
from lakelint.report.paths import ShowPath, from_working_directory
from lakelint.report.routes import Routes
from lakelint.report.secrets import impact_without_secrets
from lakelint.report.terminal import MOST_INDENTED, printable
from lakelint.report.unread import unread_json, unread_lines
from lakelint.report.wording import dotted


class _Branch(NamedTuple):
    number: int
    parent: int  # 0 is the table that was asked about.
    depth: int
    group: str
    consumer: Consumer


def render(answer: Impact | Upstream, format: str, root: str) -> str:
    if isinstance(answer, Upstream):
        return upstream.render(answer, format, root)
    answer = impact_without_secrets(answer)
    shown = from_working_directory(root)
    if format == "json":
        return _json(answer, shown)
    lines = _mermaid(answer) if format == "mermaid" else map(printable, _text(answer, shown))
    return "".join(f"{line}\n" for line in lines)


def _text(answer: Impact, shown: ShowPath) -> Iterator[str]:
    yield f"{dotted(answer)}  {shown(answer.span.path)}:{answer.span.line}"
    for _, _, depth, group, consumer in _branches(answer):
        indent = "  " * min(depth, MOST_INDENTED)
        place = f"{shown(consumer.span.path)}:{consumer.span.line} ({consumer.node})"
        doubt = f"  {group}: {consumer.reason}" if consumer.reason else ""
        yield f"{indent}-> {consumer.via.label}  {place}{doubt}"
    yield from unread_lines(answer.unread, shown)
    direct, further, unproven = (len(listed) for _, listed in consumer_groups(answer))
    carried = f", {len(answer.carried)} only passing it on" if answer.carried else ""
    yield f"{direct} direct, {further} further downstream, {unproven} to revalidate{carried}"


def _groups(answer: Impact) -> list[tuple[str, tuple[Consumer, ...]]]:
    return [*consumer_groups(answer), ("carried", answer.carried)]


def _json(answer: Impact, shown: ShowPath) -> str:
    routes = Routes()
    lists = {
        group: [consumer_json(consumer, shown, routes) for consumer in listed]
        for group, listed in _groups(answer)
    }
    table = {"asset": answer.asset, "column": answer.column}
    place = {"path": shown(answer.span.path), "line": answer.span.line}
    return json_text(
        {
            "version": 1,
            **table,
            **place,
            **lists,
            "unread": unread_json(answer.unread, shown),
            "coverage": answer.coverage._asdict(),
        }
    )


def _mermaid(answer: Impact) -> list[str]:
    lines = [f'n0["{label(dotted(answer))}"]:::changed']
    branches = sorted(_branches(answer), key=lambda branch: branch.depth)
    for number, parent, _, group, consumer in branches[:MOST_DRAWN]:
        arrow = "-.->" if group == "revalidate" else "-->"
        lines.append(f'n{parent} {arrow} n{number}["{label(consumer.via.label)}"]:::{group}')
    if len(branches) > MOST_DRAWN:
        lines.append(f'n0 -.-> more["and {len(branches) - MOST_DRAWN} more"]:::revalidate')
    lines += [f"classDef {name} {style}" for name, style in STYLES.items()]
    return ["flowchart LR", *(f"  {line}" for line in lines)]


def _branches(answer: Impact) -> Iterator[_Branch]:
    """Depth first: each consumer below the nearest one that the column passed through."""
    everyone = [(group, each) for group, listed in _groups(answer) for each in listed]
    writers: dict[Hop, int] = {}
    for number, (_, consumer) in enumerate(everyone, 1):
        writers.setdefault(consumer.via, number)
    children = defaultdict(list)
    for number, (_, consumer) in enumerate(everyone, 1):
        children[_nearest_writer(consumer.via.previous, writers)].append(number)

    pending = [(number, 0, 1) for number in reversed(children[0])]
    while pending:
        number, parent, depth = pending.pop()
        yield _Branch(number, parent, depth, *everyone[number - 1])
        pending += [(child, number, depth + 1) for child in reversed(children[number])]


def _nearest_writer(hop: Hop | None, writers: dict[Hop, int]) -> int:
    passed = []
    while hop and hop not in writers:
        passed.append(hop)
        hop = hop.previous
    found = writers[hop] if hop else 0
    writers.update(dict.fromkeys(passed, found))
    return found
