"""Place sentences under the file's own headings. Nothing gets out of the notes."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from cases.reading.layout.fields import Label, label_of
from cases.reading.layout.headings import could_be_heading
from cases.reading.layout.lines import Block
from cases.reading.layout.sentences import split_sentences
from cases.reading.layout.spelling import word_list, words_of
from ladder.facts import Doubt, Quote
from ladder.kinds import Part
from ladder.reasons import Cause

_OF_THE_REGISTER = word_list("register registered intake logged lag reached entered flag flagged")
_LONGEST_TITLE = 4


@dataclass(frozen=True, slots=True)
class Placed:
    quote: Quote
    block: Block
    part: Part | None


@dataclass
class Sections:
    """`notes` is everything from the start of the notes; `headed`, the parts announced before."""

    records: list[Placed] = field(default_factory=list)
    notes: list[Placed] = field(default_factory=list)
    headed: set[Part] = field(default_factory=set)
    doubts: list[Doubt] = field(default_factory=list)

    def doubt(self, cause: Cause, quote: Quote | None = None) -> None:
        """One doubt of a cause is enough, however often a file gives cause."""
        if all(doubt.cause is not cause for doubt in self.doubts):
            self.doubts.append(Doubt(cause, None, quote))


def divide_by_headings(blocks: list[Block]) -> Sections:
    sections, part = Sections(), Part.HEADER
    title = _length_of_title(blocks)
    if _opens_with_notes(blocks, title):
        sections.doubt(Cause.NO_HEADINGS, blocks[0].quote)
    lacks_notes = all(block.heading is not Part.NOTES for block in blocks)
    for index, block in enumerate(blocks):
        heading = block.heading if index >= title else None
        if heading in sections.headed:
            sections.doubt(Cause.REPEATED_HEADING, block.quote)
        unknown = lacks_notes and part is Part.EVIDENCE and _is_unknown_heading(blocks, index)
        if unknown:
            sections.doubt(Cause.NO_HEADINGS, block.quote)
        if unknown or heading is Part.NOTES or (heading in sections.headed and heading is not part):
            _place_notes(blocks[index + 1 :], sections)
            break
        if heading:
            part = heading
            sections.headed.add(part)
        else:
            sections.records += _place(block, part)
    return sections


def _place_notes(blocks: list[Block], sections: Sections) -> None:
    """Only the register's intake may follow the notes, and it is the file's last heading."""
    headings = [block for block in blocks if block.heading and not block.runs_in]
    intake = None
    if headings and headings[-1].heading is Part.INTAKE and Part.INTAKE not in sections.headed:
        intake = headings.pop()
    for heading in headings[:1]:
        sections.doubt(Cause.REPEATED_HEADING, heading.quote)
    part = Part.NOTES
    for block in blocks:
        if block is intake:
            part = Part.INTAKE
        else:
            sections.notes += _place(block, part)


def _place(block: Block, part: Part) -> Iterator[Placed]:
    for quote in split_sentences(block.quote):
        strays = part is Part.INTAKE and not _concerns_the_register(quote.text)
        yield Placed(quote, block, Part.NOTES if strays else part)


def _concerns_the_register(text: str) -> bool:
    return label_of(text) is Label.PERIOD or not _OF_THE_REGISTER.isdisjoint(words_of(text))


def _length_of_title(blocks: list[Block]) -> int:
    """What stands above the case's first details is a title, even if it reads as a heading."""
    for index, block in enumerate(blocks[:_LONGEST_TITLE]):
        text = block.quote.text
        if label_of(text) or (not block.heading and any(map(str.isdigit, text))):
            return index
    return 0


def _opens_with_notes(blocks: list[Block], title: int) -> bool:
    """Above anything but the name of a case, "Case notes" may mean what it says."""
    titled_notes = any(block.heading is Part.NOTES for block in blocks[:title])
    return titled_notes and "case" not in words_of(blocks[title].quote.text)


def _is_unknown_heading(blocks: list[Block], index: int) -> bool:
    """Notes under a heading that we do not know must not pass for evidence."""
    block = blocks[index]
    return (
        not block.heading
        and not blocks[index - 1].heading
        and index + 1 < len(blocks)
        and could_be_heading(block.quote.text)
    )
