"""Put a page's words in reading order. Only running text is read as columns, never a table."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median

# In heights of a line.
_LEAST_GUTTER = 0.7
_LEAST_TAB = 2
_LEAST_PARAGRAPH_STEP = 1.5  # of the usual step from line to line

_LEAST_LINES = 4
_LEAST_WORDS_IN_A_LINE = 3
_FULL_LINE = 0.7
_LEAST_RUNNING_ON = 0.25
_GUTTERS_TRIED = 4


@dataclass(frozen=True, slots=True)
class Word:
    """Or several in a row. `top` is less than `bottom`."""

    text: str
    left: float
    top: float
    right: float
    bottom: float

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def height(self) -> float:
        return self.bottom - self.top


Passage = list[Word]
# Given the side of the gutter on which each phrase lies, in the order in which they came.
Test = Callable[[Sequence[bool]], bool]


def passages(words: Sequence[Word], needs_sorting: Test = lambda _: True) -> list[Passage]:
    """Each is a column, or what runs across the page above or below columns."""
    return _split(_phrases(words), needs_sorting) if words else []


def is_stored_across(sides: Sequence[bool]) -> bool:
    """What a file stores column by column, or cell by cell, is in order as it stands."""
    crossings = sum(this != following for this, following in pairwise(sides))
    return crossings > 1.5 * min(Counter(sides).values())


def as_text(found: Sequence[Passage]) -> str:
    return "\n".join(line for passage in found for line in _lines(passage))


def _phrases(words: Sequence[Word]) -> list[Word]:
    phrases = [words[0]]
    for word in words[1:]:
        last = phrases[-1]
        if _is_level(last, word) and last.left < word.left < last.right + _gutter(last):
            phrases[-1] = replace(last, text=f"{last.text} {word.text}", right=word.right)
        else:
            phrases.append(word)
    return phrases


def _split(phrases: Passage, needs_sorting: Test) -> list[Passage]:
    for edge in _likely_edges(phrases):
        for top, bottom in _clear_stretches(phrases, edge):
            band = [each for each in phrases if top <= each.middle <= bottom]
            left = [each for each in band if each.left < edge]
            right = [each for each in band if each.left >= edge]
            if (
                _is_running_text(left)
                and _is_running_text(right)
                and needs_sorting([each.left < edge for each in band])
            ):
                above = [each for each in phrases if each.middle < top]
                below = [each for each in phrases if each.middle > bottom]
                parts = filter(None, (above, left, right, below))
                return [passage for part in parts for passage in _split(part, needs_sorting)]
    return [phrases]


def _likely_edges(phrases: Passage) -> list[float]:
    """Just left of where many phrases start, away from the margins. The rightmost comes last."""
    start, end = min(each.left for each in phrases), max(each.right for each in phrases)
    quarter, step = (end - start) / 4, median(map(_gutter, phrases)) / 2
    if step <= 0:
        return []
    inner = (each.left for each in phrases if start + quarter < each.left < end - quarter)
    common = Counter(left // step * step for left in inner).most_common(_GUTTERS_TRIED)
    return sorted(edge for edge, _ in common)


def _clear_stretches(phrases: Passage, edge: float) -> Iterator[tuple[float, float]]:
    """From top to bottom, where no line runs across `edge`."""
    for is_crossed, rows in groupby(
        _rows(phrases), lambda row: any(each.left < edge < each.right for each in row)
    ):
        if not is_crossed:
            middles = [each.middle for row in rows for each in row]
            yield min(middles), max(middles)


def _is_running_text(column: Passage) -> bool:
    """Sentences fill its lines and go on in the next. Labels, values and cells do not."""
    rows = _rows(column)
    if len(rows) < _LEAST_LINES:
        return False
    lines = [" ".join(each.text for each in row) for row in rows]
    start = min(row[0].left for row in rows)
    widths = [row[-1].right - start for row in rows]
    full = _FULL_LINE * max(widths)
    running_on = sum(
        width >= full and line[-1] not in ".:;!?" and following[0].islower()
        for width, (line, following) in zip(widths, pairwise(lines), strict=False)
    )
    words = median(sum(word[0].isalpha() for word in line.split()) for line in lines)
    return words >= _LEAST_WORDS_IN_A_LINE and running_on >= _LEAST_RUNNING_ON * len(rows)


def _rows(phrases: Passage) -> list[Passage]:
    rows: list[Passage] = []
    for phrase in sorted(phrases, key=lambda each: each.middle):
        if rows and _is_level(rows[-1][0], phrase):
            rows[-1].append(phrase)
        else:
            rows.append([phrase])
    return [sorted(row, key=lambda each: each.left) for row in rows]


def _lines(passage: Passage) -> Iterator[str]:
    rows = _rows(passage)
    steps = [below[0].middle - above[0].middle for above, below in pairwise(rows)]
    usual = sorted(steps)[len(steps) // 4] if steps else 0
    for row, step in zip(rows, [0, *steps], strict=True):
        if step > _LEAST_PARAGRAPH_STEP * usual:
            yield ""
        yield row[0].text + "".join(_gap(*pair) + pair[1].text for pair in pairwise(row))


def _gap(phrase: Word, following: Word) -> str:
    return "\t" if following.left - phrase.right > _LEAST_TAB * phrase.height else " "


def _gutter(phrase: Word) -> float:
    return _LEAST_GUTTER * phrase.height


def _is_level(one: Word, other: Word) -> bool:
    return abs(one.middle - other.middle) < max(one.height, other.height) / 2
