"""Takes secrets and rows of data out of what a report shows. CI logs and comments are public."""

import re
from functools import cache
from typing import TypeVar

from lakelint.findings import Finding, Related
from lakelint.findings.change import Change, Consumer, Expression, Hop, Impact, Start, Upstream
from lakelint.findings.finding import Offer
from lakelint.findings.logic import LogicChange, Reached, Rewrite
from lakelint.findings.result import Result
from lakelint.masking import masked, masked_line
from lakelint.model.sql_text import without_stand_ins

Reaching = TypeVar("Reaching", Change, Impact)


def shown_text(text: str) -> str:
    """A message or a name as every report shows it."""
    return masked(without_stand_ins(text))


def shown_code(code: str) -> str:
    """An expression or a clause as every report shows it."""
    return masked_line(without_stand_ins(code))


def _shown_offer(finding: Finding, offer: Offer) -> Offer | None:
    """None if the fix writes a secret. Lines that only hold one are starred whole."""
    before, after = offer.before, offer.after
    shown_before, shown_after = masked_line(before), masked_line(after)
    shift = 0
    for start, end, replacement in offer.edits:
        if not shown_after.startswith(replacement, start + shift):
            return None
        shift += len(replacement) - (end - start)
    is_hidden = finding.source is None or ("*" in finding.source and finding.source not in before)
    if is_hidden or (shown_before, shown_after) != (before, after):
        before = re.sub(".", "*", before)
    return offer._replace(title=shown_text(offer.title), before=before)


def without_secrets(result: Result) -> Result:
    """Hashes, fingerprints and waivers were settled on the real text, and stay as they are."""
    masker = _Masker()
    return result._replace(
        findings=[masker.finding(finding) for finding in result.findings],
        existing=tuple(map(masker.finding, result.existing)),
        changes=[masker.change(change) for change in result.changes],
        logic=result.logic and tuple(map(masker.logic, result.logic)),
    )


def impact_without_secrets(answer: Impact) -> Impact:
    masker = _Masker()
    carried = tuple(map(masker.consumer, answer.carried))
    starts = tuple(map(masker.start, answer.starts))
    return masker.table_and_consumers(answer)._replace(carried=carried, starts=starts)


def upstream_without_secrets(answer: Upstream) -> Upstream:
    sources = (
        each._replace(
            asset=shown_text(each.asset),
            column=each.column and shown_text(each.column),
            reason=shown_text(each.reason),
            sql=_shown_sql(each.sql),
        )
        for each in answer.sources
    )
    starts = tuple(map(_Masker().start, answer.starts))
    return answer._replace(asset=shown_text(answer.asset), sources=tuple(sources), starts=starts)


def _shown_sql(sql: tuple[Expression, ...]) -> tuple[Expression, ...]:
    return tuple(Expression(shown_code(text), span) for text, span in sql)


class _Masker:
    def __init__(self) -> None:
        self._text = cache(shown_text)
        self._reached = cache(self._masked_reached)
        self._related = cache(lambda each: Related(each.span, self._text(each.message)))
        self._hops: dict[Hop | None, Hop] = {}

    def finding(self, finding: Finding) -> Finding:
        return finding._replace(
            message=self._text(finding.message),
            help=self._text(finding.help),
            related=tuple(map(self._related, finding.related)),
            offer=finding.offer and _shown_offer(finding, finding.offer),
        )

    def change(self, change: Change) -> Change:
        waiver = change.waiver
        return self.table_and_consumers(change)._replace(
            before=self._text(change.before),
            after=self._text(change.after),
            message=self._text(change.message),
            finding=change.finding and self.finding(change.finding),
            waiver=waiver and waiver._replace(consumers=tuple(map(self._text, waiver.consumers))),
        )

    def logic(self, change: LogicChange) -> LogicChange:
        text = self._text
        return change._replace(
            asset=text(change.asset),
            column=change.column and text(change.column),
            edits=tuple(Rewrite(*map(shown_code, edit)) for edit in change.edits),
            cause=text(change.cause),
            reaches=tuple(map(self._reached, change.reaches)),
        )

    def _masked_reached(self, each: Reached) -> Reached:
        column = each.column and self._text(each.column)
        return each._replace(name=self._text(each.name), column=column, via=self._text(each.via))

    def table_and_consumers(self, subject: Reaching) -> Reaching:
        return subject._replace(
            asset=self._text(subject.asset),
            column=subject.column and self._text(subject.column),
            broken=tuple(map(self.consumer, subject.broken)),
            impacted=tuple(map(self.consumer, subject.impacted)),
            revalidate=tuple(map(self.consumer, subject.revalidate)),
        )

    def start(self, start: Start) -> Start:
        column, hops = start.column and self._text(start.column), [*map(self._route, start.hops)]
        return Start(self._text(start.asset), column, start.span, hops, _shown_sql(start.sql))

    def consumer(self, consumer: Consumer) -> Consumer:
        name, span, node, reference, via, reason, is_test, kind = consumer
        text, via = self._text, self._route(via)
        shown = text(name), span, text(node), text(reference), via, text(reason), is_test, kind
        return consumer if shown == consumer else Consumer(*shown)

    def _route(self, last: Hop) -> Hop:
        """Any copies share their beginnings, as the routes do."""
        unseen = []
        hop: Hop | None = last
        while hop and hop not in self._hops:
            unseen.append(hop)
            hop = hop.previous
        for hop in reversed(unseen):
            label, previous = self._text(hop.label), self._hops.get(hop.previous)
            is_same = label == hop.label and previous is hop.previous
            self._hops[hop] = hop if is_same else Hop(label, previous)
        return self._hops[last]
