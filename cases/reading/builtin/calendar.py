"""What a file's dates settle for each other: the year, and the order of day and month."""

from collections.abc import Iterable
from datetime import date, timedelta
from functools import cached_property
from typing import TypeVar

from cases.reading.builtin.line import Line
from cases.reading.layout.fields import Label
from cases.values.mentions.dates import DateMention, Order
from ladder.kinds import Part

T = TypeVar("T")

# A case's events follow its authorisation and precede its review, mostly by a few months.
_TO_MID_CASE = timedelta(days=120)
_OF_THE_STAY = {Label.REASON, Label.BOOKING}


class Calendar:
    def __init__(self, lines: list[Line]) -> None:
        self._lines = lines

    def day(self, mention: DateMention) -> date | None:
        """The date, if the file leaves it only one reading."""
        return mention.day(self.near, self._order)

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
            for line in self._lines
            if (elapsed := line.days_elapsed) is not None
            for mention in line.meaning.dates[-1:] or self._as_at
            for as_at in mention.readings(self.near)
        }

    @cached_property
    def near(self) -> date | None:
        """A day in the middle of the case, from which a date without a year takes its year."""
        for mentions, shift in (
            (self._opening, _TO_MID_CASE),
            (self._mentions(Part.SETTLEMENT), timedelta()),
            (self._as_at, -_TO_MID_CASE),
            (self._mentions(*Part), -_TO_MID_CASE / 2),
        ):
            for mention in mentions:
                if readings := mention.readings():
                    return min(readings) + shift
        return None

    @cached_property
    def _order(self) -> Order | None:
        """The order that some date proves, or else the only one in which the dates make sense."""
        proven = {mention.order for mention in self._mentions(*Part)} - {None}
        return proven.pop() if len(proven) == 1 else _only(filter(self._makes_sense, Order))

    def _makes_sense(self, order: Order) -> bool:
        opening, remitted, as_at = (
            {day for mention in mentions for day in mention.readings(self.near, order)}
            for mentions in (self._opening, self._mentions(Part.SETTLEMENT), self._as_at)
        )
        if self.counted_from and remitted:
            return not remitted.isdisjoint(self.counted_from)
        steps = [min(days) for days in (opening, remitted, as_at) if days]
        return steps == sorted(steps)

    @cached_property
    def _opening(self) -> list[DateMention]:
        return self._in_role("authorised", Part.AUTHORISATION)[:1]

    @cached_property
    def _as_at(self) -> list[DateMention]:
        return self._in_role("today", Part.HEADER, Part.EVIDENCE)[-1:]

    def _in_role(self, role: str, *parts: Part) -> list[DateMention]:
        lines = (line for line in self._in(*parts) if line.label not in _OF_THE_STAY)
        return [each for line in lines for each in line.meaning.in_role(line.meaning.dates, role)]

    def _in(self, *parts: Part) -> list[Line]:
        return [line for line in self._lines if line.part in parts]

    def _mentions(self, *parts: Part) -> list[DateMention]:
        return [mention for line in self._in(*parts) for mention in line.meaning.dates]

    def _readings(self, mentions: list[DateMention]) -> set[date]:
        return {day for mention in mentions for day in mention.readings(self.near)}


def _only(candidates: Iterable[T]) -> T | None:
    found = list(candidates)
    return found[0] if len(found) == 1 else None
