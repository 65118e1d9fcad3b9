"""Work out where the columns lie, and put a line's phrases in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from cases.files.tables.headings import VALUE, names_money
from cases.files.tables.pdf.headers import Header
from cases.files.tables.pdf.lines import AMOUNT, ENDING_AMOUNT, NUMBER, Line, Phrase

_TOTAL = re.compile(
    r"\b(?:(?:sub)?tota+l\w*|\w*summe|gesamt\w*|saldo|solde|balance|forward|übertrag|suma)\b",
    re.IGNORECASE,
)
_ALIGNED = 1.5


@dataclass(frozen=True, slots=True)
class Column:
    """`left` and `right` are its heading's or its rules'. `reach` takes in its cells as well."""

    name: str
    left: float
    right: float
    reach: tuple[float, float] | None = None
    holds_money: bool = False

    def lies_over(self, phrase: Phrase) -> bool:
        return phrase.left < self.right - 0.5 and phrase.right > self.left + 0.5

    def distance(self, phrase: Phrase) -> float:
        left, right = self.reach or (self.left, self.right)
        return max(min(left, self.left) - phrase.right, phrase.left - max(right, self.right))

    def taking(self, phrase: Phrase) -> "Column":
        left, right = self.reach or (phrase.left, phrase.right)
        return replace(self, reach=(min(left, phrase.left), max(right, phrase.right)))


@dataclass(frozen=True)
class Placed:
    """`fits` is false where some of the line belongs to no one column."""

    line: Line
    cells: tuple[str, ...]
    fits: bool
    is_total: bool = False


def header_columns(header: Header) -> list[Column]:
    headings, walls = header.headings, header.walls
    walled = all(
        any(before.right - 1 <= wall <= after.left + 1 for wall in walls)
        for before, after in pairwise(headings)
    )
    return [
        Column(
            heading.text,
            max((x for x in walls if walled and x <= heading.left + 1), default=heading.left),
            min((x for x in walls if walled and x >= heading.right - 1), default=heading.right),
        )
        for heading in headings
    ]


def measured(columns: Sequence[Column], lines: Sequence[Line]) -> list[Column]:
    """The columns, with what the lines of figures under them show."""
    columns = list(columns)
    records = [
        line
        for line in lines
        if 2 * len(line.phrases) >= len(columns) and any(map(NUMBER.fullmatch, line.texts))
    ]
    strays = []
    for phrase in (phrase for line in records for phrase in line.phrases):
        over = _over(columns, phrase)
        if len(over) == 1:
            columns[over[0]] = columns[over[0]].taking(phrase)
        elif not over:
            strays.append(phrase)
    for phrase in sorted(strays, key=lambda each: each.left):
        if (home := _home(columns, phrase)) is not None:
            columns[home] = columns[home].taking(phrase)
    cells = [place(columns, line).cells for line in records]
    return [
        replace(
            column, holds_money=column.holds_money or _is_money(column, [row[at] for row in cells])
        )
        for at, column in enumerate(columns)
    ]


def place(columns: Sequence[Column], line: Line) -> Placed:
    parts: list[list[Phrase]] = [[] for _ in columns]
    fits = True
    spans = []
    for phrase in (piece for whole in line.phrases for piece in _divided(columns, whole)):
        over = _over(columns, phrase)
        nearest = min(range(len(columns)), key=lambda at: columns[at].distance(phrase))
        parts[over[0] if over else nearest].append(phrase)
        spans += over[1:]
        # A word without a heading, such as CR, can join its neighbour. A figure cannot.
        fits &= bool(over) or columns[nearest].distance(phrase) < 0 or not VALUE.search(phrase.text)
    # Text may overrun its cell, as long as the next cell's own text is there to be seen.
    fits &= all(parts[at] for at in spans)
    fits &= all(sum(bool(AMOUNT.fullmatch(part.text)) for part in cell) < 2 for cell in parts)
    placed = Placed(line, tuple(" ".join(part.text for part in cell) for cell in parts), fits)
    return _as_total(columns, placed) if _TOTAL.search(line.text) else placed


def _as_total(columns: Sequence[Column], placed: Placed) -> Placed:
    """A total's label may run across columns, or take its amount with it."""
    money = [at for at, column in enumerate(columns) if column.holds_money]
    line = placed.line
    if any(NUMBER.fullmatch(placed.cells[at]) for at in money):
        label_spans = any(
            len(_over(columns, p)) != 1 and _TOTAL.search(p.text) for p in line.phrases
        )
        return replace(placed, fits=placed.fits or label_spans, is_total=True)
    amount = ENDING_AMOUNT.search(line.text)
    if not amount or len(money) != 1 or money == [0] or len(line.phrases) > 2:
        return placed
    cells = {0: line.text[: amount.start()].strip(), money[0]: amount[0].strip()}
    return Placed(line, tuple(cells.get(at, "") for at in range(len(columns))), True, True)


def _over(columns: Sequence[Column], phrase: Phrase) -> list[int]:
    return [at for at, column in enumerate(columns) if column.lies_over(phrase)]


def _home(columns: Sequence[Column], phrase: Phrase) -> int | None:
    """The column of a phrase that is aligned otherwise than its heading."""
    for at, column in enumerate(columns):
        if column.reach and column.distance(phrase) < 0:
            return at
    after = sum(column.left < phrase.left for column in columns)
    free = [at for at in (after - 1, after) if 0 <= at < len(columns) and not columns[at].reach]
    # Figures are set to the right, so they can stand nearer to the next heading than their own.
    if not NUMBER.fullmatch(phrase.text):
        free.sort(key=lambda at: columns[at].distance(phrase))
    return next(iter(free), None)


def _divided(columns: Sequence[Column], phrase: Phrase) -> list[Phrase]:
    """Full cells can stand as close as words do, but they still line up with their headings."""
    over = [columns[at] for at in _over(columns, phrase)]
    if len(over) < 2 or not phrase.words:
        return [phrase]
    pieces = [0]
    for before, word in pairwise(phrase.words):
        begins = any(abs(word.left - column.left) < _ALIGNED for column in over[1:])
        ends = any(abs(before.right - column.right) < _ALIGNED for column in over[:-1])
        pieces.append(pieces[-1] + (begins or ends))
    numbered = groupby(zip(pieces, phrase.words, strict=True), key=lambda pair: pair[0])
    return [Phrase.of([word for _, word in words]) for _, words in numbered]


def _is_money(column: Column, cells: list[str]) -> bool:
    """Whole numbers count only under a heading that speaks of money."""
    shape = NUMBER if names_money(column.name) else AMOUNT
    filled = list(filter(None, cells))
    return 2 * sum(1 for cell in filled if shape.fullmatch(cell)) >= len(filled) > 0
