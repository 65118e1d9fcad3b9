"""The sentences of a document that is not a case file, however it was paged and wrapped."""

import re
from collections import Counter
from collections.abc import Iterator

from cases.reading.document import Sentence
from cases.reading.layout.blocks import blocks_of
from cases.reading.layout.sentences import split_sentences
from cases.values.languages import in_any_language
from ladder.kinds import Part

_LINE = re.compile(r"[^\n]+")
_PAGE_NUMBER = re.compile(
    rf"\b{in_any_language('page')}\s*\d+|^\W*\d{{1,3}}\s*(?:of|/)\s*\d{{1,3}}\W*$", re.I
)
_GAP = re.compile(r"^(?P<above>[^\n]*\S)(?P<gap>[^\S\n]*\n\s*\n[^\S\n]*)(?=(?P<below>\S))", re.M)
_ENDS = re.compile(r"[.:;!?][\"'”’)\]*]*$")
_LONGEST_FOOTER = 120
_REPEATS_OF_A_FOOTER = 3
_FULL_LINES = range(70, 141)


def unpaged(text: str) -> str:
    """Blank out page footers and close up gaps in mid-sentence. Every offset stays the same."""
    shapes = Counter(map(_shape, _LINE.findall(text)))

    def without_footer(line: re.Match[str]) -> str:
        words = line[0].strip()
        numbered = _PAGE_NUMBER.search(words)
        repeats = shapes[_shape(words)] >= _REPEATS_OF_A_FOOTER and len(words.split()) > 2
        is_footer = (numbered or repeats) and len(words) <= _LONGEST_FOOTER
        return " " * len(line[0]) if is_footer and not _ENDS.search(words) else line[0]

    return _GAP.sub(_closed_up, _LINE.sub(without_footer, text))


def sentences_of(text: str, part: Part) -> Iterator[Sentence]:
    pieces = (
        (quote, block.quoted) for block in blocks_of(text) for quote in split_sentences(block.quote)
    )
    for number, (quote, quoted) in enumerate(pieces, start=1):
        yield Sentence(number, quote, part, quoted)


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", line.strip())


def _closed_up(match: re.Match[str]) -> str:
    above = match["above"].strip()
    runs_on = match["below"].islower() or len(above) in _FULL_LINES
    if _ENDS.search(above[-8:]) or not runs_on:
        return match[0]
    return match["above"] + "\n".rjust(len(match["gap"]))
