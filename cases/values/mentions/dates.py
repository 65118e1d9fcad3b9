"""Dates as people write them, keeping every reading where the writing allows several."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from enum import Enum, auto
from functools import lru_cache

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_FIRST_ORDINALS = (
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
    "eleventh", "twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth",
    "eighteenth", "nineteenth", "twentieth",
)  # fmt: skip
_ORDINALS = (
    *_FIRST_ORDINALS,
    *(f"twenty-{ordinal}" for ordinal in _FIRST_ORDINALS[:9]),
    "thirtieth",
    "thirty-first",
)
# A date without a year is taken to lie within half a year of the date that it is near.
_HALF_A_YEAR = 183

_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may(?!\s+(?:be|not|have)\b)"
    r"|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_SPELT_DAY = "|".join(reversed(_ORDINALS)).replace("-", r"[-\s]+")
# "The first June run" is no date, so a day in words needs "of" after it or the month before.
_SPELT_DAY_ENDS = rf"(?!\s+(?:{'|'.join(_MONTHS)}))"
_DAY = rf"(?P<day>\d\d?(?!\d)|(?:{_SPELT_DAY}){_SPELT_DAY_ENDS})(?:st|nd|rd|th)?"
_FULL_YEAR = r"(?P<year>(?:19|20)\d\d)"
_YEAR = rf"{_FULL_YEAR}(?![.,]?\d)"
_START = r"(?<![\w/])(?<!\w-)(?<!\d[.,])"
_END = r"(?![\d/]|[.,-]\d)"
_NUMERIC_FORMS = (
    rf"{_FULL_YEAR}([-/.])\s?(?P<month>\d\d?)\2\s?(?P<day>\d\d?)(?!\d)",
    rf"(?P<one>\d\d?)([-/.])(?P<other>\d\d?)\2(?P<year>(?:19|20)?\d\d){_END}",
    rf"(?P<day>\d\d?)\.\s(?P<month>\d\d?)\.\s{_YEAR}",
    rf"(?P<one>\d\d?)/(?P<other>\d\d?){_END}",
    # "On 22.04." differs from a price only by the word before it. The day always comes first.
    r"(?<=\b[Oo]n )(?P<day>[0-3]?\d)\.(?P<month>0\d|1[0-2])(?![\d%]|\.\d)(?:\.(?= [a-z]))?",
)
_NAMED_FORMS = (
    rf"{_DAY}([-/]?){_MONTH}\2(?P<year>(?:20)?\d\d){_END}",
    rf"{_DAY}(?:\.\s*(?=\w+\s+\d{{4}})|\.|\s*|-)(?:day\s+)?(?:of\s+)?{_MONTH}(?:\.?,?\s+(?:of\s+)?{_YEAR})?",
    rf"{_MONTH}\.?\s+(?:the\s+)?{_DAY}(?!\w|[.,]\d\d\b)(?:,?\s*{_YEAR})?",
)
_NUMERIC = [re.compile(rf"(?=\d){_START}{form}") for form in _NUMERIC_FORMS]
_NAMED = [re.compile(rf"\b{_START}{form}", re.I) for form in _NAMED_FORMS]
# Quick tests that spare most sentences the search for each form.
_JOINED_FIGURES = re.compile(r"\d[-/.]\s?\d")
_ANY_MONTH = re.compile(rf"(?<![a-z]){_MONTH}")


class Order(Enum):
    """How a writer means 04/08."""

    DAY_FIRST = auto()
    MONTH_FIRST = auto()


@dataclass(frozen=True, slots=True)
class DateMention:
    """`either_order` marks an all-figure date, whose `day` and `month` may be swapped."""

    start: int
    end: int
    year: int | None
    month: int
    day: int
    either_order: bool = False

    def readings(self, near: date | None = None, order: Order | None = None) -> set[date]:
        """Every date that it could mean. Without its year and without `near`, that is none."""
        pairs = {(self.month, self.day)}
        if self.either_order and (order is None or self.order):
            pairs.add((self.day, self.month))
        elif self.either_order and order is Order.MONTH_FIRST:
            pairs = {(self.day, self.month)}
        return {day for pair in pairs for day in self._placed(*pair, near)}

    @property
    def order(self) -> Order | None:
        """The order that its own figures prove, as 25/08 does."""
        if not self.either_order or (self.day > 12) == (self.month > 12):
            return None
        return Order.DAY_FIRST if self.day > 12 else Order.MONTH_FIRST

    def _placed(self, month: int, day: int, near: date | None) -> Iterator[date]:
        if self.year:
            with suppress(ValueError):
                yield date(self.year, month, day)
        elif near:
            for year in range(near.year - 1, near.year + 2):
                with suppress(ValueError):
                    if abs((date(year, month, day) - near).days) <= _HALF_A_YEAR:
                        yield date(year, month, day)


def dates_in(text: str, near: date | None = None, order: Order | None = None) -> list[date]:
    """The dates that have just one reading, in the order of their mention."""
    readings = (mention.readings(near, order) for mention in date_mentions(text))
    return [days.pop() for days in readings if len(days) == 1]


def readings_of_dates(text: str, near: date | None = None) -> set[date]:
    """Every date that the text could mean, in either order and in the years around `near`."""
    anchors = [near] if near is None else [near, *_years_around(near)]
    mentions = date_mentions(text)
    return {day for mention in mentions for anchor in anchors for day in mention.readings(anchor)}


@lru_cache(maxsize=256)
def date_mentions(text: str) -> tuple[DateMention, ...]:
    forms = [
        *(_NUMERIC if _JOINED_FIGURES.search(text) else ()),
        *(_NAMED if _ANY_MONTH.search(text.lower()) else ()),
    ]
    matches = [match for form in forms for match in form.finditer(text)]
    mentions: list[DateMention] = []
    for match in sorted(matches, key=lambda match: (match.start(), -match.end())):
        if not mentions or match.start() >= mentions[-1].end:
            mentions.append(_mention(match))
    return tuple(mentions)


def _years_around(near: date) -> list[date]:
    """The middle of the year and of the year before, for a file read long after its events."""
    return [date(year, 7, 2) for year in (near.year - 1, near.year) if year >= date.min.year]


def _mention(match: re.Match[str]) -> DateMention:
    parts = match.groupdict()
    year = int(parts["year"].rjust(4, "0")) if parts.get("year") else None
    if year is not None and year < 100:
        year += 2000
    if "one" in parts:
        return DateMention(*match.span(), year, int(parts["other"]), int(parts["one"]), True)
    month, day = parts["month"].casefold(), "-".join(re.findall(r"\w+", parts["day"].casefold()))
    return DateMention(
        *match.span(),
        year,
        int(month) if month.isdigit() else _position(month[:3], _MONTHS),
        int(day) if day.isdigit() else _position(day, _ORDINALS),
    )


def _position(word: str, series: tuple[str, ...]) -> int:
    return series.index(word) + 1 if word in series else 0
