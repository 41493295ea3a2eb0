"""The blast radius of schema changes as a Mermaid flowchart of bounded size."""

import re
from collections.abc import Sequence

from lakelint.findings.change import Change, Consumer, Hop
from lakelint.report.evidence import consumer_groups
from lakelint.report.terminal import printable
from lakelint.report.wording import dotted

MOST_DRAWN = 400  # Mermaid refuses more than 500 edges.
MOST_CHANGES = 5
MOST_CONSUMERS = 24
FEWEST_DRAWN = 4
LONGEST_LABEL = 48
# How far back along a route to look for a consumer that is already drawn.
LONGEST_SEARCH = 50

STYLES = {
    "changed": "fill:#24292f,stroke:#8c959f,color:#ffffff",
    "broken": "fill:#ffebe9,stroke:#cf222e,color:#1f2328",
    "impacted": "fill:#fff8c5,stroke:#bf8700,color:#1f2328",
    "revalidate": "fill:#f6f8fa,stroke:#8c959f,color:#1f2328,stroke-dasharray:4",
    "carried": "fill:#f6f8fa,stroke:#8c959f,color:#1f2328",
}


def label(text: str) -> str:
    """Text for the inside of a quoted label, with all that Mermaid could read as syntax encoded."""
    if len(text) > LONGEST_LABEL:
        # Qualified names differ at their end.
        text = "..." + text[3 - LONGEST_LABEL :]
    return re.sub(r"[^\w .]|(?<![^\W_])_", lambda sign: f"#{ord(sign[0])};", printable(text))


def node(number: int) -> str:
    """The id of a row of `impact`. Its starts have the numbers from 0 down."""
    return f"n{number}" if number >= 0 else f"s{-number}"


def blast_radius(changes: Sequence[Change]) -> str:
    """A diagram of the first changes that reach a consumer; empty if none does."""
    if not (reaching := _reaching(changes)):
        return ""
    drawn = reaching[:MOST_CHANGES]
    lines = ["flowchart LR"]
    for number, change in enumerate(drawn):
        lines += _tree(change, f"c{number}", MOST_CONSUMERS // len(drawn))
    if len(reaching) > len(drawn):
        lines.append(f'more["and {len(reaching) - len(drawn)} more changes"]:::revalidate')
    lines += [f"classDef {name} {style}" for name, style in STYLES.items()]
    return "\n  ".join(lines)


def has_branches(changes: Sequence[Change]) -> bool:
    """Whether routes fork and run on. Otherwise a list of the consumers says all there is."""
    drawn = _reaching(changes)[:MOST_CHANGES]
    for change in drawn:
        consumers = [each for _, group in consumer_groups(change) for each in group]
        consumers = consumers[: MOST_CONSUMERS // len(drawn)]
        nodes = {each.via: each.name for each in consumers if each.via.previous}
        parents = [_upstream(each, nodes) for each in consumers]
        if len(consumers) >= FEWEST_DRAWN and 1 < len(set(parents)) < len(parents):
            return True
    return False


def _reaching(changes: Sequence[Change]) -> list[Change]:
    return [change for change in changes if any(group for _, group in consumer_groups(change))]


def _tree(change: Change, root: str, room: int) -> list[str]:
    lines = [f'{root}["{label(dotted(change))}<br>{change.kind.replace("_", " ")}"]:::changed']
    everyone = [(group, each) for group, consumers in consumer_groups(change) for each in consumers]
    shown = everyone[:room]
    nodes = {
        consumer.via: f"{root}_{number}"
        for number, (_, consumer) in reversed(list(enumerate(shown)))
        if consumer.via.previous
    }
    for number, (group, consumer) in enumerate(shown):
        arrow = "-.->" if group == "revalidate" else "-->"
        node = f'{root}_{number}["{label(consumer.name)}<br>{group}"]:::{group}'
        lines.append(f"{_upstream(consumer, nodes) or root} {arrow} {node}")
    if len(everyone) > room:
        lines.append(f'{root} -.-> {root}_more["and {len(everyone) - room} more"]:::revalidate')
    return lines


def _upstream(consumer: Consumer, nodes: dict[Hop, str]) -> str | None:
    """The nearest drawn consumer that the column passed through."""
    hop = consumer.via.previous
    for _ in range(LONGEST_SEARCH):
        if hop is None:
            break
        if hop in nodes:
            return nodes[hop]
        hop = hop.previous
    return None
