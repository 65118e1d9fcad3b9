"""Undo hard wrapping: join a file's lines into headings, fields and runs of prose."""

import re
from dataclasses import dataclass

from cases.reading.layout.fields import Label, field_of
from cases.reading.layout.headings import heading_part
from cases.reading.layout.vocabulary import vocabulary
from ladder.facts import Quote
from ladder.kinds import Part

_LINE = re.compile(r"^(?P<margin>(?:[^\S\n]|[>|\ufeff])*+)(?P<words>[^\n]*)", re.M)
_BULLET = re.compile(r"[-*•–]\s")
_ENDS_SENTENCE = re.compile(r"[.!?][\"'”’)\]]*$")
# No sentence or field ends on one of these.
_LEADS_ON = vocabulary(
    """
    a an the and or nor of to for from by with at as on in per under against than that this its our
    their his her is was has have had be been not mr mrs ms dr
    """
)
# A printed line holds more narrow letters than wide ones, so its length only suggests its width.
_FULL_LINE = 0.8
_NARROWEST_PAGE = 30


@dataclass(frozen=True, slots=True)
class Block:
    """`spaced` marks a block with an empty or ruled line above it."""

    quote: Quote
    heading: Part | None
    quoted: bool
    spaced: bool


def blocks_of(text: str) -> list[Block]:
    lines = _lines(text)
    width = max([_NARROWEST_PAGE, *(len(line.quote.text) for line in lines)])
    runs: list[list[Block]] = []
    for line in lines:
        if runs and _continues(runs[-1], line, width):
            runs[-1].append(line)
        else:
            runs.append([line])
    return [_joined(run, text) for run in runs]


def _lines(text: str) -> list[Block]:
    lines, spaced = [], True
    for match in _LINE.finditer(text):
        words, start = match["words"].rstrip(), match.start("words")
        if has_words := any(map(str.isalnum, words)):
            quote = Quote(words, start, start + len(words))
            lines.append(Block(quote, heading_part(words), ">" in match["margin"], spaced))
        spaced = not has_words
    return lines


def _joined(run: list[Block], text: str) -> Block:
    first, start, end = run[0], run[0].quote.start, run[-1].quote.end
    return Block(Quote(text[start:end], start, end), first.heading, first.quoted, first.spaced)


def _continues(run: list[Block], line: Block, width: int) -> bool:
    if line.spaced or run[0].heading or line.quoted != run[0].quoted:
        return False
    above, words = run[-1].quote.text, line.quote.text
    finished = bool(_ENDS_SENTENCE.search(above[-8:]))
    dangling = above[-1] in ",-/&(" or above.rsplit(maxsplit=1)[-1] in _LEADS_ON
    if line.heading:
        return dangling and not words.isupper()
    opening, field = field_of(run[0].quote.text), field_of(words)
    in_field = opening is not None and opening.label is not None
    if dangling and not (field and field.label and words[0].isupper()):
        return True
    if _BULLET.match(words) or (field and field.label and (in_field or words[0].isupper())):
        return False
    if finished:
        return not in_field or (opening is not None and opening.label is Label.REASON)
    was_full = len(above) + 1 + len(words.split(maxsplit=1)[0]) > width * _FULL_LINE
    if in_field and field and words[0].isupper():
        return False
    return was_full or (words[0].islower() and not field) or (in_field and above[-1] == ":")
