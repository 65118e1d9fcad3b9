"""Find the headers on a page, each of which may run over a few lines."""

from collections.abc import Sequence
from dataclasses import dataclass

from cases.files.tables.headings import VALUE, header_score, known_headings
from cases.files.tables.pdf.lines import NUMBER, Line, Phrase

WRAPPED = 0.45
"""The widest gap between two lines of one cell, in heights of their type."""

_FEWEST_COLUMNS = 3
_MOST_WORDS = 8
_MOST_LINES_TO_FIRST_ROW = 8


@dataclass(frozen=True)
class Header:
    """It takes up the page's lines from `start` to just before `end`."""

    start: int
    end: int
    headings: tuple[Phrase, ...]
    walls: tuple[float, ...]

    @property
    def names(self) -> list[str]:
        return [heading.text for heading in self.headings]


def find_headers(lines: Sequence[Line], current: list[str] | None) -> list[Header]:
    """`current` has the names of the table that was open when the page began."""
    headers: list[Header] = []
    start = 0
    for position, line in enumerate(lines):
        if position < len(lines) - 1 and not _has_figures(line):
            continue
        # Between one line of figures and the next there is at most one header.
        candidates = [
            _grown(lines, at, start, position)
            for at in range(max(start, position - _MOST_LINES_TO_FIRST_ROW), position)
            if len(lines[at].phrases) > 1 and _is_wording(lines[at])
        ]
        fitting = [each for each in candidates if _may_head(each, lines, position, current)]
        if fitting:
            headers.append(max(fitting, key=lambda each: _merit(each, current)))
            current = headers[-1].names
        start = position + 1
    return headers


def _has_figures(line: Line) -> bool:
    return len(line.phrases) > 1 and any(map(NUMBER.fullmatch, line.texts))


def _is_wording(line: Line) -> bool:
    return not any(
        VALUE.search(text)
        or len(text.split()) > _MOST_WORDS
        or text.endswith(":") != line.text.endswith(":")
        for text in line.texts
    )


def _may_head(header: Header, lines: Sequence[Line], row: int, current: list[str] | None) -> bool:
    if header.names == current:
        return True
    if header_score(header.names) < _FEWEST_COLUMNS or not _has_figures(lines[row]):
        return False
    # Within a table, a line of words is more often the rest of several wrapped cells.
    return current is None or (
        2 * known_headings(header.names) >= len(header.names)
        and lines[header.start].gap > 2 * WRAPPED
    )


def _merit(header: Header, current: list[str] | None) -> tuple[bool, int, int, int]:
    return header.names == current, known_headings(header.names), len(header.names), -header.start


def _grown(lines: Sequence[Line], at: int, floor: int, ceiling: int) -> Header:
    headings = lines[at].phrases
    start, end = at, at + 1
    while start > floor and _is_wrapped(lines[start - 1], lines[start]):
        # One phrase over the first column is as likely to be a title.
        is_title = lines[start - 1].phrases[-1].left < headings[0].right
        if is_title or not (more := _stacked(lines[start - 1].phrases, headings)):
            break
        headings, start = more, start - 1
    while end < ceiling and _is_wrapped(lines[end - 1], lines[end]):
        if not (more := _stacked(headings, lines[end].phrases)):
            break
        headings, end = more, end + 1
    return Header(start, end, headings, lines[at].walls)


def _is_wrapped(upper: Line, lower: Line) -> bool:
    return (
        lower.gap <= WRAPPED
        and not lower.under_rule
        and upper.font == lower.font
        and all(_is_wording(line) and any(map(str.isalpha, line.text)) for line in (upper, lower))
    )


def _stacked(upper: Sequence[Phrase], lower: Sequence[Phrase]) -> tuple[Phrase, ...]:
    """Two lines of headings as one, or nothing if a phrase of either spans two of the other."""
    headings: list[list[Phrase]] = []
    for phrase in sorted([*upper, *lower], key=lambda each: each.left):
        if not headings or phrase.left >= max(each.right for each in headings[-1]):
            headings.append([])
        headings[-1].append(phrase)
    if any(len(parts) > 2 for parts in headings):
        return ()
    return tuple(
        Phrase(
            " ".join(part.text for part in sorted(parts, key=lambda each: each not in upper)),
            parts[0].left,
            max(part.right for part in parts),
        )
        for parts in headings
    )
