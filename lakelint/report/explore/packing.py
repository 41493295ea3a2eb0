"""Packs lineage into the data of the page. `page/data.js` reads it, and describes each block.

Every text enters through `_Texts` or `_name`, which mask it. The page parses only the lines that a
view needs, so a large project opens almost as quickly as a small one.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cache

from lakelint.documents import Span
from lakelint.findings.lineage import Card, CardRow, ChangeEntry, Lineage, Point
from lakelint.report.secrets import shown_code, shown_text
from lakelint.report.wording import SHORT_COMMIT, clipped

MOST_CHARACTERS = 4000  # Of one description or expression.


def blocks_of(lineage: Lineage, title: str) -> dict[str, str]:
    return _Packer(lineage).blocks(title)


def _lines(values: Iterable[object]) -> str:
    """One JSON value a line. With `<` escaped, no text can end its element or open a comment."""
    dumps = json.JSONEncoder(separators=(",", ":")).encode
    return "\n".join(map(dumps, values)).replace("<", "\\u003c")


class _Texts:
    """Numbers the texts, so that each is masked and stored once. The empty text is 0."""

    def __init__(self) -> None:
        self.numbers = {"": 0}
        self.prose = cache(lambda text: self._number(shown_text, text))
        self.code = cache(lambda text: self._number(shown_code, text))

    def _number(self, mask: Callable[[str], str], text: str) -> int:
        return self.numbers.setdefault(clipped(mask(text), MOST_CHARACTERS), len(self.numbers))


class _Packer:
    def __init__(self, lineage: Lineage) -> None:
        self._lineage = lineage
        self._texts = _Texts()
        self._name = cache(shown_text)
        self._numbers = {card: number for number, card in enumerate(lineage.cards)}
        self._rows = {card: {key: n for n, key in enumerate(card.rows)} for card in lineage.cards}
        self._columns: dict[str, int] = {}  # The distinct names of columns, numbered.
        self._holders: dict[int, list[int]] = defaultdict(list)  # The cards that have each name.

    def blocks(self, title: str) -> dict[str, str]:
        lineage, prose = self._lineage, self._texts.prose
        links: list[dict[int, list[int]]] = [defaultdict(list) for _ in lineage.cards]
        kinds: dict[tuple[str, int], int] = {}
        for source, target, kind, doubt in lineage.links:
            (card, row), (reader, written) = self._point(source), self._point(target)
            number = kinds.setdefault((kind, prose(doubt)), len(kinds))
            links[reader][card] += row, written, number
        rows = _lines(
            [self._row(card, row) for row in card.rows.values()] for card in lineage.cards
        )
        index = {
            "title": self._name(title),
            "base": lineage.base and lineage.base[:SHORT_COMMIT],
            "labels": [self._label(card) for card in lineage.cards],
            "addresses": self._addresses(),
            "kinds": [card.kind for card in lineage.cards],
            "paths": [prose(_path_of(card)) for card in lineage.cards],
            "inputs": [list(inputs) for inputs in links],
            "columns": list(self._columns),
            "columnCount": sum(len(card.rows) - 1 for card in lineage.cards),
            "linkKinds": list(kinds),
            "analysed": [lineage.coverage.analysed, lineage.coverage.tables],
            "unread": [[*self._place(span), prose(why)] for span, why in lineage.unread],
            "entries": [self._entry(entry) for entry in lineage.entries],
        }
        return {
            "index": _lines([index]),
            "rows": rows,
            "links": _lines(list(inputs.values()) for inputs in links),
            "holders": _lines(self._holders.values()),
            "texts": _lines(self._texts.numbers),
        }

    def _label(self, card: Card) -> str:
        """A card shows its kind, so `source shop.orders` need not say it again."""
        return self._name(card.label).removeprefix(f"{card.kind} ")

    def _addresses(self) -> dict[int, str]:
        """What the address calls each card whose label is not its own alone."""
        cards = self._lineage.cards
        labels = Counter(self._label(card) for card in cards)
        seen, addresses = Counter[str](), {}
        for number, card in enumerate(cards):
            if labels[label := self._label(card)] > 1:
                seen[address := f"{label}@{self._name(_path_of(card))}"] += 1
                addresses[number] = f"{address}@{seen[address]}" if seen[address] > 1 else address
        return addresses

    def _point(self, point: Point) -> tuple[int, int]:
        return self._numbers[point.card], self._rows[point.card][point.key]

    def _place(self, span: Span) -> tuple[int, int]:
        return self._texts.prose(span.path), span.line

    def _row(self, card: Card, row: CardRow) -> list[object]:
        prose, code = self._texts.prose, self._texts.code
        name = 0
        if row is not card.whole:
            name = self._columns.setdefault(self._name(row.name), len(self._columns))
            self._holders[name].append(self._numbers[card])
        is_elsewhere = row.span and row.span.path != _path_of(card)
        packed: list[object] = [
            name,
            row.span.line if row.span else 0,
            prose(row.type),
            prose(row.description.strip()),
            [each for text, span in row.sql for each in (code(text), span.line)] or 0,
            [code(test) for test in row.tests] or 0,
            prose(row.remark),
            prose(row.personal),
            prose(row.span.path) if row.span and is_elsewhere else 0,
        ]
        while len(packed) > 1 and not packed[-1]:
            packed.pop()
        return packed

    def _entry(self, entry: ChangeEntry) -> dict[str, object]:
        prose, code = self._texts.prose, self._texts.code

        def placed(point: Point | None) -> tuple[int, int] | None:
            return self._point(point) if point and point.card in self._numbers else None

        return {
            "verdict": entry.verdict,
            "mark": entry.mark,
            "name": prose(entry.name),
            "point": placed(entry.point),
            "message": prose(entry.message),
            "place": self._place(entry.span),
            "edits": [[code(edit.before), code(edit.after)] for edit in entry.edits],
            "effects": [
                [each.mark, prose(each.name), placed(each.point), prose(each.reason)]
                for each in entry.effects
            ],
        }


def _path_of(card: Card) -> str:
    return card.whole.span.path if card.whole.span else ""
