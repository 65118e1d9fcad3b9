"""Tell a line that strikes words out from an underline or a table's rule."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence

from cases.files.documents.columns import Word

Box = tuple[float, float, float, float]  # left, bottom, right, top

# In heights of the line of text.
_THICKEST = 0.25
_FURTHEST_FROM_THE_MIDDLE = 0.2
_LONGEST_OVERHANG = 1.0
# In points: no strike is further than this from the middle of its words.
_REACH = 8


def through(
    words: Sequence[Word], drawn: Iterable[Box], marks: Iterable[Box]
) -> dict[int, list[Box]]:
    """The strikes that cross each word, by its place in `words`. `marks` are known to be such."""
    order = sorted(range(len(words)), key=lambda place: words[place].middle)
    middles = [words[place].middle for place in order]

    def crossed(line: Box) -> list[int]:
        left, bottom, right, top = line
        level = -(bottom + top) / 2
        near = order[bisect_left(middles, level - _REACH) : bisect_right(middles, level + _REACH)]
        return [
            place
            for place in near
            if (word := words[place]).left < right
            and left < word.right
            and abs(word.middle - level) <= _FURTHEST_FROM_THE_MIDDLE * (word.bottom - word.top)
        ]

    strikes = [
        line
        for line in drawn
        if line[3] - line[1] < min(_REACH, line[2] - line[0])
        and _fits(line, [words[place] for place in crossed(line)])
    ]
    struck = defaultdict(list)
    for line in (*strikes, *marks):
        for place in crossed(line):
            struck[place].append(line)
    return struck


def _fits(line: Box, words: list[Word]) -> bool:
    """A strike is thin, and ends with its words. A rule that happens to cross them runs on."""
    if not words:
        return False
    left, bottom, right, top = line
    height = max(word.bottom - word.top for word in words)
    before = min(word.left for word in words) - left
    after = right - max(word.right for word in words)
    return top - bottom <= _THICKEST * height and max(before, after) <= _LONGEST_OVERHANG * height
