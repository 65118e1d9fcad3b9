"""A sentence of a case's records, with what has been made of it."""

import re
from dataclasses import dataclass
from typing import Self

from cases.reading.document import Sentence
from cases.reading.layout.fields import Field, Label, field_of
from cases.reading.layout.meaning import Meaning, Says, meaning_of
from ladder.facts import Quote
from ladder.kinds import Part

_ELAPSED = re.compile(r"\b(\d{1,4}) (?:calendar )?day(?:s|\(s\))?(?!\w)", re.I)


@dataclass(frozen=True, slots=True)
class Line:
    quote: Quote
    part: Part
    meaning: Meaning
    field: Field | None

    @classmethod
    def of(cls, sentence: Sentence) -> Self:
        """A sentence that is in no part is searched as header."""
        words = sentence.words
        field = field_of(sentence.quote.text) or field_of(words)
        return cls(sentence.quote, sentence.part or Part.HEADER, meaning_of(words), field)

    @property
    def label(self) -> Label | None:
        return self.field.label if self.field else None

    @property
    def is_question(self) -> bool:
        return self.meaning.text.endswith("?")

    @property
    def days_elapsed(self) -> int | None:
        """From the house format's "21 day(s) have elapsed since the property's remittance"."""
        count = None if self.meaning.amounts else _ELAPSED.search(self.meaning.text)
        says = count and self.meaning.says_in(Part.EVIDENCE).label
        return int(count[1]) if count and says == Says.ELAPSED else None
