"""Results to render, built without running a check."""

import os
from datetime import date

from lakelint.checks.contracts.shape import keys_are_unique
from lakelint.documents import Span
from lakelint.findings import Finding, Related, Severity
from lakelint.findings.change import Change, Consumer, Hop, Verdict, Waiver
from lakelint.findings.result import Result
from lakelint.report import View, render

RULE = keys_are_unique.code
WAIVER = Waiver("5eed", "ledger moves to `total`", "@finance", date(2031, 5, 17), ("ledger",))
HOSTILE = (
    "\n::error::forged\r::stop-commands::x ##[error]forged \x1b[2J\x07\x00\u202e\ufffe\udcff "
    "<img src=x onerror=alert(1)> </details> ]]> [click](https://evil.test) ![](//evil.test/a) "
    "www.evil.test @everyone a@evil.test #12 GH-3 :boom: $x$ **bold** _it_ ~~gone~~ | \\| `` ``` "
    '"] --> x %0A &amp; {0}'
)


def finding(path="orders.yaml", line=3, column=5, length=3, **fields):
    defaults = {
        "rule": RULE,
        "severity": Severity.ERROR,
        "message": "`amt` is wrong",
        "help": "mend it",
        "span": Span(path, line, column, column + length),
        "source": "  - amt: 1",
        "subject": "fields",
        "fingerprint": f"print-{line}",
    }
    return Finding(**defaults | fields)


def consumer(name, previous, reason=""):
    via = Hop(f"{name}.amt", previous)
    return Consumer(name, Span(f"{name}.yaml", 21, 7, 10), "transformations[0]", "amt", via, reason)


def removal(broken=None, impacted=(), revalidate=(), waiver=None, message="`amt` was removed"):
    if broken is None:
        origin = Hop("orders.amt")
        broken = (consumer("ledger", origin),)
        impacted = (consumer("revenue", broken[0].via),)
        revalidate = (consumer("churn", origin, "it runs Python"),)
    related = tuple(Related(each.span, "reads it") for each in (*broken, *impacted, *revalidate))
    found = finding(message=message, help="run `lakelint waive 5eed`", related=related)
    return Change(
        "orders", found.span, "amt", "column_removed", "int", "", "5eed", Verdict.BREAKING, message,
        broken, impacted, revalidate, None if waiver else found, waiver,
    )  # fmt: skip


def chain(depth):
    hop, consumers = Hop("orders.amt"), []
    for number in range(depth):
        consumers.append(consumer(f"t{number}", hop))
        hop = consumers[-1].via
    return removal(tuple(consumers[:1]), tuple(consumers[1:]))


def result(*findings, changes=(), **fields):
    everything = [*findings, *(change.finding for change in changes if change.finding)]
    return Result(
        **{"root": os.getcwd(), "files": 2} | fields, findings=everything, changes=changes
    )


def hostile_result(text=HOSTILE):
    span = Span(text.replace("\x00", ""), 1, 1, 2)
    reader = Consumer(text, span, text, text, Hop(text, Hop(text)), text)
    change = removal((reader,), message=text)._replace(asset=text, column=text)
    waived = removal(waiver=Waiver("5eed", text, text, WAIVER.expires, (text,)), message=text)
    found = finding(span=span, message=text, help=text, source=text, related=(Related(span, text),))
    return result(found, changes=[change, waived])


def shown(format, *findings, view=None, **fields):
    return render(format, result(*findings, **fields), view or View())
