"""Undo hard wrapping: join a file's lines into headings, fields and runs of prose."""

import re
from dataclasses import replace
from itertools import pairwise, takewhile, zip_longest

from cases.reading.layout.fields import Label, field_of, label_of
from cases.reading.layout.lines import Block, lines_of
from cases.reading.layout.spelling import word_list
from cases.values.mentions.amounts import amount_mentions
from ladder.facts import Quote
from ladder.kinds import Part

# What opens an item of a list or an entry in a log.
_ITEM = re.compile(r"[-*•–]\s|\[\d|#\d|\d[\w/. ,-]{4,12} \d\d?[:h]\d\d|\d+ day\(s\) have elapsed")
_NUMBERING = re.compile(r"(?:[a-z]{1,8}\.? )?\d\d?(?:\.\d\d?|[a-z]|[:)])(?=\s)", re.I)
_CLAUSE = re.compile(
    r"(?:\(\w{1,3}\)|\d\d?(?:\.\d+)+\.?)\s+(?![A-Z]{3}\b|Business|Working|Calendar|Day)[A-Z]"
)
_LAST_PLACE = re.compile(r"(?:\d+|[a-z])(?=\W?$)")
_CAPTIONED = re.compile(r"[A-Z][\w-]*(?: [\w-]+){0,2}: ")
_BYLINE = re.compile(r"[^\d]{2,40}\d\d?:\d\d(?: ?[ap]m)?\]?", re.I)
_FULL_STOP = re.compile(r"[.!?][\"'”’)\]]*$")
# No sentence or field ends on one of these.
_LEADS_ON = word_list("""
    a an the and or nor of to for from by with at as on in per under against than that this its our
    their his is was has have had be been not mr mrs ms dr
""")
_HOLD_AMOUNTS = {Label.GUEST_PAID, Label.AUTHORISED, Label.COMMISSION, Label.REMITTED}
# A printed line holds more narrow letters than wide ones, so its length only suggests its width.
_FULL_LINE = 0.8
_NARROWEST_PAGE = 30
_WIDEST_PAGE = 140
_LONGEST_FIELD = 4
_DOUBLE_SPACED = 0.85


def blocks_of(text: str) -> list[Block]:
    lines = _single_spaced(list(lines_of(text)))
    runs: list[list[Block]] = []
    width = _width_above_notes(lines)
    last_heading = None
    for line, below in zip_longest(lines, lines[1:]):
        width = max(width, min(len(line.quote.text), _WIDEST_PAGE))
        if line.heading and below and _opens_a_sentence(line, below, last_heading, width):
            line = replace(line, heading=None)
        last_heading = line.heading or last_heading
        if runs and _continues(runs[-1], line, width):
            runs[-1].append(line)
        else:
            runs.append([line])
    return [_joined(run, text) for run in runs]


def _above_notes(lines: list[Block]) -> list[Block]:
    """The notes have no say in the page's shape, so they cannot alter how records are joined."""
    return list(takewhile(lambda line: line.heading is not Part.NOTES, lines))


def _single_spaced(lines: list[Block]) -> list[Block]:
    """Where nearly every line has a gap above it, only one after a full stop parts paragraphs."""
    records = _above_notes(lines)
    if sum(line.spaced for line in records) < _DOUBLE_SPACED * len(records):
        return lines
    return lines[:1] + [
        line if _is_stopped(above.quote.text) else replace(line, spaced=False)
        for above, line in pairwise(lines)
    ]


def _width_above_notes(lines: list[Block]) -> int:
    widths = (len(line.quote.text) for line in _above_notes(lines))
    return min(max([_NARROWEST_PAGE, *widths]), _WIDEST_PAGE)


def _joined(run: list[Block], text: str) -> Block:
    start, end = run[0].quote.start, run[-1].quote.end
    return replace(run[0], quote=Quote(text[start:end], start, end))


def _continues(run: list[Block], line: Block, width: int) -> bool:
    """Whether the line carries on the run above it. Sentences are split afterwards."""
    if line.spaced or line.quoted != run[0].quoted:
        return False
    above, words = run[-1].quote.text, line.quote.text
    if run[0].heading:
        return line.heading is run[0].heading and words != above and _wraps(above, words, width)
    if line.heading:
        return _is_plain(line) and _breaks_off(run, words, width)
    if _ITEM.match(words):
        return False
    if label_of(run[0].quote.text) and len(run) < _LONGEST_FIELD:
        return _continues_field(" ".join(each.quote.text for each in run), above, words, width)
    return _continues_prose(run, words, width)


def _continues_prose(run: list[Block], words: str, width: int) -> bool:
    above = run[-1].quote.text
    if label_of(words):
        return _breaks_off(run, words, width)
    if _dangles(above) or _is_stopped(above):
        return True
    if _CLAUSE.match(words) or _is_next_in_series(run[0].quote.text, words):
        return False
    # In a chat, where no message has a capital, a small letter shows nothing.
    uses_capitals = not run[0].quote.text[0].islower() and not _BYLINE.fullmatch(above)
    return _wraps(above, words, width) or (
        uses_capitals and words[0].islower() and not field_of(words)
    )


def _is_next_in_series(first: str, words: str) -> bool:
    """Both lines open with a caption, or are numbered alike, as "2.3" and "2.4" are."""
    one, other = _NUMBERING.match(first), _NUMBERING.match(words)
    if one and other:
        return _LAST_PLACE.sub("", one[0]) == _LAST_PLACE.sub("", other[0])
    return bool(_CAPTIONED.match(first) and _CAPTIONED.match(words))


def _continues_field(so_far: str, above: str, words: str, width: int) -> bool:
    field, following = field_of(so_far), field_of(words)
    if _dangles(above) or not (field and field.value):
        return not label_of(words)
    if following and (following.label or words[0].isupper() or " .." in words):
        return False
    if field.label in _HOLD_AMOUNTS and any(m.currencies for m in amount_mentions(field.value)):
        return words[0].islower() or words[0] == "("
    return _wraps(above, words, width) and not (_FULL_STOP.search(above) and words[0].isupper())


def _opens_a_sentence(line: Block, below: Block, last_heading: Part | None, width: int) -> bool:
    """A wrapped line may chance to hold only the words of a heading."""
    words, following = line.quote.text, below.quote.text
    runs_on = not (below.spaced or below.heading) and _wraps(words, following, width)
    repeats = line.heading is last_heading and not words.isupper()
    leads_in = _is_plain(line) and following[0].islower() and not label_of(following)
    return runs_on and (repeats or leads_in) and len(words.split()) > 2


def _breaks_off(run: list[Block], words: str, width: int) -> bool:
    """Whether prose stops in mid-sentence, so that what follows is no label or heading."""
    above = run[-1].quote.text
    if _is_stopped(above) or label_of(run[0].quote.text):
        return False
    return _wraps(above, words, width) and (_dangles(above) or words[0].islower())


def _is_plain(line: Block) -> bool:
    """Nothing but its words marks this line out as a heading."""
    words = line.quote.text
    return words[0].isalpha() and words[-1].isalpha() and words[1:].islower()


def _is_stopped(line: str) -> bool:
    return bool(_FULL_STOP.search(line[-8:]))


def _dangles(line: str) -> bool:
    if line.count("(") > line.count(")"):
        return True
    return line.endswith((",", " &", "/")) or line.rsplit(maxsplit=1)[-1] in _LEADS_ON


def _wraps(above: str, words: str, width: int) -> bool:
    """Whether the first of these words would not have fitted on the line above."""
    needed = len(above) + 1 + len(words.split(maxsplit=1)[0])
    return len(above) <= _WIDEST_PAGE and needed > width * _FULL_LINE
