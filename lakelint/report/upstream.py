"""The answer of `lakelint impact --upstream`, as a tree, JSON or a Mermaid diagram."""

from collections import defaultdict
from collections.abc import Iterator

from lakelint.findings.change import Source, Upstream
from lakelint.report.json_text import json_text
from lakelint.report.mermaid import MOST_DRAWN, STYLES, label
from lakelint.report.paths import ShowPath, from_working_directory
from lakelint.report.secrets import upstream_without_secrets
from lakelint.report.terminal import MOST_INDENTED, printable


def render(answer: Upstream, format: str, root: str) -> str:
    answer = upstream_without_secrets(answer)
    shown = from_working_directory(root)
    if format == "json":
        return _json(answer, shown)
    lines = _mermaid(answer) if format == "mermaid" else map(printable, _text(answer, shown))
    return "".join(f"{line}\n" for line in lines)


def _name(subject: Upstream | Source) -> str:
    return f"{subject.asset}.{subject.column}" if subject.column else subject.asset


def _text(answer: Upstream, shown: ShowPath) -> Iterator[str]:
    yield f"{_name(answer)}  {shown(answer.span.path)}:{answer.span.line}"
    read_by = defaultdict(list)
    for number, source in enumerate(answer.sources, 1):
        read_by[source.reader].append(number)
    pending = [(number, 1) for number in reversed(read_by[0])]
    while pending:
        number, depth = pending.pop()
        source = answer.sources[number - 1]
        place = f"{shown(source.span.path)}:{source.span.line}"
        doubt = f"  perhaps: {source.reason}" if source.reason else ""
        yield f"{'  ' * min(depth, MOST_INDENTED)}<- {_name(source)}  {place}{doubt}"
        pending += [(behind, depth + 1) for behind in reversed(read_by[number])]
    for span, message in answer.unread:
        yield f"not read: {shown(span.path)}:{span.line}: {message}"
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
            "unread": [
                {"path": shown(span.path), "line": span.line, "message": why}
                for span, why in answer.unread
            ],
            "coverage": answer.coverage._asdict(),
        }
    )


def _mermaid(answer: Upstream) -> list[str]:
    lines = [f'n0["{label(_name(answer))}"]:::changed']
    for number, source in enumerate(answer.sources[:MOST_DRAWN], 1):
        arrow = "-.->" if source.reason else "-->"
        lines.append(f'n{number}["{label(_name(source))}"] {arrow} n{source.reader}')
    if len(answer.sources) > MOST_DRAWN:
        lines.append(f'more["and {len(answer.sources) - MOST_DRAWN} more"] -.-> n0')
    lines.append(f"classDef changed {STYLES['changed']}")
    return ["flowchart LR", *(f"  {line}" for line in lines)]
