"""Gather the lines under a header into rows, and tell where on the page the table ends."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from cases.files.tables.headings import VALUE
from cases.files.tables.pdf.columns import Column, Placed, place
from cases.files.tables.pdf.headers import WRAPPED
from cases.files.tables.pdf.lines import NUMBER, Line
from cases.values import date_spellings

_UNPLACED = (
    "This line of the PDF does not fit the table's columns. "
    "Check it in the original, and enter it by hand if it matters."
)
# Gaps, in heights of the type: between evenly spaced lines, and at most within a table.
_SPACED, _NEAR = 1.0, 2.0
_MOST_WORDS_IN_A_ROW = 12
_BROKEN_CODE = re.compile(r"\S*\w[-/]$")


@dataclass(frozen=True)
class Record:
    cells: tuple[str, ...]
    error: str = ""


@dataclass(frozen=True)
class Stretch:
    """One page's part of a table, and the lines after it that are no part of it."""

    records: list[Record]
    rest: Sequence[Line]


def read_stretch(columns: Sequence[Column], lines: Sequence[Line], *, headed: bool) -> Stretch:
    """`headed` says that the lines come straight after a header."""
    placed = [place(columns, line) for line in lines if any(map(str.isalnum, line.text))]
    anchors = [at for at, each in enumerate(placed) if _is_anchor(columns, each)]
    if not any(_has_money(columns, placed[at]) for at in anchors) and not headed:
        return Stretch([], lines)
    if not anchors:
        end = _end(placed, 0)
        return Stretch([_record([each], True) for each in placed[:end]], _lines(placed[end:]))
    owners = _owners(placed, anchors)
    start = 0 if headed else _start(placed, min(owners))
    end = _end(placed, max(owners) + 1)
    groups: dict[int, list[Placed]] = {}
    for at in range(start, end):
        groups.setdefault(owners.get(at, at), []).append(placed[at])
    records = [_record(group, at not in owners) for at, group in groups.items()]
    return Stretch(records, _lines(placed[end:]))


def _lines(placed: Sequence[Placed]) -> list[Line]:
    return [each.line for each in placed]


def _has_money(columns: Sequence[Column], placed: Placed) -> bool:
    cells = zip(columns, placed.cells, strict=True)
    return any(column.holds_money and NUMBER.fullmatch(cell) for column, cell in cells)


def _is_anchor(columns: Sequence[Column], placed: Placed) -> bool:
    """Whether this is a row's main line. A row whose amount is missing has one too."""
    if _has_money(columns, placed):
        return True
    filled = list(filter(None, placed.cells))
    if not placed.fits or 2 * len(filled) <= len(columns):
        return False
    if any(date_spellings.readings(cell) for cell in filled if not cell.isdecimal()):
        return True
    # The wrapped ends of several cells can fill a line too, but seldom with figures.
    values = sum(1 for cell in filled if VALUE.search(cell))
    stands_apart = placed.line.under_rule or placed.line.gap > WRAPPED
    return bool(VALUE.search(placed.cells[0])) and (stands_apart or values > 1)


def _owners(placed: Sequence[Placed], anchors: list[int]) -> dict[int, int]:
    """For each line that is part of a row, the position of that row's main line."""
    owners = {at: at for at in anchors}
    for above, below in pairwise([-1, *anchors, len(placed)]):
        if above < 0 or below == len(placed):
            border = above + 1 if above < 0 else below
        else:
            # Cells may be aligned at the top, middle or foot, so rows part at the widest gap.
            border = max(range(above + 1, below + 1), key=lambda at: (*_parting(placed[at]), at))
        for at in range(above + 1, border):
            if not _wraps(placed[at], placed[above], placed[at].line):
                break
            owners[at] = above
        for at in reversed(range(border, below)):
            lower = placed[at + 1].line
            if lower.gap > WRAPPED or not _wraps(placed[at], placed[below], lower):
                break
            owners[at] = below
    return owners


def _parting(placed: Placed) -> tuple[bool, int]:
    return placed.line.under_rule, round(placed.line.gap * 8 + 0.1)


def _wraps(extra: Placed, main: Placed, lower: Line) -> bool:
    """`lower` is the lower of the two lines that meet."""
    if lower.under_rule or not extra.fits or lower.gap > _SPACED:
        return False
    if not extra.cells[0] or any(extra.cells[1:]) or len(extra.line.walls) > 2:
        return lower.gap <= WRAPPED or not extra.cells[0]
    # Alone at the left, it may be the heading of a section, or a note under the table.
    first = main.cells[0]
    complete = main.is_total or (VALUE.search(first) and not _BROKEN_CODE.match(first))
    return lower.gap <= WRAPPED and extra.line.font == main.line.font and not complete


def _start(placed: Sequence[Placed], first_row: int) -> int:
    """Above the first row of a page without a header is the page's own heading."""
    with_amounts = (at for at in range(first_row) if placed[at].line.has_amount)
    start = next(with_amounts, first_row)
    while start and placed[start].line.gap <= _SPACED:
        start -= 1
    return start


def _end(placed: Sequence[Placed], end: int) -> int:
    """Close under the last row, a sentence is a note, but figures or columns may be a row."""
    for at in range(end, len(placed)):
        line = placed[at].line
        in_columns = len(line.phrases) > 1
        if _begins_paragraph(placed[at : at + 2]):
            break
        if line.gap > _NEAR and not (in_columns and line.has_amount):
            break
        if line.has_amount or in_columns or len(line.walls) > 1:
            end = at + 1
    return end


def _begins_paragraph(pair: Sequence[Placed]) -> bool:
    lines = _lines(pair)
    return (
        [len(line.phrases) for line in lines] == [1, 1]
        and len(lines[0].text.split()) > _MOST_WORDS_IN_A_ROW
        and lines[1].gap <= WRAPPED
    )


def _record(group: Sequence[Placed], loose: bool) -> Record:
    cells = tuple(map(_unwrapped, zip(*(each.cells for each in group), strict=True)))
    return Record(cells, _UNPLACED if loose or not all(each.fits for each in group) else "")


def _unwrapped(parts: Sequence[str]) -> str:
    text = ""
    for part in filter(None, parts):
        text += part if not text or _BROKEN_CODE.fullmatch(text.split()[-1]) else f" {part}"
    return text
