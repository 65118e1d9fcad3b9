"""A file's records, and what they settle for each other.

The notes are no part of this, so nothing written there can change how a record is read.
"""

from functools import cache

from cases.reading.builtin.calendar import Calendar
from cases.reading.builtin.currency import currency_of
from cases.reading.builtin.line import Line
from cases.reading.document import Document
from cases.values.mentions.amounts import AmountMention
from ladder.facts import Doubt
from ladder.kinds import Part
from ladder.money import Money
from ladder.reasons import Cause

RECORDS = (Part.HEADER, Part.AUTHORISATION, Part.SETTLEMENT, Part.EVIDENCE)
# Enough to route a case, but not to claim money in that currency.
_CURRENCY_ASSUMED = 0.8


class Context:
    def __init__(self, document: Document) -> None:
        # Text in which no part could be told is not a case at all.
        is_a_case = bool(document.part(*RECORDS))
        self.is_loose = Doubt(Cause.NO_HEADINGS) in document.doubts
        # A memo may give the commission in the same breath as its clause.
        parts = (None, *RECORDS, Part.INTAKE, *[Part.TERMS] * self.is_loose)
        self._lines = list(map(Line.of, document.part(*parts) if is_a_case else []))
        self.lines = cache(self._lines_in)
        self._currency = currency_of(self.lines(*RECORDS), self.lines(Part.HEADER))
        self.calendar = Calendar(self.lines(*RECORDS))

    def _lines_in(self, *parts: Part) -> list[Line]:
        return [line for line in self._lines if line.part in parts]

    def money(self, mention: AmountMention) -> Money | None:
        return mention.money(self._currency or next(iter(mention.currencies), None))

    def certainty_of(self, mention: AmountMention) -> float:
        return 1.0 if self._currency or len(mention.currencies) == 1 else _CURRENCY_ASSUMED
