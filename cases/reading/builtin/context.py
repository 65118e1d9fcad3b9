"""What a file's records settle for each other: its currency, its year, the order of its dates.

The notes are no part of this, so nothing written there can change how a record is read.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import TypeVar

from cases.reading.layout.fields import Field, Label, field_of
from cases.reading.layout.gist import Gist, gist_of
from ladder.document import Document, Sentence
from ladder.facts import Quote
from ladder.kinds import Part
from ladder.mentions.amounts import AmountMention, currency_named
from ladder.mentions.dates import DateMention, Order
from ladder.money import Money

T = TypeVar("T")

_PRICED = (Part.HEADER, Part.AUTHORISATION, Part.SETTLEMENT)
_DATED = (*_PRICED, Part.EVIDENCE)
_CURRENCY_WORD = re.compile(r"\b(?:[A-Z]{3}|US\$|US dollars|sterling|euros?|yen)(?![\w-]|/\w)")
_ELAPSED = re.compile(r"\b(\d{1,4}) (?:calendar )?day(?:s|\(s\))?(?!\w)", re.I)
# A case's events follow its authorisation and precede its review, mostly by a few months.
_TO_MID_CASE = timedelta(days=120)
# Enough to route a case, but not to claim money in that currency.
_CURRENCY_ASSUMED = 0.8


@dataclass(frozen=True, slots=True)
class Line:
    """A sentence with what has been made of it. One in no part is searched as header."""

    quote: Quote
    part: Part
    gist: Gist
    field: Field | None

    @property
    def label(self) -> Label | None:
        return self.field.label if self.field else None

    @property
    def is_question(self) -> bool:
        return self.gist.text.endswith("?")

    @property
    def days_elapsed(self) -> int | None:
        """From the house format's "21 day(s) have elapsed since the property's remittance"."""
        count = None if self.gist.amounts else _ELAPSED.search(self.gist.text)
        counts = count and self.gist.means("elapsed") and self.gist.means("remit", "pay")
        return int(count[1]) if count and counts else None


class Context:
    def __init__(self, document: Document) -> None:
        # Text in which no part could be told is not a case at all.
        is_a_case = bool(document.part(*_DATED))
        sentences = document.part(None, *_DATED, Part.INTAKE) if is_a_case else []
        self._lines = list(map(_line, sentences))

    def lines(self, *parts: Part) -> list[Line]:
        return [line for line in self._lines if line.part in parts]

    def money(self, mention: AmountMention) -> Money | None:
        return mention.money(self._currency or next(iter(mention.currencies), None))

    def certainty_of(self, mention: AmountMention) -> float:
        return 1.0 if self._currency or len(mention.currencies) == 1 else _CURRENCY_ASSUMED

    def day(self, mention: DateMention) -> date | None:
        """The date, if the file leaves it only one reading."""
        return _only(mention.readings(self.near, self._order))

    def day_in_case(self, mention: DateMention) -> date | None:
        """The date of something that happened between the authorisation and the review."""
        readings = mention.readings(self.near)
        earliest = min(self._readings(self._opening), default=date.min)
        latest = max(self._readings(self._as_at), default=date.max)
        return (
            _only(readings & self.counted_from)
            or _only({day for day in readings if earliest <= day <= latest})
            or self.day(mention)
        )

    @cached_property
    def counted_from(self) -> set[date]:
        """What the file's own count of elapsed days makes the remittance date."""
        return {
            as_at - timedelta(days=elapsed)
            for line in self.lines(*_DATED)
            if (elapsed := line.days_elapsed) is not None
            for mention in line.gist.dates[-1:] or self._as_at
            for as_at in mention.readings(self.near)
        }

    @cached_property
    def near(self) -> date | None:
        """A day in the middle of the case, from which a date without a year takes its year."""
        for mentions, shift in (
            (self._opening, _TO_MID_CASE),
            (self._mentions(Part.SETTLEMENT), timedelta()),
            (self._as_at, -_TO_MID_CASE),
            (self._mentions(*_DATED), -_TO_MID_CASE / 2),
        ):
            for mention in mentions:
                if readings := mention.readings():
                    return min(readings) + shift
        return None

    @cached_property
    def _currency(self) -> str | None:
        for line in self.lines(*_PRICED):
            if line.field and line.label is Label.CURRENCY:
                return currency_named(line.field.value)
        signs = [m.currencies for line in self.lines(*_PRICED) for m in line.gist.amounts]
        for currencies in signs:
            if len(currencies) == 1:
                return currencies[0]
        # A sign that several currencies share is settled by a plainer mention of one of them.
        shared = next(filter(None, signs), ())
        for line in self.lines(*_DATED):
            for currency in _currencies_named(line):
                if currency in shared or (not shared and line.part in _PRICED):
                    return currency
        return None

    @cached_property
    def _order(self) -> Order | None:
        """The order that some date proves, or else the only one in which the dates make sense."""
        proven = {mention.order for mention in self._mentions(*_DATED)} - {None}
        return proven.pop() if len(proven) == 1 else _only(filter(self._makes_sense, Order))

    def _makes_sense(self, order: Order) -> bool:
        opening, settled, as_at = (
            {day for mention in mentions for day in mention.readings(self.near, order)}
            for mentions in (self._opening, self._mentions(Part.SETTLEMENT), self._as_at)
        )
        if self.counted_from and settled:
            return not settled.isdisjoint(self.counted_from)
        steps = [min(days) for days in (opening, settled, as_at) if days]
        return steps == sorted(steps)

    @cached_property
    def _opening(self) -> list[DateMention]:
        lines = self.lines(Part.AUTHORISATION)
        authorising = [line for line in lines if line.label is not Label.REASON and line.gist.dates]
        return [line.gist.dates[-1] for line in authorising if line.gist.means("authorise")][:1]

    @cached_property
    def _as_at(self) -> list[DateMention]:
        lines = [line for line in self.lines(Part.HEADER, Part.EVIDENCE) if line.gist.dates]
        return [line.gist.dates[-1] for line in lines if line.gist.means("as_at")][-1:]

    def _mentions(self, *parts: Part) -> list[DateMention]:
        return [mention for line in self.lines(*parts) for mention in line.gist.dates]

    def _readings(self, mentions: list[DateMention]) -> set[date]:
        return {day for mention in mentions for day in mention.readings(self.near)}


def _line(sentence: Sentence) -> Line:
    field = field_of(sentence.quote.text) or field_of(sentence.words)
    return Line(sentence.quote, sentence.part or Part.HEADER, gist_of(sentence.words), field)


def _currencies_named(line: Line) -> Iterator[str]:
    return filter(None, map(currency_named, _CURRENCY_WORD.findall(line.gist.text)))


def _only(candidates: Iterable[T]) -> T | None:
    found = list(candidates)
    return found[0] if len(found) == 1 else None
