"""Text to numbered sentences, each in the part of the case file where it stands."""

from cases.reading.layout.blocks import blocks_of
from cases.reading.layout.inference import infer_parts
from cases.reading.layout.sections import divide_by_headings
from ladder.document import Document, Sentence
from ladder.kinds import Part
from ladder.reasons import Cause

_RECORDS = (Part.SETTLEMENT, Part.TERMS, Part.EVIDENCE)


def divide(text: str) -> Document:
    """A file with a heading for each record is divided by them; any other, by what it says."""
    sections = divide_by_headings(blocks_of(text))
    records = sections.records
    if not sections.headed.issuperset(_RECORDS):
        records = infer_parts(records)
        sections.doubt(Cause.NO_HEADINGS)
    sentences = tuple(
        Sentence(number, placed.quote, placed.part, placed.block.quoted)
        for number, placed in enumerate([*records, *sections.notes], start=1)
    )
    for sentence in sentences:
        if sentence.quoted and sentence.part in _RECORDS:
            sections.doubt(Cause.QUOTED_MAIL, sentence.quote)
    return Document(text, sentences, tuple(sections.doubts))
