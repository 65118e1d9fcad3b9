"""Text to numbered sentences, each in the part of the case file where it stands."""

from cases.reading.document import Document, Sentence
from cases.reading.layout.blocks import blocks_of
from cases.reading.layout.inference import infer_parts
from cases.reading.layout.meaning import Says, meaning_of
from cases.reading.layout.sections import Placed, divide_by_headings
from cases.values.mentions.periods import periods_in
from ladder.kinds import Part
from ladder.reasons import Cause

_RECORDS = (Part.SETTLEMENT, Part.TERMS, Part.EVIDENCE)
_PASTED = (Part.AUTHORISATION, *_RECORDS)


def divide(text: str) -> Document:
    """A file with a heading for each record is divided by them; any other, by what it says."""
    sections = divide_by_headings(blocks_of(text))
    records = sections.records
    if not sections.headed.issuperset(_RECORDS):
        records = infer_parts(records)
        sections.doubt(Cause.NO_HEADINGS)
    quoted = [each for each in records if each.block.quoted and each.part in _PASTED]
    pasted = {part for part in {each.part for each in quoted} if _is_only_quoted(part, records)}
    for placed in quoted:
        if placed.part in pasted or placed.part in _RECORDS:
            sections.doubt(Cause.QUOTED_MAIL, placed.quote)
    sentences = tuple(
        Sentence(number, each.quote, each.part, each.block.quoted and each.part not in pasted)
        for number, each in enumerate([*records, *sections.notes], start=1)
    )
    return Document(text, sentences, tuple(sections.doubts))


def _is_only_quoted(part: Part | None, records: list[Placed]) -> bool:
    """A record that was pasted with ">" is read, for a person to check, if there is no other."""
    own = (each.quote.text for each in records if each.part is part and not each.block.quoted)
    return not any(_states_something(" ".join(text.split()), part) for text in own)


def _states_something(text: str, part: Part | None) -> bool:
    """Rather than lead in to what follows."""
    meaning = meaning_of(text)
    if part is Part.SETTLEMENT:
        return meaning.says_in(part).label != Says.SETTLEMENT_ASIDE
    return bool(periods_in(text) if part is Part.TERMS else meaning.amounts)
