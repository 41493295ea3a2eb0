"""The answer of `lakelint impact --upstream`, as a tree, JSON or a Mermaid diagram."""

from collections import defaultdict
from collections.abc import Iterator

from lakelint.findings.change import Source, Upstream
from lakelint.report.json_text import json_text
from lakelint.report.mermaid import MOST_DRAWN, STYLES, label
from lakelint.report.paths import ShowPath, from_working_directory
from lakelint.report.secrets import upstream_without_secrets
from lakelint.report.terminal import MOST_INDENTED, printable
from lakelint.report.unread import unread_json, unread_lines
from lakelint.report.wording import dotted


def render(answer: Upstream, format: str, root: str) -> str:
    answer = upstream_without_secrets(answer)
    shown = from_working_directory(root)
    if format == "json":
        return _json(answer, shown)
    lines = _mermaid(answer) if format == "mermaid" else map(printable, _text(answer, shown))
    return "".join(f"{line}\n" for line in lines)


def _text(answer: Upstream, shown: ShowPath) -> Iterator[str]:
    yield f"{dotted(answer)}  {shown(answer.span.path)}:{answer.span.line}"
    read_by = defaultdict(list)
    for number, source in enumerate(answer.sources, 1):
        read_by[source.reader].append(number)
    pending = [(number, 1) for number in reversed(read_by[0])]
    while pending:
        number, depth = pending.pop()
        source = answer.sources[number - 1]
        place = f"{shown(source.span.path)}:{source.span.line}"
        doubt = f"  perhaps: {source.reason}" if source.reason else ""
        yield f"{'  ' * min(depth, MOST_INDENTED)}<- {dotted(source)}  {place}{doubt}"
        pending += [(behind, depth + 1) for behind in reversed(read_by[number])]
    yield from unread_lines(answer.unread, shown)
    yield f"{len(read_by[0])} direct, {len(answer.sources) - len(read_by[0])} further upstream"


def _json(answer: Upstream, shown: ShowPath) -> str:
    def placed(subject: Upstream | Source) -> dict[str, object]:
        place = {"path": shown(subject.span.path), "line": subject.span.line}
        return {"asset": subject.asset, "column": subject.column, **place}

    return json_text(
        {
            "version": 1,
            **placed(answer),
            "upstream": [placed(each) | {"reason": each.reason or None} for each in answer.sources],
            "unread": unread_json(answer.unread, shown),
            "coverage": answer.coverage._asdict(),
        }
    )


def _mermaid(answer: Upstream) -> list[str]:
    lines = [f'n0["{label(dotted(answer))}"]:::changed']
    for number, source in enumerate(answer.sources[:MOST_DRAWN], 1):
        arrow = "-.->" if source.reason else "-->"
        lines.append(f'n{number}["{label(dotted(source))}"] {arrow} n{source.reader}')
    if len(answer.sources) > MOST_DRAWN:
        lines.append(f'more["and {len(answer.sources) - MOST_DRAWN} more"] -.-> n0')
    lines.append(f"classDef changed {STYLES['changed']}")
    return ["flowchart LR", *(f"  {line}" for line in lines)]
