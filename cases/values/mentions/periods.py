"""Finding lengths of time in a sentence, however they are spelt."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any

from cases.values.columns import PLAIN_MARKS
from cases.values.languages import LANGUAGES, in_any_language
from cases.values.mentions.numbers import number, number_before
from ladder.periods import LONGEST_COUNT, Period, Unit

_STEPS = {
    "day": Period(1),
    "week": Period(7),
    "fortnight": Period(14),
    "month": Period(1, Unit.MONTHS),
    "year": Period(12, Unit.MONTHS),
}
_ANY_UNIT = re.compile(rf"\b(?:{'|'.join(map(in_any_language, [*_STEPS, 'hour']))})\b", re.I)
_DAYS_OFF = re.compile(rf"\b{in_any_language('days_off')}", re.I)
_PLAIN_SPACING = PLAIN_MARKS | str.maketrans("\n\t", "  ")
_LONGEST_QUALIFIERS = 30


@dataclass(frozen=True, slots=True)
class PeriodMention:
    period: Period
    start: int
    end: int


def periods_in(text: str) -> list[Period]:
    """Every period in the text, in order."""
    return [mention.period for mention in period_mentions(" ".join(text.split()))]


@lru_cache(maxsize=256)
def period_mentions(line: str) -> tuple[PeriodMention, ...]:
    """Words and figures that disagree, as in "ten (14) days", give two mentions of one span."""
    line = line.translate(_PLAIN_SPACING)
    # Languages share words, so the one that reads most of a period has it: "10 dias úteis".
    found = (mention for spelling in _SPELLINGS for mention in spelling.mentions(line))
    kept: list[PeriodMention] = []
    for each in sorted(dict.fromkeys(found), key=lambda each: (each.start, -each.end)):
        if not kept or each.start >= kept[-1].end or _span(each) == _span(kept[-1]):
            kept.append(each)
    return tuple(kept)


def speaks_of_time(line: str) -> bool:
    """It has a unit of time, though perhaps no period that can be read, as "72 hours" has."""
    return bool(_ANY_UNIT.search(line))


@lru_cache(maxsize=64)
def skips_days_off(line: str) -> bool:
    """As in "weekends excluded" and "days means business days"."""
    return bool(_DAYS_OFF.search(line))


class _Spelling:
    """How one language writes a period."""

    def __init__(self, language: str, words: dict[str, Any]) -> None:
        self._language = language
        units = "|".join(f"(?P<{unit}>{words[unit]})" for unit in _STEPS if unit in words)
        kind = f"(?:{words['working']}|{words['calendar']}|{words['plain']})"
        after = rf"(?: {kind}\b| \({kind}(?: (?:{words['day']}))?\)){{0,2}}"
        self._unit = _pattern(rf"(?<![^\W\d])(?:{units})(?!\w){after}")
        self._qualifiers = _pattern(rf"(?:\(?\b{kind}\)?[ -]?){{1,2}}$")
        self._working, self._calendar = _pattern(words["working"]), _pattern(words["calendar"])
        self._lengths = {
            _pattern(rf"\b(?:{spelt})\b"): Period(count, _STEPS[unit].unit)
            for spelt, (count, unit) in words.get("lengths", {}).items()
        }
        self._numbered_day, self._unit_unsaid = (
            _pattern(rf"\b(?:{words[key]})") if key in words else None
            for key in ("numbered_day", "unit_unsaid")
        )

    def mentions(self, line: str) -> Iterator[PeriodMention]:
        last = None
        for unit in self._unit.finditer(line):
            since = max(unit.start() - _LONGEST_QUALIFIERS, 0)
            first = self._qualifiers.search(line, since, unit.start()) or unit
            counts, start = number_before(line, first.start(), self._language)
            if counts:
                last = self._step(unit, line[first.start() : unit.end()]), unit.end()
                yield from _mentions(counts, last[0], start, unit.end())
        if last and self._unit_unsaid and (echo := self._unit_unsaid.search(line, last[1])):
            yield from _mentions(number(echo[1], self._language), last[0], *echo.span(1))
        for day in self._numbered_day.finditer(line) if self._numbered_day else ():
            counts = number(day[day.lastindex or 0], self._language)
            yield from _mentions(counts, _STEPS["day"], *day.span())
        for pattern, period in self._lengths.items():
            yield from (PeriodMention(period, *match.span()) for match in pattern.finditer(line))

    def _step(self, unit: re.Match[str], spelt: str) -> Period:
        """The length of one of the units counted."""
        if unit["day"] and (
            self._working.search(spelt)
            or (skips_days_off(unit.string) and not self._calendar.search(spelt))
        ):
            return Period(1, Unit.WORKING_DAYS)
        return _STEPS[unit.lastgroup or "day"]


def _mentions(counts: list[Decimal], step: Period, start: int, end: int) -> Iterator[PeriodMention]:
    for count in counts:
        if count == int(count) and 0 < count * step.count <= LONGEST_COUNT:
            yield PeriodMention(Period(int(count) * step.count, step.unit), start, end)


def _span(mention: PeriodMention) -> tuple[int, int]:
    return mention.start, mention.end


def _pattern(spelt: str) -> re.Pattern[str]:
    return re.compile(spelt, re.IGNORECASE)


_SPELLINGS = [_Spelling(*entry) for entry in LANGUAGES.items()]
